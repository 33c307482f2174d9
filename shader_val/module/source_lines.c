// Where an instruction came from, by OpLine and OpSource or by the non-semantic debug information.
#include "shader_val/module/constants.h"
#include "shader_val/module/debug_info.h"
#include "shader_val/module/decoder.h"
#include "shader_val/module/glsl_declarations.h"

enum { LONGEST_SHOWN_LINE = 400 };

// From that offset on, instructions are from this position.
typedef struct LineMark {
    uint32_t offset;
    SourcePosition position;
} LineMark;

typedef struct SourceIndex {
    uint32_t indexed_end; // an offset; findings may ask before the decoder has seen the whole module
    ARRAY(LineMark) marks;
    ARRAY(SourcePosition) declarations;
    WordMap declaration_of; // from a variable's id, counted from 1
    SourceText text;
    GlslDeclarations glsl;
    ARRAY(const char *) file_names; // printable
    WordMap name_of_file;           // counted from 1
} SourceIndex;

// Whether it is that instruction of NonSemantic.Shader.DebugInfo.100, and has that word.
static bool is_debug_instruction(const Module *m, const uint32_t *words, uint32_t number, uint32_t word) {
    bool is_extended = opcode_of(words) == SpvOpExtInst || opcode_of(words) == SpvOpExtInstWithForwardRefsKHR;
    return is_extended && word_count_of(words) > word && words[OpExtInst_Instruction] == number &&
           is_readable_instruction(m, (uint32_t)(words - m->words)) &&
           extended_set(m, words) == SET_SHADER_DEBUG_INFO;
}

#define HAS_DEBUG_OPERAND(m, words, instruction, operand)                                                    \
    is_debug_instruction(m, words, SHADER_DEBUG_INFO_##instruction,                                          \
                         SHADER_DEBUG_INFO_##instruction##_##operand)

static SourcePosition debug_position(Module *m, SourceIndex *index, uint32_t source, uint32_t line) {
    uint64_t number;
    const uint32_t *words = words_of(m, source);
    if (!m->ids[source].offset || !HAS_DEBUG_OPERAND(m, words, DebugSource, File) ||
        !constant_value(m, line, &number))
        return (SourcePosition){0};
    return (SourcePosition){file_of_string(m, &index->text, words[SHADER_DEBUG_INFO_DebugSource_File]),
                            (uint32_t)number};
}

static void add_mark(Module *m, SourceIndex *index, uint32_t offset, SourcePosition position) {
    if (position.file || (index->marks.count && index->marks.items[index->marks.count - 1].position.file))
        ARRAY_PUSH(m->arena, index->marks, (LineMark){offset, position});
}

static void note_declaration(Module *m, SourceIndex *index, const uint32_t *words) {
    SourcePosition position = debug_position(m, index, words[SHADER_DEBUG_INFO_DebugGlobalVariable_Source],
                                             words[SHADER_DEBUG_INFO_DebugGlobalVariable_Line]);
    if (!position.file) return;
    ARRAY_PUSH(m->arena, index->declarations, position);
    *word_map_at(m->arena, &index->declaration_of, words[SHADER_DEBUG_INFO_DebugGlobalVariable_Variable]) =
        index->declarations.count;
}

static void index_debug_instruction(Module *m, SourceIndex *index, const uint32_t *words, uint32_t offset) {
    if (HAS_DEBUG_OPERAND(m, words, DebugLine, LineStart))
        add_mark(m, index, offset,
                 debug_position(m, index, words[SHADER_DEBUG_INFO_DebugLine_Source],
                                words[SHADER_DEBUG_INFO_DebugLine_LineStart]));
    else if (is_debug_instruction(m, words, SHADER_DEBUG_INFO_DebugNoLine, OpExtInst_Instruction))
        add_mark(m, index, offset, (SourcePosition){0});
    else if (HAS_DEBUG_OPERAND(m, words, DebugSource, Text))
        add_file_text(m, &index->text, words[SHADER_DEBUG_INFO_DebugSource_File],
                      string_named(m, words[SHADER_DEBUG_INFO_DebugSource_Text]));
    else if (HAS_DEBUG_OPERAND(m, words, DebugSourceContinued, Text))
        continue_file_text(&index->text, string_named(m, words[SHADER_DEBUG_INFO_DebugSourceContinued_Text]));
    else if (HAS_DEBUG_OPERAND(m, words, DebugGlobalVariable, Variable))
        note_declaration(m, index, words);
}

static void index_instruction(Module *m, SourceIndex *index, const uint32_t *words, uint32_t offset) {
    uint32_t count = word_count_of(words);
    switch (opcode_of(words)) {
    case SpvOpSource:
        if (count > OpSource_Source)
            add_file_text(m, &index->text, words[OpSource_File], (const char *)&words[OpSource_Source]);
        break;
    case SpvOpSourceContinued:
        continue_file_text(&index->text, (const char *)&words[OpSourceContinued_ContinuedSource]);
        break;
    case SpvOpLine:
        add_mark(m, index, offset,
                 (SourcePosition){file_of_string(m, &index->text, words[OpLine_File]), words[OpLine_Line]});
        break;
    case SpvOpNoLine: add_mark(m, index, offset, (SourcePosition){0}); break;
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR: index_debug_instruction(m, index, words, offset); break;
    default:
        if (opcode_info(opcode_of(words))->section == SECTION_TERMINATOR)
            add_mark(m, index, offset + count, (SourcePosition){0});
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

// glslang records none with OpLine, and with the non-semantic set it may record the first use.
static SourcePosition find_declaration(Module *m, SourceIndex *index, const Variable *variable) {
    uint32_t found = word_map_get(&index->declaration_of, variable->id);
    SourcePosition recorded = found ? index->declarations.items[found - 1] : (SourcePosition){0};
    return find_glsl_declaration(m, &index->text, &index->glsl, variable, recorded);
}

static SourcePosition position_before(const SourceIndex *index, uint32_t offset) {
    uint32_t low = 0, high = index->marks.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (index->marks.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? index->marks.items[low - 1].position : (SourcePosition){0};
}

// The variable that the instruction declares or decorates.
static const Variable *variable_at(const Module *m, uint32_t offset) {
    Instruction instruction = instruction_at(m, offset);
    uint32_t id = instruction.opcode == SpvOpDecorate && instruction.count > 1 ? instruction.words[1]
                                                                               : instruction.result;
    return id < m->bound ? global_variable(m, id) : NULL;
}

static const char *file_name(Module *m, SourceIndex *index, uint32_t file) {
    uint32_t *number = word_map_at(m->arena, &index->name_of_file, file);
    if (!*number) {
        ARRAY_PUSH(m->arena, index->file_names,
                   shortened(m->arena, printable(m->arena, string_named(m, file)), LONGEST_LINE));
        *number = index->file_names.count;
    }
    return index->file_names.items[*number - 1];
}

SourceLine source_line_at(Module *m, uint32_t offset) {
    if (!m->has_strings) return (SourceLine){0};
    SourceIndex *index = source_index(m);
    const Variable *variable = variable_at(m, offset);
    SourcePosition position = variable ? find_declaration(m, index, variable) : (SourcePosition){0};
    if (!position.file) position = position_before(index, variable ? m->ids[variable->id].offset : offset);
    if (!position.file || !position.line) return (SourceLine){0};
    SourceLine found = {.file = file_name(m, index, position.file), .line = position.line};
    const TextLine *line = text_line_at(m, &index->text, position);
    if (line) {
        Text text = {.arena = m->arena};
        text_append_printable(&text, line->start, MIN(line->length, LONGEST_SHOWN_LINE));
        found.text = text_string(&text);
    }
    return found;
}
