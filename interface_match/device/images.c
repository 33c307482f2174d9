// Image instructions, interpolation and tile shading against the device.
#include "interface_match/device/shader.h"
#include "interface_match/device/tables.h"

#include "images_rules.h"

static bool is_gather(uint32_t opcode) {
    return opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather || opcode == SpvOpImageSparseGather ||
           opcode == SpvOpImageSparseDrefGather;
}

void check_texel_offset(DeviceShader *shader, const Operation *operation) {
    const VkPhysicalDeviceLimits *limits = shader->limits;
    bool gathers = is_gather(operation->opcode);
    // The VUIDs leave out sparse sampling and fetching.
    if (!gathers && operation->opcode > SpvOpImageFetch) return;
    int64_t lowest = gathers ? limits->minTexelGatherOffset : limits->minTexelOffset;
    int64_t highest = gathers ? limits->maxTexelGatherOffset : limits->maxTexelOffset;
    bool is_reported[2] = {false, false};
    for (uint32_t i = 0, bits; i < operation->argument_count; i++) {
        if (!read_argument(shader, operation, i, &bits)) continue;
        int32_t offset = (int32_t)bits;
        bool is_high = offset > highest;
        if ((offset >= lowest && !is_high) || is_reported[is_high]) continue;
        is_reported[is_high] = true;
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_texel_offset_limit, .vuid = (gathers ? 6376 : 6435) + is_high,
                                  .origin = operation->origin),
                     "a texel offset%s is %d, but `%sTexel%sOffset` is %d", on_variable(shader, operation),
                     offset, is_high ? "max" : "min", gathers ? "Gather" : "",
                     (int)(is_high ? highest : lowest));
    }
}

void check_written_texel(DeviceShader *shader, const Operation *write) {
    uint32_t given = fixed_argument(write, 1);
    EACH (const FormatFacts, facts, known_formats, FORMAT_COUNT) {
        if (facts->image_format != fixed_argument(write, 0)) continue;
        if (given < facts->component_count)
            report_fault(
                shader->match, DEVICE_FAULT(shader, &rule_texel_lacks_components, .origin = write->origin),
                "a store%s has %u component%s, but the image's format %s has %u", on_variable(shader, write),
                given, plural(given), name_of_VkFormat(facts->format), facts->component_count);
        return;
    }
}

void check_interpolation_offset(DeviceShader *shader, const Operation *interpolation) {
    // The range grows with the fragment's size, which only a draw decides.
    const DeviceFeatures *features = shader->features;
    if (features->pipelineFragmentShadingRate || features->primitiveFragmentShadingRate ||
        features->attachmentFragmentShadingRate || features->shadingRateImage || features->fragmentDensityMap)
        return;
    float lowest = shader->limits->minInterpolationOffset, highest = shader->limits->maxInterpolationOffset;
    for (uint32_t axis = 0; axis < 2; axis++) {
        float offset;
        if (!read_float_argument(shader, interpolation, axis, &offset) ||
            !(offset < lowest || offset > highest))
            continue;
        bool is_high = offset > highest;
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_interpolation_offset_limit, .vuid = 6344 + 2 * axis + is_high,
                                  .origin = interpolation->origin),
                     "%c of an interpolation offset is %g, but `%sInterpolationOffset` is %g", "xy"[axis],
                     offset, is_high ? "max" : "min", is_high ? highest : lowest);
    }
}

static void check_filtered_type(DeviceShader *shader, const Operation *filter, uint32_t vuid,
                                bool is_arrayed) {
    ImageTraits image = filter->type->image;
    if (image.dim == SpvDim2D && !image.depth && image.arrayed == is_arrayed && !image.multisampled &&
        image.sampled == 1)
        return;
    report_fault(
        shader->match,
        DEVICE_FAULT(shader, &rule_filter_image_not_supported, .vuid = vuid, .origin = filter->origin),
        "%s%s needs a plain 2D texture%s, but has `%s`", is_arrayed ? "weighting" : "block matching",
        on_variable(shader, filter), is_arrayed ? " array" : "", subject_type(shader, filter->type));
}

static void check_block_match(DeviceShader *shader, const Operation *filter) {
    bool is_plain =
        filter->opcode == SpvOpImageBlockMatchSSDQCOM || filter->opcode == SpvOpImageBlockMatchSADQCOM;
    check_filtered_type(shader, filter, is_plain ? 6983 : 9220, false);
    const Fault *fault = DEVICE_FAULT(shader, &rule_filter_size_limit, .vuid = is_plain ? 6988 : 9225,
                                      .origin = filter->origin);
    uint32_t size;
    if (read_argument(shader, filter, FILTER_WIDTH, &size))
        require_at_most(shader, fault, "the width of the matched block", size,
                        PROPERTY(shader, maxBlockMatchRegion.width));
    if (read_argument(shader, filter, FILTER_HEIGHT, &size))
        require_at_most(shader, fault, "the height of the matched block", size,
                        PROPERTY(shader, maxBlockMatchRegion.height));
}

void check_image_filter(DeviceShader *shader, const Operation *filter) {
    if (filter->variable && filter->variable->storage_class == SpvStorageClassTileAttachmentQCOM)
        require_feature(
            shader,
            DEVICE_FAULT(shader, &rule_tile_shading_not_enabled, .vuid = 10712, .origin = filter->origin),
            "image processing on a tile attachment", FEATURE(shader, tileShadingImageProcessing));
    if (filter->opcode == SpvOpImageSampleWeightedQCOM) {
        if (fixed_argument(filter, FILTER_IS_WEIGHTS)) check_filtered_type(shader, filter, 6980, true);
    } else if (filter->opcode == SpvOpImageBoxFilterQCOM) {
        uint32_t highest = shader->properties->maxBoxFilterBlockSize.height;
        float height;
        if (read_float_argument(shader, filter, FILTER_HEIGHT, &height) &&
            (height < 1 || height > (float)highest))
            report_fault(
                shader->match,
                DEVICE_FAULT(shader, &rule_filter_size_limit, .vuid = 6989, .origin = filter->origin),
                "the height of the filtered box is %g, but must be from 1 to "
                "`maxBoxFilterBlockSize.height`, which is %u",
                height, highest);
    } else {
        check_block_match(shader, filter);
    }
}

void check_tile_atomic(DeviceShader *shader, const Operation *atomic) {
    require_feature(
        shader, DEVICE_FAULT(shader, &rule_tile_shading_not_enabled, .vuid = 10706, .origin = atomic->origin),
        "an atomic operation on a tile attachment", FEATURE(shader, tileShadingAtomicOps));
}

void check_tile_shading(DeviceShader *shader) {
    if (!declares_capability(shader->reflection, SpvCapabilityTileShadingQCOM)) return;
    Origin origin = shader->entry->origin;
    if (shader->stage->kind == VK_SHADER_STAGE_COMPUTE_BIT)
        require_feature(shader,
                        DEVICE_FAULT(shader, &rule_tile_shading_not_enabled, .vuid = 10698, .origin = origin),
                        "tile shading in a compute shader", FEATURE(shader, tileShading));
    if (shader->stage->kind == VK_SHADER_STAGE_FRAGMENT_BIT)
        require_feature(shader,
                        DEVICE_FAULT(shader, &rule_tile_shading_not_enabled, .vuid = 10699, .origin = origin),
                        "tile shading in a fragment shader", FEATURE(shader, tileShadingFragmentStage));
    const ExecutionMode *rate = find_execution_mode(shader->entry, SpvExecutionModeTileShadingRateQCOM);
    if (!rate) return;
    require_at_most(
        shader, DEVICE_FAULT(shader, &rule_tile_shading_rate_limit, .vuid = 10702, .origin = origin),
        "x of the tile shading rate", rate->operands[0].fixed, PROPERTY(shader, maxTileShadingRate.width));
    require_at_most(
        shader, DEVICE_FAULT(shader, &rule_tile_shading_rate_limit, .vuid = 10703, .origin = origin),
        "y of the tile shading rate", rate->operands[1].fixed, PROPERTY(shader, maxTileShadingRate.height));
}
