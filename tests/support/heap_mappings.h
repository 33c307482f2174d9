// Short ways to write descriptor heap mappings.
#pragma once

#include <vulkan/vulkan_core.h>

// The last arguments are the initializers of its sourceData.
#define MAPPING(set, first, count, types, SOURCE, ...)                                                       \
    {                                                                                                        \
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT, NULL, set, first, count, types,            \
            VK_DESCRIPTOR_MAPPING_SOURCE_##SOURCE##_EXT, {                                                   \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }
#define ANY_RESOURCE VK_SPIRV_RESOURCE_TYPE_ALL_EXT
#define ONLY(TYPE) VK_SPIRV_RESOURCE_TYPE_##TYPE##_BIT_EXT
// Whatever is at set 0, binding 0.
#define MAPPED_TO(SOURCE, ...) MAPPING(0, 0, 1, ANY_RESOURCE, SOURCE, __VA_ARGS__)
#define IN_HEAP(set, first, count, types)                                                                    \
    MAPPING(set, first, count, types, HEAP_WITH_CONSTANT_OFFSET, .constantOffset = {0})
#define EMBEDDING(sampler) MAPPED_TO(HEAP_WITH_CONSTANT_OFFSET, .constantOffset.pEmbeddedSampler = sampler)
// To chain to a stage. It needs LIST from the conformance harness.
#define MAPPINGS(...)                                                                                        \
    (&(VkShaderDescriptorSetAndBindingMappingInfoEXT){                                                       \
        VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT, NULL,                          \
        LIST(VkDescriptorSetAndBindingMappingEXT, __VA_ARGS__)})
