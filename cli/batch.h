// Many checks on several threads, with their results in the order of the jobs. The jobs are listed while the
// first are already checked.
#pragma once

#include "cli/output.h"

typedef struct Job {
    const char *path;
    const char *trouble; // why it cannot be checked, or NULL
    const void *detail;  // for the caller
} Job;

typedef ARRAY(Job) Jobs;

// What a job says about one file.
typedef struct Verdict {
    const char *path, *trouble;
    const Findings *findings;
} Verdict;

typedef struct Verdicts Verdicts;

// Borrows the path, and copies the rest. `trouble` may be NULL.
void add_verdict(Verdicts *verdicts, const char *path, const char *trouble, const Findings *findings);

typedef struct Batch {
    const char *noun;      // for the progress line, in the plural
    uint32_t thread_count; // 0 for one a core
    const Output *output;  // that the progress line must keep clear of
    void *context;
    // Appends some jobs, and is false once there are no more. One thread at a time, under arena_try.
    bool (*list)(void *context, Arena *lasting, Jobs *jobs);
    // Many threads at once, under arena_try.
    void (*check)(void *context, Arena *scratch, const Job *job, Verdicts *verdicts);
    // One thread at a time, in order.
    void (*deliver)(void *context, const Verdict *verdict);
} Batch;

// Adds -j.
void add_jobs_option(CommandLine *line, Batch *batch);
void run_batch(const Batch *batch);
