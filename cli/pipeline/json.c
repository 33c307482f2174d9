#include "cli/pipeline/json.h"

#include "base/text.h"

// Jansson's allocator takes no context.
static Arena *json_arena;

static void *allocate(size_t size) {
    return arena_uninitialized(json_arena, size);
}

static void keep(void *memory) {
    (void)memory;
}

void keep_json_in(Arena *arena) {
    json_arena = arena;
    json_set_alloc_funcs(allocate, keep);
}

json_t *json_from_text(Arena *arena, const char *string) {
    Text quoted = {.arena = arena};
    text_append_json_string(&quoted, string);
    return json_loads(text_string(&quoted), JSON_DECODE_ANY, NULL);
}
