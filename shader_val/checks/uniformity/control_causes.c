// What decides whether, and how often, a block runs.
#include "shader_val/checks/uniformity/divergence.h"

static void depend_on_branch(Tracer *tracer, uint32_t block) {
    if (tracer->m->blocks.items[block].successor_count > 1)
        depend_on_block(tracer, NODE_BRANCH, block, tracer->current.context);
}

void depend_on_guards(Tracer *tracer, uint32_t block, uint32_t user, uint32_t context) {
    const Module *m = tracer->m;
    while (block && tracer->budget > 0) {
        bool is_loop = m->blocks.items[block].continue_target;
        if (is_loop && construct_contains(m, block, user)) return;
        if (is_loop) depend_on_block(tracer, NODE_JOIN, block, context);
        uint32_t header = tracer->outline->nesting[block].header;
        if (header ? construct_contains(m, header, user)
                   : m->blocks.items[block].function == m->blocks.items[user].function)
            return;
        depend_on_block(tracer, NODE_GUARD, block, context);
        block = header;
    }
}

static void add_guard_causes(Tracer *tracer, uint32_t block, uint32_t context) {
    const Nesting *nesting = &tracer->outline->nesting[block];
    uint32_t above = tracer->m->blocks.items[block].dominator;
    if (nesting->merge_of) {
        const Nesting *header = &tracer->outline->nesting[nesting->merge_of];
        depend_on_block(tracer, NODE_GUARD, nesting->merge_of, context);
        if (header->lowest_level < 2 * header->depth)
            depend_on_block(tracer, NODE_ESCAPE, nesting->merge_of, context);
    } else if (above && !nesting->continue_of) {
        depend_on_branch(tracer, above);
        if (above != nesting->header) depend_on_block(tracer, NODE_GUARD, above, context);
    }
}

static void add_reach_causes(Tracer *tracer, uint32_t block) {
    const Outline *outline = tracer->outline;
    depend_on_block(tracer, NODE_GUARD, block, 0);
    if (outline->nesting[block].loop == block) depend_on_block(tracer, NODE_JOIN, block, 0);
    if (outline->nesting[block].header) {
        depend_on_block(tracer, NODE_REACH, outline->nesting[block].header, 0);
        return;
    }
    uint32_t function = tracer->m->blocks.items[block].function,
             first = tracer->m->functions.items[function].first_block;
    if (block != first) depend_on_block(tracer, NODE_REACH, first, 0);
    for (uint32_t at = block == first ? outline->latest_sites[function] : 0; at;
         at = outline->sites.items[at - 1].next)
        if (tracer->m->functions.items[tracer->m->blocks.items[outline->sites.items[at - 1].block].function]
                .stages)
            depend_on_block(tracer, NODE_REACH, outline->sites.items[at - 1].block, 0);
}

static void add_exit_causes(Tracer *tracer, uint32_t header, NodeKind kind, uint32_t context) {
    const Nesting *nesting = &tracer->outline->nesting[header];
    bool is_loop = nesting->loop == header;
    uint32_t merge_level = 2 * nesting->depth;
    if (kind == NODE_JOIN && !is_loop) depend_on_branch(tracer, header);
    for (uint32_t at = nesting->exits; at; at = tracer->outline->exits.items[at - 1].next) {
        const Exit *exit = &tracer->outline->exits.items[at - 1];
        bool counts = kind == NODE_ESCAPE ? exit->level < merge_level
                      : kind == NODE_CONTINUE
                          ? exit->level == merge_level + 1
                          : exit->level == merge_level || (is_loop && exit->level < merge_level);
        if (!counts) continue;
        if (exit->is_construct)
            depend_on_block(tracer, NODE_ESCAPE, exit->block, context);
        else
            depend_on_branch(tracer, exit->block);
        // A plain branch to the continue target is the way that all take who stay in the loop.
        if (exit->block != header && (kind != NODE_CONTINUE || exit->is_construct))
            depend_on_block(tracer, NODE_GUARD, exit->block, context);
    }
}

void add_control_causes(Tracer *tracer) {
    const Node *node = &tracer->current;
    switch (node->kind) {
    case NODE_BRANCH:
        depend_on_value(tracer, tracer->m->words[tracer->m->blocks.items[node->item].terminator_offset + 1],
                        WHOLE, node->item);
        break;
    case NODE_GUARD: add_guard_causes(tracer, node->item, node->context); break;
    case NODE_REACH: add_reach_causes(tracer, node->item); break;
    default: add_exit_causes(tracer, node->item, node->kind, node->context);
    }
}
