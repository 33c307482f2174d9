// What each function does with the global variables that it names, through its callees' parameters too.
#pragma once

#include "shader_val/module/module.h"

// One for each of Module.global_uses, with no `variable`.
const VariableUse *find_accesses(Module *m);
// The ACCESS_ bits of an instruction on the pointer, image or tensor in that word.
uint32_t access_of_operand(const Module *m, const uint32_t *words, uint32_t word);
