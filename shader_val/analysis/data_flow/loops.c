// Runs a loop: round by round while that is known and cheap. A counted loop then skips to its last rounds.
// Any other gets one last round, with vague values, that stands for all the rest.
#include "shader_val/analysis/data_flow/run.h"
#include "shader_val/module/fold.h"

#include <spirv/unified1/spirv.h>

// Two rounds show what one does to the next. A reduction over 1024 invocations takes 10.
enum { ASSUMED_ROUNDS = 2, MOST_ROUNDS = 18, MOST_INVARIANT_DEPTH = 4 };

// Past an invocation's allowance of steps, loops get one exact round; past this many allowances, none.
enum { MOST_ALLOWANCES = 6 };

typedef struct Loop {
    Run *run;
    const Region *head;
    uint32_t end_of_carries; // the carries are among the head's terms before this
} Loop;

static const Term *term_at(const Loop *loop, uint32_t index) {
    const Term *terms = loop->run->code->terms;
    for (uint32_t steps = 0; steps < 8 && (terms[index].kind == TERM_COPY || terms[index].kind == TERM_READ);
         steps++)
        index = terms[index].operands[0];
    return &terms[index];
}

static bool is_invariant(const Loop *loop, uint32_t index, uint32_t depth) {
    const Term *term = term_at(loop, index);
    if ((uint32_t)(term - loop->run->code->terms) < loop->head->first_term) return true;
    return term->kind == TERM_FOLD && depth < MOST_INVARIANT_DEPTH &&
           is_invariant(loop, term->operands[0], depth + 1) &&
           is_invariant(loop, term->operands[1], depth + 1);
}

// The term that this one adds an invariant to, or NULL.
static const Term *stepped_term(const Loop *loop, const Term *term) {
    if (term->kind != TERM_FOLD || (term->detail != SpvOpIAdd && term->detail != SpvOpISub)) return NULL;
    if (is_invariant(loop, term->operands[1], 0)) return term_at(loop, term->operands[0]);
    return term->detail == SpvOpIAdd && is_invariant(loop, term->operands[0], 0)
               ? term_at(loop, term->operands[1])
               : NULL;
}

// What each round adds to a carry of this loop, or 0 if that is not one known number.
static int64_t stride_of(const Loop *loop, const Term *carry) {
    const Run *run = loop->run;
    uint32_t index = (uint32_t)(carry - run->code->terms);
    if (carry->kind != TERM_CARRY || index < loop->head->first_term || index >= loop->end_of_carries ||
        stepped_term(loop, term_at(loop, carry->operands[1])) != carry)
        return 0;
    const Value *now = &run->values[index], *next = operand_value(run, carry, 1);
    return now->symbol == next->symbol && !(next->flags & IS_VAGUE)
               ? sign_extend(next->bits - now->bits, next->width)
               : 0;
}

// About how many more rounds a counted loop has; negative if it is not one.
static int64_t rounds_left(const Loop *loop) {
    const Run *run = loop->run;
    const Term *test = term_at(loop, loop->head->exit_test);
    if (test->kind == TERM_FOLD && test->detail == SpvOpLogicalNot) test = term_at(loop, test->operands[0]);
    if (test->kind != TERM_FOLD || test->detail < SpvOpIEqual || test->detail > SpvOpSLessThanEqual)
        return -1;
    uint32_t side = is_invariant(loop, test->operands[0], 0) ? 1 : 0;
    const Term *counter = term_at(loop, test->operands[side]), *carry = stepped_term(loop, counter);
    int64_t stride = stride_of(loop, carry ? carry : counter);
    const Value *count = operand_value(run, test, side), *bound = operand_value(run, test, 1 - side);
    if (!stride || !is_invariant(loop, test->operands[1 - side], 0) || count->symbol != bound->symbol ||
        bound->flags & IS_VAGUE)
        return -1;
    int64_t distance = sign_extend(bound->bits - count->bits, MAX(count->width, 8));
    // No sum of these may overflow.
    return distance < INT32_MIN || distance > INT32_MAX ? -1 : distance / stride;
}

// After rounds that were not run. What is spoiled stays so, but they may have stored what is unset.
static Value forgotten(const Value *value, uint32_t index) {
    if (value->flags & IS_SPOILED && !(value->flags & (IS_DOUBTFUL | IS_ONE_SIDED))) return *value;
    return vague_value(mix_words(hash_value(value), index), value->flags & MAY_VARY);
}

static Value next_value(const Run *run, const Value *now, Value next) {
    // What comes from its own undefined value, as a sum does, gets no better in later rounds.
    const History *histories = run->histories.items;
    if (next.flags & IS_SPOILED && now->flags & IS_UNDEFINED && !(next.flags & IS_ONE_SIDED) &&
        histories[next.symbol].origin == histories[now->symbol].origin)
        next.flags &= (uint16_t)~IS_DOUBTFUL;
    next.flags |= FROM_LOOP;
    return next;
}

// Gives the carries their values for the next round to be run. `skipped` is ABSENT if it is not known.
static void advance_carries(const Loop *loop, uint32_t skipped) {
    Run *run = loop->run;
    const Term *terms = run->code->terms;
    run->carried.count = 0;
    for (uint32_t at = loop->head->first_term; at < loop->end_of_carries; at++) {
        if (terms[at].kind != TERM_CARRY) continue;
        Value next = next_value(run, &run->values[at], *operand_value(run, &terms[at], 1));
        int64_t stride = skipped && skipped != ABSENT ? stride_of(loop, &terms[at]) : 0;
        if (stride)
            next.bits = truncate_bits(next.bits + (uint64_t)stride * skipped, next.width);
        else if (skipped)
            next = forgotten(&next, at);
        ARRAY_PUSH(run->arena, run->carried, next);
    }
    for (uint32_t at = loop->head->first_term, next = 0; at < loop->end_of_carries; at++)
        if (terms[at].kind == TERM_CARRY) run->values[at] = run->carried.items[next++];
}

static void start_carries(Loop *loop, const Reach *reach, bool is_last_round) {
    Run *run = loop->run;
    const Term *terms = run->code->terms;
    uint32_t at = loop->head->first_term;
    for (; at < loop->head[1].first_term && (terms[at].kind == TERM_CARRY || terms[at].kind == TERM_COPY);
         at++) {
        Value first = doubted_value(run, *operand_value(run, &terms[at], 0), reach);
        first.flags |= FROM_LOOP;
        run->values[at] = is_last_round ? forgotten(&first, at) : first;
    }
    loop->end_of_carries = at;
}

// How many rounds to skip after this many, or ABSENT to go on to the last.
static uint32_t rounds_to_skip(const Loop *loop, uint32_t done, bool is_assumed, bool has_barrier) {
    const Run *run = loop->run;
    // What follows the last barrier of one round meets the start of the next.
    bool is_hurried =
        run->steps > run->step_allowance * (has_barrier && done < ASSUMED_ROUNDS ? MOST_ALLOWANCES : 1);
    if (is_assumed) return is_hurried || done >= ASSUMED_ROUNDS ? ABSENT : 0;
    if (is_hurried || done >= MOST_ROUNDS) return ABSENT;
    int64_t left = done == ASSUMED_ROUNDS ? rounds_left(loop) : -1;
    return left + done > run->unrolled_rounds + 1 && left > 2 ? (uint32_t)left - 2 : 0;
}

void run_loop(Run *run, uint32_t head) {
    Loop loop = {.run = run, .head = &run->code->regions[head]};
    const Edge *edges = run->code->edges + loop.head->first_edge;
    Reach reach = run->reaches[edges[0].from];
    if (!reach.is_reached) {
        for (uint32_t at = head; at <= loop.head->loop_end; at++) run->reaches[at].is_reached = false;
        run->steps += loop.head->loop_end - head;
        return;
    }
    uint32_t outer_rounds = run->rounds, first_interval = reach.interval, first_decisions = reach.decisions;
    if (!outer_rounds) run->loop_context = reach.context;
    bool was_last_round = run->is_in_last_round,
         is_last_round = run->steps > MOST_ALLOWANCES * run->step_allowance;
    start_carries(&loop, &reach, is_last_round);
    for (uint32_t done = 1, round = 0;; done++) {
        run->rounds = mix_words(pair_key(outer_rounds, head), is_last_round ? ABSENT : round);
        run->is_in_last_round = is_last_round;
        run->reaches[head] = reach;
        run_terms(run, head);
        run_regions(run, head + 1, loop.head->loop_end);
        reach = follow_edge(run, &edges[1]);
        if (!reach.is_reached || is_last_round) break;
        bool is_assumed = reach.decisions != first_decisions;
        uint32_t skipped = rounds_to_skip(&loop, done, is_assumed, reach.interval != first_interval);
        advance_carries(&loop, skipped);
        is_last_round = skipped == ABSENT;
        round += skipped + 1;
        // The rounds between had barriers too.
        if (skipped && !is_assumed && reach.interval != first_interval)
            reach.interval = mix_words(run->rounds, head);
    }
    run->rounds = outer_rounds;
    run->is_in_last_round = was_last_round;
}
