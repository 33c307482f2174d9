#include "shader_val/module/source_text.h"

#include <stdlib.h>
#include <xxhash.h>

uint64_t key_of_text(const char *text, size_t length) {
    return XXH3_64bits(text, length) | 1;
}

const char *string_named(const Module *m, uint32_t id) {
    bool is_string =
        id < m->bound && m->ids[id].opcode == SpvOpString && is_readable_instruction(m, m->ids[id].offset);
    return is_string ? (const char *)&words_of(m, id)[OpString_String] : NULL;
}

uint32_t file_of_string(Module *m, SourceText *source, uint32_t id) {
    const char *name = string_named(m, id);
    if (!name) return 0;
    uint32_t *file = word_map_at(m->arena, &source->file_of_id, id);
    if (*file) return *file;
    uint32_t *first = word_map_at(m->arena, &source->file_named, key_of_text(name, strlen(name)));
    if (!*first) *first = id;
    return *file = *first;
}

void add_file_text(Module *m, SourceText *source, uint32_t name, const char *text) {
    ARRAY_PUSH(m->arena, source->files, (FileText){file_of_string(m, source, name), {.arena = m->arena}});
    continue_file_text(source, text);
}

void continue_file_text(SourceText *source, const char *text) {
    if (text && source->files.count > source->split_files)
        text_append(&source->files.items[source->files.count - 1].text, text);
}

static const char *skip_blanks(const char *text) {
    while (*text == ' ' || *text == '\t') text++;
    return text;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

typedef struct Numbering {
    SourcePosition next;
    uint32_t depth;           // of conditionals
    uint32_t directive_depth; // at the last #line
    bool is_in_doubt;         // that #line was in a branch that has ended, and which may have been dead
} Numbering;

// `#line 12` and `#line 12 "file"` set the position of the next line. True for those.
static bool follow_directive(const SourceText *source, const char *name, const char *end,
                             Numbering *numbering) {
    if (starts_with(name, "if")) numbering->depth++;
    bool ends_conditional = starts_with(name, "endif");
    if (numbering->depth && (ends_conditional || starts_with(name, "el"))) {
        numbering->is_in_doubt |= numbering->directive_depth >= numbering->depth;
        numbering->depth -= ends_conditional;
    }
    if (!starts_with(name, "line")) return false;
    const char *number = skip_blanks(name + strlen("line"));
    numbering->is_in_doubt = *number < '0' || *number > '9';
    numbering->directive_depth = numbering->depth;
    if (!numbering->is_in_doubt) numbering->next.line = (uint32_t)strtoul(number, NULL, 10);
    const char *open = memchr(name, '"', (size_t)(end - name));
    const char *close = open ? memchr(open + 1, '"', (size_t)(end - open - 1)) : NULL;
    if (close)
        numbering->next.file =
            word_map_get(&source->file_named, key_of_text(open + 1, (size_t)(close - open - 1)));
    return true;
}

static bool is_code(const TextLine *line) {
    const char *first = skip_blanks(line->start);
    return first < line->start + line->length && *first != '#' && !starts_with(first, "//");
}

// Preambles and #line give several lines one number. Only a line of code can be meant.
static void number_line(Module *m, SourceText *source, const TextLine *line) {
    uint32_t *number =
        word_map_at(m->arena, &source->line_at, pair_key(line->position.file, line->position.line));
    if (*number == ABSENT) return;
    const TextLine *rival = *number ? &source->lines.items[*number - 1] : NULL;
    if (!rival || !is_code(rival))
        *number = source->lines.count;
    else if (is_code(line) &&
             (rival->length != line->length || memcmp(rival->start, line->start, line->length) != 0))
        *number = ABSENT;
}

static void split_file(Module *m, SourceText *source, const FileText *file) {
    Numbering numbering = {.next = {file->file, 1}};
    for (const char *start = text_string(&file->text), *end; *start; start = end + (*end == '\n')) {
        end = start + strcspn(start, "\n");
        const char *first = skip_blanks(start);
        if (*first == '#' && follow_directive(source, skip_blanks(first + 1), end, &numbering)) continue;
        TextLine line = {.start = start,
                         .length = (uint32_t)(end - start) - (end > start && end[-1] == '\r'),
                         .position = numbering.is_in_doubt ? (SourcePosition){0} : numbering.next};
        ARRAY_PUSH(m->arena, source->lines, line);
        if (line.position.file) number_line(m, source, &line);
        numbering.next.line++;
    }
}

void split_source_lines(Module *m, SourceText *source) {
    for (; source->split_files < source->files.count; source->split_files++)
        split_file(m, source, &source->files.items[source->split_files]);
}

const TextLine *text_line_at(Module *m, SourceText *source, SourcePosition position) {
    split_source_lines(m, source);
    uint32_t number = word_map_get(&source->line_at, pair_key(position.file, position.line));
    return number && number != ABSENT ? &source->lines.items[number - 1] : NULL;
}
