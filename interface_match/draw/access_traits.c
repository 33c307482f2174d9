#include "interface_match/draw/access_traits.h"

#include "interface_match/draw/resource.h"

const ShaderType *image_type_of(const ShaderVariable *variable) {
    const ShaderType *type = without_arrays(variable->type);
    if (type && type->opcode == SpvOpTypeSampledImage) type = type->element;
    return type && type->opcode == SpvOpTypeImage ? type : NULL;
}

static uint32_t shape_traits(ImageTraits image) {
    uint32_t samples = image.multisampled ? TRAIT_MULTISAMPLED : TRAIT_SINGLE_SAMPLED;
    switch (image.dim) {
    case SpvDim1D:
        return samples | 1U << (image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D);
    case SpvDim2D:
        return samples | 1U << (image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D);
    case SpvDim3D: return samples | 1U << VK_IMAGE_VIEW_TYPE_3D;
    case SpvDimCube:
        return samples | 1U << (image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE);
    case SpvDimSubpassData: return samples;
    default: return 0;
    }
}

// "Signedness of SPIR-V Image Accesses": an operand overrules the sampled type.
static uint32_t scalar_traits(const ShaderType *scalar, uint32_t usage) {
    if (!scalar || !is_scalar_type(scalar)) return 0;
    uint32_t width = scalar->width == 64 ? TRAIT_64_BITS : scalar->width == 32 ? TRAIT_32_BITS : 0;
    if (scalar->opcode == SpvOpTypeFloat) return width | TRAIT_FLOAT;
    bool is_signed = usage & USAGE_SIGN_EXTENDS || (scalar->is_signed && !(usage & USAGE_ZERO_EXTENDS));
    return width | (is_signed ? TRAIT_SIGNED : TRAIT_UNSIGNED);
}

uint32_t traits_asked_of_view(const ShaderType *image, uint32_t usage, uint32_t texel_components) {
    uint32_t traits = shape_traits(image->image);
    if (!(usage & (USAGE_READS | USAGE_WRITES | USAGE_ATOMIC))) return traits;
    traits |= scalar_traits(image->element, usage);
    if (usage & USAGE_ATOMIC) traits |= TRAIT_ATOMICS;
    if (usage & USAGE_COMPARES) traits |= TRAIT_DEPTH_COMPARISON;
    if (texel_components && texel_components < 4) traits |= TRAIT_FILLED_BY_1 << (texel_components - 1);
    bool is_storage = image->image.sampled == 2 && image->image.dim != SpvDimSubpassData;
    if (is_storage && image->image.format == SpvImageFormatUnknown)
        traits |= (usage & USAGE_READS ? TRAIT_READ_WITHOUT_FORMAT : 0) |
                  (usage & USAGE_WRITES ? TRAIT_WRITE_WITHOUT_FORMAT : 0);
    return traits;
}

uint32_t traits_asked_of_sampler(uint32_t usage) {
    if (!(usage & USAGE_SAMPLES)) return 0;
    return (usage & USAGE_COMPARES ? TRAIT_COMPARES : TRAIT_DOES_NOT_COMPARE) |
           (usage & USAGE_IMPLICIT_LOD ? TRAIT_TAKES_IMPLICIT_LOD : 0) |
           (usage & USAGE_OFFSETS ? TRAIT_TAKES_OFFSETS : 0);
}
