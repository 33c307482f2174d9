#include "shader_val/reflect/reflection.h"

const ExecutionMode *find_execution_mode(const EntryPoint *entry, SpvExecutionMode mode) {
    EACH (const ExecutionMode, declared, entry->modes, entry->mode_count)
        if (declared->mode == (uint32_t)mode) return declared;
    return NULL;
}

bool declares_capability(const Reflection *reflection, SpvCapability capability) {
    EACH (const uint32_t, declared, reflection->capabilities, reflection->capability_count)
        if (*declared == (uint32_t)capability) return true;
    return false;
}

const ShaderType *interface_type(const EntryPoint *entry, const ShaderVariable *variable) {
    const ShaderType *type = variable->type;
    return type && is_array_type(type) && variable->arrayed_stages & entry->stage ? type->element : type;
}

bool use_reads(const VariableUse *use, uint32_t member) {
    return member == ABSENT ? use->access & ACCESS_READ : use->members_read & part_bit(member);
}

bool use_writes(const VariableUse *use, uint32_t member) {
    if (use->variable->has_initializer) return true;
    return member == ABSENT ? use->access & ACCESS_WRITTEN : use->members_written & part_bit(member);
}

bool use_skips(const VariableUse *use, uint32_t member) {
    return use->skipped && (member == ABSENT || use->skipped->members & part_bit(member));
}

static BuiltinUse builtin_use(const VariableUse *use, uint32_t member, const ShaderType *type) {
    return (BuiltinUse){.use = use,
                        .member = member,
                        .type = type,
                        .is_read = use_reads(use, member),
                        .is_written = use_writes(use, member)};
}

BuiltinUse find_builtin(const EntryPoint *entry, SpvStorageClass direction, SpvBuiltIn builtin) {
    EACH (const VariableUse, use, entry->uses, entry->use_count) {
        const ShaderVariable *variable = use->variable;
        if (variable->storage_class != (uint32_t)direction) continue;
        if (variable->qualifiers.builtin == (uint32_t)builtin)
            return builtin_use(use, ABSENT, interface_type(entry, variable));
        const ShaderType *block = without_arrays(variable->type);
        if (!block || block->opcode != SpvOpTypeStruct) continue;
        // A struct's members are all built-ins, or none is.
        for (uint32_t i = 0; i < block->count.fixed && block->members[i].qualifiers.builtin != ABSENT; i++)
            if (block->members[i].qualifiers.builtin == (uint32_t)builtin)
                return builtin_use(use, i, block->members[i].type);
    }
    return (BuiltinUse){.member = ABSENT};
}
