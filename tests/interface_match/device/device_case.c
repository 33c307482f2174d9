#include "tests/interface_match/device/device_case.h"

#include "interface_match/device/checks.h"
#include "tests/shader_val/runner/snippet.h"
#include "tests/support/oracle.h"

DeviceCase *code_case(Code code) {
    DeviceCase test = {test_match(PROGRAM_COMPUTE)};
    test.device = test_device(test.match);
    ValidatorOptions options = device_validator_options(test.device);
    const char *objection = code.size ? oracle_objection(code, &options) : NULL;
    if (objection) test_fail(__FILE__, __LINE__, "SPIRV-Tools %s", objection);
    if (code.size) test.stage = test_stage(test.match, code, NULL);
    return ARENA_COPY(test_arena(), &test, 1);
}

DeviceCase *glsl_case(const char *stage, const char *extensions, const char *format, ...) {
    Text source = {.arena = test_arena()};
    for (const char *name = extensions; *name; name += strspn(name, " ")) {
        int length = (int)strcspn(name, " ");
        text_printf(&source, "#extension GL_%.*s : require\n", length, name);
        name += length;
    }
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&source, format, arguments);
    va_end(arguments);
    return code_case(compile_glsl(stage, text_string(&source), (GlslOptions){0}));
}

DeviceCase *snippet_case(const char *options, const char *format, ...) {
    Text snippet = {.arena = test_arena()};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&snippet, format, arguments);
    va_end(arguments);
    SnippetOptions chosen = snippet_options(options);
    return code_case(
        assemble(complete_snippet(text_string(&snippet), &chosen), chosen.validator.spirv_version));
}

DeviceCase *specialized(DeviceCase *test, const VkSpecializationInfo *values) {
    test->stage.specialization_info = values;
    if (test->stage.entry) resolve_stage(test->match, &test->stage);
    return test;
}

const Findings *case_findings(DeviceCase *test) {
    test->match->findings = test_findings();
    if (test->stage.reflection) check_module_against_device(test->match, test->stage.reflection);
    ProgramInfo program = {.flags = test->stage.pipeline_flags,
                           .stage_count = 1,
                           .stages = stage_infos(&test->stage, 1),
                           .has_layout = true};
    check_program(test->match, &program, NULL);
    return test->match->findings;
}

void expect_edge(DeviceCase *test, size_t offset, size_t size, const void *legal, const void *illegal,
                 const char *expected, const char *file, int line) {
    memcpy((char *)test->device + offset, illegal, size);
    expect_findings(case_findings(test), expected, file, line);
    memcpy((char *)test->device + offset, legal, size);
    expect_findings(case_findings(test), "", file, line);
}

const char *cited(const char *rule, uint32_t vuid) {
    return arena_printf(test_arena(), "%s:%05u", rule, vuid);
}

void expect_wide_index(DeviceCase *test, uint32_t vuid) {
    EXPECT_CASE(test, cited("wide-index-not-enabled", vuid));
    test->stage.pipeline_flags = VK_PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT;
    EXPECT_CASE(test, "");
}
