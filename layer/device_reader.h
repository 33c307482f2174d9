// Describes a logical device from its create info and from what the driver reports.
#pragma once

#include "interface_match/device/device.h"

// The next layer's queries. One that the instance may not use is NULL.
typedef struct DeviceQueries {
    uint32_t api_version; // the application's
    PFN_vkGetPhysicalDeviceProperties properties;
    PFN_vkGetPhysicalDeviceProperties2 properties2;
    PFN_vkGetPhysicalDeviceQueueFamilyProperties queue_families;
    PFN_vkEnumerateDeviceExtensionProperties extensions;
    PFN_vkGetPhysicalDeviceFormatProperties format;
    PFN_vkGetPhysicalDeviceFormatProperties2 format2;
    PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR cooperative_matrices;
    PFN_vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV flexible_matrices;
    PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesNV cooperative_matrices_nv;
    PFN_vkGetPhysicalDeviceCooperativeVectorPropertiesNV cooperative_vectors;
    bool has_properties2_extension;
} DeviceQueries;

// Call it right after the next layer has created the instance: older loaders answer differently later.
DeviceQueries load_device_queries(VkInstance instance, PFN_vkGetInstanceProcAddr next,
                                  const VkInstanceCreateInfo *info);

// Call it under arena_try on `keep`, which must live as long as `device`.
void read_device(Device *device, Arena *keep, const DeviceQueries *queries, VkPhysicalDevice physical,
                 const VkDeviceCreateInfo *info);
