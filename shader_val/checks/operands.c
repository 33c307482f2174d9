// The messages of the signature tables, and the rules that hold for the operands of any instruction.
#include "operands_hooks.h"
#include "operands_rules.h"
#include "shader_val/checks/dispatch.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/damage.h"
#include "shader_val/module/debug_info.h"

bool run_strict_rows(Module *m, const Instruction *instruction, Hook *rows) {
    m->is_in_strict_row = true;
    rows(m, instruction);
    m->is_in_strict_row = false;
    return true;
}

static const Rule *unless_strict(const Module *m, const Rule *rule) {
    return m->is_in_strict_row ? &rule_operands_by_specification : rule;
}

bool have_equal_open_count(Module *m, const Instruction *instruction, const Type *a, const Type *b) {
    if (!(a->kind & KIND_VECTOR && b->kind & KIND_VECTOR)) return a->count == b->count;
    if (m->is_in_strict_row) return true;
    const Type *open = a->count ? b : a, *other = a->count ? a : b;
    if (open->opcode == SpvOpTypeVector) return true;
    if (other->opcode != SpvOpTypeVector)
        return require_equal_constants(m, instruction, open->words[OpTypeVectorIdEXT_ComponentCount],
                                       other->words[OpTypeVectorIdEXT_ComponentCount], &rule_operand_type,
                                       "the vector lengths");
    return require_constant(m, instruction, open->words[OpTypeVectorIdEXT_ComponentCount],
                            (ConstantRule){.rule = &rule_operand_type,
                                           .what = "the vector length",
                                           .least = other->count,
                                           .most = other->count});
}

static const char *related_note(Module *m, const Type *related) {
    return related && related != &no_type ? arena_printf(m->arena, " (`%s`)", type_name(m, related)) : "";
}

bool fail_result_type(Module *m, const Instruction *instruction, const char *wanted, const Type *related) {
    if (report(m,
               AT(instruction, unless_strict(m, &rule_result_type),
                  .is_harmless = is_arithmetic_on_numbers(m, instruction)),
               "the result of %s has type `%s`, but must be %s%s", instruction_name(m, instruction),
               type_name(m, instruction->type), wanted, related_note(m, related)))
        return true;
    poison_result(m, instruction);
    return false;
}

static const OperandList *operands_of(Module *m, const Instruction *instruction) {
    OperandList *list = &module_lookups(m)->operands;
    read_operands(m, instruction, list);
    return list;
}

static bool has_operand_of_result_type(Module *m, const Instruction *instruction) {
    const OperandList *list = operands_of(m, instruction);
    EACH (const Operand, operand, list->items, list->count)
        if (is_id_operand(operand) && operand_type(m, instruction, operand->word) == instruction->type)
            return true;
    return false;
}

bool fail_operand_type(Module *m, const Instruction *instruction, uint32_t word, const char *wanted,
                       const Type *related) {

    const Id *id = operand_id(m, instruction, word);
    const char *found =
        id->flags & ID_TYPE    ? arena_printf(m->arena, "is the type `%s`", type_name(m, id->declared))
        : id->type == &no_type ? arena_printf(m->arena, "is an %s", opcode_name(id->opcode))
                               : arena_printf(m->arena, "has type `%s`", type_name(m, id->type));
    if (report(m,
               AT(instruction, unless_strict(m, &rule_operand_type),
                  .is_harmless = is_arithmetic_on_numbers(m, instruction)),
               "%s of %s %s, but must be %s%s", operand_name(m, instruction, word),
               instruction_name(m, instruction), found, wanted, related_note(m, related)))
        return true;
    // If no operand agrees with the result type, that is more likely to be the fault.
    if (related == instruction->type && !has_operand_of_result_type(m, instruction))
        poison_result(m, instruction);
    return false;
}

bool note_strict_operand_type(Module *m, const Instruction *instruction, uint32_t word, const char *wanted,
                              const Type *related) {
    bool was_in_strict_row = m->is_in_strict_row;
    m->is_in_strict_row = true;
    fail_operand_type(m, instruction, word, wanted, related);
    m->is_in_strict_row = was_in_strict_row;
    return true;
}

static COLD bool fail_constancy(Module *m, const Instruction *instruction, uint32_t word,
                                const char *wanted) {
    return report(m, AT(instruction, unless_strict(m, &rule_operand_not_constant)),
                  "%s of %s comes from %s, but must be %s", operand_name(m, instruction, word),
                  instruction_name(m, instruction), opcode_name(operand_id(m, instruction, word)->opcode),
                  wanted);
}

bool require_const_operand(Module *m, const Instruction *instruction, uint32_t word) {
    return operand_id(m, instruction, word)->flags & ID_CONSTANT ||
           fail_constancy(m, instruction, word, "a constant");
}

bool require_fixed_operand(Module *m, const Instruction *instruction, uint32_t word) {
    return (operand_id(m, instruction, word)->flags & (ID_CONSTANT | ID_SPEC_CONSTANT)) == ID_CONSTANT ||
           fail_constancy(m, instruction, word, "a constant that cannot be specialized");
}

uint32_t word_with_flag(Module *m, const Instruction *instruction, uint32_t flag) {
    const OperandList *list = operands_of(m, instruction);
    EACH (const Operand, operand, list->items, list->count)
        if (is_id_operand(operand) && operand_id(m, instruction, operand->word)->flags & flag)
            return operand->word;
    return 0;
}

bool check_operands_are_values(Module *m, const Instruction *instruction) {
    uint32_t word = word_with_flag(m, instruction, ID_NOT_VALUE);
    return !word ||
           report(m, AT(instruction, &rule_operand_not_value), "%s is an %s, but %s of %s must be a value",
                  id_name(m, instruction->words[word]), opcode_name(operand_id(m, instruction, word)->opcode),
                  operand_name(m, instruction, word), instruction_name(m, instruction));
}

bool check_non_semantic_use(Module *m, const Instruction *instruction) {
    if (m->ids[instruction->result].flags & ID_NON_SEMANTIC) return true;
    uint32_t word = word_with_flag(m, instruction, ID_NON_SEMANTIC);
    return !word || report(m, AT(instruction, &rule_non_semantic_use), "%s uses %s, which is non-semantic",
                           instruction_name(m, instruction), id_name(m, instruction->words[word]));
}

bool check_extended_instruction(Module *m, const Instruction *instruction) {
    const ExtendedChecks *set = &extended_checks[extended_set(m, instruction->words)];
    uint32_t number = instruction->words[OpExtInst_Instruction];
    return number >= set->count || !set->checks[number] || set->checks[number](m, instruction);
}

bool check_has_forward_reference(Module *m, const Instruction *instruction) {
    const OperandList *list = operands_of(m, instruction);
    EACH (const Operand, operand, list->items, list->count)
        if (is_id_operand(operand) &&
            operand_id(m, instruction, operand->word)->offset >= offset_of(m, instruction))
            return true;
    return report(m, AT(instruction, &rule_forward_reference_missing),
                  "the instruction names no later id, so it must be an OpExtInst");
}
