// Which errors leave a module fit for the passes that trust its structure and types. So ignoring such
// an error hides no other finding.
#pragma once

#include "shader_val/module/report.h"

// Whether this error can mislead those passes.
bool is_damaging(const Module *m, const ModuleFault *fault);
// Whether no later pass depends on the types of its operands.
bool is_arithmetic_on_numbers(const Module *m, const Instruction *instruction);
// After decoding: the uses of a poisoned id have not been checked.
void note_poison_as_damage(Module *m);
// At the end: a damaged module whose errors are all ignored is not valid for that.
void report_skipped_passes(Module *m);
