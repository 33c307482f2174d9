#include "interface_match/heaps/source.h"

#include "interface_match/device/device.h"

#define MEMBER(path) #path, offsetof(VkDescriptorMappingSourceDataEXT, path)
#define DESCRIPTORS(data, Name)                                                                              \
    .offset = {MEMBER(data.heapOffset)}, .sampler_offset = {MEMBER(data.samplerHeapOffset)},                 \
    .sampler = {MEMBER(data.pEmbeddedSampler)}, .structure = "VkDescriptorMappingSource" #Name "EXT"
#define STRIDES(data)                                                                                        \
    .stride = {MEMBER(data.heapArrayStride)}, .sampler_stride = {MEMBER(data.samplerHeapArrayStride)}
#define INDEXED(data) .combines_indices = {MEMBER(data.useCombinedImageSamplerIndex)}

// In the order of the enum.
static const HeapSource sources[] = {
    {"HEAP_WITH_CONSTANT_OFFSET", BACKING_DESCRIPTOR, DESCRIPTORS(constantOffset, ConstantOffset),
     STRIDES(constantOffset)},
    {"HEAP_WITH_PUSH_INDEX",
     BACKING_DESCRIPTOR,
     {MEMBER(pushIndex.pushOffset), 4, 11258, 11259},
     DESCRIPTORS(pushIndex, PushIndex),
     STRIDES(pushIndex),
     INDEXED(pushIndex)},
    {"HEAP_WITH_INDIRECT_INDEX",
     BACKING_DESCRIPTOR,
     {MEMBER(indirectIndex.pushOffset), 8, 11260, 11261},
     {MEMBER(indirectIndex.addressOffset), 4, 11262},
     DESCRIPTORS(indirectIndex, IndirectIndex),
     STRIDES(indirectIndex),
     INDEXED(indirectIndex)},
    {"HEAP_WITH_INDIRECT_INDEX_ARRAY",
     BACKING_DESCRIPTOR,
     {MEMBER(indirectIndexArray.pushOffset), 8, 11359, 11360},
     {MEMBER(indirectIndexArray.addressOffset), 4, 11361},
     DESCRIPTORS(indirectIndexArray, IndirectIndexArray),
     INDEXED(indirectIndexArray)},
    {"RESOURCE_HEAP_DATA",
     BACKING_DATA,
     {MEMBER(heapData.pushOffset), 4, 11264, 11265},
     .offset = {MEMBER(heapData.heapOffset), 0, 11263}},
    {"PUSH_DATA", BACKING_DATA, {MEMBER(pushDataOffset), 4, 11246}},
    {"PUSH_ADDRESS", BACKING_ADDRESS, {MEMBER(pushAddressOffset), 8, 11247, 12453}},
    {"INDIRECT_ADDRESS",
     BACKING_ADDRESS,
     {MEMBER(indirectAddress.pushOffset), 8, 11266, 11267},
     {MEMBER(indirectAddress.addressOffset), 8, 11268}},
    {"HEAP_WITH_SHADER_RECORD_INDEX",
     BACKING_DESCRIPTOR,
     {MEMBER(shaderRecordIndex.shaderRecordOffset), 4, 11269, 11270},
     .is_in_record = true,
     DESCRIPTORS(shaderRecordIndex, ShaderRecordIndex),
     STRIDES(shaderRecordIndex),
     INDEXED(shaderRecordIndex)},
    {"SHADER_RECORD_DATA", BACKING_DATA, {MEMBER(shaderRecordDataOffset), 4, 11249}, .is_in_record = true},
    {"SHADER_RECORD_ADDRESS",
     BACKING_ADDRESS,
     {MEMBER(shaderRecordAddressOffset), 8, 11250},
     .is_in_record = true},
};

const HeapSource *heap_source(const VkDescriptorSetAndBindingMappingEXT *mapping) {
    return (uint32_t)mapping->source < COUNT_OF(sources) ? &sources[mapping->source] : NULL;
}

static const void *member_of(const VkDescriptorSetAndBindingMappingEXT *mapping, SourceMember member) {
    return (const char *)&mapping->sourceData + member.offset;
}

uint32_t source_value(const VkDescriptorSetAndBindingMappingEXT *mapping, SourceMember member) {
    return member.name ? *(const uint32_t *)member_of(mapping, member) : 0;
}

const VkSamplerCreateInfo *embedded_sampler(const VkDescriptorSetAndBindingMappingEXT *mapping) {
    const HeapSource *source = heap_source(mapping);
    if (!source || !source->sampler.name) return NULL;
    return *(const VkSamplerCreateInfo *const *)member_of(mapping, source->sampler);
}

SourceLimit source_limit(const Device *device, const HeapSource *source) {
    if (source->is_in_record)
        return (SourceLimit){"maxShaderGroupStride", device->properties.maxShaderGroupStride};
    return (SourceLimit){"maxPushDataSize", device->properties.maxPushDataSize};
}

const char *resource_type_names(Arena *arena, VkSpirvResourceTypeFlagsEXT types) {
    static const char *const names[RESOURCE_TYPE_COUNT] = {"SAMPLER",
                                                           "SAMPLED_IMAGE",
                                                           "READ_ONLY_IMAGE",
                                                           "READ_WRITE_IMAGE",
                                                           "COMBINED_SAMPLED_IMAGE",
                                                           "UNIFORM_BUFFER",
                                                           "READ_ONLY_STORAGE_BUFFER",
                                                           "READ_WRITE_STORAGE_BUFFER",
                                                           "ACCELERATION_STRUCTURE",
                                                           "TENSOR"};
    if (types == VK_SPIRV_RESOURCE_TYPE_ALL_EXT) return "every type";
    Text text = {.arena = arena};
    for (uint32_t bit = 0; bit < RESOURCE_TYPE_COUNT; bit++) {
        if (!(types >> bit & 1)) continue;
        text_separate(&text, ", ");
        text_append(&text, names[bit]);
    }
    return text.length ? text_string(&text) : "no type";
}
