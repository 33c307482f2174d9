// What layouts need to know of samplers.
#pragma once

#include "layer/check.h"

typedef struct SamplerTraits {
    uint64_t hash; // equal for samplers that are identically defined
    bool has_ycbcr_conversion, has_custom_border, is_subsampled;
} SamplerTraits;

SamplerTraits sampler_traits(const VkSamplerCreateInfo *info);
// False if the handle is null or unknown. Messages do not name the sampler, since a binding may have
// thousands.
bool find_sampler(LayerDevice *device, VkSampler sampler, SamplerTraits *traits);
