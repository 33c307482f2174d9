// The bytes that an application hands over as a shader, before the validator reads them.
#pragma once

#include "interface_match/match.h"

typedef enum CodeKind { CODE_SPIRV, CODE_GLSL, CODE_UNUSABLE } CodeKind;

// Reports why the code is unusable.
CodeKind check_code_container(const Match *match, const void *code, size_t size);
// The VUID of this kind of program for a finding of the validator that has none.
const char *code_general_vuid(ProgramKind kind);
