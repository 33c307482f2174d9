#include "tests/support/random.h"

#include <xxhash.h>

uint32_t random_below(Random *random, uint32_t count) {
    random->drawn++;
    return (uint32_t)(XXH64(&random->drawn, sizeof random->drawn, random->seed) % count);
}
