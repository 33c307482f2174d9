// Descriptors and push constants: shaders against a layout, and against each other. Only static use counts.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/stage.h"

// Cites the VUIDs of match->kind. Does nothing if `layout` is NULL, as it is with descriptor heaps.
void check_resources(const Match *match, const Stage *stages, uint32_t count, const PipelineLayout *layout);

// Warns of bindings and push constant bytes that are read as two different things, in one stage or in two.
// Pass the stages that are bound together. It needs no layout.
void check_resource_conflicts(const Match *match, const Stage *stages, uint32_t count);
