// Finds the mapping for a set, a binding and a type of resource, among any number of them.
#pragma once

#include "interface_match/heaps/source.h"

typedef struct HeapSpan {
    uint64_t start;              // the set and the first binding of one mapping
    const HeapMapping *furthest; // of that mapping and the set's earlier ones, the one that ends last
} HeapSpan;

typedef struct HeapIndex {
    const HeapMapping *mappings;
    uint32_t count;
    ARRAY(HeapSpan) spans[RESOURCE_TYPE_COUNT]; // sorted
} HeapIndex;

// Reports the mappings that overlap.
HeapIndex index_mappings(const Match *match, const Stage *stage, const HeapMapping *mappings, uint32_t count);
// One for any of `types`, or NULL.
const HeapMapping *find_mapping(const HeapIndex *index, uint32_t set, uint32_t binding,
                                VkSpirvResourceTypeFlagsEXT types);

// For a stage that has an entry point.
void check_mapped_resources(const Match *match, const Stage *stage, const HeapIndex *index);
