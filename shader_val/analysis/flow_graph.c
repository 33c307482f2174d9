#include "shader_val/analysis/flow_graph.h"

#include "flow_graph_rules.h"
#include "shader_val/module/report.h"

enum { BLOCKS_AHEAD = 16 };

static void prepare_scratch(Module *m, const Function *function) {
    if (!m->flow) m->flow = ARENA_NEW(m->arena, FlowScratch, 1);
    FlowScratch *flow = m->flow;
    if (flow->capacity < m->blocks.count) {
        flow->capacity = m->blocks.capacity;
        flow->nodes = ARENA_RAW(m->arena, FlowNode, flow->capacity);
        flow->order = ARENA_RAW(m->arena, uint32_t, flow->capacity);
        flow->constructs = NULL;
        flow->nodes[0] = (FlowNode){0};
    }
    memset(&flow->nodes[function->first_block], 0, function->block_count * sizeof(FlowNode));
}

static COLD uint32_t report_bad_label(Module *m, const Function *function, uint32_t offset, uint32_t id) {
    if (!m->is_incomplete && !(m->ids[id].flags & ID_POISON))
        report(m, AT_OFFSET(offset, &rule_not_a_label), "%s is not a label of function %s", id_name(m, id),
               id_name(m, function->id));
    return 0;
}

static inline uint32_t target_at(Module *m, const Function *function, uint32_t offset, uint32_t word) {
    uint32_t id = m->words[offset + word], block = block_labelled(m, function, id);
    return LIKELY(block) ? block : report_bad_label(m, function, offset, id);
}

static inline bool add_successor(Module *m, const Function *function, Block *block, uint32_t word) {
    uint32_t target = target_at(m, function, block->terminator_offset, word);
    if (UNLIKELY(target == function->first_block))
        report(m, AT_OFFSET(block->terminator_offset, &rule_entry_block_targeted),
               "%s is the function's first block, and cannot be branched to",
               id_name(m, m->blocks.items[target].label));
    if (UNLIKELY(target <= function->first_block)) return false;
    FlowNode *node = &m->flow->nodes[target];
    if (node->stamp == m->flow->last_stamp) return true;
    node->stamp = m->flow->last_stamp;
    m->blocks.items[target].predecessor_count++;
    block->successor_count++;
    ARRAY_PUSH(m->arena, m->edges, target);
    return true;
}

static bool link_terminator(Module *m, const Function *function, Block *block) {
    const uint32_t *words = m->words + block->terminator_offset;
    block->first_successor = m->edges.count;
    m->flow->last_stamp++;
    switch (opcode_of(words)) {
    case SpvOpBranch: return add_successor(m, function, block, 1);
    case SpvOpBranchConditional:
        return add_successor(m, function, block, 2) && add_successor(m, function, block, 3);
    case SpvOpSwitch:
        if (!add_successor(m, function, block, 2)) return false;
        if (word_count_of(words) == OpSwitch_Target) return true;
        for (uint32_t stride = switch_stride(m, words), word = 2 + stride; word < word_count_of(words);
             word += stride)
            if (!add_successor(m, function, block, word)) return false;
        return true;
    default: return true;
    }
}

static bool link_merge(Module *m, const Function *function, uint32_t header) {
    Block *block = &m->blocks.items[header];
    FlowNode *nodes = m->flow->nodes;
    block->merge = target_at(m, function, block->merge_offset, 1);
    if (!block->merge) return false;
    if (nodes[block->merge].merge_of) {
        report(m, AT_OFFSET(block->merge_offset, &rule_merge_block_shared),
               "%s is the merge block of %s already", id_name(m, m->blocks.items[block->merge].label),
               id_name(m, m->blocks.items[nodes[block->merge].merge_of].label));
        return false;
    }
    nodes[block->merge].merge_of = header;
    if (opcode_of(m->words + block->merge_offset) != SpvOpLoopMerge) return true;
    block->continue_target = target_at(m, function, block->merge_offset, 2);
    return block->continue_target;
}

static void link_predecessors(Module *m, const Function *function, uint32_t edge_count) {
    uint32_t first = m->edges.count;
    while (m->edges.capacity < first + edge_count)
        m->edges.items =
            arena_grow_array(m->arena, m->edges.items, &m->edges.capacity, sizeof *m->edges.items);
    m->edges.count += edge_count;
    EACH (Block, block, &m->blocks.items[function->first_block], function->block_count) {
        block->first_predecessor = first;
        first += block->predecessor_count;
        block->predecessor_count = 0;
    }
    for (uint32_t at = function->first_block; at < m->blocks.count; at++) {
        const Block *block = &m->blocks.items[at];
        for (uint32_t i = 0; i < block->successor_count; i++) {
            Block *target = &m->blocks.items[successors_of(m, block)[i]];
            m->edges.items[target->first_predecessor + target->predecessor_count++] = at;
        }
    }
}

bool link_blocks(Module *m, const Function *function) {
    prepare_scratch(m, function);
    uint32_t first_edge = m->edges.count;
    bool is_linked = true;
    for (uint32_t at = function->first_block; at < m->blocks.count; at++) {
        Block *block = &m->blocks.items[at];
        // In a huge function, these have left the caches since they were decoded.
        if (at + BLOCKS_AHEAD < m->blocks.count) {
            PREFETCH(m->words + block[BLOCKS_AHEAD].terminator_offset);
            PREFETCH(m->ids + block[BLOCKS_AHEAD].label);
        }
        if (block->merge_offset) is_linked &= link_merge(m, function, at);
        is_linked &= link_terminator(m, function, block);
    }
    if (is_linked) link_predecessors(m, function, m->edges.count - first_edge);
    return is_linked;
}

#define ON_PATH ABSENT

// A depth-first walk. It keeps each block's parent in `dominator` and its next edge in `enter`, and writes
// the finished blocks downwards from `slot`. Returns the new slot.
static uint32_t walk_from(Module *m, uint32_t root, uint32_t slot, bool is_structural) {
    FlowScratch *flow = m->flow;
    FlowNode *nodes = flow->nodes;
    nodes[root].order = ON_PATH;
    for (uint32_t at = root; at;) {
        const Block *block = &m->blocks.items[at];
        FlowNode *node = &nodes[at];
        // Merge blocks go first, so that they come last in the order.
        if (!node->enter && !(is_structural && block->merge)) node->enter = 2;
        uint32_t edge = node->enter++;
        if (edge == block->successor_count + 2) {
            node->order = slot;
            flow->order[--slot] = at;
            at = node->dominator;
            continue;
        }
        uint32_t next = edge == 0   ? block->merge
                        : edge == 1 ? block->continue_target
                                    : successors_of(m, block)[edge - 2];
        if (!next) continue;
        if (!nodes[next].order) {
            nodes[next].order = ON_PATH;
            nodes[next].dominator = at;
            at = next;
        } else if (nodes[next].order == ON_PATH && edge >= 2) {
            ARRAY_PUSH(m->arena, flow->back_edges, (BackEdge){at, next});
        }
    }
    return slot;
}

static COLD void walk_unreached(Module *m, const Function *function, uint32_t unreached, bool is_structural) {
    FlowScratch *flow = m->flow;
    uint32_t slot = unreached;
    // Blocks that nothing leads to go first; what is left then hangs on cycles.
    for (int takes_any = 0; takes_any < 2; takes_any++)
        for (uint32_t at = function->first_block; at < m->blocks.count; at++) {
            bool is_source = !m->blocks.items[at].predecessor_count && !flow->nodes[at].merge_of &&
                             !flow->nodes[at].continue_of;
            if (!flow->nodes[at].order && (is_source || takes_any))
                slot = walk_from(m, at, slot, is_structural);
        }
    for (uint32_t i = 0; i < unreached; i++) {
        FlowNode *node = &flow->nodes[flow->order[i]];
        node->order = node->dominator = node->enter = 0;
    }
    memmove(flow->order, flow->order + unreached, flow->reached_count * sizeof *flow->order);
}

void order_blocks(Module *m, const Function *function, bool is_structural) {
    FlowScratch *flow = m->flow;
    flow->back_edges.count = 0;
    for (uint32_t at = function->first_block; at < m->blocks.count; at++) {
        FlowNode *node = &flow->nodes[at];
        node->order = node->dominator = node->enter = 0;
        uint32_t target = m->blocks.items[at].continue_target;
        if (target && target != at && !flow->nodes[target].continue_of) flow->nodes[target].continue_of = at;
    }
    uint32_t unreached = walk_from(m, function->first_block, function->block_count, is_structural);
    flow->reached_count = function->block_count - unreached;
    if (UNLIKELY(unreached)) walk_unreached(m, function, unreached, is_structural);
}
