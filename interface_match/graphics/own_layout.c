// The layout of a pipeline or library that has shaders of its own.
#include "graphics_layouts_rules.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "interface_match/layout/checks.h"

static void check_layout_given(const Match *match, const GraphicsPipeline *pipeline) {
    if (pipeline->has_layout) return;
    bool is_complete = !(pipeline->flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR) && !pipeline->library_count;
    report_fault(
        match,
        FAULT(&rule_graphics_layout_missing, .vuid = !pipeline->names_its_subsets ? 6602
                                                     : is_complete                ? 7826
                                                                                  : 6642),
        "layout is VK_NULL_HANDLE, but the pipeline has shader state and does not use descriptor heaps");
}

static void check_null_sets(const Match *match, const GraphicsPipeline *pipeline) {
    if (!pipeline->names_its_subsets || !(pipeline->subsets & SUBSET_PRE_RASTERIZATION)) return;
    bool discards = pipeline->pre_rasterization.discards;
    if (!discards && !(pipeline->subsets & SUBSET_FRAGMENT_SHADER)) return;
    for (uint32_t set = 0; set < pipeline->layout->set_count; set++) {
        if (pipeline->layout->sets[set]) continue;
        report_fault(match, FAULT(&rule_library_set_never_given, .vuid = discards ? 6683 : 6682),
                     "set %u of the layout is VK_NULL_HANDLE, but no other library can provide it: %s", set,
                     discards ? "rasterization is discarded" : "this one has both shader subsets");
        return;
    }
}

void check_own_layout(const Match *match, const GraphicsPipeline *pipeline) {
    if (pipeline->flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT) {
        if (pipeline->has_layout)
            report_fault(match, FAULT(&rule_graphics_layout_with_heap),
                         "the pipeline has VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT, but its layout is "
                         "not VK_NULL_HANDLE");
        return;
    }
    if (!(pipeline->subsets & SHADER_SUBSETS)) return;
    check_layout_given(match, pipeline);
    if (!pipeline->layout) return;
    check_null_sets(match, pipeline);
    check_stage_resource_count(match, pipeline->layout,
                               pipeline->owners.stage_kinds & stages_of_subsets(pipeline->subsets));
}

void check_color_attachment_count(const Match *match, const GraphicsPipeline *pipeline) {
    const PipelineLayout *layout = pipeline->owners.fragment_shader->layout;
    const Subpass *subpass = pipeline->parts.output_subpass;
    if (!layout || !subpass || !pipeline->parts.fragment) return;
    uint32_t used_count = 0;
    EACH (const Attachment, color, subpass->colors, subpass->color_count) used_count += color->is_used;
    if (used_count) check_fragment_resource_count(match, layout, used_count);
}
