// Views and samplers against the shader's images. A case that needs a format to lack a feature looks for one.
#include "tests/conformance/cases/scene.h"

#define FEATURE(name) VK_FORMAT_FEATURE_2_##name##_BIT
#define SAMPLES(type, value) SHOWS("layout(binding = 0) uniform " type " map;", value)
#define STORES(qualifiers, statement) SHADES("layout(binding = 0" qualifiers " map;", statement)
#define WIDE_IMAGES                                                                                          \
    "#extension GL_EXT_shader_image_int64 : require\n#extension "                                            \
    "GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
#define FORMATLESS "#extension GL_EXT_shader_image_load_formatted : require\n"
#define SAMPLER(vk, ...)                                                                                     \
    create_sampler(vk, &(VkSamplerCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, __VA_ARGS__})

static Scene sampling(Context *vk, Shader fragment) {
    return SCENE(vk, fragment, FRAGMENT_BINDING(0, COMBINED_IMAGE_SAMPLER, 1));
}

static void sample(Scene *scene, VkImageView view, VkSampler sampler) {
    WRITE(scene->vk, scene->set, COMBINED_IMAGE_SAMPLER, .view = view,
          .sampler = sampler ? sampler : make_sampler(scene->vk));
    draw_scene(scene, NULL);
}

static void store(Context *vk, Shader fragment, VkFormat format) {
    Scene scene = SCENE(vk, fragment, FRAGMENT_BINDING(0, STORAGE_IMAGE, 1));
    WRITE(vk, scene.set, STORAGE_IMAGE, .view = make_view(vk, (ViewShape){format}));
    draw_scene(&scene, NULL);
}

static void store_texels(Context *vk, Shader fragment, VkFormat format) {
    Scene scene = SCENE(vk, fragment, FRAGMENT_BINDING(0, STORAGE_TEXEL_BUFFER, 1));
    WRITE(vk, scene.set, STORAGE_TEXEL_BUFFER, .texels = make_buffer_view(vk, format));
    draw_scene(&scene, NULL);
}

static bool has_features(Context *vk, VkFormat format, bool of_buffer, VkFormatFeatureFlags2 wanted,
                         VkFormatFeatureFlags2 unwanted) {
    VkFormatProperties3 properties = format_properties(vk, format);
    return ((of_buffer ? properties.bufferFeatures : properties.optimalTilingFeatures) &
            (wanted | unwanted)) == wanted;
}

// A format of unsigned integers.
static VkFormat find_format(Context *vk, bool of_buffer, VkFormatFeatureFlags2 wanted,
                            VkFormatFeatureFlags2 unwanted) {
    static const VkFormat formats[] = {VK_FORMAT_R16G16_UINT,
                                       VK_FORMAT_R8_UINT,
                                       VK_FORMAT_R8G8B8A8_UINT,
                                       VK_FORMAT_B8G8R8A8_UINT,
                                       VK_FORMAT_A2R10G10B10_UINT_PACK32,
                                       VK_FORMAT_R32G32B32_UINT};
    EACH (const VkFormat, format, formats, COUNT_OF(formats))
        if (has_features(vk, *format, of_buffer, wanted, unwanted)) return *format;
    return VK_FORMAT_UNDEFINED;
}

#define SKIP_UNLESS(condition)                                                                               \
    if (!(condition))                                                                                        \
    return test_skip("the device has no format with just the features that the case "                        \
                     "needs")

CASE(draw_images, view_type, "") {
    Scene scene = sampling(vk, SAMPLES("samplerCube", "texture(map, vec3(0))"));
    VkImageView flat = VIEW(vk, R8G8B8A8_UNORM);
    NAME(vk, IMAGE_VIEW, flat, "sky");
    sample(&scene, flat, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "view-type-differs:vkCmdDraw-viewType-07752");
    EXPECT_WORDS(vk, "`map` (set 0, binding 0) is declared as samplerCube", "view \"sky\" is of type 2D",
                 "VK_IMAGE_VIEW_TYPE_CUBE");
    sample(&scene, VIEW(vk, R8G8B8A8_UNORM, OF_TYPE(CUBE)), VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "");
    scene = sampling(vk, SAMPLES("sampler2DArray", "texture(map, vec3(0))"));
    sample(&scene, flat, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "view-type-differs");
    sample(&scene, VIEW(vk, R8G8B8A8_UNORM, OF_TYPE(2D_ARRAY)), VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_images, through_functions, "") {
    Scene scene = sampling(vk, SHOWS("layout(binding = 0) uniform sampler3D map; vec4 inner(sampler3D s) { "
                                     "return texture(s, vec3(0)); }"
                                     "vec4 outer(sampler3D s) { return inner(s); }",
                                     "outer(map)"));
    sample(&scene, VIEW(vk, R8G8B8A8_UNORM), VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "view-type-differs");
    sample(&scene, VIEW(vk, R8G8B8A8_UNORM, OF_TYPE(3D)), VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_images, a_stand_in_that_is_not_accessed, "") {
    Scene scene = pipeline_scene(vk,
                                 SHADES("layout(binding = 0) uniform samplerCube map; layout(push_constant) "
                                        "uniform Draw { uint has_sky; };",
                                        "if (has_sky != 0) color = texture(map, vec3(0));"),
                                 SET_LAYOUT(vk, FRAGMENT_BINDING(0, COMBINED_IMAGE_SAMPLER, 1)), 4);
    WRITE(vk, scene.set, COMBINED_IMAGE_SAMPLER, .view = VIEW(vk, R8G8B8A8_UNORM),
          .sampler = make_sampler(vk));
    KHRONOS_DIFFERS("07752 is about a view that is accessed, and with these push constants it is not");
    VkCommandBuffer commands = draw_scene(&scene, &(uint32_t){0});
    EXPECT_MESSAGES(vk, "");
    vkCmdPushConstants(commands, scene.layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, 4, &(uint32_t){1});
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "view-type-differs");
}

CASE(draw_images, aliases_that_the_gpu_picks_from, "") {
    Scene scene =
        sampling(vk, SHOWS("layout(binding = 0) uniform sampler2D flat_map; layout(binding = 0) uniform "
                           "samplerCube cube_map;",
                           "gl_FragCoord.x > 100 ? texture(cube_map, vec3(0)) : texture(flat_map, vec2(0))"));
    vk->messages.count = 0; // that two variables share the binding
    KHRONOS_DIFFERS("07752 is about a view that is accessed, and only the GPU knows by which variable");
    sample(&scene, VIEW(vk, R8G8B8A8_UNORM), VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_images, sample_count, "") {
    Scene single = sampling(vk, SAMPLES("sampler2D", "texelFetch(map, ivec2(0), 0)"));
    Scene multiple = sampling(vk, SAMPLES("sampler2DMS", "texelFetch(map, ivec2(0), 0)"));
    VkImageView one = VIEW(vk, R8G8B8A8_UNORM),
                four = VIEW(vk, R8G8B8A8_UNORM, .samples = VK_SAMPLE_COUNT_4_BIT);
    sample(&single, one, VK_NULL_HANDLE);
    sample(&multiple, four, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "");
    sample(&single, four, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "view-sample-count-differs:08725");
    sample(&multiple, one, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "view-sample-count-differs:08726");
}

CASE(draw_images, numeric_type, "") {
    Scene scene = sampling(vk, SAMPLES("usampler2D", "texture(map, vec2(0))"));
    sample(&scene, VIEW(vk, R8G8B8A8_UNORM), VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "view-numeric-type-differs:07753");
    EXPECT_WORDS(vk, "usampler2D", "R8G8B8A8_UNORM, which holds floats");
    sample(&scene, VIEW(vk, R32_SINT), VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "view-numeric-type-differs");
    sample(&scene, VIEW(vk, R32_UINT), VK_NULL_HANDLE);
    sample(&scene, VIEW(vk, D32_SFLOAT_S8_UINT, .aspect = VK_IMAGE_ASPECT_STENCIL_BIT), VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "");
    store_texels(vk, STORES(", r32ui) uniform uimageBuffer", "imageStore(map, 0, uvec4(1));"),
                 VK_FORMAT_R32_SFLOAT);
    EXPECT_MESSAGES(vk, "view-numeric-type-differs");
}

CASE(draw_images, declared_format, "") {
    Shader rgba8 = STORES(", rgba8) uniform image2D", "imageStore(map, ivec2(0), vec4(1));");
    store(vk, rgba8, VK_FORMAT_R8G8B8A8_UNORM);
    EXPECT_MESSAGES(vk, "");
    store(vk, rgba8, VK_FORMAT_R16G16B16A16_SFLOAT);
    EXPECT_MESSAGES(vk, "storage-format-differs");
    EXPECT_WORDS(vk, "R8G8B8A8_UNORM", "R16G16B16A16_SFLOAT");
    store(vk, STORES(") uniform writeonly image2D", "imageStore(map, ivec2(0), vec4(1));"),
          VK_FORMAT_R16G16B16A16_SFLOAT);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_images, component_width, "shaderImageInt64Atomics") {
    SKIP_UNLESS(has_features(vk, VK_FORMAT_R64_UINT, false, FEATURE(STORAGE_IMAGE), 0));
    Shader narrow = STORES(", r32ui) uniform uimage2D", "imageStore(map, ivec2(0), uvec4(1));");
    Shader wide = SHADES(WIDE_IMAGES "layout(binding = 0, r64ui) uniform u64image2D map;",
                         "imageStore(map, ivec2(0), u64vec4(1));");
    store(vk, narrow, VK_FORMAT_R32_UINT);
    store(vk, wide, VK_FORMAT_R64_UINT);
    EXPECT_MESSAGES(vk, "");
    store(vk, narrow, VK_FORMAT_R64_UINT);
    EXPECT_MESSAGES(vk, "view-component-width-differs:04470");
    store(vk, wide, VK_FORMAT_R32_UINT);
    EXPECT_MESSAGES(vk, "view-component-width-differs:04471");
}

CASE(draw_images, component_width_of_texel_buffers, "shaderImageInt64Atomics") {
    SKIP_UNLESS(has_features(vk, VK_FORMAT_R64_UINT, true, FEATURE(STORAGE_TEXEL_BUFFER), 0));
    Shader narrow = STORES(", r32ui) uniform uimageBuffer", "imageStore(map, 0, uvec4(1));");
    Shader wide = SHADES(WIDE_IMAGES "layout(binding = 0, r64ui) uniform u64imageBuffer map;",
                         "imageStore(map, 0, u64vec4(1));");
    store_texels(vk, narrow, VK_FORMAT_R32_UINT);
    store_texels(vk, wide, VK_FORMAT_R64_UINT);
    EXPECT_MESSAGES(vk, "");
    store_texels(vk, narrow, VK_FORMAT_R64_UINT);
    EXPECT_MESSAGES(vk, "view-component-width-differs:04472");
    store_texels(vk, wide, VK_FORMAT_R32_UINT);
    EXPECT_MESSAGES(vk, "view-component-width-differs:04473");
}

// GLSL always writes four components; HLSL writes as many as its RWTexture2D has.
#define WRITES_TWO(dim, coordinate)                                                                          \
    ASSEMBLY(frag, 1.0,                                                                                      \
             "OpCapability Shader\nOpCapability ImageBuffer\nOpCapability StorageImageWriteWithoutFormat\n"  \
             "OpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %main \"main\" %color\n"                  \
             "OpExecutionMode %main OriginUpperLeft\nOpDecorate %color Location 0\n"                         \
             "OpDecorate %map DescriptorSet 0\nOpDecorate %map Binding 0\nOpDecorate %map NonReadable\n"     \
             "%void = OpTypeVoid\n%function = OpTypeFunction %void\n%float = OpTypeFloat 32\n"               \
             "%int = OpTypeInt 32 1\n%int2 = OpTypeVector %int 2\n%float2 = OpTypeVector %float 2\n"         \
             "%float4 = OpTypeVector %float 4\n%black = OpConstantNull %float4\n"                            \
             "%output = OpTypePointer Output %float4\n%color = OpVariable %output Output\n"                  \
             "%image = OpTypeImage %float " dim " 0 0 0 2 Unknown\n"                                         \
             "%pointer = OpTypePointer UniformConstant %image\n%map = OpVariable %pointer UniformConstant\n" \
             "%place = OpConstantNull " coordinate "\n%texel = OpConstantNull %float2\n"                     \
             "%main = OpFunction %void None %function\n%start = OpLabel\n%loaded = OpLoad %image %map\n"     \
             "OpImageWrite %loaded %place %texel\nOpStore %color %black\nOpReturn\nOpFunctionEnd\n")

CASE(draw_images, narrow_writes, "") {
    store(vk, WRITES_TWO("2D", "%int2"), VK_FORMAT_R32G32_SFLOAT);
    store_texels(vk, WRITES_TWO("Buffer", "%int"), VK_FORMAT_R32_SFLOAT);
    EXPECT_MESSAGES(vk, "");
    store(vk, WRITES_TWO("2D", "%int2"), VK_FORMAT_R8G8B8A8_UNORM);
    EXPECT_MESSAGES(vk, "texel-write-too-narrow:08795");
    store_texels(vk, WRITES_TWO("Buffer", "%int"), VK_FORMAT_R8G8B8A8_UNORM);
    EXPECT_MESSAGES(vk, "texel-write-too-narrow:04469");
}

CASE(draw_images, narrow_write_of_alpha, "maintenance5") {
    SKIP_UNLESS(has_features(vk, VK_FORMAT_A8_UNORM, false,
                             FEATURE(STORAGE_IMAGE) | FEATURE(STORAGE_WRITE_WITHOUT_FORMAT), 0));
    store(vk, STORES(") uniform writeonly image2D", "imageStore(map, ivec2(0), vec4(1));"),
          VK_FORMAT_A8_UNORM);
    EXPECT_MESSAGES(vk, "");
    store(vk, WRITES_TWO("2D", "%int2"), VK_FORMAT_A8_UNORM);
    EXPECT_MESSAGES(vk, "texel-write-too-narrow:08796");
}

CASE(draw_images, atomics, "") {
    VkFormat for_image = find_format(vk, false, FEATURE(STORAGE_IMAGE), FEATURE(STORAGE_IMAGE_ATOMIC));
    VkFormat for_buffer =
        find_format(vk, true, FEATURE(STORAGE_TEXEL_BUFFER), FEATURE(STORAGE_TEXEL_BUFFER_ATOMIC));
    SKIP_UNLESS(for_image && for_buffer);
    Shader on_image = STORES(", r32ui) uniform uimage2D", "imageAtomicAdd(map, ivec2(0), 1);");
    Shader on_buffer = STORES(", r32ui) uniform uimageBuffer", "imageAtomicAdd(map, 0, 1);");
    store(vk, on_image, VK_FORMAT_R32_UINT);
    store_texels(vk, on_buffer, VK_FORMAT_R32_UINT);
    EXPECT_MESSAGES(vk, "");
    store(vk, on_image, for_image);
    EXPECT_MESSAGES(vk, "view-format-feature-missing:02691");
    store_texels(vk, on_buffer, for_buffer);
    EXPECT_MESSAGES(vk, "view-format-feature-missing:07888");
}

typedef struct Formatless {
    const char *name;
    bool of_buffer;
    VkFormatFeatureFlags2 feature;
    Shader shader;
    const char *expected;
} Formatless;

static void try_formatless(Context *vk, const void *data) {
    const Formatless *row = data;
    VkFormat lacking =
        find_format(vk, row->of_buffer,
                    row->of_buffer ? FEATURE(STORAGE_TEXEL_BUFFER) : FEATURE(STORAGE_IMAGE), row->feature);
    SKIP_UNLESS(lacking && has_features(vk, VK_FORMAT_R32_UINT, row->of_buffer, row->feature, 0));
    (row->of_buffer ? store_texels : store)(vk, row->shader, VK_FORMAT_R32_UINT);
    EXPECT_MESSAGES(vk, "");
    (row->of_buffer ? store_texels : store)(vk, row->shader, lacking);
    EXPECT_MESSAGES(vk, row->expected);
}

TEST_REGISTRATION {
    static const Formatless rows[] = {
        {"image_write_without_format", false, FEATURE(STORAGE_WRITE_WITHOUT_FORMAT),
         STORES(") uniform writeonly uimage2D", "imageStore(map, ivec2(0), uvec4(1));"),
         "view-format-feature-missing:07027"},
        {"image_read_without_format", false, FEATURE(STORAGE_READ_WITHOUT_FORMAT),
         SHOWS(FORMATLESS "layout(binding = 0) uniform uimage2D map;", "imageLoad(map, ivec2(0))"),
         "view-format-feature-missing:07028"},
        {"buffer_write_without_format", true, FEATURE(STORAGE_WRITE_WITHOUT_FORMAT),
         STORES(") uniform writeonly uimageBuffer", "imageStore(map, 0, uvec4(1));"),
         "view-format-feature-missing:07029"},
        {"buffer_read_without_format", true, FEATURE(STORAGE_READ_WITHOUT_FORMAT),
         SHOWS(FORMATLESS "layout(binding = 0) uniform uimageBuffer map;", "imageLoad(map, 0)"),
         "view-format-feature-missing:07030"},
    };
    EACH (const Formatless, row, rows, COUNT_OF(rows))
        case_register("draw_images", row->name, __FILE__, __LINE__, "", try_formatless, row);
}

CASE(draw_images, depth_comparison, "") {
    Scene shadow = sampling(vk, SAMPLES("sampler2DShadow", "texture(map, vec3(0))"));
    Scene plain = sampling(vk, SAMPLES("sampler2D", "texture(map, vec2(0))"));
    VkSampler comparing = SAMPLER(vk, .compareEnable = VK_TRUE);
    NAME(vk, SAMPLER, comparing, "shadow");
    VkImageView depth = VIEW(vk, D16_UNORM);
    sample(&shadow, depth, comparing);
    sample(&plain, depth, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "");
    sample(&shadow, depth, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "sampler-comparison-differs");
    sample(&plain, depth, comparing);
    EXPECT_MESSAGES(vk, "sampler-comparison-differs");
    EXPECT_WORDS(vk, "sampler \"shadow\" has compareEnable on");
    SKIP_UNLESS(has_features(vk, VK_FORMAT_R8G8_SNORM, false, FEATURE(SAMPLED_IMAGE),
                             FEATURE(SAMPLED_IMAGE_DEPTH_COMPARISON)));
    sample(&shadow, VIEW(vk, R8G8_SNORM), comparing);
    EXPECT_MESSAGES(vk, "view-format-feature-missing:06479");
}

CASE(draw_images, linear_filters, "") {
    VkFormat format = find_format(vk, false, FEATURE(SAMPLED_IMAGE), FEATURE(SAMPLED_IMAGE_FILTER_LINEAR));
    SKIP_UNLESS(format);
    VkImageView view = make_view(vk, (ViewShape){format});
    VkSampler linear = SAMPLER(vk, .minFilter = VK_FILTER_LINEAR);
    Scene scene = sampling(vk, SAMPLES("usampler2D", "texture(map, vec2(0))"));
    sample(&scene, view, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "");
    sample(&scene, view, linear);
    EXPECT_MESSAGES(vk, "view-filter-unsupported:04553");
    sample(&scene, view, SAMPLER(vk, .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR));
    EXPECT_MESSAGES(vk, "view-filter-unsupported:04770");
    KHRONOS_DIFFERS("04553 is about a sampler that is used to sample, and a fetch uses none");
    Scene fetching = sampling(vk, SAMPLES("usampler2D", "texelFetch(map, ivec2(0), 0)"));
    sample(&fetching, view, linear);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_images, separate_samplers_in_another_set, "") {
    VkFormat format = find_format(vk, false, FEATURE(SAMPLED_IMAGE), FEATURE(SAMPLED_IMAGE_FILTER_LINEAR));
    SKIP_UNLESS(format);
    VkDescriptorSetLayout images = SET_LAYOUT(vk, FRAGMENT_BINDING(0, SAMPLED_IMAGE, 1));
    VkDescriptorSetLayout samplers = SET_LAYOUT(vk, FRAGMENT_BINDING(0, SAMPLER, 1));
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX,
                                  SHOWS("layout(binding = 0) uniform utexture2D ids; layout(set = 1, binding "
                                        "= 0) uniform sampler picker;",
                                        "texture(usampler2D(ids, picker), vec2(0))"));
    graphics->info.layout = SETS_LAYOUT(vk, images, samplers);
    Scene scene = {vk, .layout = graphics->info.layout, .pipeline = create_graphics(vk, graphics),
                   .set = make_set(vk, images)};
    VkDescriptorSet nearest = make_set(vk, samplers), linear = make_set(vk, samplers);
    WRITE(vk, scene.set, SAMPLED_IMAGE, .view = make_view(vk, (ViewShape){format}));
    WRITE(vk, nearest, SAMPLER, .sampler = make_sampler(vk));
    WRITE(vk, linear, SAMPLER, .sampler = SAMPLER(vk, .magFilter = VK_FILTER_LINEAR));
    VkCommandBuffer commands = begin_scene(&scene);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene.layout, 0,
                            LIST(VkDescriptorSet, scene.set, nearest), EMPTY_LIST);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene.layout, 1, 1, &linear,
                            EMPTY_LIST);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "view-filter-unsupported:04553");
}

CASE(draw_images, minmax_filters, "samplerFilterMinmax") {
    VkFormat format = find_format(vk, false, FEATURE(SAMPLED_IMAGE), FEATURE(SAMPLED_IMAGE_FILTER_MINMAX));
    SKIP_UNLESS(format);
    VkImageView view = make_view(vk, (ViewShape){format});
    VkSamplerReductionModeCreateInfo least = {VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO, NULL,
                                              VK_SAMPLER_REDUCTION_MODE_MIN};
    Scene scene = sampling(vk, SAMPLES("usampler2D", "texture(map, vec2(0))"));
    sample(&scene, view, SAMPLER(vk, .pNext = &least));
    EXPECT_MESSAGES(vk, "");
    sample(&scene, view, SAMPLER(vk, .pNext = &least, .magFilter = VK_FILTER_LINEAR));
    EXPECT_MESSAGES(vk, "view-filter-unsupported:09598");
    sample(&scene, view, SAMPLER(vk, .pNext = &least, .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR));
    EXPECT_MESSAGES(vk, "view-filter-unsupported:09599");
}

CASE(draw_images, unnormalized_coordinates, "") {
    VkSampler sampler =
        SAMPLER(vk, .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, .unnormalizedCoordinates = VK_TRUE);
    VkImageView view = VIEW(vk, R8G8B8A8_UNORM);
    Scene scene = sampling(vk, SAMPLES("sampler2D", "textureLod(map, vec2(0), 0)"));
    sample(&scene, view, sampler);
    EXPECT_MESSAGES(vk, "");
    sample(&scene, VIEW(vk, R8G8B8A8_UNORM, .levels = 2), sampler);
    EXPECT_MESSAGES(vk, "unnormalized-sampler-misused:09635");
    scene = sampling(vk, SAMPLES("sampler2D", "texture(map, vec2(0))"));
    sample(&scene, view, sampler);
    EXPECT_MESSAGES(vk, "unnormalized-sampler-misused:08610");
    scene = sampling(vk, SAMPLES("sampler2D", "textureLodOffset(map, vec2(0), 0, ivec2(1))"));
    sample(&scene, view, sampler);
    EXPECT_MESSAGES(vk, "unnormalized-sampler-misused:08611");
    scene = sampling(vk, SAMPLES("sampler3D", "textureLod(map, vec3(0), 0)"));
    sample(&scene, VIEW(vk, R8G8B8A8_UNORM, OF_TYPE(3D)), sampler);
    EXPECT_MESSAGES(vk, "unnormalized-sampler-misused:08609");
}
