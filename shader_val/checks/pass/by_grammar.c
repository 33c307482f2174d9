// Reads any instruction by the grammar, and reports what is wrong with its form.
#include "shader_val/checks/pass/entering.h"
#include "shader_val/module/unchecked.h"
#include "structure_rules.h"

static uint32_t use_any_id(Module *m, const Instruction *instruction, uint32_t word) {
    return use_id(m, instruction, opcode_info(instruction->opcode), word);
}

static bool is_unknown_value_excused(Module *m, const Instruction *instruction, const Operand *operand) {
    uint32_t token_class = operand->kind;
    if (token_class == OPERAND_LiteralSpecConstantOpInteger) token_class = TOKEN_OPCODE;
    if (token_class == OPERAND_LiteralExtInstInteger)
        token_class = TOKEN_OF_SET + extended_set(m, instruction->words);
    return excuse_token(m, instruction, token_class, instruction->words[operand->word]);
}

static bool is_poison(const Module *m, uint32_t id) {
    return id < m->bound && m->ids[id].flags & ID_POISON;
}

static COLD void report_operand_fault(Module *m, const Instruction *instruction, OperandFault fault) {
    const Operand *culprit = &m->decoder->operands.culprit;
    const uint32_t *words = instruction->words;
    const char *name = opcode_name(instruction->opcode);
    switch (fault) {
    case OPERANDS_MISSING:
        report(m, AT(instruction, &rule_operand_count), "%s ends before its %s operand", name, culprit->name);
        break;
    case OPERANDS_EXCESS:
        if (excuse_token(m, instruction, TOKEN_LONGER_OPCODE, instruction->opcode)) break;
        report(m, AT(instruction, &rule_operand_count), "%s has %u words, but its operands end after %u",
               name, instruction->count, culprit->word);
        break;
    case OPERANDS_OPEN_STRING:
        report(m, AT(instruction, &rule_operand_count), "a string of %s has no terminating zero", name);
        break;
    case OPERANDS_UNKNOWN_VALUE:
        if (!is_unknown_value_excused(m, instruction, culprit))
            report(m, AT(instruction, &rule_unknown_token), "%u is no valid %s", words[culprit->word],
                   culprit->name);
        break;
    case OPERANDS_NOT_A_SET:
        if (!is_poison(m, words[OpExtInst_Set]))
            report(m, AT(instruction, &rule_unknown_instruction_set),
                   "%s is not the result of an OpExtInstImport", id_name(m, words[OpExtInst_Set]));
        break;
    default:
        if (!is_poison(m, words[1]))
            report(m, AT(instruction, &rule_literal_number),
                   "the literal of %s takes its type from %s, which is no %s", name, id_name(m, words[1]),
                   instruction->opcode == SpvOpSwitch ? "integer" : "scalar number");
    }
}

static void check_literal(Module *m, const Instruction *instruction, const Operand *operand) {
    uint32_t used_bits = operand->type->width % 32,
             top = instruction->words[operand->word + operand->length - 1];
    if (!used_bits) return;
    bool is_negative = operand->type->kind == KIND_SINT && top >> (used_bits - 1) & 1;
    if ((is_negative ? ~top : top) >> used_bits)
        report(m, AT(instruction, &rule_literal_number), "literal 0x%08x is not a %u-bit value %s to 32 bits",
               top, operand->type->width,
               operand->type->kind == KIND_SINT ? "sign-extended" : "zero-extended");
}

static inline void require_token(Module *m, const Instruction *instruction, OperandKind kind,
                                 const Token *token) {
    if (token && !m->decoder->is_met[token->requirement])
        check_operand_requirement(m, instruction, kind, token);
}

// Returns the flags of the ids.
static uint32_t use_operands(Module *m, const Instruction *instruction) {
    OperandList *list = &m->decoder->operands;
    OperandFault fault = read_operands(m, instruction, list);
    if (UNLIKELY(fault)) {
        report_operand_fault(m, instruction, fault);
        return IS_UNREADABLE;
    }
    uint32_t flags = 0;
    EACH (const Operand, operand, list->items, list->count) {
        switch (operand_kinds[operand->kind].category) {
        case CATEGORY_ID: flags |= use_any_id(m, instruction, operand->word); break;
        case CATEGORY_ENUM: require_token(m, instruction, operand->kind, operand->token); break;
        case CATEGORY_MASK:
            for (uint32_t bits = instruction->words[operand->word]; bits; bits &= bits - 1)
                require_token(m, instruction, operand->kind, find_enumerant(operand->kind, bits & -bits));
            break;
        default:
            if (operand->kind == OPERAND_LiteralContextDependentNumber)
                check_literal(m, instruction, operand);
            if (operand->kind == OPERAND_LiteralExtInstInteger)
                require_token(m, instruction, operand->kind, operand->token);
        }
    }
    return flags;
}

// Returns the flags that the instruction inherits.
static uint32_t use_result_type(Module *m, Instruction *instruction) {
    uint32_t flags = use_any_id(m, instruction, 1);
    if (LIKELY((flags & (ID_TYPE | ID_POISON)) == ID_TYPE)) {
        instruction->type = operand_id(m, instruction, 1)->declared;
        return instruction->type->value_flags;
    }
    if (!(flags & UNCHECKABLE))
        report(m, AT(instruction, &rule_not_a_type), "the result type %s is not a type",
               id_name(m, instruction->words[1]));
    return ID_POISON | (flags & IS_UNREADABLE);
}

static uint32_t claim_result(Module *m, Instruction *instruction, uint32_t number) {
    if (UNLIKELY(number == 0 || number >= m->bound)) {
        report_bad_id(m, instruction, number);
        return IS_UNREADABLE;
    }
    if (UNLIKELY(m->ids[number].offset)) {
        report(m, AT(instruction, &rule_id_redefined), "%s is defined at word %u already", id_name(m, number),
               m->ids[number].offset);
        m->is_incomplete = true;
        return IS_UNREADABLE;
    }
    instruction->result = number;
    return 0;
}

bool decode_by_grammar(Module *m, Instruction *instruction) {
    const uint32_t *words = instruction->words;
    instruction->type = &no_type;
    instruction->result = 0;
    uint32_t index = opcode_index(instruction->opcode), flags = 0;
    const OpcodeInfo *info = &opcode_infos[index];
    for (uint32_t word = 1; m->original_ids && word < MIN(info->first_operand, instruction->count); word++)
        renumber_id(m, &words[word]);
    if (instruction->count >= info->first_operand) {
        if (info->flags & OPCODE_HAS_TYPE) flags = use_result_type(m, instruction);
        if (info->flags & OPCODE_HAS_RESULT)
            flags |= claim_result(m, instruction, words[info->first_operand - 1]);
    }
    if (index) {
        flags |= use_operands(m, instruction);
    } else {
        if (!excuse_token(m, instruction, TOKEN_OPCODE, instruction->opcode))
            report(m, AT(instruction, &rule_unknown_token), "%u is no valid opcode", instruction->opcode);
        flags = IS_UNREADABLE;
    }
    return enter_instruction(m, instruction, (Opcode){instruction->opcode, info, opcode_checks[index]}, flags,
                             false);
}
