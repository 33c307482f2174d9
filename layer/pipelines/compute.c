// Compute pipelines, and the execution graphs of VK_AMDX_shader_enqueue.
#include "layer/pipelines/create_infos.h"
#include "layer/pipelines/programs.h"
#include "layer/pipelines/stage_reader.h"

void check_compute_info(Check *check, const void *create_info) {
    const VkComputePipelineCreateInfo *info = create_info;
    ProgramInfo program = begin_pipeline(check, PROGRAM_COMPUTE, info->pNext, info->flags);
    program.is_compute_pipeline = true;
    read_stages(check, &program, info->pNext, VK_SHADER_STAGE_ALL, 1, &info->stage);
    read_sole_layout(check, &program, info->layout);
    keep_program(check, &program);
}

static void check_execution_graph_info(Check *check, const void *create_info) {
    const VkExecutionGraphPipelineCreateInfoAMDX *info = create_info;
    ProgramInfo program = begin_pipeline(check, PROGRAM_COMPUTE, info->pNext, info->flags);
    read_sole_layout(check, &program, info->layout);
    read_stages(check, &program, info->pNext, VK_SHADER_STAGE_ALL, info->stageCount, info->pStages);
    check->match.sibling_create_info = "VkExecutionGraphPipelineCreateInfoAMDX";
    keep_program(check, &program);
}

PIPELINES_HOOK(CreateComputePipelines, VkComputePipelineCreateInfo, check_compute_info)
PIPELINES_HOOK(CreateExecutionGraphPipelinesAMDX, VkExecutionGraphPipelineCreateInfoAMDX,
               check_execution_graph_info)

const Hook compute_hooks[] = {HOOK(CreateComputePipelines), HOOK(CreateExecutionGraphPipelinesAMDX), {0}};
