// Where an instruction came from, by OpLine and OpSource or by the non-semantic debug information.
#include "shader_val/module/constants.h"
#include "shader_val/module/debug_info.h"
#include "shader_val/module/decoder.h"

#include <ctype.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <stdlib.h>
#include <xxhash.h>

enum { LONGEST_SHOWN_LINE = 400 };

// From that offset on, instructions are from this line. A file is the id of its name's OpString, or 0 for
// none.
typedef struct LineMark {
    uint32_t offset, file, line;
} LineMark;

typedef struct SourceText {
    uint32_t file;
    Text text;
} SourceText;

typedef struct TextLine {
    const char *start;
    uint32_t length, file, line;
} TextLine;

typedef struct SourceIndex {
    uint32_t indexed_end; // an offset; findings may ask before the decoder has seen the whole module
    ARRAY(LineMark) marks;
    ARRAY(LineMark) declarations;
    WordMap declaration_of; // from a variable's id, counted from 1
    ARRAY(SourceText) texts;
    uint32_t split_texts; // how many of them are in `lines`
    ARRAY(TextLine) lines;
    WordMap line_at;        // from a file and a line, counted from 1
    WordMap file_named;     // from the hash of a name
    WordMap line_declaring; // from the hash of a word to a line that declares it, counted from 1
    uint32_t scanned_lines;
} SourceIndex;

static const char *string_named(const Module *m, uint32_t id) {
    bool is_string =
        id < m->bound && m->ids[id].opcode == SpvOpString && is_readable_instruction(m, m->ids[id].offset);
    return is_string ? (const char *)&words_of(m, id)[2] : NULL;
}

static uint64_t key_of_text(const char *text, size_t length) {
    return XXH3_64bits(text, length) | 1;
}

// Compilers repeat a file's name in several strings; the first stands for them all.
static uint32_t file_of_string(Module *m, SourceIndex *index, uint32_t id) {
    const char *name = string_named(m, id);
    if (!name) return 0;
    uint32_t *first = word_map_at(m->arena, &index->file_named, key_of_text(name, strlen(name)));
    if (!*first) *first = id;
    return *first;
}

static bool is_debug_instruction(const Module *m, const uint32_t *words, uint32_t number,
                                 uint32_t least_words) {
    bool is_extended = opcode_of(words) == SpvOpExtInst || opcode_of(words) == SpvOpExtInstWithForwardRefsKHR;
    return is_extended && word_count_of(words) >= least_words && words[4] == number &&
           is_readable_instruction(m, (uint32_t)(words - m->words)) &&
           extended_set(m, words) == SET_SHADER_DEBUG_INFO;
}

static LineMark debug_position(Module *m, SourceIndex *index, uint32_t offset, uint32_t source,
                               uint32_t line) {
    uint64_t number;
    const uint32_t *words = words_of(m, source);
    if (!m->ids[source].offset ||
        !is_debug_instruction(m, words, NonSemanticShaderDebugInfo100DebugSource, 6) ||
        !constant_value(m, line, &number))
        return (LineMark){offset};
    return (LineMark){offset, file_of_string(m, index, words[5]), (uint32_t)number};
}

static void add_text(Module *m, SourceIndex *index, uint32_t file_string, const char *text) {
    ARRAY_PUSH(m->arena, index->texts,
               (SourceText){file_of_string(m, index, file_string), {.arena = m->arena}});
    if (text) text_append(&index->texts.items[index->texts.count - 1].text, text);
}

static void continue_text(SourceIndex *index, const char *text) {
    if (text && index->texts.count > index->split_texts)
        text_append(&index->texts.items[index->texts.count - 1].text, text);
}

static void end_mark(Module *m, SourceIndex *index, uint32_t offset) {
    if (index->marks.count && index->marks.items[index->marks.count - 1].file)
        ARRAY_PUSH(m->arena, index->marks, (LineMark){offset});
}

static void note_declaration(Module *m, SourceIndex *index, uint32_t variable, LineMark position) {
    if (!position.file) return;
    ARRAY_PUSH(m->arena, index->declarations, position);
    *word_map_at(m->arena, &index->declaration_of, variable) = index->declarations.count;
}

static void index_debug_instruction(Module *m, SourceIndex *index, const uint32_t *words, uint32_t offset) {
    if (is_debug_instruction(m, words, NonSemanticShaderDebugInfo100DebugLine, 7))
        ARRAY_PUSH(m->arena, index->marks, debug_position(m, index, offset, words[5], words[6]));
    else if (is_debug_instruction(m, words, NonSemanticShaderDebugInfo100DebugNoLine, 5))
        end_mark(m, index, offset);
    else if (is_debug_instruction(m, words, NonSemanticShaderDebugInfo100DebugSource, 7))
        add_text(m, index, words[5], string_named(m, words[6]));
    else if (is_debug_instruction(m, words, NonSemanticShaderDebugInfo100DebugSourceContinued, 6))
        continue_text(index, string_named(m, words[5]));
    else if (is_debug_instruction(m, words, NonSemanticShaderDebugInfo100DebugGlobalVariable, 13))
        note_declaration(m, index, words[12], debug_position(m, index, offset, words[7], words[8]));
}

static void index_instruction(Module *m, SourceIndex *index, const uint32_t *words, uint32_t offset) {
    uint32_t count = word_count_of(words);
    switch (opcode_of(words)) {
    case SpvOpSource:
        if (count > 4) add_text(m, index, words[3], (const char *)&words[4]);
        break;
    case SpvOpSourceContinued: continue_text(index, (const char *)&words[1]); break;
    case SpvOpLine:
        ARRAY_PUSH(m->arena, index->marks, (LineMark){offset, file_of_string(m, index, words[1]), words[2]});
        break;
    case SpvOpNoLine: end_mark(m, index, offset); break;
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR: index_debug_instruction(m, index, words, offset); break;
    default:
        if (opcode_info(opcode_of(words))->section == SECTION_TERMINATOR) end_mark(m, index, offset + count);
    }
}

// Follows `#line 12` and `#line 12 "file"`, which set the position of the next line.
static bool follow_directive(const SourceIndex *index, const char *start, const char *end,
                             LineMark *position) {
    start += strspn(start, " \t");
    if (strncmp(start, "#line ", 6) != 0 || !isdigit((unsigned char)start[6])) return false;
    position->line = (uint32_t)strtoul(start + 6, NULL, 10);
    const char *open = memchr(start, '"', (size_t)(end - start));
    const char *close = open ? memchr(open + 1, '"', (size_t)(end - open - 1)) : NULL;
    if (close)
        position->file = word_map_get(&index->file_named, key_of_text(open + 1, (size_t)(close - open - 1)));
    return true;
}

static void split_lines(Module *m, SourceIndex *index, const SourceText *source) {
    LineMark position = {0, source->file, 1};
    for (const char *start = text_string(&source->text), *end; *start; start = end + (*end == '\n')) {
        end = start + strcspn(start, "\n");
        if (follow_directive(index, start, end, &position)) continue;
        uint32_t length = (uint32_t)(end - start) - (end > start && end[-1] == '\r');
        ARRAY_PUSH(m->arena, index->lines, (TextLine){start, length, position.file, position.line});
        if (position.file)
            *word_map_at(m->arena, &index->line_at, pair_key(position.file, position.line)) =
                index->lines.count;
        position.line++;
    }
}

static SourceIndex *source_index(Module *m) {
    Lookups *lookups = module_lookups(m);
    if (!lookups->source) {
        lookups->source = ARENA_NEW(m->arena, SourceIndex, 1);
        lookups->source->indexed_end = HEADER_WORDS;
    }
    SourceIndex *index = lookups->source;
    for (uint32_t at; (at = index->indexed_end) < m->decoder->offset;
         index->indexed_end += word_count_of(m->words + at))
        if (is_readable_instruction(m, at)) index_instruction(m, index, m->words + at, at);
    return index;
}

static void split_new_texts(Module *m, SourceIndex *index) {
    for (; index->split_texts < index->texts.count; index->split_texts++)
        split_lines(m, index, &index->texts.items[index->split_texts]);
}

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// GLSL declares what a pipeline sees on such a line.
static bool starts_with_layout(const TextLine *line) {
    return strncmp(line->start + strspn(line->start, " \t"), "layout", 6) == 0;
}

// The name is the last word that fits.
static void scan_declarations(Module *m, SourceIndex *index) {
    for (; index->scanned_lines < index->lines.count; index->scanned_lines++) {
        const TextLine *line = &index->lines.items[index->scanned_lines];
        const char *at = line->start, *end = line->start + line->length;
        if (!starts_with_layout(line) || !(at = memchr(at, ')', (size_t)(end - at)))) continue;
        for (const char *word = at; at < end && *at != '{' && *at != '/'; word = at) {
            while (at < end && is_word_character(*at)) at++;
            if (at == word)
                at++;
            else
                *word_map_at(m->arena, &index->line_declaring, key_of_text(word, (size_t)(at - word))) =
                    index->scanned_lines + 1;
        }
    }
}

static LineMark find_declaration(Module *m, SourceIndex *index, const Variable *variable) {
    uint32_t found = word_map_get(&index->declaration_of, variable->id);
    LineMark recorded = found ? index->declarations.items[found - 1] : (LineMark){0};
    if (!index->texts.count) return recorded;
    split_new_texts(m, index);
    // glslang may record the line of the first use instead.
    uint32_t shown = found ? word_map_get(&index->line_at, pair_key(recorded.file, recorded.line)) : 0;
    if (found && (!shown || starts_with_layout(&index->lines.items[shown - 1]))) return recorded;
    scan_declarations(m, index);
    const Type *inner = variable->type->innermost;
    const char *name =
        debug_name(m, inner->flags & (QUALIFIER_BLOCK | QUALIFIER_BUFFER_BLOCK) ? inner->id : variable->id);
    found = name ? word_map_get(&index->line_declaring, key_of_text(name, strlen(name))) : 0;
    return found ? (LineMark){0, index->lines.items[found - 1].file, index->lines.items[found - 1].line}
                 : recorded;
}

static LineMark mark_before(const SourceIndex *index, uint32_t offset) {
    uint32_t low = 0, high = index->marks.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (index->marks.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? index->marks.items[low - 1] : (LineMark){0};
}

// The variable that the instruction declares or decorates.
static const Variable *variable_at(const Module *m, uint32_t offset) {
    Instruction instruction = instruction_at(m, offset);
    uint32_t id = instruction.opcode == SpvOpDecorate && instruction.count > 1 ? instruction.words[1]
                                                                               : instruction.result;
    return id < m->bound ? global_variable(m, id) : NULL;
}

SourceLine source_line_at(Module *m, uint32_t offset) {
    if (!m->has_strings) return (SourceLine){0};
    SourceIndex *index = source_index(m);
    const Variable *variable = variable_at(m, offset);
    LineMark position = variable ? find_declaration(m, index, variable) : (LineMark){0};
    if (!position.file) position = mark_before(index, variable ? m->ids[variable->id].offset : offset);
    if (!position.file || !position.line) return (SourceLine){0};
    SourceLine found = {printable(m->arena, string_named(m, position.file)), NULL, position.line};
    split_new_texts(m, index);
    uint32_t number = word_map_get(&index->line_at, pair_key(position.file, position.line));
    if (number) {
        const TextLine *line = &index->lines.items[number - 1];
        Text text = {.arena = m->arena};
        text_append_printable(&text, line->start, MIN(line->length, LONGEST_SHOWN_LINE));
        found.text = text_string(&text);
    }
    return found;
}
