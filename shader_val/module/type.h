// The validator's record of a type. Equal types of one module are the same record, so compare pointers.
#pragma once

#include "shader_val/module/shader_type.h"

// A type has exactly one of these bits. OpTypeVectorIdEXT counts as a vector.
enum {
    KIND_VOID = 1 << 0,
    KIND_BOOL = 1 << 1,
    KIND_SINT = 1 << 2,
    KIND_UINT = 1 << 3,
    KIND_FLOAT = 1 << 4,
    KIND_BOOL_VECTOR = 1 << 5,
    KIND_SINT_VECTOR = 1 << 6,
    KIND_UINT_VECTOR = 1 << 7,
    KIND_FLOAT_VECTOR = 1 << 8,
    KIND_SINT_COOP_MATRIX = 1 << 9, // KHR and NV
    KIND_UINT_COOP_MATRIX = 1 << 10,
    KIND_FLOAT_COOP_MATRIX = 1 << 11,
    KIND_MATRIX = 1 << 12,
    KIND_SIZED_ARRAY = 1 << 13,
    KIND_RUNTIME_ARRAY = 1 << 14,
    KIND_STRUCT = 1 << 15,
    KIND_TYPED_POINTER = 1 << 16,
    KIND_UNTYPED_POINTER = 1 << 17,
    KIND_IMAGE = 1 << 18,
    KIND_SAMPLER = 1 << 19,
    KIND_SAMPLED_IMAGE = 1 << 20,
    KIND_ACCELERATION_STRUCTURE = 1 << 21,
    KIND_RAY_QUERY = 1 << 22,
    KIND_HIT_OBJECT = 1 << 23, // EXT and NV
    KIND_TENSOR = 1 << 24,
    KIND_FUNCTION = 1 << 25,
    KIND_OTHER = 1 << 26, // see the opcode

    KIND_INT = KIND_SINT | KIND_UINT,
    KIND_NUMBER = KIND_INT | KIND_FLOAT,
    KIND_SCALAR = KIND_NUMBER | KIND_BOOL,
    KIND_INT_VECTOR = KIND_SINT_VECTOR | KIND_UINT_VECTOR,
    KIND_NUMBER_VECTOR = KIND_INT_VECTOR | KIND_FLOAT_VECTOR,
    KIND_VECTOR = KIND_NUMBER_VECTOR | KIND_BOOL_VECTOR,
    KIND_INT_COOP_MATRIX = KIND_SINT_COOP_MATRIX | KIND_UINT_COOP_MATRIX,
    KIND_COOP_MATRIX = KIND_INT_COOP_MATRIX | KIND_FLOAT_COOP_MATRIX,
    KIND_ARRAY = KIND_SIZED_ARRAY | KIND_RUNTIME_ARRAY,
    KIND_POINTER = KIND_TYPED_POINTER | KIND_UNTYPED_POINTER,
    // A plural is the scalar or a vector of it.
    KIND_BOOLS = KIND_BOOL | KIND_BOOL_VECTOR,
    KIND_SINTS = KIND_SINT | KIND_SINT_VECTOR,
    KIND_UINTS = KIND_UINT | KIND_UINT_VECTOR,
    KIND_INTS = KIND_INT | KIND_INT_VECTOR,
    KIND_FLOATS = KIND_FLOAT | KIND_FLOAT_VECTOR,
    KIND_NUMBERS = KIND_INTS | KIND_FLOATS,
    KIND_SCALARS = KIND_NUMBERS | KIND_BOOLS,
};

// Facts about a type or anything that it is made of, not looking through pointers.
enum {
    HOLDS_INT8 = 1 << 0,
    HOLDS_INT16 = 1 << 1,
    HOLDS_INT64 = 1 << 2,
    HOLDS_FLOAT16 = 1 << 3, // IEEE 754
    HOLDS_BFLOAT16 = 1 << 4,
    HOLDS_FLOAT8 = 1 << 5,
    HOLDS_FLOAT64 = 1 << 6,
    HOLDS_LOGICAL_POINTER = 1 << 7, // any pointer but a PhysicalStorageBuffer one
    HOLDS_BLOCK = 1 << 8,           // Block or BufferBlock
    HOLDS_BUILTIN = 1 << 9,         // a member that is one
    HOLDS_SPECIALIZED_LENGTH = 1 << 10,
    HOLDS_MEMBER_LOCATION = 1 << 11,
};

typedef struct Type Type;

typedef struct Member {
    const Type *type;
    Qualifiers qualifiers;
    uint32_t matrix_stride; // ABSENT if not there
} Member;

struct Type {
    uint32_t kind;
    uint32_t width; // in bits, of `scalar`; 0 for a Boolean
    // Components, columns, elements, members or parameters; 1 for a scalar. 0 if it is open or depends on
    // a specialization constant. Saturates.
    uint32_t count;
    uint16_t opcode;
    uint16_t value_flags; // the ID_ flags of values of this type; a type's hook may add to them
    // A vector's or cooperative type's component, a matrix's column, an array's or tensor's element, what a
    // pointer points to, an image's sampled type, a sampled image's image or a function's return type.
    // Otherwise &no_type. Only pointers make cycles.
    const Type *element;
    const Type *scalar; // of a scalar, vector, matrix or cooperative type; otherwise &no_type
    Member *members;    // of a struct, or a function's parameters
    const uint32_t *words;
    uint32_t id, index;     // index is its place in Module.types, for side tables
    uint32_t storage_class; // of a pointer, otherwise ABSENT
    uint32_t kinds_held;    // the KIND_ bits of itself and all that it is made of, up to pointers
    uint32_t holds;
    uint32_t flags;        // QUALIFIER_ bits, such as QUALIFIER_BLOCK
    uint32_t array_stride; // ABSENT if not there
    uint32_t encoding;     // SpvFPEncoding of `scalar`, or ABSENT
    uint32_t struct_depth; // structs within structs, through arrays
    const Type *innermost; // itself with all arrays peeled off
};

// The type of what is not a value. It has no kind, and its links lead back to itself.
extern const Type no_type;
