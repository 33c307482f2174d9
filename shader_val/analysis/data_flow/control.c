// Lowers a function's blocks to regions, with each call inlined.
#include "shader_val/analysis/data_flow/lowering.h"
#include "shader_val/analysis/flow_graph.h"
#include "shader_val/module/constants.h"

// These bound the recursion here and in a run.
enum { MOST_NESTING = 48 };

typedef struct Frame {
    WordArray order;
    uint32_t returns;   // the latest departure
    uint32_t loop_end;  // the position at which the innermost loop ends; 0 outside loops
    uint32_t back_edge; // the departure that repeats it
} Frame;

static uint32_t current_region(const Lowering *l) {
    return l->regions.count - 1;
}

static uint32_t depart(Lowering *l, Edge edge, uint32_t source, uint32_t next) {
    edge.from = current_region(l);
    ARRAY_PUSH(l->m->arena, l->pending, l->departures.count);
    ARRAY_PUSH(l->m->arena, l->departures,
               (Departure){.edge = edge, .version = l->version, .source = source, .next = next});
    l->budget--;
    return l->departures.count - 1;
}

// The latest departure that has not arrived, or 0.
static uint32_t latest_pending(Lowering *l) {
    while (l->pending.count && l->departures.items[l->pending.items[l->pending.count - 1]].has_arrived)
        l->pending.count--;
    return l->pending.count ? l->pending.items[l->pending.count - 1] : 0;
}

static void note_fork(const Lowering *l, BlockState *fork) {
    fork->twin = current_region(l);
    fork->next_departure = l->departures.count;
    fork->discards = l->discards;
}

// Opens the region that a list of departures leads to. It is the twin of the fork if all that has left since
// then has arrived.
static void arrive(Lowering *l, uint32_t departures, const BlockState *fork) {
    Region region = {.first_term = l->terms.count, .first_edge = l->edges.count};
    l->arrivals.count = 0;
    for (uint32_t at = departures; at; at = l->departures.items[at].next, region.edge_count++) {
        l->departures.items[at].has_arrived = true;
        ARRAY_PUSH(l->m->arena, l->arrivals, at);
        ARRAY_PUSH(l->m->arena, l->edges, l->departures.items[at].edge);
    }
    if (fork && latest_pending(l) < fork->next_departure) {
        region.twin = fork->twin;
        region.follows_discard = l->discards != fork->discards;
    }
    const Edge *edge = &l->edges.items[region.first_edge];
    if (region.edge_count == 1 && edge->from == current_region(l) && !edge->condition &&
        (!region.twin || region.twin == edge->from)) {
        l->edges.count--;
        return;
    }
    ARRAY_PUSH(l->m->arena, l->regions, region);
    join_slots(l);
}

// Leaves the id that the phi takes from each block in that block's scratch word.
static void spread_phi(Lowering *l, const uint32_t *words) {
    for (uint32_t word = OpPhi_Variable; word + 1 < word_count_of(words); word += 2)
        l->blocks[l->m->ids[words[word + 1]].block].scratch = words[word];
    l->budget -= word_count_of(words);
}

static uint32_t phi_operand(const Lowering *l, uint32_t departure) {
    return l->blocks[l->departures.items[departure].source].scratch;
}

static void lower_phi(Lowering *l, const uint32_t *words) {
    const Type *type = declared_type(l->m, words[1]);
    spread_phi(l, words);
    if (is_logical_pointer(type)) {
        l->has_failed |=
            type->storage_class == SpvStorageClassFunction || type->storage_class == SpvStorageClassPrivate;
        l->values[words[2]] = 1;
        return;
    }
    ARRAY_EACH (const uint32_t, arrival, l->arrivals) value_of(l, phi_operand(l, *arrival));
    uint32_t first = l->scalars.count;
    for (uint32_t scalar = 0; scalar < size_of(l, type) && can_go_on(l); scalar++) {
        uint32_t row = l->joined.count;
        ARRAY_EACH (const uint32_t, arrival, l->arrivals)
            ARRAY_PUSH(l->m->arena, l->joined,
                       l->scalars.items[value_of(l, phi_operand(l, *arrival)) + scalar]);
        l->budget -= l->arrivals.count;
        push_scalar(l, add_join(l, row));
    }
    l->values[words[2]] = first;
}

// The phis of a block, with anything that is not semantic between them.
#define EACH_PHI(words, m, block)                                                                            \
    EACH_INSTRUCTION (words, m, (block)->offset, end_of_phis(m, block))                                      \
        if (opcode_of(words) == SpvOpPhi)

static uint32_t end_of_phis(const Module *m, const Block *block) {
    uint32_t end = block->offset;
    EACH_INSTRUCTION (words, m, block->offset + 2, block->terminator_offset) {
        uint32_t opcode = opcode_of(words);
        if (opcode == SpvOpPhi)
            end = (uint32_t)(words - m->words) + 1;
        else if (opcode != SpvOpLine && opcode != SpvOpNoLine && opcode != SpvOpExtInst)
            break;
    }
    return end;
}

static void lower_call(Lowering *l, const uint32_t *words) {
    Module *m = l->m;
    const Function *callee = function_named(m, words[OpFunctionCall_Function]);
    if (!callee->block_count || is_logical_pointer(declared_type(m, words[1]))) {
        l->has_failed = true;
        return;
    }
    if (skip_quiet_call(l, words, callee)) return;
    uint32_t word = OpFunctionCall_Argument0;
    EACH_INSTRUCTION (parameter, m, callee->offset, m->blocks.items[callee->first_block].offset)
        if (opcode_of(parameter) == SpvOpFunctionParameter && word < word_count_of(words))
            l->values[parameter[2]] = value_of(l, words[word++]);
    l->budget -= word;
    l->values[words[2]] = lower_function(l, callee);
}

static void lower_barrier(Lowering *l, const uint32_t *words) {
    uint64_t scope;
    bool is_subgroup =
        constant_value(l->m, words[OpControlBarrier_Execution], &scope) && scope == SpvScopeSubgroup;
    add_term(l, TERM_BARRIER, is_subgroup ? SpvScopeSubgroup : SpvScopeWorkgroup, 0, 0, 0);
}

// False if the invocation does not get to the block's end.
static bool lower_instructions(Lowering *l, const Block *block) {
    const Module *m = l->m;
    uint32_t end = block->merge_offset ? block->merge_offset : block->terminator_offset;
    EACH_INSTRUCTION (words, m, block->offset + 2, end) {
        if (--l->budget <= 0 || l->has_failed) return false;
        l->offset = (uint32_t)(words - m->words);
        switch (opcode_of(words)) {
        case SpvOpPhi:
        case SpvOpLine:
        case SpvOpNoLine:
        case SpvOpMemoryBarrier: break;
        case SpvOpVariable:
        case SpvOpUntypedVariableKHR: l->values[words[2]] = lower_variable(l, words[2]); break;
        case SpvOpLoad: lower_load(l, words); break;
        case SpvOpStore: lower_store(l, words); break;
        case SpvOpCopyMemory: lower_memory_copy(l, words); break;
        case SpvOpAccessChain:
        case SpvOpInBoundsAccessChain:
        case SpvOpPtrAccessChain:
        case SpvOpInBoundsPtrAccessChain: lower_access_chain(l, words); break;
        case SpvOpFunctionCall:
            lower_call(l, words);
            if (!l->values[words[2]]) return false;
            break;
        case SpvOpControlBarrier:
        case SpvOpControlBarrierWaitINTEL: lower_barrier(l, words); break;
        case SpvOpEmitVertex:
        case SpvOpEmitStreamVertex: finish_outputs(l); break;
        case SpvOpDemoteToHelperInvocation: l->discards++; break;
        default: lower_value(l, words);
        }
    }
    return can_go_on(l);
}

static bool leaves_loop(const Lowering *l, const Frame *frame, uint32_t label) {
    return frame->loop_end && l->blocks[l->m->ids[label].block].position > frame->loop_end;
}

static void branch_to(Lowering *l, Frame *frame, uint32_t from, uint32_t label, Edge edge) {
    BlockState *target = &l->blocks[l->m->ids[label].block];
    if (target->position <= l->blocks[from].position)
        frame->back_edge = depart(l, edge, from, 0);
    else
        target->departures = depart(l, edge, from, target->departures);
}

static uint32_t lower_condition(Lowering *l, uint32_t id) {
    add_uses(l, ACTION_BRANCH, 0, value_of(l, id), 1);
    uint32_t term = scalar_of_id(l, id, 0);
    // An edge takes term 0 for no condition.
    return term ? term : add_opaque(l);
}

static void lower_switch(Lowering *l, Frame *frame, uint32_t at, const uint32_t *words) {
    uint32_t selector = lower_condition(l, words[OpSwitch_Selector]), stride = switch_stride(l->m, words);
    uint32_t width = l->m->ids[words[OpSwitch_Selector]].type->width, is_any = 0;
    for (uint32_t word = OpSwitch_Target; word + stride <= word_count_of(words); word += stride) {
        uint64_t literal = stride > 2 ? (uint64_t)words[word + 1] << 32 | words[word] : words[word];
        uint32_t is_case = add_fold(l, SpvOpIEqual, 1, selector, add_constant(l, width, literal));
        is_any = is_any ? add_fold(l, SpvOpLogicalOr, 1, is_any, is_case) : is_case;
        branch_to(l, frame, at, words[word + stride - 1], (Edge){.condition = is_case, .when = true});
    }
    branch_to(l, frame, at, words[OpSwitch_Default], (Edge){.condition = is_any});
}

static void lower_terminator(Lowering *l, Frame *frame, uint32_t at) {
    l->offset = l->m->blocks.items[at].terminator_offset;
    const uint32_t *words = l->m->words + l->offset;
    switch (opcode_of(words)) {
    case SpvOpBranch: branch_to(l, frame, at, words[OpBranch_TargetLabel], (Edge){0}); break;
    case SpvOpBranchConditional: {
        uint32_t condition = lower_condition(l, words[OpBranchConditional_Condition]);
        uint32_t if_true = words[OpBranchConditional_TrueLabel],
                 if_false = words[OpBranchConditional_FalseLabel];
        if (if_true == if_false) {
            branch_to(l, frame, at, if_true, (Edge){0});
            break;
        }
        branch_to(l, frame, at, if_true,
                  (Edge){.condition = condition, .when = true, .stays = leaves_loop(l, frame, if_false)});
        branch_to(l, frame, at, if_false,
                  (Edge){.condition = condition, .stays = leaves_loop(l, frame, if_true)});
        break;
    }
    case SpvOpSwitch: lower_switch(l, frame, at, words); break;
    case SpvOpReturn: frame->returns = depart(l, (Edge){0}, 1, frame->returns); break;
    case SpvOpReturnValue:
        frame->returns = depart(l, (Edge){0}, value_of(l, words[OpReturnValue_Value]), frame->returns);
        break;
    case SpvOpEmitMeshTasksEXT:
        for (uint32_t word = OpEmitMeshTasksEXT_GroupCountX; word <= OpEmitMeshTasksEXT_GroupCountZ; word++)
            add_uses(l, ACTION_STORE, 0, value_of(l, words[word]), 1);
        // It may end some invocations, as a return does.
        depart(l, (Edge){0}, 0, 0);
        break;
    default: l->discards++;
    }
}

static void carry_slots(Lowering *l, WordArray *carried, uint32_t first, uint32_t count) {
    if (!count || l->slots.items[first].stamp == l->stamp) return;
    for (uint32_t slot = first; slot < first + count; slot++) {
        if (l->slots.items[slot].stamp == l->stamp) continue;
        l->slots.items[slot].stamp = l->stamp;
        uint32_t term = l->slots.items[slot].term;
        set_slot(l, slot, add_term(l, TERM_CARRY, 0, term, 0, 0));
        ARRAY_PUSH(l->m->arena, *carried, slot);
    }
}

static void carry_variable(Lowering *l, WordArray *carried, uint32_t pointer) {
    uint32_t root = l->m->ids[pointer].root;
    const Id *id = &l->m->ids[root];
    if (!is_logical_pointer(id->type) ||
        (id->opcode != SpvOpVariable && id->opcode != SpvOpFunctionParameter))
        return;
    const Location *location = &l->locations.items[l->values[root]];
    carry_slots(l, carried, location->first_slot, location->slot_count);
}

// Gives a carry to each slot that the block may store.
static void carry_stores(Lowering *l, WordArray *carried, const Block *block) {
    const Module *m = l->m;
    l->budget -= (block->terminator_offset - block->offset) / 16 + 1;
    EACH_INSTRUCTION (words, m, block->offset, block->terminator_offset) {
        uint32_t opcode = opcode_of(words);
        if (opcode == SpvOpStore || opcode == SpvOpCopyMemory) {
            carry_variable(l, carried, words[OpStore_Pointer]);
        } else if (opcode == SpvOpExtInst && extended_set(m, words) == SET_GLSL) {
            carry_variable(l, carried, words[word_count_of(words) - 1]);
        } else if (opcode == SpvOpFunctionCall) {
            for (uint32_t word = OpFunctionCall_Argument0; word < word_count_of(words); word++)
                carry_variable(l, carried, words[word]);
            const Function *callee = function_named(m, words[OpFunctionCall_Function]);
            for (uint32_t slot = 0; (callee->use_count || callee->call_count) && slot < l->global_slot_count;
                 slot++)
                carry_slots(l, carried, slot, 1);
            l->budget -= l->global_slot_count / 8;
        }
    }
}

static void close_carry(Lowering *l, uint32_t carry, uint32_t next) {
    Term *term = &l->terms.items[carry];
    if (original_term(l, next) == carry) {
        term->kind = TERM_COPY;
        return;
    }
    // Term 0 stands for no operand, and is opaque all the same.
    term->operands[1] = next;
    term->traits |= traits_of(l, next) & (TRAIT_VARIES | TRAIT_MAY_BE_UNDEFINED);
}

// The condition of the one edge that has left the loop since `first_departure`, or 0.
static uint32_t only_exit_test(Lowering *l, uint32_t first_departure) {
    uint32_t test = 0, count = 0;
    l->budget -= l->departures.count - first_departure;
    for (uint32_t at = first_departure; at < l->departures.count; at++) {
        if (l->departures.items[at].has_arrived) continue;
        test = l->departures.items[at].edge.condition;
        count++;
    }
    return count == 1 ? test : 0;
}

static void close_loop(Lowering *l, const Block *header, uint32_t head, uint32_t back_edge,
                       WordArray carried) {
    const Module *m = l->m;
    l->departures.items[back_edge].has_arrived = true;
    l->edges.items[l->regions.items[head].first_edge + 1] = l->departures.items[back_edge].edge;
    restore_slots(l, l->departures.items[back_edge].version);
    uint32_t carry = l->regions.items[head].first_term;
    EACH_PHI(words, m, header) {
        const Type *type = declared_type(m, words[1]);
        if (is_logical_pointer(type)) continue;
        spread_phi(l, words);
        for (uint32_t scalar = 0; scalar < size_of(l, type); scalar++)
            close_carry(l, carry++, scalar_of_id(l, phi_operand(l, back_edge), scalar));
    }
    ARRAY_EACH (const uint32_t, slot, carried) close_carry(l, carry++, l->slots.items[*slot].term);
}

static void lower_blocks(Lowering *l, Frame *frame, uint32_t first, uint32_t end);

static void lower_loop(Lowering *l, Frame *frame, uint32_t at) {
    Module *m = l->m;
    const Block *header = &m->blocks.items[at];
    BlockState *state = &l->blocks[at];
    note_fork(l, state);
    uint32_t head = l->regions.count, first_departure = l->departures.count;
    ARRAY_PUSH(m->arena, l->regions,
               (Region){.first_term = l->terms.count, .first_edge = l->edges.count, .edge_count = 2});
    ARRAY_PUSH(m->arena, l->edges, (Edge){.from = head - 1});
    ARRAY_PUSH(m->arena, l->edges, (Edge){0});
    restore_slots(l, l->version);
    EACH_PHI(words, m, header) {
        const Type *type = declared_type(m, words[1]);
        if (is_logical_pointer(type)) continue;
        uint32_t first = l->scalars.count;
        for (uint32_t scalar = 0; scalar < size_of(l, type); scalar++) {
            uint32_t term = scalar_of_id(l, words[2], scalar);
            push_scalar(l, add_term(l, TERM_CARRY, 0, term, 0, 0));
        }
        l->values[words[2]] = first;
    }
    WordArray carried = {0};
    l->stamp++;
    for (uint32_t i = state->position - 1; i < state->loop_end && can_go_on(l); i++)
        carry_stores(l, &carried, &m->blocks.items[frame->order.items[i]]);

    Frame inner = {.order = frame->order, .returns = frame->returns, .loop_end = state->loop_end};
    l->has_failed |= ++l->nesting > MOST_NESTING;
    l->loop_depth++;
    if (lower_instructions(l, header)) lower_terminator(l, &inner, at);
    lower_blocks(l, &inner, state->position, state->loop_end);
    l->loop_depth--;
    l->nesting--;
    frame->returns = inner.returns;
    // A call in the loop may never return.
    l->has_failed |= !inner.back_edge;
    if (!can_go_on(l)) return;
    close_loop(l, header, head, inner.back_edge, carried);
    l->regions.items[head].loop_end = current_region(l);
    l->regions.items[head].exit_test = only_exit_test(l, first_departure);
    // What follows must not be taken for a part of the loop's last region.
    ARRAY_PUSH(m->arena, l->regions, (Region){.first_term = l->terms.count});
}

// False if no way leads to the block.
static bool enter_block(Lowering *l, uint32_t at) {
    const Block *block = &l->m->blocks.items[at];
    BlockState *state = &l->blocks[at];
    if (!state->departures) return false;
    uint32_t fork = state->merge_of;
    if (!fork && l->departures.items[state->departures].next && !l->blocks[block->dominator].loop_end)
        fork = block->dominator;
    l->offset = fork ? l->m->blocks.items[fork].terminator_offset : block->offset;
    arrive(l, state->departures, fork ? &l->blocks[fork] : NULL);
    state->departures = 0;
    EACH_PHI(words, l->m, block) if (can_go_on(l)) lower_phi(l, words);
    return can_go_on(l);
}

static void lower_blocks(Lowering *l, Frame *frame, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end && can_go_on(l); i++) {
        uint32_t at = frame->order.items[i];
        if (i && !enter_block(l, at)) continue;
        if (l->blocks[at].loop_end) {
            lower_loop(l, frame, at);
            i = l->blocks[at].loop_end - 1;
        } else if (lower_instructions(l, &l->m->blocks.items[at])) {
            note_fork(l, &l->blocks[at]);
            lower_terminator(l, frame, at);
        }
    }
}

static uint32_t join_results(Lowering *l, const Type *type) {
    if (l->arrivals.count == 1 || type->kind == KIND_VOID)
        return l->departures.items[l->arrivals.items[0]].source;
    uint32_t first = l->scalars.count;
    for (uint32_t scalar = 0; scalar < size_of(l, type) && can_go_on(l); scalar++) {
        uint32_t row = l->joined.count;
        ARRAY_EACH (const uint32_t, arrival, l->arrivals)
            ARRAY_PUSH(l->m->arena, l->joined,
                       l->scalars.items[l->departures.items[*arrival].source + scalar]);
        l->budget -= l->arrivals.count;
        push_scalar(l, add_join(l, row));
    }
    return first;
}

uint32_t lower_function(Lowering *l, const Function *function) {
    l->has_failed |= !function->is_structured || l->nesting >= MOST_NESTING;
    if (!can_go_on(l)) return 0;
    WordArray *order = &l->orders[function - l->m->functions.items];
    if (!order->count) *order = order_function(l, function);
    ARRAY_EACH (const uint32_t, block, *order) l->blocks[*block].departures = 0;
    l->budget -= order->count;
    Frame frame = {.order = *order};
    BlockState call;
    note_fork(l, &call);
    uint32_t slot_count = l->slots.count, offset = l->offset;
    l->nesting++;
    lower_blocks(l, &frame, 0, order->count);
    l->nesting--;
    l->slots.count = slot_count;
    l->offset = offset;
    if (!frame.returns || !can_go_on(l)) return 0;
    // With one way out, the callee's own joins have said all that is known.
    arrive(l, frame.returns, l->departures.items[frame.returns].next ? &call : NULL);
    return can_go_on(l) ? join_results(l, function->type->element) : 0;
}
