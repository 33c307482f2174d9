// Outputs and inputs that their names pair up, wherever their locations are.
#pragma once

#include "base/word_map.h"
#include "interface_match/linkage/stage_pair.h"

// The varyings of one side by the stems of their names.
typedef struct NameIndex {
    Arena *arena;
    const PairSide *side;
    WordMap first_slots; // index plus one, or ABSENT where two varyings share a stem
} NameIndex;

NameIndex index_names(Arena *arena, const PairSide *side);
// The first slot of the one varying that is named like `opposite`, or NULL.
const InterfaceSlot *find_by_name(const NameIndex *names, const InterfaceSlot *opposite);
// Such as "the vertex stage writes `uv` at location 2".
const char *locate_output(const StagePair *pair, const InterfaceSlot *output);

void check_swapped_varyings(const StagePair *pair);
