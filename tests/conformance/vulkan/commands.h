// Command buffers, and the state that a valid draw needs. The context owns their pools.
#pragma once

#include "tests/conformance/vulkan/resources.h"

// Its command buffers can be reset one by one.
VkCommandPool make_command_pool(Context *vk);
VkCommandBuffer allocate_commands(const Context *vk, VkCommandPool pool, VkCommandBufferLevel level);
// Resets and begins a primary command buffer.
void restart_commands(VkCommandBuffer commands);
// A new primary one that has begun.
VkCommandBuffer begin_commands(Context *vk);
// A new secondary one that has begun, outside any render pass.
VkCommandBuffer begin_secondary(Context *vk);

// Dynamic rendering to one colour attachment; that of default_graphics is R8G8B8A8_UNORM.
void begin_rendering_to(VkCommandBuffer commands, VkImageView view);
// A new primary command buffer that is inside such a rendering.
VkCommandBuffer begin_drawing(Context *vk);

// Binds these, which may be null, and null to every other graphics stage that the device has.
void bind_shader_objects(const Context *vk, VkCommandBuffer commands, VkShaderEXT vertex,
                         VkShaderEXT fragment);
// All the state that shader objects need, as default_graphics has it.
void set_default_state(const Context *vk, VkCommandBuffer commands);

// Submits a command buffer that has ended, and waits.
VkResult submit_commands(const Context *vk, VkCommandBuffer commands);
void begin_label(const Context *vk, VkCommandBuffer commands, const char *text);
