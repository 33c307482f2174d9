// Modules that use more of SPIR-V than this build knows. Such a module gets one notice, and is checked as far
// as that is safe: what it uses may lift many rules, so breaking one of those is only a warning.
#pragma once

#include "shader_val/module/report.h"

// For an extension or a capability that is unknown. `what` is a printable phrase.
void note_unchecked(Module *m, uint32_t offset, const char *what) COLD;

// Each is true, after the notice, if the token may be valid all the same. The instruction cannot be read.
bool excuse_token(Module *m, const Instruction *instruction, uint32_t token_class, uint32_t value) COLD;
bool excuse_instruction_set(Module *m, const Instruction *import, const char *name) COLD;

typedef enum Certainty { FAULT_CERTAIN, FAULT_POSSIBLE, FAULT_UNLIKELY } Certainty;

// Whether what Module.unchecked names could make this fault legal.
Certainty certainty_of(const Module *m, const ModuleFault *fault) COLD;
