// Bugs inside a shader's code, found by running its scalar code for a few invocations.
#pragma once

#include "shader_val/analysis/data_flow/data_flow.h"
#include "shader_val/analysis/data_flow/run.h"

typedef struct Bug {
    const Rule *rule;
    uint32_t offset; // of the instruction to show
    SourceLine source;
    const char *message, *detail, *help;
} Bug;

typedef ARRAY(Bug) BugArray;

// What is known of the pipeline and the device. Zero stands for none of either.
typedef struct PipelineFacts {
    const WordMap *specialized; // as in Circumstances
    const uint64_t *values;
    uint32_t least_subgroup_size, most_subgroup_size;
    // The number of descriptors in a binding, or ABSENT.
    uint32_t (*count_descriptors)(const void *layout, uint32_t set, uint32_t binding);
    const void *layout;
} PipelineFacts;

static inline bool can_search_for_bugs(const Module *m) {
    return !m->is_damaged && !m->is_incomplete && !m->unchecked && m->has_capability[CAP_Shader] &&
           m->entries.count;
}

// For a slice. `lowering` describes its sites if there is a bug, and is NULL if they are described.
BugArray find_bugs(Arena *arena, const ScalarCode *code, const PipelineFacts *facts, Lowering *lowering);

// What the checks of a module leave to its pipelines, for each entry point.
typedef struct PendingBugs {
    uint32_t slice_count, output_count;
    ScalarCode slices[2];
    const StoredOutput *outputs;
    WordMap choices; // see chosen_shifts
} PendingBugs;
