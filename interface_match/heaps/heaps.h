// Descriptor heaps: the mappings that take the place of a pipeline layout.
#pragma once

#include "interface_match/stage.h"

typedef struct HeapMapping {
    const VkDescriptorSetAndBindingMappingEXT *given;
    // Of its embedded sampler.
    bool has_custom_border, has_typed_name;
} HeapMapping;

// NULL if the mapping has none.
const VkSamplerCreateInfo *embedded_sampler(const VkDescriptorSetAndBindingMappingEXT *mapping);

// The mappings by themselves and, if the stage uses heaps, against its resources. Call it after
// resolve_stage.
void check_heap_mappings(const Match *match, const Stage *stage, const HeapMapping *mappings, uint32_t count);

typedef struct SamplerCounts {
    uint32_t objects;  // of type VkSampler
    uint32_t embedded; // different ones, with the stage's own
    bool has_grown;    // by the stage's own
} SamplerCounts;

// For a stage that embeds samplers, against those of the whole device.
void check_sampler_counts(const Match *match, const Stage *stage, SamplerCounts counts);
