// Structs are hashed whole, with keys in place of their pointers, so that a new member is not forgotten. Only
// what differs between variants and decides no verdict is left out: origins, and the indexes of types.
#include "interface_match/stages/interface_keys.h"

#include "interface_match/passed_checks.h"

static uint64_t key_with_name(uint64_t key, const char *name) {
    return name ? key_with_bytes(key, name, strlen(name)) : key;
}

static uint64_t key_with_type(uint64_t key, const uint64_t *type_keys, const ShaderType *type) {
    return type ? joined_keys(key, type_keys[type->index]) : key;
}

static uint64_t hash_type(const uint64_t *type_keys, const ShaderType *type) {
    if (type->count.constant || type->pointee) return 0;
    uint64_t key = key_with_type(key_with_name(KEY_OF_INTERFACE, type->name), type_keys, type->element);
    EACH (const ShaderMember, member, type->members, type->count.fixed) {
        ShaderMember plain;
        memcpy(&plain, member, sizeof plain);
        plain.name = NULL;
        plain.type = NULL;
        key = key_with_type(key_with_name(key, member->name), type_keys, member->type);
        key = key_with_bytes(key, &plain, sizeof plain);
    }
    ShaderType plain;
    memcpy(&plain, type, sizeof plain);
    plain.index = 0;
    plain.element = NULL;
    plain.members = NULL;
    plain.name = NULL;
    return key_with_bytes(key, &plain, sizeof plain);
}

static uint64_t key_with_use(uint64_t key, const uint64_t *type_keys, const VariableUse *use) {
    if (use->skipped || (use->variable->storage_class == SpvStorageClassOutput && use->unstored)) return 0;
    struct {
        VariableUse use;
        ShaderVariable variable;
    } plain;
    memcpy(&plain.use, use, sizeof plain.use);
    memcpy(&plain.variable, use->variable, sizeof plain.variable);
    plain.use.variable = NULL;
    plain.variable.name = NULL;
    plain.variable.type = NULL;
    memset(&plain.variable.origin, 0, sizeof plain.variable.origin);
    key = key_with_type(key_with_name(key, use->variable->name), type_keys, use->variable->type);
    return key_with_bytes(key, &plain, sizeof plain);
}

static const BlockKey *list_blocks(Arena *arena, const Reflection *reflection, const uint64_t *type_keys) {
    // They are searched one by one.
    enum { MOST_BLOCKS = 16 };
    BlockKey blocks[MOST_BLOCKS + 1] = {0};
    uint32_t count = 0;
    EACH (const ShaderType *const, type, reflection->types, reflection->type_count)
        if ((*type)->opcode == SpvOpTypeStruct && (*type)->flags && count < MOST_BLOCKS)
            blocks[count++] = (BlockKey){*type, type_keys[(*type)->index]};
    return count ? ARENA_COPY(arena, blocks, count + 1) : NULL;
}

InterfaceKeys hash_interface(Arena *arena, const Reflection *reflection) {
    const EntryPoint *entry = reflection->entry_points;
    if (reflection->entry_point_count != 1 || !(stage_of_model(entry->model) & VK_SHADER_STAGE_ALL_GRAPHICS))
        return (InterfaceKeys){0};
    // A kept arena has scratch memory as its parent.
    uint64_t *type_keys = ARENA_RAW(arena->parent ? arena->parent : arena, uint64_t, reflection->type_count);
    for (uint32_t i = 0; i < reflection->type_count; i++)
        type_keys[i] = hash_type(type_keys, reflection->types[i]);

    uint64_t key = key_with_value(KEY_OF_INTERFACE, entry->model);
    key = key_with_bytes(key, reflection->capabilities, reflection->capability_count * sizeof(uint32_t));
    InterfaceKeys keys = {.inputs = reflection->flat_index_findings ? 0 : key,
                          .outputs = key,
                          .blocks = list_blocks(arena, reflection, type_keys)};
    EACH (const VariableUse, use, entry->uses, entry->use_count) {
        uint32_t storage_class = use->variable->storage_class;
        if (storage_class == SpvStorageClassInput) keys.inputs = key_with_use(keys.inputs, type_keys, use);
        if (storage_class == SpvStorageClassOutput) keys.outputs = key_with_use(keys.outputs, type_keys, use);
    }
    // A geometry shader may pass inputs through as outputs.
    if (entry->model == SpvExecutionModelGeometry) keys.outputs = joined_keys(keys.outputs, keys.inputs);
    return keys;
}
