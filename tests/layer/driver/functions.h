// How the driver's two halves offer their commands.
#pragma once

#include "base/common.h"
#include "tests/layer/driver/driver.h"

#include <string.h>
#include <vulkan/vk_icd.h>

typedef struct DriverFunction {
    const char *name;
    PFN_vkVoidFunction function;
} DriverFunction;

#define OFFER(Name, function)                                                                                \
    { "vk" #Name, (PFN_vkVoidFunction)function }

static inline PFN_vkVoidFunction find_function(const DriverFunction *functions, size_t count,
                                               const char *name) {
    EACH (const DriverFunction, offered, functions, count)
        if (strcmp(offered->name, name) == 0) return offered->function;
    return NULL;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkDevice *created);
PFN_vkVoidFunction get_device_function(VkDevice device, const char *name);
// For a command that must exist, and that no test calls or looks at.
VkResult do_nothing(void);
VkResult hand_out(VkDevice device, uint32_t count, uint64_t *created);
VkResult create_object(VkDevice device, const void *info, const VkAllocationCallbacks *allocator,
                       uint64_t *created);
PFN_vkVoidFunction find_recording_function(const char *name);
