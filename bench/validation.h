// Both validators, called in this process through their public libraries.
#pragma once

#include "bench/bench.h"

// For a module that the bench made itself: gives up unless Tenon accepts it. Destroys the result.
void require_accepted(TenonResult *result);
// Gives up unless both validators accept the module.
void require_valid(const Bench *bench, Code code);
// The .spv files below the folder that Tenon accepts.
Corpus read_folder(const Bench *bench, const char *folder);
size_t total_size(CodeArray modules);
