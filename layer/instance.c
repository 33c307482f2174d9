// Joining the loader's chain, and the life of an instance.
#include "layer/cross_check.h"
#include "layer/device.h"
#include "layer/hooks.h"
#include "layer/settings_sources.h"

#include <vulkan/vk_layer.h>

static VkLayerInstanceCreateInfo *find_link(const VkInstanceCreateInfo *info) {
    const VkLayerInstanceCreateInfo *link = (const void *)info;
    do link = find_chained(link->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    while (link && link->function != VK_LAYER_LINK_INFO);
    return (VkLayerInstanceCreateInfo *)link;
}

typedef struct Configuration {
    LayerInstance *instance;
    const VkInstanceCreateInfo *info;
    Findings problems;
} Configuration;

static void read_configuration(void *context) {
    Configuration *configuration = context;
    LayerInstance *instance = configuration->instance;
    load_settings(&instance->settings, &configuration->problems, configuration->info);
    instance->profiles = load_instance_profiles(&instance->settings, &configuration->problems);
    if (instance->settings.cross_check)
        instance->spirv_tools =
            load_spirv_tools(instance->settings.cross_check_library, &configuration->problems);
}

// Callbacks in the create info hear what is said now, and nothing later.
static void configure(LayerInstance *instance, const VkInstanceCreateInfo *info) {
    Messenger *messenger = &instance->messenger;
    bool has_memory = true;
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext)
        if (link->sType == VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT ||
            link->sType == VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT)
            has_memory &= callbacks_add(&messenger->callbacks, 0, link);
    instance->settings = default_settings();
    Configuration configuration = {instance, info, {.arena = &instance->arena}};
    has_memory &= arena_try(&instance->arena, read_configuration, &configuration);
    messenger_open(messenger, &instance->settings);
    if (!has_memory) report_lack_of_memory(messenger, "the settings of a new instance");
    ARRAY_EACH (const Finding *const, problem, configuration.problems.list) send_notice(messenger, *problem);
    callbacks_clear(&messenger->callbacks);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkInstance *created) {
    VkLayerInstanceCreateInfo *link = find_link(info);
    if (!link) return VK_ERROR_INITIALIZATION_FAILED;
    PFN_vkGetInstanceProcAddr get_next = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    os_guard_locks_across_fork();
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
    instance->queries = load_device_queries(*created, get_next, info);
    configure(instance, info);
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
    hook = next ? find_device_hook(name, instance->settings.check_draws) : NULL;
    return hook ? hook : next;
}

const Hook instance_hooks[] = {
    HOOK(GetInstanceProcAddr), HOOK(CreateInstance), HOOK(DestroyInstance), HOOK(CreateDevice), {0}};

ENTRY_OF_LIBRARY VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *negotiation) {
    if (negotiation->loaderLayerInterfaceVersion < 2) return VK_ERROR_INITIALIZATION_FAILED;
    negotiation->loaderLayerInterfaceVersion = 2;
    negotiation->pfnGetInstanceProcAddr = hook_GetInstanceProcAddr;
    negotiation->pfnGetDeviceProcAddr = hook_GetDeviceProcAddr;
    negotiation->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
