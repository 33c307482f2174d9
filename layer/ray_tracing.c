#include "interface_match/layout/checks.h"
#include "interface_match/resources/resources.h"
#include "interface_match/routes/ray_pipeline.h"
#include "layer/pipelines.h"
#include "layer/stage_reader.h"

// The layout is looked up first, so that messages name it however many modules there are.
static RayPipeline read_shaders(Check *check, PipelineTraits traits, VkPipelineLayout layout, uint32_t count,
                                const VkPipelineShaderStageCreateInfo *infos) {
    // Nothing that links a library needs its stages.
    traits.arena = check->arena;
    Stage *stages = ARENA_RAW(check->arena, Stage, count);
    RayPipeline pipeline = {
        traits.flags, {read_sole_layout(check, &traits, layout)}, count, .stages = stages};
    VkShaderStageFlags kinds = 0;
    for (uint32_t i = 0; i < count; i++) {
        stages[i] = read_stage(check, &traits, &infos[i]);
        kinds |= stages[i].kind;
    }
    check_resources(&check->match, stages, count, pipeline.interface.layout);
    check_resource_conflicts(&check->match, stages, count);
    if (pipeline.interface.layout)
        check_stage_resource_count(&check->match, pipeline.interface.layout, kinds);
    return pipeline;
}

void check_ray_tracing_info(Check *check, const void *create_info) {
    const VkRayTracingPipelineCreateInfoKHR *info = create_info;
    PipelineTraits traits = read_pipeline_traits(check, ROUTE_RAY_TRACING, info->pNext, info->flags);
    RayPipeline pipeline = read_shaders(check, traits, info->layout, info->stageCount, info->pStages);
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

// The rules on shaders and layouts have the same numbers for both extensions, but for one.
static void check_nv_info(Check *check, const void *create_info) {
    static const char standard[] = "VUID-VkRayTracingPipelineCreateInfoKHR-";
    const VkRayTracingPipelineCreateInfoNV *info = create_info;
    PipelineTraits traits = read_pipeline_traits(check, ROUTE_RAY_TRACING, info->pNext, info->flags);
    read_shaders(check, traits, info->layout, info->stageCount, info->pStages);
    ARRAY_EACH (Finding *, finding, check->match.findings->list) {
        const char *vuid = (*finding)->vuid;
        if (!vuid || strncmp(vuid, standard, strlen(standard)) != 0) continue;
        const char *ending = vuid + strlen(standard);
        (*finding)->vuid = arena_printf(check->arena, "VUID-VkRayTracingPipelineCreateInfoNV-%s",
                                        strcmp(ending, "None-11369") == 0 ? "None-11368" : ending);
    }
}

PIPELINES_HOOK(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV, check_nv_info)

static VkResult pass_down(const Batch *batch) {
    return batch->device->next.CreateRayTracingPipelinesKHR(batch->device->handle, batch->operation,
                                                            batch->cache, batch->count, batch->infos,
                                                            batch->allocator, batch->created);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateRayTracingPipelinesKHR(VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache,
                                  uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                                  const VkAllocationCallbacks *allocator, VkPipeline *created) {
    return create_batch(&(Batch){find_device(handle), "vkCreateRayTracingPipelinesKHR",
                                 check_ray_tracing_info, pass_down, count, infos, sizeof *infos,
                                 offsetof(VkRayTracingPipelineCreateInfoKHR, basePipelineIndex), cache,
                                 operation, allocator, created});
}

const Hook ray_tracing_hooks[] = {HOOK(CreateRayTracingPipelinesKHR), HOOK(CreateRayTracingPipelinesNV), {0}};
