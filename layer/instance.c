// Joining the loader's chain, and the life of an instance.
#include "layer/device.h"
#include "layer/hooks.h"

#include <vulkan/vk_layer.h>

static VkLayerInstanceCreateInfo *find_link(const VkInstanceCreateInfo *info) {
    const VkLayerInstanceCreateInfo *link = (const void *)info;
    do link = find_chained(link->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    while (link && link->function != VK_LAYER_LINK_INFO);
    return (VkLayerInstanceCreateInfo *)link;
}

static void read_instance_info(LayerInstance *instance, const VkInstanceCreateInfo *info) {
    instance->api_version =
        MAX(VK_API_VERSION_1_0, info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0);
    EACH (const char *const, name, info->ppEnabledExtensionNames, info->enabledExtensionCount)
        if (strcmp(*name, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME) == 0)
            instance->enables_properties2 = true;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkInstance *created) {
    VkLayerInstanceCreateInfo *link = find_link(info);
    if (!link) return VK_ERROR_INITIALIZATION_FAILED;
    PFN_vkGetInstanceProcAddr get_next = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    LayerInstance *instance = new_instance();
    if (!instance) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = ((PFN_vkCreateInstance)get_next(NULL, "vkCreateInstance"))(info, allocator, created);
    if (result != VK_SUCCESS) {
        delete_instance(instance);
        return result;
    }
    instance->handle = *created;
    // Older loaders answer a later query with this layer's own hooks.
    instance->next.GetInstanceProcAddr = get_next;
#define LOAD(Name) instance->next.Name = (PFN_vk##Name)get_next(*created, "vk" #Name);
    INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    read_instance_info(instance, info);
    publish_instance(instance);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                       const VkAllocationCallbacks *allocator) {
    if (!handle) return;
    LayerInstance *instance = find_instance(handle);
    PFN_vkDestroyInstance destroy = instance->next.DestroyInstance;
    delete_instance(instance);
    destroy(handle, allocator);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetInstanceProcAddr(VkInstance handle,
                                                                         const char *name) {
    PFN_vkVoidFunction hook = find_instance_hook(name);
    if (hook) return hook;
    const LayerInstance *instance = handle ? find_instance(handle) : NULL;
    PFN_vkVoidFunction next = instance ? instance->next.GetInstanceProcAddr(handle, name) : NULL;
    hook = next ? find_device_hook(name) : NULL;
    return hook ? hook : next;
}

const Hook instance_hooks[] = {
    HOOK(GetInstanceProcAddr), HOOK(CreateInstance), HOOK(DestroyInstance), HOOK(CreateDevice), {0}};

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
    if (interface->loaderLayerInterfaceVersion < 2) return VK_ERROR_INITIALIZATION_FAILED;
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = hook_GetInstanceProcAddr;
    interface->pfnGetDeviceProcAddr = hook_GetDeviceProcAddr;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
