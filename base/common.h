// Small macros that every part of Tenon uses.
#pragma once

#include "base/bits.h"
#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Walks `count` elements that start at `first`; `item` points at each.
#define EACH(Type, item, first, count)                                                                       \
    for (TYPE_OF(Type) *item = (first), *item##_end = item ? item + (count) : item; item != item##_end;      \
         item++)

// An index, location or binding that is not there.
#define ABSENT UINT32_MAX

// Sizes that come from a module can be absurd, so they stop at the maximum instead of wrapping.
static inline uint32_t saturate(uint64_t value) {
    return value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
}

// The bytes of an array, or more than can be allocated where the product would wrap.
static inline size_t array_size(uint64_t count, size_t item_size) {
    return count > SIZE_MAX / 2 / item_size ? SIZE_MAX / 2 : (size_t)count * item_size;
}

static inline uint64_t round_up(uint64_t value, uint64_t alignment) {
    return alignment ? (value + alignment - 1) / alignment * alignment : value;
}

static inline bool is_power_of_two(uint64_t value) {
    return value && !(value & (value - 1));
}

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
