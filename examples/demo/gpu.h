// A Vulkan 1.3 device under Tenon.
#pragma once

#include <vulkan/vulkan_core.h>

typedef struct Gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
    unsigned error_count, warning_count;
} Gpu;

// Ends the program unless the call succeeds.
#define MUST(call) must_succeed(call, #call)
void must_succeed(VkResult result, const char *call);

// Prints and counts the layer's messages from now on, so `gpu` must not move.
void open_gpu(Gpu *gpu);
void close_gpu(Gpu *gpu);
VkDeviceMemory allocate(const Gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags properties);
// Messages then use the name.
void name_object(const Gpu *gpu, VkObjectType type, uint64_t handle, const char *name);
