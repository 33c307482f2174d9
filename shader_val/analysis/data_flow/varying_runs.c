#include "shader_val/analysis/data_flow/varying_runs.h"

#include "shader_val/analysis/data_flow/run.h"

// As many as an array has elements that are told apart.
enum { UNROLLED_ROUNDS = 16 };

// Runs the events of that concern, if one run stands for all invocations of all pipelines.
static void run_once(Module *m, const ScalarCode *code, uint32_t concern, Observer *observe, void *observer) {
    ScalarCode slice = slice_code(m->arena, code, concern);
    if (!slice.term_count) return;
    EACH (const Term, term, slice.terms, slice.term_count)
        if (term->kind == TERM_SPECIALIZED || (term->kind == TERM_BUILTIN && !(term->traits & TRAIT_UNKNOWN)))
            return;
    Run run = {.arena = m->arena,
               .code = &slice,
               .circumstances = {.subgroup_size = 1},
               .unrolled_rounds = UNROLLED_ROUNDS,
               .observe = observe,
               .observer = observer};
    prepare_run(&run);
    run_invocation(&run, 0, 0);
}

static void observe_output(void *context, const Run *run, const Term *event, const Reach *reach) {
    (void)reach;
    StoredOutput *outputs = context;
    const Site *site = &run->code->sites[event->detail];
    StoredOutput *output = &outputs[site->output];
    bool is_unset = (operand_value(run, event, 0)->flags & (IS_UNSET | IS_ONE_SIDED)) == IS_UNSET;
    *(is_unset ? &output->unset : &output->defined) |= (uint64_t)1 << site->scalar;
}

void find_unstored_scalars(Module *m, const LoweredEntry *lowered) {

    run_once(m, &lowered->code, CONCERN_PARTIAL_OUTPUTS, observe_output, lowered->outputs);
    EACH (StoredOutput, output, lowered->outputs, lowered->output_count)
        output->scalars &= ~output->unset | output->defined;
}

static void observe_choice(void *context, const Run *run, const Term *event, const Reach *reach) {
    const Value *shift = operand_value(run, event, 0);
    if (shift->symbol || shift->bits >= 64 || reach->flags & (REACH_ASSUMED | REACH_BLIND | REACH_BOUNDED))
        return;
    uint64_t key = pair_key(run->code->sites[event->detail].offset, (uint32_t)shift->bits / 32);
    *word_map_at(run->arena, context, key) |= 1U << shift->bits % 32;
}

void find_chosen_elements(Module *m, const ScalarCode *code, WordMap *choices) {
    run_once(m, code, CONCERN_INPUT_ELEMENTS, observe_choice, choices);
}

uint64_t chosen_shifts(const WordMap *choices, uint32_t offset) {
    return (uint64_t)word_map_get(choices, pair_key(offset, 1)) << 32 |
           word_map_get(choices, pair_key(offset, 0));
}
