// Android's loader reads no manifest and does not negotiate. It asks the library through the functions of
// "Layer Interface Version 0" in the loader's documentation.
#include "layer/settings.h"

#include <vulkan/vk_layer.h>

// The debug extensions are not among them: the layer only listens in on those, and needs them from below.
static const VkExtensionProperties instance_extension = {
    .extensionName = VK_EXT_LAYER_SETTINGS_EXTENSION_NAME, .specVersion = VK_EXT_LAYER_SETTINGS_SPEC_VERSION};
static const VkExtensionProperties device_extension = {.extensionName = VK_EXT_TOOLING_INFO_EXTENSION_NAME,
                                                       .specVersion = VK_EXT_TOOLING_INFO_SPEC_VERSION};

static VkResult list_one(const void *item, size_t size, uint32_t *count, void *items) {
    if (items && !*count) return VK_INCOMPLETE;
    *count = 1;
    if (items) memcpy(items, item, size);
    return VK_SUCCESS;
}

static VkResult list_extension(const VkExtensionProperties *extension, const char *layer, uint32_t *count,
                               VkExtensionProperties *items) {
    if (!layer || strcmp(layer, LAYER_NAME) != 0) return VK_ERROR_LAYER_NOT_PRESENT;
    return list_one(extension, sizeof *extension, count, items);
}

static VkNegotiateLayerInterface negotiated(void) {
    VkNegotiateLayerInterface negotiation = {.sType = LAYER_NEGOTIATE_INTERFACE_STRUCT,
                                             .loaderLayerInterfaceVersion = 2};
    vkNegotiateLoaderLayerInterfaceVersion(&negotiation);
    return negotiation;
}

ENTRY_OF_LIBRARY VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateInstanceLayerProperties(uint32_t *count,
                                                                                   VkLayerProperties *items) {
    static const VkLayerProperties layer = {.layerName = LAYER_NAME,
                                            .specVersion = VK_HEADER_VERSION_COMPLETE,
                                            .implementationVersion = 1,
                                            .description = TENON_DESCRIPTION};
    return list_one(&layer, sizeof layer, count, items);
}

ENTRY_OF_LIBRARY VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateDeviceLayerProperties(VkPhysicalDevice none,
                                                                                 uint32_t *count,
                                                                                 VkLayerProperties *items) {
    (void)none;
    return vkEnumerateInstanceLayerProperties(count, items);
}

ENTRY_OF_LIBRARY VKAPI_ATTR VkResult VKAPI_CALL
vkEnumerateInstanceExtensionProperties(const char *layer, uint32_t *count, VkExtensionProperties *items) {
    return list_extension(&instance_extension, layer, count, items);
}

ENTRY_OF_LIBRARY VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateDeviceExtensionProperties(
    VkPhysicalDevice none, const char *layer, uint32_t *count, VkExtensionProperties *items) {
    (void)none;
    return list_extension(&device_extension, layer, count, items);
}

ENTRY_OF_LIBRARY VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetInstanceProcAddr(VkInstance instance,
                                                                                const char *name) {
    return negotiated().pfnGetInstanceProcAddr(instance, name);
}

ENTRY_OF_LIBRARY VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetDeviceProcAddr(VkDevice device,
                                                                              const char *name) {
    return negotiated().pfnGetDeviceProcAddr(device, name);
}
