// Tells how divergence gets from its source to a use.
#include "base/render.h"
#include "shader_val/checks/uniformity/divergence.h"
#include "shader_val/module/debug_info.h"
#include "shader_val/module/report.h"

// Of a longer chain, the steps in the middle are left out.
enum { SHOWN_STEPS = 8 };

typedef struct Step {
    uint32_t offset;
    const Node *node;
} Step;

uint32_t source_of(const Tracer *tracer, uint32_t node) {
    while (tracer->nodes.items[node].cause != node) node = tracer->nodes.items[node].cause;
    return node;
}

const char *name_source(const Tracer *tracer, uint32_t source) {
    Module *m = tracer->m;
    const Node *node = &tracer->nodes.items[source];
    if (node->kind == NODE_VALUE)
        return arena_printf(m->arena, "the result of %s", opcode_name(m->ids[node->item].opcode));
    const Variable *variable = global_variable(m, m->ids[m->words[node->item]].root);
    if (debug_name(m, variable->id) || variable->storage_class != SpvStorageClassInput)
        return id_name(m, variable->id);
    if (variable->qualifiers.builtin != ABSENT)
        return arena_printf(m->arena, "the built-in %s",
                            enumerant_name(OPERAND_BuiltIn, variable->qualifiers.builtin));
    if (variable->qualifiers.location == ABSENT) return id_name(m, variable->id);
    return arena_printf(m->arena, "the input at location %u", variable->qualifiers.location);
}

// 0 for a node that is not worth a line.
static uint32_t offset_of_step(const Tracer *tracer, const Node *node, bool is_source) {
    const Module *m = tracer->m;
    switch (node->kind) {
    case NODE_VALUE:
        return is_source || m->ids[node->item].opcode == SpvOpFunctionCall ? m->ids[node->item].offset : 0;
    case NODE_CONTENTS:
        if (!is_source) return 0;
        EACH_INSTRUCTION (words, m, m->blocks.items[node->block].offset, node->item)
            if (words + word_count_of(words) > m->words + node->item) return (uint32_t)(words - m->words);
        return 0;
    case NODE_STORE: return tracer->outline->stores[node->item].offset;
    case NODE_BRANCH: return m->blocks.items[node->item].terminator_offset;
    default: return 0;
    }
}

static const char *describe_step(const Tracer *tracer, const Node *node) {
    Module *m = tracer->m;
    uint32_t index = (uint32_t)(node - tracer->nodes.items);
    if (node->cause == index)
        return arena_printf(m->arena, "%s differs between invocations", name_source(tracer, index));
    if (node->kind == NODE_BRANCH) return "so they branch differently";
    if (node->kind == NODE_VALUE)
        return arena_printf(m->arena, "so does the result of %s",
                            id_name(m, words_of(m, node->item)[OpFunctionCall_Function]));
    const Store *store = &tracer->outline->stores[node->item];
    return arena_printf(m->arena, "so does what is stored in %s",
                        id_name(m, m->ids[m->words[store->offset + store->word]].root));
}

static void add_step(Module *m, Table *table, uint32_t offset, const char *text) {
    table_add_step(table, source_line_at(m, offset), offset, text);
}

const char *describe_chain(const Tracer *tracer, uint32_t node, uint32_t offset, const char *use) {
    Module *m = tracer->m;
    ARRAY(Step) steps = {0};
    for (uint32_t at = node, previous = 0; at != previous;
         previous = at, at = tracer->nodes.items[at].cause) {
        Step step = {offset_of_step(tracer, &tracer->nodes.items[at], tracer->nodes.items[at].cause == at),
                     &tracer->nodes.items[at]};
        if (step.offset) ARRAY_PUSH(m->arena, steps, step);
    }
    Table table = {.arena = m->arena, .columns = 3};
    for (uint32_t left = steps.count; left; left--) {
        if (steps.count - left == SHOWN_STEPS / 2 && left > SHOWN_STEPS / 2) {
            table_add_row(&table, "...", "", "");
            left = SHOWN_STEPS / 2;
        }
        add_step(m, &table, steps.items[left - 1].offset, describe_step(tracer, steps.items[left - 1].node));
    }
    add_step(m, &table, offset, use);
    return table_render(&table);
}
