// Buffers, images, their views, and samplers.
#pragma once

#include "interface_match/draw/resource.h"
#include "layer/check.h"

struct TrackedResource {
    Resource resource;
    atomic_bool is_referenced; // by a descriptor, a view or an address, so that its end matters to draws
    uint8_t kind;              // ResourceKind
    uint32_t creation_count;   // a driver may give equal objects one handle
    // Of a buffer whose address has been asked for. The end is zero otherwise, and once the buffer is
    // destroyed.
    atomic_uint_least64_t address, end_address;
    Named named; // stays after the object's end, until the memory is reused
    TrackedResource *next_free;
};

// NULL if the handle is null or not known.
static ALWAYS_INLINE TrackedResource *find_resource(LayerDevice *device, ResourceKind kind, uint64_t handle) {
    return handle_map_find(&device->objects.resources[kind], handle);
}

static inline void note_reference(TrackedResource *resource) {
    if (!atomic_load_explicit(&resource->is_referenced, memory_order_relaxed))
        atomic_store_explicit(&resource->is_referenced, true, memory_order_relaxed);
}

// For a descriptor, whose generation it sets. A null handle gives unknown_resource.
static inline const Resource *refer_to(LayerDevice *device, ResourceKind kind, uint64_t handle,
                                       uint32_t *generation) {
    TrackedResource *found = find_resource(device, kind, handle);
    *generation = found ? generation_of(&found->resource) : 0;
    if (UNLIKELY(!found))
        return !handle || atomic_load(&device->objects.has_lost_resources) ? &unknown_resource
                                                                           : &invalid_resource;
    note_reference(found);
    return &found->resource;
}

// `parent` may be NULL.
void track_resource(LayerDevice *device, ResourceKind kind, uint64_t handle, ResourceFacts facts,
                    TrackedResource *parent);
void forget_resource(LayerDevice *device, ResourceKind kind, uint64_t handle);
void forget_all_resources(Objects *objects);

// RESOURCE_KIND_COUNT for a type that is no resource.
ResourceKind resource_kind_of(VkObjectType type);
// As `mention`, for the object that had this generation, of which the low 16 bits are enough.
const char *mention_resource(Check *check, const Resource *resource, uint32_t generation);
