// What the layout rules tell the author of a GLSL shader, and how they follow specialization.
#include "shader_val/specialize/specialize.h"
#include "tests/support/compile.h"
#include "tests/support/expect.h"

static Code compile_block(const char *declarations) {
    const char *source = arena_printf(
        test_arena(), "#extension GL_EXT_scalar_block_layout : require\n%s\nvoid main() {}", declarations);
    return compile_glsl("comp", source, (GlslOptions){0});
}

static Findings *validate_block(const char *declarations) {
    Code code = compile_block(declarations);
    ValidatorOptions options = validator_options(VULKAN_1_3);
    Findings *findings = test_findings();
    validate_module(code.words, code.size, &options, findings, NULL);
    return findings;
}

TEST(layout_messages, a_packed_uniform_array_names_its_feature) {
    Findings *findings =
        validate_block("layout(std430, binding = 0) uniform Blur { float weights[4]; } blur;");
    EXPECT_FINDINGS(findings, "layout-alignment");
    CHECK_CONTAINS(rendered(findings), "in Uniform variable `blur`, member `weights` (`float[4]`) of struct "
                                       "`Blur` has ArrayStride 4, which is not a multiple of 16");
    CHECK_CONTAINS(rendered(findings), "uniformBufferStandardLayout");
}

TEST(layout_messages, a_straddling_vector_names_its_feature) {
    Findings *findings =
        validate_block("layout(scalar, binding = 0) buffer Mesh { vec3 position; vec3 normal; };");
    EXPECT_FINDINGS(findings, "layout-straddle");
    CHECK_CONTAINS(rendered(findings), "member `normal` (`vec3`) of struct `Mesh` has a vector at byte 12");
    CHECK_CONTAINS(rendered(findings), "scalarBlockLayout");
}

static Findings *specialize_length(const Reflection *reflection, uint64_t length) {
    Specialization specialization = specialize(test_arena(), reflection, &(SpecValue){0, length}, 1);
    Findings *findings = test_findings();
    check_specialized_module(&specialization, findings);
    return findings;
}

TEST(specialized_layouts, an_array_may_grow_only_into_free_room) {
    static const struct {
        const char *members;
        uint64_t longest;
    } blocks[] = {
        {"float weights[COUNT]; layout(offset = 20) float bias;", 5},
        {"Kernel kernel; layout(offset = 32) float bias;", 7},
        {"Kernel kernels[3];", 2},
    };
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        const Reflection *reflection =
            reflect_code(compile_block(arena_printf(test_arena(),
                                                    "layout(constant_id = 0) const uint COUNT = 2;\n"
                                                    "struct Kernel { float scale; float weights[COUNT]; };\n"
                                                    "layout(binding = 0) buffer Filter { %s };",
                                                    blocks[i].members)));
        REQUIRE(reflection);
        EXPECT_FINDINGS(specialize_length(reflection, blocks[i].longest), "");
        EXPECT_FINDINGS(specialize_length(reflection, blocks[i].longest + 1), "layout-overlap");
    }
}

TEST(specialized_layouts, the_last_member_may_have_any_length) {
    const Reflection *reflection = reflect_code(
        compile_block("layout(constant_id = 0) const uint COUNT = 2;\n"
                      "layout(binding = 0) buffer Filter { float bias; float weights[COUNT]; };"));
    REQUIRE(reflection);
    EXPECT_FINDINGS(specialize_length(reflection, 100000), "");
}
