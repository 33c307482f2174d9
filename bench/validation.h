// Both validators, called in this process with the bench's options.
#pragma once

#include "bench/bench.h"

// Tenon's first error, or NULL. `keep` is for the reflection, and may be NULL. The text lives in `scratch`.
const char *validate_once(const Bench *bench, Code code, Arena *scratch, Arena *keep);
// For a module that the bench made itself: gives up unless both validators accept it.
void require_valid(const Bench *bench, Code code);
// The .spv files below the folder that Tenon accepts.
Corpus read_folder(const Bench *bench, const char *folder);
size_t total_size(CodeArray modules);
