// Reads the JSON lines that the layer writes to its `report_file`.
#pragma once

#include "base/findings.h"

#include <stdio.h>

// All the messages of one id.
typedef struct Tally {
    const char *id;
    const Finding *first;
    uint64_t count;
} Tally;

typedef struct LayerReport {
    bool was_loaded, has_errors;
    uint32_t damaged_line_count;
    Findings findings;    // each distinct one once, with its place as the first line of its detail
    ARRAY(Tally) tallies; // the gravest first, then the most frequent
} LayerReport;

LayerReport read_layer_report(Arena *arena, FILE *file);
