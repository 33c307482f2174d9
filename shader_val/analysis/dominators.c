// Dominator trees, by intersecting each block's predecessors in reverse postorder. One round is enough
// for a reducible graph, as all structured ones are.
#include "shader_val/analysis/flow_graph.h"

// Stopping early leaves too many dominators, which can only hide a fault.
enum { MOST_ROUNDS = 64 };

// The tree under construction is in FlowNode.dominator, where the root has itself and an unreached block 0.
// Blocks below `common` carry the stamp, so that many predecessors on one long path cost one climb.
static inline uint32_t meet(FlowNode *nodes, uint32_t common, uint32_t other, uint32_t stamp) {
    if (!nodes[other].dominator) return common;
    while (common && common != other) {
        if (nodes[other].order > nodes[common].order) {
            if (nodes[other].stamp == stamp) return common;
            nodes[other].stamp = stamp;
            other = nodes[other].dominator;
        } else {
            nodes[common].stamp = stamp;
            common = nodes[common].dominator;
        }
    }
    return other;
}

static inline bool run_round(Module *m, bool is_structural) {
    FlowScratch *flow = m->flow;
    FlowNode *nodes = flow->nodes;
    bool has_changed = false;
    for (uint32_t i = 1; i < flow->reached_count; i++) {
        const Block *block = &m->blocks.items[flow->order[i]];
        FlowNode *node = &nodes[flow->order[i]];
        uint32_t common = 0, stamp = ++flow->last_stamp;
        if (is_structural)
            common = meet(nodes, meet(nodes, 0, node->merge_of, stamp), node->continue_of, stamp);
        for (uint32_t edge = 0; edge < block->predecessor_count; edge++)
            common = meet(nodes, common, predecessors_of(m, block)[edge], stamp);
        has_changed |= node->dominator != common;
        node->dominator = common;
    }
    return has_changed;
}

static void number_intervals(const FlowScratch *flow) {
    FlowNode *nodes = flow->nodes;
    // `leave` holds first the size of the subtree, then the next free number, which ends as the interval's
    // end.
    for (uint32_t i = 0; i < flow->reached_count; i++) nodes[flow->order[i]].leave = 1;
    for (uint32_t i = flow->reached_count - 1; i; i--) {
        const FlowNode *node = &nodes[flow->order[i]];
        nodes[node->dominator].leave += node->leave;
    }
    nodes[flow->order[0]].enter = 1;
    nodes[flow->order[0]].leave = 2;
    for (uint32_t i = 1; i < flow->reached_count; i++) {
        FlowNode *node = &nodes[flow->order[i]], *parent = &nodes[node->dominator];
        uint32_t size = node->leave;
        node->enter = node->dominator ? parent->leave : 0;
        node->leave = node->dominator ? node->enter + 1 : 0;
        parent->leave += size;
    }
}

static bool is_reducible(const FlowScratch *flow) {
    ARRAY_EACH (const BackEdge, edge, flow->back_edges) {
        const FlowNode *from = &flow->nodes[edge->from];
        if (from->enter && !dominates_structurally(&flow->nodes[edge->to], from)) return false;
    }
    return true;
}

static inline void build_tree(Module *m, bool is_structural) {
    FlowScratch *flow = m->flow;
    for (uint32_t i = 0; i < flow->reached_count; i++)
        flow->nodes[flow->order[i]].dominator = i ? 0 : flow->order[0];
    run_round(m, is_structural);
    // The structural intervals only serve to judge back edges.
    if (is_structural && !flow->back_edges.count) return;
    number_intervals(flow);
    if (LIKELY(is_reducible(flow))) return;
    for (int round = 1; round < MOST_ROUNDS && run_round(m, is_structural);) round++;
    number_intervals(flow);
}

void find_structural_dominators(Module *m) {
    build_tree(m, true);
}

void find_dominators(Module *m) {
    build_tree(m, false);
    for (uint32_t i = 0; i < m->flow->reached_count; i++) {
        const FlowNode *node = &m->flow->nodes[m->flow->order[i]];
        Block *block = &m->blocks.items[m->flow->order[i]];
        block->dominator = i ? node->dominator : 0;
        block->enter = node->enter;
        block->leave = node->leave;
    }
}
