// The fragment shader against the attachments that are rendered to, and the state that commands have set.
#include "interface_match/bound_graphics/checks.h"
#include "shader_val/specialize/spelling.h"

static uint64_t dynamic_states(const GraphicsDraw *draw) {
    return draw->pipeline ? draw->pipeline->owners.dynamic_states : UINT64_MAX;
}

static uint64_t key_of_fragment(const GraphicsDraw *draw) {
    const Stage *stage = running_fragment_stage(draw);
    const GraphicsState *state = draw->state;
    const GraphicsPipeline *output = draw->pipeline ? draw->pipeline->owners.fragment_output : NULL;
    if (!has_code(stage) || state->rendering.kind == RENDERING_UNKNOWN || (draw->pipeline && !output))
        return 0;
    uint64_t dynamic = dynamic_states(draw) & BLENDING_STATES, set = state->is_set & dynamic;
    const DynamicSwitches *switches = &state->switches;
    const uint64_t read[] = {
        state->rendering_key,
        output ? output->keys.fragment_output : 0,
        output ? output->keys.subpass : 0,
        dynamic,
        set,
        set ? state->blending_key : 0,
        (IS_SET(draw, ALPHA_TO_COVERAGE_ENABLE_EXT) && switches->has_alpha_to_coverage) |
            (IS_SET(draw, LOGIC_OP_ENABLE_EXT) && switches->has_logic_op) << 1 |
            (IS_SET(draw, DEPTH_WRITE_ENABLE) && switches->writes_depth) << 2 |
            (IS_SET(draw, STENCIL_WRITE_MASK) && switches->stencil_faces_written) << 3,
    };
    return key_with_bytes(stage->key, read, sizeof read);
}

// Only the attachments that both the rendering and the pipeline have.
static Subpass subpass_at_draw(Arena *arena, const GraphicsDraw *draw) {
    const Rendering *rendering = &draw->state->rendering;
    const Subpass *own = draw->pipeline ? draw->pipeline->parts.output_subpass : NULL;
    Attachment *colors = ARENA_NEW(arena, Attachment, rendering->color_count);
    for (uint32_t i = 0; i < rendering->color_count; i++) {
        const RenderingAttachment *given = &rendering->colors[i];
        if (!draw->pipeline || (own && i < own->color_count && own->colors[i].format == given->format))
            colors[i] =
                (Attachment){.is_used = given->is_used, .format = given->format, .samples = given->samples};
    }
    return (Subpass){.is_dynamic_rendering = rendering->kind == RENDERING_DYNAMIC,
                     .color_count = rendering->color_count,
                     .colors = colors};
}

static void apply_equation(VkPipelineColorBlendAttachmentState *blend,
                           const VkColorBlendEquationEXT *equation) {
    blend->srcColorBlendFactor = equation->srcColorBlendFactor;
    blend->dstColorBlendFactor = equation->dstColorBlendFactor;
    blend->colorBlendOp = equation->colorBlendOp;
    blend->srcAlphaBlendFactor = equation->srcAlphaBlendFactor;
    blend->dstAlphaBlendFactor = equation->dstAlphaBlendFactor;
    blend->alphaBlendOp = equation->alphaBlendOp;
}

// What has not been set writes nothing and blends nothing, so that it raises no finding.
static VkPipelineColorBlendAttachmentState blend_at_draw(const GraphicsDraw *draw,
                                                         const FragmentOutputState *own, uint32_t color) {
    const DynamicBlending *set = &draw->state->blending;
    VkPipelineColorBlendAttachmentState blend = {0};
    if (own && color < own->blend_count) blend = own->blends[color];
    if (IS_DYNAMIC(draw, COLOR_WRITE_MASK_EXT))
        blend.colorWriteMask = IS_SET(draw, COLOR_WRITE_MASK_EXT) && set->has_write_mask >> color & 1
                                   ? set->write_masks[color]
                                   : 0;
    // Shader objects need this state only with its feature.
    if (IS_SET(draw, COLOR_WRITE_ENABLE_EXT) ? !(set->write_enabled >> color & 1)
                                             : own && IS_DYNAMIC(draw, COLOR_WRITE_ENABLE_EXT))
        blend.colorWriteMask = 0;
    if (IS_DYNAMIC(draw, COLOR_BLEND_ENABLE_EXT))
        blend.blendEnable = IS_SET(draw, COLOR_BLEND_ENABLE_EXT) && set->blend_enabled >> color & 1;
    if (IS_SET(draw, COLOR_BLEND_EQUATION_EXT) && set->has_equation >> color & 1)
        apply_equation(&blend, &set->equations[color]);
    else if (dynamic_states(draw) &
             (DYNAMIC_BIT(COLOR_BLEND_EQUATION_EXT) | DYNAMIC_BIT(COLOR_BLEND_ADVANCED_EXT)))
        blend.blendEnable = VK_FALSE;
    return blend;
}

static void check_outputs(const Match *match, const GraphicsDraw *draw, GraphicsParts parts) {
    const GraphicsState *state = draw->state;
    const FragmentOutputState *own = draw->pipeline ? draw->pipeline->parts.fragment_output : NULL;
    VkPipelineColorBlendAttachmentState blends[COLOR_LIMIT];
    for (uint32_t i = 0; i < state->rendering.color_count; i++) blends[i] = blend_at_draw(draw, own, i);
    bool may_ignore_source = (own && own->may_ignore_source) ||
                             (IS_SET(draw, LOGIC_OP_ENABLE_EXT) && state->switches.has_logic_op);
    FragmentOutputState output = {
        .has_alpha_to_coverage =
            IS_SET(draw, ALPHA_TO_COVERAGE_ENABLE_EXT) && state->switches.has_alpha_to_coverage,
        .blend_count = may_ignore_source ? 0 : state->rendering.color_count,
        .blends = blends,
        .location_count = own ? own->location_count : state->rendering.color_count,
        .locations = own ? own->locations : state->rendering.locations,
    };
    parts.fragment_output = &output;
    // What the pipeline's own state decides was said when it was created.
    uint32_t due = OUTPUT_COVERAGE | OUTPUT_DUAL_SOURCE_LIMIT;
    if (!own || own->has_dynamic_writes) due |= OUTPUT_WRITES | OUTPUT_SECOND_SOURCE;
    if (own && own->has_dynamic_blending) due |= OUTPUT_SECOND_SOURCE;
    check_some_fragment_outputs(match, &parts, due);
}

uint32_t attachments_of_input(const Rendering *rendering, uint32_t index) {
    uint32_t mask = 0;
    for (uint32_t i = 0; index != ABSENT && i < rendering->color_count; i++)
        mask |= (uint32_t)(rendering->input_indices[i] == index) << i;
    if (index == ABSENT ? !rendering->has_depth_index : index == rendering->depth_index)
        mask |= 1U << DEPTH_ATTACHMENT;
    if (index == ABSENT ? !rendering->has_stencil_index : index == rendering->stencil_index)
        mask |= 1U << STENCIL_ATTACHMENT;
    return mask;
}

void report_foreign_input_view(const Match *match, const Stage *stage, const ShaderVariable *variable,
                               uint32_t attachments) {
    uint32_t first = lowest_set_bit(attachments);
    report_fault(match,
                 FAULT(&rule_input_view_not_attachment, .stage = stage, .variable = variable,
                       .help = "write the attachment's own view to the descriptor"),
                 "%s stands for %s, but its descriptor holds a view of another image or format",
                 describe_variable(match->arena, &stage->specialization, variable),
                 first < COLOR_LIMIT ? arena_printf(match->arena, "colour attachment %u", first)
                                     : "the depth or stencil attachment");
}

static void check_inputs_without_index(const Match *match, const GraphicsDraw *draw, const Stage *stage) {
    const Rendering *rendering = &draw->state->rendering;
    bool is_in_render_pass = rendering->kind == RENDERING_IN_RENDER_PASS;
    if (!is_in_render_pass && (draw->pipeline || attachments_of_input(rendering, ABSENT))) return;
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count)
        if (use->variable->index == ABSENT && use->access & ACCESS_READ && is_subpass_input(use))
            report_fault(match,
                         FAULT(&rule_input_attachment_index_missing, .vuid = is_in_render_pass ? 7468 : 9596,
                               .stage = stage, .variable = use->variable),
                         "%s has no input attachment index, but %s",
                         describe_variable(match->arena, &stage->specialization, use->variable),
                         is_in_render_pass ? "a render pass object finds its input attachments by that"
                                           : "both the depth and the stencil attachment have been given one");
}

static void check_fragment(const Match *match, const GraphicsDraw *draw) {
    const GraphicsState *state = draw->state;
    const Rendering *rendering = &state->rendering;
    Subpass subpass = subpass_at_draw(match->arena, draw);
    FragmentShaderState shader = {
        .writes_depth = IS_SET(draw, DEPTH_WRITE_ENABLE) && state->switches.writes_depth,
        .writes_stencil = IS_SET(draw, STENCIL_WRITE_MASK) && state->switches.stencil_faces_written,
        .input_indices = {.is_given = true,
                          .color_count = rendering->color_count,
                          .colors = rendering->input_indices,
                          .depth = rendering->depth_index,
                          .stencil = rendering->stencil_index},
    };
    GraphicsParts parts = {
        .fragment = running_fragment_stage(draw), .fragment_shader = &shader, .output_subpass = &subpass};
    check_as_pipeline(match, check_fragment_state, &parts);
    check_inputs_without_index(match, draw, parts.fragment);
    if (!draw->pipeline) check_local_reads(match, &parts);
    check_outputs(match, draw, parts);
}

const GraphicsDrawCheck fragment_check = {key_of_fragment, check_fragment};
