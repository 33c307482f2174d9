// Who calls whom, and what each entry point reaches.
#pragma once

#include "shader_val/module/module.h"

// For any instruction that makes the current function run another.
void note_call(Module *m, const Instruction *instruction, const Function *callee);

// Completes Module.entries and the functions' calls and stages, and reports recursion. False if the entry
// points reach too much.
bool link_entry_points(Module *m);

// The words of the entry point's OpExecutionMode or OpExecutionModeId for that mode, or NULL.
const uint32_t *entry_mode(const Module *m, const Entry *entry, SpvExecutionMode mode);
