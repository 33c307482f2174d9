// One run reports every independent fault, and nothing that follows from one.
#include "tests/shader_val/runner/snippet.h"
#include "tests/support/expect.h"

TEST(recovery, five_faults_give_five_findings_in_order) {
    // The first is found last, once the whole module is read. Later lines use what the faulty ones define.
    static const char snippet[] = "OpDecorate %f32_Private_var Block\n"
                                  "%wide = OpTypeVector %f32 5\n"
                                  "%none = OpConstantNull %wide\n"
                                  "%copy = OpCopyObject %wide %none\n"
                                  "%sum = OpFAdd %f32 %f32_1 %u32_1\n"
                                  "%square = OpFMul %f32 %sum %sum\n"
                                  "%slope = OpDPdx %f32 %square\n"
                                  "OpStore %f32_Private_var %slope\n"
                                  "%part = OpCompositeExtract %f32 %f32x2_1 2\n"
                                  "OpStore %f32_Private_var %part\n";
    static const char *const expected[][2] = {{"decoration-target", "OpDecorate"},
                                              {"vector-type", "OpTypeVector"},
                                              {"operand-type", "OpFAdd"},
                                              {"derivative-stage", "OpDPdx"},
                                              {"composite-index", "OpCompositeExtract"}};
    SnippetOptions options = snippet_options("vertex");
    Code code = assemble(complete_snippet(snippet, &options), options.validator.spirv_version);
    Findings *findings = test_findings();
    validate_module(code.words, code.size, &options.validator, findings, test_arena());
    CHECK_EQUAL(findings->error_count, COUNT_OF(expected));
    REQUIRE(CHECK_EQUAL(findings->list.count, COUNT_OF(expected)));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        CHECK_TEXT(findings->list.items[i]->rule->name, expected[i][0]);
        CHECK_CONTAINS(findings->list.items[i]->instruction, expected[i][1]);
    }
}

static bool ignores_operand_types(const void *filter, const Finding *finding) {
    (void)filter;
    return strcmp(finding->rule->name, "operand-type") == 0;
}

TEST(recovery, an_ignored_error_that_stops_the_analyses_is_said) {
    SnippetOptions options = snippet_options("");
    Code code =
        assemble(complete_snippet("%x = OpLoad %f32 %f32_1\n", &options), options.validator.spirv_version);
    Findings *findings = test_findings();
    findings->policy.ignores = ignores_operand_types;
    validate_module(code.words, code.size, &options.validator, findings, NULL);
    EXPECT_FINDINGS(findings, "ignored-error-stops-checks");
}
