// Short ways to create objects. The context owns each, and keeps the call's result in vk->result. An object
// whose creation failed is VK_NULL_HANDLE.
#pragma once

#include "tests/conformance/vulkan/context.h"

#define BINDING(number, TYPE, count, STAGE)                                                                  \
    { number, VK_DESCRIPTOR_TYPE_##TYPE, count, VK_SHADER_STAGE_##STAGE }
#define PUSH_RANGE(STAGE, offset, size)                                                                      \
    { VK_SHADER_STAGE_##STAGE, offset, size }

// SET_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, VERTEX_BIT), BINDING(1, SAMPLER, 4, ALL))
#define SET_LAYOUT(vk, ...) make_set_layout(vk, 0, LIST(VkDescriptorSetLayoutBinding, __VA_ARGS__))
// A pipeline layout of one set with these bindings, of these set layouts, or of these push ranges.
#define BINDINGS_LAYOUT(vk, ...) SETS_LAYOUT(vk, SET_LAYOUT(vk, __VA_ARGS__))
#define SETS_LAYOUT(vk, ...) make_layout(vk, 0, LIST(VkDescriptorSetLayout, __VA_ARGS__), EMPTY_LIST)
#define PUSH_LAYOUT(vk, ...) make_layout(vk, 0, EMPTY_LIST, LIST(VkPushConstantRange, __VA_ARGS__))
#define EMPTY_LAYOUT(vk) make_layout(vk, 0, EMPTY_LIST, EMPTY_LIST)

VkDescriptorSetLayout create_set_layout(Context *vk, const VkDescriptorSetLayoutCreateInfo *info);
VkDescriptorSetLayout make_set_layout(Context *vk, VkDescriptorSetLayoutCreateFlags flags,
                                      uint32_t binding_count, const VkDescriptorSetLayoutBinding *bindings);
VkPipelineLayout make_layout(Context *vk, VkPipelineLayoutCreateFlags flags, uint32_t set_count,
                             const VkDescriptorSetLayout *sets, uint32_t range_count,
                             const VkPushConstantRange *ranges);

VkSampler create_sampler(Context *vk, const VkSamplerCreateInfo *info);
VkSampler make_sampler(Context *vk);
// Needs samplerYcbcrConversion.
VkSampler make_ycbcr_sampler(Context *vk);

VkShaderModule create_module(Context *vk, const void *code, size_t size);
// With the entry point "main".
VkPipelineShaderStageCreateInfo stage_info(VkShaderStageFlagBits kind, VkShaderModule module);
// 32-bit values for the constant ids 0, 1 and so on.
#define SPECIALIZATION(vk, ...) make_specialization(vk, LIST(uint32_t, __VA_ARGS__))
VkSpecializationInfo *make_specialization(Context *vk, uint32_t count, const uint32_t *values);

// One subpass. Each list of formats ends at the first zero; UNUSED_FORMAT leaves an attachment unused.
#define UNUSED_FORMAT VK_FORMAT_MAX_ENUM
enum { ATTACHMENT_CAPACITY = 8 };
typedef struct Subpass {
    VkFormat colors[ATTACHMENT_CAPACITY], inputs[ATTACHMENT_CAPACITY], depth;
    VkSampleCountFlagBits samples; // one if zero
    uint32_t view_mask;
} Subpass;

VkRenderPass create_render_pass(Context *vk, const VkRenderPassCreateInfo *info);
VkRenderPass make_render_pass(Context *vk, Subpass subpass);

// `shaders` may be NULL.
VkResult create_shader_objects(Context *vk, uint32_t count, const VkShaderCreateInfoEXT *infos,
                               VkShaderEXT *shaders);
