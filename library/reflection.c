#include "library/objects.h"
#include "shader_val/module/fold.h"
#include "shader_val/specialize/memory.h"
#include "shader_val/specialize/spelling.h"

enum { PROPERTY_COUNT = TENON_PROPERTY_IS_ROW_MAJOR + 1 };

struct TenonVariable {
    const char *name, *type;
    uint32_t properties[PROPERTY_COUNT];
    uint32_t member_count;
    const TenonVariable *members, *element, *pointee;
};

struct TenonEntryPoint {
    const EntryPoint *entry;
    uint32_t workgroup_size[3];
    uint64_t shared_memory_size;
    const TenonVariable *variables;
};

struct TenonSpecConstant {
    const SpecConstant *constant;
};

typedef struct Describer {
    Arena *keep, *scratch;
    Specialization defaults;
    // By type index, so that each type is described once however many things have it. The last is no type.
    TenonVariable *types;
} Describer;

static TenonVariable describe(const Describer *describer, const char *name, const ShaderType *type,
                              const Qualifiers *qualifiers) {
    TenonVariable described =
        describer->types[type ? type->index : describer->defaults.reflection->type_count];
    described.name = name;
    described.properties[TENON_PROPERTY_LOCATION] = qualifiers->location;
    described.properties[TENON_PROPERTY_COMPONENT] = qualifiers->component;
    described.properties[TENON_PROPERTY_BUILTIN] = qualifiers->builtin;
    described.properties[TENON_PROPERTY_OFFSET] = qualifiers->offset;
    return described;
}

static const TenonVariable *describe_members(const Describer *describer, const ShaderType *type) {
    TenonVariable *members = ARENA_NEW(describer->keep, TenonVariable, type->count.fixed);
    for (uint32_t i = 0; i < type->count.fixed; i++) {
        const ShaderMember *member = &type->members[i];
        members[i] = describe(describer, member->name, member->type, &member->qualifiers);
        uint32_t *properties = members[i].properties;
        properties[TENON_PROPERTY_SIZE] = member_size(&describer->defaults, member);
        if (!member->matrix_stride) continue;
        properties[TENON_PROPERTY_MATRIX_STRIDE] = member->matrix_stride;
        properties[TENON_PROPERTY_IS_ROW_MAJOR] = (member->qualifiers.flags & QUALIFIER_ROW_MAJOR) != 0;
    }
    return members;
}

// Its parts have been described.
static TenonVariable describe_type(const Describer *describer, const ShaderType *type) {
    TenonVariable described = {0};
    if (type && is_array_type(type)) described = describer->types[type->element->index];
    described.type =
        arena_string(describer->keep, spell_type(describer->scratch, &describer->defaults, type));
    uint32_t *properties = described.properties;
    for (size_t i = 0; i < PROPERTY_COUNT; i++) properties[i] = TENON_ABSENT;
    if (!type) return described;
    properties[TENON_PROPERTY_SIZE] = measure_type(&describer->defaults, type).size;
    if (is_array_type(type)) {
        described.element = &describer->types[type->element->index];
        properties[TENON_PROPERTY_ARRAY_LENGTH] = amount_of(&describer->defaults, type->count);
        if (type->array_stride) properties[TENON_PROPERTY_ARRAY_STRIDE] = type->array_stride;
    } else if (type->pointee) {
        described.pointee = &describer->types[type->pointee->index];
        if (type->pointee_stride) properties[TENON_PROPERTY_ARRAY_STRIDE] = type->pointee_stride;
    } else if (type->opcode == SpvOpTypeStruct) {
        described.member_count = type->count.fixed;
        described.members = describe_members(describer, type);
    }
    return described;
}

static void list_address_types(TenonResult *result, const Describer *describer) {
    const Reflection *reflection = describer->defaults.reflection;
    bool *is_listed = ARENA_NEW(describer->scratch, bool, reflection->type_count);
    ARRAY(const TenonVariable *) listed = {0};
    EACH (const ShaderType *const, type, reflection->types, reflection->type_count) {
        const ShaderType *pointee = (*type)->pointee;
        if (!pointee || pointee->opcode != SpvOpTypeStruct || is_listed[pointee->index]) continue;
        is_listed[pointee->index] = true;
        ARRAY_PUSH(describer->keep, listed, &describer->types[pointee->index]);
    }
    result->address_types = listed.items;
    result->address_type_count = listed.count;
}

static TenonVariable describe_use(Describer *describer, const VariableUse *use) {
    const ShaderVariable *variable = use->variable;
    TenonVariable described =
        describe(describer, variable_name(variable), variable->type, &variable->qualifiers);
    uint32_t *properties = described.properties;
    properties[TENON_PROPERTY_STORAGE_CLASS] = variable->storage_class;
    properties[TENON_PROPERTY_SET] = variable->set;
    properties[TENON_PROPERTY_BINDING] = variable->binding;
    properties[TENON_PROPERTY_IS_USED] = (use->access & ACCESS_USED) != 0;
    properties[TENON_PROPERTY_IS_READ] = use_reads(use, ABSENT);
    properties[TENON_PROPERTY_IS_WRITTEN] = use_writes(use, ABSENT);
    const ShaderType *measured = variable->type;
    if (variable->binding != ABSENT) {
        properties[TENON_PROPERTY_DESCRIPTOR_COUNT] = descriptor_count(&describer->defaults, variable);
        measured = without_arrays(measured);
    }
    if (measured) properties[TENON_PROPERTY_SIZE] = measure_type(&describer->defaults, measured).size;
    return described;
}

static TenonEntryPoint describe_entry_point(Describer *describer, const EntryPoint *entry) {
    TenonVariable *variables = ARENA_NEW(describer->keep, TenonVariable, entry->use_count);
    for (uint32_t i = 0; i < entry->use_count; i++) variables[i] = describe_use(describer, &entry->uses[i]);
    TenonEntryPoint described = {.entry = entry,
                                 .variables = variables,
                                 .shared_memory_size =
                                     shared_memory_size(describer->scratch, &describer->defaults, entry)};
    for (size_t axis = 0; axis < COUNT_OF(entry->workgroup_size); axis++)
        described.workgroup_size[axis] = amount_of(&describer->defaults, entry->workgroup_size[axis]);
    return described;
}

void describe_module(TenonResult *result, Arena *keep, Arena *scratch, const Reflection *reflection) {
    Describer describer = {.keep = keep,
                           .scratch = scratch,
                           .defaults = specialize(scratch, reflection, NULL, 0),
                           .types = ARENA_NEW(keep, TenonVariable, reflection->type_count + 1)};
    for (uint32_t i = 0; i <= reflection->type_count; i++)
        describer.types[i] =
            describe_type(&describer, i < reflection->type_count ? reflection->types[i] : NULL);
    list_address_types(result, &describer);

    TenonEntryPoint *entries = ARENA_NEW(keep, TenonEntryPoint, reflection->entry_point_count);
    EACH (const EntryPoint, entry, reflection->entry_points, reflection->entry_point_count)
        entries[result->entry_point_count++] = describe_entry_point(&describer, entry);
    result->entry_points = entries;

    TenonSpecConstant *constants = ARENA_NEW(keep, TenonSpecConstant, reflection->constant_count);
    EACH (const SpecConstant, constant, reflection->constants, reflection->constant_count)
        if (constant->opcode == SpvOpSpecConstant && constant->spec_id != ABSENT)
            constants[result->spec_constant_count++].constant = constant;
    result->spec_constants = constants;
}

size_t tenon_result_entry_point_count(const TenonResult *result) {
    return result->entry_point_count;
}

const TenonEntryPoint *tenon_result_entry_point(const TenonResult *result, size_t index) {
    return index < result->entry_point_count ? &result->entry_points[index] : NULL;
}

const char *tenon_entry_point_name(const TenonEntryPoint *entry) {
    return entry->entry->name;
}

uint32_t tenon_entry_point_model(const TenonEntryPoint *entry) {
    return entry->entry->model;
}

uint32_t tenon_entry_point_workgroup_size(const TenonEntryPoint *entry, uint32_t axis) {
    return axis < COUNT_OF(entry->workgroup_size) ? entry->workgroup_size[axis] : TENON_ABSENT;
}

uint64_t tenon_entry_point_shared_memory_size(const TenonEntryPoint *entry) {
    return entry->shared_memory_size;
}

size_t tenon_entry_point_variable_count(const TenonEntryPoint *entry) {
    return entry->entry->use_count;
}

const TenonVariable *tenon_entry_point_variable(const TenonEntryPoint *entry, size_t index) {
    return index < entry->entry->use_count ? &entry->variables[index] : NULL;
}

const char *tenon_variable_name(const TenonVariable *variable) {
    return variable->name;
}

const char *tenon_variable_type(const TenonVariable *variable) {
    return variable->type;
}

uint32_t tenon_variable_property(const TenonVariable *variable, TenonProperty property) {
    return (size_t)property < PROPERTY_COUNT ? variable->properties[property] : TENON_ABSENT;
}

size_t tenon_variable_member_count(const TenonVariable *variable) {
    return variable->member_count;
}

const TenonVariable *tenon_variable_member(const TenonVariable *variable, size_t index) {
    return index < variable->member_count ? &variable->members[index] : NULL;
}

const TenonVariable *tenon_variable_element(const TenonVariable *variable) {
    return variable->element;
}

const TenonVariable *tenon_variable_pointee(const TenonVariable *variable) {
    return variable->pointee;
}

size_t tenon_result_address_type_count(const TenonResult *result) {
    return result->address_type_count;
}

const TenonVariable *tenon_result_address_type(const TenonResult *result, size_t index) {
    return index < result->address_type_count ? result->address_types[index] : NULL;
}

size_t tenon_result_spec_constant_count(const TenonResult *result) {
    return result->spec_constant_count;
}

const TenonSpecConstant *tenon_result_spec_constant(const TenonResult *result, size_t index) {
    return index < result->spec_constant_count ? &result->spec_constants[index] : NULL;
}

uint32_t tenon_spec_constant_id(const TenonSpecConstant *constant) {
    return constant->constant->spec_id;
}

const char *tenon_spec_constant_name(const TenonSpecConstant *constant) {
    return constant->constant->name;
}

uint32_t tenon_spec_constant_size(const TenonSpecConstant *constant) {
    return constant->constant->width == 1 ? sizeof(uint32_t) : constant->constant->width / 8U;
}

uint64_t tenon_spec_constant_default(const TenonSpecConstant *constant) {
    return truncate_bits(constant->constant->value, constant->constant->width);
}
