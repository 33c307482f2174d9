// The render pass instance against what the pipeline was created for, or what shader objects can be used in.
#include "base/render.h"
#include "interface_match/bound_graphics/checks.h"

// The pipeline or library that says most about the subpass; NULL if none does.
static const GraphicsPipeline *subpass_owner(const GraphicsPipeline *pipeline) {
    const GraphicsPipeline *owner = pipeline->owners.fragment_output ? pipeline->owners.fragment_output
                                                                     : pipeline->owners.pre_rasterization;
    return owner && owner->subpass ? owner : NULL;
}

static uint64_t key_of_rendering(const GraphicsDraw *draw) {
    const GraphicsState *state = draw->state;
    if (state->rendering.kind == RENDERING_UNKNOWN) return 0;
    if (!draw->pipeline) {
        bool fits = state->rendering.kind == RENDERING_DYNAMIC && !state->rendering.view_mask;
        return fits || !draw->shader_stages ? 0 : state->rendering_key;
    }
    const SubsetOwners *owners = &draw->pipeline->owners;
    const GraphicsPipeline *owner = subpass_owner(draw->pipeline);
    if (!owner) return 0;
    const uint64_t read[] = {owner->keys.subpass, owners->fragment_output ? owner->keys.fragment_output : 0,
                             draw->pipeline->parts.fragment ? owners->fragment_shader->keys.fragment_shader
                                                            : 0};
    return key_with_bytes(state->rendering_key, read, sizeof read);
}

static const char *spell_format(bool is_used, VkFormat format) {
    return !is_used ? "-" : format ? name_of_VkFormat(format) : "(unknown)";
}

static COLD const char *attachment_table(Arena *arena, const Subpass *subpass, const Rendering *rendering,
                                         uint32_t faulty) {
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "attachment", "pipeline", "being rendered to", "");
    for (uint32_t i = 0; i < MIN(MAX(subpass->color_count, rendering->color_count), COLOR_LIMIT); i++)
        table_add_row(&table, arena_printf(arena, "colour %u", i),
                      i < subpass->color_count
                          ? spell_format(subpass->colors[i].is_used, subpass->colors[i].format)
                          : "",
                      i < rendering->color_count
                          ? spell_format(rendering->colors[i].is_used, rendering->colors[i].format)
                          : "",
                      i == faulty ? "<- here" : "");
    const struct {
        const char *name;
        VkFormat own;
        const RenderingAttachment *given;
    } aspects[] = {{"depth", subpass->depth_format, &rendering->depth},
                   {"stencil", subpass->stencil_format, &rendering->stencil}};
    for (uint32_t i = 0; i < COUNT_OF(aspects); i++)
        if (aspects[i].own || aspects[i].given->is_used)
            table_add_row(&table, aspects[i].name, spell_format(aspects[i].own, aspects[i].own),
                          spell_format(aspects[i].given->is_used, aspects[i].given->format),
                          faulty == DEPTH_ATTACHMENT + i ? "<- here" : "");
    return table_render(&table);
}

static void check_render_pass(const Match *match, const Subpass *subpass, const Rendering *rendering) {
    if (subpass->is_dynamic_rendering)
        report_fault(match, FAULT(&rule_render_pass_incompatible, .vuid = 2684),
                     "the pipeline was created for dynamic rendering, but is used in a render pass object");
    else if (subpass->render_pass_key != rendering->render_pass_key)
        report_fault(
            match,
            FAULT(&rule_render_pass_incompatible, .vuid = 2684,
                  .detail = attachment_table(match->arena, subpass, rendering, ABSENT),
                  .help = "their subpasses must have the same views, and attachments of the same formats and "
                          "sample counts"),
            "the pipeline was created for a render pass that is not compatible with the one that has begun");
    else if (subpass->index != rendering->subpass_index)
        report_fault(match, FAULT(&rule_render_pass_incompatible, .vuid = 2685),
                     "the pipeline was created for subpass %u, but subpass %u is current", subpass->index,
                     rendering->subpass_index);
}

typedef struct FormatVuids {
    uint32_t without_view, other_format, other_format_if_optional;
} FormatVuids;

static void check_format(const Match *match, const Subpass *subpass, const Rendering *rendering,
                         uint32_t attachment) {
    static const FormatVuids of_color = {8912, 8910, 8911}, of_depth = {8913, 8914, 8915},
                             of_stencil = {8916, 8917, 8918};
    bool is_depth = attachment == DEPTH_ATTACHMENT, is_color = attachment < COLOR_LIMIT;
    const FormatVuids *vuids = is_color ? &of_color : is_depth ? &of_depth : &of_stencil;
    const RenderingAttachment *given = is_color   ? &rendering->colors[attachment]
                                       : is_depth ? &rendering->depth
                                                  : &rendering->stencil;
    VkFormat own = is_color   ? subpass->colors[attachment].format
                   : is_depth ? subpass->depth_format
                              : subpass->stencil_format;
    bool are_optional = match->device->features.dynamicRenderingUnusedAttachments;
    bool is_unknown = given->is_used && !given->format;
    if (own == given->format || is_unknown || (are_optional && (!own || !given->is_used))) return;
    const char *name = is_color   ? arena_printf(match->arena, "colour attachment %u", attachment)
                       : is_depth ? "the depth attachment"
                                  : "the stencil attachment";
    report_fault(
        match,
        FAULT(&rule_attachment_format_differs,
              .vuid = !given->is_used ? vuids->without_view
                      : are_optional  ? vuids->other_format_if_optional
                                      : vuids->other_format,
              .detail = attachment_table(match->arena, subpass, rendering, attachment),
              .help = "give VkPipelineRenderingCreateInfo the formats of the views in VkRenderingInfo"),
        "the pipeline was created with %s for %s, but the rendering has %s there", name_of_VkFormat(own),
        name, given->is_used ? name_of_VkFormat(given->format) : "no view");
}

static void check_formats(const Match *match, const Subpass *subpass, const Rendering *rendering) {
    if (subpass->color_count != rendering->color_count &&
        !match->device->features.dynamicRenderingUnusedAttachments)
        report_fault(match,
                     FAULT(&rule_attachment_count_differs,
                           .detail = attachment_table(match->arena, subpass, rendering, ABSENT)),
                     "the pipeline was created for %u colour attachment%s, but the rendering has %u",
                     subpass->color_count, plural(subpass->color_count), rendering->color_count);
    if (subpass->has_unknown_formats) return;
    for (uint32_t i = 0; i < MIN(subpass->color_count, rendering->color_count); i++)
        check_format(match, subpass, rendering, i);
    check_format(match, subpass, rendering, DEPTH_ATTACHMENT);
    check_format(match, subpass, rendering, STENCIL_ATTACHMENT);
}

static const char *spell_index(Arena *arena, uint32_t index) {
    return index == VK_ATTACHMENT_UNUSED ? "none" : arena_printf(arena, "%u", index);
}

static bool check_mapping(const Match *match, uint32_t vuid, uint32_t color, uint32_t own, uint32_t current) {
    if (own == current) return true;
    Arena *arena = match->arena;
    const char *name = vuid == 10927   ? "the depth attachment"
                       : vuid == 10928 ? "the stencil attachment"
                                       : arena_printf(arena, "colour attachment %u", color);
    const char *help = arena_printf(arena, "pass the pipeline's values to %s after vkCmdBeginRendering",
                                    vuid == 9548 ? "vkCmdSetRenderingAttachmentLocations"
                                                 : "vkCmdSetRenderingInputAttachmentIndices");
    return report_fault(match, FAULT(&rule_attachment_mapping_differs, .vuid = vuid, .help = help),
                        "the %s of %s is %s in the pipeline, but %s in the rendering",
                        vuid == 9548 ? "location" : "input attachment index", name, spell_index(arena, own),
                        spell_index(arena, current));
}

static void check_mappings(const Match *match, const GraphicsParts *parts, const Rendering *rendering) {
    const FragmentOutputState *output = parts->fragment_output;
    uint32_t count = MIN(parts->output_subpass->color_count, rendering->color_count);
    for (uint32_t i = 0; i < (output->locations ? MIN(count, output->location_count) : count); i++)
        if (!check_mapping(match, 9548, i, output->locations ? output->locations[i] : i,
                           rendering->locations[i]))
            break;
    if (!parts->fragment) return;
    const InputIndices *indices = &parts->fragment_shader->input_indices;
    for (uint32_t i = 0; i < (indices->colors ? MIN(count, indices->color_count) : count); i++)
        if (!check_mapping(match, 9549, i, indices->colors ? indices->colors[i] : i,
                           rendering->input_indices[i]))
            break;
    check_mapping(match, 10927, ABSENT, indices->is_given ? indices->depth : VK_ATTACHMENT_UNUSED,
                  rendering->depth_index);
    check_mapping(match, 10928, ABSENT, indices->is_given ? indices->stencil : VK_ATTACHMENT_UNUSED,
                  rendering->stencil_index);
}

static void check_for_shader_objects(const Match *match, const Rendering *rendering) {
    if (rendering->kind == RENDERING_IN_RENDER_PASS)
        report_fault(match,
                     FAULT(&rule_rendering_not_for_shader_objects, .vuid = 8876,
                           .help = "begin with vkCmdBeginRendering"),
                     "shader objects are bound, but the draw is in a render pass object");
    else
        report_fault(match,
                     FAULT(&rule_rendering_not_for_shader_objects, .vuid = 10772,
                           .help = "use a pipeline for multiview"),
                     "shader objects are bound, but the rendering has the view mask 0x%x",
                     rendering->view_mask);
}

static void check_rendering(const Match *match, const GraphicsDraw *draw) {
    const Rendering *rendering = &draw->state->rendering;
    if (!draw->pipeline) {
        check_for_shader_objects(match, rendering);
        return;
    }
    const Subpass *subpass = subpass_owner(draw->pipeline)->subpass;
    if (rendering->kind == RENDERING_IN_RENDER_PASS) {
        check_render_pass(match, subpass, rendering);
        return;
    }
    if (!subpass->is_dynamic_rendering) {
        report_fault(match, FAULT(&rule_render_pass_incompatible, .vuid = 6198),
                     "the pipeline was created for a render pass object, but is used in dynamic rendering");
        return;
    }
    if (subpass->view_mask != rendering->view_mask)
        report_fault(match, FAULT(&rule_view_mask_differs),
                     "the pipeline was created for the view mask 0x%x, but the rendering has 0x%x",
                     subpass->view_mask, rendering->view_mask);
    if (!draw->pipeline->owners.fragment_output) return;
    check_formats(match, subpass, rendering);
    check_mappings(match, &draw->pipeline->parts, rendering);
}

const GraphicsDrawCheck rendering_check = {key_of_rendering, check_rendering};
