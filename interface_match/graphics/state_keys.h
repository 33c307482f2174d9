// Keys (see passes.h) for the two halves of a graphics pipeline's checks. Zero if it links libraries.
#pragma once

#include "interface_match/graphics/pipeline.h"

// The stages, the layout, and the state up to the rasterizer; of the subpass only its views.
uint64_t key_of_shaders(const GraphicsPipeline *pipeline);
// The fragment stage, the subpass, and the state of both fragment subsets.
uint64_t key_of_fragment_state(const GraphicsPipeline *pipeline);
