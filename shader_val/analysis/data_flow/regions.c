// Runs regions in their order, and keeps track of how each is reached.
#include "shader_val/analysis/data_flow/run.h"

#include <spirv/unified1/spirv.h>

// Deeper contexts are not compared, and larger workgroups are nobody's.
enum { MOST_CONTEXT_DEPTH = 64, MOST_INVOCATIONS = 1 << 16 };
// After this many steps, and so many for each term and region, an invocation's loops are cut short.
enum { LEAST_STEPS = 600, STEPS_PER_TERM = 4 };

static void enter_context(Run *run, Reach *reach, uint32_t hash) {
    uint32_t depth = run->contexts.items[reach->context].depth + 1;
    if (depth > MOST_CONTEXT_DEPTH) {
        reach->flags |= REACH_UNFOLLOWED;
        return;
    }
    uint32_t *index = word_map_at(run->arena, &run->context_indexes, pair_key(reach->context, hash));
    if (!*index) {
        *index = run->contexts.count;
        ARRAY_PUSH(run->arena, run->contexts, (BranchContext){.parent = reach->context, .depth = depth});
    }
    reach->context = *index;
}

static uint32_t common_context(const Run *run, uint32_t a, uint32_t b) {
    const BranchContext *contexts = run->contexts.items;
    while (a != b) {
        if (contexts[a].depth > contexts[b].depth)
            a = contexts[a].parent;
        else
            b = contexts[b].parent;
    }
    return a;
}

bool lies_within(const Run *run, uint32_t inner, uint32_t outer) {
    return common_context(run, inner, outer) == outer;
}

static uint32_t flags_of_test(const ScalarCode *code, uint32_t index) {
    const Term *test = &code->terms[index];
    if (test->kind == TERM_FOLD && test->detail == SpvOpLogicalNot) test = &code->terms[test->operands[0]];
    uint32_t opcode = test->kind == TERM_FOLD ? test->detail : SpvOpNop;
    if (opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordGreaterThanEqual) return 0;
    return opcode == SpvOpIEqual || opcode == SpvOpINotEqual ? REACH_GUARDED : REACH_GUARDED | REACH_BOUNDED;
}

Reach follow_edge(Run *run, const Edge *edge) {
    Reach reach = run->reaches[edge->from];
    if (!reach.is_reached || !edge->condition) return reach;
    const Value *condition = &run->values[edge->condition];
    // What follows the exit of the last round runs only instead of what follows the loop.
    if (edge->stays && run->is_in_last_round) reach.flags |= REACH_UNFOLLOWED;
    if (!condition->symbol) {
        reach.is_reached = (condition->bits != 0) == edge->when;
        if (edge->stays && condition->flags & FROM_SUBGROUP) reach.flags |= REACH_BY_SUBGROUP;
        if (!(condition->flags & FROM_PRESUMPTION)) return reach;
        reach.flags |= REACH_PRESUMED;
        if (!edge->stays) return reach;
    }
    uint32_t hash = mix_words(hash_value(condition), edge->when);
    reach.decisions = mix_words(reach.decisions, hash);
    if (edge->stays) {
        reach.flags |= REACH_ASSUMED;
        if (!condition->symbol || !(condition->flags & MAY_VARY)) return reach;
    } else {
        reach.choices = mix_words(reach.choices, hash);
    }
    reach.flags |= flags_of_test(run->code, edge->condition);
    if (condition->flags & FROM_ID) reach.flags |= REACH_BY_ID | (edge->stays ? 0 : REACH_SINGLED_OUT);
    if ((condition->flags & MAY_VARY) == FROM_DATA) reach.flags |= REACH_BY_DATA;
    if (condition->flags & IS_VAGUE) reach.flags |= REACH_BY_VAGUE_TEST;
    if ((condition->flags & MAY_VARY) == FROM_DATA || condition->flags & IS_VAGUE)
        hash = mix_words(pair_key(edge->condition, edge->when), run->rounds);
    if (!(reach.flags & REACH_UNFOLLOWED)) enter_context(run, &reach, hash);
    return reach;
}

// A barrier on any way counts as passed.
static void join_reach(Run *run, Reach *reach, const Reach *other, uint32_t region) {
    if (reach->interval != other->interval) {
        reach->interval = mix_words(region, run->rounds);
        reach->barrier = MAX(reach->barrier, other->barrier);
    }
    if (reach->subgroup_interval != other->subgroup_interval)
        reach->subgroup_interval = mix_words(region, run->rounds);
    reach->flags |= other->flags;
    reach->decisions = mix_words(reach->decisions, other->decisions);
    reach->choices = mix_words(reach->choices, other->choices);
    reach->context = common_context(run, reach->context, other->context);
}

// Returns how many edges may have been taken.
static uint32_t enter_region(Run *run, uint32_t index) {
    const Region *region = &run->code->regions[index];
    Reach *reach = &run->reaches[index];
    uint32_t count = 0;
    *reach = region->edge_count || !region->twin ? (Reach){0} : run->reaches[region->twin];
    for (uint32_t at = region->first_edge; at < region->first_edge + region->edge_count; at++) {
        const Edge *edge = &run->code->edges[at];
        Reach *arrival = &run->arrivals[at];
        arrival->is_reached = false;
        if (run->reaches[edge->from].is_reached) *arrival = follow_edge(run, edge);
        if (!arrival->is_reached) continue;
        if (count++)
            join_reach(run, reach, arrival, index);
        else
            *reach = *arrival;
    }
    run->steps += 1 + region->edge_count;
    if (count && region->twin) {
        const Reach *twin = &run->reaches[region->twin];
        reach->context = twin->context;
        reach->flags = twin->flags;
        if (region->follows_discard) return count;
        reach->decisions = twin->decisions;
        reach->choices = twin->choices;
    } else if (count > 1) {
        enter_context(run, reach, reach->decisions);
    }
    return count;
}

static Value evaluate_join(Run *run, uint32_t index, uint32_t region_index) {
    const Region *region = &run->code->regions[region_index];
    const Reach *arrivals = run->arrivals + region->first_edge, *reach = &run->reaches[region_index];
    const uint32_t *operands = run->code->joined + run->code->terms[index].detail;
    uint32_t count = 0, ways = 0, hash = index, tests = 0;
    for (uint32_t i = 0; i < region->edge_count; i++) {
        if (!arrivals[i].is_reached) continue;
        count++;
        ways |= arrivals[i].flags;
        if (arrivals[i].flags & REACH_VARIES) tests |= arrivals[i].flags & REACH_BY_ID ? FROM_ID : FROM_DATA;
    }
    bool is_plain_branch =
        count == 2 && region->twin && !region->follows_discard && !(ways & ~reach->flags & REACH_BLIND);
    Value result = {0};
    bool has_choice = false;
    for (uint32_t i = 0, seen = 0; i < region->edge_count; i++) {
        if (!arrivals[i].is_reached) continue;
        const Value *value = &run->values[operands[i]];
        hash = mix_words(hash, arrivals[i].choices);
        has_choice |= seen && (value->bits != result.bits || value->symbol != result.symbol);
        result = seen++ ? either_value(run, result, *value, hash, is_plain_branch ? region->site : 0, reach)
                        : *value;
    }
    run->steps += region->edge_count;
    if (result.flags & IS_UNDEFINED)
        return count < region->edge_count ? doubted_value(run, result, reach) : result;
    if (ways & ~reach->flags & REACH_PRESUMED) result.flags |= FROM_PRESUMPTION;
    if (has_choice) result.flags |= tests;
    if (has_choice && ways & REACH_BLIND) result.flags |= IS_VAGUE;
    return result;
}

void run_terms(Run *run, uint32_t region) {
    const Term *terms = run->code->terms;
    Reach *reach = &run->reaches[region];
    uint32_t first = run->code->regions[region].first_term, end = run->code->regions[region + 1].first_term;
    run->steps += end - first;
    for (uint32_t at = first; at < end; at++) {
        const Term *term = &terms[at];
        if (term->kind == TERM_JOIN) {
            run->values[at] = evaluate_join(run, at, region);
        } else if (term->kind < TERM_USE) {
            if (term->kind != TERM_CARRY) run->values[at] = evaluate_term(run, at, reach);
        } else if (term->kind != TERM_BARRIER) {
            run->observe(run->observer, run, term, reach);
        } else if (term->detail == SpvScopeSubgroup) {
            reach->subgroup_interval = mix_words(at, run->rounds);
        } else {
            reach->interval = mix_words(at, run->rounds);
            reach->barrier = at;
            // All invocations come to a barrier, or none.
            reach->flags &= (uint16_t) ~(REACH_VARIES | REACH_SINGLED_OUT | REACH_BY_VAGUE_TEST);
        }
    }
}

void run_regions(Run *run, uint32_t first, uint32_t last) {
    for (uint32_t at = first; at <= last; at++) {
        if (run->code->regions[at].loop_end) {
            run_loop(run, at);
            at = run->code->regions[at].loop_end;
            continue;
        }
        enter_region(run, at);
        if (run->reaches[at].is_reached) run_terms(run, at);
    }
}

static void evaluate_fixed_terms(Run *run, uint32_t traits) {
    for (uint32_t at = 1; at < run->code->regions[1].first_term; at++)
        if (run->code->terms[at].traits & traits) run->values[at] = evaluate_term(run, at, &run->reaches[0]);
}

void prepare_run(Run *run) {
    const ScalarCode *code = run->code;
    run->values = ARENA_RAW(run->arena, Value, code->term_count);
    run->reaches = ARENA_RAW(run->arena, Reach, code->region_count);
    run->arrivals = ARENA_RAW(run->arena, Reach, code->edge_count);
    run->reaches[0] = (Reach){.is_reached = true};
    ARRAY_PUSH(run->arena, run->contexts, (BranchContext){0});
    ARRAY_PUSH(run->arena, run->histories, (History){0});
    run->values[0] = vague_value(0, FROM_ID);
    evaluate_fixed_terms(run, TRAIT_FIXED);
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const Value *size = &run->values[code->workgroup_size[axis]];
        count *= size->symbol || size->bits > MOST_INVOCATIONS ? 0 : size->bits;
    }
    for (uint32_t axis = 0; axis < 3 && count && count <= MOST_INVOCATIONS; axis++)
        run->size[axis] = (uint32_t)run->values[code->workgroup_size[axis]].bits;
}

void run_invocation(Run *run, uint32_t invocation, uint32_t workgroup) {
    const ScalarCode *code = run->code;
    uint32_t fixed_count = code->regions[1].first_term;
    run->invocation = invocation;
    run->workgroup = workgroup;
    run->steps = 0;
    run->step_allowance = LEAST_STEPS + (uint64_t)STEPS_PER_TERM * (code->term_count + code->region_count);
    // The witness of a stored value may lie in a region that is not reached.
    for (uint32_t at = fixed_count; at < code->term_count; at++) run->values[at] = run->values[0];
    evaluate_fixed_terms(run, TRAIT_VARIES);
    run->reaches[1] = run->reaches[0];
    run_terms(run, 1);
    run_regions(run, 2, code->region_count - 1);
}
