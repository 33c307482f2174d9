// Small macros that every part of Tenon uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COLD __attribute__((cold, noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Walks `count` elements that start at `first`; `item` points at each.
#define EACH(Type, item, first, count)                                                                       \
    for (__typeof__(Type) *item = (first), *item##_end = item ? item + (count) : item; item != item##_end;   \
         item++)

// An index, location or binding that is not there.
#define ABSENT UINT32_MAX

// Sizes that come from a module can be absurd, so they stop at the maximum instead of wrapping.
static inline uint32_t saturate(uint64_t value) {
    return value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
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
