// What a device keeps for the checks of draws. Unlike a Tracker's records, these objects change, belong to
// one handle, and are found without a lock.
#pragma once

#include "layer/handle_map.h"

// How each of them begins, unless it is a TrackedResource.
typedef struct Named {
    uint64_t handle;
    char *name; // under Objects.name_lock; may be NULL
} Named;

typedef enum ResourceKind {
    RESOURCE_BUFFER,
    RESOURCE_BUFFER_VIEW,
    RESOURCE_IMAGE,
    RESOURCE_IMAGE_VIEW,
    RESOURCE_SAMPLER,
    RESOURCE_KIND_COUNT
} ResourceKind;

enum { ADDRESS_HINT_COUNT = 1024 };

// One step of Objects.destructions.
#define SET_DESTRUCTION ((uint64_t)1)
#define RESOURCE_DESTRUCTION ((uint64_t)1 << 32)

typedef struct TrackedResource TrackedResource;

// Zero is a device without objects.
typedef struct Objects {
    // Goes up when a set goes, or a resource that something may refer to. What was found out before is then
    // void.
    atomic_uint_least64_t destructions;
    // For lack of memory, so that a handle which is not known may be valid.
    atomic_bool has_lost_resources, has_lost_sets;
    atomic_bool has_noted_descriptor_memory;
    HandleMap resources[RESOURCE_KIND_COUNT];
    HandleMap sets, descriptor_pools, templates, command_pools;
    atomic_uint sets_allocated;
    OsLock name_lock;

    // Buffers that were lately found at some address, by a hash of it.
    _Atomic(const TrackedResource *) address_hints[ADDRESS_HINT_COUNT];
    OsLock lock; // for the rest
    struct ResourceSlab *slabs;
    TrackedResource *first_free, *last_free;
    uint32_t free_count;
    ARRAY(TrackedResource *) by_address; // the buffers whose address has been asked for, sorted; on the heap
    uint64_t largest_addressed;          // of their sizes
} Objects;

// `name` may be NULL.
void set_name(Objects *objects, Named *object, const char *name);
// A copy, or NULL. Call it under arena_try.
const char *name_of(Objects *objects, const Named *object, Arena *arena);

static inline void forget_name(Objects *objects, Named *object) {
    if (object->name) set_name(objects, object, NULL);
}
