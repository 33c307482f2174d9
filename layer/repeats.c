#include "layer/repeats.h"

#include <stdlib.h>

// A crash loses at most this fraction of a count.
enum { UNTOLD_DIVISOR = 32, LARGEST_CAPACITY = 1 << 20 };

static uint32_t capacity_of(const Repeats *repeats) {
    return repeats->grown ? repeats->grown_capacity : FIRST_REPEAT_CAPACITY;
}

static Repeat *slots_of(Repeats *repeats) {
    return repeats->grown ? repeats->grown : repeats->first;
}

// The key's slot, or the empty one where it belongs.
static Repeat *slot_for(Repeat *slots, uint32_t capacity, uint64_t key) {
    uint32_t at = (uint32_t)(key * 0x9e3779b97f4a7c15U >> 32) & (capacity - 1);
    while (slots[at].count && slots[at].key != key) at = (at + 1) & (capacity - 1);
    return &slots[at];
}

static bool make_room(Repeats *repeats) {
    uint32_t capacity = capacity_of(repeats);
    if (repeats->count < capacity / 4 * 3) return true;
    size_t size = array_size((uint64_t)capacity * 2, sizeof(Repeat));
    Repeat *grown = capacity < LARGEST_CAPACITY ? os_allocate(size) : NULL;
    if (!grown) return false;
    memset(grown, 0, size);
    EACH (const Repeat, repeat, slots_of(repeats), capacity)
        if (repeat->count) *slot_for(grown, capacity * 2, repeat->key) = *repeat;
    free(repeats->grown);
    repeats->grown = grown;
    repeats->grown_capacity = capacity * 2;
    return true;
}

// NULL if the key is new and there is no room.
static Repeat *count_locked(Repeats *repeats, uint64_t key) {
    Repeat *repeat = slot_for(slots_of(repeats), capacity_of(repeats), key);
    if (!repeat->count) {
        if (!make_room(repeats)) return NULL;
        repeat = slot_for(slots_of(repeats), capacity_of(repeats), key);
        repeat->key = key;
        repeats->count++;
    }
    repeat->count++;
    return repeat;
}

uint64_t repeats_count(Repeats *repeats, uint64_t key) {
    os_lock(&repeats->lock);
    const Repeat *repeat = count_locked(repeats, key);
    uint64_t count = repeat ? repeat->count : 1;
    os_unlock(&repeats->lock);
    return count;
}

void repeats_enter(Repeats *repeats, uint64_t key, bool is_withheld) {
    os_lock(&repeats->lock);
    Repeat *repeat = count_locked(repeats, key);
    if (repeat) {
        repeat->told_count++;
        repeat->is_withheld |= is_withheld;
    }
    os_unlock(&repeats->lock);
}

bool repeats_recur(Repeats *repeats, uint64_t key, bool *is_withheld, uint64_t *untold_count) {
    os_lock(&repeats->lock);
    Repeat *repeat = slot_for(slots_of(repeats), capacity_of(repeats), key);
    bool is_known = repeat->count;
    if (is_known) {
        uint64_t untold = ++repeat->count - repeat->told_count;
        *untold_count = untold > repeat->count / UNTOLD_DIVISOR ? untold : 0;
        repeat->told_count += *untold_count;
        *is_withheld |= repeat->is_withheld;
    }
    os_unlock(&repeats->lock);
    return is_known;
}

void repeats_clear(Repeats *repeats, void (*tell)(void *context, uint64_t key, uint64_t count),
                   void *context) {
    EACH (const Repeat, repeat, slots_of(repeats), capacity_of(repeats))
        if (tell && repeat->count > repeat->told_count)
            tell(context, repeat->key, repeat->count - repeat->told_count);
    free(repeats->grown);
    memset(repeats, 0, sizeof *repeats);
}
