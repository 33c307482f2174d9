// Loops of the form `for (i = first; i < bound; i++)` with no other way out. Their last iteration surely runs
// if any does, and reaches furthest, so it stands for all.
#include "shader_val/analysis/flow_graph.h"
#include "shader_val/module/constants.h"
#include "shader_val/reflect/resources/walk.h"

static bool reads_counter(const Module *m, uint32_t id, uint32_t counter) {
    return id == counter || (m->ids[id].opcode == SpvOpLoad && words_of(m, id)[OpLoad_Pointer] == counter);
}

static bool adds_one(const Module *m, uint32_t id, uint32_t counter) {
    uint64_t step;
    return m->ids[id].opcode == SpvOpIAdd && reads_counter(m, words_of(m, id)[OpIAdd_Operand1], counter) &&
           constant_value(m, words_of(m, id)[OpIAdd_Operand2], &step) && step == 1;
}

// The words of the comparison that alone ends the loop; NULL if it is no such loop.
static const uint32_t *exit_test(Walk *walk, const Block *header, uint32_t latch) {
    const Module *m = walk->m;
    if (header->continue_target != latch || !header->merge) return NULL;
    const Block *merge = &m->blocks.items[header->merge];
    if (merge->predecessor_count != 1) return NULL;
    const Block *test = &m->blocks.items[*predecessors_of(m, merge)];
    bool is_first = test == header || test == &m->blocks.items[sole_successor(m, header)];
    const uint32_t *branch = m->words + test->terminator_offset;
    if (!is_first || test == &m->blocks.items[latch] || opcode_of(branch) != SpvOpBranchConditional ||
        branch[OpBranchConditional_FalseLabel] != merge->label || !follows_its_dominator(walk, header->merge))
        return NULL;
    const uint32_t *comparison = words_of(m, branch[OpBranchConditional_Condition]);
    return opcode_of(comparison) == SpvOpSLessThan || opcode_of(comparison) == SpvOpULessThan ? comparison
                                                                                              : NULL;
}

uint32_t counter_term(Walk *walk, const Frame *frame, Counter counter) {
    const Module *m = walk->m;
    uint32_t after_latch = sole_successor(m, &m->blocks.items[counter.latch]);
    if (!after_latch || !adds_one(m, counter.next, counter.id)) return TERM_UNKNOWN;
    const Block *header = &m->blocks.items[after_latch], *here = &m->blocks.items[frame->block];
    const uint32_t *test = exit_test(walk, header, counter.latch);
    if (!test || !reads_counter(m, test[OpSLessThan_Operand1], counter.id) ||
        counter.start != header->dominator || !dominates(header, here) ||
        dominates(&m->blocks.items[header->merge], here))
        return TERM_UNKNOWN;
    uint32_t width = m->ids[counter.first].type->width, first = term_of(walk, frame, counter.first);
    // A bound that is made of the counter would lead back here.
    if (walk->counter == counter.id) return TERM_UNKNOWN;
    uint32_t outer = walk->counter;
    walk->counter = counter.id;
    uint32_t bound = term_of(walk, frame, test[OpSLessThan_Operand2]);
    walk->counter = outer;
    uint32_t runs = binary_term(walk, (SpvOp)opcode_of(test), 1, first, bound);
    uint32_t last = binary_term(walk, SpvOpISub, width, bound, leaf_term(walk, SpvOpConstant, width, 1));
    return of_last_iteration(walk, operation_term(walk, SpvOpSelect, width, runs, last, first));
}
