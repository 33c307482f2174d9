// Tables of shaders with a bug or without, each judged in several forms that must give one answer.
#pragma once

#include "tests/support/compile.h"
#include "tests/support/expect.h"

typedef struct BugRow {
    const char *name;
    const char *expected; // as for EXPECT_FINDINGS
    const char *mention;  // in the message of the unoptimized form; may be NULL
    const char *stage;    // as for compile_glsl; with "hlsl." before it, the source is HLSL
    const char *source;
    const char *once_optimized; // NULL if that makes no difference
} BugRow;

#define CLEAN "", NULL

const Findings *module_findings(Code code);
void register_bug_rows(const char *suite, const char *file, const BugRow *rows, size_t count);

#define BUG_ROWS(suite, rows)                                                                                \
    TEST_REGISTRATION {                                                                                      \
        register_bug_rows(#suite, __FILE__, rows, COUNT_OF(rows));                                           \
    }

#define BUG_EXTENSIONS                                                                                       \
    "#extension GL_KHR_shader_subgroup_arithmetic : require\n"                                               \
    "#extension GL_KHR_shader_subgroup_ballot : require\n"                                                   \
    "#extension GL_KHR_shader_subgroup_shuffle : require\n"                                                  \
    "#extension GL_EXT_buffer_reference2 : require\n"                                                        \
    "#extension GL_EXT_buffer_reference_uvec2 : require\n"                                                   \
    "#extension GL_EXT_control_flow_attributes : require\n"                                                  \
    "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"

#define SIZED_COMPUTE(size, declarations, body)                                                              \
    "comp", BUG_EXTENSIONS                                                                                   \
        "layout(" size ") in;\n"                                                                             \
        "layout(push_constant) uniform P { uint n, mode; uint64_t base; uvec2 words; };\n"                   \
        "layout(binding = 0) buffer D { float data[]; };\n"                                                  \
        "layout(binding = 1) buffer K { uint keys[]; };\n" declarations                                      \
        "\nvoid main() {\nuint id = gl_LocalInvocationIndex, gid = gl_GlobalInvocationID.x;\n" body "\n}"
#define COMPUTE(declarations, body) SIZED_COMPUTE("local_size_x = 64", declarations, body)

#define FRAGMENT(declarations, body)                                                                         \
    "frag", BUG_EXTENSIONS "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;\n"         \
                           "layout(push_constant) uniform P { int n, mode; };\n"                             \
                           "layout(binding = 0) uniform sampler2D scene;\n"                                  \
                           "layout(binding = 1) uniform U { vec4 lights[8]; };\n" declarations               \
                           "\nvoid main() {\n" body "\n}"
