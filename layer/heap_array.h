// An ARRAY on the heap, for the trackers, which run outside arena_try. Release its items with free.
#pragma once

#include "base/arena.h"

// `items` is the address of the array's pointer. False if there is no memory.
bool grow_heap_array(void *items, uint32_t *capacity, size_t item_size, uint64_t wanted);

// Whether there is room for `more` further items. `array` is evaluated more than once.
#define HEAP_ARRAY_RESERVE(array, more)                                                                      \
    (LIKELY((array).capacity - (array).count >= (more)) ||                                                   \
     grow_heap_array(&(array).items, &(array).capacity, sizeof *(array).items,                               \
                     (uint64_t)(array).count + (more)))
