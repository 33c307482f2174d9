// Views, buffers and samplers, boiled down to what a shader can ask of them.
#pragma once

#include "interface_match/match.h"

#include <stdatomic.h>

// What a descriptor is or can do. A shader's need is a mask of these too, so that one AND compares them.
enum {
    // Bit n of these stands for VkImageViewType n.
    TRAITS_OF_VIEW_TYPE = (1 << 7) - 1,
    TRAIT_FLOAT = 1 << 7,
    TRAIT_SIGNED = 1 << 8,
    TRAIT_UNSIGNED = 1 << 9,
    TRAIT_32_BITS = 1 << 10, // or fewer, in a component
    TRAIT_64_BITS = 1 << 11,
    TRAIT_SINGLE_SAMPLED = 1 << 12,
    TRAIT_MULTISAMPLED = 1 << 13,
    TRAIT_ATOMICS = 1 << 14,
    TRAIT_READ_WITHOUT_FORMAT = 1 << 15,
    TRAIT_WRITE_WITHOUT_FORMAT = 1 << 16,
    TRAIT_DEPTH_COMPARISON = 1 << 17,
    TRAIT_FILLED_BY_1 = 1 << 18, // a texel of so many components covers the format
    TRAIT_FILLED_BY_2 = 1 << 19,
    TRAIT_FILLED_BY_3 = 1 << 20,
    // A sampler asks these of the view that it samples.
    TRAIT_LINEAR_FILTER = 1 << 21,
    TRAIT_LINEAR_MIPMAPS = 1 << 22,
    TRAIT_MINMAX_FILTER = 1 << 23,
    TRAIT_MINMAX_MIPMAPS = 1 << 24,
    TRAIT_PLAIN_1D_OR_2D = 1 << 25,
    TRAIT_ONE_LEVEL_AND_LAYER = 1 << 26,
    TRAITS_OF_VIEWS = (1 << 27) - 1,
    // A sampler has these.
    TRAIT_COMPARES = 1 << 27,
    TRAIT_DOES_NOT_COMPARE = 1 << 28,
    TRAIT_TAKES_IMPLICIT_LOD = 1 << 29, // and projection and depth references: its coordinates are normalized
    TRAIT_TAKES_OFFSETS = 1 << 30,      // and a bias, for the same reason

    TRAITS_OF_NUMERIC_TYPE = TRAIT_FLOAT | TRAIT_SIGNED | TRAIT_UNSIGNED,
    TRAITS_OF_SAMPLE_COUNT = TRAIT_SINGLE_SAMPLED | TRAIT_MULTISAMPLED,
    TRAITS_OF_TEXEL_SIZE = TRAIT_FILLED_BY_1 | TRAIT_FILLED_BY_2 | TRAIT_FILLED_BY_3,
    ALL_TRAITS = INT32_MAX,
    TRAITS_OF_SAMPLERS = ALL_TRAITS & ~TRAITS_OF_VIEWS,
};

// As a view's SpvImageFormat, for one whose format is not known.
enum { ANY_IMAGE_FORMAT = UINT8_MAX };

// What is not known of an object counts in its favour.
typedef struct ResourceFacts {
    uint32_t traits;
    uint32_t asks_of_view; // of a sampler
    VkFormat format;       // of a view; undefined if it is an external one
    uint8_t image_format;  // SpvImageFormat
    uint8_t view_type;     // VkImageViewType
    uint8_t samples;       // of an image or its view; 0 if not known
    uint8_t image_flags;   // IMAGE_ bits
    union {
        uint64_t size; // of a buffer
        struct {
            uint32_t level_count, layer_count; // of an image or its view; 0 if not known
        };
    };
} ResourceFacts;

enum { IMAGE_IS_OPTIMAL = 1 << 0, IMAGE_IS_LINEAR = 1 << 1, IMAGE_ALIASES_SINGLE_LAYER = 1 << 2 };

// Its memory is reused but not freed, so a descriptor may point at it after the object has gone.
typedef struct Resource {
    atomic_uint generation; // goes up when the object is destroyed
    uint32_t parent_generation;
    const struct Resource *parent; // a view's image or buffer; NULL if there is none or it is not known
    ResourceFacts facts;
} Resource;

// For a null descriptor, and for an object that is not tracked. It suits every shader.
extern const Resource unknown_resource;
// For a handle that stands for no live object. No descriptor has its generation.
extern const Resource invalid_resource;

static inline uint32_t generation_of(const Resource *resource) {
    return atomic_load_explicit(&resource->generation, memory_order_relaxed);
}

ResourceFacts buffer_facts(const VkBufferCreateInfo *info);
ResourceFacts buffer_view_facts(const Device *device, const VkBufferViewCreateInfo *info);
ResourceFacts image_facts(const VkImageCreateInfo *info);
// `image` is NULL if it is not known, as a swapchain's is not.
ResourceFacts image_view_facts(const Device *device, const VkImageViewCreateInfo *info,
                               const ResourceFacts *image);
ResourceFacts sampler_facts(const VkSamplerCreateInfo *info, VkSamplerReductionMode reduction);
