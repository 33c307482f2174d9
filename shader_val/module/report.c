#include "shader_val/module/report.h"

#include "shader_val/module/debug_info.h"
#include "shader_val/module/decoder.h"
#include "shader_val/module/disassemble.h"

static Finding *add_finding(Module *m, const Instruction *instruction, const Rule *rule, const char *format,
                            va_list arguments) {
    Finding *finding = findings_vadd(m->findings, rule, format, arguments);
    if (!m->is_vulkan) finding->vuid = NULL;
    if (m->findings->error_count >= FINDINGS_LIMIT && m->findings->dropped_count)
        m->decoder->must_stop = true;
    if (instruction && finding != &m->findings->discarded) {
        finding->word_offset = offset_of(m, instruction);
        finding->instruction = disassemble(m, instruction);
        finding->source = source_line_at(m, finding->word_offset);
    }
    strict_if(m, m->is_in_strict_row, finding);
    return finding;
}

Finding *report(Module *m, const Instruction *instruction, const Rule *rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = add_finding(m, instruction, rule, format, arguments);
    va_end(arguments);
    return finding;
}

Finding *report_at(Module *m, uint32_t offset, const Rule *rule, const char *format, ...) {
    Instruction instruction = instruction_at(m, offset);
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = add_finding(m, offset ? &instruction : NULL, rule, format, arguments);
    va_end(arguments);
    return finding;
}

bool fail(Module *m, const Instruction *instruction, const Rule *rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_finding(m, instruction, rule, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_as(Module *m, const Instruction *instruction, const Rule *rule, uint32_t number, const char *format,
             ...) {
    va_list arguments;
    va_start(arguments, format);
    finding_cite(add_finding(m, instruction, rule, format, arguments), m->is_vulkan ? number : 0);
    va_end(arguments);
    return false;
}

bool strict_if(Module *m, bool is_overlooked, Finding *finding) {
    if (is_overlooked) findings_make_strict(m->findings, finding);
    return is_overlooked;
}

const char *id_name(Module *m, uint32_t id) {
    const char *name = debug_name(m, id);
    // A block without an instance name is known by its type's.
    const Variable *variable = id < m->bound ? global_variable(m, id) : NULL;
    if (!name && variable) name = debug_name(m, variable->type->innermost->id);
    if (name) return arena_printf(m->arena, "`%s`", abridged(m->arena, name));
    return arena_printf(m->arena, "%%%u", original_id(m, id));
}

const char *member_name(Module *m, const Type *type, uint32_t member) {
    const char *name = type->id ? debug_member_name(m, type->id, member) : NULL;
    if (name) return arena_printf(m->arena, "member `%s`", abridged(m->arena, name));
    return arena_printf(m->arena, "member %u", member);
}

const char *entry_name(Module *m, const Entry *entry) {
    return arena_printf(m->arena, "`%s`", abridged(m->arena, entry->name));
}

const char *operand_name(Module *m, const Instruction *instruction, uint32_t word) {
    OperandList *list = &module_lookups(m)->operands;
    read_operands(m, instruction, list);
    EACH (const Operand, operand, list->items, list->count)
        if (operand->word == word) return operand->name;
    return word == 1 ? "Result Type" : "Result";
}

const char *instruction_name(const Module *m, const Instruction *instruction) {
    bool is_extended =
        instruction->opcode == SpvOpExtInst || instruction->opcode == SpvOpExtInstWithForwardRefsKHR;
    const uint32_t *words = instruction->words;
    const Token *token = NULL;
    if (is_extended && instruction->count > 4 && words[3] < m->bound &&
        m->ids[words[3]].opcode == SpvOpExtInstImport && m->ids[words[3]].root < SET_COUNT)
        token = find_extended_instruction(extended_set(m, words), words[4]);
    return token ? token->name : opcode_name(instruction->opcode);
}
