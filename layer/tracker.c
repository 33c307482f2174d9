#include "layer/tracker.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

// Shared records are entries of this type, which hold no reference.
#define SHARED VK_OBJECT_TYPE_UNKNOWN

// Free if its handle is zero.
struct TrackedEntry {
    uint64_t handle;
    VkObjectType type;
    uint32_t creation_count;
    Record *record;
    char *name;
};

static size_t home_of(const Tracker *tracker, uint64_t handle) {
    return (size_t)(spread_handle(handle) >> 32) & (tracker->capacity - 1);
}

// The handle's entry, or the free one where it belongs.
static TrackedEntry *probe(const Tracker *tracker, VkObjectType type, uint64_t handle) {
    for (size_t at = home_of(tracker, handle);; at = (at + 1) & (tracker->capacity - 1)) {
        TrackedEntry *entry = &tracker->entries[at];
        if (!entry->handle || (entry->handle == handle && entry->type == type)) return entry;
    }
}

static TrackedEntry *find_entry(const Tracker *tracker, VkObjectType type, uint64_t handle) {
    TrackedEntry *entry = tracker->entries ? probe(tracker, type, handle) : NULL;
    return entry && entry->handle ? entry : NULL;
}

// Without memory the table stays as it is, and only gets fuller.
static void grow_table(Tracker *tracker) {
    size_t old_capacity = tracker->capacity, capacity = MAX(FIRST_CAPACITY, old_capacity * 2);
    TrackedEntry *old = tracker->entries, *entries = os_allocate(array_size(capacity, sizeof *entries));
    if (!entries) return;
    tracker->entries = memset(entries, 0, capacity * sizeof *entries);
    tracker->capacity = capacity;
    EACH (const TrackedEntry, entry, old, old_capacity)
        if (entry->handle) *probe(tracker, entry->type, entry->handle) = *entry;
    free(old);
}

// NULL if there is no memory for a new one.
static TrackedEntry *find_or_add_entry(Tracker *tracker, VkObjectType type, uint64_t handle) {
    if (tracker->entry_count >= tracker->capacity / 4 * 3) grow_table(tracker);
    if (tracker->entry_count + 1 >= tracker->capacity) return find_entry(tracker, type, handle);
    TrackedEntry *entry = probe(tracker, type, handle);
    if (entry->handle) return entry;
    *entry = (TrackedEntry){.handle = handle, .type = type};
    tracker->entry_count++;
    return entry;
}

static void delete_entry(Tracker *tracker, TrackedEntry *entry) {
    free(entry->name);
    // The entries that were pushed past this one move back.
    size_t mask = tracker->capacity - 1, gap = (size_t)(entry - tracker->entries);
    for (size_t at = (gap + 1) & mask; tracker->entries[at].handle; at = (at + 1) & mask) {
        if (((at - home_of(tracker, tracker->entries[at].handle)) & mask) < ((at - gap) & mask)) continue;
        tracker->entries[gap] = tracker->entries[at];
        gap = at;
    }
    tracker->entries[gap].handle = 0;
    if (--tracker->entry_count) return;
    free(tracker->entries);
    tracker->entries = NULL;
    tracker->capacity = 0;
}

Record *record_create_for(Arena *scratch, size_t expected_size) {
    Arena arena = {.parent = scratch};
    arena_reserve(&arena, expected_size);
    Record *record = ARENA_RAW(&arena, Record, 1);
    *record = (Record){.references = 1, .arena = arena};
    return record;
}

Record *record_create(Arena *scratch) {
    return record_create_for(scratch, 0);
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
    TrackedEntry *entry =
        record ? find_or_add_entry(tracker, type, handle) : find_entry(tracker, type, handle);
    bool is_first = entry && !entry->creation_count++;
    if (is_first) entry->record = record;
    os_unlock(&tracker->lock);
    if (!is_first) record_release(tracker, record);
    return entry || !record;
}

void tracker_remove(Tracker *tracker, VkObjectType type, uint64_t handle) {
    os_lock(&tracker->lock);
    TrackedEntry *entry = find_entry(tracker, type, handle);
    Record *record = NULL;
    if (entry && !--entry->creation_count) {
        record = entry->record;
        RecentHandle *recent = recent_slot(&tracker->recent, handle);
        if (read_recent(recent, type, handle)) write_recent(recent, 0, 0, NULL);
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

Record *tracker_peek_slowly(Tracker *tracker, VkObjectType type, uint64_t handle) {
    os_lock_shared(&tracker->lock);
    const TrackedEntry *entry = find_entry(tracker, type, handle);
    Record *record = entry ? entry->record : NULL;
    if (record) write_recent(recent_slot(&tracker->recent, handle), type, handle, record);
    os_unlock_shared(&tracker->lock);
    return record;
}

void tracker_share(Tracker *tracker, uint64_t key, Record *record) {
    os_lock(&tracker->lock);
    TrackedEntry *entry = find_or_add_entry(tracker, SHARED, key);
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
    TrackedEntry *entries = tracker->entries;
    size_t capacity = tracker->capacity;
    tracker->entries = NULL;
    tracker->capacity = tracker->entry_count = 0;
    EACH (const TrackedEntry, entry, entries, capacity) {
        if (!entry->handle) continue;
        if (entry->type != SHARED) record_release(tracker, entry->record);
        free(entry->name);
    }
    free(entries);
}
