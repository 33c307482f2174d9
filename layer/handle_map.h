// From handles to the layer's own objects, found without a lock.
#pragma once

#include "base/os.h"

#include <stdatomic.h>

typedef struct HandleSlot {
    atomic_uint_least64_t handle; // zero if the slot is free
    _Atomic(void *) object;
} HandleSlot;

typedef struct HandleTable {
    size_t mask;
    struct HandleTable *outgrown; // a reader may still be in it; together they are smaller than this one
    HandleSlot slots[];
} HandleTable;

// Zero is an empty map.
typedef struct HandleMap {
    _Atomic(HandleTable *) table;
    char apart[56]; // so that a writer's lock is not in the readers' cache line
    OsLock lock;
    size_t count;
} HandleMap;

static inline size_t hash_of_handle(uint64_t handle) {
    return (size_t)(handle * 0x9e3779b97f4a7c15u >> 32);
}

void *handle_map_find_locked(HandleMap *map, uint64_t handle);

// NULL for a handle that is null or absent.
static ALWAYS_INLINE void *handle_map_find(HandleMap *map, uint64_t handle) {
    HandleTable *table = atomic_load_explicit(&map->table, memory_order_acquire);
    if (UNLIKELY(!table)) return NULL;
    for (size_t at = hash_of_handle(handle);; at++) {
        HandleSlot *slot = &table->slots[at & table->mask];
        // A removal moves other entries, and only backwards. So an entry that was here before and after its
        // object was read is whole, and one that seems absent may have been passed.
        uint64_t found = atomic_load_explicit(&slot->handle, memory_order_acquire);
        if (UNLIKELY(!found)) break;
        if (UNLIKELY(found != handle)) continue;
        void *object = atomic_load_explicit(&slot->object, memory_order_acquire);
        if (LIKELY(atomic_load_explicit(&slot->handle, memory_order_relaxed) == handle)) return object;
        break;
    }
    return handle_map_find_locked(map, handle);
}

// Replaces what the handle stood for. False if there is no memory.
bool handle_map_put(HandleMap *map, uint64_t handle, void *object);
// Only if the handle still stands for this object.
void handle_map_remove(HandleMap *map, uint64_t handle, const void *object);
// No other thread may be using the map. `release` may be NULL.
void handle_map_clear(HandleMap *map, void (*release)(void *context, void *object), void *context);
