// Picks the invocations to run. Code treats the ends of a workgroup and of its rows on their own, steps by
// powers of two, and names any other invocation that it singles out.
#include "shader_val/checks/bugs/search.h"

// Large code gets fewer, so that the work for each term stays small.
enum { LARGE_CODE_TERMS = 256, SAMPLES_OF_LARGE_CODE = 10 };

typedef struct Samples {
    uint32_t *items;
    uint32_t count, most, invocation_count;
} Samples;

static void add_sample(Samples *samples, uint64_t invocation) {
    if (invocation >= samples->invocation_count || samples->count == samples->most) return;
    for (uint32_t i = 0; i < samples->count; i++)
        if (samples->items[i] == invocation) return;
    samples->items[samples->count++] = (uint32_t)invocation;
}

// Those on both sides of each constant that an id is compared with, or wraps around at.
static void add_named_samples(Samples *samples, const Run *run) {
    const Term *terms = run->code->terms;
    uint32_t fixed_count = run->code->regions[1].first_term;
    EACH (const Term, term, terms, fixed_count) {
        if (term->kind != TERM_FOLD || !(term->traits & TRAIT_VARIES)) continue;
        bool masks = term->detail == SpvOpBitwiseAnd,
             wraps = masks || (term->detail >= SpvOpUMod && term->detail <= SpvOpSMod);
        if (!wraps && (term->detail < SpvOpIEqual || term->detail > SpvOpSLessThanEqual)) continue;
        uint32_t side = terms[term->operands[0]].traits & TRAIT_VARIES ? 1 : 0;
        const Value *bound = operand_value(run, term, side);
        if (bound->symbol || terms[term->operands[side]].traits & TRAIT_VARIES) continue;
        add_sample(samples, bound->bits);
        if (!masks) add_sample(samples, bound->bits - 1);
        if (wraps) add_sample(samples, samples->invocation_count - bound->bits - masks);
    }
}

uint32_t sample_invocations(const Run *run, bool wants_neighbours, uint32_t items[MOST_SAMPLES]) {
    const uint32_t *size = run->size;
    uint32_t count = size[0] ? size[0] * size[1] * size[2] : wants_neighbours ? 2 : 1;
    uint32_t subgroup_size = run->circumstances.subgroup_size;
    bool uses_subgroups = needs_of_code(run->code) & NEEDS_SUBGROUP_SIZE;
    Samples samples = {.items = items,
                       .most =
                           run->code->term_count > LARGE_CODE_TERMS ? SAMPLES_OF_LARGE_CODE : MOST_SAMPLES,
                       .invocation_count = count};
    add_sample(&samples, 0);
    if (uses_subgroups) add_sample(&samples, (count - 1) / subgroup_size * subgroup_size);
    add_sample(&samples, count - 1);
    if (wants_neighbours) {
        add_sample(&samples, 1);
        add_sample(&samples, size[0]);
        add_sample(&samples, count / 2);
        add_sample(&samples, size[0] * size[1]);
    }
    add_sample(&samples, size[0] - 1);
    add_sample(&samples, count - size[0]);
    add_named_samples(&samples, run);
    if (!wants_neighbours) return samples.count;
    if (uses_subgroups) add_sample(&samples, subgroup_size);
    for (uint32_t step = 2; step < count; step *= 2) add_sample(&samples, step);
    add_sample(&samples, 3);
    add_sample(&samples, size[0] + 1);
    add_sample(&samples, count - 2);
    return samples.count;
}
