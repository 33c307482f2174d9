#include "tests/layer/cases/setup.h"

#include "base/os.h"

TEST_REGISTRATION {
    os_set_environment("VK_DRIVER_FILES", TEST_DRIVER);
    os_set_environment("VK_LAYER_PATH", COUNTED_PREFIX "/share/vulkan/explicit_layer.d");
    // An installed Tenon would be found first.
    os_set_environment("VK_IMPLICIT_LAYER_PATH", COUNTED_PREFIX);
}

DriverLog *driver_log(Context *vk) {
    return DEVICE_FUNCTION(vk, vkGetDriverLogTEST)(vk->device);
}

CountedHeap *counted_heap(void) {
    void *layer = os_load_library(COUNTED_LAYER);
    return ((GetCountedHeap *)os_library_function(layer, "tenon_counted_heap"))();
}

VkComputePipelineCreateInfo faulty_compute(Context *vk) {
    return compute_info(stage_of(vk, SUMMING), EMPTY_LAYOUT(vk));
}

VkComputePipelineCreateInfo clean_compute(Context *vk) {
    return compute_info(stage_of(vk, SUMMING), SUMS_LAYOUT(vk));
}

VkResult open_by_hand(Context *vk, const void *next) {
    *vk = (Context){.enabled = ""};
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_4};
    VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        next,
        0,
        &application,
        LIST(const char *, TENON_LAYER),
        LIST(const char *, VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_DEBUG_REPORT_EXTENSION_NAME)};
    VkResult result = vkCreateInstance(&info, NULL, &vk->instance);
    if (result != VK_SUCCESS) return result;
    vkEnumeratePhysicalDevices(vk->instance, &(uint32_t){1}, &vk->physical_device);
    return open_device_by_hand(vk, NULL);
}

VkResult open_device_by_hand(Context *vk, const char *extension) {
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = LIST(float, 1)};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,       NULL,      0, 1, &queue,
                                 .enabledExtensionCount = extension != NULL, &extension};
    return vkCreateDevice(vk->physical_device, &device, NULL, &vk->device);
}
