// The records of handles that were looked up lately, for threads to read without a lock or a write.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { RECENT_HANDLE_BITS = 8 };

// Zero is an empty one. `version` is odd while the rest changes.
typedef struct RecentHandle {
    atomic_uint version, type;
    atomic_uint_least64_t handle;
    _Atomic(struct Record *) record;
} RecentHandle;

typedef struct RecentHandles {
    RecentHandle slots[1 << RECENT_HANDLE_BITS];
} RecentHandles;

// The high bits are the good ones.
static inline uint64_t spread_handle(uint64_t handle) {
    return handle * 0x9e3779b97f4a7c15U;
}

static inline RecentHandle *recent_slot(RecentHandles *recent, uint64_t handle) {
    return &recent->slots[spread_handle(handle) >> (64 - RECENT_HANDLE_BITS)];
}

// NULL unless the slot is of that handle.
static inline struct Record *read_recent(RecentHandle *slot, uint32_t type, uint64_t handle) {
    unsigned version = atomic_load(&slot->version);
    bool is_same = atomic_load(&slot->handle) == handle && atomic_load(&slot->type) == type;
    struct Record *record = atomic_load(&slot->record);
    return is_same && !(version & 1) && atomic_load(&slot->version) == version ? record : NULL;
}

// Gives way to another thread that is writing.
static inline void write_recent(RecentHandle *slot, uint32_t type, uint64_t handle, struct Record *record) {
    unsigned version = atomic_load(&slot->version);
    if (version & 1 || !atomic_compare_exchange_strong(&slot->version, &version, version + 1)) return;
    atomic_store_explicit(&slot->type, type, memory_order_release);
    atomic_store_explicit(&slot->handle, handle, memory_order_release);
    atomic_store_explicit(&slot->record, record, memory_order_release);
    atomic_store_explicit(&slot->version, version + 2, memory_order_release);
}
