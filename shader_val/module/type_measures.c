#include "shader_val/module/type_measures.h"

static uint32_t times(uint32_t a, uint32_t b) {
    return saturate((uint64_t)a * b);
}

static TypeMeasure measure_repeated(TypeMeasure element, uint32_t count, uint32_t stride) {
    if (!stride) stride = saturate(round_up(element.size, element.alignment));
    return (TypeMeasure){.locations = times(element.locations, count),
                         .components = times(element.components, count),
                         .size = saturate(strided_size(count, stride, element.size)),
                         .alignment = element.alignment,
                         .captured_size = times(element.captured_size, count),
                         .has_wide_scalar = element.has_wide_scalar};
}

static TypeMeasure measure_struct(const TypeMeasure *measures, const ShaderType *type) {
    uint64_t locations = 0, components = 0, end = 0, next = 0, captured = 0;
    TypeMeasure whole = {.alignment = 1};
    EACH (const ShaderMember, member, type->members, type->count.fixed) {
        const TypeMeasure *part = &measures[member->type->index];
        uint32_t given = member->qualifiers.offset;
        uint64_t offset = given == ABSENT ? round_up(next, part->alignment) : given;
        next = offset + measure_member(measures, member);
        end = MAX(end, next);
        // Only a vector's padding may hold the next member.
        if (!is_vector_type(member->type) && next % part->alignment) next = round_up(next, part->alignment);
        const TypeMeasure *view = &measures[without_views(member->type, member->qualifiers.flags)->index];
        locations += view->locations;
        components += part->components;
        captured = (part->has_wide_scalar ? round_up(captured, 8) : captured) + view->captured_size;
        whole.alignment = MAX(whole.alignment, part->alignment);
        whole.has_wide_scalar |= part->has_wide_scalar;
    }
    whole.locations = saturate(locations);
    whole.components = saturate(components);
    whole.size = saturate(end);
    whole.captured_size = saturate(captured);
    return whole;
}

TypeMeasure measure_from_parts(const TypeMeasure *measures, const ShaderType *type, uint32_t count) {
    const TypeMeasure empty = {.alignment = 1};
    if (is_scalar_type(type)) return measure_scalars(type->width, 1);
    if (is_pointer_type(type)) return measure_scalars(64, 1);
    if (type->opcode == SpvOpTypeStruct) return measure_struct(measures, type);
    if (!type->element) return empty;
    if (is_vector_type(type))
        return measure_scalars(is_pointer_type(type->element) ? 64 : type->width, count);
    if (type->opcode == SpvOpTypeMatrix) return measure_repeated(measures[type->element->index], count, 0);
    return is_array_type(type) ? measure_repeated(measures[type->element->index], count, type->array_stride)
                               : empty;
}

uint32_t measure_member(const TypeMeasure *measures, const ShaderMember *member) {
    uint32_t size = measures[member->type->index].size;
    if (!member->matrix_stride || size == 0 || size == UINT32_MAX) return size;
    const ShaderType *matrix = without_arrays(member->type);
    if (matrix->opcode != SpvOpTypeMatrix) return size;
    uint32_t component = scalar_size(matrix->width);
    MatrixVectors vectors = matrix_vectors(
        matrix->count.fixed, measures[matrix->element->index].size / component, member->qualifiers.flags);
    uint64_t last_matrix_offset = size - measures[matrix->index].size;
    return saturate(last_matrix_offset + saturate(strided_size(vectors.count, member->matrix_stride,
                                                               times(vectors.length, component))));
}
