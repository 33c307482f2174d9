// What the validator says once a constant has a pipeline's value.
#include "shader_val/specialize/specialize.h"
#include "tests/support/compile.h"
#include "tests/support/expect.h"

static const Findings *with_value(Code code, uint64_t value) {
    Findings *findings = test_findings();
    const Reflection *reflection = reflect_code(code);
    if (!reflection) return findings;
    Specialization specialization = specialize(test_arena(), reflection, &(SpecValue){0, value}, 1);
    check_specialized_module(&specialization, findings);
    return findings;
}

static Code with_n(const char *stage, const char *source) {
    return compile_glsl(stage,
                        arena_printf(test_arena(), "layout(constant_id = 0) const int N = 1;\n%s", source),
                        (GlslOptions){0});
}

TEST(specialized, an_array_before_a_member_is_told_the_lengths_that_fit) {
    Code code =
        with_n("comp", "layout(binding = 0) buffer B { float a[N]; float b; }; void main() { a[0] = b; }");
    EXPECT_FINDINGS(with_value(code, 1), "");
    CHECK_CONTAINS(rendered(with_value(code, 4)), "its length (`N`) is 4, but must be 1\n");
    CHECK_EQUAL(with_value(code, 0)->list.count, 1);
}

TEST(specialized, an_array_inside_a_member_runs_into_the_next) {
    Code code = with_n("comp", "struct S { float a[2][N]; }; layout(binding = 0) buffer B { S s; float b; };"
                               "void main() { b = 0; }");
    EXPECT_FINDINGS(with_value(code, 1), "");
    EXPECT_FINDINGS(with_value(code, 2), "layout-overlap");
}

TEST(specialized, an_output_grows_over_its_neighbour) {
    Code code = with_n("vert", "layout(location = 0) out vec4 layers[N]; layout(location = 1) out vec4 tint;"
                               "void main() { layers[0] = tint = vec4(1); }");
    EXPECT_FINDINGS(with_value(code, 1), "");
    EXPECT_FINDINGS(with_value(code, 2), "location-overlap:08722");
    CHECK_CONTAINS(rendered(with_value(code, 2)), "output `layers` and output `tint`");
}

TEST(specialized, an_index_becomes_negative) {
    Code code = with_n("comp", "layout(binding = 0) buffer B { float a[]; }; void main() { a[N] = 0; }");
    EXPECT_FINDINGS(with_value(code, 0), "");
    EXPECT_FINDINGS(with_value(code, UINT32_MAX), "access-chain-index");
}

TEST(specialized, usual_shaders_keep_no_code) {
    const Reflection *reflection =
        reflect_code(with_n("comp", "layout(local_size_x_id = 1) in; shared vec4 tile[N * 2];"
                                    "layout(binding = 0) buffer B { vec4 first; vec4 rest[N]; };"
                                    "void main() { tile[N] = first; barrier(); rest[N - 1] = tile[0]; }"));
    CHECK(reflection && !reflection->kept_code && reflection->spec_check_count);
}
