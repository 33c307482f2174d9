#include "layer/handle_map.h"

#include <stdlib.h>

enum { FIRST_SLOT_COUNT = 32 };

static uint64_t handle_in(const HandleSlot *slot) {
    return atomic_load_explicit(&slot->handle, memory_order_relaxed);
}

static void *object_in(const HandleSlot *slot) {
    return atomic_load_explicit(&slot->object, memory_order_relaxed);
}

// The handle's slot, or the free one where it belongs.
static HandleSlot *slot_for(HandleTable *table, uint64_t handle) {
    size_t at = hash_of_handle(handle) & table->mask;
    while (handle_in(&table->slots[at]) && handle_in(&table->slots[at]) != handle)
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

static void fill(HandleSlot *slot, uint64_t handle, void *object) {
    atomic_store_explicit(&slot->object, object, memory_order_release);
    atomic_store_explicit(&slot->handle, handle, memory_order_release);
}

void *handle_map_find_locked(HandleMap *map, uint64_t handle) {
    if (!handle) return NULL;
    os_lock_shared(&map->lock);
    const HandleSlot *slot = slot_for(atomic_load(&map->table), handle);
    void *object = handle_in(slot) ? object_in(slot) : NULL;
    os_unlock_shared(&map->lock);
    return object;
}

static HandleTable *grow(HandleMap *map, HandleTable *old) {
    size_t count = old ? 2 * (old->mask + 1) : FIRST_SLOT_COUNT;
    if (count > SIZE_MAX / 2 / sizeof(HandleSlot)) return NULL;
    size_t size = sizeof(HandleTable) + count * sizeof(HandleSlot);
    HandleTable *table = os_allocate(size);
    if (!table) return NULL;
    memset(table, 0, size);
    table->mask = count - 1;
    table->outgrown = old;
    for (size_t i = 0; old && i <= old->mask; i++) {
        uint64_t handle = handle_in(&old->slots[i]);
        if (handle) fill(slot_for(table, handle), handle, object_in(&old->slots[i]));
    }
    atomic_store_explicit(&map->table, table, memory_order_release);
    return table;
}

bool handle_map_put(HandleMap *map, uint64_t handle, void *object) {
    os_lock(&map->lock);
    HandleTable *table = atomic_load(&map->table);
    if (!table || map->count > table->mask / 2) table = grow(map, table);
    if (table) {
        HandleSlot *slot = slot_for(table, handle);
        map->count += !handle_in(slot);
        fill(slot, handle, object);
    }
    os_unlock(&map->lock);
    return table;
}

// Later entries of the same run move up, so that no mark has to stay behind.
static void close_gap(HandleTable *table, size_t gap) {
    atomic_store_explicit(&table->slots[gap].handle, 0, memory_order_release);
    for (size_t at = (gap + 1) & table->mask; handle_in(&table->slots[at]); at = (at + 1) & table->mask) {
        HandleSlot *slot = &table->slots[at];
        if (((at - hash_of_handle(handle_in(slot))) & table->mask) < ((at - gap) & table->mask)) continue;
        fill(&table->slots[gap], handle_in(slot), object_in(slot));
        atomic_store_explicit(&slot->handle, 0, memory_order_release);
        gap = at;
    }
}

void handle_map_remove(HandleMap *map, uint64_t handle, const void *object) {
    os_lock(&map->lock);
    HandleTable *table = atomic_load(&map->table);
    HandleSlot *slot = table ? slot_for(table, handle) : NULL;
    if (slot && handle_in(slot) && object_in(slot) == object) {
        close_gap(table, (size_t)(slot - table->slots));
        map->count--;
    }
    os_unlock(&map->lock);
}

void handle_map_clear(HandleMap *map, void (*release)(void *context, void *object), void *context) {
    HandleTable *table = atomic_exchange(&map->table, NULL);
    map->count = 0;
    for (size_t i = 0; table && release && i <= table->mask; i++)
        if (handle_in(&table->slots[i])) release(context, object_in(&table->slots[i]));
    while (table) {
        HandleTable *outgrown = table->outgrown;
        free(table);
        table = outgrown;
    }
}
