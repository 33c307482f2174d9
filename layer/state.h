// What the layer keeps for each instance and each device.
#pragma once

#include "interface_match/passed_checks.h"
#include "layer/device_reader.h"
#include "layer/dispatch.h"
#include "layer/messages.h"
#include "layer/objects.h"
#include "layer/profiles.h"
#include "layer/tracker.h"

// A dispatchable handle starts with the loader's table, which it shares with its children.
typedef struct Dispatchable {
    const void *loader_table;
    struct Dispatchable *next;
} Dispatchable;

typedef struct LayerInstance {
    Dispatchable link;
    VkInstance handle;
    InstanceFunctions next;
    DeviceQueries queries;
    Arena arena;
    Settings settings;
    ProfileArray profiles;
    Messenger messenger;
    void *spirv_tools; // NULL unless modules are cross-checked
    atomic_bool has_dump_failed;
} LayerInstance;

enum { SPARE_SCRATCH_COUNT = 16 };

typedef struct LayerDevice {
    Dispatchable link;
    VkDevice handle;
    VkPhysicalDevice physical_device;
    LayerInstance *instance;
    DeviceFunctions next;
    Arena arena;
    const Device *description; // NULL if memory ran out, and then nothing is checked
    ValidatorOptions validator_options;
    bool checks_draws;
    Tracker tracker;
    Objects objects;
    PassedChecks passed;
    atomic_uint_least64_t layouts_created;
    atomic_uint withheld_kinds;    // see withheld.c
    atomic_bool has_lost_samplers; // for lack of memory, so an unknown one may be valid
    atomic_uint sampler_count, embedded_sampler_count;

    _Atomic(ArenaChunk *) spare_scratch[SPARE_SCRATCH_COUNT];

    OsLock deferred_lock;
    struct DeferredBatch *deferred;
} LayerDevice;

// For an instance or a physical device.
LayerInstance *find_instance(const void *handle);
// For a device, a queue or a command buffer.
LayerDevice *find_device(const void *handle);

// Zeroed, and not yet found by handle. NULL if there is no memory.
LayerInstance *new_instance(void);
LayerDevice *new_device(void);
void publish_instance(LayerInstance *instance);
void publish_device(LayerDevice *device);
// Also for one that was never published.
void delete_instance(LayerInstance *instance);
void delete_device(LayerDevice *device);
