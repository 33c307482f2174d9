// Buffers, images, views and descriptor sets, with their memory and pools. The context owns each.
#pragma once

#include "tests/conformance/vulkan/objects.h"

enum { IMAGE_EXTENT = 16 };

// It has every usage that shaders and draws can make of it.
VkBuffer make_buffer(Context *vk, VkDeviceSize size);
VkBuffer make_buffer_for(Context *vk, VkDeviceSize size, VkBufferUsageFlags usage);
// Needs bufferDeviceAddress.
VkDeviceAddress address_of(Context *vk, VkBuffer buffer);
VkBufferView make_buffer_view(Context *vk, VkFormat format);

// What is zero is one, and the type is 2D unless there is `has_type`.
typedef struct ViewShape {
    VkFormat format;
    bool has_type;
    VkImageViewType type;
    VkSampleCountFlagBits samples;
    uint32_t levels, layers;
    VkImageAspectFlags aspect; // if zero, colour or depth
} ViewShape;

#define OF_TYPE(TYPE) .has_type = true, .type = VK_IMAGE_VIEW_TYPE_##TYPE
// VIEW(vk, R32_UINT, OF_TYPE(2D_ARRAY), .layers = 2)
#define VIEW(vk, ...) make_view(vk, (ViewShape){.format = VK_FORMAT_##__VA_ARGS__})

// It has every usage that its format supports.
VkImage make_image(Context *vk, ViewShape shape);
VkImageView view_of(Context *vk, VkImage image, ViewShape shape);
VkImageView make_view(Context *vk, ViewShape shape);
VkFormatProperties3 format_properties(const Context *vk, VkFormat format);

// Each binding has these flags, and the layout has the flag for update-after-bind pools if they need it.
VkDescriptorSetLayout make_flagged_layout(Context *vk, VkDescriptorBindingFlags flags, uint32_t count,
                                          const VkDescriptorSetLayoutBinding *bindings);
#define FLAGGED_LAYOUT(vk, flags, ...)                                                                       \
    make_flagged_layout(vk, flags, LIST(VkDescriptorSetLayoutBinding, __VA_ARGS__))

// For `count` descriptors of each type, and as many sets, which may be freed.
VkDescriptorPool make_pool(Context *vk, uint32_t count);
// `variable_count` may be NULL.
VkDescriptorSet allocate_set(Context *vk, VkDescriptorPool pool, VkDescriptorSetLayout layout,
                             const uint32_t *variable_count);
// From a pool of its own.
VkDescriptorSet make_set(Context *vk, VkDescriptorSetLayout layout);

// One descriptor. A write reads only the members that its type needs.
typedef struct Write {
    VkDescriptorType type;
    uint32_t binding, element;
    VkBuffer buffer;
    VkDeviceSize offset, range; // a range of zero is VK_WHOLE_SIZE
    VkImageView view;
    VkSampler sampler;
    VkBufferView texels;
} Write;

// WRITE(vk, set, UNIFORM_BUFFER, .binding = 1, .buffer = buffer)
#define WRITE(vk, set, ...) write_descriptor(vk, set, (Write){.type = VK_DESCRIPTOR_TYPE_##__VA_ARGS__})
void write_descriptor(const Context *vk, VkDescriptorSet set, Write write);
// In the context's arena.
VkWriteDescriptorSet *describe_write(Context *vk, VkDescriptorSet set, Write write);
VkDescriptorUpdateTemplate create_template(Context *vk, const VkDescriptorUpdateTemplateCreateInfo *info);
