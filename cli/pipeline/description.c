#include "cli/pipeline/description.h"

#include "base/word_map.h"
#include "cli/pipeline/constant_values.h"
#include "cli/pipeline/words.h"
#include "interface_match/device/needs.h"
#include "interface_match/linkage/stage_pair.h"
#include "interface_match/resources/block_layout.h"
#include "interface_match/resources/resource_kind.h"
#include "shader_val/grammar/grammar.h"
#include "shader_val/specialize/memory.h"
#include "shader_val/specialize/spelling.h"

#include <stdlib.h>

static const char *access_word(const VariableUse *use) {
    bool reads = use->access & (ACCESS_READ | ACCESS_ATOMIC),
         writes = use->access & (ACCESS_WRITTEN | ACCESS_ATOMIC);
    return !writes ? "read" : reads ? "read_write" : "write";
}

static Json *resource_json(Arena *arena, const Specialization *specialization,
                           const ShaderVariable *variable) {
    Json *resource = json_new(arena, JSON_OBJECT);
    json_put_unsigned(arena, resource, "set", variable->set);
    json_put_unsigned(arena, resource, "binding", variable->binding);
    json_put_string(arena, resource, "descriptor_type", descriptor_word(natural_descriptor_type(variable)));
    json_put_unsigned(arena, resource, "count", descriptor_count(specialization, variable));
    json_put_string(arena, resource, "type", spell_type(arena, specialization, variable->type));
    json_put_string(arena, resource, "name", name_or_null(variable_name(variable)));
    return resource;
}

static int compare_bindings(const void *left, const void *right) {
    const ShaderVariable *a = ((const VariableUse *)left)->variable,
                         *b = ((const VariableUse *)right)->variable;
    if (a->set != b->set) return a->set < b->set ? -1 : 1;
    return a->binding != b->binding ? (a->binding < b->binding ? -1 : 1) : (a > b) - (a < b);
}

static Json *bindings_json(Arena *arena, StructTable *structs, const Stage *stage) {
    VariableUse *uses = ARENA_COPY(arena, stage->entry->uses, stage->entry->use_count);
    qsort(uses, stage->entry->use_count, sizeof *uses, compare_bindings);
    Json *bindings = json_new(arena, JSON_ARRAY);
    EACH (const VariableUse, use, uses, stage->entry->use_count) {
        if (!uses_descriptor(use)) continue;
        Json *binding = resource_json(arena, &stage->specialization, use->variable);
        json_put_string(arena, binding, "access", access_word(use));
        Block block = block_of(stage, use);
        if (block.member_count) {
            json_put_unsigned(arena, binding, "size", measure_type(&stage->specialization, block.type).size);
            put_block_members(arena, structs, &block, binding);
        }
        json_append(bindings, binding);
    }
    return bindings;
}

static Json *push_constants_json(Arena *arena, StructTable *structs, const Stage *stage) {
    const VariableUse *use = push_block_of(stage);
    if (!use) return json_new(arena, JSON_NULL);
    Block block = block_of(stage, use);
    ByteRange bytes = push_range_bytes(&block);
    Json *push = json_new(arena, JSON_OBJECT);
    json_put_unsigned(arena, push, "offset", bytes.start);
    json_put_unsigned(arena, push, "size", bytes.end - bytes.start);
    json_put_string(arena, push, "name", name_or_null(variable_name(use->variable)));
    put_block_members(arena, structs, &block, push);
    return push;
}

static Json *qualifiers_json(Arena *arena, uint32_t flags) {
    static const struct QualifierWord {
        uint32_t flag;
        const char *word;
    } words[] = {
        {QUALIFIER_FLAT, "flat"},
        {QUALIFIER_NO_PERSPECTIVE, "noperspective"},
        {QUALIFIER_CENTROID, "centroid"},
        {QUALIFIER_SAMPLE, "sample"},
        {QUALIFIER_PATCH, "patch"},
        {QUALIFIER_PER_PRIMITIVE, "per_primitive"},
        {QUALIFIER_PER_VERTEX, "per_vertex"},
    };
    Json *qualifiers = json_new(arena, JSON_ARRAY);
    EACH (const struct QualifierWord, row, words, COUNT_OF(words))
        if (flags & row->flag) json_append(qualifiers, json_new_string(arena, row->word));
    return qualifiers;
}

static Json *varyings_json(Arena *arena, const Stage *stage, SpvStorageClass direction) {
    PairSide side = {stage, .slots = interface_slots(arena, &stage->specialization, stage->entry, direction)};
    Json *varyings = json_new(arena, JSON_ARRAY);
    WordMap listed = {0};
    ARRAY_EACH (const InterfaceSlot, slot, side.slots) {
        if ((*word_map_at(arena, &listed, varying_key(&side, slot)))++) continue;
        Json *varying = json_append(varyings, json_new(arena, JSON_OBJECT));
        json_put_unsigned(arena, varying, "location", slot->location);
        json_put_unsigned(arena, varying, "component", slot->component);
        json_put_string(arena, varying, "type", varying_type_name(arena, &side, slot));
        json_put_string(arena, varying, "name", name_or_null(varying_name(slot)));
        json_put(varying, "qualifiers", qualifiers_json(arena, slot->flags));
    }
    return varyings;
}

static void add_builtin(Arena *arena, Json *names, const VariableUse *use, uint32_t member,
                        uint32_t builtin) {
    if (builtin != ABSENT && (use_reads(use, member) || use_writes(use, member)))
        json_append(names, json_new_string(arena, enumerant_name(OPERAND_BuiltIn, builtin)));
}

static Json *builtins_json(Arena *arena, const Stage *stage, SpvStorageClass direction) {
    Json *names = json_new(arena, JSON_ARRAY);
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
        if (use->variable->storage_class != (uint32_t)direction) continue;
        add_builtin(arena, names, use, ABSENT, use->variable->qualifiers.builtin);
        Block block = block_of(stage, use);
        for (uint32_t i = 0; i < block.member_count; i++)
            add_builtin(arena, names, use, i, block.members[i].qualifiers.builtin);
    }
    return names;
}

static Json *workgroup_size_json(Arena *arena, const Stage *stage) {
    if (!amount_of(&stage->specialization, stage->entry->workgroup_size[0]))
        return json_new(arena, JSON_NULL);
    Json *size = json_new(arena, JSON_ARRAY);
    EACH (const Amount, axis, stage->entry->workgroup_size, 3)
        json_append(size, amount_is_known(&stage->specialization, *axis)
                              ? json_new_unsigned(arena, amount_of(&stage->specialization, *axis))
                              : json_new(arena, JSON_NULL));
    return size;
}

Json *describe_entry_point(Arena *arena, StructTable *structs, const Stage *stage) {
    Json *entry = json_new(arena, JSON_OBJECT);
    json_put_string(arena, entry, "name", stage->entry->name);
    json_put_string(arena, entry, "stage", stage_word(stage->kind));
    json_put(entry, "workgroup_size", workgroup_size_json(arena, stage));
    json_put_unsigned(arena, entry, "shared_memory_size",
                      shared_memory_size(arena, &stage->specialization, stage->entry));
    json_put(entry, "bindings", bindings_json(arena, structs, stage));
    json_put(entry, "push_constants", push_constants_json(arena, structs, stage));
    json_put(entry, "inputs", varyings_json(arena, stage, SpvStorageClassInput));
    json_put(entry, "outputs", varyings_json(arena, stage, SpvStorageClassOutput));
    json_put(entry, "builtin_inputs", builtins_json(arena, stage, SpvStorageClassInput));
    json_put(entry, "builtin_outputs", builtins_json(arena, stage, SpvStorageClassOutput));
    return entry;
}

static Json *constants_json(Arena *arena, const Reflection *reflection) {
    Json *constants = json_new(arena, JSON_ARRAY);
    EACH (const SpecConstant, constant, reflection->constants, reflection->constant_count) {
        if (!is_settable(constant)) continue;
        Json *item = json_append(constants, json_new(arena, JSON_OBJECT));
        json_put_unsigned(arena, item, "id", constant->spec_id);
        json_put_string(arena, item, "type", constant_type_name(arena, constant));
        json_put_string(arena, item, "name", name_or_null(constant->name));
        json_put(item, "default", constant_json(arena, constant, constant->value));
    }
    return constants;
}

static Json *unused_bindings_json(Arena *arena, const StructTable *structs) {
    const Reflection *reflection = structs->specialization->reflection;
    bool *is_used = ARENA_NEW(arena, bool, reflection->variable_count);
    EACH (const EntryPoint, entry, reflection->entry_points, reflection->entry_point_count)
        EACH (const VariableUse, use, entry->uses, entry->use_count)
            is_used[use->variable - reflection->variables] |= uses_descriptor(use);
    Specialization defaults = specialize(arena, reflection, NULL, 0);
    Json *bindings = json_new(arena, JSON_ARRAY);
    EACH (const ShaderVariable, variable, reflection->variables, reflection->variable_count) {
        if (variable->set == ABSENT || variable->binding == ABSENT ||
            is_used[variable - reflection->variables])
            continue;
        Json *binding = json_append(bindings, resource_json(arena, &defaults, variable));
        if (variable->type) put_struct(arena, structs, variable->type, binding);
    }
    return bindings;
}

static Json *needs_json(Arena *arena, const ShaderFile *file) {
    static const char *const keys[] = {[ENABLER_VERSION] = "versions",
                                       [ENABLER_EXTENSION] = "extensions",
                                       [ENABLER_FEATURE] = "features",
                                       [ENABLER_PROPERTY] = "properties"};
    DeviceNeeds needs =
        gather_device_needs(arena, arena, file->code.bytes, file->code.size, file->reflection);
    Json *list = json_new(arena, JSON_ARRAY);
    ARRAY_EACH (const DeviceNeed, need, needs.list) {
        Json *object = json_append(list, json_new(arena, JSON_OBJECT));
        json_put_string(arena, object, "reason", need->reason);
        for (uint32_t kind = 0; kind < COUNT_OF(keys); kind++) {
            Json *names = json_put(object, keys[kind], json_new(arena, JSON_ARRAY));
            EACH (const Enabler, choice, need->choices, need->choice_count)
                if (choice->kind == kind) json_append(names, json_new_string(arena, choice->name));
        }
    }
    return list;
}

Json *describe_rest_of_module(Arena *arena, const StructTable *structs, const ShaderFile *file) {
    Json *module = json_new(arena, JSON_OBJECT);
    json_put(module, "unused_bindings", unused_bindings_json(arena, structs));
    json_put(module, "specialization_constants", constants_json(arena, file->reflection));
    json_put(module, "structs", structs_json(arena, structs));
    json_put(module, "needs", needs_json(arena, file));
    return module;
}
