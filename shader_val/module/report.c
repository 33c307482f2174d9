#include "shader_val/module/report.h"

#include "shader_val/module/damage.h"
#include "shader_val/module/debug_info.h"
#include "shader_val/module/decoder.h"
#include "shader_val/module/disassemble.h"
#include "shader_val/module/unchecked.h"
#include "structure_rules.h"

static bool is_repeat(Module *m, const ModuleFault *fault) {
    uint32_t cause = (uint32_t)(uintptr_t)fault->rule ^ fault->vuid << 16;
    return (*word_map_at(m->arena, &module_lookups(m)->reported, pair_key(fault->offset, cause)))++;
}

static const Function *function_around(const Module *m, uint32_t offset) {
    uint32_t low = 0, high = m->functions.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(m->functions.items[middle].offset <= offset ? &low : &high) = middle;
    }
    return low ? &m->functions.items[low] : NULL;
}

// A block without an instance name is known by its type's.
static const char *name_or_block_name(Module *m, uint32_t id) {
    const char *name = debug_name(m, id);
    const Variable *variable = id < m->bound ? global_variable(m, id) : NULL;
    return !name && variable ? debug_name(m, variable->type->innermost->id) : name;
}

// The function around the instruction, or else what the instruction declares or decorates.
static const char *subject_of(Module *m, const Instruction *instruction, uint32_t offset) {
    const Function *function = function_around(m, offset);
    uint32_t id = function ? function->id : instruction->result;
    if (!id && instruction->count > 1 && opcode_info(instruction->opcode)->section == SECTION_ANNOTATION)
        id = instruction->words[1];
    const char *name = id ? name_or_block_name(m, id) : NULL;
    return name ? abridged(m->arena, name) : NULL;
}

static void locate(Module *m, const ModuleFault *fault, Finding *finding) {
    finding->word_offset = fault->instruction ? offset_of(m, fault->instruction) : fault->offset;
    if (!finding->word_offset || fault->is_unreadable) return;
    Instruction instruction = fault->instruction ? *fault->instruction : instruction_at(m, fault->offset);
    if (m->spec_operation && instruction.words == m->spec_operation->words + 1) {
        instruction = *m->spec_operation;
        finding->word_offset--;
    }
    finding->instruction = disassemble(m, &instruction);
    finding->source = source_line_at(m, finding->word_offset);
    finding->subject = subject_of(m, &instruction, finding->word_offset);
}

static Finding as_possible_fault(Module *m, const Finding *finding) {
    const char *help = arena_printf(m->arena, "this breaks the rule %s, unless %s allows it",
                                    finding->rule->name, m->unchecked);
    return findings_classify(
        m->findings, &(Finding){.rule = &rule_possible_fault, .detail = finding->detail, .help = help});
}

bool report(Module *m, const ModuleFault *fault, const char *format, ...) {
    if (fault->once && is_repeat(m, fault)) return fault->is_strict;
    Certainty certainty = m->unchecked ? certainty_of(m, fault) : FAULT_CERTAIN;
    Findings *findings = m->findings;
    Finding finding = findings_classify(
        findings, &(Finding){.rule = fault->rule,
                             .vuid = m->is_vulkan ? rule_vuid_numbered(fault->rule, fault->vuid) : NULL,
                             .is_strict = fault->is_strict || m->is_in_strict_row,
                             .detail = fault->detail,
                             .help = fault->help});
    bool is_harmless = !is_damaging(m, fault);
    if (fault->rule->kind == RULE_ERROR && !finding.is_strict) {
        m->has_error = true;
        m->is_damaged |= !is_harmless || certainty != FAULT_CERTAIN;
    }
    if (certainty == FAULT_UNLIKELY) return fault->is_strict;
    if (certainty == FAULT_POSSIBLE) finding = as_possible_fault(m, &finding);
    bool is_ignored = findings_ignores(findings, &finding);
    if (!is_ignored && (fault->is_strict || !findings_would_drop(findings, finding.rule)))
        locate(m, fault, &finding);
    va_list arguments;
    va_start(arguments, format);
    findings_vadd(findings, &finding, format, arguments);
    va_end(arguments);
    if (findings->error_count >= FINDINGS_LIMIT && findings->dropped_count) m->decoder->must_stop = true;
    return fault->is_strict || (is_ignored && is_harmless && (finding.vuid || fault->is_harmless));
}

const char *id_name(Module *m, uint32_t id) {
    const char *name = name_or_block_name(m, id);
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
    if (is_extended && instruction->count > OpExtInst_Instruction && words[OpExtInst_Set] < m->bound &&
        m->ids[words[OpExtInst_Set]].opcode == SpvOpExtInstImport &&
        m->ids[words[OpExtInst_Set]].root < SET_COUNT)
        token = find_extended_instruction(extended_set(m, words), words[OpExtInst_Instruction]);
    return token ? token->name : opcode_name(instruction->opcode);
}
