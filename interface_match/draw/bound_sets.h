// The sets of one bind point, against the sets that a program uses.
#pragma once

#include "interface_match/draw/descriptor_set.h"
#include "interface_match/draw/needs.h"

typedef enum SetSource {
    SET_NOT_BOUND,
    SET_FROM_POOL,
    SET_PUSHED,
    SET_IN_BUFFER,
    SET_DISTURBED,
    SET_FREED,
    SET_UNKNOWN, // its binding was at fault, or could not be followed
} SetSource;

typedef struct BoundSet {
    // SetKeys.compatible of `layout` if there is a `set`. Otherwise zero, so that one comparison tells that
    // all is well.
    uint64_t key;
    DescriptorSet *set;           // from a pool or pushed; otherwise NULL
    const PipelineLayout *layout; // that it was bound with; NULL if it is not bound, disturbed or unknown
    uint64_t handle;
    uint32_t serial; // tells the set from a later one with its handle
    uint8_t source;  // SetSource
    uint8_t disturbed_by;
} BoundSet;

// "Pipeline Layout Compatibility": call it before a set is bound with `layout`. Returns the mask of the sets
// that this disturbs. The sets from `count` on are not bound.
uint32_t disturb_sets(BoundSet *sets, uint32_t count, uint32_t number, const PipelineLayout *layout);

// For a set whose key is not the one that the program needs. It may find nothing.
void check_bound_set(const Match *match, const DrawNeeds *needs, uint32_t number, const BoundSet *bound);
// `bound` has HEAP_ bits.
void check_bound_heaps(const Match *match, const DrawNeeds *needs, uint32_t bound);
