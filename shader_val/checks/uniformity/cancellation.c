// Idioms in which values that differ between invocations give a result that all of a workgroup agree on.
#include "shader_val/checks/uniformity/divergence.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/pointer_tracing.h"

#include <spirv/unified1/GLSL.std.450.h>

typedef struct Traits {
    bool is_offset;  // a source of divergence plus something
    bool is_reduced; // the least or greatest of what the invocations have shared
    uint8_t offset_operands;
} Traits;

static bool carries_data(const Node *node) {
    return node->kind == NODE_VALUE || node->kind == NODE_CONTENTS || node->kind == NODE_STORE;
}

static bool keeps_offset(const Module *m, const Node *node) {
    if (node->kind != NODE_VALUE) return carries_data(node);
    uint32_t opcode = m->ids[node->item].opcode;
    return opcode == SpvOpIAdd || opcode == SpvOpPhi || opcode == SpvOpLoad || opcode == SpvOpBitcast ||
           opcode == SpvOpCompositeExtract;
}

static bool compares_integers(const Module *m, const Node *node) {
    return node->kind == NODE_VALUE && m->ids[node->item].opcode >= SpvOpIEqual &&
           m->ids[node->item].opcode <= SpvOpSLessThanEqual;
}

// As in `for (t = start + id; t < end + id; t += step)`.
static void cancel_equal_offsets(Tracer *tracer, Traits *traits) {
    ARRAY_EACH (const uint32_t, index, tracer->divergent) {
        const Node *node = &tracer->nodes.items[*index];
        traits[*index].is_offset =
            node->cause == *index || (traits[node->cause].is_offset && keeps_offset(tracer->m, node));
        for (uint32_t at = traits[*index].is_offset ? node->dependents : 0; at;
             at = tracer->edges.items[at - 1].next) {
            uint32_t dependent = tracer->edges.items[at - 1].dependent;
            if (compares_integers(tracer->m, &tracer->nodes.items[dependent]) &&
                ++traits[dependent].offset_operands == 2)
                tracer->nodes.items[dependent].is_cancelled = true;
        }
    }
}

static bool is_shared_load(const Module *m, uint32_t id) {
    return m->ids[id].opcode == SpvOpLoad &&
           m->ids[words_of(m, id)[OpLoad_Pointer]].type->storage_class == SpvStorageClassWorkgroup;
}

static bool is_reduction_step(const Module *m, const Node *node) {
    if (node->kind != NODE_VALUE || m->ids[node->item].opcode != SpvOpExtInst) return false;
    const uint32_t *words = words_of(m, node->item);
    return extended_set(m, words) == SET_GLSL && words[OpExtInst_Instruction] >= GLSLstd450FMin &&
           words[OpExtInst_Instruction] <= GLSLstd450SMax &&
           (is_shared_load(m, words[GLSL_FMin_X]) || is_shared_load(m, words[GLSL_FMin_Y]));
}

// As in `for (s = 0; s < n; s++) top = max(top, shared_tops[s]); if (top < limit) ...`.
static void cancel_reductions(Tracer *tracer, Traits *traits) {
    WordArray pending = {0};
    ARRAY_EACH (const uint32_t, index, tracer->divergent)
        if (is_reduction_step(tracer->m, &tracer->nodes.items[*index]))
            ARRAY_PUSH(tracer->m->arena, pending, *index);
    while (pending.count) {
        uint32_t index = pending.items[--pending.count];
        Node *node = &tracer->nodes.items[index];
        if (node->kind == NODE_BRANCH) node->is_cancelled = true;
        if (traits[index].is_reduced || !carries_data(node)) continue;
        traits[index].is_reduced = true;
        for (uint32_t at = node->dependents; at; at = tracer->edges.items[at - 1].next)
            ARRAY_PUSH(tracer->m->arena, pending, tracer->edges.items[at - 1].dependent);
    }
}

// As in `if (gl_LocalInvocationID.x < 10)`, where no axis is longer.
static bool is_passed_by_all(const Tracer *tracer, const Node *node) {
    const Module *m = tracer->m;
    if (node->kind != NODE_VALUE || m->ids[node->item].opcode != SpvOpULessThan) return false;
    const uint32_t *test = words_of(m, node->item), *id = words_of(m, test[OpULessThan_Operand1]),
                   *size = tracer->outline->workgroup_size;
    if (opcode_of(id) == SpvOpCompositeExtract) id = words_of(m, id[OpCompositeExtract_Composite]);
    const Variable *variable = opcode_of(id) == SpvOpLoad ? root_variable(m, id[OpLoad_Pointer]) : NULL;
    uint64_t bound;
    if (!variable || !size[0] || !size[1] || !size[2] ||
        !constant_value(m, test[OpULessThan_Operand2], &bound))
        return false;
    if (variable->qualifiers.builtin == SpvBuiltInLocalInvocationIndex)
        return bound / size[0] / size[1] >= size[2];
    return variable->qualifiers.builtin == SpvBuiltInLocalInvocationId &&
           bound >= MAX(size[0], MAX(size[1], size[2]));
}

void find_cancellations(Tracer *tracer) {
    Traits *traits = ARENA_NEW(tracer->m->arena, Traits, tracer->nodes.count);
    cancel_equal_offsets(tracer, traits);
    cancel_reductions(tracer, traits);
    ARRAY_EACH (const uint32_t, index, tracer->divergent)
        if (is_passed_by_all(tracer, &tracer->nodes.items[*index]))
            tracer->nodes.items[*index].is_cancelled = true;
}
