// What each VkDescriptorMappingSourceEXT reads, and which members of the mapping say where.
#pragma once

#include "interface_match/heaps/heaps.h"

typedef enum Backing { BACKING_DESCRIPTOR, BACKING_DATA, BACKING_ADDRESS } Backing;

// A member of VkDescriptorMappingSourceDataEXT. `name` is NULL if the source has none such.
typedef struct SourceMember {
    const char *name;
    uint32_t offset;
    uint32_t alignment, alignment_vuid, limit_vuid;
} SourceMember;

typedef struct HeapSource {
    const char *name;
    Backing backing;
    SourceMember position; // in the push data or the shader record
    SourceMember indirect; // from the address that is found there
    bool is_in_record;
    SourceMember offset, stride, sampler_offset, sampler_stride; // in the heaps
    SourceMember sampler, combines_indices;
    const char *structure; // that has the sampler
} HeapSource;

// NULL for a source that is newer than the tables.
const HeapSource *heap_source(const VkDescriptorSetAndBindingMappingEXT *mapping);
// 0 for a member that is not there.
uint32_t source_value(const VkDescriptorSetAndBindingMappingEXT *mapping, SourceMember member);

// Of the push data or the shader record.
typedef struct SourceLimit {
    const char *name;
    uint64_t bytes;
} SourceLimit;

SourceLimit source_limit(const Device *device, const HeapSource *source);
// Such as "SAMPLER, SAMPLED_IMAGE".
const char *resource_type_names(Arena *arena, VkSpirvResourceTypeFlagsEXT types);

#define RESOURCE_TYPE(NAME) VK_SPIRV_RESOURCE_TYPE_##NAME##_BIT_EXT
enum {
    RESOURCE_TYPE_COUNT = 10,
    STORAGE_BUFFER_TYPES = RESOURCE_TYPE(READ_ONLY_STORAGE_BUFFER) | RESOURCE_TYPE(READ_WRITE_STORAGE_BUFFER),
    BUFFER_TYPES = RESOURCE_TYPE(UNIFORM_BUFFER) | STORAGE_BUFFER_TYPES,
    ADDRESSED_TYPES = BUFFER_TYPES | RESOURCE_TYPE(ACCELERATION_STRUCTURE),
};
