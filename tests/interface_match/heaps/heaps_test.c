// Descriptor heap mappings, by themselves and against shaders.
#include "interface_match/heaps/heaps.h"
#include "tests/interface_match/fixture.h"
#include "tests/support/heap_mappings.h"

#define USING(declaration, value)                                                                            \
    "layout(set = 0, binding = 0) " declaration                                                              \
    "; layout(location = 0) out vec4 color; void main() { color = vec4(" value "); }"
#define BLOCK USING("uniform Camera { vec4 rows[4]; } camera", "camera.rows[0]")
#define BLOCKS(index) USING("uniform Camera { vec4 eye; } cameras[2]", "cameras[" index "].eye")
#define STORAGE(value) USING("buffer Lights { float power[]; } lights", value)
#define TEXTURE                                                                                              \
    "#extension GL_EXT_samplerless_texture_functions : require\n" USING("uniform texture2D map",             \
                                                                        "texelFetch(map, ivec2(0), 0)")
#define COMBINED USING("uniform sampler2D map", "texture(map, vec2(0))")
#define SAMPLER                                                                                              \
    "layout(set = 1, binding = 0) uniform texture2D map;" USING("uniform sampler nearest",                   \
                                                                "texture(sampler2D(map, nearest), vec2(0))")
#define IMAGE(qualifier)                                                                                     \
    USING("layout(rgba8) uniform " qualifier " image2D picture", "imageLoad(picture, ivec2(0))")
#define TENSOR                                                                                               \
    "#extension GL_ARM_tensors : require\n" USING("uniform tensorARM<int, 1> weights",                       \
                                                  "tensorSizeARM(weights, 0)")
#define SCENE                                                                                                \
    "#extension GL_EXT_ray_query : require\n layout(binding = 0) uniform accelerationStructureEXT scene;"    \
    "void main() { rayQueryEXT query; rayQueryInitializeEXT(query, scene, 0, 1, vec3(0), 0, vec3(1), 1); }"
#define AT(...) MAPPED_TO(HEAP_WITH_CONSTANT_OFFSET, .constantOffset = {__VA_ARGS__})
#define MISALIGNED(vuid) "heap-mapping-offset-misaligned:" vuid
#define PAST_LIMIT(vuid) "heap-mapping-offset-limit:" vuid

static const VkSamplerCreateInfo sampler;

static const struct HeapCase {
    const char *name;
    const char *source; // of a fragment shader; may be NULL
    VkDescriptorSetAndBindingMappingEXT mappings[4];
    const char *expected, *says;
} heap_cases[] = {
    {"side_by_side",
     NULL,
     {IN_HEAP(0, 4, 4, ANY_RESOURCE), IN_HEAP(0, 0, 4, ANY_RESOURCE), IN_HEAP(1, 0, 9, ANY_RESOURCE),
      IN_HEAP(0, 2, 0, ANY_RESOURCE)},
     ""},
    {"apart_by_type", NULL, {IN_HEAP(0, 0, 4, ONLY(SAMPLER)), IN_HEAP(0, 0, 4, ONLY(SAMPLED_IMAGE))}, ""},
    {"endless_set",
     NULL,
     {IN_HEAP(0, 9, UINT32_MAX, ANY_RESOURCE), IN_HEAP(1, 0, 1, ANY_RESOURCE),
      IN_HEAP(0, 0, 9, ANY_RESOURCE)},
     ""},
    {"overlap",
     NULL,
     {IN_HEAP(2, 7, 1, ONLY(SAMPLER)), IN_HEAP(2, 0, 8, ANY_RESOURCE),
      IN_HEAP(2, 3, 1, ONLY(UNIFORM_BUFFER))},
     "heap-mappings-overlap",
     "mappings 1 and 0 of the fragment stage both cover set 2, binding 7, for SAMPLER"},
    {"data_for_two",
     NULL,
     {MAPPING(0, 0, 2, ANY_RESOURCE, PUSH_DATA, .pushDataOffset = 0)},
     "heap-mapping-binding-count:11245"},
    {"record_for_two",
     NULL,
     {MAPPING(0, 0, 2, ANY_RESOURCE, SHADER_RECORD_DATA, .shaderRecordDataOffset = 0)},
     "heap-mapping-binding-count:11248"},
    {"sampler_for_two",
     NULL,
     {MAPPING(0, 0, 2, ANY_RESOURCE, HEAP_WITH_PUSH_INDEX, .pushIndex = {.pEmbeddedSampler = &sampler})},
     "heap-mapping-binding-count:11389"},
    {"data_for_samplers",
     NULL,
     {MAPPING(0, 0, 1, ONLY(SAMPLER), PUSH_DATA, .pushDataOffset = 0)},
     "heap-mapping-resource-mask:11356"},
    {"address_for_samplers",
     NULL,
     {MAPPING(0, 0, 1, ONLY(SAMPLER), PUSH_ADDRESS, .pushAddressOffset = 0)},
     "heap-mapping-resource-mask:11357"},
    {"combined_index",
     NULL,
     {MAPPING(0, 0, 1, ONLY(SAMPLER), HEAP_WITH_PUSH_INDEX,
              .pushIndex = {.useCombinedImageSamplerIndex = VK_TRUE})},
     ""},
    {"combined_index_for_buffers",
     NULL,
     {MAPPING(0, 0, 1, ONLY(UNIFORM_BUFFER), HEAP_WITH_PUSH_INDEX,
              .pushIndex = {.useCombinedImageSamplerIndex = VK_TRUE})},
     "heap-mapping-resource-mask:11358"},
    {"push_data",
     NULL,
     {MAPPED_TO(PUSH_DATA, .pushDataOffset = 2)},
     MISALIGNED("11246"),
     "pushDataOffset = 2"},
    {"push_address", NULL, {MAPPED_TO(PUSH_ADDRESS, .pushAddressOffset = 4)}, MISALIGNED("11247")},
    {"record_data", NULL, {MAPPED_TO(SHADER_RECORD_DATA, .shaderRecordDataOffset = 2)}, MISALIGNED("11249")},
    {"record_address",
     NULL,
     {MAPPED_TO(SHADER_RECORD_ADDRESS, .shaderRecordAddressOffset = 4)},
     MISALIGNED("11250")},
    {"last_push_index", NULL, {MAPPED_TO(HEAP_WITH_PUSH_INDEX, .pushIndex = {.pushOffset = 124})}, ""},
    {"push_index",
     NULL,
     {MAPPED_TO(HEAP_WITH_PUSH_INDEX, .pushIndex = {.pushOffset = 126})},
     MISALIGNED("11258 ") PAST_LIMIT("11259")},
    {"last_indirect_index", NULL, {MAPPED_TO(HEAP_WITH_INDIRECT_INDEX, .indirectIndex = {0, 120, 4})}, ""},
    {"indirect_index",
     NULL,
     {MAPPED_TO(HEAP_WITH_INDIRECT_INDEX, .indirectIndex = {0, 124, 2})},
     MISALIGNED("11260 ") PAST_LIMIT("11261 ") MISALIGNED("11262")},
    {"indirect_indices",
     NULL,
     {MAPPED_TO(HEAP_WITH_INDIRECT_INDEX_ARRAY, .indirectIndexArray = {0, 124, 2})},
     MISALIGNED("11359 ") PAST_LIMIT("11360 ") MISALIGNED("11361")},
    {"heap_data",
     NULL,
     {MAPPED_TO(RESOURCE_HEAP_DATA, .heapData = {128, 126})},
     MISALIGNED("11263 ") MISALIGNED("11264 ") PAST_LIMIT("11265")},
    {"indirect_address",
     NULL,
     {MAPPED_TO(INDIRECT_ADDRESS, .indirectAddress = {124, 4})},
     MISALIGNED("11266 ") PAST_LIMIT("11267 ") MISALIGNED("11268")},
    {"last_record_index",
     NULL,
     {MAPPED_TO(HEAP_WITH_SHADER_RECORD_INDEX, .shaderRecordIndex = {0, 508})},
     ""},
    {"record_index",
     NULL,
     {MAPPED_TO(HEAP_WITH_SHADER_RECORD_INDEX, .shaderRecordIndex = {0, 510})},
     MISALIGNED("11269 ") PAST_LIMIT("11270")},

    {"unused", USING("uniform sampler2D spare", "1"), {{0}}, ""},
    {"other_set",
     BLOCK,
     {IN_HEAP(1, 0, 1, ANY_RESOURCE)},
     "heap-resource-unmapped",
     "`camera` (set 0, binding 0)"},
    {"other_type",
     COMBINED,
     {IN_HEAP(0, 0, 1, ONLY(SAMPLED_IMAGE))},
     "heap-resource-unmapped",
     "has only SAMPLED_IMAGE"},
    {"read_only_image", IMAGE("readonly"), {IN_HEAP(0, 0, 1, ONLY(READ_ONLY_IMAGE))}, ""},
    {"writable_image",
     IMAGE(""),
     {IN_HEAP(0, 0, 1, ONLY(READ_ONLY_IMAGE))},
     "heap-resource-unmapped",
     "for READ_WRITE_IMAGE"},
    {"read_only_buffer",
     USING("readonly buffer Lights { float power; }", "power"),
     {IN_HEAP(0, 0, 1, ONLY(READ_ONLY_STORAGE_BUFFER))},
     ""},
    {"writable_buffer",
     STORAGE("lights.power[0]"),
     {IN_HEAP(0, 0, 1, ONLY(READ_ONLY_STORAGE_BUFFER))},
     "heap-resource-unmapped"},
    {"aligned_image", TEXTURE, {AT(64, 128, NULL, 1, 1)}, ""},
    {"image_offset", TEXTURE, {AT(32)}, "heap-descriptor-misaligned:11251", "heapOffset = 32"},
    {"aligned_buffer", BLOCK, {AT(16, 48)}, ""},
    {"buffer_stride", BLOCK, {AT(16, 8)}, "heap-descriptor-misaligned:11252", "heapArrayStride = 8"},
    {"sampler_offset", SAMPLER, {AT(16), IN_HEAP(1, 0, 1, ANY_RESOURCE)}, "heap-descriptor-misaligned:11253"},
    {"aligned_combined", COMBINED, {AT(64, 64, NULL, 32, 32)}, ""},
    {"combined_offset", COMBINED, {AT(.samplerHeapOffset = 16)}, "heap-descriptor-misaligned:11254"},
    {"combined_image_offset", COMBINED, {AT(32)}, "heap-combined-image-misaligned:12406"},
    {"embedded_with_sampler_offset",
     COMBINED,
     {AT(.pEmbeddedSampler = &sampler, .samplerHeapOffset = 16)},
     ""},
    {"image_at_indirect_address",
     TEXTURE,
     {MAPPED_TO(INDIRECT_ADDRESS, .indirectAddress.pushOffset = 0)},
     "heap-address-not-buffer"},
    {"address_past_push_data",
     BLOCK,
     {MAPPED_TO(PUSH_ADDRESS, .pushAddressOffset = 128)},
     "heap-mapping-offset-limit:12453"},
    {"tensor_offset", TENSOR, {AT(4)}, "heap-descriptor-misaligned:11390"},
    {"embedded", COMBINED, {AT(.pEmbeddedSampler = &sampler)}, ""},
    {"embedded_for_array",
     USING("uniform sampler2D maps[2]", "texture(maps[1], vec2(0))"),
     {AT(.pEmbeddedSampler = &sampler)},
     "heap-sampler-for-array"},
    {"last_push_data", BLOCK, {MAPPED_TO(PUSH_DATA, .pushDataOffset = 64)}, ""},
    {"past_push_data",
     BLOCK,
     {MAPPED_TO(PUSH_DATA, .pushDataOffset = 68)},
     "heap-push-data-overflow",
     "64 bytes"},
    {"larger_than_push_data",
     USING("uniform Bones { mat4 bones[3]; }", "bones[0][0]"),
     {MAPPED_TO(PUSH_DATA, .pushDataOffset = 0)},
     "heap-push-data-too-large"},
    {"array_as_data",
     BLOCKS("1"),
     {MAPPED_TO(PUSH_DATA, .pushDataOffset = 0)},
     "heap-data-not-uniform-block"},
    {"last_record_data", BLOCK, {MAPPED_TO(SHADER_RECORD_DATA, .shaderRecordDataOffset = 448)}, ""},
    {"past_record_data",
     BLOCK,
     {MAPPED_TO(SHADER_RECORD_DATA, .shaderRecordDataOffset = 452)},
     "heap-shader-record-overflow"},
    {"block_in_heap", BLOCK, {MAPPED_TO(RESOURCE_HEAP_DATA, .heapData = {256, 124})}, ""},
    {"storage_as_data",
     STORAGE("lights.power[0]"),
     {MAPPED_TO(PUSH_DATA, .pushDataOffset = 0)},
     "heap-data-not-uniform-block"},
    {"storage_at_address", STORAGE("lights.power[0]"), {MAPPED_TO(PUSH_ADDRESS, .pushAddressOffset = 8)}, ""},
    {"scene_at_address", SCENE, {MAPPED_TO(PUSH_ADDRESS, .pushAddressOffset = 8)}, ""},
    {"image_at_address",
     COMBINED,
     {MAPPED_TO(PUSH_ADDRESS, .pushAddressOffset = 8)},
     "heap-address-not-buffer"},
    {"length_in_heap", STORAGE("lights.power.length()"), {AT(0)}, ""},
    {"length_at_address",
     STORAGE("lights.power.length()"),
     {MAPPED_TO(INDIRECT_ADDRESS, .indirectAddress = {0})},
     "heap-address-has-no-length"},
    {"dynamic_index_in_heap", BLOCKS("gl_Layer"), {AT(0)}, ""},
    {"constant_index_at_address", BLOCKS("1"), {MAPPED_TO(INDIRECT_ADDRESS, .indirectAddress = {0})}, ""},
    {"dynamic_index_at_address",
     BLOCKS("gl_Layer"),
     {MAPPED_TO(INDIRECT_ADDRESS, .indirectAddress = {0})},
     "heap-mapping-dynamic-index"},
};

static Match *heap_match(ProgramKind kind) {
    Match *match = test_match(kind);
    Device *device = test_device(match);
    device->limits.minUniformBufferOffsetAlignment = 256;
    device->properties.maxPushDataSize = 128;
    device->properties.maxShaderGroupStride = 512;
    device->properties.imageDescriptorAlignment = 64;
    device->properties.samplerDescriptorAlignment = 32;
    device->properties.bufferDescriptorAlignment = 16;
    device->properties.tensorDescriptorAlignment = 8;
    return match;
}

static const Stage unknown_code = {VK_SHADER_STAGE_FRAGMENT_BIT};

static void run_case(const void *data) {
    const struct HeapCase *row = data;
    HeapMapping mappings[COUNT_OF(row->mappings)];
    uint32_t count = 0;
    for (; count < COUNT_OF(mappings) && row->mappings[count].sType; count++)
        mappings[count] = (HeapMapping){&row->mappings[count]};
    for (ProgramKind kind = PROGRAM_GRAPHICS; kind <= PROGRAM_SHADER_OBJECT; kind++) {
        Match *match = heap_match(kind);
        Stage stage = row->source ? glsl_stage(match, "frag", row->source) : unknown_code;
        stage.pipeline_flags = VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT;
        check_heap_mappings(match, &stage, mappings, count);
        EXPECT_FINDINGS(match->findings, row->expected);
        ARRAY_EACH (const Finding *const, finding, match->findings->list)
            CHECK((*finding)->vuid || (*finding)->severity != SEVERITY_ERROR);
        if (row->says) CHECK_CONTAINS(rendered(match->findings), row->says);
    }
}

TEST_REGISTRATION {
    EACH (const struct HeapCase, row, heap_cases, COUNT_OF(heap_cases))
        test_register(row->source ? "heap_resources" : "heap_mappings", row->name, __FILE__, __LINE__,
                      run_case, row);
}

TEST(heap_mappings, need_the_feature) {
    const VkDescriptorSetAndBindingMappingEXT given = AT(0);
    for (ProgramKind kind = PROGRAM_RAY_TRACING; kind <= PROGRAM_SHADER_OBJECT; kind++) {
        Match *match = heap_match(kind);
        test_device(match)->features.descriptorHeap = false;
        check_heap_mappings(match, &unknown_code, NULL, 0);
        EXPECT_FINDINGS(match->findings, "");
        check_heap_mappings(match, &unknown_code, &(HeapMapping){&given}, 1);
        EXPECT_FINDINGS(match->findings, "heap-mappings-feature-off");
    }
}

TEST(heap_mappings, embedded_samplers) {
    static const struct Embedding {
        VkDescriptorSetAndBindingMappingEXT given;
        const char *structure;
    } embeddings[] = {
        {AT(.pEmbeddedSampler = &sampler), "ConstantOffsetEXT"},
        {MAPPED_TO(HEAP_WITH_PUSH_INDEX, .pushIndex.pEmbeddedSampler = &sampler), "PushIndexEXT"},
        {MAPPED_TO(HEAP_WITH_INDIRECT_INDEX, .indirectIndex.pEmbeddedSampler = &sampler), "IndirectIndexEXT"},
        {MAPPED_TO(HEAP_WITH_INDIRECT_INDEX_ARRAY, .indirectIndexArray.pEmbeddedSampler = &sampler),
         "IndirectIndexArrayEXT"},
        {MAPPED_TO(HEAP_WITH_SHADER_RECORD_INDEX, .shaderRecordIndex.pEmbeddedSampler = &sampler),
         "ShaderRecordIndexEXT"},
    };
    EACH (const struct Embedding, row, embeddings, COUNT_OF(embeddings)) {
        CHECK(embedded_sampler(&row->given) == &sampler);
        Match *match = heap_match(PROGRAM_GRAPHICS);
        check_heap_mappings(match, &unknown_code, &(HeapMapping){&row->given, true, true}, 1);
        EXPECT_FINDINGS(match->findings, arena_printf(test_arena(),
                                                      "heap-sampler-custom-border:%s-pEmbeddedSampler-11445 "
                                                      "heap-sampler-name-type:%s-pEmbeddedSampler-11415",
                                                      row->structure, row->structure));
    }
}

TEST(heap_mappings, samplers_of_the_device) {
    for (ProgramKind kind = PROGRAM_GRAPHICS; kind <= PROGRAM_SHADER_OBJECT; kind++) {
        Match *match = heap_match(kind);
        Device *device = test_device(match);
        device->limits.maxSamplerAllocationCount = 100;
        device->properties.samplerDescriptorSize_DescriptorHeap = 32;
        device->properties.minSamplerHeapReservedRangeWithEmbedded = 640;
        device->properties.maxDescriptorHeapEmbeddedSamplers = 16;
        check_sampler_counts(match, &unknown_code, (SamplerCounts){79, 16, true});
        check_sampler_counts(match, &unknown_code, (SamplerCounts){0, 17, false});
        EXPECT_FINDINGS(match->findings, "");
        check_sampler_counts(match, &unknown_code, (SamplerCounts){80, 17, true});
        EXPECT_FINDINGS(match->findings, kind == PROGRAM_SHADER_OBJECT
                                             ? "heap-samplers-no-room:11413 heap-samplers-limit:11428"
                                             : "heap-samplers-no-room:11414 heap-samplers-limit:11429");
    }
}
