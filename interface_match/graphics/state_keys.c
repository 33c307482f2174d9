// State structs are hashed whole, with their arrays in place of their pointers, so that a new member is not
// forgotten. Stray padding can only make a check run again.
#include "interface_match/graphics/state_keys.h"

#include "interface_match/passes.h"

#define WITH_ARRAY(key, items, count)                                                                        \
    ((items) ? key_with_bytes(key, items, (count) * sizeof *(items)) : (key))

uint64_t key_of_shaders(const GraphicsPipeline *pipeline) {
    if (pipeline->library_count || (pipeline->has_layout && !(pipeline->layout && pipeline->layout->key)))
        return 0;
    const VertexInputState *vertex = &pipeline->vertex_input;
    struct {
        uint64_t flags, layout;
        uint32_t subsets, names_its_subsets, view_mask;
        VertexInputState vertex;
        PreRasterizationState pre_rasterization;
    } plain;
    memset(&plain, 0, sizeof plain);
    plain.flags = pipeline->flags;
    plain.layout = pipeline->layout ? pipeline->layout->key : 0;
    plain.subsets = pipeline->subsets;
    plain.names_its_subsets = pipeline->names_its_subsets;
    plain.view_mask = pipeline->subpass ? pipeline->subpass->view_mask : 0;
    plain.vertex = *vertex;
    plain.vertex.bindings = NULL;
    plain.vertex.attributes = NULL;
    plain.pre_rasterization = pipeline->pre_rasterization;
    uint64_t key = key_with_bytes(PASS_OF_SHADERS, &plain, sizeof plain);
    EACH (const Stage, stage, pipeline->stages, pipeline->stage_count) key = joined_keys(key, stage->key);
    key = WITH_ARRAY(key, vertex->bindings, vertex->binding_count);
    return WITH_ARRAY(key, vertex->attributes, vertex->attribute_count);
}

static uint64_t with_attachments(uint64_t key, const Attachment *attachments, uint32_t count) {
    EACH (const Attachment, attachment, attachments, count)
        key = key_with_value(key, (uint64_t)attachment->format << 32 | attachment->samples << 1 |
                                      attachment->is_used);
    return key;
}

uint64_t key_of_fragment_state(const GraphicsPipeline *pipeline) {
    const Stage *stage = pipeline->parts.fragment;
    const Subpass *subpass = pipeline->subpass;
    if (pipeline->library_count || !stage || !stage->key || !subpass) return 0;
    const FragmentOutputState *output = &pipeline->fragment_output;
    const InputIndices *inputs = &pipeline->fragment_shader.input_indices;
    struct {
        uint64_t stage;
        uint8_t subsets, discards, maps_inputs, maps_locations;
        Subpass subpass;
        FragmentShaderState shader;
        FragmentOutputState output;
    } plain;
    memset(&plain, 0, sizeof plain);
    plain.stage = stage->key;
    plain.subsets = (uint8_t)pipeline->subsets;
    plain.discards = pipeline->pre_rasterization.discards;
    plain.maps_inputs = inputs->colors != NULL;
    plain.maps_locations = output->locations != NULL;
    plain.subpass = *subpass;
    plain.subpass.colors = plain.subpass.inputs = NULL;
    plain.shader = pipeline->fragment_shader;
    plain.shader.input_indices.colors = NULL;
    plain.output = *output;
    plain.output.blends = NULL;
    plain.output.locations = NULL;
    uint64_t key = key_with_bytes(PASS_OF_FRAGMENT_STATE, &plain, sizeof plain);
    key = with_attachments(key, subpass->colors, subpass->color_count);
    key = with_attachments(key, subpass->inputs, subpass->input_count);
    key = WITH_ARRAY(key, inputs->colors, inputs->color_count);
    key = WITH_ARRAY(key, output->blends, output->blend_count);
    return WITH_ARRAY(key, output->locations, output->location_count);
}
