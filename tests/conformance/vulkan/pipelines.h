// Valid default create infos for pipelines, to be changed before creation. They live in the context's arena.
#pragma once

#include "tests/conformance/vulkan/objects.h"

// `info` points at the other members.
typedef struct Graphics {
    VkGraphicsPipelineCreateInfo info;
    VkPipelineShaderStageCreateInfo stages[8];
    VkPipelineVertexInputStateCreateInfo vertex_input;
    VkVertexInputBindingDescription vertex_binding;
    VkVertexInputAttributeDescription attributes[32];
    VkPipelineInputAssemblyStateCreateInfo input_assembly;
    VkPipelineTessellationStateCreateInfo tessellation;
    VkPipelineViewportStateCreateInfo viewport;
    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineDepthStencilStateCreateInfo depth_stencil;
    VkPipelineColorBlendStateCreateInfo blend;
    VkPipelineColorBlendAttachmentState blend_attachments[ATTACHMENT_CAPACITY];
    VkPipelineDynamicStateCreateInfo dynamic;
    VkDynamicState dynamic_states[32];
    VkPipelineRenderingCreateInfo rendering;
    VkFormat color_formats[ATTACHMENT_CAPACITY];
} Graphics;

// No stages and no attributes yet; an empty layout; triangle lists; one R8G8B8A8_UNORM attachment, by
// dynamic rendering if that is on and otherwise in a render pass.
Graphics *default_graphics(Context *vk);
// A tessellation stage also makes the topology patches of three.
VkPipelineShaderStageCreateInfo *add_stage(Graphics *graphics, VkPipelineShaderStageCreateInfo stage);
void add_attribute(Graphics *graphics, uint32_t location, VkFormat format);
void add_dynamic_state(Graphics *graphics, VkDynamicState state);
// Either also sets the number of blend attachments and of samples. Dynamic rendering ignores the inputs.
void use_render_pass(Context *vk, Graphics *graphics, Subpass subpass);
void use_dynamic_rendering(Graphics *graphics, Subpass subpass);
// Makes it a library of these subsets.
void make_library(Context *vk, Graphics *graphics, VkGraphicsPipelineLibraryFlagsEXT subsets);
// Links libraries into it. With LINKING, they are all that it has.
void add_libraries(Context *vk, void *info, uint32_t count, const VkPipeline *libraries);
Graphics *linking_graphics(Context *vk, VkPipelineLayout layout, uint32_t count, const VkPipeline *libraries);
#define LINKING(vk, layout, ...) linking_graphics(vk, layout, LIST(VkPipeline, __VA_ARGS__))
// Chains VkPipelineCreateFlags2CreateInfo to the create info of any pipeline.
void use_flags2(Context *vk, void *info, VkPipelineCreateFlags2 flags);

VkComputePipelineCreateInfo compute_info(VkPipelineShaderStageCreateInfo stage, VkPipelineLayout layout);

VkPipeline create_graphics(Context *vk, const Graphics *graphics);
VkPipeline create_compute(Context *vk, VkComputePipelineCreateInfo info);
VkPipeline create_ray_tracing(Context *vk, const VkRayTracingPipelineCreateInfoKHR *info);
