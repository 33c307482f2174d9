// The next layer's functions that only the checks of draws call.
#pragma once

#include "draw_commands.h"

#include <vulkan/vulkan_core.h>

#define COMMAND_BUFFER_FUNCTIONS(X)                                                                          \
    X(CreateCommandPool)                                                                                     \
    X(DestroyCommandPool)                                                                                    \
    X(ResetCommandPool)                                                                                      \
    X(AllocateCommandBuffers)                                                                                \
    X(FreeCommandBuffers)                                                                                    \
    X(BeginCommandBuffer)                                                                                    \
    X(ResetCommandBuffer)                                                                                    \
    X(CmdExecuteCommands)                                                                                    \
    X(CmdBeginDebugUtilsLabelEXT)                                                                            \
    X(CmdEndDebugUtilsLabelEXT)                                                                              \
    X(CmdDebugMarkerBeginEXT)                                                                                \
    X(CmdDebugMarkerEndEXT)                                                                                  \
    X(CmdBindPipeline)                                                                                       \
    X(CmdBindPipelineShaderGroupNV)                                                                          \
    X(CmdBindShadersEXT)                                                                                     \
    X(QueueSubmit)                                                                                           \
    X(QueueSubmit2)                                                                                          \
    X(QueueSubmit2KHR)

#define RESOURCE_FUNCTIONS(X)                                                                                \
    X(CreateBuffer)                                                                                          \
    X(DestroyBuffer)                                                                                         \
    X(CreateBufferView)                                                                                      \
    X(DestroyBufferView)                                                                                     \
    X(CreateImage)                                                                                           \
    X(DestroyImage)                                                                                          \
    X(CreateImageView)                                                                                       \
    X(DestroyImageView)                                                                                      \
    X(GetBufferDeviceAddress)                                                                                \
    X(GetBufferDeviceAddressKHR)                                                                             \
    X(GetBufferDeviceAddressEXT)

#define DESCRIPTOR_FUNCTIONS(X)                                                                              \
    X(CreateDescriptorPool)                                                                                  \
    X(DestroyDescriptorPool)                                                                                 \
    X(ResetDescriptorPool)                                                                                   \
    X(AllocateDescriptorSets)                                                                                \
    X(FreeDescriptorSets)                                                                                    \
    X(UpdateDescriptorSets)                                                                                  \
    X(CreateDescriptorUpdateTemplate)                                                                        \
    X(CreateDescriptorUpdateTemplateKHR)                                                                     \
    X(DestroyDescriptorUpdateTemplate)                                                                       \
    X(DestroyDescriptorUpdateTemplateKHR)                                                                    \
    X(UpdateDescriptorSetWithTemplate)                                                                       \
    X(UpdateDescriptorSetWithTemplateKHR)                                                                    \
    X(CmdBindDescriptorSets)                                                                                 \
    X(CmdBindDescriptorSets2)                                                                                \
    X(CmdBindDescriptorSets2KHR)                                                                             \
    X(CmdPushDescriptorSet)                                                                                  \
    X(CmdPushDescriptorSetKHR)                                                                               \
    X(CmdPushDescriptorSet2)                                                                                 \
    X(CmdPushDescriptorSet2KHR)                                                                              \
    X(CmdPushDescriptorSetWithTemplate)                                                                      \
    X(CmdPushDescriptorSetWithTemplateKHR)                                                                   \
    X(CmdPushDescriptorSetWithTemplate2)                                                                     \
    X(CmdPushDescriptorSetWithTemplate2KHR)                                                                  \
    X(CmdSetDescriptorBufferOffsetsEXT)                                                                      \
    X(CmdSetDescriptorBufferOffsets2EXT)                                                                     \
    X(CmdBindDescriptorBufferEmbeddedSamplersEXT)                                                            \
    X(CmdBindDescriptorBufferEmbeddedSamplers2EXT)                                                           \
    X(CmdBindResourceHeapEXT)                                                                                \
    X(CmdBindSamplerHeapEXT)                                                                                 \
    X(CmdPushConstants)                                                                                      \
    X(CmdPushConstants2)                                                                                     \
    X(CmdPushConstants2KHR)                                                                                  \
    X(CmdPushDataEXT)

// Graphics state.
#define GRAPHICS_STATE_FUNCTIONS(X)

#define RECORDING_FUNCTIONS(X)                                                                               \
    COMMAND_BUFFER_FUNCTIONS(X) RESOURCE_FUNCTIONS(X) DESCRIPTOR_FUNCTIONS(X) GRAPHICS_STATE_FUNCTIONS(X)
