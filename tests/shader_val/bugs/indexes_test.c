#include "tests/shader_val/bugs/bug_rows.h"

#define OUTSIDE "index-out-of-bounds"
#define ROW(length, body) COMPUTE("shared float s[" length "];", body)

// The optimizer drops stores that nothing reads.
#define KEEP "barrier(); data[gid] = s[0];"

static const BugRow rows[] = {
    {"workgroup_larger_than_the_array", OUTSIDE, "index 63 of invocation 63 lies outside `s`, which has 32",
     ROW("32", "s[id] = 1;" KEEP)},
    {"next_of_the_last", OUTSIDE, "index 64", ROW("64", "data[gid] = s[id + 1];")},
    {"previous_of_the_first", OUTSIDE, "index -1", ROW("64", "data[gid] = s[id - 1];")},
    {"test_that_is_off_by_one", OUTSIDE, "index 40", ROW("40", "if (id <= 40) s[id] = 1;" KEEP)},
    {"behind_an_early_return", OUTSIDE, "`s`", ROW("32", "if (gid >= n) return; data[gid] = s[id];")},
    {"in_one_mode", OUTSIDE, "`s`", ROW("64", "if (mode == 1) data[gid] = s[id * 2];")},
    {"in_a_callee", OUTSIDE, "`s`",
     COMPUTE("shared float s[64]; float get(uint i) { return s[i + 2]; }", "data[gid] = get(id);")},
    {"halo_left_out", OUTSIDE, "`s`", ROW("66", "for (uint k = 0; k < 5; k++) data[gid] += s[id + k];")},
    {"second_axis", OUTSIDE, "`t`",
     SIZED_COMPUTE("local_size_x = 16, local_size_y = 8", "shared float t[16][8];",
                   "t[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = 1; barrier(); data[gid] = t[0][0];")},
    {"loop_that_is_off_by_one", OUTSIDE, "index 8",
     FRAGMENT("", "color = vec4(0); for (int i = 0; i <= 8; i++) color += lights[i];")},
    {"long_loop_that_is_off_by_one", OUTSIDE, "index 1000",
     ROW("1000", "for (uint i = 0; i <= 1000; i++) data[gid] += s[i];")},
    {"loop_that_counts_down", OUTSIDE, "index 8",
     FRAGMENT("", "color = vec4(0); for (int i = 8; i > 0; i--) color += lights[i];")},
    {"loop_that_looks_ahead", OUTSIDE, "index 8",
     FRAGMENT("", "color = vec4(0); for (int i = 0; i < 8; i++) color += lights[i + 1] - lights[i];")},
    {"loop_over_a_local_array", OUTSIDE, "`w`",
     FRAGMENT("",
              "float w[3] = {uv.x, uv.y, 1}; color = vec4(0); for (int i = 0; i < 4; i++) color[i] = w[i];")},
    {"constant_through_a_variable", OUTSIDE, "index 9",
     FRAGMENT("vec4 light(int i) { return lights[i]; }", "color = light(9);")},
    {"specialized_index", OUTSIDE, "index 8",
     FRAGMENT("layout(constant_id = 0) const int SUN = 8;", "color = lights[SUN];")},
    {"specialized_count", OUTSIDE, "index 8",
     FRAGMENT("layout(constant_id = 0) const int COUNT = 9;",
              "color = vec4(0); for (int i = 0; i < COUNT; i++) color += lights[i];")},
    {"too_short_for_any_subgroup", OUTSIDE, "`s`",
     SIZED_COMPUTE("local_size_x = 512", "shared float s[4];",
                   "if (subgroupElect()) s[gl_SubgroupID] = 1;" KEEP)},
    {"vertices_of_a_mesh", OUTSIDE, "gl_MeshVerticesEXT", "mesh",
     "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 32) in; layout(triangles, max_vertices "
     "= 3, max_primitives = 1) out;"
     "void main() { SetMeshOutputsEXT(3, 1); gl_MeshVerticesEXT[gl_LocalInvocationIndex].gl_Position = "
     "vec4(1); }"},
    {"levels_of_a_patch", OUTSIDE, "index 3", "tesc",
     "layout(vertices = 4) out; void main() { gl_TessLevelInner[gl_InvocationID] = 1; }"},

    {"exact_fit", CLEAN, ROW("64", "s[id] = 1;" KEEP)},
    {"tested", CLEAN, ROW("32", "if (id < 32) s[id] = 1;" KEEP)},
    {"tested_with_a_return", CLEAN, ROW("32", "if (id >= 32) return; data[gid] = s[id];")},
    {"tested_in_one_condition", CLEAN, ROW("64", "if (id < 63 && s[id + 1] > 0) data[gid] = 1;" KEEP)},
    {"tested_against_a_push_constant", CLEAN, ROW("32", "if (id < n) s[id] = 1;" KEEP)},
    {"tested_by_data", CLEAN, ROW("32", "if (keys[id] != 0) s[id] = 1;" KEEP)},
    {"global_id_tested_against_a_push_constant", CLEAN, ROW("32", "if (gid < n) s[gid] = 1;" KEEP)},
    {"clamped", CLEAN,
     ROW("32", "data[gid] = s[min(id, 31)] + s[id & 31] + s[id % 32] + s[id >> 1] + s[min(id, n)] + "
               "s[min(gid, n)];")},
    {"loop_of_unknown_length", CLEAN, ROW("1", "for (uint i = 0; i < n; i++) data[gid] += s[i];")},
    {"loop_with_a_break", CLEAN,
     FRAGMENT("",
              "color = vec4(0); for (int i = 0; i < 100; i++) { if (i >= n) break; color += lights[i]; }")},
    {"loop_with_a_known_break", CLEAN,
     FRAGMENT("",
              "color = vec4(0); for (int i = 0; i < 100; i++) { if (i == 8) break; color += lights[i]; }")},
    {"loop_with_a_test", CLEAN,
     FRAGMENT("", "color = vec4(0); [[unroll]] for (int i = 0; i < 12; i++) if (i < n) color += lights[i];")},
    {"loop_with_a_second_counter", CLEAN,
     FRAGMENT("", "color = vec4(0); int at = 0; for (int i = 0; i < 64; i++) { color += lights[at]; if (++at "
                  "== 8) at = 0; }")},
    {"strided_loop", CLEAN, ROW("1000", "for (uint i = id; i < 1000; i += 64) s[i] = 1;" KEEP)},
    {"counter_after_a_search", CLEAN,
     FRAGMENT("", "int i = 0; for (; i < 8; i++) if (lights[i].w > 0) break; color = lights[i];")},
    {"one_element_for_an_open_array", CLEAN,
     COMPUTE("layout(binding = 2) buffer O { float open[1]; };", "open[id] = 1;")},
    {"too_short_for_some_subgroups", CLEAN,
     SIZED_COMPUTE("local_size_x = 256", "shared float s[8];",
                   "if (subgroupElect()) s[gl_SubgroupID] = 1;" KEEP)},
    {"length_that_stands_in", CLEAN,
     COMPUTE("layout(constant_id = 0) const uint N = 1; shared float s[N];", "s[id] = 1;" KEEP)},
};

BUG_ROWS(indexes, rows)
