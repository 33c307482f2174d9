// Structured control flow. A block's immediate structural dominator decides which construct it is in, so
// one sweep in reverse postorder finds them all, and a second judges each branch.
#include "control_rules.h"
#include "shader_val/analysis/flow_graph.h"
#include "shader_val/checks/control/control.h"

typedef enum ConstructKind { FUNCTION_BODY, SELECTION, SWITCH, CASE, LOOP, CONTINUE } ConstructKind;

typedef struct Construct {
    ConstructKind kind;
    uint32_t header;           // the block with the merge instruction
    uint32_t loop;             // the innermost loop or continue construct; 0 if there is none
    uint32_t breakable_switch; // the header of the innermost switch inside that
    uint32_t depth;
    uint32_t falls_to, fallen_into_by; // of a case: blocks
    uint32_t first_block;
    uint32_t continue_target; // of the innermost continue construct; 0 if there is none
} Construct;

typedef struct Structure {
    Module *m;
    const Block *blocks;
    FlowNode *nodes;
    Construct *constructs;
    uint32_t construct_count;
    bool has_fall_through;
} Structure;

static const char *const kind_names[] = {"function", "selection", "switch",
                                         "case",     "loop",      "continue construct"};

static bool check_header(Structure *s, uint32_t header) {
    Module *m = s->m;
    const Block *block = &s->blocks[header];
    if (block->merge == header || block->merge == block->continue_target) {
        report(m,
               AT_OFFSET(block->merge_offset, &rule_merge_not_dominated,
                         .is_strict = spirv_val_overlooks_merge_to_header(block, s->nodes[header].order)),
               "the merge block %s is also the %s", block_name(m, block->merge),
               block->merge == header ? "header" : "continue target");
        return false;
    }
    if (!s->nodes[header].order) return true;
    uint32_t stray = s->nodes[block->merge].dominator != header ? block->merge : 0,
             target = block->continue_target;
    if (target && target != header &&
        (s->nodes[target].dominator != header || s->nodes[target].continue_of != header))
        stray = target;
    if (stray)
        report(m, AT_OFFSET(block->merge_offset, &rule_merge_not_dominated),
               "a path reaches the %s %s without passing its header %s",
               stray == block->merge ? "merge block" : "continue target", block_name(m, stray),
               block_name(m, header));
    return !stray;
}

static bool note_back_edge(Structure *s, BackEdge edge) {
    Module *m = s->m;
    FlowNode *header = &s->nodes[edge.to];
    uint32_t offset = s->blocks[edge.from].terminator_offset;
    if (!s->blocks[edge.to].continue_target)
        report(m, AT_OFFSET(offset, &rule_back_edge),
               "block %s branches back to %s, which is not a loop header", block_name(m, edge.from),
               block_name(m, edge.to));
    else if (header->back_edge_block && header->order)
        report(m, AT_OFFSET(offset, &rule_back_edge), "loop %s has two back edges, from %s and from %s",
               block_name(m, edge.to), block_name(m, header->back_edge_block), block_name(m, edge.from));
    else {
        header->back_edge_block = edge.from;
        return true;
    }
    return false;
}

static uint32_t open_construct(Structure *s, ConstructKind kind, uint32_t header, uint32_t first_block,
                               uint32_t parent) {
    uint32_t index = s->construct_count++;
    const Construct *outer = &s->constructs[parent];
    bool is_loop = kind == LOOP || kind == CONTINUE;
    s->constructs[index] =
        (Construct){.kind = kind,
                    .header = header,
                    .first_block = first_block,
                    .loop = is_loop ? index : outer->loop,
                    .breakable_switch = is_loop          ? 0
                                        : kind == SWITCH ? header
                                                         : outer->breakable_switch,
                    .continue_target = kind == CONTINUE ? first_block : outer->continue_target,
                    .depth = outer->depth + (kind != CASE)};
    return index;
}

static bool mark_cases(Structure *s, uint32_t header) {
    const Block *block = &s->blocks[header];
    EACH (const uint32_t, target, successors_of(s->m, block), block->successor_count) {
        s->nodes[*target].is_case = *target != block->merge;
        if (s->nodes[*target].dominator == header) continue;
        report(s->m, AT_OFFSET(block->terminator_offset, &rule_switch_cases),
               "a path reaches the case %s without passing its switch", block_name(s->m, *target));
        return false;
    }
    return true;
}

static bool place_block(Structure *s, uint32_t at, bool is_first) {
    FlowNode *node = &s->nodes[at];
    const FlowNode *above = &s->nodes[node->dominator];
    const Block *block = &s->blocks[at];
    if (is_first)
        node->surrounding = 0;
    else if (s->blocks[node->dominator].merge == at)
        node->surrounding = above->surrounding;
    else if (s->blocks[node->dominator].continue_target == at)
        node->surrounding = open_construct(s, CONTINUE, node->dominator, at, above->surrounding);
    else if (node->is_case)
        node->surrounding = open_construct(s, CASE, node->dominator, at, above->construct);
    else
        node->surrounding = above->construct;
    node->construct = node->surrounding;

    uint32_t limit = s->m->options->limits.control_flow_depth;
    if (UNLIKELY(s->constructs[node->surrounding].depth > limit)) {
        report(s->m, AT_OFFSET(block->offset, &rule_nesting_too_deep),
               "block %s is nested deeper than the limit of %u", block_name(s->m, at), limit);
        return false;
    }
    bool is_switch = block->terminator == SpvOpSwitch;
    if (block->merge)
        node->construct = open_construct(s,
                                         block->continue_target ? LOOP
                                         : is_switch            ? SWITCH
                                                                : SELECTION,
                                         at, at, node->surrounding);
    if (!is_switch) return true;
    if (!block->merge)
        report(s->m, AT_OFFSET(block->terminator_offset, &rule_selection_unstructured),
               "the OpSwitch has no OpSelectionMerge before it");
    return block->merge && mark_cases(s, at);
}

static bool check_loop(Structure *s, uint32_t header) {
    Module *m = s->m;
    const Block *block = &s->blocks[header];
    uint32_t last = s->nodes[header].back_edge_block, target = block->continue_target;
    if (!last) {
        report(m, AT_OFFSET(block->merge_offset, &rule_back_edge),
               "no block branches back to the loop header %s", block_name(m, header));
        return false;
    }
    if (target == header ? last != header : s->nodes[last].construct != s->nodes[target].surrounding) {
        report(m, AT_OFFSET(s->blocks[last].terminator_offset, &rule_back_edge),
               "block %s branches back to %s, but does not end the continue construct at %s",
               block_name(m, last), block_name(m, header), block_name(m, target));
        return false;
    }
    EACH (const uint32_t, next, successors_of(m, &s->blocks[last]), s->blocks[last].successor_count) {
        if (*next == header || *next == block->merge) continue;
        report(m, AT_OFFSET(s->blocks[last].terminator_offset, &rule_construct_exit),
               "block %s has the loop's back edge, so it may otherwise only branch to the merge block %s, "
               "not to %s",
               block_name(m, last), block_name(m, block->merge), block_name(m, *next));
        return false;
    }
    return true;
}

static bool note_fall_through(Structure *s, uint32_t from, Construct *source, uint32_t to) {
    Construct *target = &s->constructs[s->nodes[to].surrounding];
    Module *m = s->m;
    uint32_t offset = s->blocks[from].terminator_offset;
    if (source->falls_to && source->falls_to != to) {
        report(m, AT_OFFSET(offset, &rule_switch_cases), "case %s falls through to both %s and %s",
               block_name(m, source->first_block), block_name(m, source->falls_to), block_name(m, to));
    } else if (target->fallen_into_by && target->fallen_into_by != source->first_block) {
        report(m, AT_OFFSET(offset, &rule_switch_cases), "both %s and %s fall through to case %s",
               block_name(m, target->fallen_into_by), block_name(m, source->first_block), block_name(m, to));
    } else {
        source->falls_to = to;
        target->fallen_into_by = source->first_block;
        s->has_fall_through = true;
        return true;
    }
    return false;
}

static bool check_branch(Structure *s, uint32_t from, uint32_t to) {
    Construct *inside = &s->constructs[s->nodes[from].construct];
    const FlowNode *target = &s->nodes[to];
    if (target->surrounding == s->nodes[from].construct) return true;
    if (inside->kind == SELECTION && to == s->blocks[inside->header].merge) return true;
    const Construct *loop = &s->constructs[inside->loop];
    const Block *loop_header = &s->blocks[loop->header];
    if (loop->kind == LOOP && (to == loop_header->merge || to == loop_header->continue_target)) return true;
    if (inside->loop && s->nodes[loop->header].back_edge_block == from) return true;
    if (to == s->blocks[inside->breakable_switch].merge) return true;
    if (target->is_case && target->dominator == from) return true;
    if (target->is_case && inside->kind == CASE && inside->header == target->dominator)
        return note_fall_through(s, from, inside, to);
    Module *m = s->m;
    if (loop->kind == CONTINUE && to == loop_header->merge)
        report(m, AT_OFFSET(s->blocks[from].terminator_offset, &rule_continue_construct),
               "block %s leaves the continue construct at %s before its back edge", block_name(m, from),
               block_name(m, loop->first_block));
    else
        report(m, AT_OFFSET(s->blocks[from].terminator_offset, &rule_construct_exit),
               "block %s leaves the %s at %s by a branch to %s, which is neither its merge block nor a "
               "break or a continue",
               block_name(m, from), kind_names[inside->kind],
               block_name(m, inside->first_block ? inside->first_block : from), block_name(m, to));
    return false;
}

static bool is_declared_target(const Structure *s, uint32_t block) {
    const FlowNode *node = &s->nodes[block];
    return s->nodes[node->merge_of].order || s->nodes[node->continue_of].order ||
           s->blocks[block].continue_target == block;
}

static bool check_selection(Structure *s, uint32_t at) {
    const Block *block = &s->blocks[at];
    const uint32_t *targets = successors_of(s->m, block);
    FlowNode *first = &s->nodes[targets[0]], *second = &s->nodes[targets[1]];
    bool is_overlooked = spirv_val_takes_for_merge(first->is_branch_target, first->is_case) ||
                         spirv_val_takes_for_merge(second->is_branch_target, second->is_case);
    first->is_branch_target = second->is_branch_target = true;
    if ((block->merge && !block->continue_target) || is_declared_target(s, targets[0]) ||
        is_declared_target(s, targets[1]))
        return true;
    report(s->m,
           AT_OFFSET(block->terminator_offset,
                     is_overlooked ? &rule_selection_unmerged : &rule_selection_unstructured),
           "the branch needs an OpSelectionMerge, as neither %s nor %s is a merge block or a continue target",
           block_name(s->m, targets[0]), block_name(s->m, targets[1]));
    return is_overlooked;
}

static bool check_block(Structure *s, uint32_t at) {
    const Block *block = &s->blocks[at];
    uint32_t continue_target = s->constructs[s->nodes[at].construct].continue_target;
    if (block->successor_count == 2 && block->terminator == SpvOpBranchConditional && !check_selection(s, at))
        return false;
    EACH (const uint32_t, to, successors_of(s->m, block), block->successor_count)
        if (!check_branch(s, at, *to)) return false;
    if (block->successor_count || !continue_target) return true;
    report(s->m, AT_OFFSET(block->terminator_offset, &rule_continue_construct),
           "%s ends a path inside the continue construct at %s, before its back edge",
           opcode_name(block->terminator), block_name(s->m, continue_target));
    return false;
}

static uint32_t falls_to(const Structure *s, uint32_t block) {
    return s->nodes[block].is_case ? s->constructs[s->nodes[block].surrounding].falls_to : 0;
}

static bool check_case_order(Structure *s, uint32_t header) {
    Module *m = s->m;
    const uint32_t *words = m->words + s->blocks[header].terminator_offset;
    uint32_t count = word_count_of(words), unlisted_default = m->ids[words[2]].block;
    if (count == OpSwitch_Target) return true;
    uint32_t stride = switch_stride(m, words);
    for (uint32_t word = 2 + stride; word < count; word += stride)
        if (words[word] == words[2]) unlisted_default = 0;
    for (uint32_t word = 2 + stride; word < count; word += stride) {
        uint32_t block = m->ids[words[word]].block,
                 next = word + stride < count ? m->ids[words[word + stride]].block : 0;
        uint32_t wanted = block == s->blocks[header].merge ? 0 : falls_to(s, block);
        if (wanted && wanted == unlisted_default) wanted = falls_to(s, wanted);
        if (!wanted || next == block || next == wanted) continue;
        report(m, AT_OFFSET(s->blocks[header].terminator_offset, &rule_switch_cases),
               "case %s falls through to %s, so it must come right before that in the OpSwitch",
               block_name(m, block), block_name(m, wanted));
        return false;
    }
    return true;
}

static bool check_declarations(Structure *s, const Function *function) {
    bool is_sound = true;
    ARRAY_EACH (const BackEdge, edge, s->m->flow->back_edges) is_sound &= note_back_edge(s, *edge);
    for (uint32_t at = function->first_block; is_sound && at < s->m->blocks.count; at++)
        if (s->blocks[at].merge) is_sound = check_header(s, at);
    return is_sound;
}

bool check_structure(Module *m, const Function *function) {
    FlowScratch *flow = m->flow;
    order_blocks(m, function, true);
    find_structural_dominators(m);
    if (!flow->constructs) flow->constructs = ARENA_RAW(m->arena, Construct, 2 * flow->capacity + 1);
    Structure s = {.m = m,
                   .blocks = m->blocks.items,
                   .nodes = flow->nodes,
                   .constructs = flow->constructs,
                   .construct_count = 1};
    s.constructs[0] = (Construct){FUNCTION_BODY};
    if (!check_declarations(&s, function)) return false;
    for (uint32_t i = 0; i < flow->reached_count; i++)
        if (!place_block(&s, flow->order[i], i == 0)) return false;
    EACH (const Construct, construct, s.constructs, s.construct_count)
        if (construct->kind == LOOP && !check_loop(&s, construct->header)) return false;
    for (uint32_t i = 0; i < flow->reached_count; i++)
        if (!check_block(&s, flow->order[i])) return false;
    EACH (const Construct, construct, s.constructs, s.has_fall_through ? s.construct_count : 0)
        if (construct->kind == SWITCH && !check_case_order(&s, construct->header)) return false;
    return true;
}
