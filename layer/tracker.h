// What a device's handles stand for. Records are immutable and counted, so they are read without a lock
// and outlive their handles for as long as something needs them.
#pragma once

#include "base/os.h"
#include "layer/recent_handles.h"

#include <stdatomic.h>
#include <vulkan/vulkan_core.h>

#define HANDLE_BITS(handle) ((uint64_t)(handle))

typedef struct Record {
    atomic_uint references;
    uint32_t held_count;
    struct Record **held; // released with this one
    const void *value;
    _Atomic(struct Record *) derived; // worked out from the value when first needed; released with this one
    uint64_t share_key;               // non-zero while tracker_find_shared can find it
    atomic_uint *tally;               // counts it while it lives; may be NULL
    struct Record *next_dead;         // only while it is being freed
    Arena arena;                      // holds the value, and the record itself
} Record;

typedef struct TrackedEntry TrackedEntry;

// Zero is an empty tracker.
typedef struct Tracker {
    atomic_uint removal_count;
    char apart[60]; // so that the lock is not in the cache line that every command reads
    OsLock lock;
    TrackedEntry *entries; // a hash table with linear probing
    size_t capacity, entry_count;
    RecentHandles recent; // written under the lock, and emptied of a handle under the exclusive lock
} Tracker;

// Goes up whenever a handle, other than a module's or a sampler's, stops standing for its record.
static inline uint32_t tracker_removal_count(const Tracker *tracker) {
    return atomic_load_explicit(&tracker->removal_count, memory_order_relaxed);
}

// With one reference. Call under arena_try on `scratch`, through which the record's arena fails too.
Record *record_create(Arena *scratch);
// The same, with one chunk for so many bytes, which wastes less than several small ones.
Record *record_create_for(Arena *scratch, size_t expected_size);
void record_retain(Record *record);
void record_tally(Record *record, atomic_uint *tally);
// The record may be NULL.
void record_release(Tracker *tracker, Record *record);

// Takes over the caller's reference; the record may be NULL. A value that a driver hands out twice lives
// until it is removed twice, with its first record. False if there is no memory.
bool tracker_add(Tracker *tracker, VkObjectType type, uint64_t handle, Record *record);
void tracker_remove(Tracker *tracker, VkObjectType type, uint64_t handle);
// A new reference, or NULL.
Record *tracker_find(Tracker *tracker, VkObjectType type, uint64_t handle);

Record *tracker_peek_slowly(Tracker *tracker, VkObjectType type, uint64_t handle);
// With no reference, so only for a handle that the application must keep alive during the current call.
static inline Record *tracker_peek(Tracker *tracker, VkObjectType type, uint64_t handle) {
    Record *record = read_recent(recent_slot(&tracker->recent, handle), type, handle);
    return record ? record : tracker_peek_slowly(tracker, type, handle);
}

// Lets a record be found by a non-zero key for as long as something else keeps it alive.
void tracker_share(Tracker *tracker, uint64_t key, Record *record);
Record *tracker_find_shared(Tracker *tracker, uint64_t key);

// Only tracked objects have names. `name` may be NULL.
void tracker_set_name(Tracker *tracker, VkObjectType type, uint64_t handle, const char *name);
// Cuts a long name short. False if there is none.
bool tracker_copy_name(Tracker *tracker, VkObjectType type, uint64_t handle, char *name, size_t capacity);

void tracker_clear(Tracker *tracker);
