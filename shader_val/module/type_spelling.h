// A type in its author's words: GLSL's, or HLSL's for HLSL and Slang.
#pragma once

#include "base/text.h"
#include "shader_val/module/shader_type.h"

typedef struct Dialect {
    uint32_t source_language; // SpvSourceLanguage
    // For a length that is not fixed.
    void (*spell_length)(const void *context, Text *text, Amount length);
    const void *context;
} Dialect;

// Such as `vec3 normals[2]`; only the type if `name` is NULL.
const char *spell_in_dialect(Arena *arena, const Dialect *dialect, const ShaderType *type, const char *name);
// As the source has it, or NULL.
const char *struct_name(const ShaderType *type);
