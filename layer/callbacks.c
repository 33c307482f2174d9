#include "layer/callbacks.h"

#include <stdlib.h>

typedef struct Callback {
    struct Callback *older;
    uint64_t number, handle;
    union {
        VkStructureType type;
        VkDebugUtilsMessengerCreateInfoEXT messenger;
        VkDebugReportCallbackCreateInfoEXT report;
    };
} Callback;

bool callbacks_add(Callbacks *callbacks, uint64_t handle, const void *info) {
    Callback *callback = os_allocate(sizeof *callback);
    if (!callback) return false;
    *callback = (Callback){.handle = handle};
    if (*(const VkStructureType *)info == VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT)
        callback->messenger = *(const VkDebugUtilsMessengerCreateInfoEXT *)info;
    else
        callback->report = *(const VkDebugReportCallbackCreateInfoEXT *)info;
    os_lock(&callbacks->lock);
    callback->number = callbacks->added_count++;
    callback->older = callbacks->newest;
    callbacks->newest = callback;
    os_unlock(&callbacks->lock);
    return true;
}

void callbacks_remove(Callbacks *callbacks, uint64_t handle, VkStructureType type) {
    os_lock(&callbacks->lock);
    for (Callback **at = &callbacks->newest, *callback; (callback = *at);) {
        if (callback->handle == handle && callback->type == type) {
            *at = callback->older;
            free(callback);
        } else {
            at = &callback->older;
        }
    }
    os_unlock(&callbacks->lock);
}

void callbacks_clear(Callbacks *callbacks) {
    while (callbacks->newest) callbacks_remove(callbacks, callbacks->newest->handle, callbacks->newest->type);
}

// Replaces a copy with a copy of the next older callback, so that the list may change in between.
static bool step(Callbacks *callbacks, Callback *copy) {
    os_lock_shared(&callbacks->lock);
    const Callback *callback = callbacks->newest;
    while (callback && callback->number >= copy->number) callback = callback->older;
    if (callback) *copy = *callback;
    os_unlock_shared(&callbacks->lock);
    return callback;
}

bool callbacks_exist(Callbacks *callbacks) {
    return step(callbacks, &(Callback){.number = UINT64_MAX});
}

static CallbackAnswer call_messenger(const VkDebugUtilsMessengerCreateInfoEXT *info, Severity severity,
                                     const VkDebugUtilsMessengerCallbackDataEXT *data) {
    VkDebugUtilsMessageSeverityFlagBitsEXT level =
        severity == SEVERITY_ERROR  ? VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT
        : severity == SEVERITY_INFO ? VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT
                                    : VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT;
    VkDebugUtilsMessageTypeFlagsEXT type = severity == SEVERITY_PERFORMANCE
                                               ? VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT
                                               : VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
    if (!(info->messageSeverity & level) || !(info->messageType & type)) return NONE_LISTENS;
    return info->pfnUserCallback(level, type, data, info->pUserData) ? ONE_ASKS_TO_STOP : SOME_LISTEN;
}

static CallbackAnswer call_report_callback(const VkDebugReportCallbackCreateInfoEXT *info, Severity severity,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data) {
    static const VkDebugReportFlagsEXT flags[] = {[SEVERITY_INFO] = VK_DEBUG_REPORT_INFORMATION_BIT_EXT,
                                                  [SEVERITY_PERFORMANCE] =
                                                      VK_DEBUG_REPORT_PERFORMANCE_WARNING_BIT_EXT,
                                                  [SEVERITY_WARNING] = VK_DEBUG_REPORT_WARNING_BIT_EXT,
                                                  [SEVERITY_ERROR] = VK_DEBUG_REPORT_ERROR_BIT_EXT};
    VkDebugUtilsObjectNameInfoEXT object = {0};
    // The two enumerations agree on the objects of Vulkan 1.0.
    if (data->objectCount && data->pObjects->objectType <= VK_OBJECT_TYPE_COMMAND_POOL)
        object = *data->pObjects;
    if (!(info->flags & flags[severity])) return NONE_LISTENS;
    return info->pfnCallback(flags[severity], (VkDebugReportObjectTypeEXT)object.objectType,
                             object.objectHandle, 0, data->messageIdNumber, "Tenon", data->pMessage,
                             info->pUserData)
               ? ONE_ASKS_TO_STOP
               : SOME_LISTEN;
}

CallbackAnswer callbacks_call(Callbacks *callbacks, Severity severity,
                              const VkDebugUtilsMessengerCallbackDataEXT *data) {
    CallbackAnswer strongest = NONE_LISTENS;
    for (Callback callback = {.number = UINT64_MAX}; step(callbacks, &callback);) {
        CallbackAnswer answer = callback.type == VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT
                                    ? call_messenger(&callback.messenger, severity, data)
                                    : call_report_callback(&callback.report, severity, data);
        strongest = MAX(strongest, answer);
    }
    return strongest;
}
