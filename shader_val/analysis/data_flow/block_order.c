// The order in which a function's blocks are lowered.
#include "shader_val/analysis/data_flow/lowering.h"
#include "shader_val/analysis/flow_graph.h"

// Reverse postorder in which merge blocks and continue targets follow their constructs.
static WordArray order_by_structure(Lowering *l, const Function *function) {
    const Module *m = l->m;
    uint32_t *order = ARENA_RAW(m->arena, uint32_t, function->block_count), slot = function->block_count;
    // A block's position is its next edge, counted from 1, and its scratch word the block that led to it.
    l->blocks[function->first_block].position = 1;
    for (uint32_t at = function->first_block; at;) {
        const Block *block = &m->blocks.items[at];
        uint32_t edge = l->blocks[at].position++;
        if (edge == block->successor_count + 3) {
            order[--slot] = at;
            at = l->blocks[at].scratch;
            continue;
        }
        uint32_t next = edge == 1   ? block->merge
                        : edge == 2 ? block->continue_target
                                    : successors_of(m, block)[edge - 3];
        if (!next || l->blocks[next].position || !is_reachable(&m->blocks.items[next])) continue;
        l->blocks[next].position = 1;
        l->blocks[next].scratch = at;
        at = next;
    }
    WordArray blocks = {.items = order + slot, .count = function->block_count - slot};
    for (uint32_t i = 0; i < blocks.count; i++) {
        l->blocks[blocks.items[i]].position = i + 1;
        l->blocks[blocks.items[i]].scratch = 0;
    }
    return blocks;
}

// 0 if the loop never repeats.
static uint32_t back_edge_block(const Lowering *l, uint32_t header) {
    const Block *block = &l->m->blocks.items[header];
    EACH (const uint32_t, from, predecessors_of(l->m, block), block->predecessor_count)
        if (l->blocks[*from].position >= l->blocks[header].position) return *from;
    return 0;
}

// Marks, with the header, the blocks from which the back edge can be reached.
static void mark_repeating_blocks(Lowering *l, uint32_t header, uint32_t last) {
    const Module *m = l->m;
    l->blocks[header].scratch = l->blocks[last].scratch = header;
    l->path.count = 0;
    if (last != header) ARRAY_PUSH(m->arena, l->path, last);
    while (l->path.count) {
        const Block *block = &m->blocks.items[l->path.items[--l->path.count]];
        l->budget -= block->predecessor_count;
        EACH (const uint32_t, from, predecessors_of(m, block), block->predecessor_count) {
            if (l->blocks[*from].scratch == header || !l->blocks[*from].position) continue;
            l->blocks[*from].scratch = header;
            ARRAY_PUSH(m->arena, l->path, *from);
        }
    }
}

// The blocks on the way to a break or a return go behind the loop.
static void gather_loop(Lowering *l, WordArray order, uint32_t header, uint32_t last) {
    mark_repeating_blocks(l, header, last);
    uint32_t kept = l->blocks[header].position, end = l->blocks[last].position;
    for (uint32_t i = kept; i < end; i++) {
        uint32_t block = order.items[i];
        if (l->blocks[block].scratch == header)
            order.items[kept++] = block;
        else
            ARRAY_PUSH(l->m->arena, l->path, block);
    }
    l->blocks[header].loop_end = kept;
    ARRAY_EACH (const uint32_t, block, l->path) order.items[kept++] = *block;
    for (uint32_t i = l->blocks[header].position; i < end; i++) l->blocks[order.items[i]].position = i + 1;
    l->budget -= l->path.count;
}

WordArray order_function(Lowering *l, const Function *function) {
    WordArray order = order_by_structure(l, function);
    for (uint32_t i = 0; i < order.count && l->budget > 0; i++) {
        const Block *block = &l->m->blocks.items[order.items[i]];
        if (block->merge) l->blocks[block->merge].merge_of = order.items[i];
        uint32_t last = block->continue_target ? back_edge_block(l, order.items[i]) : 0;
        if (last) gather_loop(l, order, order.items[i], last);
    }
    return order;
}
