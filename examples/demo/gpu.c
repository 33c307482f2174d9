#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LAYER_NAME "VK_LAYER_TENON_validation"
#define INSTANCE_FUNCTION(name) ((PFN_##name)vkGetInstanceProcAddr(gpu->instance, #name))

_Noreturn static void give_up(const char *reason) {
    fprintf(stderr, "tenon-demo: %s\n", reason);
    exit(2);
}

void must_succeed(VkResult result, const char *call) {
    if (result == VK_SUCCESS) return;
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        give_up("the loader cannot find " LAYER_NAME "; run ./dev demo");
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) give_up("the loader finds no Vulkan driver; run ./dev demo");
    fprintf(stderr, "tenon-demo: %.*s failed with %d\n", (int)strcspn(call, "("), call, result);
    exit(2);
}

// Returning VK_TRUE keeps the faulty call from the driver, which might crash on it.
static VkBool32 VKAPI_PTR print_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                        VkDebugUtilsMessageTypeFlagsEXT types,
                                        const VkDebugUtilsMessengerCallbackDataEXT *data, void *context) {
    (void)types;
    Gpu *gpu = context;
    VkBool32 is_error = severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    ++*(is_error ? &gpu->error_count : &gpu->warning_count);
    printf("%s\n\n", data->pMessage);
    return is_error;
}

static void create_instance(Gpu *gpu) {
    VkInstanceCreateInfo instance = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo =
            &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = (const char *[]){LAYER_NAME},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    MUST(vkCreateInstance(&instance, NULL, &gpu->instance));
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = print_message,
        .pUserData = gpu,
    };
    MUST(INSTANCE_FUNCTION(vkCreateDebugUtilsMessengerEXT)(gpu->instance, &messenger, NULL, &gpu->messenger));
}

static void choose_device(Gpu *gpu) {
    enum { CAPACITY = 16 };
    VkPhysicalDevice devices[CAPACITY];
    uint32_t device_count = CAPACITY;
    if (vkEnumeratePhysicalDevices(gpu->instance, &device_count, devices) < 0) device_count = 0;
    for (uint32_t i = 0; i < device_count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        VkQueueFamilyProperties families[CAPACITY];
        uint32_t family_count = CAPACITY;
        vkGetPhysicalDeviceQueueFamilyProperties(devices[i], &family_count, families);
        for (uint32_t family = 0; family < family_count; family++) {
            if (properties.apiVersion < VK_API_VERSION_1_3 ||
                !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
                continue;
            gpu->physical_device = devices[i];
            gpu->queue_family = family;
            printf("%s on %s\n", LAYER_NAME, properties.deviceName);
            return;
        }
    }
    give_up("no device can draw with Vulkan 1.3");
}

void open_gpu(Gpu *gpu) {
    create_instance(gpu);
    choose_device(gpu);
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = gpu->queue_family, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkPhysicalDeviceVulkan13Features features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                 .dynamicRendering = VK_TRUE};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    MUST(vkCreateDevice(gpu->physical_device, &device, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &gpu->queue);
}

void close_gpu(Gpu *gpu) {
    vkDestroyDevice(gpu->device, NULL);
    INSTANCE_FUNCTION(vkDestroyDebugUtilsMessengerEXT)(gpu->instance, gpu->messenger, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

VkDeviceMemory allocate(const Gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties available;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical_device, &available);
    for (uint32_t type = 0; type < available.memoryTypeCount; type++) {
        if (!(needs.memoryTypeBits >> type & 1) || properties & ~available.memoryTypes[type].propertyFlags)
            continue;
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
        VkDeviceMemory memory;
        MUST(vkAllocateMemory(gpu->device, &info, NULL, &memory));
        return memory;
    }
    give_up("the device has no suitable memory");
}

void name_object(const Gpu *gpu, VkObjectType type, uint64_t handle, const char *name) {
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL, type,
                                          handle, name};
    MUST(INSTANCE_FUNCTION(vkSetDebugUtilsObjectNameEXT)(gpu->device, &info));
}
