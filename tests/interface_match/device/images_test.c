// Image instructions, interpolation and tile shading against the device.
#include "tests/interface_match/device/device_case.h"

static DeviceCase *sampling(const char *expression) {
    return glsl_case(
        "frag", "",
        "layout(binding = 0) uniform sampler2D map; layout(constant_id = 0) const int N = 99;"
        "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color; void main() { color = %s; }",
        expression);
}

TEST(texel_offsets, of_samples_and_fetches) {
    static const char *const expressions[] = {"textureOffset(map, uv, ivec2(-3, 5), 1.0)",
                                              "textureGradOffset(map, uv, uv, uv, ivec2(5, -3))",
                                              "texelFetchOffset(map, ivec2(0), 0, ivec2(-3, 5))"};
    EACH (const char *const, expression, expressions, COUNT_OF(expressions)) {
        DeviceCase *test = sampling(*expression);
        EXPECT_EDGE(test, limits.minTexelOffset, -3, -2, "texel-offset-limit:06435");
        EXPECT_LIMIT(test, limits.maxTexelOffset, 5, "texel-offset-limit:06436");
    }
}

TEST(texel_offsets, of_gathers) {
    DeviceCase *test =
        sampling("textureGatherOffsets(map, uv, ivec2[](ivec2(0), ivec2(1), ivec2(-9, 0), ivec2(0, 12)))");
    EXPECT_EDGE(test, limits.minTexelGatherOffset, -9, -8, "texel-offset-limit:06376");
    EXPECT_LIMIT(test, limits.maxTexelGatherOffset, 12, "texel-offset-limit:06377");
    EXPECT_EDGE(sampling("textureGatherOffset(map, uv, ivec2(uv))"), limits.maxTexelGatherOffset, 7, 0, "");
    test = specialized(sampling("textureGatherOffset(map, uv, ivec2(N, 0))"), SPEC_VALUES((uint32_t)-4));
    test->device->limits.maxTexelGatherOffset = 7;
    EXPECT_EDGE(test, limits.minTexelGatherOffset, -4, -3, "texel-offset-limit:06376");
}

TEST(interpolation, offsets) {
    for (uint32_t axis = 0; axis < 2; axis++) {
        DeviceCase *test = sampling(
            axis ? "vec4(interpolateAtOffset(uv, vec2(0, -0.5)), interpolateAtOffset(uv, vec2(0, 0.5)))"
                 : "vec4(interpolateAtOffset(uv, vec2(-0.5, 0)), interpolateAtOffset(uv, vec2(0.5, 0)))");
        EXPECT_EDGE(test, limits.maxInterpolationOffset, 0.5F, 0.4375F,
                    ""); // fragments may be larger than pixels
        test->device->features =
            (DeviceFeatures){.sampleRateShading = true, .shaderSampleRateInterpolationFunctions = true};
        EXPECT_EDGE(test, limits.minInterpolationOffset, -0.5F, -0.25F,
                    cited("interpolation-offset-limit", 6344 + 2 * axis));
        EXPECT_EDGE(test, limits.maxInterpolationOffset, 0.5F, 0.4375F,
                    cited("interpolation-offset-limit", 6345 + 2 * axis));
    }
}

static DeviceCase *storing(const char *format, const char *texel) {
    return snippet_case(
        "",
        "OpCapability StorageImageExtendedFormats\n%%image = OpTypeImage %%f32 2D 0 0 0 2 %s\n"
        "OpDecorate %%image_UniformConstant_var DescriptorSet 0\nOpDecorate %%image_UniformConstant_var "
        "Binding 0\n"
        "%%target = OpLoad %%image %%image_UniformConstant_var\nOpImageWrite %%target %%u32x2_0 %%%s_1",
        format, texel);
}

TEST(image_stores, have_all_components) {
    EXPECT_CASE(storing("R11fG11fB10f", "f32x3"), "");
    EXPECT_CASE(storing("R32f", "f32"), "");
    EXPECT_CASE(storing("Rg16f", "f32"), "texel-lacks-components");
    EXPECT_CASE(storing("Rgba8", "f32x3"), "texel-lacks-components");
}

// `depth_and_array` are those operands of the images' type.
static DeviceCase *filtering(const char *storage, const char *depth_and_array, const char *decoration,
                             const char *instruction) {
    return snippet_case(
        "fragment",
        "OpCapability TextureSampleWeightedQCOM\nOpCapability TextureBoxFilterQCOM\nOpCapability "
        "TextureBlockMatchQCOM\n"
        "OpCapability TextureBlockMatch2QCOM\nOpCapability TileShadingQCOM\nOpExtension "
        "\"SPV_QCOM_tile_shading\"\n"
        "OpExtension \"SPV_QCOM_image_processing\"\nOpExtension \"SPV_QCOM_image_processing2\"\n"
        "%%image = OpTypeImage %%f32 2D %s 0 1 Unknown\n%%sampled = OpTypeSampledImage %%image\n"
        "%%map = OpVariable %%image_%s %s\nOpDecorate %%map DescriptorSet 0\nOpDecorate %%map Binding "
        "0\nOpDecorate %%map %s\n"
        "%%filter = OpVariable %%sampler_UniformConstant UniformConstant\nOpDecorate %%filter DescriptorSet "
        "0\n"
        "OpDecorate %%filter Binding 1\nOpDecorate %%filter BlockMatchSamplerQCOM\n"
        "%%i = OpLoad %%image %%map\n%%s = OpLoad %%sampler %%filter\n%%t = OpSampledImage %%sampled %%i "
        "%%s\n%%x = OpImage%s",
        depth_and_array, storage, storage, decoration, instruction);
}

TEST(image_processing, block_matching) {
    static const struct {
        const char *instruction;
        uint32_t type_vuid, size_vuid;
    } kinds[] = {
        {"BlockMatchSADQCOM %f32x4 %t %u32x2_0 %t %u32x2_0 %u32x2_8", 6983, 6988},
        {"BlockMatchWindowSSDQCOM %f32x4 %t %u32x2_0 %t %u32x2_0 %u32x2_8", 9220, 9225},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        DeviceCase *test = filtering("UniformConstant", "0 0", "BlockMatchTextureQCOM", kinds[i].instruction);
        EXPECT_LIMIT(test, properties.maxBlockMatchRegion.width, 8,
                     cited("filter-size-limit", kinds[i].size_vuid));
        EXPECT_LIMIT(test, properties.maxBlockMatchRegion.height, 8,
                     cited("filter-size-limit", kinds[i].size_vuid));
        EXPECT_CASE(filtering("UniformConstant", "1 0", "BlockMatchTextureQCOM", kinds[i].instruction),
                    cited("filter-image-not-supported", kinds[i].type_vuid));
    }
}

TEST(image_processing, weights_and_boxes) {
    const char *weighting = "SampleWeightedQCOM %f32x4 %t %f32x2_0 %t",
               *box = "BoxFilterQCOM %f32x4 %t %f32x2_0 %f32x2_4";
    EXPECT_CASE(filtering("UniformConstant", "0 1", "WeightTextureQCOM", weighting), "");
    EXPECT_CASE(filtering("UniformConstant", "0 0", "WeightTextureQCOM", weighting),
                "filter-image-not-supported:06980");
    DeviceCase *test = filtering("UniformConstant", "0 0", "RelaxedPrecision", box);
    test->device->features.tileShadingImageProcessing = false;
    EXPECT_LIMIT(test, properties.maxBoxFilterBlockSize.height, 4, "filter-size-limit:06989");
    EXPECT_NEED(filtering("TileAttachmentQCOM", "0 0", "RelaxedPrecision", box),
                features.tileShadingImageProcessing, "tile-shading-not-enabled:10712");
}

TEST(tile_shading, features_and_rate) {
    DeviceCase *test =
        glsl_case("comp", "QCOM_tile_shading",
                  "layout(shading_rate_xQCOM = 4, shading_rate_yQCOM = 2, shading_rate_zQCOM = 1) in;"
                  "layout(binding = 0, tile_attachmentQCOM, r32ui) uniform uimage2D counts;"
                  "void main() { imageAtomicAdd(counts, ivec2(0), 1u); }");
    EXPECT_CAPABILITY_NEED(test, features.tileShading, "tile-shading-not-enabled:10698");
    EXPECT_NEED(test, features.tileShadingAtomicOps, "tile-shading-not-enabled:10706");
    EXPECT_LIMIT(test, properties.maxTileShadingRate.width, 4, "tile-shading-rate-limit:10702");
    EXPECT_LIMIT(test, properties.maxTileShadingRate.height, 2, "tile-shading-rate-limit:10703");
    test = snippet_case("fragment", "OpCapability TileShadingQCOM\nOpExtension \"SPV_QCOM_tile_shading\"");
    EXPECT_NEED(test, features.tileShadingFragmentStage, "tile-shading-not-enabled:10699");
}
