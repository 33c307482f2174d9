// "Pipeline Layout Compatibility": as keys, which a draw compares, and in words.
#pragma once

#include "interface_match/layout/layout.h"

// Fills in the key, and where each binding's descriptors lie. `bindings` are the layout's own, sorted.
void complete_set_layout(SetLayout *layout, LayoutBinding *bindings);
// Fills in the keys, in `arena`. The set layouts are complete.
void complete_pipeline_layout(Arena *arena, PipelineLayout *layout);

// A layout, and what a message calls it.
typedef struct NamedLayout {
    const char *name;
    const PipelineLayout *layout;
} NamedLayout;

// Each of these says how the two differ, or is NULL if they do not. A set layout may be NULL.
const char *set_layout_difference(Arena *arena, uint32_t set, const char *first_name, const SetLayout *first,
                                  const char *second_name, const SetLayout *second);
const char *push_range_difference(Arena *arena, NamedLayout first, NamedLayout second);
// Only of the ranges that have some of both sets of stages.
const char *push_range_difference_for(Arena *arena, NamedLayout first, VkShaderStageFlags first_stages,
                                      NamedLayout second, VkShaderStageFlags second_stages);
// A null set layout, which a layout with independent sets may have, is compatible with any.
const char *incompatibility_for_set(Arena *arena, uint32_t set, NamedLayout first, NamedLayout second);

static inline bool has_independent_sets(const PipelineLayout *layout) {
    return layout->flags & VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT;
}
