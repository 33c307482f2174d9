#include "tests/cross/loader.h"

#include "base/json/json.h"
#include "base/os.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <vulkan/vk_layer.h>

#define LAYER_NAME "VK_LAYER_TENON_validation"

// The first word of an instance or a device, and of its dispatchable children, points at one.
typedef struct Chain {
    VkInstance instance;
    VkDevice device; // NULL in an instance's chain
    PFN_vkGetInstanceProcAddr layer_instance_command;
    PFN_vkGetDeviceProcAddr layer_device_command;
} Chain;

typedef struct Command {
    const char *name;
    PFN_vkVoidFunction function;
} Command;

#define COMMAND(Name, function)                                                                              \
    { "vk" #Name, (PFN_vkVoidFunction)function }
#define ABOVE(handle, Name) ((PFN_vk##Name)command_of_layer(chain_of(handle), "vk" #Name))
#define DRIVER(instance, Name) ((PFN_vk##Name)driver_command(instance, "vk" #Name))

static _Atomic(PFN_vkGetInstanceProcAddr) driver_command;
static _Atomic(PFN_vkGetDeviceProcAddr) driver_device_command;

static Chain *chain_of(const void *handle) {
    return *(Chain *const *)handle;
}

static void join(void *handle, Chain *chain) {
    *(Chain **)handle = chain;
}

static PFN_vkVoidFunction look_up(const Command *commands, size_t count, const char *name) {
    EACH (const Command, command, commands, count)
        if (strcmp(command->name, name) == 0) return command->function;
    return NULL;
}

// Below the layer.

static VkResult end_create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                    VkInstance *created) {
    VkResult result = DRIVER(NULL, CreateInstance)(info, allocator, created);
    if (result != VK_SUCCESS) return result;
    driver_device_command = DRIVER(*created, GetDeviceProcAddr);
    join(*created, calloc(1, sizeof(Chain)));
    return result;
}

static VkResult end_list_devices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices) {
    VkResult result = DRIVER(instance, EnumeratePhysicalDevices)(instance, count, devices);
    EACH (VkPhysicalDevice, device, devices, *count) join(*device, chain_of(instance));
    return result;
}

static VkResult end_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkDevice *created) {
    VkResult result = DRIVER(chain_of(physical)->instance, CreateDevice)(physical, info, allocator, created);
    if (result == VK_SUCCESS) join(*created, calloc(1, sizeof(Chain)));
    return result;
}

// Only the layer calls callbacks.
static VkResult end_create_callback(VkInstance instance, const void *info, const void *allocator,
                                    uint64_t *created) {
    static atomic_uint count;
    (void)instance, (void)info, (void)allocator;
    *created = ++count;
    return VK_SUCCESS;
}

static VkResult end_ignore(void) {
    return VK_SUCCESS;
}

static PFN_vkVoidFunction debug_command(const char *name) {
    if (!strstr(name, "DebugUtils") && !strstr(name, "DebugReport")) return NULL;
    return strstr(name, "vkCreate") ? (PFN_vkVoidFunction)end_create_callback
                                    : (PFN_vkVoidFunction)end_ignore;
}

static PFN_vkVoidFunction end_device_command(VkDevice device, const char *name) {
    return debug_command(name) ? debug_command(name) : driver_device_command(device, name);
}

static PFN_vkVoidFunction end_instance_command(VkInstance instance, const char *name) {
    static const Command own[] = {COMMAND(CreateInstance, end_create_instance),
                                  COMMAND(EnumeratePhysicalDevices, end_list_devices),
                                  COMMAND(CreateDevice, end_create_device)};
    PFN_vkVoidFunction function = look_up(own, COUNT_OF(own), name);
    return function ? function : debug_command(name) ? debug_command(name) : driver_command(instance, name);
}

// Finding the libraries. They are never unloaded.

static PFN_vkVoidFunction function_of_manifest(Arena *arena, const char *path, const char *section,
                                               const char *name) {
    const char *trouble;
    const Json *manifest = path ? json_read_file(arena, path, 1, &trouble) : NULL;
    const char *file = json_string_or(json_member(json_member(manifest, section), "library_path"), NULL);
    if (!file) return NULL;
    int folder_length = (int)strlen(path);
    while (folder_length && !strchr(OS_FOLDER_SEPARATORS, path[folder_length - 1])) folder_length--;
    void *library = os_load_library(arena_printf(arena, "%.*s%s", folder_length, path, file));
    return library ? os_library_function(library, name) : NULL;
}

static bool find_layer(Arena *arena, Chain *chain) {
    const char *folders =
        os_environment(os_environment("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH");
    for (size_t length; folders && *folders; folders += length + (folders[length] != '\0')) {
        length = strcspn(folders, OS_LIST_SEPARATOR);
        PFN_vkVoidFunction negotiate = function_of_manifest(
            arena, arena_printf(arena, "%.*s/VkLayer_tenon_validation.json", (int)length, folders), "layer",
            "vkNegotiateLoaderLayerInterfaceVersion");
        VkNegotiateLayerInterface offer = {LAYER_NEGOTIATE_INTERFACE_STRUCT,
                                           .loaderLayerInterfaceVersion = 2};
        if (!negotiate || ((PFN_vkNegotiateLoaderLayerInterfaceVersion)negotiate)(&offer) != VK_SUCCESS)
            continue;
        chain->layer_instance_command = offer.pfnGetInstanceProcAddr;
        chain->layer_device_command = offer.pfnGetDeviceProcAddr;
        return true;
    }
    return false;
}

static VkResult find_libraries(Arena *arena, const VkInstanceCreateInfo *info, Chain *chain) {
    PFN_vkVoidFunction driver =
        function_of_manifest(arena, os_environment("VK_DRIVER_FILES"), "ICD", "vk_icdGetInstanceProcAddr");
    if (!driver) return VK_ERROR_INCOMPATIBLE_DRIVER;
    driver_command = (PFN_vkGetInstanceProcAddr)driver;
    EACH (const char *const, name, info->ppEnabledLayerNames, info->enabledLayerCount)
        if (strcmp(*name, LAYER_NAME) != 0 || !find_layer(arena, chain)) return VK_ERROR_LAYER_NOT_PRESENT;
    const char *names = os_environment("VK_INSTANCE_LAYERS");
    if (names && strstr(names, LAYER_NAME)) find_layer(arena, chain);
    return VK_SUCCESS;
}

// Above the layer.

static PFN_vkVoidFunction command_of_layer(const Chain *chain, const char *name) {
    return chain->device ? chain->layer_device_command(chain->device, name)
                         : chain->layer_instance_command(chain->instance, name);
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *created) {
    Chain chain = {.layer_instance_command = end_instance_command,
                   .layer_device_command = end_device_command};
    Arena arena = {0};
    VkResult result = find_libraries(&arena, info, &chain);
    arena_free(&arena);
    if (result != VK_SUCCESS) return result;
    VkLayerInstanceLink end = {.pfnNextGetInstanceProcAddr = end_instance_command};
    VkLayerInstanceCreateInfo link = {VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, .pNext = info->pNext,
                                      .function = VK_LAYER_LINK_INFO, .u.pLayerInfo = &end};
    VkInstanceCreateInfo linked = *info;
    linked.pNext = &link;
    result =
        ((PFN_vkCreateInstance)command_of_layer(&chain, "vkCreateInstance"))(&linked, allocator, created);
    if (result != VK_SUCCESS) return result;
    chain.instance = *created;
    *chain_of(*created) = chain;
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *created) {
    VkLayerDeviceLink end = {.pfnNextGetInstanceProcAddr = end_instance_command,
                             .pfnNextGetDeviceProcAddr = end_device_command};
    VkLayerDeviceCreateInfo link = {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, .pNext = info->pNext,
                                    .function = VK_LAYER_LINK_INFO, .u.pLayerInfo = &end};
    VkDeviceCreateInfo linked = *info;
    linked.pNext = &link;
    VkResult result = ABOVE(physical, CreateDevice)(physical, &linked, allocator, created);
    if (result != VK_SUCCESS) return result;
    *chain_of(*created) = *chain_of(physical);
    chain_of(*created)->device = *created;
    return result;
}

static void destroy_instance(VkInstance instance, const VkAllocationCallbacks *allocator) {
    if (!instance) return;
    Chain *chain = chain_of(instance);
    ABOVE(instance, DestroyInstance)(instance, allocator);
    free(chain);
}

static void destroy_device(VkDevice device, const VkAllocationCallbacks *allocator) {
    if (!device) return;
    Chain *chain = chain_of(device);
    ABOVE(device, DestroyDevice)(device, allocator);
    free(chain);
}

static void get_queue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) {
    ABOVE(device, GetDeviceQueue)(device, family, index, queue);
    join(*queue, chain_of(device));
}

static VkResult allocate_command_buffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                         VkCommandBuffer *buffers) {
    VkResult result = ABOVE(device, AllocateCommandBuffers)(device, info, buffers);
    if (result == VK_SUCCESS)
        EACH (VkCommandBuffer, buffer, buffers, info->commandBufferCount) join(*buffer, chain_of(device));
    return result;
}

PFN_vkVoidFunction find_command(const void *handle, const char *name) {
    static const Command own[] = {COMMAND(GetInstanceProcAddr, find_command),
                                  COMMAND(GetDeviceProcAddr, find_command),
                                  COMMAND(CreateInstance, create_instance),
                                  COMMAND(CreateDevice, create_device),
                                  COMMAND(DestroyInstance, destroy_instance),
                                  COMMAND(DestroyDevice, destroy_device),
                                  COMMAND(GetDeviceQueue, get_queue),
                                  COMMAND(AllocateCommandBuffers, allocate_command_buffers)};
    PFN_vkVoidFunction function = look_up(own, COUNT_OF(own), name);
    return function || !handle ? function : command_of_layer(chain_of(handle), name);
}
