// Shaders written inline and compiled at build time. A Shader is its text behind a mark, by which
// embed_shaders finds it in the object files. So its source must be string literals; macros that expand to
// them are fine, and so are static tables.
#pragma once

#include "tests/conformance/vulkan/pipelines.h"
#include "tests/support/compile.h"

typedef const char *Shader;

#define SHADER_MARK "\1shader "

// `stage` is a file ending, as for compile_glsl, without quotes. The source is #version 460 unless it says
// otherwise.
#define GLSL(stage, source) GLSL_FOR(stage, 1.3, names, source)
// `vulkan` is 1.0 to 1.4, and `debug` is names, stripped, lines or non_semantic.
#define GLSL_FOR(stage, vulkan, debug, source) SHADER_MARK #stage " " #vulkan " " #debug "\n" source
// A whole module in SPIR-V assembly, of version `spirv`: 1.0 to 1.6.
#define ASSEMBLY(stage, spirv, text) SHADER_MARK #stage " " #spirv " assembly\n" text

#define PLAIN_VERTEX GLSL_FOR(vert, 1.0, names, "void main() { gl_Position = vec4(0); }")
#define PLAIN_FRAGMENT                                                                                       \
    GLSL_FOR(frag, 1.0, names, "layout(location = 0) out vec4 color; void main() { color = vec4(1); }")
#define PLAIN_COMPUTE GLSL_FOR(comp, 1.0, names, "void main() {}")

// A copy in the test's arena, which may be changed.
Code shader_code(Shader shader);
VkShaderStageFlagBits shader_kind(Shader shader);

VkShaderModule module_of(Context *vk, Shader shader);
// With a new module, or with the code chained to the stage.
VkPipelineShaderStageCreateInfo stage_of(Context *vk, Shader shader);
VkPipelineShaderStageCreateInfo inline_stage_of(Context *vk, Shader shader);
// With no layouts and no next stage.
VkShaderCreateInfoEXT shader_object_of(Shader shader);
// default_graphics with these stages.
#define GRAPHICS(vk, ...) graphics_of(vk, LIST(Shader, __VA_ARGS__))
Graphics *graphics_of(Context *vk, uint32_t count, const Shader *shaders);
// Each stage gets a group of its own. The recursion depth is 1.
#define RAY_TRACING(vk, layout, ...) ray_tracing_of(vk, layout, LIST(Shader, __VA_ARGS__))
VkRayTracingPipelineCreateInfoKHR *ray_tracing_of(Context *vk, VkPipelineLayout layout, uint32_t count,
                                                  const Shader *shaders);

// Written by embed_shaders; the last has no text.
typedef struct EmbeddedShader {
    Shader text;
    const uint32_t *words;
    size_t size;
} EmbeddedShader;
extern const EmbeddedShader embedded_shaders[];
