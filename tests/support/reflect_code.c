#include "tests/support/compile.h"
#include "tests/support/expect.h"

const Reflection *reflect_code(Code code) {
    ValidatorOptions options = validator_options(VULKAN_1_4);
    options.scalar_block_layout = options.workgroup_scalar_block_layout = true;
    options.allow_offset_texture_operand = options.allow_any_bitwise_width = true;
    options.purpose = MODULE_FOR_PIPELINES;
    Findings *findings = test_findings();
    const Reflection *reflection = validate_module(code.words, code.size, &options, findings, test_arena());
    if (!findings->error_count) return reflection;
    test_fail(__FILE__, __LINE__, "the shader is invalid:\n%s", rendered(findings));
    return NULL;
}
