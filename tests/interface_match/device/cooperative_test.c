// Cooperative matrices, vectors and tensors against the configurations that the device lists.
#include "tests/interface_match/device/device_case.h"
#include "tests/shader_val/runner/snippet.h"

#define F16 VK_COMPONENT_TYPE_FLOAT16_KHR
#define F32 VK_COMPONENT_TYPE_FLOAT32_KHR
#define LISTS(test, list, row) ((test)->device->list.items = (row), (test)->device->list.count = 1)
#define MATRICES "KHR_cooperative_matrix KHR_memory_scope_semantics EXT_shader_explicit_arithmetic_types"

// M x 8 x 16, where M and the workgroup's size are the constants 0 and 1.
static DeviceCase *product(const char *scope, const char *narrow, const char *wide) {
    DeviceCase *test = glsl_case(
        "comp", MATRICES,
        "layout(constant_id = 0) const int M = 1; layout(local_size_x_id = 1) in; const int S = gl_Scope%s; "
        "shared uint words[4];"
        "void main() { coopmat<%s, S, M, 16, gl_MatrixUseA> a; coopmat<%s, S, 16, 8, gl_MatrixUseB> b;"
        "coopmat<%s, S, M, 8, gl_MatrixUseAccumulator> c; c = coopMatMulAdd(a, b, c); words[0] = 1; }",
        scope, narrow, narrow, wide);
    test->device->features.cooperativeMatrixFlexibleDimensions = false;
    test->device->properties.minSubgroupSize = 32;
    return specialized(test, SPEC_VALUES(32, 64));
}

TEST(cooperative_matrices, listed_configurations) {
    VkCooperativeMatrixPropertiesKHR row = {
        0, NULL, 32, 8, 16, F16, F16, F32, F32, false, VK_SCOPE_SUBGROUP_KHR};
    DeviceCase *test = product("Subgroup", "float16_t", "float");
    LISTS(test, cooperative_matrices, &row);
    EXPECT_EDGE(test, properties.cooperativeMatrixSupportedStages, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                "cooperative-matrix-stage-not-supported:08985");
    row.ResultType = F16;
    EXPECT_CASE(test, "cooperative-product-not-supported:10060");
    EXPECT_CASE(specialized(test, SPEC_VALUES(16, 64)), "cooperative-matrix-not-supported:10163");
    CHECK_CONTAINS(rendered(test->match->findings),
                   "32 x 8 x 16, subgroup, FLOAT16, FLOAT16, FLOAT32, FLOAT16");
}

TEST(cooperative_matrices, signs_and_saturation) {
    VkCooperativeMatrixPropertiesKHR row = {0,
                                            NULL,
                                            32,
                                            8,
                                            16,
                                            VK_COMPONENT_TYPE_SINT8_KHR,
                                            VK_COMPONENT_TYPE_SINT8_KHR,
                                            VK_COMPONENT_TYPE_UINT32_KHR,
                                            VK_COMPONENT_TYPE_UINT32_KHR,
                                            false,
                                            VK_SCOPE_SUBGROUP_KHR};
    DeviceCase *test = product("Subgroup", "int8_t", "uint");
    LISTS(test, cooperative_matrices, &row);
    EXPECT_CASE(test, "");
    row.saturatingAccumulation = true;
    EXPECT_CASE(test, "cooperative-product-not-supported:10060");
    row.saturatingAccumulation = false;
    row.BType = VK_COMPONENT_TYPE_UINT8_KHR;
    EXPECT_CASE(test, "cooperative-product-not-supported:10060");
}

TEST(cooperative_matrices, flexible_dimensions) {
    VkCooperativeMatrixFlexibleDimensionsPropertiesNV row = {
        0, NULL, 16, 8, 8, F16, F16, F32, F32, false, VK_SCOPE_WORKGROUP_KHR, 64};
    DeviceCase *test = product("Workgroup", "float16_t", "float");
    test->device->features.cooperativeMatrixFlexibleDimensions = true;
    LISTS(test, cooperative_matrices, &(VkCooperativeMatrixPropertiesKHR){0});
    LISTS(test, flexible_matrices, &row);
    EXPECT_NEED(test, features.cooperativeMatrixWorkgroupScope, "cooperative-matrix-not-supported:10164");
    EXPECT_LIMIT(test, properties.cooperativeMatrixFlexibleDimensionsMaxDimension, 32,
                 "cooperative-matrix-not-supported:10167");
    EXPECT_CASE(specialized(test, SPEC_VALUES(24, 64)), "cooperative-matrix-not-supported:10165");
    EXPECT_CASE(specialized(test, SPEC_VALUES(32, 128)), "cooperative-matrix-not-supported:10165");
    row.CType = F16;
    EXPECT_CASE(specialized(test, SPEC_VALUES(32, 64)), "cooperative-product-not-supported:10166");
}

TEST(cooperative_matrices, shape_of_the_workgroup) {
    DeviceCase *test = product("Subgroup", "float16_t", "float");
    EXPECT_CASE(specialized(test, SPEC_VALUES(32, 96)), "");
    EXPECT_CASE(specialized(test, SPEC_VALUES(32, 48)), "cooperative-matrix-workgroup-size:08987");
    test->stage.required_subgroup_size = 16;
    EXPECT_CASE(test, "");
    test = product("Workgroup", "float16_t", "float");
    test->device->properties.cooperativeMatrixWorkgroupScopeReservedSharedMemory = 100;
    EXPECT_LIMIT(test, limits.maxComputeSharedMemorySize, 116, "shared-memory-limit:10168");
    EXPECT_CASE(specialized(test, SPEC_VALUES(32, 96)), "cooperative-matrix-workgroup-size:10169");
    EXPECT_LIMIT(specialized(test, SPEC_VALUES(32, 128)),
                 properties.cooperativeMatrixWorkgroupScopeMaxWorkgroupSize, 128,
                 "cooperative-matrix-workgroup-size:10169");
}

#define ACCUMULATOR                                                                                          \
    "OpCapability CooperativeMatrixKHR\nOpExtension \"SPV_KHR_cooperative_matrix\"\nOpCapability "           \
    "VulkanMemoryModel\n"                                                                                    \
    "OpMemoryModel Logical Vulkan\n%%matrix = OpTypeCooperativeMatrixKHR %%f32 %%u32_3 %%u32_8 %%u32_8 "     \
    "%%u32_2\n"

TEST(cooperative_matrices, full_subgroups_before_spirv_1_6) {
    DeviceCase *test = snippet_case("vulkan1.2", ACCUMULATOR);
    test->device->properties.subgroupSize = 1;
    EXPECT_CASE(test, "cooperative-matrix-needs-full-subgroups:10770");
    test->match->kind = PROGRAM_SHADER_OBJECT;
    EXPECT_CASE(test, "cooperative-matrix-needs-full-subgroups:10771");
    test->stage.requires_full_subgroups = true;
    EXPECT_CASE(test, "");
}

TEST(cooperative_matrices, belong_to_the_entry_points_that_use_them) {
    DeviceCase *test =
        snippet_case("vertex", ACCUMULATOR
                     "OpEntryPoint Vertex %%main \"main\"\nOpEntryPoint GLCompute %%other \"other\"\n"
                     "OpExecutionMode %%other LocalSize 32 1 1\n%%other = OpFunction %%void None "
                     "%%void_fn\n%%start = OpLabel\n"
                     "%%ones = OpCompositeConstruct %%matrix %%f32_1\nOpReturn\nOpFunctionEnd");
    test->device->properties.cooperativeMatrixSupportedStages = 0;
    EXPECT_CASE(test, "");
    test->stage.kind = VK_SHADER_STAGE_COMPUTE_BIT;
    test->stage.entry_name = "other";
    EXPECT_CASE(specialized(test, NULL), "cooperative-matrix-stage-not-supported:08985");
}

TEST(cooperative_matrices, of_the_nv_extension) {
    VkCooperativeMatrixPropertiesNV row = {0, NULL, 8, 8, 8, F32, F32, F32, F32, VK_SCOPE_SUBGROUP_KHR};
    DeviceCase *test =
        glsl_case("comp", "NV_cooperative_matrix KHR_memory_scope_semantics",
                  "void main() { fcoopmatNV<32, gl_ScopeSubgroup, 8, 8> m; m = coopMatMulAddNV(m, m, m); }");
    LISTS(test, cooperative_matrices_nv, &row);
    EXPECT_EDGE(test, properties.cooperativeMatrixSupportedStagesNV, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                "cooperative-matrix-stage-not-supported:06322");
    row.AType = F16;
    EXPECT_CASE(test, "cooperative-product-not-supported:10059");
    row.MSize = row.NSize = 16;
    EXPECT_CASE(test, "cooperative-matrix-not-supported:06316");
}

static DeviceCase *vectors(const char *component, const char *statement) {
    return glsl_case(
        "comp", "NV_cooperative_vector EXT_shader_explicit_arithmetic_types",
        "layout(binding = 0) buffer Weights { float16_t weights[]; }; layout(constant_id = 0) const int TYPE "
        "= 0;"
        "layout(constant_id = 1) const int LAYOUT = 3; layout(constant_id = 2) const uint AT = 0;"
        "layout(constant_id = 3) const uint BIAS_AT = 0; layout(constant_id = 4) const uint STRIDE = 32;"
        "void main() { coopvecNV<%s, 16> v; %s; }",
        component, statement);
}

#define MULTIPLY                                                                                             \
    "coopVecMatMulAddNV(v, v, 0, weights, AT, TYPE, weights, BIAS_AT, 0, 16, 16, LAYOUT, false, STRIDE)"
#define OUTER_PRODUCT "coopVecOuterProductAccumulateNV(v, v, weights, AT, 0, LAYOUT, TYPE)"
#define SUM "coopVecReduceSumAccumulateNV(v, weights, AT)"

TEST(cooperative_vectors, types_and_products) {
    VkCooperativeVectorPropertiesNV row = {0, NULL, F16, F16, F16, F16, F16, false};
    DeviceCase *test = vectors("float16_t", MULTIPLY);
    LISTS(test, cooperative_vectors, &row);
    EXPECT_LIMIT(test, properties.maxCooperativeVectorComponents, 16, "vector-length-limit:10094");
    EXPECT_EDGE(test, properties.cooperativeVectorSupportedStages, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                "cooperative-vector-not-supported:10091");
    EXPECT_CASE(specialized(test, SPEC_VALUES(VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT, 2)),
                "vector-product-not-supported:10089");
    row.matrixInterpretation = VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT;
    EXPECT_CASE(test, "");
    EXPECT_CASE(specialized(test, SPEC_VALUES(VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT, 0)),
                "vector-product-not-supported:10090");
    test = vectors("float", "v = -v");
    LISTS(test, cooperative_vectors, &row);
    EXPECT_CASE(test, "cooperative-vector-not-supported:10095");
}

TEST(cooperative_vectors, training) {
    EXPECT_NEED(vectors("float16_t", SUM), properties.cooperativeVectorTrainingFloat16Accumulation,
                "vector-training-not-supported:10092");
    const char *outer = "vector-training-not-supported:10093";
    DeviceCase *test = specialized(vectors("float16_t", OUTER_PRODUCT), SPEC_VALUES(F32));
    EXPECT_NEED(test, properties.cooperativeVectorTrainingFloat32Accumulation, outer);
    EXPECT_CASE(specialized(test, SPEC_VALUES(F32, 2)), outer);
    EXPECT_CASE(specialized(test, SPEC_VALUES(VK_COMPONENT_TYPE_SINT8_KHR)), outer);
    EXPECT_CASE(vectors("float", OUTER_PRODUCT), outer);
}

TEST(cooperative_vectors, aligned_offsets) {
    static const struct {
        const char *statement;
        uint32_t constant, alignment, vuid;
    } operands[] = {
        {MULTIPLY, 2, 64, 10097},
        {MULTIPLY, 3, 16, 10098},
        {"coopVecLoadNV(v, weights, AT)", 2, 16, 10099},
        {"coopVecStoreNV(v, weights, AT)", 2, 16, 10099},
        {SUM, 2, 16, 10100},
        {OUTER_PRODUCT, 2, 64, 10101},
    };
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        DeviceCase *test = vectors("float16_t", operands[i].statement);
        uint32_t values[] = {F16, 3, 0, 0};
        values[operands[i].constant] = operands[i].alignment;
        EXPECT_CASE(specialized(test, test_spec_values(values, 4)), "");
        values[operands[i].constant] /= 2;
        EXPECT_CASE(specialized(test, test_spec_values(values, 4)),
                    cited("vector-offset-misaligned", operands[i].vuid));
    }
    DeviceCase *test = vectors("float16_t", MULTIPLY);
    EXPECT_CASE(specialized(test, SPEC_VALUES(F16, 0, 0, 0, 48)), "");
    EXPECT_CASE(specialized(test, SPEC_VALUES(F16, 2, 0, 0, 40)), "");
    EXPECT_CASE(specialized(test, SPEC_VALUES(F16, 0, 0, 0, 40)), "vector-offset-misaligned:10096");
}

static DeviceCase *wide_offset(const char *instruction) {
    return snippet_case("",
                        "OpCapability CooperativeVectorNV\nOpExtension \"SPV_NV_cooperative_vector\"\n"
                        "%%vector = OpTypeVectorIdEXT %%f32 %%u32_8\n%%memory = OpVariable "
                        "%%f32_arr64_Workgroup Workgroup\n%s",
                        instruction);
}

TEST(cooperative_vectors, wide_offsets) {
    expect_wide_index(wide_offset("%x = OpCooperativeVectorLoadNV %vector %memory %u64_0"), 11809);
    expect_wide_index(wide_offset("OpCooperativeVectorStoreNV %memory %u64_0 %vector_null"), 11809);
    expect_wide_index(wide_offset("%x = OpCooperativeVectorMatrixMulNV %vector %vector_null %u32_1 %memory "
                                  "%u64_0 %u32_1 %u32_8 %u32_8 %u32_2 %false"),
                      11808);
}

TEST(long_vectors, length) {
    DeviceCase *test = snippet_case(
        "", "OpCapability LongVectorEXT\nOpExtension \"SPV_EXT_long_vector\"\n%%long = OpTypeVector %%f32 9");
    EXPECT_LIMIT(test, properties.maxVectorComponents, 9, "vector-length-limit:12296");
}

static DeviceCase *tensor(const char *rest) {
    return snippet_case(
        "", "OpCapability TensorsARM\nOpExtension \"SPV_ARM_tensors\"\n%%tensor = OpTypeTensorARM %%u32 %s",
        rest);
}

TEST(tensors, in_shaders) {
    DeviceCase *test = tensor(
        "%u32_1\nOpDecorate %tensor_UniformConstant_var DescriptorSet 0\nOpDecorate "
        "%tensor_UniformConstant_var Binding 0\n"
        "%t = OpLoad %tensor %tensor_UniformConstant_var\n%x = OpTensorReadARM %u32_arr4 %t %u32_arr1_0");
    EXPECT_EDGE(test, properties.shaderTensorSupportedStages, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                "tensor-stage-not-supported");
    EXPECT_LIMIT(test, properties.maxTensorShaderAccessArrayLength, 4, "tensor-access-limit:09903");
    EXPECT_LIMIT(test, properties.maxTensorShaderAccessSize, 16, "tensor-access-limit:09904");
    EXPECT_CASE(tensor("%u32_1 %u32_arr1_4"), "tensor-type-not-for-shaders:09902");
    EXPECT_CASE(tensor(""), "tensor-type-not-for-shaders:09907");
}

TEST(tensors, graphs_share_no_module_with_a_shader_stage) {
    const char *tensors = "OpCapability TensorsARM\nOpExtension \"SPV_ARM_tensors\"\n";
    EXPECT_CASE(snippet_case("", "%s", tensors), "");
    const char *graph = "OpCapability GraphARM\nOpExtension \"SPV_ARM_graph\"\nOpCapability "
                        "VulkanMemoryModel\nOpMemoryModel Logical Vulkan\n"
                        "%tensor = OpTypeTensorARM %u32 %u32_1 %u32_arr1_4\n%type = OpTypeGraphARM 0 "
                        "%tensor\n%value = OpGraphConstantARM %tensor 0\n"
                        "OpDecorate %tensor_UniformConstant_var DescriptorSet 0\nOpDecorate "
                        "%tensor_UniformConstant_var Binding 0\n%zero = OpConstant %u32 0\n";
    SnippetOptions options = snippet_options("");
    const char *module =
        arena_printf(test_arena(),
                     "%sOpGraphEntryPointARM %%graph \"graph\" %%tensor_UniformConstant_var\n"
                     "%%graph = OpGraphARM %%type\nOpGraphSetOutputARM %%value %%zero\nOpGraphEndARM",
                     complete_snippet(arena_printf(test_arena(), "%s%s", tensors, graph), &options));
    EXPECT_CASE(code_case(assemble(module, SPIRV_VERSION(1, 6))), "graph-in-shader-stage");
}
