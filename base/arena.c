#include "base/arena.h"

#include "base/os.h"

#include <stdlib.h>

enum { FIRST_CHUNK = 64 << 10, FIRST_KEPT_CHUNK = 512, LARGEST_REUSED_CHUNK = 16 << 20 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
};

bool arena_try(Arena *arena, void (*work)(void *context), void *context) {
    jmp_buf exhausted;
    jmp_buf *outer = arena->on_exhausted;
    if (setjmp(exhausted)) {
        arena->on_exhausted = outer;
        return false;
    }
    arena->on_exhausted = &exhausted;
    work(context);
    arena->on_exhausted = outer;
    return true;
}

void arena_fail(Arena *arena) {
    while (!arena->on_exhausted && arena->parent) arena = arena->parent;
    if (!arena->on_exhausted) abort();
    longjmp(*arena->on_exhausted, 1);
}

static void use_chunk(Arena *arena, ArenaChunk *chunk) {
    arena->chunks = chunk;
    arena->next = (char *)(chunk + 1);
    arena->end = (char *)chunk + chunk->size;
    ARENA_POISON(arena->next, chunk->size - sizeof *chunk);
}

void *arena_grow(Arena *arena, size_t size) {
    if (size > ARENA_LIMIT) arena_fail(arena);
    size_t wanted = arena->parent ? MAX(FIRST_KEPT_CHUNK, arena->reserved / 8)
                                  : MAX(FIRST_CHUNK, MIN(arena->reserved, LARGEST_REUSED_CHUNK));
    // A block that is outsized, or that would leave much of a kept chunk unused, gets a chunk of its own.
    bool is_apart = arena->chunks && (size + sizeof(ArenaChunk) > wanted ||
                                      (arena->parent && (size_t)(arena->end - arena->next) > wanted / 4));
    size_t chunk_size = MAX(is_apart ? 0 : wanted, size + sizeof(ArenaChunk));
    if (arena->reserved + chunk_size > ARENA_LIMIT) arena_fail(arena);
    ArenaChunk *chunk = os_allocate(chunk_size);
    if (!chunk) arena_fail(arena);
    arena->reserved += chunk_size;
    chunk->size = chunk_size;
    if (is_apart) {
        chunk->previous = arena->chunks->previous;
        arena->chunks->previous = chunk;
        ARENA_POISON(chunk + 1, size);
        return chunk + 1;
    }
    chunk->previous = arena->chunks;
    use_chunk(arena, chunk);
    arena->next += size;
    return chunk + 1;
}

void arena_reserve(Arena *arena, size_t size) {
    // An allocation never takes the last byte of a chunk.
    arena->next = arena_grow(arena, (size_t)round_up(size + 1, 8));
}

void *arena_grow_array(Arena *arena, void *items, uint32_t *capacity, size_t item_size) {
    uint32_t old_capacity = *capacity;
    uint32_t new_capacity = old_capacity ? old_capacity * 2 : 16;
    void *grown = arena_uninitialized(arena, array_size((uint64_t)new_capacity * item_size, 1));
    *capacity = new_capacity;
    return old_capacity ? memcpy(grown, items, old_capacity * item_size) : grown;
}

void arena_free(Arena *arena) {
    // The Arena itself may live in one of its chunks.
    ArenaChunk *chunk = arena->chunks;
    *arena = (Arena){.on_exhausted = arena->on_exhausted, .parent = arena->parent};
    while (chunk) {
        ArenaChunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

void arena_reset(Arena *arena) {
    if (!arena->chunks) return;
    if (!arena->chunks->previous && arena->reserved <= LARGEST_REUSED_CHUNK) {
        use_chunk(arena, arena->chunks);
        return;
    }
    // One chunk as large as all of them lets similar work run without allocating.
    size_t size = MIN(arena->reserved, LARGEST_REUSED_CHUNK);
    arena_free(arena);
    ArenaChunk *chunk = os_allocate(size);
    if (!chunk) return;
    *chunk = (ArenaChunk){.size = size};
    arena->reserved = size;
    use_chunk(arena, chunk);
}

Arena arena_from_chunk(ArenaChunk *chunk) {
    Arena arena = {.reserved = chunk ? chunk->size : 0};
    if (chunk) use_chunk(&arena, chunk);
    return arena;
}
