#pragma once

#include "shader_val/module/module.h"

// One line of assembly with the module's own names. It copes with malformed instructions, and cuts
// long ones short.
const char *disassemble(Module *m, const Instruction *instruction);
// A user's string, printable and cut to a length that suits a message.
const char *abridged(Arena *arena, const char *string);
// The number by which the user knows an id.
uint32_t original_id(const Module *m, uint32_t id);
