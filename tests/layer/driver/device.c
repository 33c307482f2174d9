// Devices, and the objects that the layer looks at. An object is only a number.
#include "tests/layer/driver/functions.h"

#include <stdlib.h>
#include <xxhash.h>

struct VkQueue_T {
    VK_LOADER_DATA loader;
};

struct VkDevice_T {
    VK_LOADER_DATA loader;
    struct VkQueue_T queue;
    DriverLog log;
};

// Its pipelines get their handles when it is joined.
struct VkDeferredOperationKHR_T {
    atomic_uint count;
    uint64_t *pending;
};

VkResult do_nothing(void) {
    return VK_SUCCESS;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkDevice *created) {
    *created = calloc(1, sizeof **created);
    if (!*created) return VK_ERROR_OUT_OF_HOST_MEMORY;
    set_loader_magic_value(*created);
    set_loader_magic_value(&(*created)->queue);
    (*created)->log.next_handle = 1;
    (*created)->log.command = (PFN_vkVoidFunction)do_nothing;
    return VK_SUCCESS;
}

static void destroy_device(VkDevice device, const VkAllocationCallbacks *allocator) {
    free(device);
}

static void get_queue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) {
    *queue = &device->queue;
}

static DriverLog *get_log(VkDevice device) {
    return &device->log;
}

VkResult hand_out(VkDevice device, uint32_t count, uint64_t *created) {
    EACH (uint64_t, handle, created, count) *handle = device->log.next_handle++;
    return VK_SUCCESS;
}

VkResult create_object(VkDevice device, const void *info, const VkAllocationCallbacks *allocator,
                       uint64_t *created) {
    return hand_out(device, 1, created);
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, uint64_t *created) {
    device->log.module_count++;
    *created = XXH3_64bits(info->pCode, info->pCode ? info->codeSize : 0) | 1;
    return VK_SUCCESS;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count, const void *infos,
                                 const VkAllocationCallbacks *allocator, uint64_t *created) {
    device->log.pipeline_count += count;
    return hand_out(device, count, created);
}

static VkResult create_compute_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                         const VkComputePipelineCreateInfo *infos,
                                         const VkAllocationCallbacks *allocator, uint64_t *created) {
    device->log.last_compute_infos = infos;
    device->log.last_base_index = infos[count - 1].basePipelineIndex;
    return create_pipelines(device, cache, count, infos, allocator, created);
}

static VkResult create_deferrable_pipelines(VkDevice device, VkDeferredOperationKHR operation,
                                            VkPipelineCache cache, uint32_t count, const void *infos,
                                            const VkAllocationCallbacks *allocator, uint64_t *created) {
    if (!operation) return create_pipelines(device, cache, count, infos, allocator, created);
    operation->pending = created;
    operation->count = count;
    return VK_OPERATION_DEFERRED_KHR;
}

static VkResult create_shaders(VkDevice device, uint32_t count, const void *infos,
                               const VkAllocationCallbacks *allocator, uint64_t *created) {
    device->log.shader_count += count;
    return hand_out(device, count, created);
}

static VkResult create_binaries(VkDevice device, const void *info, const VkAllocationCallbacks *allocator,
                                VkPipelineBinaryHandlesInfoKHR *created) {
    created->pipelineBinaryCount = 1;
    device->log.binary_count += created->pPipelineBinaries != NULL;
    return hand_out(device, 1, (uint64_t *)created->pPipelineBinaries);
}

static VkResult create_operation(VkDevice device, const VkAllocationCallbacks *allocator,
                                 VkDeferredOperationKHR *created) {
    *created = calloc(1, sizeof **created);
    return *created ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult join_operation(VkDevice device, VkDeferredOperationKHR operation) {
    create_pipelines(device, VK_NULL_HANDLE, operation->count, NULL, NULL, operation->pending);
    operation->count = 0;
    return VK_SUCCESS;
}

static VkResult get_operation_result(VkDevice device, VkDeferredOperationKHR operation) {
    return operation->count ? VK_NOT_READY : VK_SUCCESS;
}

static void destroy_operation(VkDevice device, VkDeferredOperationKHR operation,
                              const VkAllocationCallbacks *allocator) {
    free(operation);
}

static const DriverFunction functions[] = {
    OFFER(GetDeviceProcAddr, get_device_function),
    OFFER(DestroyDevice, destroy_device),
    OFFER(GetDeviceQueue, get_queue),
    OFFER(GetDriverLogTEST, get_log),
    OFFER(CreateSampler, create_object),
    OFFER(CreateSamplerYcbcrConversion, create_object),
    OFFER(CreateDescriptorSetLayout, create_object),
    OFFER(CreatePipelineLayout, create_object),
    OFFER(CreateRenderPass, create_object),
    OFFER(CreateRenderPass2, create_object),
    OFFER(CreateShaderModule, create_module),
    OFFER(CreateGraphicsPipelines, create_pipelines),
    OFFER(CreateComputePipelines, create_compute_pipelines),
    OFFER(CreateRayTracingPipelinesKHR, create_deferrable_pipelines),
    OFFER(CreateRayTracingPipelinesNV, create_pipelines),
    OFFER(CreateExecutionGraphPipelinesAMDX, create_pipelines),
    OFFER(CreateDataGraphPipelinesARM, create_deferrable_pipelines),
    OFFER(CreateShadersEXT, create_shaders),
    OFFER(CreatePipelineBinariesKHR, create_binaries),
    OFFER(CreateDeferredOperationKHR, create_operation),
    OFFER(DeferredOperationJoinKHR, join_operation),
    OFFER(GetDeferredOperationResultKHR, get_operation_result),
    OFFER(DestroyDeferredOperationKHR, destroy_operation),
    OFFER(DebugMarkerSetObjectNameEXT, do_nothing),
    OFFER(QueueSubmit, do_nothing),
};

PFN_vkVoidFunction get_device_function(VkDevice device, const char *name) {
    PFN_vkVoidFunction function = find_function(functions, COUNT_OF(functions), name);
    if (!function) function = find_recording_function(name);
    bool is_idle = strstr(name, "vkCmd") || strstr(name, "vkDestroy");
    return !function && is_idle ? (PFN_vkVoidFunction)do_nothing : function;
}
