// The hooks of device.c that the loader reaches through an instance.
#pragma once

#include <vulkan/vulkan_core.h>

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical_device,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator, VkDevice *created);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle, const char *name);
