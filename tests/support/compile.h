// Shaders for tests, compiled in-process into the test's arena. A shader that does not compile fails the
// test and comes back empty.
#pragma once

#include "shader_val/validate.h"

typedef struct Code {
    uint32_t *words;
    size_t size; // in bytes
} Code;

typedef enum DebugInfo { DEBUG_NAMES, DEBUG_STRIPPED, DEBUG_LINES, DEBUG_NON_SEMANTIC } DebugInfo;

typedef struct GlslOptions {
    VulkanVersion vulkan; // Vulkan 1.3 if zero
    DebugInfo debug;
    bool is_optimized; // as by `spirv-opt -O`
    bool is_hlsl;      // with the entry point `main`
} GlslOptions;

// `stage` is a file ending: vert, tesc, tese, geom, frag, comp, task, mesh, rgen, rint, rahit, rchit, rmiss
// or rcall. The source is #version 460 unless it says otherwise, and its file is called shader.<stage>.
Code compile_glsl(const char *stage, const char *source, GlslOptions options);
// A whole module in SPIR-V assembly.
Code assemble(const char *text, uint32_t spirv_version);
// Fails the test, and returns NULL, unless the module is free of errors under Vulkan 1.4 and scalar layout.
const Reflection *reflect_code(Code code);
