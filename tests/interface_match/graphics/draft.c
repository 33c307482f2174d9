#include "tests/interface_match/graphics/draft.h"

Draft *new_draft(uint32_t subsets) {
    static const PipelineLayout empty_layout;
    Draft *draft = ARENA_NEW(test_arena(), Draft, 1);
    draft->match = test_match(PROGRAM_GRAPHICS);
    draft->device = test_device(draft->match);
    draft->device->features.maintenance5 = draft->device->features.maintenance9 = false;
    draft->device->features.vertexAttributeRobustness = false;
    draft->subpass = (Subpass){.colors = draft->colors, .inputs = draft->inputs};
    draft->bindings[0].stride = 64;
    draft->pipeline = (GraphicsPipeline){
        .flags = subsets && subsets != ALL_SUBSETS ? VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR : 0,
        .subsets = subsets,
        .names_its_subsets = subsets != ALL_SUBSETS,
        .stages = draft->stages,
        .has_layout = true,
        .layout = &empty_layout,
        .subpass = &draft->subpass,
        .vertex_input = {.has_attributes = true,
                         .binding_count = 1,
                         .bindings = draft->bindings,
                         .attributes = draft->attributes,
                         .has_topology = true,
                         .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pre_rasterization = {.viewport_count = 1},
        .fragment_output = {.blends = draft->blends},
    };
    return draft;
}

Draft *vertex_draft(const char *source) {
    Draft *draft = new_draft(ALL_SUBSETS);
    draft_glsl(draft, "vert", source);
    return draft;
}

Draft *fragment_draft(const char *source) {
    Draft *draft = vertex_draft(VERTEX_SOURCE);
    draft_glsl(draft, "frag", source);
    return draft;
}

void draft_stage(Draft *draft, Stage stage) {
    if (stage.kind & TESSELLATION_STAGES)
        draft->pipeline.vertex_input.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    draft->stages[draft->pipeline.stage_count++] = stage;
}

void draft_glsl(Draft *draft, const char *stage, const char *source) {
    draft_stage(draft, glsl_stage(draft->match, stage, source));
}

void draft_modes(Draft *draft, const char *model, const char *modes) {
    const char *text =
        arena_printf(test_arena(),
                     "OpCapability Tessellation OpCapability Geometry OpCapability TransformFeedback\n"
                     "OpMemoryModel Logical GLSL450\n"
                     "OpEntryPoint %s %%main \"main\"\n%s\n"
                     "%%void = OpTypeVoid %%fn = OpTypeFunction %%void\n"
                     "%%main = OpFunction %%void None %%fn %%top = OpLabel OpReturn OpFunctionEnd",
                     model, modes);
    draft_stage(draft, assembly_stage(draft->match, text));
}

void draft_attribute(Draft *draft, uint32_t location, VkFormat format) {
    draft->attributes[draft->pipeline.vertex_input.attribute_count++] =
        (VkVertexInputAttributeDescription){.location = location, .format = format};
}

static Attachment attachment_of(VkFormat format) {
    return (Attachment){format != VK_FORMAT_UNDEFINED, format, VK_SAMPLE_COUNT_1_BIT};
}

VkPipelineColorBlendAttachmentState *draft_color(Draft *draft, VkFormat format) {
    draft->colors[draft->subpass.color_count++] = attachment_of(format);
    VkPipelineColorBlendAttachmentState *blend =
        &draft->blends[draft->pipeline.fragment_output.blend_count++];
    blend->colorWriteMask = 0xf;
    return blend;
}

void draft_input(Draft *draft, VkFormat format) {
    draft->inputs[draft->subpass.input_count++] = attachment_of(format);
}

void draft_link(Draft *draft, const Draft *library) {
    draft->libraries[draft->pipeline.library_count++] = library->program;
}

const Findings *check_draft(Draft *draft) {
    Findings *findings = draft->match->findings;
    *findings = (Findings){.arena = findings->arena, .policy = findings->policy};
    const GraphicsPipeline *pipeline = &draft->pipeline;
    ProgramInfo info = {
        .flags = pipeline->flags,
        .stage_count = pipeline->stage_count,
        .stages = stage_infos(pipeline->stages, pipeline->stage_count),
        .has_layout = pipeline->has_layout,
        .layout = pipeline->layout,
        .library_count = pipeline->library_count,
        .libraries = draft->libraries,
        .graphics = pipeline,
        .is_device_unknown = true,
    };
    draft->program = check_program(draft->match, &info, NULL);
    return findings;
}
