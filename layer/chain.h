// Reading pNext chains.
#pragma once

#include <vulkan/vulkan_core.h>

// The first struct of this type from `next` on, or NULL.
static inline const void *find_chained(const void *next, VkStructureType type) {
    const VkBaseInStructure *link = next;
    while (link && link->sType != type) link = link->pNext;
    return link;
}
