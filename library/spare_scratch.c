#include "library/spare_scratch.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { SPARE_COUNT = 16, LARGEST_SPARE = 4 << 20 };

// Each is a cache line of its own, so that threads do not contend.
static struct { _Alignas(64) _Atomic(ArenaChunk *) chunk; } spares[SPARE_COUNT];

// Threads have different stacks, so each mostly keeps to a place of its own, and finds its memory in its
// cache.
static _Atomic(ArenaChunk *) *place_for(const void *on_stack) {
    return &spares[((uint64_t)((uintptr_t)on_stack >> 18) * 0x9E3779B97F4A7C15U >> 32) % SPARE_COUNT].chunk;
}

// Also runs when the library is unloaded.
static void free_spares(void) {
    for (size_t i = 0; i < SPARE_COUNT; i++) {
        Arena spare = arena_from_chunk(atomic_exchange(&spares[i].chunk, NULL));
        arena_free(&spare);
    }
}

void take_spare_scratch(Arena *scratch) {
    *scratch = arena_from_chunk(atomic_exchange(place_for(scratch), NULL));
}

void leave_spare_scratch(Arena *scratch) {
    static atomic_bool is_registered;
    if (!atomic_load_explicit(&is_registered, memory_order_relaxed) && !atomic_exchange(&is_registered, true))
        atexit(free_spares);
    if (scratch->reserved <= LARGEST_SPARE) {
        arena_reset(scratch);
        *scratch = arena_from_chunk(atomic_exchange(place_for(scratch), scratch->chunks));
    }
    arena_free(scratch);
}
