// Turns the validator's records of types into ShaderTypes: for a reflection, for a message, or to be
// measured.
#pragma once

#include "shader_val/module/module.h"
#include "shader_val/module/type_measures.h"

typedef struct TypeCopier {
    Module *m;
    Arena *arena; // for the copies
    // Of a length that is an id.
    Amount (*length_of)(void *context, uint32_t id);
    void *context;
    bool names_by_id; // what has no name and no word in a source language is called after its id

    ARRAY(const ShaderType *) types; // each after its parts
    struct TypeCopy *copies;         // by Type.index
    uint32_t capacity;
    const ShaderType *too_deep; // stands for what lies past TYPE_DEPTH_LIMIT
} TypeCopier;

// Made once. NULL for &no_type.
const ShaderType *copy_of_type(TypeCopier *copier, const Type *type);
// Copies the types of device addresses too, with what they point to.
void copy_pointees(TypeCopier *copier);

// The module's own copy, in which a length that can be specialized is an Amount with its id as the constant.
const ShaderType *scratch_copy_of_type(Module *m, const Type *type);

TypeMeasure measure_composite(Module *m, const Type *type);

// An array whose length is not known counts as one element.
static inline TypeMeasure measure_of(Module *m, const Type *type) {
    return type->kind & KIND_SCALARS ? measure_scalars(type->width, MAX(type->count, 1))
                                     : measure_composite(m, type);
}
