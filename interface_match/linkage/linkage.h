// The outputs of one graphics stage against the inputs of the next.
#pragma once

#include "interface_match/stage.h"

// For neighbouring stages. Does nothing unless both have an entry point.
void check_linkage(const Match *match, const Stage *producer, const Stage *consumer);

// Checks each pair of neighbours among a pipeline's stages, which may come in any order. Include the stages
// whose code is unknown, so that those on either side are not taken for neighbours.
void check_stage_chain(const Match *match, const Stage *stages, uint32_t count);

// For the stages of a pipeline whose fragment shader was compiled in another library than the rest.
void check_library_interpolation(const Match *match, const Stage *stages, uint32_t count);

// The warnings that wait for the stage before a fragment stage, for one that is checked with no other.
void report_flat_indexes(const Match *match, const Stage *fragment);
