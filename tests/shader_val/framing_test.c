// Input that no assembler writes.
#include "tests/shader_val/runner/snippet.h"
#include "tests/support/expect.h"

static Code plain_module(void) {
    SnippetOptions options = snippet_options("");
    return assemble(complete_snippet("%x = OpFAdd %f32 %f32_1 %f32_2", &options), SPIRV_VERSION(1, 3));
}

static Findings *findings_of(const void *code, size_t size) {
    ValidatorOptions options = validator_options(VULKAN_1_1);
    Findings *findings = test_findings();
    validate_module(code, size, &options, findings, test_arena());
    return findings;
}

TEST(framing, text_is_told_apart) {
    static const char *const samples[][2] = {{"#version 450\r\nvoid main() {}\r\n", "GLSL source"},
                                             {"OpCapability Shader\n", "assembly"},
                                             {"float4 main() : SV_Target;", "is text"},
                                             {"DXBC\1\2\3\4", "DirectX"},
                                             {"", "empty"}};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        Findings *findings = findings_of(samples[i][0], strlen(samples[i][0]));
        EXPECT_FINDINGS(findings, "not-spirv");
        CHECK_CONTAINS(rendered(findings), samples[i][1]);
    }
}

TEST(framing, every_prefix_is_one_error) {
    Code code = plain_module();
    for (size_t size = 1; size < code.size; size++)
        CHECK_EQUAL(findings_of(code.words, size)->error_count, 1);
    EXPECT_FINDINGS(findings_of(code.words, 12), "truncated");
    EXPECT_FINDINGS(findings_of(code.words, 24), "truncated");
    EXPECT_FINDINGS(findings_of(code.words, code.size - 1), "truncated");
}

TEST(framing, a_word_count_of_zero_stops_the_run) {
    Code code = plain_module();
    code.words[7] = 0;
    EXPECT_FINDINGS(findings_of(code.words, code.size), "zero-word-count");
}

TEST(framing, an_oversized_module_is_refused_unread) {
    EXPECT_FINDINGS(findings_of(plain_module().words, MODULE_SIZE_LIMIT + 4), "module-too-large");
}

TEST(framing, the_version_must_suit_the_target) {
    Code code = plain_module();
    code.words[1] = SPIRV_VERSION(1, 4);
    EXPECT_FINDINGS(findings_of(code.words, code.size), "spirv-version");
}

TEST(framing, swapped_and_misaligned_words_are_read) {
    Code code = plain_module();
    char *shifted = arena_uninitialized(test_arena(), code.size + 1);
    memcpy(shifted + 1, code.words, code.size);
    EXPECT_FINDINGS(findings_of(shifted + 1, code.size), "");
    EACH (uint32_t, word, code.words, code.size / 4) *word = __builtin_bswap32(*word);
    EXPECT_FINDINGS(findings_of(code.words, code.size), "");
}

TEST(framing, a_huge_bound_costs_no_memory) {
    Code code = plain_module();
    code.words[3] = 4000000;
    size_t before = test_arena()->reserved;
    EXPECT_FINDINGS(findings_of(code.words, code.size), "");
    CHECK(test_arena()->reserved - before < 1 << 20);
}
