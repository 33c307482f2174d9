// Which accesses to shared memory a search for races has to run.
#pragma once

#include "shader_val/analysis/data_flow/scalar_code.h"

// By term, for each TERM_SHARED. NULL if there can be no race.
const bool *find_racing_accesses(Arena *arena, const ScalarCode *code);
