#include "shader_val/checks/decorations/extents.h"

#include "shader_val/module/type_measures.h"

// Sizes saturate here, far above any 32-bit offset.
#define SIZE_LIMIT ((uint64_t)1 << 48)

static ALWAYS_INLINE Extent plain_extent(uint64_t size, uint32_t scalar_alignment, uint32_t base_alignment) {
    return (Extent){.size = {size, size},
                    .straddles = {0, 0},
                    .scalar_alignment = scalar_alignment,
                    .base_alignment = base_alignment};
}

static ALWAYS_INLINE Extent vector_extent(const Type *type) {
    uint32_t component = scalar_size(type->width);
    uint64_t size = (uint64_t)component * type->count;
    Extent extent = plain_extent(size, component, vector_alignment(component, type->count));
    extent.straddles[MEASURE_EXACT] = (uint16_t)(size > 16 ? ~1u : ~0u << (17 - size));
    if (!spirv_val_overlooks_straddling(type))
        extent.straddles[MEASURE_AS_SPIRV_VAL] = extent.straddles[MEASURE_EXACT];
    return extent;
}

static MatrixVectors vectors_of(const Member *member) {
    const Type *matrix = member->type->innermost;
    return matrix_vectors(matrix->count, matrix->element->count, member->qualifiers.flags);
}

uint32_t matrix_vector_size(const Member *member) {
    return scalar_size(member->type->innermost->width) * vectors_of(member).length;
}

static ALWAYS_INLINE Extent matrix_extent(const Member *member, const Type *matrix) {
    MatrixVectors vectors = vectors_of(member);
    uint32_t component = scalar_size(matrix->width), stride = stride_or_zero(member->matrix_stride);
    Extent extent = plain_extent(strided_size(vectors.count, stride, matrix_vector_size(member)), component,
                                 vector_alignment(component, vectors.length));
    extent.size[MEASURE_AS_SPIRV_VAL] =
        spirv_val_matrix_size(member, extent.size[MEASURE_EXACT], (uint64_t)vectors.count * stride);
    return extent;
}

static ALWAYS_INLINE Extent innermost_extent(const Layouts *layouts, const Member *member, const Type *type) {
    if (type->kind & KIND_SCALAR)
        return plain_extent(scalar_size(type->width), scalar_size(type->width), scalar_size(type->width));
    if (type->kind & KIND_VECTOR) return vector_extent(type);
    if (type->kind == KIND_MATRIX) return matrix_extent(member, type);
    if (type->kind == KIND_STRUCT) return layouts->types[type->index]->of_struct;
    if (type->storage_class == SpvStorageClassPhysicalStorageBuffer) return plain_extent(8, 8, 8);
    uint32_t handle_width = memory_state(layouts->m)->handle_width;
    if (type->kind & KIND_IMAGE_OR_SAMPLER && (handle_width == 32 || handle_width == 64))
        return plain_extent(handle_width / 8, handle_width / 8, handle_width / 8);
    // Only the device knows the size of a descriptor.
    return plain_extent(0, 1, 1);
}

// Of copies of a part, one at each of those starts.
static uint16_t repeat_straddles(uint32_t straddles, uint32_t starts) {
    uint16_t all = 0;
    for (; straddles && starts; starts &= starts - 1)
        all |= shift_straddles(straddles, lowest_set_bit(starts));
    return all;
}

// A loop over the measures would keep the extent out of registers.
static ALWAYS_INLINE void repeat_extent(Extent *extent, const ArrayShape *shape, Measure measure) {
    extent->size[measure] = MIN(extent->size[measure] + shape->last_start[measure], SIZE_LIMIT);
    extent->straddles[measure] = repeat_straddles(extent->straddles[measure], shape->starts[measure]);
}

static ALWAYS_INLINE Extent measure_part(const Layouts *layouts, const Member *member, const Type *type) {
    Extent extent = innermost_extent(layouts, member, type->innermost);
    if (!(type->kind & KIND_ARRAY)) return extent;
    const ArrayShape *shape = &layouts->types[type->index]->of_array;
    if (shape->is_open) extent.size[MEASURE_AS_SPIRV_VAL] = 0;
    repeat_extent(&extent, shape, MEASURE_AS_SPIRV_VAL);
    repeat_extent(&extent, shape, MEASURE_EXACT);
    return extent;
}

Extent extent_of(const Layouts *layouts, const Member *member, const Type *type) {
    return measure_part(layouts, member, type);
}

static ArrayShape measure_array(const Layouts *layouts, const Type *type) {
    static const ArrayShape single = {.room = {INT64_MAX, INT64_MAX}, .starts = {1, 1}};
    ArrayShape shape =
        type->element->kind & KIND_ARRAY ? layouts->types[type->element->index]->of_array : single;
    uint64_t stride = stride_or_zero(type->array_stride);
    shape.stride_bits |= (uint32_t)stride;
    shape.has_zero_stride |= type->array_stride == 0;
    shape.lacks_stride |= !has_array_stride(layouts->m, type) && !is_block(type->innermost);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        bool is_element_sized = measure == MEASURE_EXACT || !shape.is_open;
        if (stride && is_element_sized)
            shape.room[measure] =
                MIN(shape.room[measure], (int64_t)stride - (int64_t)shape.last_start[measure]);
        else if (stride && stride < shape.last_start[measure])
            shape.room[measure] = -1;
        uint32_t known = MAX(type->count, 1), starts = shape.starts[measure];
        uint32_t copies = measure == MEASURE_EXACT && type->kind == KIND_RUNTIME_ARRAY ? 16 : MIN(known, 16);
        for (uint32_t copy = 1; copy < copies && copy * stride % 16; copy++)
            shape.starts[measure] |= shift_straddles((uint16_t)starts, 16 - copy * stride % 16);
        shape.last_start[measure] =
            MIN(shape.last_start[measure] + MIN((known - 1) * stride, SIZE_LIMIT), SIZE_LIMIT);
    }
    if (spirv_val_gives_no_size(type)) {
        shape.is_open = true;
        shape.last_start[MEASURE_AS_SPIRV_VAL] = 0;
    }
    return shape;
}

static Extent measure_struct(Layouts *layouts, const Type *type) {
    if (layouts->member_capacity < type->count) {
        layouts->member_capacity = MAX(type->count, 2 * layouts->member_capacity + 16);
        layouts->members = ARENA_RAW(layouts->m->arena, Extent, layouts->member_capacity);
    }
    Extent whole = plain_extent(0, 1, 1);
    EACH (const Member, member, type->members, type->count) {
        Extent part = measure_part(layouts, member, member->type);
        layouts->members[member - type->members] = part;
        whole.scalar_alignment = MAX(whole.scalar_alignment, part.scalar_alignment);
        whole.base_alignment = MAX(whole.base_alignment, part.base_alignment);
        uint64_t offset = member->qualifiers.offset;
        if (offset == ABSENT) continue;
        const Type *last = member->type;
        uint64_t last_start = last->kind & KIND_ARRAY
                                  ? layouts->types[last->index]->of_array.last_start[MEASURE_AS_SPIRV_VAL]
                                  : 0;
        whole.size[MEASURE_AS_SPIRV_VAL] =
            offset + spirv_val_size_of_last_member(last, part.size[MEASURE_AS_SPIRV_VAL], last_start);
        whole.size[MEASURE_EXACT] = MAX(whole.size[MEASURE_EXACT], offset + part.size[MEASURE_EXACT]);
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            whole.straddles[measure] |= shift_straddles(part.straddles[measure], offset);
    }
    return whole;
}

void measure_layout(Layouts *layouts, const Type *type) {
    TypeLayout *layout = layouts->types[type->index] = ARENA_RAW(layouts->m->arena, TypeLayout, 1);
    if (type->kind == KIND_STRUCT)
        layout->of_struct = measure_struct(layouts, type);
    else
        layout->of_array = measure_array(layouts, type);
}
