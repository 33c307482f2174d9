// What Vulkan says of each built-in: its stages, its direction and its type.
#pragma once

#include "shader_val/module/module.h"

typedef struct BuiltInShape {
    uint32_t scalars;    // KIND_ bits
    uint8_t width;       // 0 for any
    uint8_t components;  // 1 for a scalar; 0 for a vector of any size
    uint8_t columns;     // 0 unless it is a matrix
    uint8_t array_depth; // how many arrays lie around that
    uint8_t length;      // of the array; 0 for any
    const char *name;
} BuiltInShape;

enum {
    BUILTIN_STRICT = 1 << 0,       // spirv-val does not know it
    BUILTIN_PER_VERTEX = 1 << 1,   // a variable may be an array of it in stages that see several vertices
    BUILTIN_MAYBE_ARRAY = 1 << 2,  // a variable may be an array of it in any stage
    BUILTIN_NOT_MEMBER = 1 << 3,   // it cannot be a member of a block
    BUILTIN_PER_VIEW = 1 << 4,     // it needs PerViewNV, by the VUID before that of its type
    BUILTIN_TYPED_ON_USE = 1 << 5, // its type depends on the stage
};

// The numbers of the VUIDs that a built-in has; 0 for none.
typedef struct BuiltInVuids {
    uint16_t stage;
    uint16_t storage;       // it is in a storage class that no stage has it in
    uint16_t input, output; // it has that direction in a stage with only the other
    uint16_t type;
    // In MeshEXT. That for the length of an array of blocks follows `mesh_length`.
    uint16_t per_primitive, mesh_type, mesh_length;
} BuiltInVuids;

typedef struct BuiltIn {
    uint32_t value; // SpvBuiltIn
    uint32_t input_stages, output_stages;
    uint32_t flags;
    const BuiltInShape *shape;
    BuiltInVuids vuids;
} BuiltIn;

// NULL for one that Vulkan has no such rules for.
const BuiltIn *builtin_facts(uint32_t value);
bool has_shape(const Type *type, const BuiltInShape *shape);

static inline const char *builtin_name(uint32_t value) {
    return enumerant_name(OPERAND_BuiltIn, value);
}

// `id` is the variable, constant or struct at fault, and `subject` the words for it.
void report_builtin_type(Module *m, uint32_t id, const char *subject, const Type *type,
                         const BuiltIn *builtin, uint32_t number, bool is_arrayed) COLD;
