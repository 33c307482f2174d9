// The room that a type takes: in an interface, in a buffer, and when it is captured. Vulkan specification,
// "Location Assignment" and "Offset and Stride Assignment".
#pragma once

#include "shader_val/module/shader_type.h"

// All saturate at UINT32_MAX. A runtime array counts as empty.
typedef struct TypeMeasure {
    uint32_t locations;
    uint32_t components; // of 32 bits; a 64-bit scalar takes two
    // In bytes, to the end of the last scalar: by the layout decorations, or packed as in a storage
    // buffer where there are none. For a matrix in a block, use member_size.
    uint32_t size;
    uint32_t alignment;
    uint32_t captured_size; // in a transform feedback buffer
    bool has_wide_scalar;   // one of 64 bits
} TypeMeasure;

static inline uint32_t scalar_size(uint32_t width) {
    return MAX(width / 8, 1);
}

// A vector of more than four components is aligned like one of four.
static inline uint32_t vector_alignment(uint32_t component_size, uint32_t count) {
    return component_size * (count > 2 ? 4 : MAX(count, 1));
}

// To the end of the last of `count` items.
static inline uint64_t strided_size(uint32_t count, uint32_t stride, uint64_t item_size) {
    return count ? (uint64_t)(count - 1) * stride + item_size : 0;
}

// The vectors that a matrix is stored as: its rows if it is RowMajor, otherwise its columns.
typedef struct MatrixVectors {
    uint32_t count, length;
} MatrixVectors;

static inline MatrixVectors matrix_vectors(uint32_t columns, uint32_t rows, uint32_t qualifier_flags) {
    return qualifier_flags & QUALIFIER_ROW_MAJOR ? (MatrixVectors){rows, columns}
                                                 : (MatrixVectors){columns, rows};
}

// Of a scalar, or of a vector of `count`. The width of a Boolean is 0.
static inline TypeMeasure measure_scalars(uint32_t width, uint32_t count) {
    uint32_t size = scalar_size(width ? width : 32), components = saturate((uint64_t)count << (width > 32));
    uint32_t total = saturate((uint64_t)size * count);
    return (TypeMeasure){.locations = components / 4 + (components % 4 != 0),
                         .components = components,
                         .size = total,
                         .alignment = vector_alignment(size, count),
                         .captured_size = total,
                         .has_wide_scalar = width > 32};
}

// `measures` has the type's parts, by their index; `count` is the value of its own.
TypeMeasure measure_from_parts(const TypeMeasure *measures, const ShaderType *type, uint32_t count);
uint32_t measure_member(const TypeMeasure *measures, const ShaderMember *member);
