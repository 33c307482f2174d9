// Which checks have found nothing on this device, so that pipelines that share shaders need not repeat them.
// A check that finds something runs again each time, so messages are the same with and without this.
#pragma once

#include "interface_match/match.h"

#include <stdatomic.h>

enum { PASS_BUCKETS = 2048, PASS_BUCKET_SIZE = 4 };

// Zero is an empty one. Any thread may use it, without a lock. When it is full, new passes replace old ones.
struct PassedChecks {
    atomic_uint_least64_t keys[PASS_BUCKETS][PASS_BUCKET_SIZE];
};

// A key is a hash of all that a check reads, and starts as one of these, unless it is a stage's own.
// Zero is no key, and never passes.
enum {
    PASS_OF_RESOURCES = 1,
    PASS_OF_DEFAULT_VALUES,
    PASS_OF_RESOURCE_COUNT,
    PASS_OF_FRAGMENT_RESOURCE_COUNT,
    PASS_OF_STAGES_TOGETHER,
    PASS_OF_OWN_STAGES,
    PASS_OF_SUBSETS,
    PASS_OF_CODE_BUGS,
    PASS_OF_LINKAGE,
    KEY_OF_INTERFACE,
    KEY_OF_STATE,
    KEY_OF_SHADERS,
};

// Both are zero if `key` is.
uint64_t key_with_value(uint64_t key, uint64_t value);
uint64_t key_with_bytes(uint64_t key, const void *bytes, size_t size);

// Zero if either is.
static inline uint64_t joined_keys(uint64_t key, uint64_t other) {
    return other ? key_with_value(key, other) : 0;
}

static inline atomic_uint_least64_t *pass_bucket(const Match *match, uint64_t key) {
    return match->passed->keys[(key >> 32) % PASS_BUCKETS];
}

static inline bool has_passed(const Match *match, uint64_t key) {
    if (!key || !match->passed) return false;
    EACH (atomic_uint_least64_t, slot, pass_bucket(match, key), PASS_BUCKET_SIZE)
        if (atomic_load_explicit(slot, memory_order_relaxed) == key) return true;
    return false;
}

static inline bool has_found_nothing(const Match *match) {
    return !match->findings->list.count && !match->findings->dropped_count;
}

// Call it after the check. It notes nothing once there is any finding, since one can silence another.
void note_pass(const Match *match, uint64_t key);
