// Counting, finding and swapping bits. The lowest bit is number 0; to find one, `bits` must not be zero.
#pragma once

#include <stdint.h>

#ifdef __GNUC__

static inline uint32_t count_set_bits(uint64_t bits) {
    return (uint32_t)__builtin_popcountll(bits);
}

static inline uint32_t lowest_set_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

static inline uint32_t highest_set_bit(uint64_t bits) {
    return 63 - (uint32_t)__builtin_clzll(bits);
}

#else
#include <intrin.h>

// MSVC's __popcnt is an instruction that not every processor has.
static inline uint32_t count_set_bits(uint64_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

// 32-bit Windows has no 64-bit scans.
static inline uint32_t lowest_set_bit(uint64_t bits) {
    unsigned long index;
    if (_BitScanForward(&index, (uint32_t)bits)) return index;
    _BitScanForward(&index, (uint32_t)(bits >> 32));
    return index + 32;
}

static inline uint32_t highest_set_bit(uint64_t bits) {
    unsigned long index;
    if (_BitScanReverse(&index, (uint32_t)(bits >> 32))) return index + 32;
    _BitScanReverse(&index, (uint32_t)bits);
    return index;
}

#endif

static inline uint32_t swap_bytes(uint32_t word) {
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}
