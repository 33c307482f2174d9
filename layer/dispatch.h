// The next layer's functions. One is NULL if its version or extension is not there.
#pragma once

#include "layer/recording_functions.h"

#include <vulkan/vulkan_core.h>
// It needs the header above.
#include <vulkan/vulkan_beta.h>

#define INSTANCE_FUNCTIONS(X)                                                                                \
    X(DestroyInstance)                                                                                       \
    X(CreateDebugUtilsMessengerEXT)                                                                          \
    X(DestroyDebugUtilsMessengerEXT)                                                                         \
    X(CreateDebugReportCallbackEXT)                                                                          \
    X(DestroyDebugReportCallbackEXT)                                                                         \
    X(GetPhysicalDeviceToolProperties)                                                                       \
    X(GetPhysicalDeviceToolPropertiesEXT)

#define DEVICE_FUNCTIONS(X)                                                                                  \
    X(DestroyDevice)                                                                                         \
    X(SetDebugUtilsObjectNameEXT)                                                                            \
    X(DebugMarkerSetObjectNameEXT)                                                                           \
    X(CreateShaderModule)                                                                                    \
    X(DestroyShaderModule)                                                                                   \
    X(CreateSampler)                                                                                         \
    X(DestroySampler)                                                                                        \
    X(CreateDescriptorSetLayout)                                                                             \
    X(DestroyDescriptorSetLayout)                                                                            \
    X(GetDescriptorSetLayoutSupport)                                                                         \
    X(GetDescriptorSetLayoutSupportKHR)                                                                      \
    X(CreatePipelineLayout)                                                                                  \
    X(DestroyPipelineLayout)                                                                                 \
    X(CreateRenderPass)                                                                                      \
    X(CreateRenderPass2)                                                                                     \
    X(CreateRenderPass2KHR)                                                                                  \
    X(DestroyRenderPass)                                                                                     \
    X(CreateGraphicsPipelines)                                                                               \
    X(CreateComputePipelines)                                                                                \
    X(CreateRayTracingPipelinesKHR)                                                                          \
    X(CreateRayTracingPipelinesNV)                                                                           \
    X(CreateExecutionGraphPipelinesAMDX)                                                                     \
    X(CreateDataGraphPipelinesARM)                                                                           \
    X(CreatePipelineBinariesKHR)                                                                             \
    X(DestroyPipeline)                                                                                       \
    X(CreateShadersEXT)                                                                                      \
    X(DestroyShaderEXT)                                                                                      \
    X(DeferredOperationJoinKHR)                                                                              \
    X(GetDeferredOperationResultKHR)                                                                         \
    X(DestroyDeferredOperationKHR)

#define DECLARE_FUNCTION(Name) PFN_vk##Name Name;
#define DECLARE_DRAW_FUNCTION(Name, ...) DECLARE_FUNCTION(Name)

typedef struct InstanceFunctions {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    INSTANCE_FUNCTIONS(DECLARE_FUNCTION)
} InstanceFunctions;

typedef struct DeviceFunctions {
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    DEVICE_FUNCTIONS(DECLARE_FUNCTION)
    RECORDING_FUNCTIONS(DECLARE_FUNCTION)
    DRAW_COMMANDS(DECLARE_DRAW_FUNCTION)
} DeviceFunctions;
