// The next layer's functions that only the checks of draws call.
#pragma once

#include "draw_commands.h"

#include <vulkan/vulkan_core.h>

// clang-format off
#define COMMAND_BUFFER_FUNCTIONS(X) \
    X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) X(AllocateCommandBuffers) \
    X(FreeCommandBuffers) X(BeginCommandBuffer) X(ResetCommandBuffer) X(CmdExecuteCommands) \
    X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT) X(CmdDebugMarkerBeginEXT) \
    X(CmdDebugMarkerEndEXT) X(CmdBindPipeline) X(CmdBindPipelineShaderGroupNV) X(CmdBindShadersEXT) \
    X(QueueSubmit) X(QueueSubmit2) X(QueueSubmit2KHR)

#define RESOURCE_FUNCTIONS(X) \
    X(CreateBuffer) X(DestroyBuffer) X(CreateBufferView) X(DestroyBufferView) X(CreateImage) \
    X(DestroyImage) X(CreateImageView) X(DestroyImageView) X(GetBufferDeviceAddress) \
    X(GetBufferDeviceAddressKHR) X(GetBufferDeviceAddressEXT)

#define DESCRIPTOR_FUNCTIONS(X) \
    X(CreateDescriptorPool) X(DestroyDescriptorPool) X(ResetDescriptorPool) X(AllocateDescriptorSets) \
    X(FreeDescriptorSets) X(UpdateDescriptorSets) X(CreateDescriptorUpdateTemplate) \
    X(CreateDescriptorUpdateTemplateKHR) X(DestroyDescriptorUpdateTemplate) \
    X(DestroyDescriptorUpdateTemplateKHR) X(UpdateDescriptorSetWithTemplate) \
    X(UpdateDescriptorSetWithTemplateKHR) X(CmdBindDescriptorSets) X(CmdBindDescriptorSets2) \
    X(CmdBindDescriptorSets2KHR) X(CmdPushDescriptorSet) X(CmdPushDescriptorSetKHR) \
    X(CmdPushDescriptorSet2) X(CmdPushDescriptorSet2KHR) X(CmdPushDescriptorSetWithTemplate) \
    X(CmdPushDescriptorSetWithTemplateKHR) X(CmdPushDescriptorSetWithTemplate2) \
    X(CmdPushDescriptorSetWithTemplate2KHR) X(CmdSetDescriptorBufferOffsetsEXT) \
    X(CmdSetDescriptorBufferOffsets2EXT) X(CmdBindDescriptorBufferEmbeddedSamplersEXT) \
    X(CmdBindDescriptorBufferEmbeddedSamplers2EXT) X(CmdBindResourceHeapEXT) X(CmdBindSamplerHeapEXT) \
    X(CmdPushConstants) X(CmdPushConstants2) X(CmdPushConstants2KHR) X(CmdPushDataEXT)

#define DYNAMIC_STATE_FUNCTIONS(X) \
    X(CmdSetPrimitiveTopology) X(CmdSetPrimitiveTopologyEXT) X(CmdSetRasterizerDiscardEnable) \
    X(CmdSetRasterizerDiscardEnableEXT) X(CmdSetDepthWriteEnable) X(CmdSetDepthWriteEnableEXT) \
    X(CmdSetAlphaToCoverageEnableEXT) X(CmdSetLogicOpEnableEXT) X(CmdSetStencilWriteMask) \
    X(CmdSetVertexInputEXT) X(CmdBindVertexBuffers) X(CmdBindVertexBuffers2) X(CmdBindVertexBuffers2EXT) \
    X(CmdSetColorWriteMaskEXT) X(CmdSetColorWriteEnableEXT) X(CmdSetColorBlendEnableEXT) \
    X(CmdSetColorBlendEquationEXT) X(CmdSetColorBlendAdvancedEXT)

#define RENDERING_FUNCTIONS(X) \
    X(CmdBeginRenderPass) X(CmdBeginRenderPass2) X(CmdBeginRenderPass2KHR) X(CmdNextSubpass) \
    X(CmdNextSubpass2) X(CmdNextSubpass2KHR) X(CmdEndRenderPass) X(CmdEndRenderPass2) \
    X(CmdEndRenderPass2KHR) X(CmdBeginRendering) X(CmdBeginRenderingKHR) X(CmdEndRendering) \
    X(CmdEndRenderingKHR) X(CmdEndRendering2EXT) X(CmdEndRendering2KHR) X(CmdBeginCustomResolveEXT) \
    X(CmdSetRenderingAttachmentLocations) X(CmdSetRenderingAttachmentLocationsKHR) \
    X(CmdSetRenderingInputAttachmentIndices) X(CmdSetRenderingInputAttachmentIndicesKHR)

#define QUERY_FUNCTIONS(X) \
    X(CreateQueryPool) X(DestroyQueryPool) X(CmdBeginQuery) X(CmdEndQuery) X(CmdBeginQueryIndexedEXT) \
    X(CmdEndQueryIndexedEXT)

#define GRAPHICS_STATE_FUNCTIONS(X) DYNAMIC_STATE_FUNCTIONS(X) RENDERING_FUNCTIONS(X) QUERY_FUNCTIONS(X)

#define RECORDING_FUNCTIONS(X) \
    COMMAND_BUFFER_FUNCTIONS(X) RESOURCE_FUNCTIONS(X) DESCRIPTOR_FUNCTIONS(X) GRAPHICS_STATE_FUNCTIONS(X)
// clang-format on
