// The inputs and outputs that have an element for each vertex or primitive. Vulkan specification,
// "Interface Matching".
#pragma once

#include "shader_val/module/module.h"

// Compilers put Patch and its kin on a block's variable, or on each of its members.
static inline uint32_t block_flags(const Variable *variable) {
    const Type *block = variable->type->innermost;
    bool has_members = block->kind == KIND_STRUCT && block->count;
    return variable->qualifiers.flags | (has_members ? block->members[0].qualifiers.flags : 0);
}

// The STAGE_ bits of the stages in which its outer array, if it has one, is of vertices or primitives.
uint32_t arrayed_stages(const Variable *variable);
