// Capabilities and extensions against the device, and execution modes against its features.
#include "tests/interface_match/device/device_case.h"

static void expect_of_module_and_object(DeviceCase *test, const char *rule, const char *number) {
    test->match->kind = PROGRAM_GRAPHICS;
    EXPECT_CASE(test, arena_printf(test_arena(), "%s:ShaderModuleCreateInfo-pCode-%s", rule, number));
    test->match->kind = PROGRAM_SHADER_OBJECT;
    EXPECT_CASE(test, arena_printf(test_arena(), "%s:ShaderCreateInfoEXT-pCode-%s", rule, number));
}

TEST(capabilities, need_their_feature) {
    DeviceCase *test = snippet_case("", "OpCapability Float64");
    *test->device = device_bare(VK_API_VERSION_1_3);
    expect_of_module_and_object(test, "capability-not-enabled", "08740");
    CHECK_CONTAINS(rendered(test->match->findings), "enable the feature `shaderFloat64`");
    test->device->features.shaderFloat64 = true;
    EXPECT_CASE(test, "");
}

TEST(capabilities, need_a_property_and_the_version_that_has_it) {
    DeviceCase *test = snippet_case("vulkan1.1", "OpCapability GroupNonUniformVote");
    EXPECT_EDGE(test, properties.subgroupSupportedOperations, VK_SUBGROUP_FEATURE_VOTE_BIT,
                VK_SUBGROUP_FEATURE_BASIC_BIT, "capability-not-enabled");
    *test->device = device_bare(VK_API_VERSION_1_1);
    EXPECT_EDGE(test, api_version, VK_API_VERSION_1_1, VK_API_VERSION_1_0, "capability-not-enabled");
}

TEST(capabilities, of_a_promoted_extension_need_it_by_name_or_its_feature) {
    DeviceCase *test = snippet_case("vertex", "OpCapability DrawParameters");
    *test->device = device_bare(VK_API_VERSION_1_3);
    EXPECT_NEED(test, features.shaderDrawParameters, "capability-not-enabled");
    *test->device = device_bare(VK_API_VERSION_1_3);
    CHECK(device_enable_extension(test->device, "VK_KHR_shader_draw_parameters"));
    EXPECT_CASE(test, "");
    CHECK(!device_enable_extension(test->device, "VK_EXT_newer_than_the_tables"));
}

// The validator refuses most of what Vulkan lacks, so these change a valid module's reflection.
static Reflection *own_reflection(DeviceCase *test) {
    Reflection *copy = ARENA_COPY(test_arena(), test->stage.reflection, 1);
    test->stage.reflection = copy;
    return copy;
}

TEST(capabilities, that_vulkan_lacks) {
    DeviceCase *test = snippet_case("", "OpCapability Matrix");
    EXPECT_CASE(test, "");
    own_reflection(test)->capabilities = (uint32_t[]){SpvCapabilityShader, SpvCapabilityAtomicStorage};
    expect_of_module_and_object(test, "capability-not-in-vulkan", "08739");
}

TEST(spirv_extensions, need_a_version_or_an_extension) {
    DeviceCase *test = snippet_case("vulkan1.0", "OpExtension \"SPV_KHR_non_semantic_info\"");
    *test->device = device_bare(VK_API_VERSION_1_3);
    EXPECT_CASE(test, "");
    *test->device = device_bare(VK_API_VERSION_1_2);
    expect_of_module_and_object(test, "spirv-extension-not-enabled", "08742");
    device_enable_extension(test->device, "VK_KHR_shader_non_semantic_info");
    EXPECT_CASE(test, "");
}

TEST(spirv_extensions, that_the_tables_lack) {
    DeviceCase *test = snippet_case("", "OpExtension \"SPV_KHR_non_semantic_info\"");
    own_reflection(test)->extensions = (const char *[]){"SPV_EXT_newer"};
    expect_of_module_and_object(test, "spirv-extension-not-in-vulkan", "08741");
    test->device->unknown_extensions = "VK_EXT_newer";
    EXPECT_CASE(test, "spirv-extension-unknown");
}

TEST(capabilities, may_come_with_an_extension_that_the_tables_lack) {
    DeviceCase *test = snippet_case("", "OpCapability Float64");
    *test->device = device_bare(VK_API_VERSION_1_3);
    test->device->unknown_extensions = "VK_EXT_newer";
    EXPECT_CASE(test, "capability-not-enabled");
    Reflection *reflection = own_reflection(test);
    reflection->extensions = (const char *[]){"SPV_EXT_newer"};
    reflection->extension_count = 1;
    EXPECT_CASE(test, "spirv-extension-unknown");
}

TEST(spirv_extensions, outlive_the_promotion_of_their_vulkan_extension) {
    DeviceCase *test = snippet_case(
        "", "OpCapability RayTracingOpacityMicromapEXT\nOpExtension \"SPV_EXT_opacity_micromap\"");
    *test->device = device_bare(VK_API_VERSION_1_3);
    test->device->unknown_extensions = "VK_EXT_newer";
    EXPECT_CASE(test, "capability-not-enabled spirv-extension-not-enabled");
    test->device->unknown_extensions = "VK_EXT_newer, VK_KHR_opacity_micromap";
    EXPECT_CASE(test, "");
}

TEST(modes, local_size_id) {
    DeviceCase *test =
        snippet_case("no-modes", "OpExecutionModeId %%main LocalSizeId %%u32_1 %%u32_1 %%u32_1");
    EXPECT_NEED(test, features.maintenance4, "local-size-id-not-enabled");
}

TEST(modes, early_and_late_fragment_tests) {
    static const char *const promises[] = {"UnchangedFront", "UnchangedBack", "GreaterFront",
                                           "GreaterBack",    "LessFront",     "LessBack"};
    for (uint32_t i = 0; i < COUNT_OF(promises); i++) {
        DeviceCase *test = snippet_case("fragment",
                                        "OpCapability StencilExportEXT\n"
                                        "OpExtension \"SPV_EXT_shader_stencil_export\"\n"
                                        "OpExtension \"SPV_AMD_shader_early_and_late_fragment_tests\"\n"
                                        "OpExecutionMode %%main EarlyAndLateFragmentTestsAMD\n"
                                        "OpExecutionMode %%main StencilRef%sAMD",
                                        promises[i]);
        EXPECT_NEED(test, features.shaderEarlyAndLateFragmentTests,
                    cited("fragment-tests-not-enabled:06767 fragment-tests-not-enabled", 6768 + i));
    }
}

TEST(modes, portability_subset) {
    DeviceCase *test = glsl_case("tese", "", "layout(isolines, point_mode) in; void main() {}");
    EXPECT_NEED(test, features.tessellationIsolines, "outside-portability-subset:06326");
    EXPECT_NEED(test, features.tessellationPointMode, "outside-portability-subset:06327");
    test = snippet_case("fragment", "OpCapability InterpolationFunction");
    EXPECT_NEED(test, features.shaderSampleRateInterpolationFunctions, "outside-portability-subset:06325");
    test->device->features.shaderSampleRateInterpolationFunctions = false;
    test->device->extensions.KHR_portability_subset = false;
    EXPECT_CASE(test, "");
}

TEST(modes, derivatives_in_a_task_shader) {
    const char *snippet =
        "OpCapability ComputeDerivativeGroupLinearKHR\n"
        "OpExtension \"SPV_KHR_compute_shader_derivatives\"\n"
        "OpExecutionMode %main LocalSize 4 1 1\nOpExecutionMode %main DerivativeGroupLinearKHR";
    DeviceCase *test =
        snippet_case("task no-modes", "%s\nOpEmitMeshTasksEXT %%u32_1 %%u32_1 %%u32_1", snippet);
    EXPECT_NEED(test, properties.meshAndTaskShaderDerivatives, "mesh-derivatives-not-supported");
    test = snippet_case("no-modes", "%s", snippet);
    EXPECT_EDGE(test, properties.meshAndTaskShaderDerivatives, true, false, "");
}

static DeviceCase *reconverging(const char *extension, const char *mode, bool calls) {
    return snippet_case("raygen", "OpExtension \"SPV_KHR_%s\"\nOpExecutionMode %%main %s\n%s", extension,
                        mode, calls ? "OpExecuteCallableKHR %u32_0 %u32_CallableDataKHR_var" : "");
}

TEST(modes, reconvergence) {
    const char *uniform = "reconvergence-not-supported:06379";
    DeviceCase *test = reconverging("subgroup_uniform_control_flow", "SubgroupUniformControlFlowKHR", false);
    EXPECT_NEED(test, features.shaderSubgroupUniformControlFlow, uniform);
    EXPECT_EDGE(test, properties.subgroupSupportedStages, VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                VK_SHADER_STAGE_COMPUTE_BIT, uniform);
    EXPECT_CASE(reconverging("subgroup_uniform_control_flow", "SubgroupUniformControlFlowKHR", true),
                uniform);
    EXPECT_CASE(reconverging("maximal_reconvergence", "MaximallyReconvergesKHR", false), "");
    EXPECT_CASE(reconverging("maximal_reconvergence", "MaximallyReconvergesKHR", true),
                "reconvergence-not-supported:09565");
}

TEST(modes, forward_references) {
    const char *list =
        "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Node;"
        "layout(buffer_reference) buffer Node { Node next; }; void main() { Node node; node = node.next; }";
    EXPECT_NEED(code_case(compile_glsl("comp", list, (GlslOptions){.debug = DEBUG_NON_SEMANTIC})),
                features.shaderRelaxedExtendedInstruction, "forward-reference-not-enabled");
}

static DeviceCase *covered(const char *mode) {
    return glsl_case("frag", "NV_conservative_raster_underestimation ARB_post_depth_coverage",
                     "%s void main() { if (gl_FragFullyCoveredNV) discard; }", mode);
}

TEST(modes, full_coverage_after_depth_tests) {
    EXPECT_NEED(covered("layout(post_depth_coverage) in;"),
                properties.conservativeRasterizationPostDepthCoverage, "post-depth-coverage-not-supported");
    EXPECT_EDGE(covered(""), properties.conservativeRasterizationPostDepthCoverage, true, false, "");
}

TEST(capabilities, two_core_features_stand_for_the_layer_extension) {
    DeviceCase *test = snippet_case("", "OpCapability Matrix");
    own_reflection(test)->capabilities =
        (uint32_t[]){SpvCapabilityShader, SpvCapabilityShaderViewportIndexLayerEXT};
    *test->device = device_bare(VK_API_VERSION_1_2);
    test->device->features.shaderOutputLayer = true;
    EXPECT_NEED(test, features.shaderOutputViewportIndex, "capability-not-enabled:08740");
}

TEST(properties, that_lift_a_rule_need_their_extension) {
    Device device = device_bare(VK_API_VERSION_1_3);
    device_enable_extension(&device, "VK_NV_compute_shader_derivatives");
    withdraw_absent_properties(&device);
    CHECK(!device.properties.dynamicPrimitiveTopologyUnrestricted &&
          !device.properties.meshAndTaskShaderDerivatives);
    device = device_unlimited();
    withdraw_absent_properties(&device);
    CHECK(device.properties.dynamicPrimitiveTopologyUnrestricted &&
          device.properties.meshAndTaskShaderDerivatives);
}
