// Which scalars of its inputs an entry point makes use of, beyond loading them.
#pragma once

#include "shader_val/analysis/data_flow/optional_code.h"
#include "shader_val/analysis/data_flow/shapes.h"

typedef struct LiveChange {
    uint64_t replaced;
    uint32_t root;
} LiveChange;

typedef struct Liveness {
    Module *m;
    const Shape *shapes;
    uint64_t *scalars; // by id: of a value, or of what a variable or a parameter holds
    WordArray offsets; // the instructions of the calls that are being walked
    // What is wanted of variables at the start of a block is what the changes since its mark have replaced.
    ARRAY(LiveChange) changes;
    uint32_t *marks;   // by block
    uint64_t *earlier; // by id; scratch
    bool *ends_loop;   // by block
    OptionalCode optional;
    const WordMap *choices; // see chosen_shifts; may be NULL
    const Entry *entry;
    uint32_t depth;
    int64_t budget;
} Liveness;

Liveness start_liveness(Module *m, const Shape *shapes);
// Leaves a bit for each scalar that is surely used at the id of each input. The caller clears those.
void find_used_inputs(Liveness *live, const Entry *entry, const WordMap *choices);
