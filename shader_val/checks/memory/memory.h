// The checks of memory accesses that other instructions share.
#pragma once

#include "shader_val/checks/checks.h"

enum { MEMORY_READ = 1 << 0, MEMORY_WRITE = 1 << 1 };

// `word` is that of the mask, or past the end if there is none. `accessed` is the type that is read or
// written through the pointer, and `access` has MEMORY_ bits.
bool check_memory_operands(Module *m, const Instruction *instruction, uint32_t word, uint32_t pointer_id,
                           const Type *accessed, uint32_t access);
// The word after the mask in `word` and its operands.
uint32_t memory_operands_end(const Instruction *instruction, uint32_t word);

// False, after a report, for a logical pointer that is undefined.
bool check_points_to_object(Module *m, const Instruction *instruction, uint32_t word);
