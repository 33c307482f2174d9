// Whether a flat input differs within a draw is decided by the stage before: DrawIndex, for one, does not. So
// in a module for pipelines, a descriptor index that varies only through flat inputs is left to the linkage.
#include "shader_val/checks/uniformity/divergence.h"

static bool is_only_for(const Module *m, uint32_t stage) {
    return m->options->purpose == MODULE_FOR_PIPELINES && m->entry_stages == stage && m->entries.count == 1;
}

bool defers_flat_inputs(const Module *m) {
    return is_only_for(m, STAGE_FRAGMENT);
}

static bool is_flat_varying(const Variable *variable, uint32_t storage_class) {
    return variable->storage_class == storage_class && variable->qualifiers.builtin == ABSENT &&
           (variable->qualifiers.flags & QUALIFIER_FLAT || variable->type->kind & (KIND_INT | KIND_INT_VECTOR));
}

bool mark_flat_input(Module *m, const Variable *variable) {
    if (!is_flat_varying(variable, SpvStorageClassInput)) return false;
    m->variables.items[variable - m->variables.items].feeds_descriptor_index = true;
    return true;
}

bool has_flat_outputs(const Module *m) {
    if (!is_only_for(m, STAGE_VERTEX)) return false;
    ARRAY_EACH (const Variable, variable, m->variables)
        if (is_flat_varying(variable, SpvStorageClassOutput)) return true;
    return false;
}

void mark_uniform_outputs(Module *m, const Outline *outline) {
    typedef struct Question {
        Variable *output;
        uint32_t node;
    } Question;
    ARRAY(Question) questions = {0};
    Tracer tracer = start_tracing(m, outline, COMPANY_SUBGROUP);
    ARRAY_EACH (Variable, output, m->variables) {
        if (!is_flat_varying(output, SpvStorageClassOutput)) continue;
        for (uint32_t at = outline->first_stores[output->id]; at < outline->first_stores[output->id + 1]; at++) {
            uint32_t block = outline->stores[at].block;
            Node value = {.kind = NODE_STORE, .part = WHOLE, .item = at, .block = block};
            Node reach = {.kind = NODE_REACH, .item = block, .block = block};
            ARRAY_PUSH(m->arena, questions, (Question){output, ask(&tracer, value)});
            ARRAY_PUSH(m->arena, questions, (Question){output, ask(&tracer, reach)});
            output->is_dynamically_uniform = true;
        }
    }
    bool is_complete = trace(&tracer);
    ARRAY_EACH (const Question, question, questions)
        if (!is_complete || tracer.nodes.items[question->node].cause) question->output->is_dynamically_uniform = false;
}
