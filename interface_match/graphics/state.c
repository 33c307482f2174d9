// A struct is hashed whole, with its arrays in place of its pointers, so that a new member is not forgotten.
// Stray padding can only make a check run again.
#include "interface_match/graphics/state.h"

#include "interface_match/inline_keys.h"

#define VERTEX_INPUT_ARRAYS(X, state)                                                                        \
    X((state).bindings, (state).binding_count) X((state).attributes, (state).attribute_count)
#define FRAGMENT_SHADER_ARRAYS(X, state) X((state).input_indices.colors, (state).input_indices.color_count)
#define FRAGMENT_OUTPUT_ARRAYS(X, state)                                                                     \
    X((state).blends, (state).blend_count) X((state).locations, (state).location_count)
#define SUBPASS_ARRAYS(X, state) X((state).colors, (state).color_count) X((state).inputs, (state).input_count)

// What is left of the pointer tells only whether it is null.
#define HASH_ARRAY(items, count)                                                                             \
    if (items) {                                                                                             \
        if (count) key = key_with_bytes(key, items, (count) * sizeof *(items));                              \
        (items) = (const void *)&any_array;                                                                  \
    }
static const uint64_t any_array;

#define DEFINE_HASH(function, Type, ARRAYS)                                                                  \
    static uint64_t function(const Type *state) {                                                            \
        uint64_t key = KEY_OF_STATE;                                                                         \
        Type plain;                                                                                          \
        memcpy(&plain, state, sizeof plain);                                                                 \
        ARRAYS(HASH_ARRAY, plain)                                                                            \
        return KEY_WITH_OBJECT(key, plain);                                                                  \
    }

DEFINE_HASH(hash_vertex_input, VertexInputState, VERTEX_INPUT_ARRAYS)
DEFINE_HASH(hash_fragment_shader, FragmentShaderState, FRAGMENT_SHADER_ARRAYS)
DEFINE_HASH(hash_fragment_output, FragmentOutputState, FRAGMENT_OUTPUT_ARRAYS)
DEFINE_HASH(hash_subpass, Subpass, SUBPASS_ARRAYS)

StateKeys hash_graphics_state(const GraphicsPipeline *pipeline) {
    return (StateKeys){
        .vertex_input = hash_vertex_input(&pipeline->vertex_input),
        .pre_rasterization = KEY_WITH_OBJECT(KEY_OF_STATE, pipeline->pre_rasterization),
        .fragment_shader = hash_fragment_shader(&pipeline->fragment_shader),
        .fragment_output = hash_fragment_output(&pipeline->fragment_output),
        .subpass = pipeline->subpass ? hash_subpass(pipeline->subpass) : KEY_OF_STATE,
    };
}

#define COPY_ARRAY(items, count)                                                                             \
    if (items) (items) = ARENA_COPY(arena, items, count);

GraphicsPipeline *copy_graphics_state(Arena *arena, const GraphicsPipeline *pipeline) {
    GraphicsPipeline *copy = ARENA_COPY(arena, pipeline, 1);
    VERTEX_INPUT_ARRAYS(COPY_ARRAY, copy->vertex_input)
    FRAGMENT_SHADER_ARRAYS(COPY_ARRAY, copy->fragment_shader)
    FRAGMENT_OUTPUT_ARRAYS(COPY_ARRAY, copy->fragment_output)
    if (!pipeline->subpass) return copy;
    Subpass *subpass = ARENA_COPY(arena, pipeline->subpass, 1);
    SUBPASS_ARRAYS(COPY_ARRAY, *subpass)
    copy->subpass = subpass;
    return copy;
}

#define ADD_ARRAY_SIZE(items, count) size += (items) ? round_up(array_size(count, sizeof *(items)), 8) : 0;

size_t graphics_state_size(const GraphicsPipeline *pipeline) {
    uint64_t size = sizeof *pipeline + sizeof(Subpass);
    VERTEX_INPUT_ARRAYS(ADD_ARRAY_SIZE, pipeline->vertex_input)
    FRAGMENT_SHADER_ARRAYS(ADD_ARRAY_SIZE, pipeline->fragment_shader)
    FRAGMENT_OUTPUT_ARRAYS(ADD_ARRAY_SIZE, pipeline->fragment_output)
    if (pipeline->subpass) {
        SUBPASS_ARRAYS(ADD_ARRAY_SIZE, *pipeline->subpass)
    }
    return (size_t)MIN(size, ARENA_LIMIT);
}
