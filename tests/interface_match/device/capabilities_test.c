// Capabilities and extensions against the device, and execution modes against its features.
#include "tests/interface_match/device/trial.h"

static void expect_on_both_routes(Trial *trial, const char *rule, const char *number) {
    trial->match->route = ROUTE_GRAPHICS;
    EXPECT_TRIAL(trial, arena_printf(test_arena(), "%s:ShaderModuleCreateInfo-pCode-%s", rule, number));
    trial->match->route = ROUTE_SHADER_OBJECT;
    EXPECT_TRIAL(trial, arena_printf(test_arena(), "%s:ShaderCreateInfoEXT-pCode-%s", rule, number));
}

TEST(capabilities, need_their_feature) {
    Trial *trial = snippet_trial("", "OpCapability Float64");
    *trial->device = device_bare(VK_API_VERSION_1_3);
    expect_on_both_routes(trial, "capability-not-enabled", "08740");
    CHECK_CONTAINS(rendered(trial->match->findings), "enable the feature `shaderFloat64`");
    trial->device->features.shaderFloat64 = true;
    EXPECT_TRIAL(trial, "");
}

TEST(capabilities, need_a_property_and_the_version_that_has_it) {
    Trial *trial = snippet_trial("vulkan1.1", "OpCapability GroupNonUniformVote");
    EXPECT_EDGE(trial, properties.subgroupSupportedOperations, VK_SUBGROUP_FEATURE_VOTE_BIT,
                VK_SUBGROUP_FEATURE_BASIC_BIT, "capability-not-enabled");
    *trial->device = device_bare(VK_API_VERSION_1_1);
    EXPECT_EDGE(trial, api_version, VK_API_VERSION_1_1, VK_API_VERSION_1_0, "capability-not-enabled");
}

TEST(capabilities, of_a_promoted_extension_need_it_by_name_or_its_feature) {
    Trial *trial = snippet_trial("vertex", "OpCapability DrawParameters");
    *trial->device = device_bare(VK_API_VERSION_1_3);
    EXPECT_NEED(trial, features.shaderDrawParameters, "capability-not-enabled");
    *trial->device = device_bare(VK_API_VERSION_1_3);
    CHECK(device_enable_extension(trial->device, "VK_KHR_shader_draw_parameters"));
    EXPECT_TRIAL(trial, "");
    CHECK(!device_enable_extension(trial->device, "VK_EXT_newer_than_the_tables"));
}

// The validator refuses most of what Vulkan lacks, so these change a valid module's reflection.
static Reflection *own_reflection(Trial *trial) {
    Reflection *copy = ARENA_COPY(test_arena(), trial->stage.reflection, 1);
    trial->stage.reflection = copy;
    return copy;
}

TEST(capabilities, that_vulkan_lacks) {
    Trial *trial = snippet_trial("", "OpCapability Matrix");
    EXPECT_TRIAL(trial, "");
    own_reflection(trial)->capabilities = (uint32_t[]){SpvCapabilityShader, SpvCapabilityAtomicStorage};
    expect_on_both_routes(trial, "capability-not-in-vulkan", "08739");
}

TEST(spirv_extensions, need_a_version_or_an_extension) {
    Trial *trial = snippet_trial("vulkan1.0", "OpExtension \"SPV_KHR_non_semantic_info\"");
    *trial->device = device_bare(VK_API_VERSION_1_3);
    EXPECT_TRIAL(trial, "");
    *trial->device = device_bare(VK_API_VERSION_1_2);
    expect_on_both_routes(trial, "spirv-extension-not-enabled", "08742");
    device_enable_extension(trial->device, "VK_KHR_shader_non_semantic_info");
    EXPECT_TRIAL(trial, "");
}

TEST(spirv_extensions, that_the_tables_lack) {
    Trial *trial = snippet_trial("", "OpExtension \"SPV_KHR_non_semantic_info\"");
    own_reflection(trial)->extensions = (const char *[]){"SPV_EXT_newer"};
    expect_on_both_routes(trial, "spirv-extension-not-in-vulkan", "08741");
    trial->device->unknown_extensions = "VK_EXT_newer";
    EXPECT_TRIAL(trial, "spirv-extension-unknown");
}

TEST(modes, local_size_id) {
    Trial *trial = snippet_trial("no-modes", "OpExecutionModeId %%main LocalSizeId %%u32_1 %%u32_1 %%u32_1");
    EXPECT_NEED(trial, features.maintenance4, "local-size-id-not-enabled");
}

TEST(modes, early_and_late_fragment_tests) {
    static const char *const promises[] = {"UnchangedFront", "UnchangedBack", "GreaterFront",
                                           "GreaterBack",    "LessFront",     "LessBack"};
    for (uint32_t i = 0; i < COUNT_OF(promises); i++) {
        Trial *trial = snippet_trial("fragment",
                                     "OpCapability StencilExportEXT\n"
                                     "OpExtension \"SPV_EXT_shader_stencil_export\"\n"
                                     "OpExtension \"SPV_AMD_shader_early_and_late_fragment_tests\"\n"
                                     "OpExecutionMode %%main EarlyAndLateFragmentTestsAMD\n"
                                     "OpExecutionMode %%main StencilRef%sAMD",
                                     promises[i]);
        EXPECT_NEED(trial, features.shaderEarlyAndLateFragmentTests,
                    cited("fragment-tests-not-enabled:06767 fragment-tests-not-enabled", 6768 + i));
    }
}

TEST(modes, portability_subset) {
    Trial *trial = glsl_trial("tese", "", "layout(isolines, point_mode) in; void main() {}");
    EXPECT_NEED(trial, features.tessellationIsolines, "outside-portability-subset:06326");
    EXPECT_NEED(trial, features.tessellationPointMode, "outside-portability-subset:06327");
    trial = snippet_trial("fragment", "OpCapability InterpolationFunction");
    EXPECT_NEED(trial, features.shaderSampleRateInterpolationFunctions, "outside-portability-subset:06325");
    trial->device->features.shaderSampleRateInterpolationFunctions = false;
    trial->device->extensions.KHR_portability_subset = false;
    EXPECT_TRIAL(trial, "");
}

TEST(modes, derivatives_in_a_task_shader) {
    const char *snippet =
        "OpCapability ComputeDerivativeGroupLinearKHR\n"
        "OpExtension \"SPV_KHR_compute_shader_derivatives\"\n"
        "OpExecutionMode %main LocalSize 4 1 1\nOpExecutionMode %main DerivativeGroupLinearKHR";
    Trial *trial = snippet_trial("task no-modes", "%s\nOpEmitMeshTasksEXT %%u32_1 %%u32_1 %%u32_1", snippet);
    EXPECT_NEED(trial, properties.meshAndTaskShaderDerivatives, "mesh-derivatives-not-supported");
    trial = snippet_trial("no-modes", "%s", snippet);
    EXPECT_EDGE(trial, properties.meshAndTaskShaderDerivatives, true, false, "");
}

static Trial *reconverging(const char *extension, const char *mode, bool calls) {
    return snippet_trial("raygen", "OpExtension \"SPV_KHR_%s\"\nOpExecutionMode %%main %s\n%s", extension,
                         mode, calls ? "OpExecuteCallableKHR %u32_0 %u32_CallableDataKHR_var" : "");
}

TEST(modes, reconvergence) {
    const char *uniform = "reconvergence-not-supported:06379";
    Trial *trial = reconverging("subgroup_uniform_control_flow", "SubgroupUniformControlFlowKHR", false);
    EXPECT_NEED(trial, features.shaderSubgroupUniformControlFlow, uniform);
    EXPECT_EDGE(trial, properties.subgroupSupportedStages, VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                VK_SHADER_STAGE_COMPUTE_BIT, uniform);
    EXPECT_TRIAL(reconverging("subgroup_uniform_control_flow", "SubgroupUniformControlFlowKHR", true),
                 uniform);
    EXPECT_TRIAL(reconverging("maximal_reconvergence", "MaximallyReconvergesKHR", false), "");
    EXPECT_TRIAL(reconverging("maximal_reconvergence", "MaximallyReconvergesKHR", true),
                 "reconvergence-not-supported:09565");
}

TEST(modes, forward_references) {
    const char *list =
        "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Node;"
        "layout(buffer_reference) buffer Node { Node next; }; void main() { Node node; node = node.next; }";
    EXPECT_NEED(code_trial(compile_glsl("comp", list, (GlslOptions){.debug = DEBUG_NON_SEMANTIC})),
                features.shaderRelaxedExtendedInstruction, "forward-reference-not-enabled");
}

static Trial *covered(const char *mode) {
    return glsl_trial("frag", "NV_conservative_raster_underestimation ARB_post_depth_coverage",
                      "%s void main() { if (gl_FragFullyCoveredNV) discard; }", mode);
}

TEST(modes, full_coverage_after_depth_tests) {
    EXPECT_NEED(covered("layout(post_depth_coverage) in;"),
                properties.conservativeRasterizationPostDepthCoverage, "post-depth-coverage-not-supported");
    EXPECT_EDGE(covered(""), properties.conservativeRasterizationPostDepthCoverage, true, false, "");
}
