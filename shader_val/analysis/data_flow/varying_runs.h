// What a run says about the parts of varyings, where loops store and read them.
#pragma once

#include "shader_val/analysis/data_flow/data_flow.h"

// Takes from each output's scalars those that turn out to be undefined whenever the outputs count.
void find_unstored_scalars(Module *m, const LoweredEntry *lowered);

// Notes in `choices` which parts the loads with dynamic indexes surely read.
void find_chosen_elements(Module *m, const ScalarCode *code, WordMap *choices);
// For the load at that word offset: a bit for each number of scalars that its indexes add.
uint64_t chosen_shifts(const WordMap *choices, uint32_t offset);
