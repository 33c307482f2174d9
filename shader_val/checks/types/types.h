// What the checks of type declarations learn about a type, and comparisons of types.
#pragma once

#include "shader_val/checks/checks.h"

// More bits of Type.holds. A type's hook sets them, and the types that are made of it inherit them.
enum {
    HOLDS_32_BITS = 1 << 16,
    HOLDS_LONG_VECTOR = 1 << 17,        // more than four components
    HOLDS_SPECIALIZED_VECTOR = 1 << 18, // one whose length can be specialized
    HOLDS_ID_VECTOR = 1 << 19,          // an OpTypeVectorIdEXT
    HOLDS_PLAIN_BOOL = 1 << 20,         // outside a struct of built-ins
    HOLDS_NO_NULL = 1 << 21,            // a type that has no null value
    HOLDS_BLOCK_ARRAY = 1 << 22,
    // Offsets, strides or Block. A pointer has it only if its storage class forbids them.
    HOLDS_LAYOUT = 1 << 23,
    HOLDS_DESCRIPTOR = 1 << 24,
    HOLDS_OTHER_OPAQUE = 1 << 25, // an opaque type that is no descriptor and has no kind of its own
    HOLDS_PHYSICAL_POINTER = 1 << 26,
    HOLDS_WORKGROUP_POINTER = 1 << 27,
    HOLDS_FIXED_POINTER = 1 << 28, // one of a storage class that has no variable pointers

    HOLDS_SUB_BYTE_FLOAT = 1 << 29,
    HOLDS_8_BITS = HOLDS_INT8 | HOLDS_FLOAT8,
    HOLDS_16_BITS = HOLDS_INT16 | HOLDS_FLOAT16 | HOLDS_BFLOAT16,
    HOLDS_64_BITS = HOLDS_INT64 | HOLDS_FLOAT64 | HOLDS_PHYSICAL_POINTER,
};

enum { KIND_IMAGE_OR_SAMPLER = KIND_IMAGE | KIND_SAMPLER | KIND_SAMPLED_IMAGE };

static inline bool is_block(const Type *type) {
    return type->flags & (QUALIFIER_BLOCK | QUALIFIER_BUFFER_BLOCK);
}

static inline bool is_block_array(const Type *type) {
    return type->kind & KIND_ARRAY && is_block(type->element);
}

// One resource of an array of them, or the type itself.
static inline const Type *without_array(const Type *type) {
    return type->kind & KIND_ARRAY ? type->element : type;
}

static inline const char *storage_class_name(uint32_t storage_class) {
    return enumerant_name(OPERAND_StorageClass, storage_class);
}

bool is_descriptor_type(const Type *type);
// Whether the storage class has an explicit layout. Workgroup has one only with the capability.
bool needs_explicit_layout(const Module *m, uint32_t storage_class);
bool forbids_explicit_layout(const Module *m, uint32_t storage_class);
// By a literal or by a constant.
bool has_array_stride(const Module *m, const Type *type);

// Arrays and structs match if their lengths and parts do, and:
typedef enum TypeMatch {
    MATCH_LOGICALLY,   // whatever their decorations
    MATCH_OFFSETS,     // members that both give an offset have the same one
    MATCH_DECORATIONS, // the first has all the decorations of the second
    TYPE_MATCH_COUNT,
} TypeMatch;

bool types_match(Module *m, const Type *a, const Type *b, TypeMatch match);
// MATCH_DECORATIONS for two pointers and what they point to, whatever their storage classes.
bool pointers_match_logically(Module *m, const Type *a, const Type *b);
// For structs that fail MATCH_OFFSETS. spirv-val does not compare the types of their last members.
bool differ_only_in_last_member(Module *m, const Type *a, const Type *b);
