// What the checks of types, memory and decorations keep about a module.
#pragma once

#include "shader_val/checks/types/types.h"

// Memory that is reached without a variable of its type: through an untyped or a heap pointer.
typedef struct LayoutUse {
    const Type *type;
    uint32_t storage_class;
    bool is_uniform_block; // follows the rules of uniform buffers
    bool is_overlooked;    // by spirv-val
} LayoutUse;

typedef struct MemoryState {
    uint32_t local_variable_count;
    uint32_t handle_width; // from OpSamplerImageAddressingModeNV; 0 without it
    bool has_variable_pointers, has_physical_pointers;
    WordMap type_hashes;                    // to the id of a type that must be unique
    WordMap type_matches[TYPE_MATCH_COUNT]; // pairs of ids
    ARRAY(LayoutUse) layout_uses;
} MemoryState;

static inline bool is_descriptor_heap(const Variable *variable) {
    return variable->qualifiers.builtin == SpvBuiltInSamplerHeapEXT ||
           variable->qualifiers.builtin == SpvBuiltInResourceHeapEXT;
}

static inline MemoryState *memory_state(Module *m) {
    if (UNLIKELY(!m->memory)) m->memory = ARENA_NEW(m->arena, MemoryState, 1);
    return m->memory;
}
