// Reads, checks and tracks pipeline layouts, and their like in shader objects.
#include "interface_match/layout/compatibility.h"
#include "interface_match/profile/checks.h"
#include "layer/hooks.h"
#include "layer/layouts/layouts.h"

// NULL if a set layout is unknown, because shaders would then seem to lack its bindings.
static const PipelineLayout *read_layout(Check *check, const VkPipelineLayoutCreateInfo *info) {
    Arena *arena = keep_arena(check);
    uint32_t set_count = given_count(check, info->pSetLayouts, info->setLayoutCount);
    uint32_t range_count = given_count(check, info->pPushConstantRanges, info->pushConstantRangeCount);
    const SetLayout **sets = ARENA_NEW(arena, const SetLayout *, set_count);
    for (uint32_t i = 0; i < set_count; i++) {
        sets[i] =
            find_tracked(check, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, HANDLE_BITS(info->pSetLayouts[i]));
        if (info->pSetLayouts[i] && !sets[i]) return NULL;
    }
    PipelineLayout layout = {.flags = info->flags,
                             .set_count = set_count,
                             .push_range_count = range_count,
                             .sets = sets,
                             .push_ranges = ARENA_COPY(arena, info->pPushConstantRanges, range_count),
                             .key = ++check->device->layouts_created};
    complete_pipeline_layout(arena, &layout);
    return ARENA_COPY(arena, &layout, 1);
}

const PipelineLayout *read_shader_layout(Check *check, const VkShaderCreateInfoEXT *info) {
    VkPipelineLayoutCreateInfo layout = {.setLayoutCount = info->setLayoutCount,
                                         .pSetLayouts = info->pSetLayouts,
                                         .pushConstantRangeCount = info->pushConstantRangeCount,
                                         .pPushConstantRanges = info->pPushConstantRanges};
    return read_layout(check, &layout);
}

static void read_pipeline_layout(Check *check, const void *info) {
    const PipelineLayout *layout = check->kept = read_layout(check, info);
    if (!layout) return;
    check_pipeline_layout(&check->match, layout);
    check_pipeline_layout_on_profiles(&check->match, layout);
}

CREATE_HOOK(CreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout,
            VK_OBJECT_TYPE_PIPELINE_LAYOUT, read_pipeline_layout)
DESTROY_HOOK(DestroyPipelineLayout, VkPipelineLayout, VK_OBJECT_TYPE_PIPELINE_LAYOUT)

const Hook pipeline_layout_hooks[] = {HOOK(CreatePipelineLayout), HOOK(DestroyPipelineLayout), {0}};
