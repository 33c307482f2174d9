// A shader's things in its author's words: GLSL's, or HLSL's for HLSL and Slang.
#pragma once

#include "shader_val/specialize/specialize.h"

// Such as `vec4`, `float4x4`, `sampler2D[8]` or the name of a struct.
const char *spell_type(Arena *arena, const Specialization *specialization, const ShaderType *type);
// Such as `vec3 normals[2]`; only the type if `name` is NULL.
const char *spell_declaration(Arena *arena, const Specialization *specialization, const ShaderType *type,
                              const char *name);
// The variable's name, or its block's if it has none. NULL in a stripped module.
const char *variable_name(const ShaderVariable *variable);
// For use in a sentence: "`camera`", or without a name "the sampler2D at set 0, binding 3".
const char *describe_variable(Arena *arena, const Specialization *specialization,
                              const ShaderVariable *variable);
