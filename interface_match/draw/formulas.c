// Indexes, addresses and conditions, worked out from what was pushed.
#include "interface_match/draw/needs.h"
#include "interface_match/draw/wording.h"

static TermInputs inputs_of(const Stage *stage, const Invocation *invocation) {
    return (TermInputs){.terms = stage->entry->resource_accesses->terms,
                        .specialization = &stage->specialization,
                        .push_bytes = invocation->push_bytes,
                        .push_words = invocation->push_words};
}

bool evaluate_formula_slowly(const Formula *formula, const Stage *stage, const Invocation *invocation,
                             uint64_t *value) {
    TermInputs inputs = inputs_of(stage, invocation);
    FoldValue result = fold_term(&inputs, formula->term);
    *value = result.bits;
    return result.is_known;
}

bool make_formula(const Stage *stage, uint32_t index, Formula *formula) {
    const Term *term = &stage->entry->resource_accesses->terms[index];
    *formula = (Formula){.term = (uint16_t)index};
    if (term->opcode == SpvOpLoad && term->width >= 32 && term->value % 4 == 0) {
        formula->push_size = term->width / 8;
        formula->push_offset = (uint8_t)term->value;
    }
    if (term->dependences & DEPENDS_ON_PUSH) return true;
    bool is_known = evaluate_formula_slowly(formula, stage, &(Invocation){0}, &formula->constant);
    formula->term = TERM_UNKNOWN;
    return is_known;
}

Certainty certainty_of_access(const Stage *stage, const ResourceAccess *access,
                              const Invocation *invocation) {
    // Whether these stages run at all is up to the rays.
    const VkShaderStageFlags called = VK_SHADER_STAGE_ANY_HIT_BIT_KHR | VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR |
                                      VK_SHADER_STAGE_MISS_BIT_KHR | VK_SHADER_STAGE_INTERSECTION_BIT_KHR |
                                      VK_SHADER_STAGE_CALLABLE_BIT_KHR;
    if (!invocation->runs) return NEVER_RUNS;
    if (!access) return MAY_RUN;
    TermInputs inputs = inputs_of(stage, invocation);
    FoldValue runs = fold_term(&inputs, access->runs);
    if (runs.is_known && !runs.bits) return NEVER_RUNS;
    if (!runs.is_known && invocation->starts_at_zero) {
        inputs.is_first_invocation = true;
        runs = fold_term(&inputs, access->runs);
    }
    return runs.is_known && runs.bits && !(stage->kind & called) ? SURELY_RUNS : MAY_RUN;
}

static uint64_t words_read_by(const Term *terms, uint32_t index) {
    const Term *term = &terms[index];
    if (term->opcode == SpvOpLoad) return push_word_mask((uint32_t)term->value, term->width / 8);
    uint64_t words = 0;
    for (uint32_t i = 0; i < fold_operand_count(term->opcode); i++)
        words |= words_read_by(terms, term->operands[i]);
    return words;
}

uint64_t pushed_words_of(const Stage *stage, const Formula *formula) {
    return words_read_by(stage->entry->resource_accesses->terms, formula->term);
}

const char *describe_formula(Arena *arena, const Formula *formula, const Stage *stage) {
    if (formula->term == TERM_UNKNOWN) return "";
    return arena_printf(arena, ", which comes from the pushed %s",
                        describe_push_words(arena, stage, pushed_words_of(stage, formula)));
}
