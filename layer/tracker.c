#include "layer/tracker.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 64 };

// Shared records are entries of this type, which hold no reference.
#define SHARED VK_OBJECT_TYPE_UNKNOWN

struct TrackedEntry {
    TrackedEntry *next;
    uint64_t handle;
    VkObjectType type;
    uint32_t creation_count;
    Record *record;
    char *name;
};

static TrackedEntry **bucket_of(const Tracker *tracker, uint64_t handle) {
    return &tracker->buckets[(handle * 0x9e3779b97f4a7c15u >> 32) & (tracker->bucket_count - 1)];
}

static TrackedEntry *find_entry(const Tracker *tracker, VkObjectType type, uint64_t handle) {
    TrackedEntry *entry = tracker->buckets ? *bucket_of(tracker, handle) : NULL;
    while (entry && (entry->handle != handle || entry->type != type)) entry = entry->next;
    return entry;
}

static void link_entry(Tracker *tracker, TrackedEntry *entry) {
    TrackedEntry **bucket = bucket_of(tracker, entry->handle);
    entry->next = *bucket;
    *bucket = entry;
}

// Without memory the buckets stay as they are, and only get longer.
static void grow_buckets(Tracker *tracker) {
    size_t old_count = tracker->bucket_count, count = MAX(FIRST_BUCKET_COUNT, old_count * 2);
    TrackedEntry **old = tracker->buckets, **buckets = os_allocate(count * sizeof *buckets);
    if (!buckets) return;
    tracker->buckets = memset(buckets, 0, count * sizeof *buckets);
    tracker->bucket_count = count;
    for (size_t i = 0; i < old_count; i++)
        for (TrackedEntry *entry = old[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(tracker, entry);
        }
    free(old);
}

static TrackedEntry *add_entry(Tracker *tracker, VkObjectType type, uint64_t handle) {
    if (tracker->entry_count >= tracker->bucket_count) grow_buckets(tracker);
    TrackedEntry *entry = tracker->buckets ? os_allocate(sizeof *entry) : NULL;
    if (!entry) return NULL;
    *entry = (TrackedEntry){.handle = handle, .type = type};
    link_entry(tracker, entry);
    tracker->entry_count++;
    return entry;
}

static void delete_entry(Tracker *tracker, TrackedEntry *entry) {
    TrackedEntry **at = bucket_of(tracker, entry->handle);
    while (*at != entry) at = &(*at)->next;
    *at = entry->next;
    free(entry->name);
    free(entry);
    if (--tracker->entry_count) return;
    free(tracker->buckets);
    tracker->buckets = NULL;
    tracker->bucket_count = 0;
}

Record *record_create(Arena *scratch) {
    return record_create_for(scratch, 0);
}

Record *record_create_for(Arena *scratch, size_t expected_size) {
    Arena arena = {.parent = scratch};
    arena.next = arena_grow(&arena, expected_size / 8 * 8);
    Record *record = ARENA_NEW(&arena, Record, 1);
    record->arena = arena;
    atomic_init(&record->references, 1);
    return record;
}

void record_retain(Record *record) {
    atomic_fetch_add(&record->references, 1);
}

static void drop_reference(Record *record, Record **dead) {
    if (!record || atomic_fetch_sub(&record->references, 1) != 1) return;
    record->next_dead = *dead;
    *dead = record;
}

static void stop_sharing(Tracker *tracker, const Record *record) {
    os_lock(&tracker->lock);
    TrackedEntry *entry = find_entry(tracker, SHARED, record->share_key);
    if (entry && entry->record == record) delete_entry(tracker, entry);
    os_unlock(&tracker->lock);
}

void record_tally(Record *record, atomic_uint *tally) {
    record->tally = tally;
    atomic_fetch_add(tally, 1);
}

void record_release(Tracker *tracker, Record *record) {
    // Libraries can hold each other to any depth, so this is a list and not a recursion.
    Record *dead = NULL;
    drop_reference(record, &dead);
    while (dead) {
        Record *freed = dead;
        dead = freed->next_dead;
        if (freed->share_key) stop_sharing(tracker, freed);
        if (freed->tally) atomic_fetch_sub(freed->tally, 1);
        EACH (Record *, held, freed->held, freed->held_count) drop_reference(*held, &dead);
        drop_reference(atomic_load(&freed->derived), &dead);
        arena_free(&freed->arena);
    }
}

static void note_removal(Tracker *tracker, VkObjectType type) {
    if (type != VK_OBJECT_TYPE_SHADER_MODULE && type != VK_OBJECT_TYPE_SAMPLER)
        atomic_fetch_add(&tracker->removal_count, 1);
}

bool tracker_add(Tracker *tracker, VkObjectType type, uint64_t handle, Record *record) {
    os_lock(&tracker->lock);
    TrackedEntry *entry = find_entry(tracker, type, handle);
    if (!entry && record) entry = add_entry(tracker, type, handle);
    Record *surplus = record;
    if (entry) {
        surplus = entry->record;
        entry->record = record;
        if (entry->creation_count++) note_removal(tracker, type);
    }
    os_unlock(&tracker->lock);
    record_release(tracker, surplus);
    return entry || !record;
}

void tracker_remove(Tracker *tracker, VkObjectType type, uint64_t handle) {
    os_lock(&tracker->lock);
    TrackedEntry *entry = find_entry(tracker, type, handle);
    Record *record = NULL;
    if (entry && !--entry->creation_count) {
        record = entry->record;
        note_removal(tracker, type);
        delete_entry(tracker, entry);
    }
    os_unlock(&tracker->lock);
    record_release(tracker, record);
}

Record *tracker_find(Tracker *tracker, VkObjectType type, uint64_t handle) {
    os_lock_shared(&tracker->lock);
    const TrackedEntry *entry = find_entry(tracker, type, handle);
    Record *record = entry ? entry->record : NULL;
    // A shared record whose last reference has gone is about to be freed.
    unsigned count = record ? atomic_load(&record->references) : 0;
    while (count && !atomic_compare_exchange_weak(&record->references, &count, count + 1)) continue;
    os_unlock_shared(&tracker->lock);
    return count ? record : NULL;
}

void tracker_share(Tracker *tracker, uint64_t key, Record *record) {
    os_lock(&tracker->lock);
    TrackedEntry *entry = find_entry(tracker, SHARED, key);
    if (!entry) entry = add_entry(tracker, SHARED, key);
    if (entry) entry->record = record;
    record->share_key = key;
    os_unlock(&tracker->lock);
}

Record *tracker_find_shared(Tracker *tracker, uint64_t key) {
    return tracker_find(tracker, SHARED, key);
}

void tracker_set_name(Tracker *tracker, VkObjectType type, uint64_t handle, const char *name) {
    if (type == SHARED) return;
    os_lock(&tracker->lock);
    TrackedEntry *entry = find_entry(tracker, type, handle);
    if (entry) {
        free(entry->name);
        entry->name = name && *name ? os_allocate(strlen(name) + 1) : NULL;
        if (entry->name) memcpy(entry->name, name, strlen(name) + 1);
    }
    os_unlock(&tracker->lock);
}

bool tracker_copy_name(Tracker *tracker, VkObjectType type, uint64_t handle, char *name, size_t capacity) {
    os_lock_shared(&tracker->lock);
    const TrackedEntry *entry = find_entry(tracker, type, handle);
    bool has_name = entry && entry->name;
    if (has_name) snprintf(name, capacity, "%s", entry->name);
    os_unlock_shared(&tracker->lock);
    return has_name;
}

void tracker_clear(Tracker *tracker) {
    TrackedEntry **buckets = tracker->buckets;
    size_t bucket_count = tracker->bucket_count;
    tracker->buckets = NULL;
    tracker->bucket_count = tracker->entry_count = 0;
    for (size_t i = 0; i < bucket_count; i++)
        for (TrackedEntry *entry = buckets[i], *next; entry; entry = next) {
            next = entry->next;
            if (entry->type != SHARED) record_release(tracker, entry->record);
            free(entry->name);
            free(entry);
        }
    free(buckets);
}
