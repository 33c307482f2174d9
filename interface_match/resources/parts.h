// The parts of check_resources, for a stage that has an entry point.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/resources/resource_kind.h"

void check_descriptors(const Match *match, const Stage *stage, const PipelineLayout *layout);
void check_push_constants(const Match *match, const Stage *stage, const PipelineLayout *layout);
// For a stage that uses a binding with an immutable YCbCr sampler.
void check_ycbcr_samplers(const Match *match, const Stage *stage, const PipelineLayout *layout);
// One finding for all the stages.
void check_descriptor_buffer_use(const Match *match, const Stage *stages, uint32_t count,
                                 const PipelineLayout *layout);
