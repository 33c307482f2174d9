// How the sets and push constant ranges of a pipeline layout or a shader object go together.
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/layout/checks.h"
#include "interface_match/stage.h"
#include "pipeline_layout_rules.h"

#include <inttypes.h>

static void check_set_count(const Match *match, const PipelineLayout *layout, const char *subject) {
    uint32_t limit = match->device->limits.maxBoundDescriptorSets;
    if (layout->set_count > limit)
        report_fault(match, FAULT(&rule_set_count_limit, .vuid_of = subject),
                     "there are %u set layouts, but maxBoundDescriptorSets is %u", layout->set_count, limit);
}

static void check_push_range(const Match *match, const VkPushConstantRange *range, uint32_t index) {

    const Rule *rule = &rule_push_range_misaligned;
    if (range->offset % 4)
        report_fault(match, FAULT(rule, .vuid = 295),
                     "push constant range %u starts at byte %u, which is not a multiple of 4", index,
                     range->offset);
    if (range->size % 4)
        report_fault(match, FAULT(rule, .vuid = 297),
                     "push constant range %u has %u byte%s, which is not a multiple of 4", index, range->size,
                     plural(range->size));
    if (!range->size)
        report_fault(match, FAULT(&rule_push_range_empty), "push constant range %u has a size of 0", index);
    uint32_t limit = match->device->limits.maxPushConstantsSize;
    uint64_t end = (uint64_t)range->offset + range->size;
    if (range->offset >= limit || end > limit)
        report_fault(match, FAULT(&rule_push_range_limit, .vuid = range->offset >= limit ? 294 : 298),
                     "push constant range %u goes from byte %u to %" PRIu64
                     ", but maxPushConstantsSize is %u",
                     index, range->offset, end, limit);
}

static void report_shared_stages(const Match *match, const PipelineLayout *layout, uint32_t index,
                                 const char *subject) {
    const VkPushConstantRange *later = &layout->push_ranges[index], *earlier = layout->push_ranges;
    while (!(earlier->stageFlags & later->stageFlags)) earlier++;

    uint32_t start = MIN(earlier->offset, later->offset);
    uint64_t end = MAX((uint64_t)earlier->offset + earlier->size, (uint64_t)later->offset + later->size);
    const char *help = arena_printf(
        match->arena, "a stage has one range; offset %u and size %" PRIu64 " cover both", start, end - start);
    report_fault(match, FAULT(&rule_push_ranges_share_stage, .vuid_of = subject, .help = help),
                 "push constant ranges %u and %u are both for %s", (uint32_t)(earlier - layout->push_ranges),
                 index, stage_names(match->arena, earlier->stageFlags & later->stageFlags));
}

static void check_push_ranges(const Match *match, const PipelineLayout *layout, const char *subject) {
    VkShaderStageFlags seen = 0, reported = 0;
    for (uint32_t i = 0; i < layout->push_range_count; i++) {
        const VkPushConstantRange *range = &layout->push_ranges[i];
        check_push_range(match, range, i);
        if (range->stageFlags & seen & ~reported) report_shared_stages(match, layout, i, subject);
        reported |= range->stageFlags & seen;
        seen |= range->stageFlags;
    }
}

// The first set from `start` on that has or lacks the flag, or ABSENT.
static uint32_t find_set(const PipelineLayout *layout, uint32_t start, VkDescriptorSetLayoutCreateFlags flag,
                         bool has_it) {
    for (uint32_t set = start; set < layout->set_count; set++)
        if (layout->sets[set] && ((layout->sets[set]->flags & flag) != 0) == has_it) return set;
    return ABSENT;
}

static void check_set_kinds(const Match *match, const PipelineLayout *layout) {
    const VkDescriptorSetLayoutCreateFlags push = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT;
    const VkDescriptorSetLayoutCreateFlags buffer = VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
    uint32_t pushed = find_set(layout, 0, push, true);
    uint32_t also_pushed = pushed == ABSENT ? ABSENT : find_set(layout, pushed + 1, push, true);
    if (also_pushed != ABSENT)
        report_fault(match, FAULT(&rule_push_descriptor_sets), "sets %u and %u are both for push descriptors",
                     pushed, also_pushed);
    uint32_t with = find_set(layout, 0, buffer, true), without = find_set(layout, 0, buffer, false);
    if (with != ABSENT && without != ABSENT)
        report_fault(
            match, FAULT(&rule_descriptor_buffer_sets_mixed),
            "set %u has VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT, but set %u does not", with,
            without);
    for (uint32_t set = 0; set < layout->set_count; set++) {
        if (layout->sets[set] &&
            layout->sets[set]->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_HOST_ONLY_POOL_BIT_EXT)
            report_fault(
                match, FAULT(&rule_host_only_set_in_layout),
                "set %u has VK_DESCRIPTOR_SET_LAYOUT_CREATE_HOST_ONLY_POOL_BIT_EXT, so it can never be bound",
                set);
        if (!layout->sets[set] && !match->device->features.graphicsPipelineLibrary)
            report_fault(match,
                         FAULT(&rule_null_set_layout,
                               .help = "fill an unused set with a set layout that has no bindings"),
                         "set %u is VK_NULL_HANDLE, but the graphicsPipelineLibrary feature is not enabled",
                         set);
    }
}

void check_pipeline_layout(const Match *match, const PipelineLayout *layout) {
    check_set_count(match, layout, "VkPipelineLayoutCreateInfo");
    check_set_kinds(match, layout);
    check_push_ranges(match, layout, "VkPipelineLayoutCreateInfo");
    check_descriptor_limits(match, layout);
}

void check_shader_layout(const Match *match, const PipelineLayout *layout) {
    check_set_count(match, layout, "VkShaderCreateInfoEXT");
    check_push_ranges(match, layout, "VkShaderCreateInfoEXT");
}
