// Putting a set, from whatever source, at a bind point.
#pragma once

#include "layer/commands/command_buffer.h"

// The slow part of place_set.
void change_set_layout(BindPoint *point, uint32_t number, const PipelineLayout *layout);

// `number` is below SET_LIMIT, and bound.layout has it unless that is NULL.
static ALWAYS_INLINE void place_set(BindPoint *point, uint32_t number, BoundSet bound) {
    if (UNLIKELY(point->sets[number].layout != bound.layout || !bound.layout))
        change_set_layout(point, number, bound.layout);
    point->sets[number] = bound;
    point->dirty |= DIRTY_SETS;
    point->dirty_sets |= 1U << number;
}

// For sets whose binding was at fault or cannot be followed, so that no draw says more about them.
void place_unknown_sets(BindPoint *point, uint32_t first, uint32_t count);

// `point` is each bind point that has one of the stages.
#define EACH_POINT_OF(point, commands, stages)                                                               \
    EACH (BindPoint, point, (commands)->points, POINT_COUNT)                                                 \
        if ((stages)&stages_of_point((PointIndex)(point - (commands)->points)))

// Those of one bind point, for a command that names it where its newer form names stages.
static inline VkShaderStageFlags stages_at(CommandBuffer *commands, VkPipelineBindPoint where) {
    const BindPoint *point = bind_point(commands, where);
    return point ? stages_of_point((PointIndex)(point - commands->points)) : 0;
}
