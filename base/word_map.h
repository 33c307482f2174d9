// A hash map in an arena, from non-zero 64-bit keys to words. Zero is an empty map.
#pragma once

#include "base/arena.h"

typedef struct WordMap {
    struct WordMapSlot {
        uint64_t key;
        uint32_t value;
    } * slots;
    uint32_t count, capacity;
} WordMap;

// The key's value, which is zero if the key is new. The pointer holds until the next insertion.
uint32_t *word_map_at(Arena *arena, WordMap *map, uint64_t key);
// Zero if the key is absent.
uint32_t word_map_get(const WordMap *map, uint64_t key);

static inline uint64_t pair_key(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}
