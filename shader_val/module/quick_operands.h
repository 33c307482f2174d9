// A short cut past read_operands for the usual forms of an instruction. It has no effects, and gives up on
// all that might be a fault, so the verdicts and messages are read_operands's alone.
#pragma once

#include "shader_val/module/decoder.h"

enum { MOST_QUICK_WORDS = 63 };

// Returns the word after the operand, or 0 to give up. An enumerant's own operands come back in `inner`.
static inline uint32_t skip_plain_operand(const Module *m, const Instruction *instruction, uint32_t kind,
                                          uint32_t word, const Token **inner) {
    uint32_t value = instruction->words[word];
    const Token *token;
    switch (kind) {
    case OPERAND_LiteralInteger: return word + 1;
    case OPERAND_LiteralContextDependentNumber:
        return instruction->type->width == 32 && instruction->type->kind & KIND_NUMBER ? word + 1 : 0;
    case OPERAND_LiteralString:
        for (; word < instruction->count; word++) {
            value = instruction->words[word];
            if ((value - 0x01010101) & ~value & 0x80808080) return word + 1;
        }
        return 0;
    case OPERAND_LiteralExtInstInteger:
        value = instruction->words[3];
        if (value >= m->bound || m->ids[value].opcode != SpvOpExtInstImport ||
            m->ids[value].flags & ID_POISON)
            return 0;
        token = find_extended_instruction(extended_set(m, instruction->words), instruction->words[word]);
        break;
    default:
        if (operand_kinds[kind].category == CATEGORY_MASK && !value) return word + 1;
        if (operand_kinds[kind].category < CATEGORY_ENUM) return 0;
        token = find_enumerant(kind, value);
    }
    if (!token || !m->decoder->is_met[token->requirement]) return 0;
    if (token->operand_count || kind == OPERAND_LiteralExtInstInteger) *inner = token;
    return word + 1;
}

// On success, bit n of `ids` is set if word n is an id operand.
static inline bool find_ids_quickly(const Module *m, const Instruction *instruction, uint32_t index,
                                    uint64_t *ids) {
    uint32_t word = opcode_infos[index].first_operand, count = instruction->count;
    const OperandSpec *spec = opcode_tokens[index].operands;
    uint32_t left = opcode_tokens[index].operand_count;
    if (count > MOST_QUICK_WORDS || count < word) return false;
    while (word < count) {
        if (!left) return false;
        const Token *inner = NULL;
        if (spec->kind == OPERAND_PairIdRefIdRef && word + 1 < count) {
            *ids |= (uint64_t)3 << word;
            word += 2;
        } else if (operand_kinds[spec->kind].category == CATEGORY_ID) {
            *ids |= (uint64_t)1 << word++;
        } else if (!(word = skip_plain_operand(m, instruction, spec->kind, word, &inner))) {
            return false;
        }
        if (inner) {
            // The enumerant's operands can take the place of the rest only if that is optional.
            if (left > 1 && spec[1].quantity == QUANTITY_ONE) return false;
            spec = inner->operands;
            left = inner->operand_count;
        } else if (spec->quantity != QUANTITY_REPEATED) {
            spec++;
            left--;
        }
    }
    return !left || spec->quantity != QUANTITY_ONE;
}
