// Chooses the extensions and features of a context's device.
#pragma once

#include "tests/conformance/vulkan/context.h"

typedef ARRAY(char *) Words;

// A structure that extends VkPhysicalDeviceFeatures2, or that structure itself.
typedef struct FeatureStructure {
    VkStructureType type;
    uint32_t size;
    uint32_t core_version;   // the first that has it, or 0
    uint32_t merged_version; // the first whose VkPhysicalDeviceVulkanXYFeatures replace it, or 0
    const char *extensions;  // any of them provides it
    const char *members;
} FeatureStructure;

typedef struct DeviceExtension {
    const char *name;
    const char *depends; // alternatives with commas between; each lists extensions and versions such as 1.1
} DeviceExtension;

// Generated from vk.xml. Lists have spaces between their names.
extern const FeatureStructure feature_structures[];
extern const DeviceExtension device_extensions[];
extern const size_t feature_structure_count, device_extension_count;

Words split_words(Arena *arena, const char *list, const char *separators);
bool has_word(const char *list, const char *word);

// Fills in the extensions and the pNext chain of `info`, and vk->enabled.
void choose_features(Context *vk, const char *needs, VkDeviceCreateInfo *info);
