// The heap that the layer holds for live shader modules, and what is left of it afterwards.
#include "bench/validation.h"
#include "bench/workloads.h"

#include <stdlib.h>

static const double allowed_share = 1.5;

static int compare_code(const void *a, const void *b) {
    const Code *first = a, *second = b;
    if (first->size != second->size) return first->size < second->size ? -1 : 1;
    return memcmp(first->words, second->words, first->size);
}

// The layer holds equal modules once, which would flatter it.
static CodeArray distinct_modules(Arena *arena, CodeArray modules) {
    Code *sorted = ARENA_COPY(arena, modules.items, modules.count);
    qsort(sorted, modules.count, sizeof *sorted, compare_code);
    CodeArray distinct = {0};
    EACH (const Code, code, sorted, modules.count)
        if (code == sorted || compare_code(code - 1, code) != 0) ARRAY_PUSH(arena, distinct, *code);
    return distinct;
}

static void measure_corpus(Bench *bench, const Corpus *corpus) {
    Arena *arena = bench->arena;
    CodeArray modules = distinct_modules(arena, corpus->modules);
    Context vk;
    open_counted_device(&vk);
    // A module that needs a feature which is off must still come to life.
    vk.lets_errors_through = true;
    size_t idle = layer_heap_bytes();
    ARRAY_EACH (const Code, code, modules) create_module(&vk, code->words, code->size);
    double held = (double)(layer_heap_bytes() - idle), share = held / (double)total_size(modules);
    context_clear(&vk);
    double scratch = (double)(layer_heap_bytes() - idle);
    context_close(&vk);
    size_t leaked = layer_heap_bytes();
    add_result(&bench->results,
               arena_printf(arena, "Memory, %s: %u distinct live module%s", corpus->name, modules.count,
                            plural(modules.count)),
               arena_printf(arena, "≤ %.1f×, all freed", allowed_share), share <= allowed_share && !leaked,
               "%.2f× their size; %s after them, %zu B after the device", share, spell_bytes(arena, scratch),
               leaked);
}

void measure_memory(Bench *bench) {
    ARRAY_EACH (const Corpus, corpus, bench->corpora) measure_corpus(bench, corpus);
}
