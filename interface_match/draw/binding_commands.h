// The commands that bind sets, and that push descriptors and constants. Each has a quick test, and a check
// that says what is wrong. Match.command tells the commands that take structs from those that do not.
#pragma once

#include "interface_match/draw/descriptor_set.h"

typedef struct SetsBinding {
    const PipelineLayout *layout;
    uint32_t first, count;
    // One of the sets; NULL if its handle is null or invalid.
    uint32_t index;
    const DescriptorSet *set;
    bool is_null;
    const char *set_name; // may be NULL
    // All the dynamic offsets, and how many the sets before this one take; once all are seen, how many all
    // take.
    const uint32_t *offsets;
    uint32_t offset_count, offsets_taken;
} SetsBinding;

// Whether the dynamic offsets of the one set keep its ranges aligned, and inside their buffers.
bool do_offsets_fit(const Device *device, const DescriptorSet *set, const uint32_t *offsets);

void report_sets_past_layout(const Match *match, const SetsBinding *binding);
void report_unfit_set(const Match *match, const SetsBinding *binding);
void report_unfit_offsets(const Match *match, const SetsBinding *binding);
void report_offset_count(const Match *match, const SetsBinding *binding);

static inline bool is_push_set(const PipelineLayout *layout, uint32_t set) {
    return set < layout->set_count && layout->sets[set] &&
           layout->sets[set]->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT;
}

void report_no_push_set(const Match *match, const PipelineLayout *layout, uint32_t set);

// A stage is in at most one range of a valid layout.
static inline bool does_push_fit(const PipelineLayout *layout, VkPushConstantRange push) {
    uint64_t end = (uint64_t)push.offset + push.size;
    VkShaderStageFlags covered = 0, overlapped = 0;
    for (uint32_t i = 0; i < layout->push_range_count; i++) {
        const VkPushConstantRange *range = &layout->push_ranges[i];
        uint64_t range_end = (uint64_t)range->offset + range->size;
        if (range->offset <= push.offset && end <= range_end) covered |= range->stageFlags;
        if (range->offset < end && push.offset < range_end) overlapped |= range->stageFlags;
    }
    return !((push.stageFlags & ~covered) | (overlapped & ~push.stageFlags));
}

void report_unfit_push(const Match *match, const PipelineLayout *layout, VkPushConstantRange push);
