#include "tests/support/compile.h"
#include "tests/support/expect.h"

#define EXTENSIONS                                                                                           \
    "#extension GL_EXT_nonuniform_qualifier : require\n#extension GL_KHR_shader_subgroup_ballot : require\n"
#define COMPUTE(declarations, body)                                                                          \
    "comp", EXTENSIONS "layout(local_size_x = 64) in; layout(push_constant) uniform P { uint n; }; shared "  \
                       "uint total; layout(binding = 0) buffer B { uint data[]; } buffers[4];" declarations  \
                       "\nvoid main() {\nuint id = gl_LocalInvocationID.x;\n" body "\n}"
#define FRAGMENT(body) FRAGMENT_WITH("", body)
#define FRAGMENT_WITH(functions, body)                                                                       \
    "frag", EXTENSIONS                                                                                       \
        "layout(location = 0) in vec2 uv; layout(location = 1) flat in int material; layout(location = 0) "  \
        "out vec4 color;"                                                                                    \
        "layout(push_constant) uniform P { int n; }; layout(binding = 0) uniform sampler2D combined[8];"     \
        "layout(binding = 1) uniform texture2D images[8]; layout(binding = 2) uniform sampler filtered;"     \
        "layout(binding = 3) uniform U { vec4 tint; } blocks[4];" functions "void main() {" body "}"

#define SHADE "vec4 shade(sampler2D map) { return textureLod(map, uv, 0); }"

#define BARRIER "divergent-barrier"
#define MISSING "nonuniform-missing"
#define DERIVATIVE "divergent-derivative"

typedef struct Row {
    const char *name, *expected, *stage, *source;
} Row;

static const Row rows[] = {
    {"barrier_in_a_branch", BARRIER, COMPUTE("", "if (id < n) barrier();")},
    {"barrier_in_a_uniform_branch", "", COMPUTE("", "if (gl_WorkGroupID.x < n) barrier();")},
    {"barrier_after_a_branch", "", COMPUTE("", "if (id < n) total = 1; barrier();")},
    {"barrier_after_a_return", BARRIER, COMPUTE("", "if (id >= n) return; barrier(); barrier();")},
    {"barrier_before_a_return", "", COMPUTE("", "if (n > 0) barrier(); if (id >= n) return; total = 1;")},
    {"barrier_in_a_reduction", "",
     COMPUTE("", "for (uint s = 32; s > 0; s >>= 1) { if (id < s) atomicAdd(total, s); barrier(); }")},
    {"barrier_in_a_strided_loop", BARRIER, COMPUTE("", "for (uint i = id; i < n; i += 64) barrier();")},
    {"barrier_after_a_strided_loop", "",
     COMPUTE("", "for (uint i = id; i < n; i += 64) total = i; barrier();")},
    {"barrier_before_a_break", BARRIER,
     COMPUTE("", "for (uint i = 0; i < n; i++) { barrier(); if (i == id) break; }")},
    {"barrier_before_a_continue", "",
     COMPUTE("", "for (uint i = 0; i < n; i++) { barrier(); if (i == id) continue; total = i; }")},
    {"barrier_after_a_continue", BARRIER,
     COMPUTE("", "for (uint i = 0; i < n; i++) { if (i == id) continue; barrier(); }")},
    {"barrier_after_a_return_from_a_loop", BARRIER,
     COMPUTE("", "for (uint i = 0; i < n; i++) if (i == id) return; barrier();")},
    {"barrier_in_a_case", BARRIER, COMPUTE("", "switch (id) { case 1: barrier(); }")},
    {"barrier_in_a_callee", BARRIER, COMPUTE("void wait() { barrier(); }", "wait(); if (id == 0) wait();")},
    {"barrier_after_a_callee_returns", "",
     COMPUTE("void work(uint i) { if (i > n) return; total = i; }", "work(id); if (n > 0) barrier();")},
    {"through_a_parameter", BARRIER, COMPUTE("void wait(uint i) { if (i > 0) barrier(); }", "wait(id);")},
    {"through_a_result", BARRIER,
     COMPUTE("uint twice(uint i) { return 2 * i; }", "if (twice(id) > n) barrier();")},
    {"calls_are_told_apart", "",
     COMPUTE("uint twice(uint i) { return 2 * i; }",
             "atomicAdd(total, twice(id)); if (twice(n) > 4) barrier();")},
    {"through_an_out_parameter", BARRIER,
     COMPUTE("void get(out uint i) { i = gl_LocalInvocationIndex; }",
             "uint i; get(i); if (i > n) barrier();")},
    {"through_a_global", BARRIER,
     COMPUTE("uint seen; void wait() { if (seen > 0) barrier(); }", "seen = id; wait();")},
    {"through_control", BARRIER,
     COMPUTE("", "bool is_first = false; if (id == 0) is_first = true; if (is_first) barrier();")},
    {"through_a_short_circuit", BARRIER, COMPUTE("", "if (id == 0 && total > 1) barrier();")},
    {"through_a_later_iteration", BARRIER,
     COMPUTE("", "uint x = 0; for (uint i = 0; i < n; i++) { if (x > 0) barrier(); x = id; }")},
    {"through_a_trip_count", BARRIER, COMPUTE("", "uint i = 0; while (i < id) i++; if (i > n) barrier();")},
    {"through_an_address", BARRIER, COMPUTE("", "if (buffers[0].data[id] > 0) barrier();")},
    {"through_an_atomic", BARRIER, COMPUTE("", "if (atomicAdd(total, 1) == 0) barrier();")},
    {"shared_memory_is_uniform", "",
     COMPUTE("", "if (id == 0) total = id; barrier(); if (total > 0) barrier();")},
    {"a_store_replaces_the_value", "", COMPUTE("", "atomicAdd(total, id); id = n; if (id > 0) barrier();")},
    {"members_are_told_apart", "",
     COMPUTE("struct S { uint a, b; };", "S s; s.a = id; s.b = n; if (s.b > 0) barrier();")},
    {"an_axis_of_one_is_uniform", "",
     COMPUTE("", "uvec3 at = gl_GlobalInvocationID; if (at.z > n) return; barrier();")},
    {"equal_offsets_cancel", "", COMPUTE("", "for (uint t = id; t < n + id; t += 64) barrier();")},
    {"unequal_terms_do_not_cancel", BARRIER, COMPUTE("", "if (id < buffers[0].data[id]) barrier();")},
    {"a_reduction_is_uniform", "",
     COMPUTE("shared uint tops[64];",
             "uint top = buffers[0].data[id]; tops[id] = top; barrier(); for (uint s = 0; s < 64; s++) top = "
             "max(top, tops[s]); if (top > n) barrier();")},
    {"a_multiple_of_the_width_divides_evenly", "",
     COMPUTE("", "if (gl_GlobalInvocationID.x / 64 > n) barrier();")},
    {"a_part_of_the_width_does_not", BARRIER, COMPUTE("", "if (id / 32 == 0) barrier();")},
    {"subgroups_differ_in_a_workgroup", BARRIER,
     COMPUTE("", "if (subgroupBroadcastFirst(id) > n) barrier();")},

    {"buffer_index", MISSING, COMPUTE("", "buffers[id % 4].data[0] = 1; buffers[id % 4].data[1] = 1;")},
    {"marked_buffer_index", "", COMPUTE("", "buffers[nonuniformEXT(id % 4)].data[0] = 1;")},
    {"index_inside_a_buffer", "", COMPUTE("", "buffers[n].data[id] = 1;")},
    {"uniform_index_in_a_branch", "",
     COMPUTE("", "if (id < n) for (uint i = 0; i < 4; i++) buffers[i].data[id] = 1;")},
    {"subgroup_uniform_index", "", COMPUTE("", "buffers[gl_SubgroupID].data[0] = 1;")},
    {"invocations_take_turns", "",
     COMPUTE("", "for (;;) if (id == subgroupBroadcastFirst(id)) { buffers[id].data[0] = 1; break; }")},
    {"texture_index", MISSING, FRAGMENT("color = texture(combined[material], uv);")},
    {"marked_texture_index", "", FRAGMENT("color = texture(combined[nonuniformEXT(material)], uv);")},
    {"marked_operand", "",
     FRAGMENT("color = texture(nonuniformEXT(sampler2D(images[material], filtered)), uv);")},
    {"mark_on_the_way", "nonuniform-misplaced",
     FRAGMENT("color = texture(sampler2D(images[nonuniformEXT(material)], filtered), uv);")},
    {"uniform_buffer_index", "nonuniform-block-index", FRAGMENT("color = blocks[material].tint;")},

    {"sample_in_a_branch", DERIVATIVE, FRAGMENT("if (uv.x > 0) color = texture(combined[0], uv);")},
    {"derivative_after_a_return", DERIVATIVE,
     FRAGMENT("if (gl_FragCoord.x > 9) return; color = dFdx(uv).xyxy;")},
    {"descriptor_to_a_helper", MISSING, FRAGMENT_WITH(SHADE, "color = shade(combined[material]);")},
    {"descriptor_through_two_helpers", MISSING,
     FRAGMENT_WITH(SHADE "vec4 twice(sampler2D map) { return 2 * shade(map); }",
                   "color = twice(combined[n]) + twice(combined[material]);")},
    {"image_and_sampler_to_a_helper", MISSING,
     FRAGMENT_WITH("vec4 get(texture2D t, sampler s) { return textureLod(sampler2D(t, s), uv, 0); }",
                   "color = get(images[material], filtered);")},
    {"descriptor_array_to_a_helper", MISSING,
     FRAGMENT_WITH("vec4 get(sampler2D maps[8], int i) { return textureLod(maps[i], uv, 0); }",
                   "color = get(combined, material);")},
    {"uniform_descriptor_to_a_helper", "",
     FRAGMENT_WITH(SHADE, "color = shade(combined[n]) + shade(combined[2]);")},
    {"marked_descriptor_to_a_helper", "",
     FRAGMENT_WITH(SHADE, "color = shade(combined[nonuniformEXT(material)]);")},
    {"descriptor_marked_in_the_helper", "",
     FRAGMENT_WITH(
         "vec4 get(texture2D t) { return textureLod(nonuniformEXT(sampler2D(t, filtered)), uv, 0); }",
         "color = get(images[material]);")},
    {"descriptors_take_turns_in_a_helper", "",
     FRAGMENT_WITH(SHADE, "for (;;) if (material == subgroupBroadcastFirst(material)) { color = "
                          "shade(combined[material]); break; }")},
    {"explicit_level_in_a_branch", "", FRAGMENT("if (uv.x > 0) color = textureLod(combined[0], uv, 0);")},
    {"flat_inputs_agree_in_a_quad", "", FRAGMENT("if (material > n) color = texture(combined[0], uv);")},
};

static const Findings *findings_of(const char *stage, const char *source, DebugInfo debug,
                                   const char *enabled) {
    Code code = compile_glsl(stage, source, (GlslOptions){.debug = debug});
    ValidatorOptions options = validator_options(VULKAN_1_3);
    Findings *findings = test_findings();
    findings->policy.enabled = enabled;
    validate_module(code.words, code.size, &options, findings, NULL);
    return findings;
}

static void run_row(const void *data) {
    const Row *row = data;
    for (DebugInfo debug = DEBUG_STRIPPED; debug <= DEBUG_NON_SEMANTIC; debug++) {
        const Findings *findings =
            findings_of(row->stage, row->source, debug, DERIVATIVE ",nonuniform-block-index");
        EXPECT_FINDINGS(findings, row->expected);
        CHECK(findings->list.count <= 1);
    }
}

TEST_REGISTRATION {
    EACH (const Row, row, rows, COUNT_OF(rows))
        test_register("uniformity", row->name, __FILE__, __LINE__, run_row, row);
}

TEST(uniformity, a_test_of_the_id_that_all_pass_is_uniform) {
    const char *format =
        "layout(local_size_x = 8, local_size_y = 4) in; void main() { if (gl_LocalInvocation%s) barrier(); }";
    static const char *const rows_of_tests[][2] = {{"ID.x < 8", ""},
                                                   {"ID.x < 7", "divergent-barrier"},
                                                   {"Index < 32", ""},
                                                   {"Index < 31", "divergent-barrier"}};
    for (size_t i = 0; i < COUNT_OF(rows_of_tests); i++)
        EXPECT_FINDINGS(findings_of("comp", arena_printf(test_arena(), format, rows_of_tests[i][0]),
                                    DEBUG_STRIPPED, NULL),
                        rows_of_tests[i][1]);
}

TEST(uniformity, indexes_from_opengl_are_opt_in) {
    const char *shader[] = {FRAGMENT("color = texture(combined[material], uv);")};
    Code code = compile_glsl(shader[0], shader[1], (GlslOptions){0});
    uint32_t *words = arena_copy(test_arena(), code.words, code.size);
    words[2] = 0;
    ValidatorOptions options = validator_options(VULKAN_1_3);
    Findings *findings = test_findings();
    findings->policy.enabled = "nonuniform-block-index";
    validate_module(words, code.size, &options, findings, NULL);
    EXPECT_FINDINGS(findings, "nonuniform-block-index");
}

TEST(uniformity, derivatives_are_opt_in) {
    EXPECT_FINDINGS(
        findings_of(FRAGMENT("if (uv.x > 0) color = texture(combined[0], uv);"), DEBUG_NAMES, NULL), "");
}

TEST(uniformity, the_message_gives_the_chain) {
    const Findings *findings =
        findings_of(COMPUTE("", "if (id >= n)\n    return;\nbarrier();"), DEBUG_LINES, NULL);
    REQUIRE(findings->list.count == 1);
    CHECK_TEXT(findings->list.items[0]->detail,
               "shader.comp:6  `gl_LocalInvocationID` differs between invocations  uint id = "
               "gl_LocalInvocationID.x;\n"
               "shader.comp:6  so does what is stored in `id`                      uint id = "
               "gl_LocalInvocationID.x;\n"
               "shader.comp:7  so they branch differently                          if (id >= n)\n"
               "shader.comp:9  and only some reach the barrier                     barrier();\n");
}

TEST(uniformity, a_call_tree_that_doubles_is_cut_short) {
    Text source = {.arena = test_arena()};
    text_append(&source, "layout(local_size_x = 64) in; uint f0(uint x) { return x + 1; }\n");
    for (int level = 1; level <= 40; level++)
        text_printf(&source, "uint f%d(uint x) { return f%d(x) + f%d(x + 1); }\n", level, level - 1,
                    level - 1);
    text_append(&source, "void main() { if (f40(gl_WorkGroupID.x) > 0) barrier(); }");
    EXPECT_FINDINGS(findings_of("comp", text_string(&source), DEBUG_NAMES, NULL), "uniformity-incomplete");
}
