// One function's branches as a graph, and who dominates whom in it.
#pragma once

#include "shader_val/module/module.h"

// What is known of a block only while its function is being checked.
typedef struct FlowNode {
    uint32_t order;                 // its place in reverse postorder, from 1; 0 if the walk did not reach it
    uint32_t merge_of, continue_of; // the header that names it so
    // In the structural dominator tree, which adds the edges from a header to its merge block and its
    // continue target. Until that is built, the walk keeps its state here.
    uint32_t dominator, enter, leave;
    uint32_t stamp;
    uint32_t back_edge_block; // of a loop header
    uint32_t construct;       // the innermost that it is in, its own included
    uint32_t surrounding;     // the innermost that it is in, but for the one that its merge instruction opens
    bool is_case, is_branch_target;
} FlowNode;

typedef struct BackEdge {
    uint32_t from, to;
} BackEdge;

typedef struct FlowScratch {
    FlowNode *nodes; // by block
    uint32_t *order; // the blocks that the walk reached, in reverse postorder
    uint32_t reached_count, capacity;
    uint32_t last_stamp;
    ARRAY(BackEdge) back_edges; // branches, not merge or continue edges
    struct Construct *constructs;
} FlowScratch;

static inline const uint32_t *successors_of(const Module *m, const Block *block) {
    return m->edges.items + block->first_successor;
}

// 0 unless the block has exactly one.
static inline uint32_t sole_successor(const Module *m, const Block *block) {
    return block->successor_count == 1 ? *successors_of(m, block) : 0;
}

static inline const uint32_t *predecessors_of(const Module *m, const Block *block) {
    return m->edges.items + block->first_predecessor;
}

static inline bool dominates_structurally(const FlowNode *a, const FlowNode *b) {
    return a->enter <= b->enter && b->leave <= a->leave;
}

// The words from one of an OpSwitch's labels to the next.
static inline uint32_t switch_stride(const Module *m, const uint32_t *words) {
    return (m->ids[words[1]].type->width - 1) / 32 + 2;
}

// 0 unless the id is a label of that function.
static inline uint32_t block_labelled(const Module *m, const Function *function, uint32_t id) {
    const Id *label = &m->ids[id];
    return label->opcode == SpvOpLabel && label->block >= function->first_block ? label->block : 0;
}

// Fills in the blocks' edges and merge blocks, and Module.flow. False after a report.
bool link_blocks(Module *m, const Function *function);
// Walks from the first block, over merge and continue edges too if `is_structural`, and then notes the back
// edges among the blocks that it did not reach.
void order_blocks(Module *m, const Function *function, bool is_structural);
// Both follow the order of the last walk. One fills in the FlowNodes, the other the Blocks.
void find_structural_dominators(Module *m);
void find_dominators(Module *m);
