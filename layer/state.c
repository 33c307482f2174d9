#include "layer/state.h"

#include <stdlib.h>

enum { QUICK_COUNT = 8 };

typedef struct Registry {
    // The first few are found without the lock. An entry changes only when its own object comes or goes.
    struct QuickEntry {
        _Atomic(const void *) loader_table;
        Dispatchable *link;
    } quick[QUICK_COUNT];
    OsLock lock;
    Dispatchable *first;
    // Without its state no call could be passed down, so there is one to fall back on.
    void *reserve;
    atomic_bool reserve_is_taken;
} Registry;

static LayerInstance reserve_instance;
static LayerDevice reserve_device;
static Registry instances = {.reserve = &reserve_instance}, devices = {.reserve = &reserve_device};

static const void *loader_table_of(const void *handle) {
    return *(const void *const *)handle;
}

static void *find(Registry *registry, const void *handle) {
    EACH (const struct QuickEntry, entry, registry->quick, QUICK_COUNT)
        if (atomic_load_explicit(&entry->loader_table, memory_order_acquire) == loader_table_of(handle))
            return entry->link;
    os_lock_shared(&registry->lock);
    Dispatchable *found = registry->first;
    while (found && found->loader_table != loader_table_of(handle)) found = found->next;
    os_unlock_shared(&registry->lock);
    return found;
}

static void *allocate(Registry *registry, size_t size) {
    void *memory = os_allocate(size);
    if (!memory && !atomic_exchange(&registry->reserve_is_taken, true)) memory = registry->reserve;
    return memory ? memset(memory, 0, size) : NULL;
}

static void publish(Registry *registry, Dispatchable *link, const void *handle) {
    os_lock(&registry->lock);
    *link = (Dispatchable){loader_table_of(handle), registry->first};
    registry->first = link;
    EACH (struct QuickEntry, entry, registry->quick, QUICK_COUNT) {
        if (entry->link) continue;
        entry->link = link;
        atomic_store(&entry->loader_table, link->loader_table);
        break;
    }
    os_unlock(&registry->lock);
}

static void discard(Registry *registry, Dispatchable *link) {
    os_lock(&registry->lock);
    Dispatchable **at = &registry->first;
    while (*at && *at != link) at = &(*at)->next;
    if (*at) *at = link->next;
    EACH (struct QuickEntry, entry, registry->quick, QUICK_COUNT) {
        if (entry->link != link) continue;
        atomic_store(&entry->loader_table, NULL);
        entry->link = NULL;
    }
    os_unlock(&registry->lock);
    if (link == registry->reserve)
        atomic_store(&registry->reserve_is_taken, false);
    else
        free(link);
}

LayerInstance *find_instance(const void *handle) {
    return find(&instances, handle);
}

LayerDevice *find_device(const void *handle) {
    return find(&devices, handle);
}

LayerInstance *new_instance(void) {
    return allocate(&instances, sizeof(LayerInstance));
}

LayerDevice *new_device(void) {
    return allocate(&devices, sizeof(LayerDevice));
}

void publish_instance(LayerInstance *instance) {
    publish(&instances, &instance->link, instance->handle);
}

void publish_device(LayerDevice *device) {
    publish(&devices, &device->link, device->handle);
}

void delete_instance(LayerInstance *instance) {
    messenger_close(&instance->messenger);
    if (instance->spirv_tools) os_unload_library(instance->spirv_tools);
    arena_free(&instance->arena);
    discard(&instances, &instance->link);
}

void delete_device(LayerDevice *device) {
    tracker_clear(&device->tracker);
    for (uint32_t i = 0; i < SPARE_SCRATCH_COUNT; i++) {
        Arena scratch = arena_from_chunk(device->spare_scratch[i]);
        arena_free(&scratch);
    }
    arena_free(&device->arena);
    discard(&devices, &device->link);
}
