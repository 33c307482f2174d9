// Descriptor sets that are allocated from pools.
#pragma once

#include "interface_match/draw/descriptor_set.h"
#include "layer/check.h"

typedef struct TrackedSet {
    DescriptorSet contents;
    // Of its layout, here so that binding it reads no other memory. The key is zero if it must not be bound.
    uint64_t layout_key;
    uint32_t dynamic_count;
    uint32_t serial;
    Named named;
    Record *layout;
    struct TrackedSet *next, **link; // in its pool
    Descriptor descriptors[];
} TrackedSet;

// NULL if the handle is null or not known.
static ALWAYS_INLINE TrackedSet *find_set(LayerDevice *device, VkDescriptorSet handle) {
    return handle_map_find(&device->objects.sets, HANDLE_BITS(handle));
}

// NULL if the set that had this handle and serial has been freed.
static inline TrackedSet *find_same_set(LayerDevice *device, uint64_t handle, uint32_t serial) {
    TrackedSet *set = handle_map_find(&device->objects.sets, handle);
    return set && set->serial == serial ? set : NULL;
}

// As `mention`. A set of push descriptors is no object, and has no name.
const char *mention_set(Check *check, const DescriptorSet *set);
void forget_all_sets(LayerDevice *device);
