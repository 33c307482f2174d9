// A Vulkan driver for tests. It offers every extension and feature, accepts anything and compiles nothing.
// Modules with the same code get the same handle, as the specification allows.
#pragma once

#include <stdatomic.h>
#include <vulkan/vulkan_core.h>

// The second device, whose one queue family can only transfer.
#define TRANSFER_DEVICE "Tenon test driver, transfer only"
// Offered, and unknown to the layer.
#define FUTURE_EXTENSION "VK_TEST_future_extension"

enum {
    DRIVER_MIN_SUBGROUP_SIZE = 16,
    DRIVER_SUBGROUP_SIZE = 32,
    DRIVER_MAX_SUBGROUP_SIZE = 64,
    DRIVER_WORKGROUP_SUBGROUPS = 4,
    DRIVER_BUFFER_SPACING = 1 << 24, // between the addresses of buffers
    DRIVER_SAMPLERS = 4000,
    DRIVER_SUBSAMPLED_SAMPLERS = 2,
};

// What has reached one device.
typedef struct DriverLog {
    atomic_uint module_count, pipeline_count, shader_count, binary_count;
    _Atomic(const void *) last_compute_infos;
    atomic_int last_base_index;       // of the last compute pipeline
    atomic_uint_fast64_t next_handle; // a test may turn it back, so that a value is used again
    PFN_vkVoidFunction command;       // what the driver gives for every vkCmd function
} DriverLog;

// From vkGetDeviceProcAddr.
typedef DriverLog *(*PFN_vkGetDriverLogTEST)(VkDevice device);
