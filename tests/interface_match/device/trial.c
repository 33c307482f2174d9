#include "tests/interface_match/device/trial.h"

#include "interface_match/device/checks.h"
#include "tests/shader_val/runner/snippet.h"
#include "tests/support/oracle.h"

Trial *code_trial(Code code) {
    Trial trial = {test_match(ROUTE_COMPUTE)};
    trial.device = test_device(trial.match);
    ValidatorOptions options = device_validator_options(trial.device);
    const char *objection = code.size ? oracle_objection(code, &options) : NULL;
    if (objection) test_fail(__FILE__, __LINE__, "SPIRV-Tools %s", objection);
    if (code.size) trial.stage = test_stage(trial.match, code, NULL);
    return ARENA_COPY(test_arena(), &trial, 1);
}

Trial *glsl_trial(const char *stage, const char *extensions, const char *format, ...) {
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
    return code_trial(compile_glsl(stage, text_string(&source), (GlslOptions){0}));
}

Trial *snippet_trial(const char *options, const char *format, ...) {
    Text snippet = {.arena = test_arena()};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&snippet, format, arguments);
    va_end(arguments);
    SnippetOptions chosen = snippet_options(options);
    return code_trial(
        assemble(complete_snippet(text_string(&snippet), &chosen), chosen.validator.spirv_version));
}

Trial *specialized(Trial *trial, const VkSpecializationInfo *values) {
    trial->stage.specialization_info = values;
    if (trial->stage.entry) resolve_stage(trial->match, &trial->stage);
    return trial;
}

const Findings *trial_findings(Trial *trial) {
    trial->match->findings = test_findings();
    if (trial->stage.reflection) check_module_against_device(trial->match, trial->stage.reflection);
    check_stage_against_device(trial->match, &trial->stage);
    return trial->match->findings;
}

void expect_edge(Trial *trial, size_t offset, size_t size, const void *legal, const void *illegal,
                 const char *expected, const char *file, int line) {
    memcpy((char *)trial->device + offset, illegal, size);
    expect_findings(trial_findings(trial), expected, file, line);
    memcpy((char *)trial->device + offset, legal, size);
    expect_findings(trial_findings(trial), "", file, line);
}

const char *cited(const char *rule, uint32_t vuid) {
    return arena_printf(test_arena(), "%s:%05u", rule, vuid);
}

void expect_wide_index(Trial *trial, uint32_t vuid) {
    EXPECT_TRIAL(trial, cited("wide-index-not-enabled", vuid));
    trial->stage.pipeline_flags = VK_PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT;
    EXPECT_TRIAL(trial, "");
}
