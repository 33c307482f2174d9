#include "interface_match/heaps/index.h"

#include "base/word_map.h"
#include "heaps_rules.h"
#include "interface_match/fault.h"
#include "interface_match/stages/stage_info.h"

#include <stdlib.h>

static bool covers(const HeapMapping *mapping, uint32_t set, uint64_t binding) {
    const VkDescriptorSetAndBindingMappingEXT *given = mapping->given;
    return given->descriptorSet == set && binding - given->firstBinding < given->bindingCount;
}

static int compare_spans(const void *first, const void *second) {
    const HeapSpan *a = first, *b = second;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    return (a->furthest > b->furthest) - (a->furthest < b->furthest);
}

static void report_overlap(const Match *match, const Stage *stage, const HeapIndex *index,
                           const HeapMapping *earlier, const HeapMapping *later) {
    report_fault(
        match, FAULT(&rule_heap_mappings_overlap, .stages = stage->kind),
        "mappings %td and %td of the %s stage both cover set %u, binding %u, for %s",
        earlier - index->mappings, later - index->mappings, stage_name(stage->kind),
        later->given->descriptorSet, later->given->firstBinding,
        resource_type_names(match->arena, earlier->given->resourceMask & later->given->resourceMask));
}

HeapIndex index_mappings(const Match *match, const Stage *stage, const HeapMapping *mappings,
                         uint32_t count) {
    HeapIndex index = {mappings, count};
    HeapSpan *sorted = ARENA_RAW(match->arena, HeapSpan, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (HeapSpan){pair_key(mappings[i].given->descriptorSet, mappings[i].given->firstBinding),
                               &mappings[i]};
    qsort(sorted, count, sizeof *sorted, compare_spans);
    EACH (const HeapSpan, span, sorted, count) {
        const VkDescriptorSetAndBindingMappingEXT *given = span->furthest->given;
        uint64_t last = (uint64_t)given->firstBinding + given->bindingCount - 1;
        const HeapMapping *overlapped = NULL;
        for (uint32_t bit = 0; bit < RESOURCE_TYPE_COUNT && given->bindingCount; bit++) {
            if (!(given->resourceMask >> bit & 1)) continue;
            uint32_t known = index.spans[bit].count;
            const HeapMapping *before = known ? index.spans[bit].items[known - 1].furthest : NULL;
            if (before && covers(before, given->descriptorSet, given->firstBinding)) overlapped = before;
            bool is_enclosed = before && covers(before, given->descriptorSet, last);
            ARRAY_PUSH(match->arena, index.spans[bit],
                       (HeapSpan){span->start, is_enclosed ? before : span->furthest});
        }
        if (overlapped) report_overlap(match, stage, &index, overlapped, span->furthest);
    }
    return index;
}

const HeapMapping *find_mapping(const HeapIndex *index, uint32_t set, uint32_t binding,
                                VkSpirvResourceTypeFlagsEXT types) {
    for (uint32_t bit = 0; bit < RESOURCE_TYPE_COUNT; bit++) {
        const HeapSpan *spans = index->spans[bit].items;
        uint32_t after = 0, end = types >> bit & 1 ? index->spans[bit].count : 0;
        while (after < end) {
            uint32_t middle = after + (end - after) / 2;
            if (spans[middle].start <= pair_key(set, binding))
                after = middle + 1;
            else
                end = middle;
        }
        if (after && covers(spans[after - 1].furthest, set, binding)) return spans[after - 1].furthest;
    }
    return NULL;
}
