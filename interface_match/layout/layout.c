#include "interface_match/layout/layout.h"

#include <stdlib.h>

static int compare_bindings(const void *first, const void *second) {
    const LayoutBinding *a = first, *b = second;
    if (a->binding != b->binding) return a->binding < b->binding ? -1 : 1;
    if (a->stages != b->stages) return a->stages < b->stages ? -1 : 1;
    if (a->type != b->type) return a->type < b->type ? -1 : 1;
    return (a->count > b->count) - (a->count < b->count);
}

void sort_bindings(LayoutBinding *bindings, uint32_t count) {
    uint32_t sorted = 1;
    while (sorted < count && compare_bindings(&bindings[sorted - 1], &bindings[sorted]) <= 0) sorted++;
    if (sorted < count) qsort(bindings, count, sizeof *bindings, compare_bindings);
}

const LayoutBinding *find_set_binding(const SetLayout *layout, uint32_t binding, VkShaderStageFlags stages) {
    const LayoutBinding *bindings = layout->bindings;
    // Most layouts number their bindings from zero on.
    if (binding < layout->binding_count && bindings[binding].binding == binding &&
        bindings[binding].stages & stages)
        return &bindings[binding];
    uint32_t first = 0;
    for (uint32_t end = layout->binding_count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (bindings[middle].binding < binding)
            first = middle + 1;
        else
            end = middle;
    }
    uint32_t at = first;
    for (; at < layout->binding_count && bindings[at].binding == binding; at++)
        if (bindings[at].stages & stages) return &bindings[at];
    return at > first ? &bindings[first] : NULL;
}

const LayoutBinding *find_binding_for(const PipelineLayout *layout, uint32_t set, uint32_t binding,
                                      VkShaderStageFlags stages) {
    return set < layout->set_count && layout->sets[set] ? find_set_binding(layout->sets[set], binding, stages)
                                                        : NULL;
}
