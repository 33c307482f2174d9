#include "base/json/json.h"
#include "base/json/parser.h"
#include "base/os.h"

#include <errno.h>
#include <stdlib.h>

// Each value but the outermost follows a comma or an opening bracket.
static size_t most_values(const char *text, size_t length) {
    size_t count = 1;
    EACH (const char, byte, text, length) count += *byte == ',' || *byte == '[' || *byte == '{';
    return count;
}

// RapidJSON's sentences, in the form of Tenon's messages.
static const char *as_clause(Arena *arena, const char *sentence) {
    return arena_printf(arena, "%c%.*s", *sentence - 'A' + 'a', (int)strlen(sentence) - 2, sentence + 1);
}

Json *json_parse(Arena *arena, const char *text, size_t length, const char **trouble, uint32_t *line) {
    Text copy = {.arena = arena};
    text_append_bytes(&copy, text, length);
    Json *values = ARENA_NEW(arena, Json, most_values(text, length));
    uint32_t last_line;
    const char *cause = json_parse_in_place(copy.bytes, values, &last_line);
    if (memchr(text, '\0', length)) cause = "It holds a null byte, as a binary file does.";
    if (!cause) return values;
    if (trouble) *trouble = as_clause(arena, cause);
    if (line) *line = last_line;
    return NULL;
}

Json *json_read_file(Arena *arena, const char *path, uint32_t limit_mib, const char **trouble) {
    FileContents file;
    if (!os_read_file(arena, strcmp(path, "-") == 0 ? NULL : path, (size_t)limit_mib << 20, &file)) {
        *trouble = errno == EFBIG
                       ? arena_printf(arena, "%s: larger than the limit of %u MiB", path, limit_mib)
                       : arena_printf(arena, "cannot read `%s`: %s", path, strerror(errno));
        return NULL;
    }
    // Windows editors start a file with a byte order mark.
    if (strncmp(file.bytes, "\xff\xfe", 2) == 0 || strncmp(file.bytes, "\xfe\xff", 2) == 0 ||
        (file.size >= 4 && !file.bytes[0] != !file.bytes[1] && !file.bytes[2] != !file.bytes[3])) {
        *trouble = arena_printf(arena, "%s: the file is UTF-16; save it as UTF-8", path);
        return NULL;
    }
    size_t skipped = strncmp(file.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    uint32_t line;
    Json *root = json_parse(arena, file.bytes + skipped, file.size - skipped, trouble, &line);
    if (!root) *trouble = arena_printf(arena, "%s:%u: not valid JSON: %s", path, line, *trouble);
    return root;
}

static int compare_keys(const void *left, const void *right) {
    const Json *a = *(const Json *const *)left, *b = *(const Json *const *)right;
    int order = strcmp(a->key, b->key);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

const Json *json_repeated_key(Arena *arena, const Json *value) {
    ARRAY(const Json *) members = {0};
    JSON_EACH (item, value) {
        const Json *repeated = json_repeated_key(arena, item);
        if (repeated) return repeated;
        if (item->key) ARRAY_PUSH(arena, members, item);
    }
    if (members.count) qsort(members.items, members.count, sizeof *members.items, compare_keys);
    for (uint32_t i = 1; i < members.count; i++)
        if (strcmp(members.items[i - 1]->key, members.items[i]->key) == 0) return members.items[i];
    return NULL;
}
