// The application's debug callbacks. The layer calls them itself: the loader's functions for that deadlock
// during instance creation, and do not pass on what a callback returns.
#pragma once

#include "base/findings.h"
#include "base/os.h"

#include <vulkan/vulkan_core.h>

// Zero is an empty list.
typedef struct Callbacks {
    OsLock lock;
    struct Callback *newest;
    uint64_t added_count;
} Callbacks;

// `info` is the create info of a messenger or of a report callback. False if there is no memory.
bool callbacks_add(Callbacks *callbacks, uint64_t handle, const void *info);
// Removes all that have this handle and this type of create info.
void callbacks_remove(Callbacks *callbacks, uint64_t handle, VkStructureType type);
void callbacks_clear(Callbacks *callbacks);
bool callbacks_exist(Callbacks *callbacks);

typedef enum CallbackAnswer { NONE_LISTENS, SOME_LISTEN, ONE_ASKS_TO_STOP } CallbackAnswer;

// Calls those that want this severity, with no lock held.
CallbackAnswer callbacks_call(Callbacks *callbacks, Severity severity,
                              const VkDebugUtilsMessengerCallbackDataEXT *data);
