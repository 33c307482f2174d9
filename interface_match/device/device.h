// A logical device as plain data. Members have the names that vk.xml gives them, with promoted and aliased
// structs merged. Where two structs use one name for different things, the more standard one keeps it and
// the other gets an ending: meshShader and meshShaderNV, or samplerDescriptorSize_DescriptorHeap.
#pragma once

#include "interface_match/match.h"
#include "shader_val/validate.h"

// Also declares name_of_VkFormat and its like, for the enums in scripts/generate_device.py.
#include "device_members.h"

// How a shader sees a format's components; normalized and scaled ones are floats.
typedef enum NumericType { NUMERIC_FLOAT, NUMERIC_SIGNED, NUMERIC_UNSIGNED } NumericType;

typedef struct FormatFacts {
    VkFormat format;
    NumericType numeric; // of the first component
    uint8_t component_count;
    uint8_t widest_bits; // of a component; 0 if compressed
    uint8_t block_size;  // in bytes
    uint8_t packed_bits; // 0 unless packed
    uint8_t plane_count;
    uint8_t image_format; // SpvImageFormat
    uint8_t color_mask;   // VkColorComponentFlags of the components that it has
    bool has_depth, has_stencil, is_compressed;
} FormatFacts;

// NULL for VK_FORMAT_UNDEFINED, and for a format newer than the tables.
const FormatFacts *format_facts(VkFormat format);

typedef struct FormatFeatures {
    VkFormatFeatureFlags2 linear, optimal, buffer;
} FormatFeatures;

// The configurations that a driver lists. If `items` is NULL they are unknown, and any is accepted.
#define CONFIGURATIONS(Type)                                                                                 \
    struct {                                                                                                 \
        const Type *items;                                                                                   \
        uint32_t count;                                                                                      \
    }

struct Device {
    uint32_t api_version; // the lower of the application's and the driver's, with no patch number
    DeviceFeatures features;
    DeviceExtensions extensions;           // enabled by name, or part of `api_version`
    DeviceExtensions requested_extensions; // enabled by name
    const char *unknown_extensions;        // enabled, but newer than the tables; printable, or NULL
    VkQueueFlags queue_flags;              // of all its queue families
    // The driver has Vulkan 1.3 or VK_KHR_format_feature_flags2, enabled or not.
    bool has_wide_format_features;
    VkPhysicalDeviceLimits limits;
    // Those of an extension that is not enabled are as in device_unlimited, so they raise no second error.
    DeviceProperties properties;
    FormatFeatures format_features[FORMAT_COUNT]; // in the order of format_facts; see the function below
    const char *profile_name; // printable; set if this is the weakest device that a profile allows
    // Further devices that the application must run on; see interface_match/profile.
    const struct Device *profiles;
    uint32_t profile_count;
    CONFIGURATIONS(VkCooperativeMatrixPropertiesKHR) cooperative_matrices;
    CONFIGURATIONS(VkCooperativeMatrixFlexibleDimensionsPropertiesNV) flexible_matrices;
    CONFIGURATIONS(VkCooperativeMatrixPropertiesNV) cooperative_matrices_nv;
    CONFIGURATIONS(VkCooperativeVectorPropertiesNV) cooperative_vectors;
};

// The newest version with every feature, extension and format feature. Each maximum is the highest value of
// its type, each mask is full, each Boolean property is true, and sizes and alignments are 1.
Device device_unlimited(void);
// That version with nothing enabled, and the limits and properties of device_unlimited.
Device device_bare(uint32_t api_version);
// Also enables the features that the extension stands for. False if it is newer than the tables.
bool device_enable_extension(Device *device, const char *name);
void add_extension_feature_aliases(const DeviceExtensions *requested, DeviceFeatures *features);

// Call it once the properties are read. Some lift a rule that binds devices without their extension too, so
// they do not stay as in device_unlimited.
void withdraw_absent_properties(Device *device);
// For one that may be newer than the tables.
bool has_extension_named(const Device *device, const char *name);

ValidatorOptions device_validator_options(const Device *device);

// All bits for a format whose features are unknown, and none for VK_FORMAT_UNDEFINED.
FormatFeatures device_format_features(const Device *device, VkFormat format);
// For describing a device. The format must have facts.
void device_set_format_features(Device *device, VkFormat format, FormatFeatures features);
