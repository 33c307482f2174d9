// Most of a shader is arithmetic that no access of concern depends on. Calls that only do such work are first
// left out, and lowered only if their results turn out to matter.
#include "shader_val/analysis/data_flow/lowering.h"

enum { UNSEEN, QUIET, LOUD };
enum { MOST_DEPTH = 16, KINDS_FOLLOWED = KIND_INT | KIND_BOOL | KIND_POINTER };

static bool is_quiet(Lowering *l, const Function *function, uint32_t depth);

static bool has_quiet_signature(const Function *function) {
    const Type *result = function->type->element;
    EACH (const Member, parameter, function->type->members, function->type->count) {
        const Type *type = parameter->type;
        if (!(type->kind & KIND_POINTER) || type->storage_class == SpvStorageClassUniformConstant) continue;
        // Without a result, its integers are likely to be what it is called for.
        if (type->storage_class != SpvStorageClassFunction ||
            (result->kind == KIND_VOID && type->element->kinds_held & KINDS_FOLLOWED))
            return false;
    }
    return !(result->kinds_held & KINDS_FOLLOWED);
}

static bool is_quiet_instruction(Lowering *l, const uint32_t *words, uint32_t depth) {
    const Module *m = l->m;
    uint32_t storage_class;
    switch (opcode_of(words)) {
    case SpvOpLoad:
        return m->ids[words[OpLoad_Pointer]].type->storage_class != SpvStorageClassPhysicalStorageBuffer;
    case SpvOpStore:
    case SpvOpCopyMemory:
        storage_class = m->ids[words[OpStore_Pointer]].type->storage_class;
        return storage_class != SpvStorageClassPhysicalStorageBuffer &&
               storage_class != SpvStorageClassPrivate && storage_class != SpvStorageClassOutput;
    case SpvOpFunctionCall: return is_quiet(l, function_named(m, words[OpFunctionCall_Function]), depth + 1);
    case SpvOpControlBarrier:
    case SpvOpControlBarrierWaitINTEL:
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation: return false;
    default: return true;
    }
}

static bool has_quiet_body(Lowering *l, const Function *function, uint32_t depth) {
    const Module *m = l->m;
    if (function->may_index_outside || !function->block_count || depth > MOST_DEPTH) return false;
    for (uint32_t i = function->first_use; i < function->first_use + function->use_count; i++)
        if (is_shared_class(m->variables.items[m->global_uses.items[i].index].storage_class)) return false;
    EACH_INSTRUCTION (words, m, function->offset, function->end_offset)
        if (!is_quiet_instruction(l, words, depth)) return false;
    return true;
}

static bool is_quiet(Lowering *l, const Function *function, uint32_t depth) {
    uint8_t *state = &l->quietness[function - l->m->functions.items];
    if (*state == UNSEEN) *state = has_quiet_body(l, function, depth) ? QUIET : LOUD;
    return *state == QUIET;
}

bool skip_quiet_call(Lowering *l, const uint32_t *words, const Function *callee) {
    if (!l->skips_quiet_calls || !has_quiet_signature(callee) || !is_quiet(l, callee, 0)) return false;
    const Module *m = l->m;

    for (uint32_t word = OpFunctionCall_Argument0; word < word_count_of(words); word++) {
        if (!is_logical_pointer(m->ids[words[word]].type)) continue;
        uint32_t index = value_of(l, words[word]);
        const Location *location = &l->locations.items[index];
        // The index is judged where the pointer is used.
        if (location->steps) return false;
    }
    uint32_t skipped = add_term(l, TERM_SKIPPED, 0, 0, 0, 0);
    for (uint32_t word = OpFunctionCall_Argument0; word < word_count_of(words); word++) {
        if (!is_logical_pointer(m->ids[words[word]].type)) continue;
        const Location *location = &l->locations.items[l->values[words[word]]];
        for (uint32_t i = 0; i < location->slot_count; i++) set_slot(l, location->first_slot + i, skipped);
    }
    uint32_t first = l->scalars.count;
    for (uint32_t i = 0; i < size_of(l, callee->type->element); i++) push_scalar(l, skipped);
    l->values[words[2]] = first;
    return true;
}

bool depends_on_skipped_call(const ScalarCode *slice) {
    EACH (const Term, term, slice->terms, slice->term_count)
        if (term->kind == TERM_SKIPPED) return true;
    return false;
}
