// An instance and a device under a layer, through the real loader, with the layer's messages recorded.
// Nothing in this folder depends on the test framework.
#pragma once

#include "base/text.h"

#include <vulkan/vulkan_core.h>

#define TENON_LAYER "VK_LAYER_TENON_validation"
#define KHRONOS_LAYER "VK_LAYER_KHRONOS_validation"

// Two arguments, or two members of a create info: the number of items, and an array of them.
#define LIST(Type, ...) (uint32_t)(sizeof((Type[]){__VA_ARGS__}) / sizeof(Type)), ((Type[]){__VA_ARGS__})
#define EMPTY_LIST 0, NULL
// For a pointer or a handle that the specification says is ignored.
#define GARBAGE ((void *)(uintptr_t)0xdead0008)
#define DEVICE_FUNCTION(vk, name) ((PFN_##name)vkGetDeviceProcAddr((vk)->device, #name))
#define INSTANCE_FUNCTION(vk, name) ((PFN_##name)vkGetInstanceProcAddr((vk)->instance, #name))

typedef struct ContextOptions {
    const char *layer;  // NULL for none
    const char *device; // its index, or a part of its name; NULL for the first
    // Every extension and feature that the device has is on. This list, with spaces between, changes that:
    //   meshShader VK_EXT_foo    opening fails without this feature or extension
    //   -shaderInt8 -VK_EXT_foo  it is off, as are the extensions that depend on it
    //   -all                     only what the list names is on
    //   1.1                      exactly this API version; otherwise the device's, which must be 1.3 or later
    //   strict=true              a layer setting, passed as a string
    const char *needs;
} ContextOptions;

typedef struct Message {
    VkDebugUtilsMessageSeverityFlagBitsEXT severity;
    const char *id, *text;
    uint32_t object_count;
    const VkDebugUtilsObjectNameInfoEXT *objects;
} Message;

typedef ARRAY(Message) MessageArray;

typedef struct OwnedObject {
    VkObjectType type;
    uint64_t handle;
} OwnedObject;

// Must not move once it is open. Only the recording of messages is safe from several threads.
typedef struct Context {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t api_version;
    VkPhysicalDeviceProperties properties;
    const char *enabled; // the names of the extensions and features that are on
    Arena lasting;       // until it closes

    // context_clear resets the rest.
    Arena arena;
    MessageArray messages;
    ARRAY(OwnedObject) owned;
    bool lets_errors_through; // otherwise the messenger keeps invalid calls from the driver
    VkResult result;          // of the last object that a helper created
} Context;

// NULL, or why it cannot be opened. Close it either way.
const char *context_open(Context *vk, const ContextOptions *options);
// Destroys the owned objects, newest first, and forgets the messages.
void context_clear(Context *vk);
void context_close(Context *vk);

// Whether this feature or extension is on.
bool context_has(const Context *vk, const char *name);
// Fills one structure that extends VkPhysicalDeviceProperties2.
void query_properties(const Context *vk, void *structure);
// Such as "llvmpipe, driver llvmpipe Mesa 26.2, Vulkan 1.4.341".
const char *describe_device(Context *vk);

// Leaves an object for context_clear to destroy.
void own_object(Context *vk, VkObjectType type, uint64_t handle);
// Destroys the newest owned object with this handle now.
void destroy_object(Context *vk, VkObjectType type, uint64_t handle);
void name_object(Context *vk, VkObjectType type, uint64_t handle, const char *name);
#define OWN(vk, TYPE, handle) own_object(vk, VK_OBJECT_TYPE_##TYPE, (uint64_t)(handle))
#define DESTROY(vk, TYPE, handle) destroy_object(vk, VK_OBJECT_TYPE_##TYPE, (uint64_t)(handle))
#define NAME(vk, TYPE, handle, name) name_object(vk, VK_OBJECT_TYPE_##TYPE, (uint64_t)(handle), name)

// Puts `structure` at the head of the pNext chain of `parent`.
void chain(void *parent, void *structure);
