// Which scalars of its inputs an entry point makes use of, beyond loading them.
#pragma once

#include "shader_val/analysis/data_flow/shapes.h"

typedef struct Demands {
    Module *m;
    const Shape *shapes;
    uint64_t *scalars; // by id: of a value, or of what a variable or a parameter holds
    WordArray offsets; // the instructions of the calls that are being walked
    const Entry *entry;
    uint32_t depth;
    int64_t budget;
} Demands;

Demands start_demands(Module *m, const Shape *shapes);
// Leaves a bit for each scalar that is surely used at the id of each input. The caller clears those.
void find_used_inputs(Demands *demands, const Entry *entry);
