// How a file intercepts commands. It ends with a list of its hooks, which hooks.c names:
//
//     CREATE_HOOK(CreateSampler, VkSamplerCreateInfo, VkSampler, VK_OBJECT_TYPE_SAMPLER, check_sampler)
//     DESTROY_HOOK(DestroySampler, VkSampler, VK_OBJECT_TYPE_SAMPLER)
//     const Hook sampler_hooks[] = {HOOK(CreateSampler), HOOK(DestroySampler), {0}};
#pragma once

#include "layer/check.h"

typedef struct Hook {
    const char *name;
    PFN_vkVoidFunction function;
} Hook;

#define HOOK(Name)                                                                                           \
    { "vk" #Name, (PFN_vkVoidFunction)hook_##Name }

// NULL for a command that the layer leaves alone.
PFN_vkVoidFunction find_instance_hook(const char *name);
PFN_vkVoidFunction find_device_hook(const char *name, bool checks_draws);

// Tracks the new object, or nulls its handle if the call was withheld. Returns `result`.
VkResult finish_creation(LayerDevice *device, Outcome outcome, VkResult result, VkObjectType type,
                         void *created);

#define CREATE_HOOK(Name, Info, Handle, object_type, check_function)                                         \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_##Name(                                                       \
        VkDevice handle, const Info *info, const VkAllocationCallbacks *allocator, Handle *created) {        \
        LayerDevice *device = find_device(handle);                                                           \
        Outcome outcome = {0};                                                                               \
        run_check(device, "vk" #Name, ABSENT, check_function, info, &outcome);                               \
        VkResult result = outcome.is_withheld ? VK_ERROR_VALIDATION_FAILED_EXT                               \
                                              : device->next.Name(handle, info, allocator, created);         \
        return finish_creation(device, outcome, result, object_type, created);                               \
    }

// The handle is forgotten first, because another thread may be given the same value at once.
#define DESTROY_HOOK(Name, Handle, object_type)                                                              \
    static VKAPI_ATTR void VKAPI_CALL hook_##Name(VkDevice handle, Handle object,                            \
                                                  const VkAllocationCallbacks *allocator) {                  \
        LayerDevice *device = find_device(handle);                                                           \
        tracker_remove(&device->tracker, object_type, HANDLE_BITS(object));                                  \
        device->next.Name(handle, object, allocator);                                                        \
    }
