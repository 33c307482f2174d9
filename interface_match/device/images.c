// Image instructions, interpolation and tile shading against the device.
#include "interface_match/device/subject.h"
#include "interface_match/device/tables.h"

#include "images_rules.h"

static bool is_gather(uint32_t opcode) {
    return opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather || opcode == SpvOpImageSparseGather ||
           opcode == SpvOpImageSparseDrefGather;
}

void check_texel_offset(Subject *subject, const Operation *operation) {
    const VkPhysicalDeviceLimits *limits = subject->limits;
    bool gathers = is_gather(operation->opcode);
    // The VUIDs leave out sparse sampling and fetching.
    if (!gathers && operation->opcode > SpvOpImageFetch) return;
    int64_t lowest = gathers ? limits->minTexelGatherOffset : limits->minTexelOffset;
    int64_t highest = gathers ? limits->maxTexelGatherOffset : limits->maxTexelOffset;
    bool is_reported[2] = {false, false};
    for (uint32_t i = 0, bits; i < operation->argument_count; i++) {
        if (!read_argument(subject, operation, i, &bits)) continue;
        int32_t offset = (int32_t)bits;
        bool is_high = offset > highest;
        if ((offset >= lowest && !is_high) || is_reported[is_high]) continue;
        is_reported[is_high] = true;
        report_fault(subject->match,
                     DEVICE_FAULT(subject, &rule_texel_offset_limit,
                                  .vuid = (gathers ? 6376 : 6435) + is_high, .origin = operation->origin),
                     "a texel offset%s is %d, but `%sTexel%sOffset` is %d", on_variable(subject, operation),
                     offset, is_high ? "max" : "min", gathers ? "Gather" : "",
                     (int)(is_high ? highest : lowest));
    }
}

void check_written_texel(Subject *subject, const Operation *write) {
    uint32_t given = fixed_argument(write, 1);
    EACH (const FormatFacts, facts, known_formats, FORMAT_COUNT) {
        if (facts->image_format != fixed_argument(write, 0)) continue;
        if (given < facts->component_count)
            report_fault(
                subject->match, DEVICE_FAULT(subject, &rule_texel_lacks_components, .origin = write->origin),
                "a store%s has %u component%s, but the image's format %s has %u", on_variable(subject, write),
                given, plural(given), name_of_VkFormat(facts->format), facts->component_count);
        return;
    }
}

void check_interpolation_offset(Subject *subject, const Operation *interpolation) {
    // The range grows with the fragment's size, which only a draw decides.
    const DeviceFeatures *features = subject->features;
    if (features->pipelineFragmentShadingRate || features->primitiveFragmentShadingRate ||
        features->attachmentFragmentShadingRate || features->shadingRateImage || features->fragmentDensityMap)
        return;
    float lowest = subject->limits->minInterpolationOffset, highest = subject->limits->maxInterpolationOffset;
    for (uint32_t axis = 0; axis < 2; axis++) {
        float offset;
        if (!read_float_argument(subject, interpolation, axis, &offset) ||
            !(offset < lowest || offset > highest))
            continue;
        bool is_high = offset > highest;
        report_fault(subject->match,
                     DEVICE_FAULT(subject, &rule_interpolation_offset_limit,
                                  .vuid = 6344 + 2 * axis + is_high, .origin = interpolation->origin),
                     "%c of an interpolation offset is %g, but `%sInterpolationOffset` is %g", "xy"[axis],
                     offset, is_high ? "max" : "min", is_high ? highest : lowest);
    }
}

static void check_filtered_type(Subject *subject, const Operation *filter, uint32_t vuid, bool is_arrayed) {
    ImageTraits image = filter->type->image;
    if (image.dim == SpvDim2D && !image.depth && image.arrayed == is_arrayed && !image.multisampled &&
        image.sampled == 1)
        return;
    report_fault(
        subject->match,
        DEVICE_FAULT(subject, &rule_filter_image_not_supported, .vuid = vuid, .origin = filter->origin),
        "%s%s needs a plain 2D texture%s, but has `%s`", is_arrayed ? "weighting" : "block matching",
        on_variable(subject, filter), is_arrayed ? " array" : "", subject_type(subject, filter->type));
}

static void check_block_match(Subject *subject, const Operation *filter) {
    bool is_plain =
        filter->opcode == SpvOpImageBlockMatchSSDQCOM || filter->opcode == SpvOpImageBlockMatchSADQCOM;
    check_filtered_type(subject, filter, is_plain ? 6983 : 9220, false);
    const Fault *fault = DEVICE_FAULT(subject, &rule_filter_size_limit, .vuid = is_plain ? 6988 : 9225,
                                      .origin = filter->origin);
    uint32_t size;
    if (read_argument(subject, filter, FILTER_WIDTH, &size))
        require_at_most(subject, fault, "the width of the matched block", size,
                        PROPERTY(subject, maxBlockMatchRegion.width));
    if (read_argument(subject, filter, FILTER_HEIGHT, &size))
        require_at_most(subject, fault, "the height of the matched block", size,
                        PROPERTY(subject, maxBlockMatchRegion.height));
}

void check_image_filter(Subject *subject, const Operation *filter) {
    if (filter->variable && filter->variable->storage_class == SpvStorageClassTileAttachmentQCOM)
        require_feature(
            subject,
            DEVICE_FAULT(subject, &rule_tile_shading_not_enabled, .vuid = 10712, .origin = filter->origin),
            "image processing on a tile attachment", FEATURE(subject, tileShadingImageProcessing));
    if (filter->opcode == SpvOpImageSampleWeightedQCOM) {
        if (fixed_argument(filter, FILTER_IS_WEIGHTS)) check_filtered_type(subject, filter, 6980, true);
    } else if (filter->opcode == SpvOpImageBoxFilterQCOM) {
        uint32_t highest = subject->properties->maxBoxFilterBlockSize.height;
        float height;
        if (read_float_argument(subject, filter, FILTER_HEIGHT, &height) &&
            (height < 1 || height > (float)highest))
            report_fault(
                subject->match,
                DEVICE_FAULT(subject, &rule_filter_size_limit, .vuid = 6989, .origin = filter->origin),
                "the height of the filtered box is %g, but must be from 1 to "
                "`maxBoxFilterBlockSize.height`, which is %u",
                height, highest);
    } else {
        check_block_match(subject, filter);
    }
}

void check_tile_atomic(Subject *subject, const Operation *atomic) {
    require_feature(
        subject,
        DEVICE_FAULT(subject, &rule_tile_shading_not_enabled, .vuid = 10706, .origin = atomic->origin),
        "an atomic operation on a tile attachment", FEATURE(subject, tileShadingAtomicOps));
}

void check_tile_shading(Subject *subject) {
    if (!declares_capability(subject->reflection, SpvCapabilityTileShadingQCOM)) return;
    Origin origin = subject->entry->origin;
    if (subject->stage->kind == VK_SHADER_STAGE_COMPUTE_BIT)
        require_feature(
            subject, DEVICE_FAULT(subject, &rule_tile_shading_not_enabled, .vuid = 10698, .origin = origin),
            "tile shading in a compute shader", FEATURE(subject, tileShading));
    if (subject->stage->kind == VK_SHADER_STAGE_FRAGMENT_BIT)
        require_feature(
            subject, DEVICE_FAULT(subject, &rule_tile_shading_not_enabled, .vuid = 10699, .origin = origin),
            "tile shading in a fragment shader", FEATURE(subject, tileShadingFragmentStage));
    const ExecutionMode *rate = find_execution_mode(subject->entry, SpvExecutionModeTileShadingRateQCOM);
    if (!rate) return;
    require_at_most(
        subject, DEVICE_FAULT(subject, &rule_tile_shading_rate_limit, .vuid = 10702, .origin = origin),
        "x of the tile shading rate", rate->operands[0].fixed, PROPERTY(subject, maxTileShadingRate.width));
    require_at_most(
        subject, DEVICE_FAULT(subject, &rule_tile_shading_rate_limit, .vuid = 10703, .origin = origin),
        "y of the tile shading rate", rate->operands[1].fixed, PROPERTY(subject, maxTileShadingRate.height));
}
