// The pipelines of vendors' extensions.
#include "tests/layer/cases/setup.h"

#include <vulkan/vulkan_beta.h>

CASE(nv_ray_tracing, has_its_own_ids, "") {
    VkPipelineShaderStageCreateInfo stage =
        stage_of(vk, GLSL(rgen, "layout(binding = 0) buffer Sums { uint sum; }; void main() { sum = 1; }"));
    VkRayTracingPipelineCreateInfoNV info = {VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV,
                                             .stageCount = 1, &stage};
    const struct Row {
        VkPipelineLayout layout;
        const char *expected;
    } rows[] = {{EMPTY_LAYOUT(vk), ":VkRayTracingPipelineCreateInfoNV-layout-07988"},
                {VK_NULL_HANDLE, ":VkRayTracingPipelineCreateInfoNV-None-11368"},
                {BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, ALL)), ""}};
    EACH (const struct Row, row, rows, COUNT_OF(rows)) {
        info.layout = row->layout;
        VkPipeline pipeline;
        DEVICE_FUNCTION(vk, vkCreateRayTracingPipelinesNV)
        (vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
        EXPECT_MESSAGES(vk, row->expected);
    }
}

CASE(execution_graphs, check_each_node, "") {
    VkPipelineShaderStageCreateInfo stages[] = {stage_of(vk, PLAIN_COMPUTE), inline_stage_of(vk, SUMMING)};
    VkExecutionGraphPipelineCreateInfoAMDX info = {.stageCount = 2, stages, .layout = SUMS_LAYOUT(vk)};
    PFN_vkCreateExecutionGraphPipelinesAMDX create = DEVICE_FUNCTION(vk, vkCreateExecutionGraphPipelinesAMDX);
    VkPipeline pipeline;
    vk->result = create(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    OWN(vk, PIPELINE, pipeline);
    EXPECT_CLEAN(vk);
    info.layout = EMPTY_LAYOUT(vk);
    create(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    EXPECT_MESSAGES(vk, ":VkExecutionGraphPipelineCreateInfoAMDX-layout-07988");
    CHECK(!pipeline);
}

CASE(shader_groups, are_each_a_pipeline, "-vertexAttributeRobustness -maintenance9") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    Graphics *other = GRAPHICS(
        vk, GLSL(vert, "layout(location = 0) in vec4 position; void main() { gl_Position = position; }"),
        PLAIN_FRAGMENT);
    const VkGraphicsShaderGroupCreateInfoNV groups[] = {
        {VK_STRUCTURE_TYPE_GRAPHICS_SHADER_GROUP_CREATE_INFO_NV, NULL, 2, graphics->stages,
         &graphics->vertex_input, GARBAGE},
        {VK_STRUCTURE_TYPE_GRAPHICS_SHADER_GROUP_CREATE_INFO_NV, NULL, 2, other->stages, &other->vertex_input,
         GARBAGE}};
    VkGraphicsPipelineShaderGroupsCreateInfoNV info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV, NULL, 2, groups};
    chain(&graphics->info, &info);
    create_graphics(vk, graphics);
    EXPECT_MESSAGES(vk, ":07904");
    EXPECT_WORDS(vk, "pCreateInfos[0], pGroups[1]", "`position`");
    add_attribute(other, 0, VK_FORMAT_R32G32B32A32_SFLOAT);
    create_graphics(vk, graphics);
    EXPECT_CLEAN(vk);
}

// It adds its constant 7 to its input. A tensor has 2 by 3 floats, and constant id 0 sets the 3.
#define GRAPH(variable_type, constant_type)                                                                  \
    ASSEMBLY(comp, 1.6,                                                                                      \
             "OpCapability Shader\n OpCapability GraphARM\n OpCapability TensorsARM\n OpCapability "         \
             "VulkanMemoryModel\n"                                                                           \
             "OpExtension \"SPV_ARM_graph\"\n OpExtension \"SPV_ARM_tensors\"\n %tosa = OpExtInstImport "    \
             "\"TOSA.001000.1\"\n"                                                                           \
             "OpMemoryModel Logical Vulkan\n OpName %sums \"sums\"\n OpDecorate %three SpecId 0\n"           \
             "OpDecorate %terms DescriptorSet 0\n OpDecorate %terms Binding 0\n OpDecorate %sums "           \
             "DescriptorSet 0\n OpDecorate %sums Binding 1\n"                                                \
             "%float = OpTypeFloat 32\n %uint = OpTypeInt 32 0\n %zero = OpConstant %uint 0\n %two = "       \
             "OpConstant %uint 2\n"                                                                          \
             "%three = OpSpecConstant %uint 3\n %pair = OpTypeArray %uint %two\n %shape = "                  \
             "OpSpecConstantComposite %pair %two %three\n"                                                   \
             "%shaped = OpTypeTensorARM %float %two %shape\n %ranked = OpTypeTensorARM %float %two\n"        \
             "%offsets = OpGraphConstantARM " constant_type " 7\n %unused = OpGraphConstantARM %shaped 8\n"  \
             "%pointer = OpTypePointer UniformConstant " variable_type "\n"                                  \
             "%terms = OpVariable %pointer UniformConstant\n %sums = OpVariable %pointer UniformConstant\n"  \
             "%signature = OpTypeGraphARM 1 " variable_type " " variable_type "\n"                           \
             "OpGraphEntryPointARM %graph \"add\" %terms %sums\n %graph = OpGraphARM %signature\n"           \
             "%input = OpGraphInputARM " variable_type " %zero\n %sum = OpExtInst " variable_type            \
             " %tosa ADD %input %offsets\n"                                                                  \
             "OpGraphSetOutputARM %sum %zero\n OpGraphEndARM")

typedef struct DataGraph {
    VkDataGraphPipelineCreateInfoARM info;
    VkDataGraphPipelineShaderModuleCreateInfoARM source;
    VkDataGraphPipelineResourceInfoARM resources[3];
    VkDataGraphPipelineConstantARM constant;
    VkTensorDescriptionARM description;
    int64_t dimensions[2];
} DataGraph;

static DataGraph *data_graph_of(Context *vk, Shader shader) {
    DataGraph *graph = ARENA_NEW(&vk->arena, DataGraph, 1);
    const VkStructureType resource = VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_RESOURCE_INFO_ARM;
    *graph = (DataGraph){
        {VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_CREATE_INFO_ARM, &graph->source, .resourceInfoCount = 2,
         graph->resources},
        {VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_SHADER_MODULE_CREATE_INFO_ARM, NULL, module_of(vk, shader),
         "add", NULL, 1, &graph->constant},
        {{resource, &graph->description, 0, 0},
         {resource, &graph->description, 0, 1},
         {resource, &graph->description, 0, 1}},
        {VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_CONSTANT_ARM, &graph->description, 7},
        {VK_STRUCTURE_TYPE_TENSOR_DESCRIPTION_ARM, .format = VK_FORMAT_R32_SFLOAT, 2, graph->dimensions},
        {2, 3}};
    EXPECT_CLEAN(vk);
    return graph;
}

static void expect_of_graph(Context *vk, const DataGraph *graph, const char *expected, const char *words) {
    VkPipeline pipeline = GARBAGE;
    DEVICE_FUNCTION(vk, vkCreateDataGraphPipelinesARM)
    (vk->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &graph->info, NULL, &pipeline);
    OWN(vk, PIPELINE, pipeline);
    EXPECT_MESSAGES(vk, expected);
    if (words) EXPECT_WORDS(vk, words);
    CHECK_EQUAL(!pipeline, words != NULL);
}

#define SHAPED GRAPH("%shaped", "%shaped")
#define BAD_RESOURCE "graph-tensor-not-described:09923"
#define BAD_CONSTANT "graph-tensor-not-described:09921"

CASE(data_graphs, describe_each_tensor_once, "") {
    DataGraph *graph = data_graph_of(vk, SHAPED);
    expect_of_graph(vk, graph, "", NULL);
    graph->info.resourceInfoCount = 1;
    expect_of_graph(vk, graph, BAD_RESOURCE, "`sums` at set 0, binding 1 is not in `pResourceInfos`");
    graph->info.resourceInfoCount = 3;
    expect_of_graph(vk, graph, BAD_RESOURCE, "elements 1 and 2");
    graph->resources[1].arrayElement = 1;
    expect_of_graph(vk, graph, "", NULL);
    graph->constant.pNext = NULL;
    expect_of_graph(vk, graph, BAD_CONSTANT, "has no VkTensorDescriptionARM");
    graph->constant.id = 8;
    expect_of_graph(vk, graph, BAD_CONSTANT, "graph constant 7 is not in `pConstants`");
}

CASE(data_graphs, descriptions_fit_the_specialized_type, "") {
    DataGraph *graph = data_graph_of(vk, SHAPED);
    graph->source.pSpecializationInfo = SPECIALIZATION(vk, 5);
    expect_of_graph(vk, graph, BAD_RESOURCE " " BAD_CONSTANT, "the length 3 in dimension 1, not 5");
    graph->dimensions[1] = 5;
    expect_of_graph(vk, graph, "", NULL);
    graph->description.format = VK_FORMAT_R32_UINT;
    expect_of_graph(vk, graph, BAD_RESOURCE " " BAD_CONSTANT, "does not hold float");
    graph->description.dimensionCount = 1;
    expect_of_graph(vk, graph, BAD_RESOURCE " " BAD_CONSTANT, "has 1 dimension, not 2");
}

CASE(data_graphs, tensors_have_shapes, "") {
    expect_of_graph(vk, data_graph_of(vk, GRAPH("%ranked", "%shaped")), "graph-tensor-shape-missing:09919",
                    "`sums`");
    expect_of_graph(vk, data_graph_of(vk, GRAPH("%shaped", "%ranked")), "graph-tensor-shape-missing:09920",
                    "graph constant 7");
}

CASE(data_graphs, come_from_inline_code_or_none, "") {
    DataGraph *graph = data_graph_of(vk, SHAPED);
    graph->source.module = VK_NULL_HANDLE;
    graph->source.pNext = inline_stage_of(vk, SHAPED).pNext;
    expect_of_graph(vk, graph, "", NULL);
    graph->source.pName = "main";
    expect_of_graph(vk, graph, "graph-entry-point-not-found:09872", "set `pName` to \"add\"");
    graph->info.pNext = NULL;
    expect_of_graph(vk, graph, "code-not-available", NULL);
}
