// Whether a flat input differs within a draw is decided by the stage before: DrawIndex, for one, does not. So
// in a module for pipelines, a descriptor index that varies only through flat inputs is left to the linkage.
#include "shader_val/checks/uniformity/divergence.h"
#include "shader_val/module/pointer_tracing.h"

static bool is_only_for(const Module *m, uint32_t stage) {
    return m->options->purpose == MODULE_FOR_PIPELINES && m->entry_stages == stage && m->entries.count == 1;
}

bool defers_flat_inputs(const Module *m) {
    return is_only_for(m, STAGE_FRAGMENT);
}

static bool is_flat_varying(const Variable *variable, uint32_t storage_class) {
    return variable->storage_class == storage_class && variable->qualifiers.builtin == ABSENT &&
           (variable->qualifiers.flags & QUALIFIER_FLAT ||
            variable->type->kind & (KIND_INT | KIND_INT_VECTOR));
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

// A node that must be uniform for the output to be.
typedef struct Question {
    Variable *output;
    uint32_t node;
} Question;

typedef ARRAY(Question) Questions;

static Variable *flat_output_of(Module *m, uint32_t pointer) {
    const Variable *variable = m->ids[pointer].type->kind & KIND_POINTER ? root_variable(m, pointer) : NULL;
    if (!variable || !is_flat_varying(variable, SpvStorageClassOutput)) return NULL;
    return &m->variables.items[variable - m->variables.items];
}

static void ask_about_stores(Tracer *tracer, Questions *questions, uint32_t block) {
    Module *m = tracer->m;
    EACH_INSTRUCTION (words, m, m->blocks.items[block].offset, m->blocks.items[block].terminator_offset) {
        uint32_t opcode = opcode_of(words);
        Variable *output = opcode == SpvOpStore || opcode == SpvOpCopyMemory
                               ? flat_output_of(m, words[OpStore_Pointer])
                               : NULL;
        // What is copied, or stored by a callee, is not followed.
        if (output && opcode == SpvOpCopyMemory) output->is_dynamically_uniform = false;
        for (uint32_t word = OpFunctionCall_Argument0;
             opcode == SpvOpFunctionCall && word < word_count_of(words); word++)
            if (flat_output_of(m, words[word]))
                flat_output_of(m, words[word])->is_dynamically_uniform = false;
        if (!output || opcode != SpvOpStore) continue;
        ARRAY_PUSH(
            m->arena, *questions,
            (Question){output, ask(tracer, (Node){.kind = NODE_REACH, .item = block, .block = block})});
        uint32_t value = words[OpStore_Object];
        if (m->ids[value].flags & ID_GLOBAL) continue;
        Node stored = {.kind = NODE_VALUE, .part = WHOLE, .item = value, .block = m->ids[value].block};
        ARRAY_PUSH(m->arena, *questions, (Question){output, ask(tracer, stored)});
    }
}

void mark_uniform_outputs(Module *m, const Outline *outline) {
    ARRAY_EACH (Variable, variable, m->variables)
        variable->is_dynamically_uniform = is_flat_varying(variable, SpvStorageClassOutput);
    Questions questions = {0};
    Tracer tracer = start_tracing(m, outline, GROUP_SUBGROUP);
    for (uint32_t at = 1; at < m->blocks.count; at++)
        if (is_reachable(&m->blocks.items[at]) && m->functions.items[m->blocks.items[at].function].stages)
            ask_about_stores(&tracer, &questions, at);
    bool is_complete = trace(&tracer);
    ARRAY_EACH (const Question, question, questions)
        if (!is_complete || tracer.nodes.items[question->node].cause)
            question->output->is_dynamically_uniform = false;
}
