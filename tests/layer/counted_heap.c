#include "tests/layer/counted_heap.h"

#include "base/compiler.h"

#include <malloc.h>

#ifdef _WIN32
#define malloc_usable_size(memory) ((memory) ? _msize(memory) : 0)
#endif

static CountedHeap heap;

void *__real_malloc(size_t size);
void __real_free(void *memory);

void *__wrap_malloc(size_t size) {
    size_t number = heap.allocation_count++;
    void *memory = number >= heap.first_failure && number < heap.end_of_failures ? NULL : __real_malloc(size);
    heap.live_bytes += malloc_usable_size(memory);
    return memory;
}

void __wrap_free(void *memory) {
    heap.live_bytes -= malloc_usable_size(memory);
    __real_free(memory);
}

ENTRY_OF_LIBRARY CountedHeap *tenon_counted_heap(void) {
    return &heap;
}
