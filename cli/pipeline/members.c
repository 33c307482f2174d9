#include "cli/pipeline/members.h"

#include "shader_val/specialize/memory.h"
#include "shader_val/specialize/spelling.h"

// A module may repeat this many members, and each binding some more.
enum { REPEATED_BY_MODULE = 1 << 16, REPEATED_BY_BINDING = 64 };

static void mark(uint32_t *positions, const ShaderType *type) {
    type = without_arrays(type);
    if (type && type->opcode == SpvOpTypeStruct) positions[type->index] = 0;
}

StructTable new_struct_table(Arena *arena, const Specialization *specialization) {
    const Reflection *reflection = specialization->reflection;
    uint32_t *positions = ARENA_RAW(arena, uint32_t, reflection->type_count), count = 0;
    EACH (uint32_t, position, positions, reflection->type_count) *position = ABSENT;
    EACH (const ShaderVariable, variable, reflection->variables, reflection->variable_count)
        if (is_host_visible(variable)) mark(positions, variable->type);
    EACH (const ShaderType *const, type, reflection->types, reflection->type_count)
        mark(positions, (*type)->pointee);
    for (uint32_t index = reflection->type_count; index-- > 0;)
        if (positions[index] != ABSENT)
            EACH (const ShaderMember, member, reflection->types[index]->members,
                  reflection->types[index]->count.fixed)
                mark(positions, member->type);
    EACH (uint32_t, position, positions, reflection->type_count)
        if (*position != ABSENT) *position = count++;
    return (StructTable){
        .specialization = specialization, .positions = positions, .budget = REPEATED_BY_MODULE};
}

void put_struct(Arena *arena, const StructTable *table, const ShaderType *type, Json *object) {
    uint32_t position = table->positions[without_arrays(type)->index];
    if (position != ABSENT) json_put_unsigned(arena, object, "struct", position);
}

static void put_arrays(Arena *arena, const Specialization *specialization, const ShaderType *type,
                       Json *object) {
    if (!is_array_type(type)) return;
    Json *lengths = json_put(object, "array_lengths", json_new(arena, JSON_ARRAY));
    Json *strides = json_put(object, "array_strides", json_new(arena, JSON_ARRAY));
    for (; is_array_type(type); type = type->element) {
        json_append(lengths, json_new_unsigned(arena, amount_of(specialization, type->count)));
        json_append(strides, json_new_unsigned(arena, type->array_stride));
    }
}

static Json *member_json(Arena *arena, const Specialization *specialization, const ShaderMember *member) {
    Json *object = json_new(arena, JSON_OBJECT);
    json_put_unsigned(arena, object, "offset",
                      member->qualifiers.offset == ABSENT ? 0 : member->qualifiers.offset);
    json_put_unsigned(arena, object, "size", member_size(specialization, member));
    json_put_string(arena, object, "type", spell_type(arena, specialization, member->type));
    json_put_string(arena, object, "name", name_or_null(member->name));
    return object;
}

static void put_layout(Arena *arena, const StructTable *table, const Specialization *specialization,
                       const ShaderMember *member, Json *object) {
    const ShaderType *element = without_arrays(member->type);
    put_arrays(arena, specialization, member->type, object);
    if (element->opcode == SpvOpTypeMatrix) {
        json_put_unsigned(arena, object, "matrix_stride", member->matrix_stride);
        json_put_boolean(arena, object, "row_major", member->qualifiers.flags & QUALIFIER_ROW_MAJOR);
    }
    put_struct(arena, table, element, object);
    if (!element->pointee) return;
    Json *pointee = json_put(object, "points_to", json_new(arena, JSON_OBJECT));
    json_put_string(arena, pointee, "type", spell_type(arena, specialization, element->pointee));
    if (element->pointee_stride) json_put_unsigned(arena, pointee, "stride", element->pointee_stride);
    put_arrays(arena, specialization, element->pointee, pointee);
    put_struct(arena, table, element->pointee, pointee);
}

static void put_members(Arena *arena, StructTable *table, const Block *block, const ShaderType *type,
                        Json *object) {
    if (type->opcode != SpvOpTypeStruct) return;
    bool is_affordable = type->count.fixed <= table->budget;
    Json *members = json_put(object, "members", json_new(arena, is_affordable ? JSON_ARRAY : JSON_NULL));
    if (!is_affordable) return;
    table->budget -= type->count.fixed;
    const Specialization *specialization = &block->stage->specialization;
    for (uint32_t i = 0; i < type->count.fixed; i++) {
        Json *member = json_append(members, member_json(arena, specialization, &type->members[i]));
        if (type == block->type) json_put_boolean(arena, member, "used", member_is_used(block, i));
        put_layout(arena, table, specialization, &type->members[i], member);
        put_members(arena, table, block, without_arrays(type->members[i].type), member);
    }
}

void put_block_members(Arena *arena, StructTable *table, const Block *block, Json *object) {
    if (!block->type) {
        json_put(object, "members", json_new(arena, JSON_ARRAY));
        return;
    }
    table->budget += REPEATED_BY_BINDING;
    put_members(arena, table, block, block->type, object);
    put_struct(arena, table, block->type, object);
}

Json *structs_json(Arena *arena, const StructTable *table) {
    const Specialization *specialization = table->specialization;
    Json *structs = json_new(arena, JSON_ARRAY);
    EACH (const ShaderType *const, type, specialization->reflection->types,
          specialization->reflection->type_count) {
        if (table->positions[(*type)->index] == ABSENT) continue;
        Json *object = json_append(structs, json_new(arena, JSON_OBJECT));
        json_put_string(arena, object, "name", name_or_null((*type)->name));
        json_put_unsigned(arena, object, "size", measure_type(specialization, *type).size);
        Json *members = json_put(object, "members", json_new(arena, JSON_ARRAY));
        EACH (const ShaderMember, member, (*type)->members, (*type)->count.fixed)
            put_layout(arena, table, specialization, member,
                       json_append(members, member_json(arena, specialization, member)));
    }
    return structs;
}
