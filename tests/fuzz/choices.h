// The start of a fuzz input decides all that is not code: options, values, layouts and the device. Where its
// bytes are zero, each choice is the usual one.
#pragma once

#include "base/common.h"

enum { CHOICE_BYTES = 256 };

typedef struct Choices {
    const uint8_t *bytes; // they are read round and round
    uint32_t taken;
} Choices;

static inline uint32_t choose_below(Choices *choices, uint32_t count) {
    return choices->bytes[choices->taken++ % CHOICE_BYTES] % count;
}

static inline bool choose_flag(Choices *choices) {
    return choose_below(choices, 2);
}

// For a `pick` below 256: small numbers, then each power of two and its neighbours.
static inline uint32_t edge_number(uint32_t pick) {
    enum { SMALL_COUNT = 256 - 3 * 33 };
    if (pick < SMALL_COUNT) return pick % 40;
    return (uint32_t)((1ULL << (pick - SMALL_COUNT) / 3) + (pick - SMALL_COUNT) % 3 - 1);
}

static inline uint32_t choose_number(Choices *choices, uint32_t usual) {
    uint32_t pick = choose_below(choices, 256);
    return pick ? edge_number(pick) : usual;
}
