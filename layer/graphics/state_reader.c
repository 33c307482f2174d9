#include "layer/graphics/state_reader.h"

#include "interface_match/device/device.h"
#include "layer/graphics/render_pass.h"

typedef struct StateReader {
    Check *check;
    const VkGraphicsPipelineCreateInfo *info;
    GraphicsPipeline *pipeline;
} StateReader;

#define IS_DYNAMIC(reader, name) (((reader)->pipeline->dynamic_states & DYNAMIC_BIT(name)) != 0)

static uint64_t read_dynamic_states(Check *check, const VkPipelineDynamicStateCreateInfo *info) {
    uint64_t states = 0;
    if (!info || !given_count(check, info->pDynamicStates, info->dynamicStateCount)) return states;
    EACH (const VkDynamicState, state, info->pDynamicStates, info->dynamicStateCount) {
        switch (*state) {
#define NOTE_STATE(name)                                                                                     \
    case VK_DYNAMIC_STATE_##name: states |= DYNAMIC_BIT(name); break;
            DYNAMIC_STATES(NOTE_STATE)
        default: break;
        }
    }
    return states;
}

static const Subpass *read_dynamic_rendering(const StateReader *reader) {
    Subpass *subpass = ARENA_NEW(reader->check->arena, Subpass, 1);
    subpass->is_dynamic_rendering = true;
    const VkPipelineRenderingCreateInfo *info =
        find_chained(reader->info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    if (info) subpass->view_mask = info->viewMask;
    if (!info || !(reader->pipeline->subsets & SUBSET_FRAGMENT_OUTPUT)) return subpass;

    subpass->has_depth_stencil = info->depthAttachmentFormat || info->stencilAttachmentFormat;
    subpass->depth_format = info->depthAttachmentFormat;
    subpass->stencil_format = info->stencilAttachmentFormat;
    // A pipeline that resolves reads the attachments in one set of formats and writes another.
    const VkCustomResolveCreateInfoEXT *resolve =
        find_chained(reader->info->pNext, VK_STRUCTURE_TYPE_CUSTOM_RESOLVE_CREATE_INFO_EXT);
    bool formats_hold = info->pColorAttachmentFormats && !(resolve && resolve->customResolve);
    Attachment *colors = ARENA_NEW(reader->check->arena, Attachment, info->colorAttachmentCount);
    for (uint32_t i = 0; formats_hold && i < info->colorAttachmentCount; i++) {
        colors[i].format = info->pColorAttachmentFormats[i];
        colors[i].is_used = colors[i].format != VK_FORMAT_UNDEFINED;
    }
    subpass->has_unknown_formats =
        (resolve && resolve->customResolve) || (info->colorAttachmentCount && !formats_hold);
    subpass->color_count = info->colorAttachmentCount;
    subpass->colors = colors;
    return subpass;
}

static const Subpass *read_subpass(const StateReader *reader) {
    const VkGraphicsPipelineCreateInfo *info = reader->info;
    if (!info->renderPass) return read_dynamic_rendering(reader);
    const RenderPass *pass =
        find_tracked(reader->check, VK_OBJECT_TYPE_RENDER_PASS, HANDLE_BITS(info->renderPass));
    return pass && info->subpass < pass->subpass_count ? &pass->subpasses[info->subpass] : NULL;
}

static void read_vertex_input(const StateReader *reader, VertexInputState *state) {
    const VkPipelineVertexInputStateCreateInfo *input = reader->info->pVertexInputState;
    if (!IS_DYNAMIC(reader, VERTEX_INPUT_EXT) && input) {
        state->has_attributes = true;
        state->has_dynamic_strides = IS_DYNAMIC(reader, VERTEX_INPUT_BINDING_STRIDE);
        state->binding_count = given_count(reader->check, input->pVertexBindingDescriptions,
                                           input->vertexBindingDescriptionCount);
        state->attribute_count = given_count(reader->check, input->pVertexAttributeDescriptions,
                                             input->vertexAttributeDescriptionCount);
        state->bindings = input->pVertexBindingDescriptions;
        state->attributes = input->pVertexAttributeDescriptions;
    }
    state->has_dynamic_topology = IS_DYNAMIC(reader, PRIMITIVE_TOPOLOGY);
    if (IS_DYNAMIC(reader, PRIMITIVE_TOPOLOGY) &&
        reader->check->match.device->properties.dynamicPrimitiveTopologyUnrestricted)
        return;
    state->has_topology = reader->info->pInputAssemblyState;
    if (state->has_topology) state->topology = reader->info->pInputAssemblyState->topology;
}

static void read_pre_rasterization(const StateReader *reader, PreRasterizationState *state) {
    const VkGraphicsPipelineCreateInfo *info = reader->info;
    state->stream = ABSENT;
    // With these two dynamic, all of the struct may be.
    if (info->pRasterizationState &&
        !(IS_DYNAMIC(reader, RASTERIZER_DISCARD_ENABLE) && IS_DYNAMIC(reader, POLYGON_MODE_EXT))) {
        state->discards = !IS_DYNAMIC(reader, RASTERIZER_DISCARD_ENABLE) &&
                          info->pRasterizationState->rasterizerDiscardEnable;
        const VkPipelineRasterizationStateStreamCreateInfoEXT *stream =
            find_chained(info->pRasterizationState->pNext,
                         VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT);
        if (!IS_DYNAMIC(reader, RASTERIZATION_STREAM_EXT))
            state->stream = stream ? stream->rasterizationStream : 0;
    }
    if (!state->discards && !IS_DYNAMIC(reader, VIEWPORT_WITH_COUNT) && info->pViewportState)
        state->viewport_count = info->pViewportState->viewportCount;
}

// NULL if all of it may be dynamic.
static const VkPipelineMultisampleStateCreateInfo *multisample_state(const StateReader *reader) {
    if (IS_DYNAMIC(reader, RASTERIZATION_SAMPLES_EXT) && IS_DYNAMIC(reader, SAMPLE_MASK_EXT) &&
        IS_DYNAMIC(reader, ALPHA_TO_COVERAGE_ENABLE_EXT))
        return NULL;
    return reader->info->pMultisampleState;
}

// NULL if it is ignored, or all of it is dynamic.
static const VkPipelineDepthStencilStateCreateInfo *depth_stencil_state(const StateReader *reader) {
    const Subpass *subpass = reader->pipeline->subpass;
    if (!subpass) return NULL;
    bool attachments_are_known =
        !subpass->is_dynamic_rendering || reader->pipeline->subsets & SUBSET_FRAGMENT_OUTPUT;
    if (attachments_are_known && !subpass->has_depth_stencil) return NULL;
    if (IS_DYNAMIC(reader, DEPTH_TEST_ENABLE) && IS_DYNAMIC(reader, DEPTH_WRITE_ENABLE) &&
        IS_DYNAMIC(reader, DEPTH_COMPARE_OP) && IS_DYNAMIC(reader, DEPTH_BOUNDS_TEST_ENABLE) &&
        IS_DYNAMIC(reader, STENCIL_TEST_ENABLE) && IS_DYNAMIC(reader, STENCIL_OP) &&
        IS_DYNAMIC(reader, DEPTH_BOUNDS))
        return NULL;
    return reader->info->pDepthStencilState;
}

static void read_input_indices(const StateReader *reader, InputIndices *indices) {
    const VkRenderingInputAttachmentIndexInfo *info =
        find_chained(reader->info->pNext, VK_STRUCTURE_TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO);
    if (!info || reader->info->renderPass) return;
    indices->is_given = true;
    indices->color_count = info->colorAttachmentCount;
    indices->colors = info->pColorAttachmentInputIndices;
    indices->depth =
        info->pDepthInputAttachmentIndex ? *info->pDepthInputAttachmentIndex : VK_ATTACHMENT_UNUSED;
    indices->stencil =
        info->pStencilInputAttachmentIndex ? *info->pStencilInputAttachmentIndex : VK_ATTACHMENT_UNUSED;
}

static void read_fragment_shader(const StateReader *reader, FragmentShaderState *state) {
    read_input_indices(reader, &state->input_indices);
    const VkPipelineMultisampleStateCreateInfo *multisample = multisample_state(reader);
    if (multisample) {
        state->has_sample_shading = multisample->sampleShadingEnable;
        state->min_sample_shading = multisample->minSampleShading;
    }
    const VkPipelineDepthStencilStateCreateInfo *depth_stencil = depth_stencil_state(reader);
    if (!depth_stencil) return;
    state->depth_stencil_flags = depth_stencil->flags;
    state->writes_depth = !IS_DYNAMIC(reader, DEPTH_WRITE_ENABLE) && depth_stencil->depthWriteEnable;
    state->writes_stencil = !IS_DYNAMIC(reader, STENCIL_WRITE_MASK) &&
                            (depth_stencil->front.writeMask || depth_stencil->back.writeMask);
}

static bool uses_color_attachments(const Subpass *subpass) {
    EACH (const Attachment, color, subpass->colors, subpass->color_count)
        if (color->is_used) return true;
    return false;
}

static void read_logic_op(const StateReader *reader, const VkPipelineColorBlendStateCreateInfo *info,
                          FragmentOutputState *state) {
    bool may_ignore_source = IS_DYNAMIC(reader, LOGIC_OP_EXT) || info->logicOp == VK_LOGIC_OP_NO_OP ||
                             info->logicOp == VK_LOGIC_OP_CLEAR || info->logicOp == VK_LOGIC_OP_SET ||
                             info->logicOp == VK_LOGIC_OP_INVERT;
    if (IS_DYNAMIC(reader, LOGIC_OP_ENABLE_EXT))
        state->has_dynamic_writes |= may_ignore_source;
    else
        state->may_ignore_source = may_ignore_source && info->logicOpEnable;
}

static void read_blending(const StateReader *reader, FragmentOutputState *state) {
    const Subpass *subpass = reader->pipeline->subpass;
    const VkPipelineColorBlendStateCreateInfo *info = reader->info->pColorBlendState;
    if (!subpass || !uses_color_attachments(subpass)) return;
    bool has_dynamic_equations =
        IS_DYNAMIC(reader, COLOR_BLEND_EQUATION_EXT) || IS_DYNAMIC(reader, COLOR_BLEND_ADVANCED_EXT);
    state->has_dynamic_blending = has_dynamic_equations || IS_DYNAMIC(reader, COLOR_BLEND_ENABLE_EXT);
    state->has_dynamic_writes =
        IS_DYNAMIC(reader, COLOR_WRITE_MASK_EXT) || IS_DYNAMIC(reader, COLOR_WRITE_ENABLE_EXT);
    // Then the attachments are ignored, and with a dynamic logic operation all of the struct may be.
    bool are_all_dynamic = has_dynamic_equations && IS_DYNAMIC(reader, COLOR_BLEND_ENABLE_EXT) &&
                           IS_DYNAMIC(reader, COLOR_WRITE_MASK_EXT);
    if (!info || (are_all_dynamic && IS_DYNAMIC(reader, LOGIC_OP_ENABLE_EXT))) return;
    read_logic_op(reader, info, state);
    if (are_all_dynamic || !info->pAttachments || state->may_ignore_source) return;
    state->blend_count = MIN(info->attachmentCount, subpass->color_count);
    VkPipelineColorBlendAttachmentState *blends =
        ARENA_COPY(reader->check->arena, info->pAttachments, state->blend_count);
    state->blends = blends;
    const VkPipelineColorWriteCreateInfoEXT *writes =
        IS_DYNAMIC(reader, COLOR_WRITE_ENABLE_EXT)
            ? NULL
            : find_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
    uint32_t enable_count =
        writes ? given_count(reader->check, writes->pColorWriteEnables, writes->attachmentCount) : 0;
    for (uint32_t i = 0; i < MIN(enable_count, state->blend_count); i++)
        if (!writes->pColorWriteEnables[i]) blends[i].colorWriteMask = 0;
}

static void read_fragment_output(const StateReader *reader, FragmentOutputState *state) {
    const VkPipelineMultisampleStateCreateInfo *multisample = multisample_state(reader);
    state->has_alpha_to_coverage = multisample && !IS_DYNAMIC(reader, ALPHA_TO_COVERAGE_ENABLE_EXT) &&
                                   multisample->alphaToCoverageEnable;
    read_blending(reader, state);
    const VkRenderingAttachmentLocationInfo *locations =
        find_chained(reader->info->pNext, VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO);
    if (!locations || reader->info->renderPass) return;
    state->location_count = locations->colorAttachmentCount;
    state->locations = locations->pColorAttachmentLocations;
}

// What the stages before the rasterizer leave of the other subsets.
static uint32_t subsets_not_ignored(const ProgramInfo *program, VkShaderStageFlags own_stages,
                                    bool *discards) {
    const GraphicsPipeline *pipeline = program->graphics;
    const PreRasterizationState *state =
        pipeline->subsets & SUBSET_PRE_RASTERIZATION ? &pipeline->pre_rasterization : NULL;
    bool has_vertex_stage = own_stages & VK_SHADER_STAGE_VERTEX_BIT;
    EACH (const Program *const, library, program->libraries, program->library_count) {
        if (state || !*library) continue;
        state = (*library)->graphics->parts.pre_rasterization;
        has_vertex_stage = (*library)->graphics->parts.vertex;
    }
    *discards = state && state->discards;
    // The fragment shader subset stays, because its stage is compiled all the same.
    return pipeline->subsets & ~(state && !has_vertex_stage ? SUBSET_VERTEX_INPUT : 0) &
           ~(*discards ? SUBSET_FRAGMENT_OUTPUT : 0);
}

void read_graphics_state(Check *check, const VkGraphicsPipelineCreateInfo *info, const ProgramInfo *program,
                         GraphicsPipeline *pipeline) {
    if (!pipeline->subsets) return;
    StateReader reader = {check, info, pipeline};
    pipeline->dynamic_states = read_dynamic_states(check, info->pDynamicState);
    if (pipeline->subsets & SUBSET_PRE_RASTERIZATION)
        read_pre_rasterization(&reader, &pipeline->pre_rasterization);

    VkShaderStageFlags own_stages = 0;
    EACH (const StageInfo, stage, program->stages, program->stage_count)
        if (is_power_of_two(stage->stage.kind)) own_stages |= stage->stage.kind;
    bool discards;
    pipeline->subsets = subsets_not_ignored(program, own_stages, &discards);

    if (pipeline->subsets & ~SUBSET_VERTEX_INPUT) pipeline->subpass = read_subpass(&reader);
    if (pipeline->subsets & SUBSET_VERTEX_INPUT) read_vertex_input(&reader, &pipeline->vertex_input);
    // Only a fragment shader is checked against this state.
    if (pipeline->subsets & SUBSET_FRAGMENT_SHADER && own_stages & VK_SHADER_STAGE_FRAGMENT_BIT && !discards)
        read_fragment_shader(&reader, &pipeline->fragment_shader);
    if (pipeline->subsets & SUBSET_FRAGMENT_OUTPUT) read_fragment_output(&reader, &pipeline->fragment_output);
}
