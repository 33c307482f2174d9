// The figures of one run, as a table and as a chart.
#pragma once

#include "base/text.h"

typedef struct Result {
    const char *work, *measured, *target;
    bool is_met;
} Result;

// The same work under Tenon and under a peer.
typedef struct Race {
    const char *work, *peer;
    double own_seconds, peer_seconds;
} Race;

typedef struct Results {
    Arena *arena;
    const char *setting; // the machine and the versions
    ARRAY(Result) rows;
    ARRAY(Race) races;
} Results;

void add_result(Results *results, const char *work, const char *target, bool is_met, const char *format, ...)
    PRINTF_LIKE(5);
// A row and a pair of bars. Tenon should be `factor` times as fast; `detail` follows the factor measured.
void add_race(Results *results, Race race, uint32_t factor, const char *detail);

// Such as "12.3 ms" and "4.5 MB".
const char *spell_seconds(Arena *arena, double seconds);
const char *spell_bytes(Arena *arena, double bytes);

// The text, for developers, also gives the targets.
const char *results_as_text(const Results *results);
const char *results_as_markdown(const Results *results);
const char *results_as_svg(const Results *results);
