// The state around the stages of a graphics pipeline, which is made whole or from two libraries.
#include "interface_match/graphics/pipeline.h"
#include "tests/fuzz/targets/targets.h"

enum { ITEM_COUNT = 3 };

typedef struct State {
    VkVertexInputBindingDescription bindings[ITEM_COUNT];
    VkVertexInputAttributeDescription attributes[ITEM_COUNT];
    VkPipelineColorBlendAttachmentState blends[ITEM_COUNT];
    Attachment attachments[ITEM_COUNT];
    uint32_t indices[ITEM_COUNT];
    Subpass subpass;
} State;

static VkFormat choose_format(Choices *choices) {
    return (VK_FORMAT_R8G8B8A8_UNORM + choose_below(choices, 256)) % 256;
}

static uint32_t choose_count(Choices *choices) {
    return ITEM_COUNT - choose_below(choices, ITEM_COUNT + 1);
}

static void choose_items(Choices *choices, State *state) {
    for (uint32_t i = 0; i < ITEM_COUNT; i++) {
        state->bindings[i].binding = choose_number(choices, i);
        state->bindings[i].stride = choose_number(choices, 64);
        state->attributes[i].location = choose_number(choices, i);
        state->attributes[i].format = choose_format(choices);
        state->attributes[i].offset = choose_number(choices, 0);
        state->blends[i].blendEnable = choose_flag(choices);
        state->blends[i].srcColorBlendFactor = choose_number(choices, 0);
        state->blends[i].colorWriteMask = choose_number(choices, 0xf);
        state->attachments[i].format = choose_format(choices);
        state->attachments[i].is_used = !choose_flag(choices);
        state->attachments[i].samples = choose_number(choices, 1);
        state->indices[i] = choose_number(choices, i);
    }
    state->subpass = (Subpass){.colors = state->attachments, .inputs = state->attachments};
    state->subpass.is_dynamic_rendering = choose_flag(choices);
    state->subpass.has_depth_stencil = choose_flag(choices);
    state->subpass.flags = choose_number(choices, 0);
    state->subpass.view_mask = choose_number(choices, 0);
    state->subpass.color_count = choose_count(choices);
    state->subpass.input_count = choose_count(choices);
}

static GraphicsPipeline choose_pipeline(Choices *choices, const State *state) {
    GraphicsPipeline pipeline = {.subsets = ALL_SUBSETS};
    pipeline.subpass = choose_flag(choices) ? NULL : &state->subpass;
    VertexInputState *input = &pipeline.vertex_input;
    *input = (VertexInputState){.has_attributes = true,
                                .bindings = state->bindings,
                                .attributes = state->attributes,
                                .has_topology = true};
    input->binding_count = choose_count(choices);
    input->attribute_count = choose_count(choices);
    input->topology = choose_number(choices, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    pipeline.pre_rasterization.discards = choose_flag(choices);
    pipeline.pre_rasterization.viewport_count = choose_number(choices, 1);
    pipeline.pre_rasterization.stream = choose_number(choices, 0);
    FragmentShaderState *shader = &pipeline.fragment_shader;
    shader->writes_depth = shader->writes_stencil = shader->has_sample_shading = choose_flag(choices);
    shader->input_indices =
        (InputIndices){choose_flag(choices), ITEM_COUNT, state->indices, ABSENT, ITEM_COUNT};
    FragmentOutputState *output = &pipeline.fragment_output;
    output->has_alpha_to_coverage = choose_flag(choices);
    output->blend_count = choose_count(choices);
    output->blends = state->blends;
    output->location_count = choose_count(choices);
    output->locations = choose_flag(choices) ? state->indices : NULL;
    return pipeline;
}

void check_chosen_graphics(const Match *match, Choices *choices, ProgramInfo program, const Stage *stages) {
    uint32_t first_subsets = choose_below(choices, ALL_SUBSETS), count = program.stage_count;
    State state = {0};
    choose_items(choices, &state);
    GraphicsPipeline whole = choose_pipeline(choices, &state);
    program.graphics = &whole;
    const Program *libraries[2];
    for (uint32_t i = 0; first_subsets && i < COUNT_OF(libraries); i++) {
        GraphicsPipeline part = whole;
        part.subsets = i ? ALL_SUBSETS & ~first_subsets : first_subsets;
        part.names_its_subsets = true;
        ProgramInfo library = {
            .flags = program.flags | VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR,
            .stage_count = part.subsets & SHADER_SUBSETS ? count : 0,
            .stages = program.stages,
            .has_layout = true,
            .layout = choose_layout(match, choices, stages, count),
            .graphics = &part,
        };
        libraries[program.library_count++] = check_program(match, &library, NULL);
        program.libraries = libraries;
        whole.subsets = program.stage_count = 0;
    }
    check_program(match, &program, NULL);
}
