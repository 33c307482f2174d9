#include "base/word_map.h"

static struct WordMapSlot *find_slot(const WordMap *map, uint64_t key) {
    uint32_t index = (uint32_t)(((key ^ key >> 29) * 0x9E3779B97F4A7C15U) >> 32);
    for (;; index++) {
        struct WordMapSlot *slot = &map->slots[index & (map->capacity - 1)];
        if (slot->key == key || !slot->key) return slot;
    }
}

static void grow(Arena *arena, WordMap *map) {
    WordMap grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 4 : 32};
    grown.slots = ARENA_NEW(arena, struct WordMapSlot, grown.capacity);
    EACH (struct WordMapSlot, slot, map->slots, map->capacity)
        if (slot->key) *find_slot(&grown, slot->key) = *slot;
    *map = grown;
}

uint32_t *word_map_at(Arena *arena, WordMap *map, uint64_t key) {
    if (map->count * 2 >= map->capacity) grow(arena, map);
    struct WordMapSlot *slot = find_slot(map, key);
    map->count += !slot->key;
    slot->key = key;
    return &slot->value;
}

uint32_t word_map_get(const WordMap *map, uint64_t key) {
    return map->count ? find_slot(map, key)->value : 0;
}
