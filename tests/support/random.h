// Seeded numbers, the same on every system.
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t seed, drawn;
} Random;

uint32_t random_below(Random *random, uint32_t count);
