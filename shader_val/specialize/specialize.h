// A reflection with one pipeline's specialization values folded in.
#pragma once

#include "shader_val/module/type_measures.h"
#include "shader_val/reflect/reflection.h"

typedef struct SpecValue {
    uint32_t spec_id;
    uint64_t bits; // zero-extended; a Boolean is true unless they are zero
} SpecValue;

typedef struct Specialization {
    const Reflection *reflection;
    const uint64_t *values; // of Reflection.constants
    const bool *is_known;   // false where folding is undefined or needs floating point
    const TypeMeasure *measures;
} Specialization;

// The first value for an id wins. Pass no values for the defaults.
Specialization specialize(Arena *arena, const Reflection *reflection, const SpecValue *values,
                          uint32_t count);
// With every constant that a pipeline can set unknown.
Specialization specialize_unknown(Arena *arena, const Reflection *reflection);

// What the validator finds once the constants have these values, and did not find before.
void check_specialized_module(const Specialization *specialization, Findings *findings);

static inline bool amount_is_known(const Specialization *specialization, Amount amount) {
    return !amount.constant || specialization->is_known[amount.constant];
}

// An unknown amount reads as 1, which raises no false error as a count. A negative 32-bit value keeps its
// bits.
static inline uint32_t amount_of(const Specialization *specialization, Amount amount) {
    if (!amount.constant) return amount.fixed;
    return specialization->is_known[amount.constant] ? saturate(specialization->values[amount.constant]) : 1;
}

static inline TypeMeasure measure_type(const Specialization *specialization, const ShaderType *type) {
    return specialization->measures[type->index];
}

// Bytes from the member's offset to the end of its last scalar, with its matrix stride and majorness.
static inline uint32_t member_size(const Specialization *specialization, const ShaderMember *member) {
    return measure_member(specialization->measures, member);
}

// The product of a resource's array lengths: 1 if it is no array, and 0 if its length is open.
uint32_t descriptor_count(const Specialization *specialization, const ShaderVariable *variable);
