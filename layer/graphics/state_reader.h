// The fixed-function state of a VkGraphicsPipelineCreateInfo. Pointers that the specification ignores may
// hold anything, so each is followed only where it is sure to be valid.
#pragma once

#include "interface_match/graphics/pipeline.h"
#include "interface_match/program/check.h"
#include "layer/check.h"

// Takes a program that has its stages and libraries, and a zeroed pipeline that has its subsets. Fills in the
// subpass and the state, and takes away the subsets that the stages or a rasterizer discard make ignored.
void read_graphics_state(Check *check, const VkGraphicsPipelineCreateInfo *info, const ProgramInfo *program,
                         GraphicsPipeline *pipeline);
