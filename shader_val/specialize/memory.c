#include "shader_val/specialize/memory.h"

VariableList used_variables(Arena *arena, const EntryPoint *entry, SpvStorageClass storage_class) {
    VariableList list = {0};
    EACH (const VariableUse, use, entry->uses, entry->use_count)
        if (use->variable->storage_class == storage_class && use->variable->type && use->access & ACCESS_USED)
            ARRAY_PUSH(arena, list, use->variable);
    return list;
}

static bool is_block(const ShaderType *type) {
    return type->opcode == SpvOpTypeStruct && type->flags & QUALIFIER_BLOCK;
}

uint32_t packed_size(const Specialization *specialization, const ShaderType *type, Packing packing) {
    TypeMeasure measure = measure_type(specialization, type);
    return packing == PACKED_TIGHTLY && !is_block(type) ? MIN(measure.captured_size, measure.size)
                                                        : measure.size;
}

uint64_t total_size(const Specialization *specialization, VariableList variables, Packing packing) {
    uint64_t total = 0;
    ARRAY_EACH (const ShaderVariable *, variable, variables) {
        const ShaderType *type = (*variable)->type;
        uint32_t size = packed_size(specialization, type, packing);
        if (packing == PACKED_AS_STORAGE_BUFFER && !is_block(type))
            total = round_up(total, measure_type(specialization, type).alignment);
        // Blocks alias each other.
        total = is_block(type) ? MAX(total, size) : total + size;
    }
    return total;
}

uint64_t shared_memory_size(Arena *scratch, const Specialization *specialization, const EntryPoint *entry) {
    return total_size(specialization, used_variables(scratch, entry, SpvStorageClassWorkgroup),
                      PACKED_AS_STORAGE_BUFFER);
}

bool is_host_visible(const ShaderVariable *variable) {
    switch (variable->storage_class) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR: return variable->type != NULL;
    default: return false;
    }
}
