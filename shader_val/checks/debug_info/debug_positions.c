// The lines and columns in debug information, against the source text that the module embeds.
#include "debug_info_hooks.h"
#include "debug_info_rules.h"
#include "shader_val/checks/debug_info/origins.h"

typedef struct SourceExtent {
    uint32_t first_line, line_count; // in SourceExtents.line_lengths
    bool is_line_open;               // the last line has no line break yet
    bool is_open_ended;              // not measured, or #line makes positions differ from those in the text
} SourceExtent;

typedef struct SourceExtents {
    ARRAY(SourceExtent) sources;
    WordMap source_of; // from the id of a DebugSource, counted from 1
    WordArray line_lengths;
    uint64_t measured_words;
} SourceExtents;

static void measure_lines(Module *m, SourceExtent *source, const char *text) {
    WordArray *lengths = &m->source_extents->line_lengths;
    source->is_open_ended |= strstr(text, "#line") != NULL;
    while (*text) {
        size_t length = strcspn(text, "\n");
        if (!source->is_line_open) ARRAY_PUSH(m->arena, *lengths, 0);
        source->is_line_open = !text[length];
        lengths->items[lengths->count - 1] += (uint32_t)length - (length && text[length - 1] == '\r');
        text += length + !source->is_line_open;
    }
    source->line_count = lengths->count - source->first_line;
}

bool note_source_text(Module *m, const Instruction *instruction) {
    if (!m->source_extents) m->source_extents = ARENA_NEW(m->arena, SourceExtents, 1);
    SourceExtents *extents = m->source_extents;
    bool starts_source = instruction->words[OpExtInst_Instruction] == SHADER_DEBUG_INFO_DebugSource;
    if (starts_source) {
        ARRAY_PUSH(m->arena, extents->sources, (SourceExtent){.first_line = extents->line_lengths.count});
        *word_map_at(m->arena, &extents->source_of, instruction->result) = extents->sources.count;
    }
    uint32_t text_word =
        starts_source ? SHADER_DEBUG_INFO_DebugSource_Text : SHADER_DEBUG_INFO_DebugSourceContinued_Text;
    if (!extents->sources.count || text_word >= instruction->count) return true;
    SourceExtent *source = &extents->sources.items[extents->sources.count - 1];
    // Many sources may name one long string, and the work must stay in proportion to the module.
    extents->measured_words += word_count_of(words_of(m, instruction->words[text_word]));
    if (extents->measured_words > 4 * (uint64_t)m->word_count)
        source->is_open_ended = true;
    else
        measure_lines(m, source, string_operand(m, instruction, text_word));
    return true;
}

// The older set has literals where the newer has constants.
static uint32_t position_operand(const Module *m, const Instruction *instruction, uint32_t word) {
    return extended_set(m, instruction->words) == SET_OPENCL_DEBUG_INFO
               ? instruction->words[word]
               : number_operand(m, instruction, word);
}

// The line and the column are in those words. Line 0 stands for no line.
static bool check_position(Module *m, const Instruction *instruction, uint32_t source_word,
                           uint32_t line_word, uint32_t column_word) {
    const SourceExtents *extents = m->source_extents;
    if (!extents || !extents->line_lengths.count) return true;
    uint32_t number = word_map_get(&extents->source_of, instruction->words[source_word]);
    uint32_t line = position_operand(m, instruction, line_word),
             column = position_operand(m, instruction, column_word);
    const SourceExtent *source = number ? &extents->sources.items[number - 1] : NULL;
    if (!source || !source->line_count || source->is_open_ended || !line) return true;
    if (line > source->line_count)
        return report(m, AT(instruction, &rule_debug_position),
                      "%s of %s is %u, but the source text ends with line %u",
                      operand_name(m, instruction, line_word), instruction_name(m, instruction), line,
                      source->line_count);
    uint32_t length = extents->line_lengths.items[source->first_line + line - 1];
    return column <= length + 1 || report(m, AT(instruction, &rule_debug_position),
                                          "%s of %s is %u, but line %u of the source text has %u bytes",
                                          operand_name(m, instruction, column_word),
                                          instruction_name(m, instruction), column, line, length);
}

bool check_declared_position(Module *m, const Instruction *instruction) {
    uint32_t number = instruction->words[OpExtInst_Instruction];
    uint32_t word = number == SHADER_DEBUG_INFO_DebugLexicalBlock ? SHADER_DEBUG_INFO_DebugLexicalBlock_Source
                    : number == SHADER_DEBUG_INFO_DebugTypeTemplateParameter
                        ? SHADER_DEBUG_INFO_DebugTypeTemplateParameter_Source
                        : SHADER_DEBUG_INFO_DebugFunction_Source;
    return check_position(m, instruction, word, word + 1, word + 2);
}

bool check_line_range(Module *m, const Instruction *instruction) {
    enum { SOURCE = SHADER_DEBUG_INFO_DebugLine_Source, FIRST_LINE, LAST_LINE, FIRST_COLUMN, LAST_COLUMN };
    uint32_t first = number_operand(m, instruction, FIRST_LINE),
             last = number_operand(m, instruction, LAST_LINE);
    uint32_t from = number_operand(m, instruction, FIRST_COLUMN),
             to = number_operand(m, instruction, LAST_COLUMN);
    if (!first)
        return report(m, AT(instruction, &rule_debug_position),
                      "DebugLine starts at line 0, but lines count from 1");
    if (pair_key(last, to) < pair_key(first, from))
        return report(m, AT(instruction, &rule_debug_position),
                      "DebugLine ends at %u:%u, before its start at %u:%u", last, to, first, from);
    return check_position(m, instruction, SOURCE, LAST_LINE, LAST_COLUMN) &&
           (first == last || check_position(m, instruction, SOURCE, FIRST_LINE, FIRST_COLUMN));
}
