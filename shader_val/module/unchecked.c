#include "shader_val/module/unchecked.h"

#include "shader_val/module/decoder.h"
#include "shader_val/module/disassemble.h"
#include "structure_rules.h"

void note_unchecked(Module *m, uint32_t offset, const char *what) {
    if (m->unchecked) return;
    m->unchecked = what;
    report(m,
           AT_OFFSET(offset, &rule_newer_extension, .is_unreadable = true,
                     .help = "a newer Tenon, or one built with a newer SDK, may know it"),
           "the module is not checked in full: it uses %s, which this build of Tenon does not know", what);
}

// Of a mask, the first unknown bit decides.
static uint32_t unknown_part(uint32_t token_class, uint32_t value) {
    if (token_class >= OPERAND_KIND_COUNT || operand_kinds[token_class].category != CATEGORY_MASK)
        return value;
    while (value && find_enumerant(token_class, value & -value)) value &= value - 1;
    return value & -value;
}

static const char *token_phrase(Module *m, uint32_t token_class, uint32_t value) {
    const char *name = unchecked_token_name(token_class, unknown_part(token_class, value));
    // A new source language comes with no extension.
    if (!name && token_class == OPERAND_SourceLanguage)
        return arena_printf(m->arena, "source language %u", value);
    if (!name) return NULL;
    if (token_class == TOKEN_OPCODE) return arena_printf(m->arena, "Op%s", name);
    if (token_class == TOKEN_LONGER_OPCODE) return arena_printf(m->arena, "a later operand of Op%s", name);
    return arena_printf(
        m->arena, "the %s %s",
        token_class >= TOKEN_OF_SET ? "extended instruction" : operand_kinds[token_class].name, name);
}

bool excuse_token(Module *m, const Instruction *instruction, uint32_t token_class, uint32_t value) {
    const char *phrase = m->unchecked ? NULL : token_phrase(m, token_class, value);
    if (phrase) note_unchecked(m, offset_of(m, instruction), phrase);
    // Nothing refers to a capability's declaration, so no check misses it.
    if (m->unchecked && instruction->opcode != SpvOpCapability) m->has_error = m->is_damaged = true;
    return m->unchecked;
}

bool excuse_instruction_set(Module *m, const Instruction *import, const char *name) {
    // A grammar does not say by which name its set is imported.
    if (HEADERS_HAVE_UNKNOWN_SETS)
        note_unchecked(m, offset_of(m, import),
                       arena_printf(m->arena, "the instruction set `%s`", abridged(m->arena, name)));
    if (m->unchecked) m->has_error = m->is_damaged = true;
    return m->unchecked;
}

static bool is_among(const Rule *rule, const Rule *const *rules, size_t count) {
    while (count && rules[count - 1] != rule) count--;
    return count;
}

// Extensions give these instructions new types to work on, but no new rules for the old types.
static bool has_settled_rules(uint32_t opcode) {
    return (opcode >= SpvOpSNegate && opcode <= SpvOpBitCount && opcode != SpvOpSelect) ||
           opcode == SpvOpReturn || opcode == SpvOpBranch || opcode == SpvOpBranchConditional ||
           opcode == SpvOpSwitch || opcode == SpvOpSelectionMerge;
}

// Extensions have moved values out of blocks, but never the instructions that frame a module or a function.
// An instruction that cannot be read may open a region of its own, as a graph does.
static bool has_settled_place(const Module *m, uint32_t opcode) {
    Section section = opcode_info(opcode)->section;
    if (m->decoder->unreadable.count) return false;
    return section <= SECTION_GLOBAL || section == SECTION_TERMINATOR || opcode == SpvOpNop ||
           opcode == SpvOpFunction || opcode == SpvOpFunctionParameter || opcode == SpvOpLabel ||
           opcode == SpvOpFunctionEnd;
}

Certainty certainty_of(const Module *m, const ModuleFault *fault) {
    static const Rule *const of_framing[] = {
        &rule_truncated,    &rule_zero_word_count,      &rule_id_bound,        &rule_id_undefined,
        &rule_id_redefined, &rule_id_of_other_function, &rule_kernel_in_vulkan};
    static const Rule *const of_enabling[] = {&rule_capability_not_declared, &rule_extension_not_declared,
                                              &rule_not_in_version};
    if (fault->rule->kind != RULE_ERROR && fault->rule->kind != RULE_STRICT) return FAULT_CERTAIN;
    if (is_among(fault->rule, of_framing, COUNT_OF(of_framing))) return FAULT_CERTAIN;
    if (is_among(fault->rule, of_enabling, COUNT_OF(of_enabling))) return FAULT_UNLIKELY;
    uint32_t opcode = fault->instruction ? fault->instruction->opcode
                      : fault->offset    ? opcode_of(m->words + fault->offset)
                                         : SpvOpNop;
    if (fault->rule == &rule_section_order || fault->rule == &rule_outside_block)
        return has_settled_place(m, opcode) ? FAULT_CERTAIN : FAULT_POSSIBLE;
    return has_settled_rules(opcode) ? FAULT_CERTAIN : FAULT_POSSIBLE;
}
