#include "tests/conformance/vulkan/context.h"

#include "base/os.h"
#include "tests/conformance/vulkan/features.h"

#include <stdlib.h>

static OsLock message_lock;

void chain(void *parent, void *structure) {
    // As bytes, because the structures are not really of one type.
    size_t next = offsetof(VkBaseOutStructure, pNext);
    memcpy((char *)structure + next, (char *)parent + next, sizeof(void *));
    memcpy((char *)parent + next, &structure, sizeof(void *));
}

static VkBool32 VKAPI_PTR record_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                         VkDebugUtilsMessageTypeFlagsEXT types,
                                         const VkDebugUtilsMessengerCallbackDataEXT *data, void *context) {
    Context *vk = context;
    const char *id = data->pMessageIdName ? data->pMessageIdName : "";
    bool is_chatter = types == VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT && !strstr(id, "TENON-");
    if (is_chatter || !vk->device) return VK_FALSE;
    os_lock(&message_lock);
    VkDebugUtilsObjectNameInfoEXT *objects = ARENA_COPY(&vk->arena, data->pObjects, data->objectCount);
    EACH (VkDebugUtilsObjectNameInfoEXT, object, objects, data->objectCount)
        if (object->pObjectName) object->pObjectName = arena_string(&vk->arena, object->pObjectName);
    ARRAY_PUSH(&vk->arena, vk->messages,
               (Message){severity, arena_string(&vk->arena, id), arena_string(&vk->arena, data->pMessage),
                         data->objectCount, objects});
    os_unlock(&message_lock);
    return severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT && !vk->lets_errors_through;
}

// Lets the loader find the layer of the prefix that this program lies in.
static void offer_own_layer(Arena *arena) {
    const char *folder = os_program_directory(arena), *others = os_environment("VK_ADD_LAYER_PATH");
    const char *manifests = arena_printf(arena, "%s/../share/vulkan/explicit_layer.d", folder ? folder : ".");
    if (!os_is_directory(manifests) || (others && strstr(others, manifests))) return;
    os_set_environment("VK_ADD_LAYER_PATH",
                       others ? arena_printf(arena, "%s" OS_LIST_SEPARATOR "%s", others, manifests)
                              : manifests);
}

static VkLayerSettingsCreateInfoEXT layer_settings(Arena *arena, const char *layer, Words needs) {
    static const uint32_t zero = 0;
    ARRAY(VkLayerSettingEXT) list = {0};
    ARRAY_EACH (char *, need, needs) {
        char *key = arena_string(arena, *need), *value = strchr(key, '=');
        if (!value) continue;
        *value++ = '\0';
        ARRAY_PUSH(arena, list,
                   (VkLayerSettingEXT){layer, key, VK_LAYER_SETTING_TYPE_STRING_EXT, 1,
                                       ARENA_COPY(arena, &value, 1)});
    }
    // What a case is told must not depend on the cases or the runs before it.
    ARRAY_PUSH(
        arena, list,
        (VkLayerSettingEXT){layer, "duplicate_message_limit", VK_LAYER_SETTING_TYPE_UINT32_EXT, 1, &zero});
    if (strcmp(layer, KHRONOS_LAYER) == 0)
        ARRAY_PUSH(
            arena, list,
            (VkLayerSettingEXT){layer, "check_shaders_caching", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &zero});
    return (VkLayerSettingsCreateInfoEXT){VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, NULL, list.count,
                                          list.items};
}

static const char *create_instance(Context *vk, const char *layer, Words needs) {
    offer_own_layer(&vk->arena);
    VkLayerSettingsCreateInfoEXT settings = layer_settings(&vk->arena, layer ? layer : "", needs);
    VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = layer ? &settings : NULL,
        .pApplicationInfo =
            &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = vk->api_version},
        .enabledLayerCount = layer != NULL,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = LIST(const char *, VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                      VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME),
    };
    VkResult result = vkCreateInstance(&info, NULL, &vk->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return arena_printf(&vk->lasting, "the loader cannot find %s", layer);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) return "the loader finds no Vulkan driver";
    if (result != VK_SUCCESS) return arena_printf(&vk->lasting, "vkCreateInstance failed with %d", result);
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = record_message,
        .pUserData = vk,
    };
    INSTANCE_FUNCTION(vk, vkCreateDebugUtilsMessengerEXT)(vk->instance, &messenger, NULL, &vk->messenger);
    return NULL;
}

static const char *select_device(Context *vk, const char *wanted) {
    uint32_t count = 0;
    vkEnumeratePhysicalDevices(vk->instance, &count, NULL);
    VkPhysicalDevice *devices = ARENA_NEW(&vk->arena, VkPhysicalDevice, count);
    vkEnumeratePhysicalDevices(vk->instance, &count, devices);
    char *end = NULL;
    unsigned long index = strtoul(wanted, &end, 10);
    bool is_index = !*end && index < 100; // a larger number is a model's
    Text choices = {.arena = &vk->lasting};
    for (uint32_t i = 0; i < count; i++) {
        vk->physical_device = devices[i];
        vkGetPhysicalDeviceProperties(devices[i], &vk->properties);
        if (is_index ? i == index : strstr(vk->properties.deviceName, wanted) != NULL) return NULL;
        text_printf(&choices, "\n  %u: %s", i, vk->properties.deviceName);
    }
    if (!count) return "the loader finds no Vulkan device";
    return arena_printf(&vk->lasting, "no device is \"%s\"; there are:%s", printable(&vk->arena, wanted),
                        text_string(&choices));
}

static const char *create_device(Context *vk, const char *needs, Words words) {
    VkDeviceCreateInfo info = {
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = LIST(VkDeviceQueueCreateInfo, {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                               .queueCount = LIST(float, 1)}),
    };
    choose_features(vk, needs, &info);
    ARRAY_EACH (char *, need, words)
        if (!strpbrk(*need, "-=") && !context_has(vk, *need))
            return arena_printf(&vk->lasting, "the device lacks %s", *need);
    VkDevice device = VK_NULL_HANDLE;
    VkResult result = vkCreateDevice(vk->physical_device, &info, NULL, &device);
    if (result != VK_SUCCESS) return arena_printf(&vk->lasting, "vkCreateDevice failed with %d", result);
    vk->device = device;
    return NULL;
}

const char *context_open(Context *vk, const ContextOptions *options) {
    *vk = (Context){.api_version = VK_API_VERSION_1_4, .enabled = ""};
    const char *needs = options->needs ? options->needs : "";
    Words words = split_words(&vk->arena, needs, " ");
    uint32_t lowest = VK_API_VERSION_1_3;
    ARRAY_EACH (char *, word, words)
        if (strncmp(*word, "1.", 2) == 0)
            lowest = vk->api_version = VK_MAKE_API_VERSION(0, 1, strtoul(*word + 2, NULL, 10), 0);
    const char *problem = create_instance(vk, options->layer, words);
    if (!problem) problem = select_device(vk, options->device ? options->device : "");
    if (problem) return problem;
    if (vk->properties.apiVersion < lowest)
        return arena_printf(&vk->lasting, "the device lacks Vulkan 1.%u", VK_API_VERSION_MINOR(lowest));
    vk->api_version = MIN(vk->api_version, vk->properties.apiVersion);
    return create_device(vk, needs, words);
}

static void destroy_owned(Context *vk, OwnedObject *object) {
#define DESTROY_AS(TYPE, Type, function)                                                                     \
    case VK_OBJECT_TYPE_##TYPE: DEVICE_FUNCTION(vk, function)(vk->device, (Type)object->handle, NULL); break
    switch (object->handle ? object->type : VK_OBJECT_TYPE_UNKNOWN) {
        DESTROY_AS(SHADER_MODULE, VkShaderModule, vkDestroyShaderModule);
        DESTROY_AS(SHADER_EXT, VkShaderEXT, vkDestroyShaderEXT);
        DESTROY_AS(SAMPLER, VkSampler, vkDestroySampler);
        DESTROY_AS(SAMPLER_YCBCR_CONVERSION, VkSamplerYcbcrConversion, vkDestroySamplerYcbcrConversion);
        DESTROY_AS(DESCRIPTOR_SET_LAYOUT, VkDescriptorSetLayout, vkDestroyDescriptorSetLayout);
        DESTROY_AS(PIPELINE_LAYOUT, VkPipelineLayout, vkDestroyPipelineLayout);
        DESTROY_AS(RENDER_PASS, VkRenderPass, vkDestroyRenderPass);
        DESTROY_AS(PIPELINE, VkPipeline, vkDestroyPipeline);
        DESTROY_AS(BUFFER, VkBuffer, vkDestroyBuffer);
        DESTROY_AS(BUFFER_VIEW, VkBufferView, vkDestroyBufferView);
        DESTROY_AS(IMAGE, VkImage, vkDestroyImage);
        DESTROY_AS(IMAGE_VIEW, VkImageView, vkDestroyImageView);
        DESTROY_AS(COMMAND_POOL, VkCommandPool, vkDestroyCommandPool);
        DESTROY_AS(DESCRIPTOR_POOL, VkDescriptorPool, vkDestroyDescriptorPool);
        DESTROY_AS(DESCRIPTOR_UPDATE_TEMPLATE, VkDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate);
        DESTROY_AS(FRAMEBUFFER, VkFramebuffer, vkDestroyFramebuffer);
        DESTROY_AS(QUERY_POOL, VkQueryPool, vkDestroyQueryPool);
        DESTROY_AS(DEVICE_MEMORY, VkDeviceMemory, vkFreeMemory);
        DESTROY_AS(PIPELINE_CACHE, VkPipelineCache, vkDestroyPipelineCache);
        DESTROY_AS(DEFERRED_OPERATION_KHR, VkDeferredOperationKHR, vkDestroyDeferredOperationKHR);
    default: break;
    }
    object->handle = 0;
}

void own_object(Context *vk, VkObjectType type, uint64_t handle) {
    if (handle) ARRAY_PUSH(&vk->arena, vk->owned, (OwnedObject){type, handle});
}

void destroy_object(Context *vk, VkObjectType type, uint64_t handle) {
    for (uint32_t i = vk->owned.count; i--;) {
        if (vk->owned.items[i].type != type || vk->owned.items[i].handle != handle) continue;
        destroy_owned(vk, &vk->owned.items[i]);
        return;
    }
}

void name_object(Context *vk, VkObjectType type, uint64_t handle, const char *name) {
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL, type,
                                          handle, name};
    INSTANCE_FUNCTION(vk, vkSetDebugUtilsObjectNameEXT)(vk->device, &info);
}

void context_clear(Context *vk) {
    for (uint32_t i = vk->owned.count; i--;) destroy_owned(vk, &vk->owned.items[i]);
    arena_free(&vk->arena);
    memset(&vk->arena, 0, sizeof *vk - offsetof(Context, arena));
}

void context_close(Context *vk) {
    context_clear(vk);
    if (vk->device) vkDestroyDevice(vk->device, NULL);
    if (vk->messenger)
        INSTANCE_FUNCTION(vk, vkDestroyDebugUtilsMessengerEXT)(vk->instance, vk->messenger, NULL);
    if (vk->instance) vkDestroyInstance(vk->instance, NULL);
    arena_free(&vk->arena);
    arena_free(&vk->lasting);
    *vk = (Context){0};
}

bool context_has(const Context *vk, const char *name) {
    return has_word(vk->enabled, name);
}

void query_properties(const Context *vk, void *structure) {
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, structure};
    INSTANCE_FUNCTION(vk, vkGetPhysicalDeviceProperties2KHR)(vk->physical_device, &properties);
}

const char *describe_device(Context *vk) {
    VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    query_properties(vk, &driver);
    uint32_t version = vk->properties.apiVersion;
    return arena_printf(&vk->lasting, "%s, driver %s %s, Vulkan %u.%u.%u", vk->properties.deviceName,
                        driver.driverName, driver.driverInfo, VK_API_VERSION_MAJOR(version),
                        VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
}
