// A short cut past read_operands for the usual forms of an instruction. It has no effects, and gives up on
// all that might be a fault, so the verdicts and messages are read_operands's alone.
#pragma once

#include "shader_val/module/decoder.h"

enum { MOST_QUICK_WORDS = 63 };

// Returns the word after the operand, or 0 to give up. An enumerant's own operands come back in `inner`.
static ALWAYS_INLINE uint32_t skip_plain_operand(const Module *m, const Instruction *instruction,
                                                 const OperandSpec *spec, uint32_t word,
                                                 const Token **inner) {
    uint32_t kind = spec->kind, value = instruction->words[word];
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
        if (spec->category == CATEGORY_MASK && !value) return word + 1;
        if (spec->category < CATEGORY_ENUM) return 0;
        token = find_enumerant(kind, value);
    }
    if (!token || !m->decoder->is_met[token->requirement]) return 0;
    if (token->operand_count || kind == OPERAND_LiteralExtInstInteger) *inner = token;
    return word + 1;
}

// Sets bit n of `ids` if word n is an id. Returns the next word, or 0 to give up. It stops at an enumerant
// that has operands, which can take the place of the rest only if that is optional.
static ALWAYS_INLINE uint32_t skip_plain_operands(const Module *m, const Instruction *instruction,
                                                  const OperandSpec *specs, uint32_t spec_count,
                                                  uint32_t word, uint64_t *ids, const Token **inner) {
#pragma GCC unroll 3
    for (uint32_t i = 0; i < spec_count; i++) {
        if (word == instruction->count) return specs[i].quantity == QUANTITY_ONE ? 0 : word;
        do {
            if (specs[i].kind == OPERAND_PairIdRefIdRef && word + 1 < instruction->count) {
                *ids |= (uint64_t)3 << word;
                word += 2;
            } else if (specs[i].category == CATEGORY_ID) {
                *ids |= (uint64_t)1 << word++;
            } else {
                word = skip_plain_operand(m, instruction, &specs[i], word, inner);
                if (*inner) return i + 1 < spec_count && specs[i + 1].quantity == QUANTITY_ONE ? 0 : word;
                if (!word) return 0;
            }
        } while (specs[i].quantity == QUANTITY_REPEATED && word < instruction->count);
    }
    return word;
}

static NOINLINE uint32_t skip_inner_operands(const Module *m, const Instruction *instruction,
                                             const Token *inner, uint32_t word, uint64_t *ids) {
    while (inner && word) {
        const Token *token = inner;
        inner = NULL;
        word = skip_plain_operands(m, instruction, token->operands, token->operand_count, word, ids, &inner);
    }
    return word;
}

// All that the grammar says of an opcode.
typedef struct OpcodeFacts {
    uint32_t index, operand_count;
    const OpcodeInfo *info;
    const OperandSpec *operands;
} OpcodeFacts;

static ALWAYS_INLINE bool find_ids_quickly(const Module *m, const Instruction *instruction, OpcodeFacts facts,
                                           uint64_t *ids) {
    uint32_t word = facts.info->first_operand;
    if (instruction->count > MOST_QUICK_WORDS || instruction->count < word) return false;
    const Token *inner = NULL;
    word = skip_plain_operands(m, instruction, facts.operands, facts.operand_count, word, ids, &inner);
    if (!inner) return word == instruction->count;
    // Such as the number of a Location or an Offset.
    if (word && inner->operand_count == 1 && inner->operands->kind == OPERAND_LiteralInteger &&
        word + 1 == instruction->count)
        return true;
    return skip_inner_operands(m, instruction, inner, word, ids) == instruction->count;
}
