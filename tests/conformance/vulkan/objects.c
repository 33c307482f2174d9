#include "tests/conformance/vulkan/objects.h"

// The body of a function that creates one object from `info`.
#define RETURN_CREATED(Type, TYPE, function, info)                                                           \
    Type handle = VK_NULL_HANDLE;                                                                            \
    vk->result = function(vk->device, info, NULL, &handle);                                                  \
    if (vk->result != VK_SUCCESS) return VK_NULL_HANDLE;                                                     \
    OWN(vk, TYPE, handle);                                                                                   \
    return handle

VkDescriptorSetLayout create_set_layout(Context *vk, const VkDescriptorSetLayoutCreateInfo *info) {
    RETURN_CREATED(VkDescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, vkCreateDescriptorSetLayout, info);
}

VkDescriptorSetLayout make_set_layout(Context *vk, VkDescriptorSetLayoutCreateFlags flags,
                                      uint32_t binding_count, const VkDescriptorSetLayoutBinding *bindings) {
    return create_set_layout(
        vk, &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
                                               flags, binding_count, bindings});
}

VkPipelineLayout make_layout(Context *vk, VkPipelineLayoutCreateFlags flags, uint32_t set_count,
                             const VkDescriptorSetLayout *sets, uint32_t range_count,
                             const VkPushConstantRange *ranges) {
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, flags, set_count, sets, range_count, ranges};
    RETURN_CREATED(VkPipelineLayout, PIPELINE_LAYOUT, vkCreatePipelineLayout, &info);
}

VkSampler create_sampler(Context *vk, const VkSamplerCreateInfo *info) {
    RETURN_CREATED(VkSampler, SAMPLER, vkCreateSampler, info);
}

VkSampler make_sampler(Context *vk) {
    return create_sampler(vk, &(VkSamplerCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
}

static VkSamplerYcbcrConversion make_conversion(Context *vk) {
    VkSamplerYcbcrConversionCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO,
                                               .format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM};
    VkFormatProperties format;
    vkGetPhysicalDeviceFormatProperties(vk->physical_device, info.format, &format);
    if (format.optimalTilingFeatures & VK_FORMAT_FEATURE_MIDPOINT_CHROMA_SAMPLES_BIT)
        info.xChromaOffset = info.yChromaOffset = VK_CHROMA_LOCATION_MIDPOINT;
    RETURN_CREATED(VkSamplerYcbcrConversion, SAMPLER_YCBCR_CONVERSION, vkCreateSamplerYcbcrConversion, &info);
}

VkSampler make_ycbcr_sampler(Context *vk) {
    VkSamplerYcbcrConversionInfo conversion = {VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO, NULL,
                                               make_conversion(vk)};
    VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    return create_sampler(vk, &(VkSamplerCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, &conversion,
                                                     .addressModeU = clamp, .addressModeV = clamp,
                                                     .addressModeW = clamp});
}

VkShaderModule create_module(Context *vk, const void *code, size_t size) {
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                     .pCode = code};
    RETURN_CREATED(VkShaderModule, SHADER_MODULE, vkCreateShaderModule, &info);
}

VkPipelineShaderStageCreateInfo stage_info(VkShaderStageFlagBits kind, VkShaderModule module) {
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = kind, .module = module, .pName = "main"};
}

VkSpecializationInfo *make_specialization(Context *vk, uint32_t count, const uint32_t *values) {
    VkSpecializationMapEntry *entries = ARENA_NEW(&vk->arena, VkSpecializationMapEntry, count);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (VkSpecializationMapEntry){i, i * sizeof *values, sizeof *values};
    VkSpecializationInfo info = {count, entries, count * sizeof *values,
                                 ARENA_COPY(&vk->arena, values, count)};
    return ARENA_COPY(&vk->arena, &info, 1);
}

VkRenderPass create_render_pass(Context *vk, const VkRenderPassCreateInfo *info) {
    RETURN_CREATED(VkRenderPass, RENDER_PASS, vkCreateRenderPass, info);
}

typedef struct Attachments {
    Arena *arena;
    VkSampleCountFlagBits samples;
    ARRAY(VkAttachmentDescription) list;
} Attachments;

static const VkAttachmentReference *attach(Attachments *attachments, const VkFormat *formats,
                                           uint32_t capacity, uint32_t *count) {
    VkAttachmentReference *references = ARENA_NEW(attachments->arena, VkAttachmentReference, capacity);
    for (*count = 0; *count < capacity && formats[*count]; ++*count) {
        bool is_used = formats[*count] != UNUSED_FORMAT;
        references[*count] = (VkAttachmentReference){is_used ? attachments->list.count : VK_ATTACHMENT_UNUSED,
                                                     VK_IMAGE_LAYOUT_GENERAL};
        if (is_used)
            ARRAY_PUSH(attachments->arena, attachments->list,
                       (VkAttachmentDescription){.format = formats[*count],
                                                 .samples = attachments->samples,
                                                 .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                 .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    }
    return *count ? references : NULL;
}

VkRenderPass make_render_pass(Context *vk, Subpass subpass) {
    Attachments attachments = {&vk->arena, subpass.samples ? subpass.samples : VK_SAMPLE_COUNT_1_BIT};
    VkSubpassDescription description = {0};
    description.pColorAttachments =
        attach(&attachments, subpass.colors, ATTACHMENT_CAPACITY, &description.colorAttachmentCount);
    description.pInputAttachments =
        attach(&attachments, subpass.inputs, ATTACHMENT_CAPACITY, &description.inputAttachmentCount);
    description.pDepthStencilAttachment = attach(&attachments, &subpass.depth, 1, &(uint32_t){0});
    VkRenderPassMultiviewCreateInfo multiview = {VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, NULL, 1,
                                                 &subpass.view_mask};
    return create_render_pass(vk, &(VkRenderPassCreateInfo){VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                                            subpass.view_mask ? &multiview : NULL, 0,
                                                            attachments.list.count, attachments.list.items, 1,
                                                            &description});
}

VkResult create_shader_objects(Context *vk, uint32_t count, const VkShaderCreateInfoEXT *infos,
                               VkShaderEXT *shaders) {
    if (!shaders) shaders = ARENA_NEW(&vk->arena, VkShaderEXT, count);
    vk->result = DEVICE_FUNCTION(vk, vkCreateShadersEXT)(vk->device, count, infos, NULL, shaders);
    EACH (VkShaderEXT, shader, shaders, count) OWN(vk, SHADER_EXT, *shader);
    return vk->result;
}
