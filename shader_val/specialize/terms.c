#include "shader_val/specialize/terms.h"

static FoldValue pushed_value(const TermInputs *inputs, const Term *term) {
    uint32_t offset = (uint32_t)term->value, size = term->width / 8;
    if (push_word_mask(offset, size) & ~inputs->push_words) return (FoldValue){.width = term->width};
    uint64_t bits = 0;
    while (size--) bits = bits << 8 | inputs->push_bytes[offset + size];
    return (FoldValue){bits, term->width, true};
}

// One operand can decide these, whatever the other is.
static FoldValue logical_value(const TermInputs *inputs, const Term *term) {
    uint64_t decisive = term->opcode == SpvOpLogicalOr;
    FoldValue first = fold_term(inputs, term->operands[0]);
    if (first.is_known && first.bits == decisive) return first;
    FoldValue second = fold_term(inputs, term->operands[1]);
    return first.is_known || (second.is_known && second.bits == decisive) ? second : first;
}

FoldValue fold_term(const TermInputs *inputs, uint32_t index) {
    const Term *term = &inputs->terms[index];
    switch (term->opcode) {
    case SpvOpUndef: return (FoldValue){.width = term->width};
    case SpvOpConstant: return (FoldValue){term->value, term->width, true};
    case SpvOpLoad: return pushed_value(inputs, term);
    case SpvOpVariable: return (FoldValue){0, term->width, inputs->is_first_invocation};
    case SpvOpSpecConstant:
        return (FoldValue){inputs->specialization->values[term->value], term->width,
                           inputs->specialization->is_known[term->value]};
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr: return logical_value(inputs, term);
    default: break;
    }
    FoldValue operands[COUNT_OF(term->operands)] = {{0}};
    for (uint32_t i = 0, count = fold_operand_count(term->opcode); i < count; i++)
        operands[i] = fold_term(inputs, term->operands[i]);
    return fold_operation(term->opcode, term->width, operands);
}
