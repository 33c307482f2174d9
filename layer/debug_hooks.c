// The instance's debugging commands: callbacks, and the list of tools.
#include "layer/hooks.h"

#include <stdio.h>

static VkResult remember(LayerInstance *instance, uint64_t handle, const void *info) {
    if (!callbacks_add(&instance->messenger.callbacks, handle, info))
        report_lack_of_memory(&instance->messenger, "a new debug callback");
    return VK_SUCCESS;
}

#define CALLBACK_HOOKS(Name, Info, info_type)                                                                \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_Create##Name(                                                 \
        VkInstance handle, const Info *info, const VkAllocationCallbacks *allocator, Vk##Name *created) {    \
        LayerInstance *instance = find_instance(handle);                                                     \
        VkResult result = instance->next.Create##Name(handle, info, allocator, created);                     \
        return result == VK_SUCCESS ? remember(instance, HANDLE_BITS(*created), info) : result;              \
    }                                                                                                        \
    static VKAPI_ATTR void VKAPI_CALL hook_Destroy##Name(VkInstance handle, Vk##Name callback,               \
                                                         const VkAllocationCallbacks *allocator) {           \
        LayerInstance *instance = find_instance(handle);                                                     \
        callbacks_remove(&instance->messenger.callbacks, HANDLE_BITS(callback), info_type);                  \
        instance->next.Destroy##Name(handle, callback, allocator);                                           \
    }

CALLBACK_HOOKS(DebugUtilsMessengerEXT, VkDebugUtilsMessengerCreateInfoEXT,
               VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT)
CALLBACK_HOOKS(DebugReportCallbackEXT, VkDebugReportCallbackCreateInfoEXT,
               VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT)

static VkResult list_tools(PFN_vkGetPhysicalDeviceToolProperties next, VkPhysicalDevice physical_device,
                           uint32_t *count, VkPhysicalDeviceToolProperties *tools) {
    if (tools && !*count) return VK_INCOMPLETE;
    uint32_t below = next && tools ? *count - 1 : 0;
    VkResult result = next ? next(physical_device, &below, tools ? tools + 1 : NULL) : VK_SUCCESS;
    if (result < 0) return result;
    *count = below + 1;
    if (!tools) return result;
    snprintf(tools->name, sizeof tools->name, "Tenon");
    snprintf(tools->version, sizeof tools->version, TENON_VERSION);
    snprintf(tools->description, sizeof tools->description, TENON_DESCRIPTION);
    snprintf(tools->layer, sizeof tools->layer, LAYER_NAME);
    tools->purposes = VK_TOOL_PURPOSE_VALIDATION_BIT | VK_TOOL_PURPOSE_DEBUG_REPORTING_BIT_EXT;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetPhysicalDeviceToolProperties(
    VkPhysicalDevice physical_device, uint32_t *count, VkPhysicalDeviceToolProperties *tools) {
    return list_tools(find_instance(physical_device)->next.GetPhysicalDeviceToolProperties, physical_device,
                      count, tools);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetPhysicalDeviceToolPropertiesEXT(
    VkPhysicalDevice physical_device, uint32_t *count, VkPhysicalDeviceToolProperties *tools) {
    return list_tools(find_instance(physical_device)->next.GetPhysicalDeviceToolPropertiesEXT,
                      physical_device, count, tools);
}

const Hook debug_hooks[] = {HOOK(CreateDebugUtilsMessengerEXT),
                            HOOK(DestroyDebugUtilsMessengerEXT),
                            HOOK(CreateDebugReportCallbackEXT),
                            HOOK(DestroyDebugReportCallbackEXT),
                            HOOK(GetPhysicalDeviceToolProperties),
                            HOOK(GetPhysicalDeviceToolPropertiesEXT),
                            {0}};
