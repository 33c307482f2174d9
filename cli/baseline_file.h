// The baseline file: JSON with one entry a line, sorted for review. Both functions give up on a failure.
#pragma once

#include "cli/baseline_entry.h"

BaselineEntries read_baseline_file(Arena *arena, const char *path);
// Sorts the entries, and adds up equal ones.
void write_baseline_file(Arena *arena, const char *path, BaselineEntries entries);
