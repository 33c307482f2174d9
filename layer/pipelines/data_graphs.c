// VK_ARM_data_graph.
#include "interface_match/pipelines/data_graph.h"
#include "layer/modules.h"
#include "layer/pipelines/programs.h"
#include "layer/pipelines/stage_reader.h"

static const VkTensorDescriptionARM *find_description(const void *next) {
    return find_chained(next, VK_STRUCTURE_TYPE_TENSOR_DESCRIPTION_ARM);
}

static void check_data_graph_info(Check *check, const void *create_info) {
    const VkDataGraphPipelineCreateInfoARM *info = create_info;
    const VkDataGraphPipelineShaderModuleCreateInfoARM *source =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_DATA_GRAPH_PIPELINE_SHADER_MODULE_CREATE_INFO_ARM);
    check->match.kind = PROGRAM_DATA_GRAPH;
    if (!source) {
        note_missing_code(check, "data graph identifiers or built-in models");
        return;
    }
    const VkShaderModuleCreateInfo *inline_code =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const KnownCode *code =
        inline_code && !source->module
            ? read_code(check, inline_code->pCode, inline_code->codeSize, 0)
            : find_tracked(check, VK_OBJECT_TYPE_SHADER_MODULE, HANDLE_BITS(source->module));
    uint32_t resource_count = given_count(check, info->pResourceInfos, info->resourceInfoCount);
    uint32_t constant_count = given_count(check, source->pConstants, source->constantCount);
    DataGraph graph = {0};
    EACH (const VkDataGraphPipelineResourceInfoARM, resource, info->pResourceInfos, resource_count)
        ARRAY_PUSH(check->arena, graph.resources,
                   (DescribedTensor){resource->descriptorSet, resource->binding, resource->arrayElement,
                                     find_description(resource->pNext)});
    EACH (const VkDataGraphPipelineConstantARM, constant, source->pConstants, constant_count)
        ARRAY_PUSH(
            check->arena, graph.constants,
            (DescribedTensor){.binding = constant->id, .description = find_description(constant->pNext)});
    StageInfo stage = {
        .stage = {.kind = DATA_GRAPH_STAGE,
                  .reflection = code ? code->reflection : NULL,
                  .entry_name = source->pName ? source->pName : "",
                  .specialization_info = read_specialization(check, source->pSpecializationInfo)}};
    keep_program(check, &(ProgramInfo){.stage_count = 1, .stages = &stage, .data_graph = &graph});
}

DEFERRABLE_PIPELINES_HOOK(CreateDataGraphPipelinesARM, VkDataGraphPipelineCreateInfoARM,
                          check_data_graph_info, 0)

const Hook data_graph_hooks[] = {HOOK(CreateDataGraphPipelinesARM), {0}};
