// Types of two modules, compared by structure. Names and layout decorations do not count.
#pragma once

#include "shader_val/specialize/specialize.h"

typedef struct SpecializedType {
    const Specialization *specialization;
    const ShaderType *type;
} SpecializedType;

// Whether two scalars hold the same kind of number in the same number of bits, whatever their signs.
bool same_representation(const ShaderType *a, const ShaderType *b);
// Lengths that are not known are taken to agree.
bool same_type(Arena *arena, SpecializedType a, SpecializedType b);
// Also accepts an output vector with more components than the input's, unless it is in an array or a matrix.
bool type_feeds(Arena *arena, SpecializedType output, SpecializedType input);
