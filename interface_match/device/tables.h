// What scripts/generate_device.py takes from vk.xml.
#pragma once

#include "interface_match/device/device.h"

// One more than the extension's index, so that zero is none.
#define EXTENSION_FLAG(name) (offsetof(DeviceExtensions, name) + 1)

// The version or any of the extensions brings it. Zero stands for none.
typedef struct Availability {
    uint32_t api_version;
    uint16_t extensions[3];
} Availability;

bool device_offers(const Device *device, const Availability *availability);

typedef struct VulkanExtension {
    const char *name;
    uint32_t core_version; // 0 if it was never promoted
} VulkanExtension;

// Sorted by name, as the members of DeviceExtensions are.
extern const VulkanExtension vulkan_extensions[];
extern const size_t vulkan_extension_count;

// A struct of features or properties. The first of the features is VkPhysicalDeviceFeatures.
typedef struct ChainedStruct {
    VkStructureType type;
    uint16_t size;
    uint16_t first_member, member_count;
    Availability availability;
} ChainedStruct;

typedef struct ChainedMember {
    uint16_t offset, merged_offset, size;
} ChainedMember;

extern const ChainedStruct feature_structs[], property_structs[];
extern const size_t feature_struct_count, property_struct_count;
extern const ChainedMember feature_members[], property_members[];

extern const DeviceProperties unlimited_properties;
extern const VkPhysicalDeviceLimits unlimited_limits;

extern const FormatFacts known_formats[FORMAT_COUNT];
extern const Availability format_availability[FORMAT_COUNT];

typedef enum EnablerKind {
    ENABLER_VERSION,
    ENABLER_EXTENSION,
    ENABLER_FEATURE,
    ENABLER_PROPERTY
} EnablerKind;

// One way for a device to allow a SPIR-V capability or extension.
typedef struct Enabler {
    EnablerKind kind;
    const char *name;
    uint32_t offset;           // among the extensions, features or properties
    uint32_t value;            // the version, or the bit that the property must have
    Availability availability; // of the property
} Enabler;

typedef struct SpirvRequirement {
    const char *name;
    uint32_t capability;
    uint16_t first_enabler, enabler_count; // Vulkan does not allow one that has none
} SpirvRequirement;

// Every capability of the grammar, by number; the extensions that Vulkan allows, by name.
extern const SpirvRequirement capability_requirements[], extension_requirements[];
extern const size_t capability_requirement_count, extension_requirement_count;
extern const Enabler enablers[];

// NULL if the tables lack it.
const SpirvRequirement *find_capability_requirement(uint32_t capability);
const SpirvRequirement *find_extension_requirement(const char *name);
