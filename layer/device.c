// The life of a device, and the names of its objects.
#include "layer/device.h"

#include "layer/deferred.h"
#include "layer/recording.h"
#include "notices_rules.h"

#include <vulkan/vk_layer.h>

static VkLayerDeviceCreateInfo *find_link(const VkDeviceCreateInfo *info) {
    const VkLayerDeviceCreateInfo *link = (const void *)info;
    do link = find_chained(link->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    while (link && link->function != VK_LAYER_LINK_INFO);
    return (VkLayerDeviceCreateInfo *)link;
}

typedef struct DeviceCreation {
    LayerDevice *device;
    const VkDeviceCreateInfo *info;
} DeviceCreation;

static void describe(void *context) {
    const DeviceCreation *creation = context;
    LayerDevice *device = creation->device;
    Device *description = ARENA_NEW(&device->arena, Device, 1);
    read_device(description, &device->arena, &device->instance->queries, device->physical_device,
                creation->info);
    if (description->unknown_extensions) {
        Findings notes = {.arena = &device->arena};
        send_notice(
            &device->instance->messenger,
            findings_add(&notes, &(Finding){.rule = &rule_device_extension_unknown},
                         "these extensions are newer than Tenon, so their own rules are not checked: %s",
                         description->unknown_extensions));
    }
    Findings unpromised = {.arena = &device->arena};
    attach_device_profiles(description, device->instance->profiles, &unpromised);
    ARRAY_EACH (const Finding *const, notice, unpromised.list)
        send_notice(&device->instance->messenger, *notice);
    device->validator_options = device_validator_options(description);
    device->checks_draws = device->validator_options.reflect_resource_accesses =
        device->instance->settings.check_draws;
    device->description = description;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical_device,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator, VkDevice *created) {
    LayerInstance *instance = find_instance(physical_device);
    VkLayerDeviceCreateInfo *link = find_link(info);
    if (!instance || !link) return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink *below = link->u.pLayerInfo;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)below->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    PFN_vkGetDeviceProcAddr get_next = below->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = below->pNext;
    LayerDevice *device = new_device();
    if (!device) return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = create(physical_device, info, allocator, created);
    if (result != VK_SUCCESS) {
        delete_device(device);
        return result;
    }
    device->handle = *created;
    device->physical_device = physical_device;
    device->instance = instance;
    device->next.GetDeviceProcAddr = get_next;
#define LOAD(Name) device->next.Name = (PFN_vk##Name)get_next(*created, "vk" #Name);
#define LOAD_DRAW(Name, ...) LOAD(Name)
    DEVICE_FUNCTIONS(LOAD)
    RECORDING_FUNCTIONS(LOAD)
    DRAW_COMMANDS(LOAD_DRAW)
#undef LOAD_DRAW
#undef LOAD
    if (!arena_try(&device->arena, describe, &(DeviceCreation){device, info}))
        report_lack_of_memory(&instance->messenger, "the shaders and pipelines of a new device");
    if (device->checks_draws) start_recording_checks();
    publish_device(device);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                                     const VkAllocationCallbacks *allocator) {
    if (!handle) return;
    LayerDevice *device = find_device(handle);
    PFN_vkDestroyDevice destroy = device->next.DestroyDevice;
    forget_deferred_batches(device);
    if (device->checks_draws) stop_recording_checks(device);
    delete_device(device);
    destroy(handle, allocator);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle, const char *name) {
    const LayerDevice *device = handle ? find_device(handle) : NULL;
    PFN_vkVoidFunction next = device ? device->next.GetDeviceProcAddr(handle, name) : NULL;
    PFN_vkVoidFunction hook = next ? find_device_hook(name, device->instance->settings.check_draws) : NULL;
    return hook ? hook : next;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_SetDebugUtilsObjectNameEXT(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info) {
    LayerDevice *device = find_device(handle);
    tracker_set_name(&device->tracker, info->objectType, info->objectHandle, info->pObjectName);
    name_drawn_object(device, info->objectType, info->objectHandle, info->pObjectName);
    return device->next.SetDebugUtilsObjectNameEXT ? device->next.SetDebugUtilsObjectNameEXT(handle, info)
                                                   : VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_DebugMarkerSetObjectNameEXT(VkDevice handle, const VkDebugMarkerObjectNameInfoEXT *info) {
    LayerDevice *device = find_device(handle);
    // The two enumerations agree on every type that is tracked.
    tracker_set_name(&device->tracker, (VkObjectType)info->objectType, info->object, info->pObjectName);
    name_drawn_object(device, (VkObjectType)info->objectType, info->object, info->pObjectName);
    return device->next.DebugMarkerSetObjectNameEXT(handle, info);
}

const Hook device_hooks[] = {HOOK(GetDeviceProcAddr),
                             HOOK(DestroyDevice),
                             HOOK(SetDebugUtilsObjectNameEXT),
                             HOOK(DebugMarkerSetObjectNameEXT),
                             {0}};
