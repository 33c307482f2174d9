// Atomics, scopes, subgroup operations and float controls against the device.
#include "tests/interface_match/device/device_case.h"

#define NUMBERS "EXT_shader_explicit_arithmetic_types "
#define ATOMICS                                                                                              \
    NUMBERS "EXT_shader_atomic_int64 EXT_shader_atomic_float EXT_shader_atomic_float2 "                      \
            "KHR_memory_scope_semantics"

static DeviceCase *buffer_atomic(const char *type, const char *action) {
    return glsl_case("comp", ATOMICS,
                     "layout(binding = 0) buffer Sums { %s sum; }; void main() { atomic%s(sum, sum); }", type,
                     action);
}

static DeviceCase *shared_atomic(const char *type, const char *action) {
    return glsl_case("comp", ATOMICS, "shared %s sum; void main() { atomic%s(sum, sum); }", type, action);
}

TEST(atomics, on_64_bit_integers) {
    EXPECT_NEED(buffer_atomic("uint64_t", "Add"), features.shaderBufferInt64Atomics,
                "atomic-type-not-enabled:06278");
    EXPECT_NEED(shared_atomic("int64_t", "Max"), features.shaderSharedInt64Atomics,
                "atomic-type-not-enabled:06279");
    EXPECT_EDGE(shared_atomic("int64_t", "Max"), features.shaderBufferInt64Atomics, true, false, "");
    DeviceCase *test = glsl_case("comp", ATOMICS " EXT_shader_image_int64",
                                 "layout(binding = 0, r64ui) uniform u64image2D depths;"
                                 "void main() { imageAtomicMax(depths, ivec2(0), 1ul); }");
    EXPECT_CAPABILITY_NEED(test, features.shaderImageInt64Atomics, "atomic-type-not-enabled:06288");
}

TEST(atomics, on_floats_need_the_feature_of_their_width_memory_and_operation) {
    EXPECT_NEED(buffer_atomic("float16_t", "Min"), features.shaderBufferFloat16AtomicMinMax,
                "atomic-type-not-enabled:06337");
    EXPECT_NEED(buffer_atomic("float", "Add"), features.shaderBufferFloat32AtomicAdd,
                "atomic-type-not-enabled:06338");
    EXPECT_NEED(shared_atomic("double", "Exchange"), features.shaderSharedFloat64Atomics,
                "atomic-type-not-enabled:06339");
    EXPECT_EDGE(buffer_atomic("float", "Add"), features.shaderBufferFloat32Atomics, true, false, "");
}

static DeviceCase *without_features(DeviceCase *test) {
    test->device->features = (DeviceFeatures){0};
    return test;
}

TEST(atomics, on_floats_in_memory_that_takes_none) {
    DeviceCase *test = without_features(buffer_atomic("float", "Exchange"));
    EXPECT_NEED(test, features.shaderBufferFloat32Atomics, "atomic-type-not-enabled:06284");
    test = without_features(shared_atomic("float", "Exchange"));
    EXPECT_NEED(test, features.shaderSharedFloat32Atomics, "atomic-type-not-enabled:06285");
    test = without_features(glsl_case("comp", ATOMICS,
                                      "layout(binding = 0, r32f) uniform image2D heights;"
                                      "void main() { imageAtomicExchange(heights, ivec2(0), 1.0); }"));
    EXPECT_CASE(test, "atomic-type-not-enabled:06286");
    CHECK_CONTAINS(rendered(test->match->findings), "`heights`");
    test->device->features.shaderImageFloat32Atomics = true;
    EXPECT_CASE(test, "");
}

TEST(atomics, on_vectors) {
    DeviceCase *test = glsl_case("comp", NUMBERS "NV_shader_atomic_fp16_vector",
                                 "shared f16vec2 sum; void main() { atomicAdd(sum, sum); }");
    EXPECT_CAPABILITY_NEED(test, features.shaderFloat16VectorAtomics, "atomic-type-not-enabled:09581");
}

TEST(scopes, of_memory) {
    DeviceCase *test = buffer_atomic("uint", "Add");
    EXPECT_NEED(test, features.vulkanMemoryModelDeviceScope, "memory-scope-not-enabled:06265");
    EXPECT_CASE(without_features(test), "");
    test = snippet_case("", "OpCapability VulkanMemoryModel\nOpMemoryModel Logical Vulkan\n"
                            "OpMemoryBarrier %%u32_5 %%u32_72");
    EXPECT_CAPABILITY_NEED(test, features.vulkanMemoryModel, "memory-scope-not-enabled:06266");
}

TEST(scopes, of_clocks) {
    DeviceCase *test = glsl_case("comp", "ARB_shader_clock EXT_shader_realtime_clock",
                                 "void main() { uvec2 times = clock2x32ARB() + clockRealtime2x32EXT(); }");
    EXPECT_NEED(test, features.shaderSubgroupClock, "clock-scope-not-enabled:06267");
    EXPECT_NEED(test, features.shaderDeviceClock, "clock-scope-not-enabled:06268");
}

static DeviceCase *subgroup_case(const char *stage, const char *type, const char *expression) {
    return glsl_case(
        stage,
        NUMBERS "KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot KHR_shader_subgroup_quad "
                "KHR_shader_subgroup_vote KHR_shader_subgroup_rotate EXT_shader_subgroup_extended_types_int8 "
                "EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_float16",
        "uint lane; %s x; void main() { x = %s(%s); }", type, type, expression);
}

TEST(subgroups, extended_types) {
    static const char *const extended[][2] = {
        {"int8_t", "subgroupAdd(x)"}, {"f16vec2", "subgroupMax(x)"}, {"uint64_t", "subgroupAllEqual(x)"}};
    for (size_t i = 0; i < COUNT_OF(extended); i++)
        EXPECT_NEED(subgroup_case("comp", extended[i][0], extended[i][1]),
                    features.shaderSubgroupExtendedTypes, "subgroup-type-not-enabled");
    EXPECT_EDGE(subgroup_case("comp", "double", "subgroupAdd(x)"), features.shaderSubgroupExtendedTypes, true,
                false, "");
}

TEST(subgroups, rotation_and_broadcast) {
    EXPECT_NEED(subgroup_case("comp", "uint", "subgroupClusteredRotate(x, 1, 4)"),
                features.shaderSubgroupRotateClustered, "subgroup-rotation-not-enabled");
    EXPECT_EDGE(subgroup_case("comp", "uint", "subgroupRotate(x, 1)"), features.shaderSubgroupRotateClustered,
                true, false, "");
    EXPECT_NEED(subgroup_case("comp", "uint", "subgroupQuadBroadcast(x, lane)"),
                features.subgroupBroadcastDynamicId, "subgroup-broadcast-not-constant:06276");
    EXPECT_NEED(subgroup_case("comp", "uint", "subgroupBroadcast(x, lane)"),
                features.subgroupBroadcastDynamicId, "subgroup-broadcast-not-constant:06277");
    EXPECT_EDGE(subgroup_case("comp", "uint", "subgroupBroadcast(x, 1)"), features.subgroupBroadcastDynamicId,
                true, false, "");
}

TEST(subgroups, by_stage) {
    DeviceCase *test = subgroup_case("vert", "uint", "subgroupQuadSwapDiagonal(x)");
    EXPECT_EDGE(test, properties.subgroupSupportedStages, VK_SHADER_STAGE_VERTEX_BIT,
                VK_SHADER_STAGE_COMPUTE_BIT, "subgroup-stage-not-supported:06343");
    EXPECT_NEED(test, properties.subgroupQuadOperationsInAllStages, "subgroup-stage-not-supported:06342");
    test = subgroup_case("frag", "uint", "subgroupQuadSwapDiagonal(x)");
    EXPECT_EDGE(test, properties.subgroupQuadOperationsInAllStages, true, false, "");
}

TEST(subgroups, count_only_in_functions_that_the_entry_point_reaches) {
    const char *functions = "OpCapability GroupNonUniform\n"
                            "%inner = OpFunction %void None %void_fn\n%a = OpLabel\n"
                            "%first = OpGroupNonUniformElect %bool %u32_3\nOpReturn\nOpFunctionEnd\n"
                            "%outer = OpFunction %void None %void_fn\n%b = OpLabel\n"
                            "%c = OpFunctionCall %void %inner\nOpReturn\nOpFunctionEnd";
    EXPECT_EDGE(snippet_case("vertex", "%s", functions), properties.subgroupSupportedStages,
                VK_SHADER_STAGE_VERTEX_BIT, 0, "");
    EXPECT_EDGE(snippet_case("vertex", "%s\n%%d = OpFunctionCall %%void %%outer", functions),
                properties.subgroupSupportedStages, VK_SHADER_STAGE_VERTEX_BIT, 0,
                "subgroup-stage-not-supported:06343");
}

static DeviceCase *controlled(const char *mode, uint32_t width) {
    return snippet_case("", "OpCapability %s\nOpExecutionMode %%main %s %u", mode, mode, width);
}

#define EXPECT_CONTROL_AT(mode, width, vuid)                                                                 \
    EXPECT_NEED(controlled(#mode, width), properties.shader##mode##Float##width,                             \
                cited("float-control-not-supported", vuid))
#define EXPECT_CONTROL(mode, vuid)                                                                           \
    EXPECT_CONTROL_AT(mode, 16, vuid);                                                                       \
    EXPECT_CONTROL_AT(mode, 32, (vuid) + 1);                                                                 \
    EXPECT_CONTROL_AT(mode, 64, (vuid) + 2)

TEST(float_controls, at_each_width) {
    EXPECT_CONTROL(SignedZeroInfNanPreserve, 6293);
    EXPECT_CONTROL(DenormPreserve, 6296);
    EXPECT_CONTROL(DenormFlushToZero, 6299);
    EXPECT_CONTROL(RoundingModeRTE, 6302);
    EXPECT_CONTROL(RoundingModeRTZ, 6305);
}

static DeviceCase *mixed(const char *at_16, const char *other, uint32_t width) {
    return snippet_case(
        "", "OpCapability %s\nOpCapability %s\nOpExecutionMode %%main %s 16\nOpExecutionMode %%main %s %u",
        at_16, other, at_16, other, width);
}

TEST(float_controls, independence) {
    const VkShaderFloatControlsIndependence all = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
                                            some = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY,
                                            none = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
    EXPECT_EDGE(mixed("DenormPreserve", "DenormFlushToZero", 64), properties.denormBehaviorIndependence, all,
                some, "float-controls-not-independent:06289");
    EXPECT_EDGE(mixed("DenormPreserve", "DenormFlushToZero", 32), properties.denormBehaviorIndependence, some,
                none, "float-controls-not-independent:06290");
    EXPECT_EDGE(mixed("RoundingModeRTE", "RoundingModeRTZ", 64), properties.roundingModeIndependence, all,
                some, "float-controls-not-independent:06291");
    EXPECT_EDGE(mixed("RoundingModeRTE", "RoundingModeRTZ", 32), properties.roundingModeIndependence, some,
                none, "float-controls-not-independent:06292");
    EXPECT_EDGE(mixed("RoundingModeRTE", "RoundingModeRTE", 32), properties.roundingModeIndependence, all,
                none, "");
}

static DeviceCase *fast_math(uint32_t width, uint32_t default_flags, const char *own_flags) {
    return snippet_case("",
                        "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"\n"
                        "OpExecutionModeId %%main FPFastMathDefault %%f%u %%u32_%u\n"
                        "OpDecorate %%less FPFastMathMode %s\n%%less = OpFOrdLessThan %%bool %%f%u_1 %%f%u_2",
                        width, default_flags, own_flags, width, width);
}

#define EXPECT_FAST_MATH(width, vuid)                                                                        \
    EXPECT_NEED(fast_math(width, 3, "NSZ|NotInf|NotNaN"),                                                    \
                properties.shaderSignedZeroInfNanPreserveFloat##width, cited("fast-math-too-strict", vuid)); \
    EXPECT_NEED(fast_math(width, 7, "NSZ|NotInf"), properties.shaderSignedZeroInfNanPreserveFloat##width,    \
                cited("fast-math-too-strict", (vuid) + 1))

TEST(float_controls, fast_math_flags) {
    EXPECT_FAST_MATH(16, 9559);
    EXPECT_FAST_MATH(32, 9561);
    EXPECT_FAST_MATH(64, 9563);
}

static DeviceCase *fused(const char *type) {
    return snippet_case(
        "", "OpCapability FMAKHR\nOpExtension \"SPV_KHR_fma\"\n%%x = OpFmaKHR %%%s %%%s_1 %%%s_1 %%%s_1",
        type, type, type, type);
}

TEST(float_controls, fused_multiply_add) {
    EXPECT_NEED(fused("f16x2"), features.shaderFmaFloat16, "fma-not-enabled:10977");
    EXPECT_NEED(fused("f32"), features.shaderFmaFloat32, "fma-not-enabled:10978");
    EXPECT_NEED(fused("f64"), features.shaderFmaFloat64, "fma-not-enabled:10979");
}
