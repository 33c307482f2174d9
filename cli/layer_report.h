// Gathers what the layer tells `tenon run`.
#pragma once

#include "cli/output.h"

// All the messages of one rule and id.
typedef struct Tally {
    const Finding *first;
    uint64_t count;
} Tally;

// A series of repeats counts toward each of the tallies in its chain.
typedef struct SeriesLink {
    uint32_t tally, next;
} SeriesLink;

// Start one as `LayerReport report = {.arena = arena, .output = output};`.
typedef struct LayerReport {
    Arena *arena;
    Output *output;       // for its baseline and format
    bool prints_findings; // each new fault as it comes
    const char *program;  // printable

    bool was_loaded;
    const char *trouble; // why the report is not the whole story, or NULL
    Findings findings;   // each distinct one once, with its place as the first line of its detail
    ARRAY(Tally) tallies;

    Arena scratch; // for one message
    // By hashes. Positions count from 1.
    WordMap novelties, listed, tally_positions, series_chains;
    ARRAY(SeriesLink) series_links;
} LayerReport;

// For Supervision.hear. It never fails through the arena: a lack of memory becomes the trouble.
void hear_layer(void *report, const char *message, size_t size);
// Sorts the tallies: the gravest first, then the most frequent.
void finish_layer_report(LayerReport *report);
