// Two neighbouring stages with the slots between them, and how messages speak of those.
#pragma once

#include "base/word_map.h"
#include "interface_match/fault.h"
#include "interface_match/linkage/wording.h"
#include "shader_val/specialize/slots.h"

typedef struct PairSide {
    const Stage *stage;
    const char *role; // "output" or "input"
    SlotArray slots;
    // The slot in each component of each location: once for patch data, once for the rest.
    const InterfaceSlot **cells;
    uint32_t location_count;
} PairSide;

typedef struct StagePair {
    const Match *match;
    PairSide outputs, inputs;
    bool *is_reported; // for each of the consumer's variable uses: one finding is enough
} StagePair;

StagePair make_stage_pair(const Match *match, const Stage *producer, const Stage *consumer);

// The slot of `side` that shares this component of the location with `opposite`, or NULL. One that agrees
// with it on being per patch is preferred.
const InterfaceSlot *slot_facing(const PairSide *side, const InterfaceSlot *opposite, uint32_t component);

// A varying is a variable, or one member of a variable's struct.
static inline bool same_varying(const InterfaceSlot *a, const InterfaceSlot *b) {
    return a->use == b->use && a->member == b->member;
}

// For a WordMap.
static inline uint64_t varying_key(const PairSide *side, const InterfaceSlot *slot) {
    return pair_key(slot->use - side->stage->entry->uses + 1, slot->member);
}

static inline bool *reported_flag(const StagePair *pair, const InterfaceSlot *input) {
    return &pair->is_reported[input->use - pair->inputs.stage->entry->uses];
}

// NULL in a stripped module.
const char *varying_name(const InterfaceSlot *slot);
// Of one vertex or primitive.
const char *varying_type_name(Arena *arena, const PairSide *side, const InterfaceSlot *slot);
// Such as "vertex output `uv`", or without a name "vertex output at location 2".
const char *describe_varying(Arena *arena, const PairSide *side, const InterfaceSlot *slot);

// Completes a finding about an input with the table of both sides. `output` may be NULL.
Fault fault_at_input(const StagePair *pair, const Rule *rule, const InterfaceSlot *input,
                     const InterfaceSlot *output, const char *help);
// The same for a finding about an output that has no reader.
Fault fault_at_output(const StagePair *pair, const Rule *rule, const InterfaceSlot *output);
