// The heap of the layer that the tests build: the same objects, with malloc and free wrapped by the linker.
#pragma once

#include <stdatomic.h>
#include <stddef.h>

typedef struct CountedHeap {
    atomic_size_t live_bytes, allocation_count;
    // The allocations from the one with this number up to, but without, the next fail.
    atomic_size_t first_failure, end_of_failures;
} CountedHeap;

typedef CountedHeap *GetCountedHeap(void);
