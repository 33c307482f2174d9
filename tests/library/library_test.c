#include "base/os.h"
#include "tests/support/compile.h"
#include "tests/support/test.h"

#include <errno.h>
#include <spirv/unified1/spirv.h>
#include <stdatomic.h>
#include <tenon/tenon.h>

static Code compute_shader(void) {
    return compile_glsl(
        "comp",
        "layout(local_size_x = 8, local_size_y = 4) in;\n"
        "layout(constant_id = 7) const int lights = 3;\n"
        "struct Light { vec3 colour; float range; };\n"
        "layout(set = 1, binding = 2) uniform Scene { mat4 view; Light sun; } scenes[lights];\n"
        "layout(binding = 0) buffer Out { float total; };\n"
        "void main() { total = scenes[0].sun.range; }\n",
        (GlslOptions){0});
}

static const TenonVariable *variable_named(const TenonEntryPoint *entry, const char *name) {
    for (size_t i = 0; i < tenon_entry_point_variable_count(entry); i++) {
        const TenonVariable *variable = tenon_entry_point_variable(entry, i);
        if (tenon_variable_name(variable) && strcmp(tenon_variable_name(variable), name) == 0)
            return variable;
    }
    return NULL;
}

static bool is_valid(Code code, const TenonOptions *options) {
    TenonResult *result = tenon_validate(code.words, code.size, options);
    bool valid = tenon_result_is_valid(result);
    tenon_result_destroy(result);
    return valid;
}

TEST(library, findings_have_ids_by_environment) {
    static const char text[] = "#version 460\nvoid main() {}\n";
    TenonOptions *universal = tenon_options_create("spv1.6");
    const TenonOptions *options[] = {NULL, universal};
    const char *ids[] = {"VUID-VkShaderModuleCreateInfo-", "TENON-"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        TenonResult *result = tenon_reflect(text, strlen(text), options[i]);
        CHECK(!tenon_result_is_valid(result));
        REQUIRE(tenon_result_finding_count(result) == 1);
        const TenonFinding *finding = tenon_result_finding(result, 0);
        CHECK_EQUAL(tenon_finding_severity(finding), TENON_SEVERITY_ERROR);
        CHECK_CONTAINS(tenon_finding_text(finding, TENON_FINDING_ID), ids[i]);
        CHECK_CONTAINS(tenon_finding_text(finding, TENON_FINDING_RENDERED),
                       tenon_finding_text(finding, TENON_FINDING_MESSAGE));
        CHECK_EQUAL(tenon_finding_source_line(finding), TENON_ABSENT);
        CHECK(!tenon_result_finding(result, 1));
        CHECK(!tenon_result_entry_point(result, 0));
        tenon_result_destroy(result);
    }
    tenon_options_destroy(universal);
}

TEST(library, options_change_the_verdict_and_unknown_ones_are_refused) {
    CHECK(!tenon_options_create("opencl2.0"));
    CHECK_EQUAL(errno, EINVAL);
    TenonOptions *options = tenon_options_create("vulkan1.3");
    CHECK(!tenon_options_set_flag(options, (TenonFlag)99, true));
    CHECK(!tenon_options_set_limit(options, (TenonLimit)99, 1));
    CHECK(tenon_options_enable_rules(options, "all"));
    Code code = compute_shader();
    CHECK(is_valid(code, options));
    CHECK(tenon_options_set_limit(options, TENON_MAX_ID_BOUND, 5));
    CHECK(!is_valid(code, options));
    tenon_options_destroy(options);
}

static Code module_with(const char *declarations, const char *body) {
    return assemble(
        arena_printf(test_arena(),
                     "OpCapability Shader %s OpMemoryModel Logical GLSL450\n"
                     "OpEntryPoint GLCompute %%main \"main\" OpExecutionMode %%main LocalSize 1 1 1\n"
                     "%%void = OpTypeVoid %%type = OpTypeFunction %%void %%int = OpTypeInt 32 0\n"
                     "%%one = OpConstant %%int 1 %%bool = OpTypeBool %%yes = OpConstantTrue %%bool\n"
                     "%%main = OpFunction %%void None %%type %%entry = OpLabel %s OpReturn OpFunctionEnd",
                     declarations, body),
        SPIRV_VERSION(1, 6));
}

TEST(library, what_is_not_checked_is_not_valid) {
    Code code = module_with("OpCapability !9999 OpExtension \"SPV_ACME_future\"", "");
    TenonResult *result = tenon_validate(code.words, code.size, NULL);
    CHECK(!tenon_result_is_valid(result) && !tenon_result_is_checked(result));
    tenon_result_destroy(result);
    TenonOptions *options = tenon_options_create(NULL);
    CHECK(tenon_options_ignore_rules(options, "newer-extension"));
    CHECK(is_valid(code, options));
    tenon_options_destroy(options);
}

TEST(library, an_ignored_error_that_ends_the_reading_is_no_success) {
    TenonResult *whole = tenon_validate("", 0, NULL);
    TenonOptions *options = tenon_options_create(NULL);
    CHECK(tenon_options_ignore_rules(options,
                                     tenon_finding_text(tenon_result_finding(whole, 0), TENON_FINDING_RULE)));
    TenonResult *result = tenon_validate("", 0, options);
    const char *rule = tenon_finding_text(tenon_result_finding(result, 0), TENON_FINDING_RULE);
    if (CHECK_TEXT(rule, "ignored-error-stops-checks")) test_note_fired(rule, "");
    CHECK(!tenon_result_is_valid(result));
    tenon_result_destroy(result);
    tenon_result_destroy(whole);
    tenon_options_destroy(options);
}

TEST(library, ignored_errors_hide_no_other) {
    Text many = {.arena = test_arena()};
    for (int i = 0; i < 1100; i++) text_printf(&many, "%%wrong%d = OpIAdd %%int %%yes %%one\n", i);
    TenonOptions *options = tenon_options_create(NULL);
    CHECK(tenon_options_ignore_rules(options, "recursion, operand-type"));
    CHECK(is_valid(module_with("", many.bytes), options));
    text_append(&many, "%other = OpIAdd %bool %one %one");
    Code code = module_with("", many.bytes);
    TenonResult *result = tenon_validate(code.words, code.size, options);
    CHECK(tenon_result_is_checked(result) && !tenon_result_is_valid(result));
    CHECK_EQUAL(tenon_result_finding_count(result), 1);
    tenon_result_destroy(result);
    tenon_options_destroy(options);
}

TEST(library, a_flag_relaxes_block_layout) {
    Code code = compile_glsl("comp",
                             "#extension GL_EXT_scalar_block_layout : require\n"
                             "layout(binding = 0, scalar) buffer B { vec3 a[2]; };\n"
                             "void main() { a[1] = a[0]; }\n",
                             (GlslOptions){0});
    TenonOptions *options = tenon_options_create("vulkan1.3");
    CHECK(!is_valid(code, options));
    CHECK(tenon_options_set_flag(options, TENON_FLAG_SCALAR_BLOCK_LAYOUT, true));
    CHECK(is_valid(code, options));
    tenon_options_destroy(options);

    CHECK(is_valid(code, NULL));
    options = tenon_options_create(NULL);
    CHECK(is_valid(code, options));
    CHECK(tenon_options_set_flag(options, TENON_FLAG_SCALAR_BLOCK_LAYOUT, false));
    CHECK(!is_valid(code, options));
    tenon_options_destroy(options);
}

TEST(library, reflection_outlives_the_code) {
    Code code = compute_shader();
    TenonResult *result = tenon_reflect(code.words, code.size, NULL);
    memset(code.words, 0, code.size);
    REQUIRE(tenon_result_entry_point_count(result) == 1);
    const TenonEntryPoint *entry = tenon_result_entry_point(result, 0);
    CHECK_TEXT(tenon_entry_point_name(entry), "main");
    CHECK_EQUAL(tenon_entry_point_model(entry), SpvExecutionModelGLCompute);
    CHECK_EQUAL(tenon_entry_point_workgroup_size(entry, 1), 4);

    const TenonVariable *scenes = variable_named(entry, "scenes"), *out = variable_named(entry, "Out");
    REQUIRE(scenes && out && tenon_variable_member_count(scenes) == 2);
    CHECK_TEXT(tenon_variable_type(scenes), "Scene[3]");
    CHECK_EQUAL(tenon_variable_property(scenes, TENON_PROPERTY_SET), 1);
    CHECK_EQUAL(tenon_variable_property(scenes, TENON_PROPERTY_BINDING), 2);
    CHECK_EQUAL(tenon_variable_property(scenes, TENON_PROPERTY_DESCRIPTOR_COUNT), 3);
    CHECK_EQUAL(tenon_variable_property(scenes, TENON_PROPERTY_SIZE), 80);
    CHECK_EQUAL(tenon_variable_property(scenes, TENON_PROPERTY_IS_WRITTEN), 0);
    CHECK_EQUAL(tenon_variable_property(out, TENON_PROPERTY_IS_WRITTEN), 1);
    const TenonVariable *sun = tenon_variable_member(scenes, 1);
    CHECK_EQUAL(tenon_variable_property(sun, TENON_PROPERTY_OFFSET), 64);
    CHECK_TEXT(tenon_variable_name(tenon_variable_member(sun, 1)), "range");

    REQUIRE(tenon_result_spec_constant_count(result) == 1);
    const TenonSpecConstant *lights = tenon_result_spec_constant(result, 0);
    CHECK_TEXT(tenon_spec_constant_name(lights), "lights");
    CHECK_EQUAL(tenon_spec_constant_id(lights), 7);
    CHECK_EQUAL(tenon_spec_constant_size(lights), 4);
    CHECK_EQUAL(tenon_spec_constant_default(lights), 3);
    tenon_result_destroy(result);
}

TEST(library, reflection_has_strides_addresses_and_needs) {
    Code code = compile_glsl(
        "comp",
        "#extension GL_EXT_buffer_reference : require\n"
        "layout(buffer_reference) buffer Node; layout(buffer_reference) buffer Node { Node next; double "
        "weight; };"
        "layout(binding = 0) uniform Scene { Node head; layout(row_major) mat2x4 bones[2][3]; } scene;"
        "shared vec4 tile[8]; void main() { tile[0].x = float(scene.head.next.weight); }",
        (GlslOptions){0});
    TenonResult *result = tenon_reflect(code.words, code.size, NULL);
    const TenonEntryPoint *entry = tenon_result_entry_point(result, 0);
    CHECK_EQUAL(tenon_entry_point_shared_memory_size(entry), 128);
    const TenonVariable *scene = variable_named(entry, "scene"), *bones = tenon_variable_member(scene, 1);
    CHECK_EQUAL(tenon_variable_property(bones, TENON_PROPERTY_ARRAY_LENGTH), 2);
    CHECK_EQUAL(tenon_variable_property(bones, TENON_PROPERTY_ARRAY_STRIDE), 192);
    CHECK_EQUAL(tenon_variable_property(tenon_variable_element(bones), TENON_PROPERTY_ARRAY_STRIDE), 64);
    CHECK_EQUAL(tenon_variable_property(bones, TENON_PROPERTY_MATRIX_STRIDE), 16);
    CHECK_EQUAL(tenon_variable_property(bones, TENON_PROPERTY_IS_ROW_MAJOR), 1);

    const TenonVariable *node = tenon_variable_pointee(tenon_variable_member(scene, 0));
    REQUIRE(node && !tenon_variable_pointee(bones));
    CHECK(tenon_variable_pointee(tenon_variable_member(node, 0)) == node);
    CHECK_EQUAL(tenon_variable_property(tenon_variable_member(node, 1), TENON_PROPERTY_OFFSET), 8);
    CHECK(tenon_result_address_type_count(result) == 1 && tenon_result_address_type(result, 0) == node);

    uint32_t found = 0;
    for (size_t i = 0; i < tenon_result_need_count(result); i++) {
        const TenonNeed *need = tenon_result_need(result, i);
        if (strcmp(tenon_need_reason(need), "the capability Float64") != 0) continue;
        TenonChoiceKind kind;
        CHECK_TEXT(tenon_need_choice(need, 0, &kind), "shaderFloat64");
        found += kind == TENON_CHOICE_FEATURE && tenon_need_choice_count(need) == 1;
    }
    CHECK_EQUAL(found, 1);
    tenon_result_destroy(result);
}

typedef struct Race {
    Code code;
    const TenonOptions *options;
    atomic_uint wrong_verdicts;
} Race;

static void validate_repeatedly(void *context) {
    Race *race = context;
    for (int i = 0; i < 100; i++) {
        race->wrong_verdicts += !is_valid(race->code, race->options);
        race->wrong_verdicts += is_valid((Code){race->code.words, race->code.size - 1}, race->options);
    }
}

TEST(library, threads_share_options) {
    TenonOptions *options = tenon_options_create("vulkan1.3");
    Race race = {compute_shader(), options};
    os_run_threads(4, validate_repeatedly, &race);
    CHECK_EQUAL(race.wrong_verdicts, 0);
    tenon_options_destroy(options);
}
