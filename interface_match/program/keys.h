// Hashes of what a ProgramInfo describes. They are zero for what is never shared.
#pragma once

#include "interface_match/graphics/pipeline.h"
#include "interface_match/program/check.h"

// All but the state of its kind: the flags, the stages, the layout and the libraries.
uint64_t key_of_shaders(ProgramKind kind, const ProgramInfo *info);
uint64_t key_of_program(const GraphicsPipeline *graphics, const StateKeys *keys);
