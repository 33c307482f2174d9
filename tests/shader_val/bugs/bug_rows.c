#include "tests/shader_val/bugs/bug_rows.h"

const Findings *module_findings(Code code) {
    ValidatorOptions options = validator_options(VULKAN_1_3);
    Findings *findings = test_findings();
    validate_module(code.words, code.size, &options, findings, NULL);
    return findings;
}

static void run_row(const void *data) {
    const BugRow *row = data;
    GlslOptions options = {.is_hlsl = strncmp(row->stage, "hlsl.", 5) == 0};
    const char *stage = row->stage + (options.is_hlsl ? 5 : 0);
    Code code = compile_glsl(stage, row->source, options);
    const Findings *findings = module_findings(code);
    EXPECT_FINDINGS(findings, row->expected);
    if (row->mention && CHECK_EQUAL(findings->list.count, 1))
        CHECK_CONTAINS(findings->list.items[0]->message, row->mention);
    const Findings *optimized = module_findings(
        compile_glsl(stage, row->source, (GlslOptions){.is_optimized = true, .is_hlsl = options.is_hlsl}));
    EXPECT_FINDINGS(optimized, row->once_optimized ? row->once_optimized : row->expected);
    // The debug information that glslang gives HLSL is not valid.
    if (options.is_hlsl) return;
    options.debug = DEBUG_NON_SEMANTIC;
    const Findings *with_debug_info = module_findings(compile_glsl(stage, row->source, options));
    EXPECT_FINDINGS(with_debug_info, row->expected);
}

void register_bug_rows(const char *suite, const char *file, const BugRow *rows, size_t count) {
    EACH (const BugRow, row, rows, count) test_register(suite, row->name, file, 1, run_row, row);
}
