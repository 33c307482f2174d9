#include "shader_val/module/pointer_tracing.h"

enum { SOURCE_WORD = OpAccessChain_Base, FIRST_INDEX_WORD = OpAccessChain_Indexes };

// 0 for an instruction that starts a trail.
static uint32_t source_word(const Module *m, const Id *id, const uint32_t *words) {
    if (opcode_info(id->opcode)->flags & OPCODE_IS_ACCESS_CHAIN) return access_chain_base_word(m, words);
    switch (id->opcode) {
    case SpvOpLoad: return id->type->kind & KIND_POINTER ? 0 : SOURCE_WORD;
    case SpvOpImage:
    case SpvOpSampledImage:
    case SpvOpCopyObject:
    case SpvOpImageTexelPointer: return SOURCE_WORD;
    case SpvOpUntypedImageTexelPointerEXT: return SOURCE_WORD + 1;
    default: return 0;
    }
}

uint32_t derived_from(const Module *m, uint32_t id) {
    const Id *record = &m->ids[id];
    if (!record->offset || record->flags & ID_POISON) return 0;
    const uint32_t *words = words_of(m, id);
    uint32_t word = source_word(m, record, words);
    return word ? words[word] : 0;
}

const Variable *traced_variable(const Module *m, uint32_t id) {
    EACH_TRAIL_STEP (step, m, id) {
        if (m->ids[step].type->kind & KIND_POINTER) step = m->ids[step].root;
        if (global_variable(m, step)) return global_variable(m, step);
    }
    return NULL;
}

AccessPath access_path(const Module *m, uint32_t id) {
    AccessPath path;
    uint32_t first = PATH_INDEX_LIMIT;
    path.root = id;
    path.is_exact = true;
    EACH_TRAIL_STEP (step, m, id) {
        const Id *record = &m->ids[step];
        path.root = step;
        if (!(opcode_info(record->opcode)->flags & OPCODE_IS_ACCESS_CHAIN)) continue;
        const uint32_t *words = words_of(m, step);
        uint32_t count = word_count_of(words) - FIRST_INDEX_WORD;
        path.is_exact &= (record->opcode == SpvOpAccessChain || record->opcode == SpvOpInBoundsAccessChain) &&
                         !(record->flags & ID_POISON) && count <= first;
        if (!path.is_exact) continue;
        first -= count;
        memcpy(path.indexes + first, words + FIRST_INDEX_WORD, count * sizeof *words);
    }
    if (derived_from(m, path.root)) path.is_exact = false;
    path.index_count = path.is_exact ? PATH_INDEX_LIMIT - first : 0;
    memmove(path.indexes, path.indexes + first, path.index_count * sizeof *path.indexes);
    return path;
}
