// How much room a type takes in memory with an explicit layout, and how it must be aligned.
#pragma once

#include "shader_val/checks/decorations/decorations.h"

// Each is stricter than the one before.
typedef enum LayoutRules {
    LAYOUT_NONE,
    LAYOUT_DECORATED, // the decorations are there, whatever their values
    LAYOUT_SCALAR,
    LAYOUT_RELAXED, // base alignment, but a vector member needs only that of its components
    LAYOUT_BASE,
    // The same two, with aggregates aligned to 16 bytes.
    LAYOUT_RELAXED_EXTENDED,
    LAYOUT_EXTENDED,
} LayoutRules;

// spirv_val_quirks.h measures a few things differently; the specification's figures are judged under a strict
// rule.
typedef enum Measure { MEASURE_AS_SPIRV_VAL, MEASURE_EXACT, MEASURE_COUNT } Measure;

typedef struct Extent {
    uint64_t size[MEASURE_COUNT]; // up to its last byte
    // Bit n is set if a vector in it straddles 16 bytes improperly when it starts at n modulo 16.
    uint32_t straddles[MEASURE_COUNT];
    uint32_t scalar_alignment, base_alignment;
} Extent;

// All dimensions of an array at once, whatever its innermost elements are.
typedef struct ArrayShape {
    uint64_t last_start[MEASURE_COUNT]; // of an innermost element
    int64_t room[MEASURE_COUNT];        // that the strides leave for each of them
    uint16_t starts[MEASURE_COUNT];     // bit n: one starts at n modulo 16
    uint32_t stride_bits;               // of all strides together
    bool is_open, lacks_stride, has_zero_stride;
} ArrayShape;

typedef union TypeLayout {
    Extent of_struct;
    ArrayShape of_array;
} TypeLayout;

typedef struct Layouts {
    Module *m;
    TypeLayout **types; // by Type.index; only of those that are measured
    Extent *members;    // of the struct that was measured last
    uint32_t member_capacity;
} Layouts;

// The parts of the array or struct must be measured already.
void measure_layout(Layouts *layouts, const Type *type);
// Of a member, or of `type` as one of its array elements, which inherit the layout of matrices.
Extent extent_of(const Layouts *layouts, const Member *member, const Type *type);

static inline uint32_t alignment_of(const Extent *extent, const Type *type, LayoutRules rules) {
    if (rules == LAYOUT_SCALAR) return extent->scalar_alignment;
    bool is_extended =
        rules >= LAYOUT_RELAXED_EXTENDED && type->kind & (KIND_ARRAY | KIND_STRUCT | KIND_MATRIX);
    return MAX(extent->base_alignment, is_extended ? 16 : 1);
}

// A row if the member is RowMajor, otherwise a column.
uint32_t matrix_vector_size(const Member *member);

// Turns the facts about a part at that offset into facts about the start of the whole.
static inline uint16_t shift_straddles(uint32_t straddles, uint64_t offset) {
    return (uint16_t)((straddles | straddles << 16) >> offset % 16);
}

static inline uint32_t stride_or_zero(uint32_t stride) {
    return stride == ABSENT ? 0 : stride;
}
