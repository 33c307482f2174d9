#include "shader_val/specialize/specialize.h"

#include "base/word_map.h"
#include "shader_val/module/fold.h"

// Up to this many values are searched; more are hashed first.
enum { SEARCHED_VALUES = 16 };

typedef struct GivenValues {
    const SpecValue *values;
    uint32_t count;
    WordMap positions; // by id, counted from 1
} GivenValues;

static GivenValues index_values(Arena *arena, const SpecValue *values, uint32_t count) {
    GivenValues given = {values, count};
    if (count > SEARCHED_VALUES)
        for (uint32_t i = count; i > 0; i--)
            *word_map_at(arena, &given.positions, pair_key(1, values[i - 1].spec_id)) = i;
    return given;
}

static const SpecValue *find_value(const GivenValues *given, uint32_t spec_id) {
    if (given->count > SEARCHED_VALUES) {
        uint32_t position = word_map_get(&given->positions, pair_key(1, spec_id));
        return position ? &given->values[position - 1] : NULL;
    }
    EACH (const SpecValue, value, given->values, given->count)
        if (value->spec_id == spec_id) return value;
    return NULL;
}

static FoldValue fold_constant(const Specialization *earlier, const GivenValues *given,
                               const SpecConstant *constant) {
    if (constant->opcode == SpvOpSpecConstant || constant->opcode == SpvOpConstant) {
        const SpecValue *value = constant->spec_id == ABSENT ? NULL : find_value(given, constant->spec_id);
        uint64_t bits = value ? value->bits : constant->value;
        bits = constant->width == 1 ? bits != 0 : truncate_bits(bits, constant->width);
        return (FoldValue){bits, constant->width, true};
    }
    FoldValue operands[COUNT_OF(constant->operands)];
    for (uint32_t i = 0, count = fold_operand_count(constant->opcode); i < count; i++) {
        uint32_t index = constant->operands[i];
        operands[i] = (FoldValue){earlier->values[index], earlier->reflection->constants[index].width,
                                  earlier->is_known[index]};
    }
    return fold_operation(constant->opcode, constant->width, operands);
}

static uint32_t times(uint32_t a, uint32_t b) {
    return saturate((uint64_t)a * b);
}

// To the end of the last of `count` items.
static uint32_t span(uint32_t count, uint32_t stride, uint32_t item_size) {
    return count ? saturate((uint64_t)(count - 1) * stride + item_size) : 0;
}

static TypeMeasure measure_scalar(uint32_t width) {
    uint32_t size = MAX((width + 7) / 8, 1);
    return (TypeMeasure){1, width > 32 ? 2 : 1, size, size};
}

static TypeMeasure measure_vector(TypeMeasure scalar, uint32_t count) {
    uint32_t components = times(scalar.components, count);
    // A vector of more than four components is aligned like one of four.
    uint32_t aligned_count = count > 2 ? 4 : MAX(count, 1);
    return (TypeMeasure){components / 4 + (components % 4 != 0), components, times(scalar.size, count),
                         scalar.alignment * aligned_count};
}

static TypeMeasure measure_repeated(TypeMeasure element, uint32_t count, uint32_t stride) {
    if (!stride) stride = saturate(round_up(element.size, element.alignment));
    return (TypeMeasure){times(element.locations, count), times(element.components, count),
                         span(count, stride, element.size), element.alignment};
}

static TypeMeasure measure_struct(const Specialization *specialization, const ShaderType *type) {
    uint64_t locations = 0, components = 0, end = 0, next = 0;
    uint32_t alignment = 1;
    EACH (const ShaderMember, member, type->members, type->count.fixed) {
        TypeMeasure measure = measure_type(specialization, member->type);
        uint32_t given = member->qualifiers.offset;
        uint64_t offset = given == ABSENT ? round_up(next, measure.alignment) : given;
        next = offset + member_size(specialization, member);
        end = MAX(end, next);
        // Only a vector's padding may hold the next member.
        if (!is_vector_type(member->type)) next = round_up(next, measure.alignment);
        locations += measure.locations;
        components += measure.components;
        alignment = MAX(alignment, measure.alignment);
    }
    return (TypeMeasure){saturate(locations), saturate(components), saturate(end), alignment};
}

static TypeMeasure measure_new_type(const Specialization *specialization, const ShaderType *type) {
    TypeMeasure empty = {.alignment = 1};
    TypeMeasure element = type->element ? measure_type(specialization, type->element) : empty;
    uint32_t count = amount_of(specialization, type->count);
    switch (type->opcode) {
    case SpvOpTypeBool: return measure_scalar(32);
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return measure_scalar(type->width);
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR: return measure_scalar(64);
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT: return measure_vector(element, count);
    case SpvOpTypeMatrix: return measure_repeated(element, count, 0);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return measure_repeated(element, count, type->array_stride);
    case SpvOpTypeStruct: return measure_struct(specialization, type);
    default: return empty;
    }
}

Specialization specialize(Arena *arena, const Reflection *reflection, const SpecValue *values,
                          uint32_t count) {
    uint64_t *folded = ARENA_NEW(arena, uint64_t, reflection->constant_count);
    bool *is_known = ARENA_NEW(arena, bool, reflection->constant_count);
    TypeMeasure *measures = ARENA_RAW(arena, TypeMeasure, reflection->type_count);
    Specialization specialization = {reflection, folded, is_known, measures};
    GivenValues given = index_values(arena, values, count);
    for (uint32_t i = 1; i < reflection->constant_count; i++) {
        FoldValue value = fold_constant(&specialization, &given, &reflection->constants[i]);
        folded[i] = value.bits;
        is_known[i] = value.is_known;
    }
    for (uint32_t i = 0; i < reflection->type_count; i++)
        measures[i] = measure_new_type(&specialization, reflection->types[i]);
    return specialization;
}

uint32_t member_size(const Specialization *specialization, const ShaderMember *member) {
    uint32_t size = measure_type(specialization, member->type).size;
    if (!member->matrix_stride || size == 0 || size == UINT32_MAX) return size;
    const ShaderType *matrix = without_arrays(member->type);
    if (matrix->opcode != SpvOpTypeMatrix) return size;
    uint32_t columns = amount_of(specialization, matrix->count);
    uint32_t rows = amount_of(specialization, matrix->element->count);
    uint32_t scalar_size = measure_type(specialization, scalar_of(matrix)).size;
    uint32_t matrix_size = member->qualifiers.flags & QUALIFIER_ROW_MAJOR
                               ? span(rows, member->matrix_stride, times(columns, scalar_size))
                               : span(columns, member->matrix_stride, times(rows, scalar_size));
    uint64_t last_matrix_offset = size - measure_type(specialization, matrix).size;
    return saturate(last_matrix_offset + matrix_size);
}

uint32_t descriptor_count(const Specialization *specialization, const ShaderVariable *variable) {
    uint32_t count = 1;
    for (const ShaderType *type = variable->type; type && is_array_type(type); type = type->element)
        count = times(count, amount_of(specialization, type->count));
    return count;
}
