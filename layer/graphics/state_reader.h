// The fixed-function state of a VkGraphicsPipelineCreateInfo. Pointers that the specification ignores may
// hold anything, so each is followed only where it is sure to be valid.
#pragma once

#include "interface_match/graphics/pipeline.h"
#include "layer/check.h"

// Takes a pipeline that has its subsets, stages and libraries. Fills in its subpass and its state, and takes
// away the subsets that its stages or a rasterizer discard make ignored. `keep` is NULL unless the result
// must outlive the create info.
void read_graphics_state(Check *check, const VkGraphicsPipelineCreateInfo *info, Arena *keep,
                         GraphicsPipeline *pipeline);
