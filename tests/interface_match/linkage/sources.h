// GLSL for tests of resources and linkage. A source is its stage's file ending, a space and its text.
#pragma once

#include "tests/interface_match/fixture.h"

#define SOURCE_PREAMBLE                                                                                      \
    "#extension GL_EXT_nonuniform_qualifier : require\n"                                                     \
    "#extension GL_EXT_samplerless_texture_functions : require\n"                                            \
    "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
#define MESH_PREAMBLE SOURCE_PREAMBLE "#extension GL_EXT_mesh_shader : require\n"
#define MAIN(declarations, body) declarations " void main() { " body " }"

#define VERT(declarations, body) "vert " SOURCE_PREAMBLE MAIN(declarations, "gl_Position = vec4(1); " body)
#define TESC(declarations, body) "tesc layout(vertices = 3) out; " MAIN(declarations, body)
#define TESE(declarations, body)                                                                             \
    "tese layout(triangles) in; " MAIN(declarations, "gl_Position = vec4(1); " body)
#define GEOM(declarations, body)                                                                             \
    "geom layout(triangles) in; layout(points, max_vertices = 1) out; " MAIN(                                \
        declarations, "gl_Position = vec4(1); " body " EmitVertex();")
#define TASK(declarations, body) "task " MESH_PREAMBLE MAIN(declarations, body " EmitMeshTasksEXT(1, 1, 1);")
#define MESH(declarations, body)                                                                             \
    "mesh " MESH_PREAMBLE "layout(triangles, max_vertices = 3, max_primitives = 1) out; " MAIN(              \
        declarations, "SetMeshOutputsEXT(3, 1); gl_MeshVerticesEXT[0].gl_Position = vec4(1); " body)
// `value` is anything that converts to a vec4.
#define FRAG(declarations, value)                                                                            \
    "frag " MESH_PREAMBLE "#extension GL_EXT_fragment_shader_barycentric : require\n" MAIN(                  \
        declarations " layout(location = 0) out vec4 color;", "color = vec4(" value ");")
#define COMP(declarations, body) "comp " SOURCE_PREAMBLE MAIN(declarations, body)

enum { SOURCE_CAPACITY = 5 };

typedef struct StageList {
    Stage stages[SOURCE_CAPACITY];
    uint32_t count;
} StageList;

// Up to the first NULL. `values` apply to the last stage, and may be NULL.
StageList compile_sources(const Match *match, const char *const sources[SOURCE_CAPACITY], DebugInfo debug,
                          const VkSpecializationInfo *values);

// A row of a table of tests.
typedef struct SourceCase {
    const char *name;
    const char *expected; // as for EXPECT_FINDINGS
    const char *says;     // a part of the message; may be NULL
    const char *sources[SOURCE_CAPACITY];
} SourceCase;

// Also checks that there is one finding for each expected item.
void expect_outcome(const Findings *findings, const char *expected, const char *says);

// Each row has a `name`, and is passed to `function`.
#define TEST_TABLE(suite, table, function)                                                                   \
    TEST_REGISTRATION {                                                                                      \
        for (size_t i = 0; i < COUNT_OF(table); i++)                                                         \
            test_register(#suite, (table)[i].name, __FILE__, __LINE__, function, &(table)[i]);               \
    }
