#include "base/json/json.h"

#include <inttypes.h>

const Json *json_member(const Json *object, const char *key) {
    JSON_EACH (member, object)
        if (member->key && strcmp(member->key, key) == 0) return member;
    return NULL;
}

Json *json_new(Arena *arena, JsonKind kind) {
    Json *value = ARENA_NEW(arena, Json, 1);
    value->kind = (uint8_t)kind;
    return value;
}

Json *json_new_boolean(Arena *arena, bool value) {
    Json *json = json_new(arena, JSON_BOOLEAN);
    json->boolean = value;
    return json;
}

Json *json_new_unsigned(Arena *arena, uint64_t value) {
    Json *json = json_new(arena, JSON_INTEGER);
    json->magnitude = value;
    return json;
}

Json *json_new_signed(Arena *arena, int64_t value) {
    Json *json = json_new_unsigned(arena, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
    json->is_negative = value < 0;
    return json;
}

Json *json_new_real(Arena *arena, double value) {
    Json *json = json_new(arena, JSON_REAL);
    json->real = value;
    return json;
}

Json *json_new_string(Arena *arena, const char *value) {
    Json *json = json_new(arena, value ? JSON_STRING : JSON_NULL);
    json->string = value;
    return json;
}

Json *json_append(Json *array, Json *value) {
    json_link(array, value);
    return value;
}

Json *json_put(Json *object, const char *key, Json *value) {
    value->key = key;
    return json_append(object, value);
}

void json_put_boolean(Arena *arena, Json *object, const char *key, bool value) {
    json_put(object, key, json_new_boolean(arena, value));
}

void json_put_unsigned(Arena *arena, Json *object, const char *key, uint64_t value) {
    json_put(object, key, json_new_unsigned(arena, value));
}

void json_put_string(Arena *arena, Json *object, const char *key, const char *value) {
    json_put(object, key, json_new_string(arena, value));
}

// Enough digits for any float, and few enough that a short decimal stays short.
static void append_real(Text *text, double value) {
    size_t start = text->length;
    text_printf(text, "%.15g", value);
    if (!strpbrk(text->bytes + start, ".e")) text_append(text, ".0");
}

static void append_container(Text *text, const Json *container) {
    text_append(text, container->kind == JSON_ARRAY ? "[" : "{");
    JSON_EACH (item, container) {
        if (container->kind == JSON_OBJECT) {
            text_append_json_string(text, item->key);
            text_append(text, ": ");
        }
        text_append_json(text, item);
        if (item->next) text_append(text, ", ");
    }
    text_append(text, container->kind == JSON_ARRAY ? "]" : "}");
}

void text_append_json(Text *text, const Json *value) {
    switch ((JsonKind)value->kind) {
    case JSON_NULL: text_append(text, "null"); break;
    case JSON_BOOLEAN: text_append(text, value->boolean ? "true" : "false"); break;
    case JSON_INTEGER:
        text_printf(text, "%s%" PRIu64, value->is_negative ? "-" : "", value->magnitude);
        break;
    case JSON_REAL: append_real(text, value->real); break;
    case JSON_STRING: text_append_json_string(text, value->string); break;
    case JSON_ARRAY:
    case JSON_OBJECT: append_container(text, value); break;
    }
}

const char *json_text(Arena *arena, const Json *value) {
    Text text = {.arena = arena};
    text_append_json(&text, value);
    return text_string(&text);
}
