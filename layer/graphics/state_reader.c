#include "layer/graphics/state_reader.h"

#include "interface_match/device/device.h"
#include "layer/graphics/render_pass.h"

// The dynamic states that decide what may be read.
#define DYNAMIC_STATES(X)                                                                                    \
    X(VERTEX_INPUT_EXT)                                                                                      \
    X(VERTEX_INPUT_BINDING_STRIDE)                                                                           \
    X(PRIMITIVE_TOPOLOGY)                                                                                    \
    X(RASTERIZER_DISCARD_ENABLE)                                                                             \
    X(RASTERIZATION_STREAM_EXT)                                                                              \
    X(POLYGON_MODE_EXT)                                                                                      \
    X(VIEWPORT_WITH_COUNT)                                                                                   \
    X(DEPTH_WRITE_ENABLE)                                                                                    \
    X(DEPTH_TEST_ENABLE)                                                                                     \
    X(DEPTH_COMPARE_OP)                                                                                      \
    X(DEPTH_BOUNDS_TEST_ENABLE)                                                                              \
    X(STENCIL_TEST_ENABLE)                                                                                   \
    X(STENCIL_OP)                                                                                            \
    X(DEPTH_BOUNDS)                                                                                          \
    X(STENCIL_WRITE_MASK)                                                                                    \
    X(RASTERIZATION_SAMPLES_EXT)                                                                             \
    X(SAMPLE_MASK_EXT)                                                                                       \
    X(ALPHA_TO_COVERAGE_ENABLE_EXT)                                                                          \
    X(COLOR_WRITE_MASK_EXT)                                                                                  \
    X(COLOR_WRITE_ENABLE_EXT)                                                                                \
    X(COLOR_BLEND_ENABLE_EXT)                                                                                \
    X(COLOR_BLEND_EQUATION_EXT)                                                                              \
    X(COLOR_BLEND_ADVANCED_EXT)                                                                              \
    X(LOGIC_OP_EXT)                                                                                          \
    X(LOGIC_OP_ENABLE_EXT)

#define DECLARE_STATE(name) bool name;
typedef struct DynamicStates {
    DYNAMIC_STATES(DECLARE_STATE)
} DynamicStates;

typedef struct StateReader {
    Check *check;
    const VkGraphicsPipelineCreateInfo *info;
    Arena *keep;
    GraphicsPipeline *pipeline;
    DynamicStates dynamic;
} StateReader;

static DynamicStates read_dynamic_states(const VkPipelineDynamicStateCreateInfo *info) {
    DynamicStates dynamic = {0};
    if (!info) return dynamic;
    EACH (const VkDynamicState, state, info->pDynamicStates, info->dynamicStateCount) {
        switch (*state) {
#define NOTE_STATE(name)                                                                                     \
    case VK_DYNAMIC_STATE_##name: dynamic.name = true; break;
            DYNAMIC_STATES(NOTE_STATE)
        default: break;
        }
    }
    return dynamic;
}

// The application's array, or for a library a copy of it.
#define RETAIN(reader, array, count)                                                                         \
    ((reader)->keep && (array) ? ARENA_COPY((reader)->keep, array, count) : (array))

static Arena *arena_of(const StateReader *reader) {
    return reader->keep ? reader->keep : reader->check->arena;
}

static const Subpass *read_dynamic_rendering(const StateReader *reader) {
    Subpass *subpass = ARENA_NEW(arena_of(reader), Subpass, 1);
    subpass->is_dynamic_rendering = true;
    const VkPipelineRenderingCreateInfo *info =
        find_chained(reader->info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    if (info) subpass->view_mask = info->viewMask;
    if (!info || !(reader->pipeline->subsets & SUBSET_FRAGMENT_OUTPUT)) return subpass;

    subpass->has_depth_stencil = info->depthAttachmentFormat || info->stencilAttachmentFormat;
    // A pipeline that resolves reads the attachments in one set of formats and writes another.
    const VkCustomResolveCreateInfoEXT *resolve =
        find_chained(reader->info->pNext, VK_STRUCTURE_TYPE_CUSTOM_RESOLVE_CREATE_INFO_EXT);
    bool formats_hold = info->pColorAttachmentFormats && !(resolve && resolve->customResolve);
    Attachment *colors = ARENA_NEW(arena_of(reader), Attachment, info->colorAttachmentCount);
    for (uint32_t i = 0; formats_hold && i < info->colorAttachmentCount; i++)
        colors[i] = (Attachment){info->pColorAttachmentFormats[i] != VK_FORMAT_UNDEFINED,
                                 info->pColorAttachmentFormats[i]};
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
    const DynamicStates *dynamic = &reader->dynamic;
    const VkPipelineVertexInputStateCreateInfo *input = reader->info->pVertexInputState;
    if (!dynamic->VERTEX_INPUT_EXT && input) {
        state->is_static = true;
        state->has_dynamic_strides = dynamic->VERTEX_INPUT_BINDING_STRIDE;
        state->binding_count = input->pVertexBindingDescriptions ? input->vertexBindingDescriptionCount : 0;
        state->attribute_count =
            input->pVertexAttributeDescriptions ? input->vertexAttributeDescriptionCount : 0;
        state->bindings = RETAIN(reader, input->pVertexBindingDescriptions, state->binding_count);
        state->attributes = RETAIN(reader, input->pVertexAttributeDescriptions, state->attribute_count);
    }
    state->has_dynamic_topology = dynamic->PRIMITIVE_TOPOLOGY;
    if (dynamic->PRIMITIVE_TOPOLOGY &&
        reader->check->match.device->properties.dynamicPrimitiveTopologyUnrestricted)
        return;
    state->has_topology = reader->info->pInputAssemblyState;
    if (state->has_topology) state->topology = reader->info->pInputAssemblyState->topology;
}

static void read_pre_rasterization(const StateReader *reader, PreRasterizationState *state) {
    const DynamicStates *dynamic = &reader->dynamic;
    const VkGraphicsPipelineCreateInfo *info = reader->info;
    state->stream = ABSENT;
    // With these two dynamic, all of the struct may be.
    if (info->pRasterizationState && !(dynamic->RASTERIZER_DISCARD_ENABLE && dynamic->POLYGON_MODE_EXT)) {
        state->discards =
            !dynamic->RASTERIZER_DISCARD_ENABLE && info->pRasterizationState->rasterizerDiscardEnable;
        const VkPipelineRasterizationStateStreamCreateInfoEXT *stream =
            find_chained(info->pRasterizationState->pNext,
                         VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT);
        if (!dynamic->RASTERIZATION_STREAM_EXT) state->stream = stream ? stream->rasterizationStream : 0;
    }
    if (!state->discards && !dynamic->VIEWPORT_WITH_COUNT && info->pViewportState)
        state->viewport_count = info->pViewportState->viewportCount;
}

// NULL if all of it may be dynamic.
static const VkPipelineMultisampleStateCreateInfo *multisample_state(const StateReader *reader) {
    const DynamicStates *dynamic = &reader->dynamic;
    if (dynamic->RASTERIZATION_SAMPLES_EXT && dynamic->SAMPLE_MASK_EXT &&
        dynamic->ALPHA_TO_COVERAGE_ENABLE_EXT)
        return NULL;
    return reader->info->pMultisampleState;
}

// NULL if it is ignored, or all of it is dynamic.
static const VkPipelineDepthStencilStateCreateInfo *depth_stencil_state(const StateReader *reader) {
    const DynamicStates *dynamic = &reader->dynamic;
    const Subpass *subpass = reader->pipeline->subpass;
    if (!subpass) return NULL;
    bool attachments_are_known =
        !subpass->is_dynamic_rendering || reader->pipeline->subsets & SUBSET_FRAGMENT_OUTPUT;
    if (attachments_are_known && !subpass->has_depth_stencil) return NULL;
    if (dynamic->DEPTH_TEST_ENABLE && dynamic->DEPTH_WRITE_ENABLE && dynamic->DEPTH_COMPARE_OP &&
        dynamic->DEPTH_BOUNDS_TEST_ENABLE && dynamic->STENCIL_TEST_ENABLE && dynamic->STENCIL_OP &&
        dynamic->DEPTH_BOUNDS)
        return NULL;
    return reader->info->pDepthStencilState;
}

static InputIndices read_input_indices(const StateReader *reader) {
    const VkRenderingInputAttachmentIndexInfo *info =
        find_chained(reader->info->pNext, VK_STRUCTURE_TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO);
    if (!info || reader->info->renderPass) return (InputIndices){0};
    return (InputIndices){
        .is_given = true,
        .color_count = info->colorAttachmentCount,
        .colors = RETAIN(reader, info->pColorAttachmentInputIndices, info->colorAttachmentCount),
        .depth = info->pDepthInputAttachmentIndex ? *info->pDepthInputAttachmentIndex : VK_ATTACHMENT_UNUSED,
        .stencil =
            info->pStencilInputAttachmentIndex ? *info->pStencilInputAttachmentIndex : VK_ATTACHMENT_UNUSED,
    };
}

static void read_fragment_shader(const StateReader *reader, FragmentShaderState *state) {
    // Only a fragment shader is checked against this state.
    if (!reader->pipeline->parts.fragment) return;
    state->input_indices = read_input_indices(reader);
    const VkPipelineMultisampleStateCreateInfo *multisample = multisample_state(reader);
    if (multisample) {
        state->has_sample_shading = multisample->sampleShadingEnable;
        state->min_sample_shading = multisample->minSampleShading;
    }
    const VkPipelineDepthStencilStateCreateInfo *depth_stencil = depth_stencil_state(reader);
    if (!depth_stencil) return;
    state->depth_stencil_flags = depth_stencil->flags;
    state->writes_depth = !reader->dynamic.DEPTH_WRITE_ENABLE && depth_stencil->depthWriteEnable;
    state->writes_stencil = !reader->dynamic.STENCIL_WRITE_MASK &&
                            (depth_stencil->front.writeMask || depth_stencil->back.writeMask);
}

static bool uses_color_attachments(const Subpass *subpass) {
    EACH (const Attachment, color, subpass->colors, subpass->color_count)
        if (color->is_used) return true;
    return false;
}

static bool may_ignore_source(const StateReader *reader, const VkPipelineColorBlendStateCreateInfo *info) {
    if (!info->logicOpEnable && !reader->dynamic.LOGIC_OP_ENABLE_EXT) return false;
    return reader->dynamic.LOGIC_OP_EXT || info->logicOp == VK_LOGIC_OP_NO_OP ||
           info->logicOp == VK_LOGIC_OP_CLEAR || info->logicOp == VK_LOGIC_OP_SET ||
           info->logicOp == VK_LOGIC_OP_INVERT;
}

static void read_blending(const StateReader *reader, FragmentOutputState *state) {
    const DynamicStates *dynamic = &reader->dynamic;
    const Subpass *subpass = reader->pipeline->subpass;
    const VkPipelineColorBlendStateCreateInfo *info = reader->info->pColorBlendState;
    if (!subpass || !uses_color_attachments(subpass) || dynamic->COLOR_WRITE_MASK_EXT ||
        dynamic->COLOR_WRITE_ENABLE_EXT || !info || !info->pAttachments || may_ignore_source(reader, info))
        return;
    state->has_dynamic_blending = dynamic->COLOR_BLEND_ENABLE_EXT || dynamic->COLOR_BLEND_EQUATION_EXT ||
                                  dynamic->COLOR_BLEND_ADVANCED_EXT;
    state->blend_count = MIN(info->attachmentCount, subpass->color_count);
    VkPipelineColorBlendAttachmentState *blends =
        ARENA_COPY(arena_of(reader), info->pAttachments, state->blend_count);
    state->blends = blends;
    const VkPipelineColorWriteCreateInfoEXT *writes =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
    for (uint32_t i = 0; writes && i < MIN(writes->attachmentCount, state->blend_count); i++)
        if (!writes->pColorWriteEnables[i]) blends[i].colorWriteMask = 0;
}

static void read_fragment_output(const StateReader *reader, FragmentOutputState *state) {
    const VkPipelineMultisampleStateCreateInfo *multisample = multisample_state(reader);
    state->has_alpha_to_coverage =
        multisample && !reader->dynamic.ALPHA_TO_COVERAGE_ENABLE_EXT && multisample->alphaToCoverageEnable;
    read_blending(reader, state);
    const VkRenderingAttachmentLocationInfo *locations =
        find_chained(reader->info->pNext, VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO);
    if (!locations || reader->info->renderPass) return;
    state->location_count = locations->colorAttachmentCount;
    state->locations = RETAIN(reader, locations->pColorAttachmentLocations, state->location_count);
}

void read_graphics_state(Check *check, const VkGraphicsPipelineCreateInfo *info, Arena *keep,
                         GraphicsPipeline *pipeline) {
    if (!pipeline->subsets) return;
    StateReader reader = {check, info, keep, pipeline, read_dynamic_states(info->pDynamicState)};
    if (pipeline->subsets & SUBSET_PRE_RASTERIZATION)
        read_pre_rasterization(&reader, &pipeline->pre_rasterization);

    gather_graphics_parts(pipeline);
    const GraphicsPipeline *shaders = pipeline->parts.pre_rasterization;
    if (shaders && !pipeline->parts.vertex) pipeline->subsets &= ~SUBSET_VERTEX_INPUT;
    // The fragment shader subset stays, because its stage is compiled all the same.
    bool discards = shaders && shaders->pre_rasterization.discards;
    if (discards) pipeline->subsets &= ~SUBSET_FRAGMENT_OUTPUT;

    if (pipeline->subsets & ~SUBSET_VERTEX_INPUT) pipeline->subpass = read_subpass(&reader);
    if (pipeline->subsets & SUBSET_VERTEX_INPUT) read_vertex_input(&reader, &pipeline->vertex_input);
    if (pipeline->subsets & SUBSET_FRAGMENT_SHADER && !discards)
        read_fragment_shader(&reader, &pipeline->fragment_shader);
    if (pipeline->subsets & SUBSET_FRAGMENT_OUTPUT) read_fragment_output(&reader, &pipeline->fragment_output);
}
