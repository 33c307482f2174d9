// Compute pipelines, and the execution graphs of VK_AMDX_shader_enqueue.
#include "interface_match/routes/stage_info.h"
#include "layer/pipelines.h"
#include "layer/stage_reader.h"

void check_compute_info(Check *check, const void *create_info) {
    const VkComputePipelineCreateInfo *info = create_info;
    PipelineTraits traits = read_pipeline_traits(check, ROUTE_COMPUTE, info->pNext, info->flags);
    Stage stage = read_stage(check, &traits, &info->stage);
    check_compute_stage(&check->match, &stage);
    check_use_of_layout(&check->match, &stage, 1, read_sole_layout(check, &traits, info->layout));
}

static void check_execution_graph_info(Check *check, const void *create_info) {
    const VkExecutionGraphPipelineCreateInfoAMDX *info = create_info;
    check->match.sibling_create_info = "VkExecutionGraphPipelineCreateInfoAMDX";
    PipelineTraits traits = read_pipeline_traits(check, ROUTE_COMPUTE, info->pNext, info->flags);
    const PipelineLayout *layout = read_sole_layout(check, &traits, info->layout);
    read_unordered_stages(check, traits, layout, info->pStages ? info->stageCount : 0, info->pStages);
}

PIPELINES_HOOK(CreateComputePipelines, VkComputePipelineCreateInfo, check_compute_info)
PIPELINES_HOOK(CreateExecutionGraphPipelinesAMDX, VkExecutionGraphPipelineCreateInfoAMDX,
               check_execution_graph_info)

const Hook compute_hooks[] = {HOOK(CreateComputePipelines), HOOK(CreateExecutionGraphPipelinesAMDX), {0}};
