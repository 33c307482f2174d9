#include "interface_match/draw/resource.h"

#include "interface_match/device/device.h"

// The image flag of VK_KHR_maintenance11, by which a view of one layer passes for an array and for none.
enum { ALIAS_SINGLE_LAYER_DESCRIPTOR = 0x00400000 };

const Resource unknown_resource = {.facts = {.traits = ALL_TRAITS, .image_format = ANY_IMAGE_FORMAT}};
const Resource invalid_resource = {.generation = UINT32_MAX};

static uint32_t trait_if(bool condition, uint32_t trait) {
    return condition ? trait : 0;
}

static uint32_t traits_of_format(const FormatFacts *format, bool is_stencil) {
    static const uint32_t numeric[] = {
        [NUMERIC_FLOAT] = TRAIT_FLOAT, [NUMERIC_SIGNED] = TRAIT_SIGNED, [NUMERIC_UNSIGNED] = TRAIT_UNSIGNED};
    // The one component of A8 is the fourth.
    uint32_t components = format->format == VK_FORMAT_A8_UNORM       ? 4
                          : format->has_depth || format->has_stencil ? 1
                                                                     : format->component_count;
    return (is_stencil ? TRAIT_UNSIGNED : numeric[format->numeric]) |
           (format->widest_bits == 64 ? TRAIT_64_BITS : TRAIT_32_BITS) |
           trait_if(components <= 1, TRAIT_FILLED_BY_1) | trait_if(components <= 2, TRAIT_FILLED_BY_2) |
           trait_if(components <= 3, TRAIT_FILLED_BY_3);
}

static uint32_t traits_of_features(const Device *device, VkFormatFeatureFlags2 features,
                                   VkFormatFeatureFlags2 atomics) {
    // The driver is asked for the upper 32 features only if the device has them.
    if (!device->extensions.KHR_format_feature_flags2) features |= ~(VkFormatFeatureFlags2)INT32_MAX;
    return trait_if(features & atomics, TRAIT_ATOMICS) |
           trait_if(features & VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT,
                    TRAIT_READ_WITHOUT_FORMAT) |
           trait_if(features & VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT,
                    TRAIT_WRITE_WITHOUT_FORMAT) |
           trait_if(features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT,
                    TRAIT_DEPTH_COMPARISON) |
           trait_if(features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT,
                    TRAIT_LINEAR_FILTER | TRAIT_LINEAR_MIPMAPS) |
           trait_if(features & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_MINMAX_BIT,
                    TRAIT_MINMAX_FILTER | TRAIT_MINMAX_MIPMAPS);
}

static ResourceFacts view_facts(const Device *device, VkFormat format, bool is_stencil,
                                VkFormatFeatureFlags2 features, VkFormatFeatureFlags2 atomics) {
    const uint32_t of_shape =
        TRAITS_OF_VIEW_TYPE | TRAITS_OF_SAMPLE_COUNT | TRAIT_PLAIN_1D_OR_2D | TRAIT_ONE_LEVEL_AND_LAYER;
    const FormatFacts *known = format_facts(format);
    if (!known)
        return (ResourceFacts){
            .traits = TRAITS_OF_VIEWS & ~of_shape, .format = format, .image_format = ANY_IMAGE_FORMAT};
    return (ResourceFacts){.traits = traits_of_format(known, is_stencil) |
                                     traits_of_features(device, features, atomics),
                           .format = format,
                           .image_format = known->image_format};
}

ResourceFacts buffer_facts(const VkBufferCreateInfo *info) {
    return (ResourceFacts){.size = info->size};
}

ResourceFacts buffer_view_facts(const Device *device, const VkBufferViewCreateInfo *info) {
    return view_facts(device, info->format, false, device_format_features(device, info->format).buffer,
                      VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT);
}

ResourceFacts image_facts(const VkImageCreateInfo *info) {
    uint32_t flags = trait_if(info->tiling == VK_IMAGE_TILING_OPTIMAL, IMAGE_IS_OPTIMAL) |
                     trait_if(info->tiling == VK_IMAGE_TILING_LINEAR, IMAGE_IS_LINEAR) |
                     trait_if(info->flags & ALIAS_SINGLE_LAYER_DESCRIPTOR, IMAGE_ALIASES_SINGLE_LAYER);
    return (ResourceFacts){.format = info->format,
                           .samples = (uint8_t)info->samples,
                           .image_flags = (uint8_t)flags,
                           .level_count = info->mipLevels,
                           .layer_count = info->arrayLayers};
}

// VK_REMAINING_MIP_LEVELS and VK_REMAINING_ARRAY_LAYERS are the same number.
static uint32_t count_in_view(uint32_t first, uint32_t count, uint32_t in_image) {
    return count != VK_REMAINING_MIP_LEVELS ? count : in_image > first ? in_image - first : 0;
}

ResourceFacts image_view_facts(const Device *device, const VkImageViewCreateInfo *info,
                               const ResourceFacts *image) {
    ResourceFacts whole = image ? *image : (ResourceFacts){0};
    const VkImageSubresourceRange *range = &info->subresourceRange;
    FormatFeatures features = device_format_features(device, info->format);
    ResourceFacts facts = view_facts(device, info->format, range->aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT,
                                     whole.image_flags & IMAGE_IS_OPTIMAL  ? features.optimal
                                     : whole.image_flags & IMAGE_IS_LINEAR ? features.linear
                                                                           : UINT64_MAX,
                                     VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT);
    facts.view_type = (uint8_t)info->viewType;
    facts.samples = whole.samples;
    facts.level_count = count_in_view(range->baseMipLevel, range->levelCount, whole.level_count);
    facts.layer_count = count_in_view(range->baseArrayLayer, range->layerCount, whole.layer_count);
    facts.traits |= (facts.view_type <= VK_IMAGE_VIEW_TYPE_CUBE_ARRAY ? 1U << facts.view_type : 0) |
                    trait_if(facts.samples <= 1, TRAIT_SINGLE_SAMPLED) |
                    trait_if(facts.samples != 1, TRAIT_MULTISAMPLED) |
                    trait_if(facts.view_type <= VK_IMAGE_VIEW_TYPE_2D, TRAIT_PLAIN_1D_OR_2D) |
                    trait_if(facts.level_count <= 1 && facts.layer_count <= 1, TRAIT_ONE_LEVEL_AND_LAYER);
    if (whole.image_flags & IMAGE_ALIASES_SINGLE_LAYER && facts.layer_count <= 1) {
        const uint32_t flat[] = {1 << VK_IMAGE_VIEW_TYPE_1D | 1 << VK_IMAGE_VIEW_TYPE_1D_ARRAY,
                                 1 << VK_IMAGE_VIEW_TYPE_2D | 1 << VK_IMAGE_VIEW_TYPE_2D_ARRAY};
        EACH (const uint32_t, pair, flat, COUNT_OF(flat))
            facts.traits |= trait_if(facts.traits & *pair, *pair);
    }
    return facts;
}

ResourceFacts sampler_facts(const VkSamplerCreateInfo *info, VkSamplerReductionMode reduction) {
    bool filters = info->magFilter == VK_FILTER_LINEAR || info->minFilter == VK_FILTER_LINEAR;
    bool blends_levels = info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR;
    bool averages = reduction == VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE && !info->compareEnable;
    bool picks = reduction == VK_SAMPLER_REDUCTION_MODE_MIN || reduction == VK_SAMPLER_REDUCTION_MODE_MAX;
    return (ResourceFacts){
        .traits = (info->compareEnable ? TRAIT_COMPARES : TRAIT_DOES_NOT_COMPARE) |
                  trait_if(!info->unnormalizedCoordinates, TRAIT_TAKES_IMPLICIT_LOD | TRAIT_TAKES_OFFSETS),
        .asks_of_view =
            trait_if(filters && averages, TRAIT_LINEAR_FILTER) |
            trait_if(blends_levels && averages, TRAIT_LINEAR_MIPMAPS) |
            trait_if(filters && picks, TRAIT_MINMAX_FILTER) |
            trait_if(blends_levels && picks, TRAIT_MINMAX_MIPMAPS) |
            trait_if(info->unnormalizedCoordinates, TRAIT_PLAIN_1D_OR_2D | TRAIT_ONE_LEVEL_AND_LAYER)};
}
