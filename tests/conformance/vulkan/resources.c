#include "tests/conformance/vulkan/resources.h"

static VkDeviceMemory allocate_memory(Context *vk, VkMemoryRequirements needed, bool has_address) {
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, has_address ? &flags : NULL,
                                 needed.size, lowest_set_bit(needed.memoryTypeBits)};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    vk->result = vkAllocateMemory(vk->device, &info, NULL, &memory);
    OWN(vk, DEVICE_MEMORY, memory);
    return memory;
}

VkBuffer make_buffer(Context *vk, VkDeviceSize size) {
    return make_buffer_for(vk, size, 2 * VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT - 1);
}

VkBuffer make_buffer_for(Context *vk, VkDeviceSize size, VkBufferUsageFlags usage) {
    bool has_address = context_has(vk, "bufferDeviceAddress");
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    if (has_address) info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkBuffer buffer = VK_NULL_HANDLE;
    vkCreateBuffer(vk->device, &info, NULL, &buffer);
    VkMemoryRequirements needed;
    vkGetBufferMemoryRequirements(vk->device, buffer, &needed);
    vkBindBufferMemory(vk->device, buffer, allocate_memory(vk, needed, has_address), 0);
    OWN(vk, BUFFER, buffer);
    return buffer;
}

VkDeviceAddress address_of(Context *vk, VkBuffer buffer) {
    return vkGetBufferDeviceAddress(
        vk->device,
        &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer});
}

VkBufferView make_buffer_view(Context *vk, VkFormat format) {
    VkFormatFeatureFlags2 features = format_properties(vk, format).bufferFeatures;
    VkBufferUsageFlags usage =
        (features & VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT ? VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT
                                                                 : 0) |
        (features & VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
                                                                 : 0);
    VkBufferViewCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = make_buffer_for(vk, 256, usage), .format = format,
                                   .range = VK_WHOLE_SIZE};
    VkBufferView view = VK_NULL_HANDLE;
    vk->result = vkCreateBufferView(vk->device, &info, NULL, &view);
    OWN(vk, BUFFER_VIEW, view);
    return view;
}

VkFormatProperties3 format_properties(const Context *vk, VkFormat format) {
    VkFormatProperties3 wide = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    vkGetPhysicalDeviceFormatProperties2(
        vk->physical_device, format, &(VkFormatProperties2){VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &wide});
    return wide;
}

static bool is_depth_or_stencil(VkFormat format) {
    return format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT_S8_UINT;
}

static VkImageUsageFlags usage_for(const Context *vk, ViewShape shape) {
    VkFormatFeatureFlags2 features = format_properties(vk, shape.format).optimalTilingFeatures;
    VkImageUsageFlags usage =
        features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT ? VK_IMAGE_USAGE_SAMPLED_BIT : 0;
    if (is_depth_or_stencil(shape.format))
        return usage | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    if (features & VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT && shape.samples <= 1)
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (features & VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT)
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    return usage;
}

static VkImageViewType type_of(ViewShape shape) {
    return shape.has_type ? shape.type : VK_IMAGE_VIEW_TYPE_2D;
}

VkImage make_image(Context *vk, ViewShape shape) {
    VkImageViewType type = type_of(shape);
    bool is_line = type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    bool is_cube = type == VK_IMAGE_VIEW_TYPE_CUBE || type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                              .imageType = is_line                         ? VK_IMAGE_TYPE_1D
                                           : type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D
                                                                           : VK_IMAGE_TYPE_2D,
                              .format = shape.format,
                              .extent = {IMAGE_EXTENT, is_line ? 1 : IMAGE_EXTENT, 1},
                              .mipLevels = MAX(shape.levels, 1),
                              .arrayLayers = MAX(shape.layers, is_cube ? 6U : 1U),
                              .samples = MAX(shape.samples, VK_SAMPLE_COUNT_1_BIT),
                              .usage = usage_for(vk, shape)};
    VkImage image = VK_NULL_HANDLE;
    vkCreateImage(vk->device, &info, NULL, &image);
    VkMemoryRequirements needed;
    vkGetImageMemoryRequirements(vk->device, image, &needed);
    vkBindImageMemory(vk->device, image, allocate_memory(vk, needed, false), 0);
    OWN(vk, IMAGE, image);
    return image;
}

VkImageView view_of(Context *vk, VkImage image, ViewShape shape) {
    VkImageAspectFlags aspect = shape.aspect                        ? shape.aspect
                                : shape.format == VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_STENCIL_BIT
                                : is_depth_or_stencil(shape.format) ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                    : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageViewCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image, .viewType = type_of(shape),
        .format = shape.format,
        .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
    VkImageView view = VK_NULL_HANDLE;
    vk->result = vkCreateImageView(vk->device, &info, NULL, &view);
    OWN(vk, IMAGE_VIEW, view);
    return view;
}

VkImageView make_view(Context *vk, ViewShape shape) {
    return view_of(vk, make_image(vk, shape), shape);
}

VkDescriptorSetLayout make_flagged_layout(Context *vk, VkDescriptorBindingFlags flags, uint32_t count,
                                          const VkDescriptorSetLayoutBinding *bindings) {
    VkDescriptorBindingFlags *each = ARENA_NEW(&vk->arena, VkDescriptorBindingFlags, count);
    for (uint32_t i = 0; i < count; i++)
        each[i] = i + 1 == count ? flags : flags & ~VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
    VkDescriptorSetLayoutBindingFlagsCreateInfo chained = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL, count, each};
    return create_set_layout(vk, &(VkDescriptorSetLayoutCreateInfo){
                                     VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &chained,
                                     flags & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT
                                         ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT
                                         : 0,
                                     count, bindings});
}

VkDescriptorPool make_pool(Context *vk, uint32_t count) {
    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 3];
    uint32_t size_count = 0;
    for (; size_count <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT; size_count++)
        sizes[size_count] = (VkDescriptorPoolSize){(VkDescriptorType)size_count, count};
    if (context_has(vk, "mutableDescriptorType"))
        sizes[size_count++] = (VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_MUTABLE_EXT, count};
    VkDescriptorPoolInlineUniformBlockCreateInfo blocks = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
        .maxInlineUniformBlockBindings = 4};
    bool has_blocks = context_has(vk, "inlineUniformBlock");
    if (has_blocks)
        sizes[size_count++] = (VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 256};
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       has_blocks ? &blocks : NULL,
                                       VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                       count,
                                       size_count,
                                       sizes};
    if (context_has(vk, "descriptorBindingPartiallyBound"))
        info.flags |= VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
    VkDescriptorPool pool = VK_NULL_HANDLE;
    vk->result = vkCreateDescriptorPool(vk->device, &info, NULL, &pool);
    OWN(vk, DESCRIPTOR_POOL, pool);
    return pool;
}

VkDescriptorSet allocate_set(Context *vk, VkDescriptorPool pool, VkDescriptorSetLayout layout,
                             const uint32_t *variable_count) {
    VkDescriptorSetVariableDescriptorCountAllocateInfo counts = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, NULL, 1, variable_count};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        variable_count ? &counts : NULL, pool, 1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    vk->result = vkAllocateDescriptorSets(vk->device, &info, &set);
    return set;
}

VkDescriptorSet make_set(Context *vk, VkDescriptorSetLayout layout) {
    return allocate_set(vk, make_pool(vk, 64), layout, NULL);
}

typedef struct WholeWrite {
    VkWriteDescriptorSet write;
    VkDescriptorImageInfo image;
    VkDescriptorBufferInfo buffer;
    VkBufferView texels;
} WholeWrite;

static VkWriteDescriptorSet *fill_write(WholeWrite *whole, VkDescriptorSet set, Write write) {
    *whole = (WholeWrite){{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, write.binding, write.element, 1,
                           write.type, &whole->image, &whole->buffer, &whole->texels},
                          {write.sampler, write.view, VK_IMAGE_LAYOUT_GENERAL},
                          {write.buffer, write.offset, write.range ? write.range : VK_WHOLE_SIZE},
                          write.texels};
    return &whole->write;
}

void write_descriptor(const Context *vk, VkDescriptorSet set, Write write) {
    WholeWrite whole;
    vkUpdateDescriptorSets(vk->device, 1, fill_write(&whole, set, write), 0, NULL);
}

VkWriteDescriptorSet *describe_write(Context *vk, VkDescriptorSet set, Write write) {
    return fill_write(ARENA_NEW(&vk->arena, WholeWrite, 1), set, write);
}

VkDescriptorUpdateTemplate create_template(Context *vk, const VkDescriptorUpdateTemplateCreateInfo *info) {
    VkDescriptorUpdateTemplate template = VK_NULL_HANDLE;
    vk->result = vkCreateDescriptorUpdateTemplate(vk->device, info, NULL, &template);
    OWN(vk, DESCRIPTOR_UPDATE_TEMPLATE, template);
    return template;
}
