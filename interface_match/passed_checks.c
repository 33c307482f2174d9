#include "interface_match/passed_checks.h"

#include "interface_match/inline_keys.h"

uint64_t key_with_value(uint64_t key, uint64_t value) {
    const uint64_t both[] = {key, value};
    return key ? KEY_WITH_OBJECT(1, both) : 0;
}

uint64_t key_with_bytes(uint64_t key, const void *bytes, size_t size) {
    return inline_key_with_bytes(key, bytes, size);
}

void note_pass(const Match *match, uint64_t key) {
    if (!key || !match->passed || !has_found_nothing(match)) return;
    atomic_uint_least64_t *bucket = pass_bucket(match, key), *chosen = &bucket[(key >> 1) % PASS_BUCKET_SIZE];
    EACH (atomic_uint_least64_t, slot, bucket, PASS_BUCKET_SIZE)
        if (!atomic_load_explicit(slot, memory_order_relaxed)) chosen = slot;
    atomic_store_explicit(chosen, key, memory_order_relaxed);
}
