// Findings that a project knows of already. One thread at a time.
#pragma once

#include "base/word_map.h"
#include "cli/baseline_entry.h"

typedef struct KnownEntry KnownEntry;

// Set the paths, either of which may be NULL, and the arena's parent; leave the rest zero.
typedef struct Baseline {
    const char *read_path, *write_path;
    Arena arena;
    const char *working_folder, *written_folder; // the latter holds `write_path`
    ARRAY(KnownEntry) known;
    WordMap chains;        // of known entries, by a hash of their key; positions count from 1
    WordMap seen_shaders;  // by a hash of the path
    BaselineEntries found; // for writing
    uint32_t accepted_count;
} Baseline;

typedef enum Novelty {
    FINDING_IS_KNOWN,
    FINDING_IS_NEW,
    FINDING_IS_SURPLUS, // there are more of its kind than the baseline holds, and any of them may be the new
                        // one
} Novelty;

static inline bool baseline_is_used(const Baseline *baseline) {
    return baseline->read_path || baseline->write_path;
}

// Gives up if the file cannot be read.
void baseline_open(Baseline *baseline);
// The shader was checked, so that its entries which did not occur are out of date.
void baseline_note_shader(Baseline *baseline, Arena *scratch, const char *shader);
// Ask once for each finding. With a file to write and none to read, all are known.
Novelty baseline_judge(Baseline *baseline, Arena *scratch, const char *shader, const Finding *finding);
// Prints the totals, and writes the file unless something went unchecked.
void baseline_close(Baseline *baseline, bool is_complete);
