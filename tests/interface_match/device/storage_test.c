// Variables and memory accesses against the features that their storage needs.
#include "tests/interface_match/device/device_case.h"

#define UNTYPED "OpCapability UntypedPointersKHR\nOpExtension \"SPV_KHR_untyped_pointers\"\n"
#define HEAP UNTYPED "OpCapability DescriptorHeapEXT\nOpExtension \"SPV_EXT_descriptor_heap\"\n"

// A block with one such member, on a device whose untyped pointers cannot excuse it.
static DeviceCase *narrow(const char *block, const char *type) {
    DeviceCase *test =
        glsl_case("comp", "EXT_shader_explicit_arithmetic_types EXT_shared_memory_block",
                  "%s Data { %s small; }; void main() { int wide = int(small); }", block, type);
    test->device->features.shaderUntypedPointers = false;
    return test;
}

#define EXPECT_NARROW(block, byte_feature, byte_vuid, half_feature, half_vuid)                               \
    EXPECT_CAPABILITY_NEED(narrow(block, "uint8_t"), features.byte_feature,                                  \
                           "narrow-storage-not-enabled:" byte_vuid);                                         \
    test = narrow(block, "float16_t");                                                                       \
    test->device->features.byte_feature = false;                                                             \
    EXPECT_CAPABILITY_NEED(test, features.half_feature, "narrow-storage-not-enabled:" half_vuid)

TEST(narrow_storage, in_blocks) {
    DeviceCase *test;
    EXPECT_NARROW("layout(binding = 0) buffer", storageBuffer8BitAccess, "06328", storageBuffer16BitAccess,
                  "11161");
    EXPECT_NARROW("layout(binding = 0) uniform", uniformAndStorageBuffer8BitAccess, "06329",
                  uniformAndStorageBuffer16BitAccess, "06332");
    EXPECT_NARROW("layout(push_constant) uniform", storagePushConstant8, "06330", storagePushConstant16,
                  "06333");
    EXPECT_NARROW("shared", workgroupMemoryExplicitLayout8BitAccess, "10756",
                  workgroupMemoryExplicitLayout16BitAccess, "10757");
}

TEST(narrow_storage, in_the_interface) {
    const char *output = "OpDecorate %f16_Output_var Location 0";
    EXPECT_CAPABILITY_NEED(snippet_case("vertex", "OpCapability StorageInputOutput16\n%s", output),
                           features.storageInputOutput16, "narrow-storage-not-enabled:11162");
    EXPECT_CASE(snippet_case("vertex", "OpDecorate %%u8_Output_var Location 0"),
                "narrow-storage-not-enabled:10980");
}

#define WORDS                                                                                                \
    "OpDecorate %%u32_rt ArrayStride 4\nOpDecorate %%u32_rt_struct Block\nOpMemberDecorate %%u32_rt_struct " \
    "0 Offset 0\n"                                                                                           \
    "%%words = OpVariable %%u32_rt_struct_StorageBuffer StorageBuffer\nOpDecorate %%words DescriptorSet "    \
    "0\nOpDecorate %%words Binding 0\n"

TEST(narrow_storage, sized_copies) {
    DeviceCase *test =
        snippet_case("", UNTYPED WORDS "OpDecorate %%size SpecId 0\n%%size = OpSpecConstant %%u32 4\n"
                                       "OpCopyMemorySized %%words %%words %%size");
    EXPECT_NEED(specialized(test, SPEC_VALUES(5)), features.storageBuffer8BitAccess,
                "copy-size-not-supported");
    test->device->features.storageBuffer8BitAccess = false;
    EXPECT_NEED(specialized(test, SPEC_VALUES(6)), features.storageBuffer16BitAccess,
                "copy-size-not-supported");
    EXPECT_EDGE(specialized(test, SPEC_VALUES(8)), features.storageBuffer16BitAccess, true, false, "");
}

TEST(variables, that_need_a_feature) {
    EXPECT_NEED(glsl_case("comp", "EXT_null_initializer", "shared uint sum = {}; void main() { sum++; }"),
                features.shaderZeroInitializeWorkgroupMemory, "workgroup-initializer-not-enabled");
    EXPECT_NEED(glsl_case("comp", "EXT_uniform_buffer_unsized_array",
                          "layout(binding = 0) uniform Lights { vec4 lights[]; };"
                          "void main() { vec4 light = lights[gl_LocalInvocationIndex]; }"),
                features.shaderUniformBufferUnsizedArray, "unsized-uniform-array-not-enabled");
}

static DeviceCase *attachment(const char *array, const char *decoration) {
    return snippet_case(
        "fragment",
        "OpCapability InputAttachment\n%%image = OpTypeImage %%f32 SubpassData 0 0 0 2 Unknown\n"
        "%%input = OpVariable %%image%s_UniformConstant UniformConstant\n"
        "OpDecorate %%input DescriptorSet 0\nOpDecorate %%input Binding 0\n%s",
        array, decoration);
}

TEST(variables, input_attachments_without_an_index) {
    EXPECT_NEED(attachment("", ""), features.dynamicRenderingLocalRead,
                "input-attachment-index-required:09558");
    EXPECT_CASE(attachment("_arr2", ""), "input-attachment-index-required:09644");
    EXPECT_EDGE(attachment("_arr2", "OpDecorate %input InputAttachmentIndex 0"),
                features.dynamicRenderingLocalRead, true, false, "");
}

static DeviceCase *formatless(const char *decoration) {
    DeviceCase *test =
        snippet_case("",
                     "%%image = OpTypeImage %%f32 2D 0 0 0 2 Unknown\n%%any = OpVariable "
                     "%%image_UniformConstant UniformConstant\n"
                     "OpDecorate %%any DescriptorSet 0\nOpDecorate %%any Binding 0\nOpDecorate %%any %s",
                     decoration);
    test->device->features = (DeviceFeatures){0};
    EXPECT_CASE(test, "");
    test->device->has_wide_format_features = false;
    return test;
}

TEST(variables, images_without_a_format) {
    EXPECT_NEED(formatless("NonReadable"), features.shaderStorageImageWriteWithoutFormat,
                "formatless-image-not-enabled:07954");
    EXPECT_NEED(formatless("NonWritable"), features.shaderStorageImageReadWithoutFormat,
                "formatless-image-not-enabled:07955");
}

static DeviceCase *reading(const char *stage, const char *qualifier) {
    return glsl_case(
        stage, "",
        "layout(binding = 0) %s buffer Lights { vec4 light; }; layout(location = 0) out vec4 lit;"
        "void main() { lit = light; }",
        qualifier);
}

TEST(stores, by_stage) {
    EXPECT_NEED(reading("frag", ""), features.fragmentStoresAndAtomics, "stage-stores-not-enabled:06340");
    EXPECT_NEED(reading("vert", ""), features.vertexPipelineStoresAndAtomics,
                "stage-stores-not-enabled:06341");
    EXPECT_EDGE(reading("vert", "readonly"), features.vertexPipelineStoresAndAtomics, true, false, "");
}

TEST(stores, of_a_fragment_shader_together) {
    DeviceCase *test =
        glsl_case("frag", "",
                  "layout(binding = 0) buffer A { vec4 a; }; layout(binding = 1) buffer Read { vec4 b; };"
                  "layout(binding = 2, r32f) uniform image2D c; layout(location = 0) out vec4 color;"
                  "void main() { color = a = b; imageStore(c, ivec2(0), b); }");
    EXPECT_LIMIT(test, limits.maxFragmentCombinedOutputResources, 3, "fragment-output-resource-limit");
}

TEST(wide_indices, of_lengths_and_sizes) {
    expect_wide_index(snippet_case("", WORDS "%%length = OpArrayLength %%u64 %%words 0"), 11807);
    expect_wide_index(snippet_case("", HEAP "%%size = OpConstantSizeOfEXT %%u64 %%sampler"), 11475);
    EXPECT_CASE(snippet_case("", WORDS "%%length = OpArrayLength %%u32 %%words 0"), "");
    EXPECT_CASE(snippet_case(
                    "", "OpCapability Shader64BitIndexingEXT\nOpExtension \"SPV_EXT_shader_64bit_indexing\"\n"
                        "OpExecutionMode %%main Shader64BitIndexingEXT\n" WORDS
                        "%%length = OpArrayLength %%u64 %%words 0"),
                "");
}

static DeviceCase *descriptor_at_16(const char *preamble, const char *type) {
    return snippet_case(
        "",
        HEAP "%s\n%%descriptor = OpType%s\nOpMemberDecorateIdEXT %%descriptor_struct 0 OffsetIdEXT %%at\n"
             "%%at = OpConstant %%u32 16",
        preamble, type);
}

TEST(descriptor_members, are_aligned) {
    EXPECT_EDGE(descriptor_at_16("", "Sampler"), properties.samplerDescriptorAlignment, 16, 32,
                "descriptor-member-misaligned:11476");
    EXPECT_EDGE(descriptor_at_16("", "Image %f32 2D 0 0 0 1 Unknown"), properties.imageDescriptorAlignment,
                16, 32, "descriptor-member-misaligned:11477");
    EXPECT_EDGE(descriptor_at_16("", "BufferEXT StorageBuffer"), properties.bufferDescriptorAlignment, 16, 32,
                "descriptor-member-misaligned:11478");
    EXPECT_EDGE(descriptor_at_16("OpCapability RayQueryKHR\nOpExtension \"SPV_KHR_ray_query\"",
                                 "AccelerationStructureKHR"),
                properties.bufferDescriptorAlignment, 16, 32, "descriptor-member-misaligned:11479");
    EXPECT_EDGE(
        descriptor_at_16("OpCapability TensorsARM\nOpExtension \"SPV_ARM_tensors\"", "TensorARM %u32 %u32_2"),
        properties.tensorDescriptorAlignment, 16, 32, "descriptor-member-misaligned:11480");
}
