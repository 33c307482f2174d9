#include "interface_match/routes/ray_pipeline.h"
#include "layer/pipelines.h"
#include "layer/stage_reader.h"

void check_ray_tracing_info(Check *check, const void *create_info) {
    const VkRayTracingPipelineCreateInfoKHR *info = create_info;
    PipelineTraits traits = read_pipeline_traits(check, ROUTE_RAY_TRACING, info->pNext, info->flags);
    RayPipeline pipeline = {traits.flags, {read_sole_layout(check, &traits, info->layout)}, info->stageCount};
    pipeline.stages =
        read_unordered_stages(check, traits, pipeline.interface.layout, info->stageCount, info->pStages);
    pipeline.group_count = info->groupCount;
    pipeline.groups = info->pGroups;
    pipeline.interface.recursion_depth = info->maxPipelineRayRecursionDepth;
    pipeline.interface.uses_heaps = traits.flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT;
    if (info->pLibraryInterface) {
        pipeline.interface.has_sizes = true;
        pipeline.interface.payload_size = info->pLibraryInterface->maxPipelineRayPayloadSize;
        pipeline.interface.attribute_size = info->pLibraryInterface->maxPipelineRayHitAttributeSize;
    }
    pipeline.library_count = info->pLibraryInfo ? info->pLibraryInfo->libraryCount : 0;
    const RayLibrary **libraries = ARENA_RAW(check->arena, const RayLibrary *, pipeline.library_count);
    for (uint32_t i = 0; i < pipeline.library_count; i++)
        libraries[i] =
            find_tracked(check, VK_OBJECT_TYPE_PIPELINE, HANDLE_BITS(info->pLibraryInfo->pLibraries[i]));
    pipeline.libraries = libraries;
    check_ray_pipeline(&check->match, &pipeline);
    if (!(traits.flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR)) return;
    RayLibrary library = {pipeline.interface, list_ray_shaders(keep_arena(check), &pipeline)};
    check->kept = ARENA_COPY(keep_arena(check), &library, 1);
}

static void check_nv_info(Check *check, const void *create_info) {
    const VkRayTracingPipelineCreateInfoNV *info = create_info;
    check->match.sibling_create_info = "VkRayTracingPipelineCreateInfoNV";
    PipelineTraits traits = read_pipeline_traits(check, ROUTE_RAY_TRACING, info->pNext, info->flags);
    read_unordered_stages(check, traits, read_sole_layout(check, &traits, info->layout), info->stageCount,
                          info->pStages);
}

PIPELINES_HOOK(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV, check_nv_info)

DEFERRABLE_PIPELINES_HOOK(CreateRayTracingPipelinesKHR, VkRayTracingPipelineCreateInfoKHR,
                          check_ray_tracing_info,
                          offsetof(VkRayTracingPipelineCreateInfoKHR, basePipelineIndex))

const Hook ray_tracing_hooks[] = {HOOK(CreateRayTracingPipelinesKHR), HOOK(CreateRayTracingPipelinesNV), {0}};
