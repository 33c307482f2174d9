// Pipeline binaries that are made from a whole create info, which is checked as if it made a pipeline.
#include "layer/hooks.h"
#include "layer/pipelines/create_infos.h"

static void check_described_pipeline(Check *check, const void *create_info) {
    const VkPipelineCreateInfoKHR *info = create_info;
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext) {
        switch (link->sType) {
        case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO: check_graphics_create_info(check, link); return;
        case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO: check_compute_info(check, link); return;
        case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
            check_ray_tracing_info(check, link);
            return;
        default: break;
        }
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreatePipelineBinariesKHR(
    VkDevice handle, const VkPipelineBinaryCreateInfoKHR *info, const VkAllocationCallbacks *allocator,
    VkPipelineBinaryHandlesInfoKHR *created) {
    LayerDevice *device = find_device(handle);
    Outcome outcome = {0};
    // The call that only asks for the count would give every message a second time.
    if (info && created && info->pPipelineCreateInfo && created->pPipelineBinaries)
        run_check(device, "vkCreatePipelineBinariesKHR", ABSENT, check_described_pipeline,
                  info->pPipelineCreateInfo, &outcome);
    record_release(&device->tracker, outcome.record);
    if (!outcome.is_withheld) return device->next.CreatePipelineBinariesKHR(handle, info, allocator, created);
    EACH (VkPipelineBinaryKHR, binary, created->pPipelineBinaries, created->pipelineBinaryCount)
        *binary = VK_NULL_HANDLE;
    return VK_ERROR_VALIDATION_FAILED_EXT;
}

const Hook binary_hooks[] = {HOOK(CreatePipelineBinariesKHR), {0}};
