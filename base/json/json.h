// JSON values as a tree in an arena: read from text, or built and then written.
#pragma once

#include "base/json/value.h"
#include "base/text.h"

// NULL if the text is no JSON. Then `*trouble` is the cause and `*line` its line; both pointers may be NULL.
Json *json_parse(Arena *arena, const char *text, size_t length, const char **trouble, uint32_t *line);
// A file as editors save it; the path "-" is standard input. NULL if it cannot be read, and then `*trouble`
// is a message that starts with the path and names the line.
Json *json_read_file(Arena *arena, const char *path, uint32_t limit_mib, const char **trouble);
// A member, at any depth, whose key comes earlier in its object too. NULL if there is none.
const Json *json_repeated_key(Arena *arena, const Json *value);

// All that read a value take NULL, and a value of another kind, as an absent one.
static inline bool json_is(const Json *value, JsonKind kind) {
    return value && value->kind == kind;
}

static inline const Json *json_first(const Json *container) {
    return json_is(container, JSON_ARRAY) || json_is(container, JSON_OBJECT) ? container->first : NULL;
}

// Walks the elements of an array or the members of an object.
#define JSON_EACH(item, container) for (const Json *item = json_first(container); item; item = item->next)

// The first with this key, or NULL.
const Json *json_member(const Json *object, const char *key);

static inline const char *json_string_or(const Json *value, const char *fallback) {
    return json_is(value, JSON_STRING) ? value->string : fallback;
}

static inline bool json_is_unsigned(const Json *value) {
    return json_is(value, JSON_INTEGER) && !value->is_negative;
}

static inline uint64_t json_unsigned_or(const Json *value, uint64_t fallback) {
    return json_is_unsigned(value) ? value->magnitude : fallback;
}

// Strings and keys are borrowed. A value can be in one container only.
Json *json_new(Arena *arena, JsonKind kind);
Json *json_new_boolean(Arena *arena, bool value);
Json *json_new_unsigned(Arena *arena, uint64_t value);
Json *json_new_signed(Arena *arena, int64_t value);
Json *json_new_real(Arena *arena, double value);
// A null for NULL.
Json *json_new_string(Arena *arena, const char *value);
// Both return `value`.
Json *json_append(Json *array, Json *value);
Json *json_put(Json *object, const char *key, Json *value);
void json_put_boolean(Arena *arena, Json *object, const char *key, bool value);
void json_put_unsigned(Arena *arena, Json *object, const char *key, uint64_t value);
void json_put_string(Arena *arena, Json *object, const char *key, const char *value);

// On one line.
void text_append_json(Text *text, const Json *value);
const char *json_text(Arena *arena, const Json *value);
