#include "shader_val/module/shader_type.h"

const ShaderType *without_arrays(const ShaderType *type) {
    while (type && is_array_type(type)) type = type->element;
    return type;
}

const ShaderType *scalar_of(const ShaderType *type) {
    const ShaderType *inner = without_arrays(type);
    while (inner && (inner->opcode == SpvOpTypeMatrix || is_vector_type(inner))) inner = inner->element;
    return inner && is_scalar_type(inner) ? inner : type;
}
