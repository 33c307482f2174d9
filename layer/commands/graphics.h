// The graphics state of a command buffer.
#pragma once

#include "layer/commands/draw.h"

// As at the beginning of a command buffer, but for its render pass instance, which may go on.
void forget_graphics_state(CommandBuffer *commands);
void end_rendering(CommandBuffer *commands);
// For a secondary command buffer that continues a render pass instance.
void inherit_rendering(CommandBuffer *commands, const VkCommandBufferInheritanceInfo *info);
// For a draw after the programs or this state have changed.
void judge_graphics(Draw *draw);

static inline void mark_graphics_dirty(CommandBuffer *commands) {
    commands->points[POINT_GRAPHICS].dirty |= DIRTY_GRAPHICS;
}
