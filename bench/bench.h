// What the groups of measurements share. Each group has its own file and a row in main.c.
#pragma once

#include "bench/meters.h"
#include "bench/results.h"
#include "tests/support/compile.h"

#include <tenon/tenon.h>

typedef ARRAY(Code) CodeArray;

typedef struct Corpus {
    const char *name;
    const char *folder; // NULL if the modules are generated
    CodeArray modules;
} Corpus;

typedef struct Bench {
    Arena *arena;
    uint32_t rounds;
    uint32_t divisor; // of every size; 1 but for a trial run
    TenonOptions *options;
    ValidatorOptions peer_options; // the same, for SPIRV-Tools
    CodeArray compute, vertex, fragment;
    ARRAY(Corpus) corpora; // the generated shaders, then the user's folder
    Results results;
} Bench;

typedef void Group(Bench *bench);

Group measure_validation, measure_layer, measure_draws, measure_scaling, measure_memory, measure_threads;

typedef void ParallelWork(void *context, uint32_t thread_count);
// Adds a row: how much sooner the work ends on all cores than on one.
void measure_speedup(Bench *bench, const char *name, ParallelWork *work, void *context);

// One line on standard error, and exit status 2.
_Noreturn void abandon(const char *format, ...) PRINTF_LIKE(1);

static inline uint32_t scaled(const Bench *bench, uint32_t count) {
    return MAX(count / bench->divisor, 1);
}

// The shortest of several timings. Zero is one with no timing yet.
typedef struct Best {
    double seconds;
    uint32_t count;
} Best;

static inline void note_time(Best *best, double seconds) {
    if (!best->count++ || seconds < best->seconds) best->seconds = seconds;
}

// Work that takes seconds evens out its own noise, so it gets fewer rounds.
static inline bool wants_round(const Bench *bench, Best best) {
    return best.count < bench->rounds && best.count * best.seconds < 5;
}
