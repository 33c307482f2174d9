// Wording in the language that a module was written in.
#pragma once

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

// Slang has HLSL's words. `language` is a SpvSourceLanguage.
static inline bool speaks_hlsl(uint32_t language) {
    return language == SpvSourceLanguageHLSL || language == SpvSourceLanguageSlang;
}

// GLSL's words serve for every other language.
static inline const char *in_language(uint32_t language, const char *glsl, const char *hlsl) {
    return speaks_hlsl(language) ? hlsl : glsl;
}
