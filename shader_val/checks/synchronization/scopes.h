// Operands that are scopes or memory semantics. Each function checks the id in `word`, and returns false
// after a report.
#pragma once

#include "shader_val/checks/checks.h"

bool check_execution_scope(Module *m, const Instruction *instruction, uint32_t word);
bool check_memory_scope(Module *m, const Instruction *instruction, uint32_t word);
// The memory scope in `word`, and the semantics after it.
bool check_memory_ordering(Module *m, const Instruction *instruction, uint32_t word);

// Scopes and semantics are 32-bit constants. `value` becomes ABSENT if that is not known yet.
bool read_ordering_operand(Module *m, const Instruction *instruction, uint32_t word, uint32_t *value);
// `what` names a scope or a bit of semantics.
bool require_ordering_capability(Module *m, const Instruction *instruction, const char *what,
                                 Capability capability);
