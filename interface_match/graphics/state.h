// Hashing and copying the state of a graphics pipeline. Both cover the same bytes, so a check that reads the
// copy can read nothing that the keys leave out.
#pragma once

#include "interface_match/graphics/pipeline.h"

StateKeys hash_graphics_state(const GraphicsPipeline *pipeline);
// The subsets and their state, with all that they point to.
GraphicsPipeline *copy_graphics_state(Arena *arena, const GraphicsPipeline *pipeline);
// About as many bytes as that takes.
size_t graphics_state_size(const GraphicsPipeline *pipeline);
