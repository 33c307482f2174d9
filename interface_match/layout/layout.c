#include "interface_match/layout/layout.h"

#include <stdlib.h>

static int compare_number(const void *number, const void *binding) {
    uint32_t wanted = *(const uint32_t *)number, found = ((const LayoutBinding *)binding)->binding;
    return (wanted > found) - (wanted < found);
}

const LayoutBinding *find_binding(const PipelineLayout *layout, uint32_t set, uint32_t binding) {
    const SetLayout *found = set < layout->set_count ? layout->sets[set] : NULL;
    if (!found || !found->binding_count) return NULL;
    return bsearch(&binding, found->bindings, found->binding_count, sizeof *found->bindings, compare_number);
}
