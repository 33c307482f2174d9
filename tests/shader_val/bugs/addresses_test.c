#include "tests/shader_val/bugs/bug_rows.h"

#define MISALIGNED "address-misaligned"
#define TYPES                                                                                                \
    "layout(buffer_reference) buffer Wide { float x; };"                                                     \
    "layout(buffer_reference, buffer_reference_align = 4) buffer Narrow { float x; };"                       \
    "layout(buffer_reference, buffer_reference_align = 16) buffer Row { uint count; float xs[]; };"
#define ROW(body) COMPUTE(TYPES, body)

static const BugRow rows[] = {
    {"stride_of_an_id", MISALIGNED, "`Wide`", ROW("Wide(base + gid * 4).x = 1;")},
    {"stride_of_a_packed_vertex", MISALIGNED, "`Wide`",
     ROW("data[gid] = Wide(base + uint64_t(gid) * 24).x;")},
    {"stride_by_a_shift", MISALIGNED, "`Wide`", ROW("Wide(base + ((n + gid) << 3)).x = 1;")},
    {"stride_of_a_workgroup", MISALIGNED, "`Wide`",
     ROW("if (id == 0) Wide(base + gl_WorkGroupID.x * 4).x = 1;")},
    {"stride_of_a_row", MISALIGNED, "`Wide`", ROW("if (id == 0) Wide(base + gl_WorkGroupID.y * 20).x = 1;")},
    {"stride_of_a_primitive", MISALIGNED, "`Wide`",
     FRAGMENT(TYPES "layout(binding = 2) uniform B { uint64_t base; };",
              "color = vec4(Wide(base + gl_PrimitiveID * 20).x);")},
    {"offset_behind_a_test_of_floats", MISALIGNED, "`Wide`",
     ROW("if (Wide(base).x > 0) Wide(base + 20).x = 1;")},
    {"stride_of_a_loop", MISALIGNED, "`Wide`",
     ROW("for (uint i = 0; i < n; i++) data[gid] += Wide(base + i * 8).x;")},
    {"address_that_is_stepped", MISALIGNED, "`Wide`",
     ROW("uint64_t at = base; for (uint i = 0; i < n; i++, at += 12) data[gid] += Wide(at).x;")},
    {"behind_a_bounds_test", MISALIGNED, "`Wide`", ROW("if (gid >= n) return; Wide(base + gid * 4).x = 1;")},
    {"behind_a_test_of_data", MISALIGNED, "`Wide`", ROW("if (keys[gid] != 0) Wide(base + gid * 4).x = 1;")},
    {"offset_from_another_access", MISALIGNED, "4 bytes apart", ROW("Wide(base + 4).x = Wide(base).x;")},
    {"offset_after_a_header", MISALIGNED, "`Wide`",
     ROW("if (gid < Row(base).count) Wide(base + 4 + gid * 16).x = 1;")},
    {"in_a_callee", MISALIGNED, "`Wide`",
     COMPUTE(TYPES "float get(uint64_t at, uint i) { return Wide(at + i * 4).x; }",
             "data[gid] = get(base, gid);")},
    {"address_in_two_words", MISALIGNED, "`Wide`",
     ROW("uint carry; uint low = uaddCarry(words.x, gid * 4, carry); Wide(uvec2(low, words.y + carry)).x = "
         "1;")},
    {"stride_of_a_vertex", MISALIGNED, "`Vertex`", "vert",
     BUG_EXTENSIONS "layout(buffer_reference) buffer Vertex { vec3 at; }; layout(push_constant) uniform P { "
                    "uint64_t base; };"
                    "void main() { gl_Position = vec4(Vertex(base + gl_VertexIndex * 12).at, 1); }"},

    {"stated_alignment", CLEAN, ROW("Narrow(base + gid * 4).x = 1;")},
    {"stride_in_two_factors", CLEAN, ROW("uint word = gid * 4; Wide(base + word * 4).x = 1;")},
    {"stride_from_a_push_constant", CLEAN, ROW("Wide(base + gid * n).x = 1;")},
    {"index_from_data", CLEAN, ROW("Wide(base + keys[gid] * 4).x = 1;")},
    {"elements_of_an_array", CLEAN, ROW("Row(base).xs[gid] = Row(base).count;")},
    {"reference_arithmetic", CLEAN, ROW("Wide(base)[gid].x = 1;")},
    {"every_fourth", CLEAN, ROW("if (gid % 4 == 0) Wide(base + gid * 4).x = 1;")},
    {"rounded_down", CLEAN, ROW("Wide((base + gid * 4) & ~15ul).x = 1;")},
    {"tested", CLEAN,
     ROW("uint64_t at = base + gid * 4; if (at % 16 == 0) Wide(at).x = 1; else Narrow(at).x = 1;")},
    {"one_offset_alone", CLEAN, ROW("Wide(base + 4).x = 1;")},
    {"two_layouts", CLEAN, ROW("if (mode == 0) Wide(base).x = 1; else Wide(base + 4).x = 1;")},
};

BUG_ROWS(addresses, rows)
