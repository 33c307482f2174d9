// Descriptor set layouts and pipeline layouts.
#pragma once

#include "interface_match/match.h"

// Every single stage: those from vertex to subpass shading have consecutive bits.
#define KNOWN_STAGES                                                                                         \
    ((2U * VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI - 1) | VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI)

typedef struct ImmutableSampler ImmutableSampler;

// The members from `first_descriptor`, `key` and `push_key` on are for draws; see compatibility.h.
typedef struct LayoutBinding {
    uint32_t binding;
    VkDescriptorType type;
    uint32_t count; // bytes for an inline uniform block; 0 reserves the number
    VkShaderStageFlags stages;
    VkDescriptorBindingFlags flags;
    bool has_immutable_samplers, has_ycbcr_sampler;
    uint32_t subsampled_sampler_count;
    uint32_t mutable_type_count;
    const VkDescriptorType *mutable_types;
    uint64_t sampler_hash; // of the immutable samplers' parameters; 0 if there are none, or they are unknown
    uint32_t first_descriptor;                  // among those of a set
    const ImmutableSampler *immutable_samplers; // NULL unless it has them and draws are checked
} LayoutBinding;

typedef struct SetLayout {
    VkDescriptorSetLayoutCreateFlags flags;
    uint32_t binding_count;
    const LayoutBinding *bindings;            // sorted by number
    uint64_t key;                             // the same for those that are identically defined
    uint32_t descriptor_count, dynamic_count; // both saturate
    bool has_immutable_samplers;
} SetLayout;

// Of one set of a pipeline layout. Neither is zero.
typedef struct SetKeys {
    uint64_t own;        // SetLayout.key
    uint64_t compatible; // the same in layouts that are compatible for this set
} SetKeys;

typedef struct PipelineLayout {
    VkPipelineLayoutCreateFlags flags;
    uint32_t set_count, push_range_count;
    const SetLayout *const *sets; // an element may be NULL
    const VkPushConstantRange *push_ranges;
    uint64_t key;      // that no other layout of the device has, for passed_checks.h; may be zero
    uint64_t push_key; // the same in layouts that are compatible for push constants
    const SetKeys *set_keys;
} PipelineLayout;

void sort_bindings(LayoutBinding *bindings, uint32_t count);

// NULL if there is none. A per-stage set may give a number several times; then one for `stages` is preferred.
const LayoutBinding *find_set_binding(const SetLayout *layout, uint32_t binding, VkShaderStageFlags stages);
const LayoutBinding *find_binding_for(const PipelineLayout *layout, uint32_t set, uint32_t binding,
                                      VkShaderStageFlags stages);

static inline const LayoutBinding *find_binding(const PipelineLayout *layout, uint32_t set,
                                                uint32_t binding) {
    return find_binding_for(layout, set, binding, VK_SHADER_STAGE_ALL);
}

static inline bool is_dynamic_buffer(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

// An inline uniform block has bytes instead.
static inline uint32_t descriptors_in(const LayoutBinding *binding) {
    return binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 0 : binding->count;
}
