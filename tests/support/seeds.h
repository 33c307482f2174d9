// The modules that tests compile or assemble are the seeds of the fuzz targets and of the mutant test.
#pragma once

#include "base/arena.h"
#include "tests/support/compile.h"

typedef ARRAY(Code) CodeArray;

// Appends it to the file that TENON_SEED_FILE names, if that is set.
Code save_seed(Code code);
// Those of the files in the folder, in the order in which they were made, and each once.
CodeArray read_seeds(Arena *arena, const char *folder);
