// Instances and physical devices.
#include "interface_match/device/tables.h"
#include "tests/layer/driver/functions.h"

#include <stdio.h>
#include <stdlib.h>

struct VkPhysicalDevice_T {
    VK_LOADER_DATA loader;
    const char *name;
    VkQueueFlags queue_flags;
};

struct VkInstance_T {
    VK_LOADER_DATA loader;
    struct VkPhysicalDevice_T devices[2];
};

// The first half of the usual two calls. Afterwards `*count` is the number of items to write, if any.
static VkResult count_items(uint32_t total, uint32_t *count, const void *items) {
    *count = items ? MIN(*count, total) : total;
    return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult get_version(uint32_t *version) {
    *version = VK_HEADER_VERSION_COMPLETE;
    return VK_SUCCESS;
}

static VkResult list_instance_extensions(const char *layer, uint32_t *count, VkExtensionProperties *items) {
    VkResult result = count_items(1, count, items);
    if (items && *count)
        *items = (VkExtensionProperties){VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME, 2};
    return result;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *created) {
    *created = malloc(sizeof **created);
    if (!*created) return VK_ERROR_OUT_OF_HOST_MEMORY;
    **created = (struct VkInstance_T){
        {ICD_LOADER_MAGIC},
        {{{ICD_LOADER_MAGIC}, "Tenon test driver", VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT},
         {{ICD_LOADER_MAGIC}, TRANSFER_DEVICE, VK_QUEUE_TRANSFER_BIT}}};
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance instance, const VkAllocationCallbacks *allocator) {
    free(instance);
}

static VkResult list_devices(VkInstance instance, uint32_t *count, VkPhysicalDevice *items) {
    VkResult result = count_items(COUNT_OF(instance->devices), count, items);
    for (uint32_t i = 0; items && i < *count; i++) items[i] = &instance->devices[i];
    return result;
}

static VkResult list_device_extensions(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                       VkExtensionProperties *items) {
    VkResult result = count_items(vulkan_extension_count + 1, count, items);
    for (uint32_t i = 0; items && i < *count; i++) {
        items[i].specVersion = 1;
        snprintf(items[i].extensionName, sizeof items[i].extensionName, "%s",
                 i ? vulkan_extensions[i - 1].name : FUTURE_EXTENSION);
    }
    return result;
}

static void list_queue_families(VkPhysicalDevice physical, uint32_t *count, VkQueueFamilyProperties *items) {
    count_items(1, count, items);
    if (items && *count) *items = (VkQueueFamilyProperties){physical->queue_flags, 1};
}

static VkResult list_nothing(VkPhysicalDevice physical, uint32_t *count, void *items) {
    return count_items(0, count, items);
}

static VkResult list_no_counters(VkPhysicalDevice physical, uint32_t family, uint32_t *count, void *counters,
                                 void *descriptions) {
    return count_items(0, count, counters);
}

static void enable_all(const ChainedStruct *layout, void *features) {
    EACH (const ChainedMember, member, feature_members + layout->first_member, layout->member_count)
        *(VkBool32 *)((char *)features + member->offset) = VK_TRUE;
}

static void get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *features) {
    enable_all(&feature_structs[0], features);
}

static void get_features2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *features) {
    get_features(physical, &features->features);
    for (VkBaseOutStructure *link = features->pNext; link; link = link->pNext)
        EACH (const ChainedStruct, layout, feature_structs + 1, feature_struct_count - 1)
            if (layout->type == link->sType) enable_all(layout, link);
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties) {
    *properties = (VkPhysicalDeviceProperties){
        VK_HEADER_VERSION_COMPLETE, .deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU, .limits = unlimited_limits};
    properties->limits.maxSamplerAllocationCount = DRIVER_SAMPLERS;
    // The Khronos layer, which the benchmark runs here, checks viewports.
    properties->limits.viewportBoundsRange[0] = INT16_MIN;
    properties->limits.viewportBoundsRange[1] = INT16_MAX;
    snprintf(properties->deviceName, sizeof properties->deviceName, "%s", physical->name);
}

static void get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties) {
    get_properties(physical, &properties->properties);
    DeviceProperties values = unlimited_properties;
    values.minSubgroupSize = DRIVER_MIN_SUBGROUP_SIZE;
    values.subgroupSize = DRIVER_SUBGROUP_SIZE;
    values.maxSubgroupSize = DRIVER_MAX_SUBGROUP_SIZE;
    values.maxComputeWorkgroupSubgroups = DRIVER_WORKGROUP_SUBGROUPS;
    values.maxDescriptorSetSubsampledSamplers = DRIVER_SUBSAMPLED_SAMPLERS;
    values.requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
    values.maxMultiviewViewCount = 32; // the Khronos layer, which the benchmark runs here, reads it as signed
    for (VkBaseOutStructure *link = properties->pNext; link; link = link->pNext)
        EACH (const ChainedStruct, layout, property_structs, property_struct_count)
            EACH (const ChainedMember, member, property_members + layout->first_member,
                  layout->type == link->sType ? layout->member_count : 0)
                memcpy((char *)link + member->offset, (const char *)&values + member->merged_offset,
                       member->size);
}

// Two formats can only be sampled and stored, so that there is something to lack.
static VkFormatFeatureFlags2 features_of(VkFormat format) {
    bool is_poor = format == VK_FORMAT_R16G16_UINT || format == VK_FORMAT_R8G8_SNORM;
    return is_poor ? VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT |
                         VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT
                   : INT64_MAX;
}

static void get_format(VkPhysicalDevice physical, VkFormat format, VkFormatProperties *properties) {
    VkFormatFeatureFlags features = features_of(format) & INT32_MAX;
    *properties = (VkFormatProperties){features, features, features};
}

static void get_format2(VkPhysicalDevice physical, VkFormat format, VkFormatProperties2 *properties) {
    get_format(physical, format, &properties->formatProperties);
    VkFormatFeatureFlags2 features = features_of(format);
    for (VkBaseOutStructure *link = properties->pNext; link; link = link->pNext)
        if (link->sType == VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)
            *(VkFormatProperties3 *)link =
                (VkFormatProperties3){link->sType, link->pNext, features, features, features};
}

static void get_memory(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *properties) {
    *properties =
        (VkPhysicalDeviceMemoryProperties){1, {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT}}, 1, {{UINT32_MAX}}};
}

static VkResult get_image_format(VkPhysicalDevice physical, VkFormat format, VkImageType type,
                                 VkImageTiling tiling, VkImageUsageFlags usage, VkImageCreateFlags flags,
                                 VkImageFormatProperties *properties) {
    *properties =
        (VkImageFormatProperties){{4096, 4096, 4096}, 13, 256, 2 * VK_SAMPLE_COUNT_64_BIT - 1, UINT32_MAX};
    return VK_SUCCESS;
}

static const DriverFunction functions[] = {
    OFFER(EnumerateInstanceVersion, get_version),
    OFFER(EnumerateInstanceExtensionProperties, list_instance_extensions),
    OFFER(CreateInstance, create_instance),
    OFFER(DestroyInstance, destroy_instance),
    OFFER(EnumeratePhysicalDevices, list_devices),
    OFFER(EnumerateDeviceExtensionProperties, list_device_extensions),
    OFFER(GetPhysicalDeviceQueueFamilyProperties, list_queue_families),
    OFFER(GetPhysicalDeviceFeatures, get_features),
    OFFER(GetPhysicalDeviceFeatures2, get_features2),
    OFFER(GetPhysicalDeviceFeatures2KHR, get_features2),
    OFFER(GetPhysicalDeviceProperties, get_properties),
    OFFER(GetPhysicalDeviceProperties2, get_properties2),
    OFFER(GetPhysicalDeviceProperties2KHR, get_properties2),
    OFFER(GetPhysicalDeviceFormatProperties, get_format),
    OFFER(GetPhysicalDeviceFormatProperties2, get_format2),
    OFFER(GetPhysicalDeviceFormatProperties2KHR, get_format2),
    OFFER(GetPhysicalDeviceToolProperties, list_nothing),
    OFFER(GetPhysicalDeviceToolPropertiesEXT, list_nothing),
    OFFER(GetPhysicalDeviceCooperativeMatrixPropertiesKHR, list_nothing),
    OFFER(GetPhysicalDeviceCooperativeMatrixPropertiesNV, list_nothing),
    OFFER(GetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV, list_nothing),
    OFFER(GetPhysicalDeviceCooperativeVectorPropertiesNV, list_nothing),
    OFFER(EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR, list_no_counters),
    OFFER(GetPhysicalDeviceMemoryProperties, get_memory),
    OFFER(GetPhysicalDeviceImageFormatProperties, get_image_format),
    OFFER(GetPhysicalDeviceSparseImageFormatProperties, do_nothing),
    OFFER(CreateDevice, create_device),
    OFFER(GetDeviceProcAddr, get_device_function),
};

ENTRY_OF_LIBRARY PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    return find_function(functions, COUNT_OF(functions), name);
}

ENTRY_OF_LIBRARY PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    return strstr(name, "PhysicalDevice") ? vk_icdGetInstanceProcAddr(instance, name) : NULL;
}

ENTRY_OF_LIBRARY VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    *version = MIN(*version, 5);
    return VK_SUCCESS;
}
