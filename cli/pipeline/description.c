#include "cli/pipeline/description.h"

#include "base/word_map.h"
#include "cli/pipeline/constant_values.h"
#include "cli/pipeline/words.h"
#include "interface_match/linkage/stage_pair.h"
#include "interface_match/resources/block_layout.h"
#include "interface_match/resources/resource_kind.h"
#include "shader_val/grammar/grammar.h"
#include "shader_val/specialize/spelling.h"

#include <stdlib.h>

static json_t *name_json(const char *name) {
    return name && *name ? json_string(name) : json_null();
}

static json_t *type_json(Arena *arena, const Specialization *specialization, const ShaderType *type) {
    return json_string(spell_type(arena, specialization, type));
}

static json_t *members_json(Arena *arena, const Block *block) {
    json_t *members = json_array();
    for (uint32_t i = 0; i < block->member_count; i++) {
        ByteRange bytes = member_bytes(block, i);
        json_array_append_new(
            members, json_pack("{sI sI so so sb}", "offset", (json_int_t)bytes.start, "size",
                               (json_int_t)bytes.end - bytes.start, "type",
                               type_json(arena, &block->stage->specialization, block->members[i].type),
                               "name", name_json(block->members[i].name), "used", member_is_used(block, i)));
    }
    return members;
}

static const char *access_word(const VariableUse *use) {
    bool reads = use->access & (ACCESS_READ | ACCESS_ATOMIC),
         writes = use->access & (ACCESS_WRITTEN | ACCESS_ATOMIC);
    return !writes ? "read" : reads ? "read_write" : "write";
}

static json_t *resource_json(Arena *arena, const Specialization *specialization,
                             const ShaderVariable *variable) {
    return json_pack(
        "{sI sI ss? sI so so}", "set", (json_int_t)variable->set, "binding", (json_int_t)variable->binding,
        "descriptor_type", descriptor_word(natural_descriptor_type(variable)), "count",
        (json_int_t)descriptor_count(specialization, variable), "type",
        type_json(arena, specialization, variable->type), "name", name_json(variable_name(variable)));
}

static int compare_bindings(const void *left, const void *right) {
    const ShaderVariable *a = ((const VariableUse *)left)->variable,
                         *b = ((const VariableUse *)right)->variable;
    if (a->set != b->set) return a->set < b->set ? -1 : 1;
    return a->binding != b->binding ? (a->binding < b->binding ? -1 : 1) : (a > b) - (a < b);
}

static json_t *bindings_json(Arena *arena, const Stage *stage) {
    VariableUse *uses = ARENA_COPY(arena, stage->entry->uses, stage->entry->use_count);
    qsort(uses, stage->entry->use_count, sizeof *uses, compare_bindings);
    json_t *bindings = json_array();
    EACH (const VariableUse, use, uses, stage->entry->use_count) {
        if (!uses_descriptor(use)) continue;
        json_t *binding = resource_json(arena, &stage->specialization, use->variable);
        json_object_set_new(binding, "access", json_string(access_word(use)));
        Block block = block_of(stage, use);
        if (block.member_count) {
            json_object_set_new(binding, "size", json_integer(block_bytes(&block).end));
            json_object_set_new(binding, "members", members_json(arena, &block));
        }
        json_array_append_new(bindings, binding);
    }
    return bindings;
}

static json_t *push_constants_json(Arena *arena, const Stage *stage) {
    const VariableUse *use = push_block_of(stage);
    if (!use) return json_null();
    Block block = block_of(stage, use);
    ByteRange bytes = push_range_bytes(&block);
    return json_pack("{sI sI so so}", "offset", (json_int_t)bytes.start, "size",
                     (json_int_t)bytes.end - bytes.start, "name", name_json(variable_name(use->variable)),
                     "members", members_json(arena, &block));
}

static json_t *qualifiers_json(uint32_t flags) {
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
    json_t *qualifiers = json_array();
    EACH (const struct QualifierWord, row, words, COUNT_OF(words))
        if (flags & row->flag) json_array_append_new(qualifiers, json_string(row->word));
    return qualifiers;
}

static json_t *varyings_json(Arena *arena, const Stage *stage, SpvStorageClass direction) {
    PairSide side = {stage, .slots = interface_slots(arena, &stage->specialization, stage->entry, direction)};
    json_t *varyings = json_array();
    WordMap listed = {0};
    ARRAY_EACH (const InterfaceSlot, slot, side.slots) {
        if ((*word_map_at(arena, &listed, varying_key(&side, slot)))++) continue;
        json_array_append_new(varyings, json_pack("{sI sI ss so so}", "location", (json_int_t)slot->location,
                                                  "component", (json_int_t)slot->component, "type",
                                                  varying_type_name(arena, &side, slot), "name",
                                                  name_json(varying_name(slot)), "qualifiers",
                                                  qualifiers_json(slot->flags)));
    }
    return varyings;
}

static void add_builtin(json_t *names, const VariableUse *use, uint32_t member, uint32_t builtin) {
    if (builtin != ABSENT && (use_reads(use, member) || use_writes(use, member)))
        json_array_append_new(names, json_string(enumerant_name(OPERAND_BuiltIn, builtin)));
}

static json_t *builtins_json(const Stage *stage, SpvStorageClass direction) {
    json_t *names = json_array();
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
        if (use->variable->storage_class != (uint32_t)direction) continue;
        add_builtin(names, use, ABSENT, use->variable->qualifiers.builtin);
        Block block = block_of(stage, use);
        for (uint32_t i = 0; i < block.member_count; i++)
            add_builtin(names, use, i, block.members[i].qualifiers.builtin);
    }
    return names;
}

static json_t *workgroup_size_json(const Stage *stage) {
    if (!amount_of(&stage->specialization, stage->entry->workgroup_size[0])) return json_null();
    json_t *size = json_array();
    EACH (const Amount, axis, stage->entry->workgroup_size, 3)
        json_array_append_new(size, amount_is_known(&stage->specialization, *axis)
                                        ? json_integer(amount_of(&stage->specialization, *axis))
                                        : json_null());
    return size;
}

static json_t *entry_point_json(Arena *arena, const Stage *stage) {
    return json_pack("{so ss so so so so so so so}", "name", json_from_text(arena, stage->entry->name),
                     "stage", stage_word(stage->kind), "workgroup_size", workgroup_size_json(stage),
                     "bindings", bindings_json(arena, stage), "push_constants",
                     push_constants_json(arena, stage), "inputs",
                     varyings_json(arena, stage, SpvStorageClassInput), "outputs",
                     varyings_json(arena, stage, SpvStorageClassOutput), "builtin_inputs",
                     builtins_json(stage, SpvStorageClassInput), "builtin_outputs",
                     builtins_json(stage, SpvStorageClassOutput));
}

static json_t *constants_json(Arena *arena, const Reflection *reflection) {
    json_t *constants = json_array();
    EACH (const SpecConstant, constant, reflection->constants, reflection->constant_count) {
        if (!is_settable(constant)) continue;
        json_array_append_new(constants, json_pack("{sI ss so so}", "id", (json_int_t)constant->spec_id,
                                                   "type", constant_type_name(arena, constant), "name",
                                                   name_json(constant->name), "default",
                                                   constant_json(constant, constant->value)));
    }
    return constants;
}

static json_t *unused_bindings_json(Arena *arena, const Reflection *reflection) {
    bool *is_used = ARENA_NEW(arena, bool, reflection->variable_count);
    EACH (const EntryPoint, entry, reflection->entry_points, reflection->entry_point_count)
        EACH (const VariableUse, use, entry->uses, entry->use_count)
            is_used[use->variable - reflection->variables] |= uses_descriptor(use);
    Specialization defaults = specialize(arena, reflection, NULL, 0);
    json_t *bindings = json_array();
    EACH (const ShaderVariable, variable, reflection->variables, reflection->variable_count)
        if (variable->set != ABSENT && variable->binding != ABSENT &&
            !is_used[variable - reflection->variables])
            json_array_append_new(bindings, resource_json(arena, &defaults, variable));
    return bindings;
}

json_t *describe_module(Arena *arena, const ShaderFile *file) {
    json_t *entry_points = json_array();
    ARRAY_EACH (const Stage, stage, file->stages)
        if (stage->entry) json_array_append_new(entry_points, entry_point_json(arena, stage));
    return json_pack("{so so so so}", "path", json_from_text(arena, file->path), "entry_points", entry_points,
                     "unused_bindings", unused_bindings_json(arena, file->reflection),
                     "specialization_constants", constants_json(arena, file->reflection));
}
