// A list file: the modules of one pipeline on each line, and perhaps its layout file.
#include "cli/command.h"
#include "cli/link/plan.h"
#include "cli/paths.h"

#include <errno.h>

#define SEPARATORS " \t,;"

enum { SIZE_LIMIT_MIB = 64, LONGEST_PATH = 4096 };

typedef struct ListReader {
    Arena *arena;
    const char *path, *folder;
    uint32_t line_number;
} ListReader;

// As seen from the list's folder, or else from the working folder, as in a list that a command has printed.
static const char *resolve(const ListReader *reader, const char *word, size_t length) {
    const char *name = arena_printf(reader->arena, "%.*s", (int)length, word);
    const char *beside = joined_path(reader->arena, reader->folder, name),
               *here = joined_path(reader->arena, "", name);
    return !os_exists(beside) && os_exists(here) ? here : beside;
}

// An unquoted path may hold spaces, so it goes on to a word with a known ending. Without one it is a word.
static size_t unquoted_length(const char *text) {
    size_t first = strcspn(text, SEPARATORS);
    for (size_t end = first; end < LONGEST_PATH; end += 1 + strcspn(text + end + 1, SEPARATORS)) {
        if (has_ending(text, end, ".spv") || has_ending(text, end, ".json")) return end;
        if (!text[end] || text[end + 1] == '"' || (text[end + 1] == '#' && text[end + 2] == ' ')) break;
    }
    return first;
}

static const char *read_path(const ListReader *reader, const char **rest) {
    const char *text = *rest;
    if (*text == '"' || *text == '\'') {
        const char *end = strchr(text + 1, *text);
        if (!end) give_up("%s:%u: a quote is not closed", reader->path, reader->line_number);
        *rest = end + 1;
        return resolve(reader, text + 1, (size_t)(end - text - 1));
    }
    size_t word = strcspn(text, SEPARATORS), length = unquoted_length(text);
    const char *path = resolve(reader, text, word);
    if (length == word || (os_exists(path) && !os_is_directory(path))) length = word;
    *rest = text + length;
    return length == word ? path : resolve(reader, text, length);
}

static void read_line(const ListReader *reader, const char *line, Plan *plan) {
    PlannedPipeline pipeline = {0};
    while (line += strspn(line, SEPARATORS), *line && *line != '#') {
        const char *path = read_path(reader, &line);
        if (!has_ending(path, strlen(path), ".json"))
            ARRAY_PUSH(reader->arena, pipeline.modules, path);
        else if (pipeline.layout_path)
            give_up("%s:%u: a pipeline has one layout file", reader->path, reader->line_number);
        else
            pipeline.layout_path = path;
    }
    if (pipeline.modules.count || pipeline.layout_path) ARRAY_PUSH(reader->arena, *plan, pipeline);
}

void plan_from_list(Arena *arena, const char *path, Plan *plan) {
    FileContents file;
    if (!os_read_file(arena, strcmp(path, "-") == 0 ? NULL : path, (size_t)SIZE_LIMIT_MIB << 20, &file))
        give_up("cannot read `%s`: %s", path, strerror(errno));
    if (strlen(file.bytes) != file.size)
        give_up("`%s` has zero bytes, as UTF-16 does; save it as UTF-8", path);
    ListReader reader = {.arena = arena, .path = path, .folder = folder_of(arena, path)};
    uint32_t earlier_count = plan->count;
    for (char *line = file.bytes; *line;) {
        if (strncmp(line, "\xef\xbb\xbf", 3) == 0) line += 3;
        char *end = line + strcspn(line, "\r\n"),
             *next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        reader.line_number++;
        read_line(&reader, line, plan);
        line = next;
    }
    if (plan->count == earlier_count) give_up("`%s` lists no pipeline", path);
}
