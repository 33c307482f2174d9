// Descriptor set layouts and pipeline layouts.
#pragma once

#include "interface_match/match.h"

typedef struct LayoutBinding {
    uint32_t binding;
    VkDescriptorType type;
    uint32_t count; // bytes for an inline uniform block; 0 reserves the number
    VkShaderStageFlags stages;
    VkDescriptorBindingFlags flags;
    bool has_immutable_samplers, has_ycbcr_sampler;
    uint32_t mutable_type_count;
    const VkDescriptorType *mutable_types;
} LayoutBinding;

typedef struct SetLayout {
    VkDescriptorSetLayoutCreateFlags flags;
    uint32_t binding_count;
    const LayoutBinding *bindings; // sorted by number
} SetLayout;

typedef struct PipelineLayout {
    VkPipelineLayoutCreateFlags flags;
    uint32_t set_count, push_range_count;
    const SetLayout *const *sets; // an element may be NULL
    const VkPushConstantRange *push_ranges;
} PipelineLayout;

// NULL if there is none.
const LayoutBinding *find_binding(const PipelineLayout *layout, uint32_t set, uint32_t binding);
