// Code given in each way: shader modules, code chained to a stage, and shader objects.
#include "tests/conformance/harness/case.h"

#define COMPUTE_HEAD                                                                                         \
    "OpCapability Shader\n OpMemoryModel Logical GLSL450\n OpEntryPoint GLCompute %main \"main\"\n"          \
    "OpExecutionMode %main LocalSize 1 1 1\n %void = OpTypeVoid\n %function = OpTypeFunction %void\n"        \
    "%int = OpTypeInt 32 1\n %one = OpConstant %int 1\n %main = OpFunction %void None %function\n %start = " \
    "OpLabel\n"

static const Shader two_faults =
    ASSEMBLY(comp, 1.0,
             COMPUTE_HEAD
             "%sum = OpFAdd %int %one %one\n %product = OpFMul %int %one %one\n OpReturn\n OpFunctionEnd");

static void create_object_of(Context *vk, const void *code, size_t size) {
    VkShaderCreateInfoEXT info = shader_object_of(PLAIN_COMPUTE);
    info.pCode = code;
    info.codeSize = size;
    create_shader_objects(vk, 1, &info, NULL);
}

CASE(modules, findings_of_one_id_share_a_message, "") {
    module_of(vk, two_faults);
    EXPECT_MESSAGES(vk, "code-invalid:VkShaderModuleCreateInfo-pCode-08737");
    EXPECT_WORDS(vk, "OpFAdd", "OpFMul", "in vkCreateShaderModule");
    CHECK(is_khronos_run() || asserted_messages().count == 1);
    CHECK_EQUAL(vk->result, VK_ERROR_VALIDATION_FAILED_EXT);
}

CASE(modules, invalid_inline_code, "maintenance5") {
    create_compute(vk, compute_info(inline_stage_of(vk, two_faults), EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, "code-invalid:VkShaderModuleCreateInfo-pCode-08737");
    EXPECT_WORDS(vk, "in vkCreateComputePipelines, pCreateInfos[0], compute stage");
    create_compute(vk, compute_info(inline_stage_of(vk, PLAIN_COMPUTE), EMPTY_LAYOUT(vk)));
    EXPECT_CLEAN(vk);
}

CASE(modules, invalid_shader_object, "shaderObject") {
    create_shader_objects(vk, LIST(VkShaderCreateInfoEXT, shader_object_of(two_faults)), NULL);
    EXPECT_MESSAGES(vk, "code-invalid:VkShaderCreateInfoEXT-pCode-08737");
}

typedef enum Damage { EMPTY, RAGGED, TEXT, NO_MAGIC, SWAPPED, TRUNCATED } Damage;

static const struct Container {
    const char *name;
    Damage damage;
    const char *as_module, *as_object, *difference;
} containers[] = {
    {"empty", EMPTY, "code-empty:01085", "code-empty:arraylength"},
    {"ragged", RAGGED, "code-size-not-in-words:08735", "code-size-not-in-words:08735"},
    {"no_magic", NO_MAGIC, "code-not-spirv:08738", "code-not-spirv:08738"},
    {"text", TEXT, "code-is-text:07912", "code-is-text:08738",
     "it cites 08738, but 07912 is the rule against GLSL text"},
    {"swapped", SWAPPED, "code-byte-swapped:08736", "code-byte-swapped:08736",
     "it cites 08738, but the code declares Shader, and 08736 is the rule on how it is packed"},
    {"truncated", TRUNCATED, "code-invalid:08737", "code-invalid:08737"},
};

static Code damaged(Damage damage) {
    Code code = shader_code(PLAIN_COMPUTE);
    switch (damage) {
    case EMPTY: code.size = 0; break;
    case RAGGED: code.size -= 1; break;
    case TEXT: memset(code.words, ' ', code.size); break;
    case NO_MAGIC: code.words[0] = 1; break;
    case SWAPPED:
        EACH (uint32_t, word, code.words, code.size / 4) *word = __builtin_bswap32(*word);
        break;
    case TRUNCATED: code.size -= 4; break;
    }
    return code;
}

static void damage_module(Context *vk, const void *data) {
    const struct Container *row = data;
    Code code = damaged(row->damage);
    if (row->difference) KHRONOS_DIFFERS(row->difference);
    create_module(vk, code.words, code.size);
    EXPECT_MESSAGES(vk, row->as_module);
}

static void damage_object(Context *vk, const void *data) {
    const struct Container *row = data;
    Code code = damaged(row->damage);
    if (row->damage == SWAPPED) KHRONOS_DIFFERS(row->difference);
    if (row->damage == TRUNCATED) KHRONOS_DIFFERS("it crashes");
    create_object_of(vk, code.words, code.size);
    EXPECT_MESSAGES(vk, row->as_object);
}

TEST_REGISTRATION {
    EACH (const struct Container, row, containers, COUNT_OF(containers)) {
        case_register("damaged_module", row->name, __FILE__, __LINE__, "", damage_module, row);
        case_register("damaged_object", row->name, __FILE__, __LINE__, "shaderObject", damage_object, row);
    }
}

CASE(modules, misaligned_shader_object, "shaderObject") {
    Code code = shader_code(PLAIN_COMPUTE);
    char *bytes = arena_uninitialized(&vk->arena, code.size + 1);
    create_object_of(vk, memcpy(bytes + 1, code.words, code.size), code.size);
    EXPECT_MESSAGES(vk, "shader-code-misaligned:08493");
}

#define SCALAR_BLOCK                                                                                         \
    GLSL_FOR(                                                                                                \
        comp, 1.0, names,                                                                                    \
        "#extension GL_EXT_scalar_block_layout : require\n"                                                  \
        "layout(binding = 0, scalar) buffer Points { vec3 points[4]; }; void main() { points[1].x = 1; }")

CASE(modules, layout_rules_follow_an_enabled_feature, "scalarBlockLayout") {
    module_of(vk, SCALAR_BLOCK);
    EXPECT_CLEAN(vk);
}

CASE(modules, layout_rules_follow_a_disabled_feature, "-scalarBlockLayout") {
    module_of(vk, SCALAR_BLOCK);
    EXPECT_MESSAGES(vk, ":08737");
}

CASE(modules, spirv_version_follows_the_application, "1.1 -all") {
    module_of(vk, GLSL_FOR(comp, 1.1, names, "void main() {}"));
    EXPECT_CLEAN(vk);
    module_of(vk, GLSL_FOR(comp, 1.2, names, "void main() {}"));
    EXPECT_MESSAGES(vk, ":08737");
}

CASE(modules, stage_without_code, "maintenance5" OWN_DEVICE) {
    create_compute(vk,
                   compute_info(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE), EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, "stage-has-no-code:06845");
}

CASE(modules, stage_without_a_module, "-maintenance5 -graphicsPipelineLibrary") {
    create_compute(vk,
                   compute_info(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE), EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, "stage-has-no-code:08771");
}

CASE(modules, inline_code_needs_a_feature, "-maintenance5 -graphicsPipelineLibrary") {
    create_compute(vk, compute_info(inline_stage_of(vk, PLAIN_COMPUTE), EMPTY_LAYOUT(vk)));
    EXPECT_MESSAGES(vk, "stage-needs-module:08771");
}
