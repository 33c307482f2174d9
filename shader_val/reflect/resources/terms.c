// Makes each distinct term once, and simplifies what is known already.
#include "shader_val/module/fold.h"
#include "shader_val/reflect/resources/walk.h"

#include <xxhash.h>

static const Term fixed[FIXED_TERM_COUNT] = {
    [TERM_UNKNOWN] = {.opcode = SpvOpUndef, .width = 1, .size = 1},
    [TERM_FALSE] = {.opcode = SpvOpConstant, .width = 1, .size = 1},
    [TERM_TRUE] = {.opcode = SpvOpConstant, .width = 1, .size = 1, .value = 1},
    [TERM_ZERO] = {.opcode = SpvOpConstant, .width = 64, .size = 1}};

static uint32_t add_term(Walk *walk, Term term) {
    if (term.size > TERM_SIZE_LIMIT || walk->terms.count == UINT16_MAX) return TERM_UNKNOWN;
    uint32_t *index = word_map_at(walk->m->arena, &walk->term_indexes, XXH3_64bits(&term, sizeof term) | 1);
    if (*index) return *index;
    *index = walk->terms.count;
    ARRAY_PUSH(walk->m->arena, walk->terms, term);
    return walk->terms.count - 1;
}

void start_terms(Walk *walk) {
    EACH (const Term, term, fixed, FIXED_TERM_COUNT) ARRAY_PUSH(walk->m->arena, walk->terms, *term);
}

uint32_t leaf_term(Walk *walk, SpvOp opcode, uint32_t width, uint64_t value) {
    if (opcode == SpvOpConstant) {
        value = truncate_bits(value, width);
        if (width == 1) return value ? TERM_TRUE : TERM_FALSE;
        if (width == 64 && !value) return TERM_ZERO;
    }
    uint8_t dependences = opcode == SpvOpLoad           ? DEPENDS_ON_PUSH
                          : opcode == SpvOpVariable     ? DEPENDS_ON_INVOCATION
                          : opcode == SpvOpSpecConstant ? DEPENDS_ON_SPECIALIZATION
                                                        : 0;
    return add_term(walk, (Term){.opcode = (uint16_t)opcode,
                                 .width = (uint8_t)width,
                                 .dependences = dependences,
                                 .size = 1,
                                 .value = value});
}

// ABSENT if there is no shorter form.
static uint32_t simplified(const Walk *walk, SpvOp opcode, uint32_t width, const uint32_t *operands) {
    uint32_t first = operands[0], second = operands[1];
    if (opcode == SpvOpLogicalAnd || opcode == SpvOpLogicalOr) {
        uint32_t decisive = opcode == SpvOpLogicalAnd ? TERM_FALSE : TERM_TRUE;
        uint32_t neutral = opcode == SpvOpLogicalAnd ? TERM_TRUE : TERM_FALSE;
        if (first == decisive || second == decisive) return decisive;
        return first == neutral ? second : second == neutral || first == second ? first : ABSENT;
    }
    if (first == TERM_UNKNOWN) return TERM_UNKNOWN;
    if (opcode == SpvOpSelect)
        return first == TERM_TRUE ? second : first == TERM_FALSE ? operands[2] : ABSENT;
    if (fold_operand_count(opcode) == 2 && second == TERM_UNKNOWN) return TERM_UNKNOWN;
    if (opcode == SpvOpUConvert || opcode == SpvOpSConvert)
        return walk->terms.items[first].width == width ? first : ABSENT;
    if (opcode == SpvOpIAdd) return first == TERM_ZERO ? second : second == TERM_ZERO ? first : ABSENT;
    return ABSENT;
}

uint32_t operation_term(Walk *walk, SpvOp opcode, uint32_t width, uint32_t first, uint32_t second,
                        uint32_t third) {
    const uint32_t operands[] = {first, second, third};
    uint32_t shorter = simplified(walk, opcode, width, operands);
    if (shorter != ABSENT) return shorter;
    Term term = {.opcode = (uint16_t)opcode, .width = (uint8_t)width, .size = 1};
    FoldValue values[COUNT_OF(operands)] = {{0}};
    for (uint32_t i = 0; i < fold_operand_count(opcode); i++) {
        const Term *operand = &walk->terms.items[operands[i]];
        term.operands[i] = (uint16_t)operands[i];
        term.size += operand->size;
        term.dependences |= operand->dependences;
        values[i] = (FoldValue){operand->value, operand->width, operand->opcode == SpvOpConstant};
    }
    if (term.dependences) return add_term(walk, term);
    FoldValue folded = fold_operation(opcode, width, values);
    return folded.is_known ? leaf_term(walk, SpvOpConstant, width, folded.bits) : TERM_UNKNOWN;
}

uint32_t of_last_iteration(Walk *walk, uint32_t term) {
    uint8_t width = walk->terms.items[term].width;
    Term zero = {.opcode = SpvOpConstant, .width = width, .dependences = DEPENDS_ON_ITERATION, .size = 1};
    return binary_term(walk, SpvOpIAdd, width, term, add_term(walk, zero));
}

typedef struct Copy {
    const Walk *walk;
    Term *terms;
    uint16_t *indexes;
    uint32_t count;
} Copy;

static void copy_term(Copy *copy, uint16_t *index) {
    if (*index < FIXED_TERM_COUNT) return;
    if (!copy->indexes[*index]) {
        Term term = copy->walk->terms.items[*index];
        for (uint32_t i = 0; i < fold_operand_count(term.opcode); i++) copy_term(copy, &term.operands[i]);
        copy->indexes[*index] = (uint16_t)copy->count;
        copy->terms[copy->count++] = term;
    }
    *index = copy->indexes[*index];
}

const Term *keep_terms(Walk *walk) {
    Copy copy = {.walk = walk,
                 .terms = ARENA_RAW(walk->m->arena, Term, walk->terms.count),
                 .indexes = ARENA_NEW(walk->m->arena, uint16_t, walk->terms.count),
                 .count = FIXED_TERM_COUNT};
    memcpy(copy.terms, walk->terms.items, FIXED_TERM_COUNT * sizeof(Term));
    ARRAY_EACH (ResourceAccess, access, walk->accesses) {
        copy_term(&copy, &access->runs);
        copy_term(&copy, &access->element);
        copy_term(&copy, &access->sampler_element);
        copy_term(&copy, &access->base);
    }
    return copy.count == FIXED_TERM_COUNT ? fixed : ARENA_COPY(walk->builder->keep, copy.terms, copy.count);
}
