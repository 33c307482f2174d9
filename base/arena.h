// Bump allocation. Allocating never returns NULL: when memory runs out, control returns to the
// enclosing arena_try. Code under arena_try therefore owns nothing but arena memory and holds no lock.
#pragma once

#include "base/common.h"

#include <setjmp.h>
#include <string.h>

// No arena grows past this; a check that would is dropped like one that ran out of memory.
#define ARENA_LIMIT ((size_t)768 << 20)

// To AddressSanitizer a chunk is one block, so it is told which bytes are in use. A gap follows each
// allocation, and new memory holds junk.
#ifdef TENON_SANITIZE
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 16 };
#define ARENA_POISON(memory, size) __asan_poison_memory_region(memory, size)
#define ARENA_UNPOISON(memory, size) (__asan_unpoison_memory_region(memory, size), memset(memory, 0xbe, size))
#else
enum { ARENA_GAP = 0 };
#define ARENA_POISON(memory, size) (void)0
#define ARENA_UNPOISON(memory, size) (void)0
#endif

typedef struct ArenaChunk ArenaChunk;

// Zero is an empty arena.
typedef struct Arena {
    char *next, *end;
    ArenaChunk *chunks;
    size_t reserved;
    jmp_buf *on_exhausted;
    // Set for an arena that is kept: it takes small chunks, and fails through its parent's arena_try.
    struct Arena *parent;
} Arena;

// Runs work(context). False if the arena ran out of memory, which cuts the work short. Nests.
bool arena_try(Arena *arena, void (*work)(void *context), void *context);
// Abandons the work under way as if an allocation had failed.
_Noreturn void arena_fail(Arena *arena);
// Forgets all allocations, and keeps one chunk of moderate size for the next use.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
// An empty arena around `chunks` of one that was reset and is given up. The chunk may be NULL.
Arena arena_from_chunk(ArenaChunk *chunk);

// For an empty arena: makes its first chunk hold that many bytes.
void arena_reserve(Arena *arena, size_t size);

void *arena_grow(Arena *arena, size_t size);

static inline void *arena_uninitialized(Arena *arena, size_t size) {
    size_t taken = MAX(size, (size + ARENA_GAP + 7) & ~(size_t)7); // rounding up may wrap
    void *memory = arena->next;
    if (UNLIKELY(taken >= (size_t)(arena->end - arena->next)))
        memory = arena_grow(arena, taken);
    else
        arena->next += taken;
    ARENA_UNPOISON(memory, size);
    return memory;
}

static inline void *arena_zeroed(Arena *arena, size_t size) {
    return memset(arena_uninitialized(arena, size), 0, size);
}

static inline void *arena_copy(Arena *arena, const void *source, size_t size) {
    void *memory = arena_uninitialized(arena, size);
    return size ? memcpy(memory, source, size) : memory;
}

static inline char *arena_string(Arena *arena, const char *string) {
    return arena_copy(arena, string, strlen(string) + 1);
}

#define ARENA_NEW(arena, Type, count) ((Type *)arena_zeroed(arena, array_size(count, sizeof(Type))))
#define ARENA_RAW(arena, Type, count) ((Type *)arena_uninitialized(arena, array_size(count, sizeof(Type))))
#define ARENA_COPY(arena, source, count) arena_copy(arena, source, array_size(count, sizeof *(source)))

// A growing array in an arena; zero is an empty one. Pushing moves the items.
#define ARRAY(Type)                                                                                          \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }

void *arena_grow_array(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

// `array` is evaluated more than once. The last argument is the new item.
#define ARRAY_PUSH(arena, array, ...)                                                                        \
    do {                                                                                                     \
        if (UNLIKELY((array).count == (array).capacity))                                                     \
            (array).items =                                                                                  \
                arena_grow_array(arena, (array).items, &(array).capacity, sizeof *(array).items);            \
        (array).items[(array).count] = (__VA_ARGS__);                                                        \
        (array).count++;                                                                                     \
    } while (0)

#define ARRAY_EACH(Type, item, array) EACH (Type, item, (array).items, (array).count)

typedef ARRAY(uint32_t) WordArray;
