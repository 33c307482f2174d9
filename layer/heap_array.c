#include "layer/heap_array.h"

#include "base/os.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

bool grow_heap_array(void *items, uint32_t *capacity, size_t item_size, uint64_t wanted) {
    uint64_t count = MAX(MAX(wanted, FIRST_CAPACITY), 2 * (uint64_t)*capacity);
    void *old, *grown = count <= ARENA_LIMIT / item_size ? os_allocate((size_t)count * item_size) : NULL;
    if (!grown) return false;
    memcpy((void *)&old, items, sizeof old);
    if (old) memcpy(grown, old, *capacity * item_size);
    free(old);
    memcpy(items, (void *)&grown, sizeof grown);
    *capacity = (uint32_t)count;
    return true;
}
