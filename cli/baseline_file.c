#include "cli/baseline_file.h"

#include "base/json/json.h"
#include "base/os.h"
#include "cli/command.h"

#include <errno.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1, SIZE_LIMIT_MIB = 64 };

// In the order of sorting.
static const struct Field {
    const char *key;
    size_t offset;
    bool is_required;
} fields[] = {
    {.key = "shader", .offset = offsetof(BaselineEntry, shader), .is_required = true},
    {.key = "rule", .offset = offsetof(BaselineEntry, rule), .is_required = true},
    {.key = "severity", .offset = offsetof(BaselineEntry, severity), .is_required = true},
    {.key = "subject", .offset = offsetof(BaselineEntry, subject)},
    {.key = "names", .offset = offsetof(BaselineEntry, names)},
    {.key = "linked_with", .offset = offsetof(BaselineEntry, linked_with)},
    {.key = "opcode", .offset = offsetof(BaselineEntry, opcode)},
    {.key = "source", .offset = offsetof(BaselineEntry, source)},
};

static const char *value_of(const BaselineEntry *entry, const struct Field *field) {
    return *(const char *const *)((const char *)entry + field->offset);
}

// A misspelt key would widen the entry.
static void require_known_key(const char *path, const Json *member) {
    EACH (const struct Field, field, fields, COUNT_OF(fields))
        if (strcmp(member->key, field->key) == 0) return;
    if (strcmp(member->key, "count") != 0)
        give_up("%s:%u: a baseline entry has no key `%s`", path, member->line, member->key);
}

static BaselineEntry read_entry(const char *path, const Json *object) {
    if (!json_is(object, JSON_OBJECT))
        give_up("%s:%u: a baseline entry must be an object", path, object->line);
    JSON_EACH (member, object) require_known_key(path, member);
    const Json *count = json_member(object, "count");
    if (count && !json_is_unsigned(count))
        give_up("%s:%u: `count` must be a whole number", path, count->line);
    BaselineEntry entry = {.count = saturate(json_unsigned_or(count, 1))};
    EACH (const struct Field, field, fields, COUNT_OF(fields)) {
        const Json *value = json_member(object, field->key);
        if ((value || field->is_required) && !json_is(value, JSON_STRING))
            give_up("%s:%u: a baseline entry needs a string for `%s`", path, object->line, field->key);
        *(const char **)((char *)&entry + field->offset) = json_string_or(value, "");
    }
    return entry;
}

BaselineEntries read_baseline_file(Arena *arena, const char *path) {
    const char *trouble = NULL;
    const Json *root = json_read_file(arena, path, SIZE_LIMIT_MIB, &trouble);
    if (!root) give_up("%s", trouble);
    const Json *version = json_member(root, "version"), *known = json_member(root, "known_findings");
    if (json_unsigned_or(version, 0) > FORMAT_VERSION)
        give_up("%s:%u: this baseline is of a later Tenon; this one reads version %d", path, version->line,
                FORMAT_VERSION);
    if (json_unsigned_or(version, 0) != FORMAT_VERSION || !json_is(known, JSON_ARRAY))
        give_up("%s: this is no baseline, which has `\"version\": %d` and the array `known_findings`; "
                "--write-baseline makes one",
                path, FORMAT_VERSION);
    const Json *repeated = json_repeated_key(arena, root);
    if (repeated) give_up("%s:%u: the key `%s` comes twice", path, repeated->line, repeated->key);
    BaselineEntries entries = {0};
    JSON_EACH (object, known) ARRAY_PUSH(arena, entries, read_entry(path, object));
    return entries;
}

static int compare_entries(const void *left, const void *right) {
    EACH (const struct Field, field, fields, COUNT_OF(fields)) {
        int order = strcmp(value_of(left, field), value_of(right, field));
        if (order) return order;
    }
    return 0;
}

static void append_entry(Text *text, const BaselineEntry *entry, uint32_t count) {
    EACH (const struct Field, field, fields, COUNT_OF(fields)) {
        if (!field->is_required && !*value_of(entry, field)) continue;
        text_printf(text, "%s\"%s\": ", field == fields ? "\n    {" : ", ", field->key);
        text_append_json_string(text, value_of(entry, field));
    }
    if (count > 1) text_printf(text, ", \"count\": %u", count);
    text_append(text, "}");
}

void write_baseline_file(Arena *arena, const char *path, BaselineEntries entries) {
    if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    Text text = {.arena = arena};
    text_printf(&text, "{\n  \"version\": %d,\n  \"known_findings\": [", FORMAT_VERSION);
    for (uint32_t first = 0, end = 0; first < entries.count; first = end) {
        while (end < entries.count && compare_entries(&entries.items[first], &entries.items[end]) == 0) end++;
        if (first) text_append(&text, ",");
        append_entry(&text, &entries.items[first], end - first);
    }
    text_append(&text, "\n  ]\n}\n");
    if (!os_write_file(path, text.bytes, text.length))
        give_up("cannot write `%s`: %s", path, strerror(errno));
}
