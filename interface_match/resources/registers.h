// HLSL numbers its b, t, s and u registers apart, but compilers map them all to one set's bindings.
#pragma once

#include "interface_match/stage.h"

typedef struct StageResource {
    const Stage *stage;
    const ShaderVariable *variable;
} StageResource;

// Whether both are in HLSL or Slang, and take registers of different classes.
bool register_classes_differ(StageResource a, StageResource b);
// For two such resources on one binding.
const char *register_shift_help(Arena *arena, StageResource a, StageResource b);
