// A type as it is kept after its module has gone, and as it is measured and spelled.
#pragma once

#include "base/common.h"

#include <spirv/unified1/spirv.h>

// A number that a pipeline may specialize. Read it with amount_of.
typedef struct Amount {
    uint32_t fixed;
    uint32_t constant; // 0 if fixed, else an index into Reflection.constants
} Amount;

// Decorations without operands.
enum {
    QUALIFIER_FLAT = 1 << 0,
    QUALIFIER_NO_PERSPECTIVE = 1 << 1,
    QUALIFIER_CENTROID = 1 << 2,
    QUALIFIER_SAMPLE = 1 << 3,
    QUALIFIER_PATCH = 1 << 4,
    QUALIFIER_PER_PRIMITIVE = 1 << 5,
    QUALIFIER_PER_VERTEX = 1 << 6,
    QUALIFIER_PER_VIEW = 1 << 7,
    QUALIFIER_PER_TASK = 1 << 8,
    QUALIFIER_INVARIANT = 1 << 9,
    QUALIFIER_RELAXED_PRECISION = 1 << 10,
    QUALIFIER_NON_WRITABLE = 1 << 11,
    QUALIFIER_NON_READABLE = 1 << 12,
    QUALIFIER_ALIASED = 1 << 13,
    QUALIFIER_ROW_MAJOR = 1 << 14,
    QUALIFIER_BLOCK = 1 << 15,
    QUALIFIER_BUFFER_BLOCK = 1 << 16,
    QUALIFIER_PASSTHROUGH = 1 << 17,
};

// What variables and struct members have in common. A decoration that is not there is ABSENT.
typedef struct Qualifiers {
    uint32_t flags;
    uint32_t location, component;
    uint32_t builtin; // SpvBuiltIn
    uint32_t offset;  // in a block, or in a transform feedback buffer
} Qualifiers;

#define NO_QUALIFIERS                                                                                        \
    { .location = ABSENT, .component = ABSENT, .builtin = ABSENT, .offset = ABSENT }

typedef struct ShaderType ShaderType;

typedef struct ShaderMember {
    const char *name;
    const ShaderType *type;
    Qualifiers qualifiers;
    uint32_t matrix_stride; // 0 if not there
} ShaderMember;

typedef struct ImageTraits {
    uint16_t dim;   // SpvDim
    uint8_t format; // SpvImageFormat
    uint8_t depth : 2, arrayed : 1, multisampled : 1, sampled : 2;
} ImageTraits;

// Types form a DAG that is at most TYPE_DEPTH_LIMIT deep, so recursion over one path is safe, but a walk
// over all paths needs a budget. Pointers have no element.
enum { TYPE_DEPTH_LIMIT = 64 };

struct ShaderType {
    uint16_t opcode; // SpvOpType...
    uint8_t width;   // of a scalar, or of the scalars of a vector or matrix
    bool is_signed;
    uint32_t index; // in Reflection.types
    Amount count;   // components, columns, elements or members; 0 for a runtime array
    union {
        uint32_t array_stride;  // 0 if not there
        uint32_t flags;         // of a struct: QUALIFIER_BLOCK or QUALIFIER_BUFFER_BLOCK
        uint32_t encoding;      // of a float: SpvFPEncoding, or ABSENT for IEEE 754
        uint32_t storage_class; // of a pointer
        ImageTraits image;
    };
    uint32_t pointee_stride; // 0 if not there
    // A vector's scalar, a matrix's column, an array's element, an image's sampled type, a sampled
    // image's image, or the component of a tensor or cooperative type.
    const ShaderType *element;
    const ShaderMember *members;
    const ShaderType *pointee; // of a device address in a reflection; these can make a cycle
    const char *name;
};

static inline bool is_array_type(const ShaderType *type) {
    return type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray;
}

static inline bool is_scalar_type(const ShaderType *type) {
    return type->opcode == SpvOpTypeBool || type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat;
}

static inline bool is_vector_type(const ShaderType *type) {
    return type->opcode == SpvOpTypeVector || type->opcode == SpvOpTypeVectorIdEXT;
}

static inline bool is_pointer_type(const ShaderType *type) {
    return type->opcode == SpvOpTypePointer || type->opcode == SpvOpTypeUntypedPointerKHR;
}

// The views of a per-view output share its locations.
static inline const ShaderType *without_views(const ShaderType *type, uint32_t flags) {
    return (flags & QUALIFIER_PER_VIEW) && is_array_type(type) && type->element ? type->element : type;
}

const ShaderType *without_arrays(const ShaderType *type);
// The scalar of a vector, a matrix or an array of them; any other type is its own.
const ShaderType *scalar_of(const ShaderType *type);
