// The verdicts of many pipelines by file, so that a module which they share has each of its findings once.
#pragma once

#include "cli/batch.h"

typedef struct GatheredFile {
    const char *path, *trouble;
    Findings findings;
} GatheredFile;

// Zero is an empty one.
typedef struct Gathering {
    Arena arena;
    ARRAY(GatheredFile) files;
    WordMap file_positions, seen_findings; // by hashes; positions count from 1
} Gathering;

// Borrows the path. Gives up if memory runs out.
void gather_verdict(Gathering *gathering, const Verdict *verdict);
// In the order in which the files first came. Frees the gathering.
void output_gathering(Gathering *gathering, Output *output);
