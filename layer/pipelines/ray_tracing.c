#include "interface_match/pipelines/ray_pipeline.h"
#include "layer/pipelines/create_infos.h"
#include "layer/pipelines/programs.h"
#include "layer/pipelines/stage_reader.h"

void check_ray_tracing_info(Check *check, const void *create_info) {
    const VkRayTracingPipelineCreateInfoKHR *info = create_info;
    ProgramInfo program = begin_pipeline(check, PROGRAM_RAY_TRACING, info->pNext, info->flags);
    read_sole_layout(check, &program, info->layout);
    read_stages(check, &program, info->pNext, VK_SHADER_STAGE_ALL, info->stageCount, info->pStages);
    read_libraries(check, &program, info->pLibraryInfo);
    RayPipeline rays = {.shared.recursion_depth = info->maxPipelineRayRecursionDepth,
                        .group_count = given_count(check, info->pGroups, info->groupCount),
                        .groups = info->pGroups};
    if (info->pLibraryInterface) {
        rays.shared.has_sizes = true;
        rays.shared.payload_size = info->pLibraryInterface->maxPipelineRayPayloadSize;
        rays.shared.attribute_size = info->pLibraryInterface->maxPipelineRayHitAttributeSize;
    }
    program.rays = &rays;
    keep_program(check, &program);
}

static void check_nv_info(Check *check, const void *create_info) {
    const VkRayTracingPipelineCreateInfoNV *info = create_info;
    ProgramInfo program = begin_pipeline(check, PROGRAM_RAY_TRACING, info->pNext, info->flags);
    read_sole_layout(check, &program, info->layout);
    read_stages(check, &program, info->pNext, VK_SHADER_STAGE_ALL, info->stageCount, info->pStages);
    check->match.sibling_create_info = "VkRayTracingPipelineCreateInfoNV";
    keep_program(check, &program);
}

PIPELINES_HOOK(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV, check_nv_info)

DEFERRABLE_PIPELINES_HOOK(CreateRayTracingPipelinesKHR, VkRayTracingPipelineCreateInfoKHR,
                          check_ray_tracing_info,
                          offsetof(VkRayTracingPipelineCreateInfoKHR, basePipelineIndex))

const Hook ray_tracing_hooks[] = {HOOK(CreateRayTracingPipelinesKHR), HOOK(CreateRayTracingPipelinesNV), {0}};
