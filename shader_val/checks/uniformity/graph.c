// The graph of what depends on what, built on demand.
#include "shader_val/checks/uniformity/divergence.h"

#include "shader_val/analysis/step_budget.h"

Tracer start_tracing(Module *m, const Outline *outline, InvocationGroup group) {
    Tracer tracer = {m, outline, group, .budget = step_budget(m)};
    ARRAY_PUSH(m->arena, tracer.nodes, (Node){0});
    ARRAY_PUSH(m->arena, tracer.contexts, (Context){0});
    return tracer;
}

uint32_t ask(Tracer *tracer, Node node) {
    uint64_t key =
        (uint64_t)node.context << 38 | (uint64_t)node.item << 12 | (uint32_t)(node.kind + 1) << 8 | node.part;
    uint32_t *index = word_map_at(tracer->m->arena, &tracer->node_indexes, key);
    if (!*index) {
        *index = tracer->nodes.count;
        ARRAY_PUSH(tracer->m->arena, tracer->nodes, node);
    }
    return *index;
}

void depend_on(Tracer *tracer, Node node) {
    if (--tracer->budget < 0) return;
    uint32_t index = ask(tracer, node);
    Node *cause = &tracer->nodes.items[index];
    ARRAY_PUSH(tracer->m->arena, tracer->edges, (Dependence){tracer->current_index, cause->dependents});
    cause->dependents = tracer->edges.count;
}

void mark_source(Tracer *tracer) {
    tracer->nodes.items[tracer->current_index].cause = tracer->current_index;
    ARRAY_PUSH(tracer->m->arena, tracer->divergent, tracer->current_index);
}

uint32_t enter_call(Tracer *tracer, uint32_t offset, uint32_t block) {
    uint32_t *index =
        word_map_at(tracer->m->arena, &tracer->context_indexes, pair_key(offset, tracer->current.context));
    if (!*index) {
        *index = tracer->contexts.count;
        ARRAY_PUSH(tracer->m->arena, tracer->contexts, (Context){offset, block, tracer->current.context});
    }
    return *index;
}

// Breadth first, so that each chain is a shortest one.
static void spread_from_sources(Tracer *tracer) {
    for (uint32_t i = 0; i < tracer->divergent.count; i++) {
        uint32_t cause = tracer->divergent.items[i];
        for (uint32_t at = tracer->nodes.items[cause].dependents; at; at = tracer->edges.items[at - 1].next) {
            uint32_t dependent = tracer->edges.items[at - 1].dependent;
            if (tracer->nodes.items[dependent].cause || tracer->nodes.items[dependent].is_cancelled) continue;
            tracer->nodes.items[dependent].cause = cause;
            ARRAY_PUSH(tracer->m->arena, tracer->divergent, dependent);
        }
    }
}

bool trace(Tracer *tracer) {
    for (uint32_t index = 1; index < tracer->nodes.count && tracer->budget > 0; index++) {
        tracer->current_index = index;
        tracer->current = tracer->nodes.items[index];
        switch (tracer->current.kind) {
        case NODE_VALUE: add_value_causes(tracer); break;
        case NODE_CONTENTS: add_contents_causes(tracer); break;
        case NODE_STORE: add_store_causes(tracer); break;
        default: add_control_causes(tracer);
        }
    }
    uint32_t source_count = tracer->divergent.count;
    spread_from_sources(tracer);
    if (tracer->group == GROUP_WORKGROUP && source_count) {
        find_cancellations(tracer);
        while (tracer->divergent.count > source_count)
            tracer->nodes.items[tracer->divergent.items[--tracer->divergent.count]].cause = 0;
        spread_from_sources(tracer);
    }
    return tracer->budget > 0;
}
