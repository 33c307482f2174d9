// A stage's resources against the mappings that serve them.
#include "heaps_rules.h"
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/heaps/index.h"
#include "interface_match/resources/resource_kind.h"
#include "interface_match/stages/stage_info.h"

#include <inttypes.h>

typedef struct Resource {
    const Match *match;
    const Stage *stage;
    const VariableUse *use;
    VkSpirvResourceTypeFlagsEXT types;
    const VkDescriptorSetAndBindingMappingEXT *given;
    const HeapSource *source;
    uint32_t number; // of the mapping
} Resource;

// The specification does not say whether NonWritable on every member makes a buffer read-only, so then
// either type will do.
static VkSpirvResourceTypeFlagsEXT storage_buffer_types(const ShaderVariable *variable,
                                                        const ShaderType *block) {
    if (variable->qualifiers.flags & QUALIFIER_NON_WRITABLE) return RESOURCE_TYPE(READ_ONLY_STORAGE_BUFFER);
    if (block && block->opcode == SpvOpTypeStruct)
        EACH (const ShaderMember, member, block->members, block->count.fixed)
            if (!(member->qualifiers.flags & QUALIFIER_NON_WRITABLE))
                return RESOURCE_TYPE(READ_WRITE_STORAGE_BUFFER);
    return STORAGE_BUFFER_TYPES;
}

// 0 if the declaration does not tell.
static VkSpirvResourceTypeFlagsEXT resource_types(const ShaderVariable *variable) {
    const ShaderType *type = without_arrays(variable->type);
    switch (natural_descriptor_type(variable)) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER: return RESOURCE_TYPE(UNIFORM_BUFFER);
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER: return storage_buffer_types(variable, type);
    case VK_DESCRIPTOR_TYPE_SAMPLER: return RESOURCE_TYPE(SAMPLER);
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR: return RESOURCE_TYPE(ACCELERATION_STRUCTURE);
    case VK_DESCRIPTOR_TYPE_TENSOR_ARM: return VK_SPIRV_RESOURCE_TYPE_TENSOR_BIT_ARM;
    case VK_DESCRIPTOR_TYPE_MAX_ENUM: return 0;
    default: break;
    }
    if (type->opcode == SpvOpTypeSampledImage) return RESOURCE_TYPE(COMBINED_SAMPLED_IMAGE);
    if (type->image.sampled != 2) return RESOURCE_TYPE(SAMPLED_IMAGE);
    return variable->qualifiers.flags & QUALIFIER_NON_WRITABLE ? RESOURCE_TYPE(READ_ONLY_IMAGE)
                                                               : RESOURCE_TYPE(READ_WRITE_IMAGE);
}

static COLD const char *describe_in_stage(const Resource *resource) {
    Arena *arena = resource->match->arena;
    return arena_printf(arena, "%s of the %s stage ",
                        describe_resource(arena, resource->stage, resource->use->variable),
                        stage_name(resource->stage->kind));
}

#define RESOURCE_FAULT(resource, ...)                                                                        \
    FAULT(__VA_ARGS__, .stage = (resource)->stage, .variable = (resource)->use->variable,                    \
          .opening = describe_in_stage(resource))

static void report_unmapped(const Resource *resource, const HeapIndex *index) {
    Arena *arena = resource->match->arena;
    const ShaderVariable *variable = resource->use->variable;
    const char *help = NULL;
    const HeapMapping *other =
        find_mapping(index, variable->set, variable->binding, VK_SPIRV_RESOURCE_TYPE_ALL_EXT);
    if (other)
        help = arena_printf(arena, "mapping %td covers the binding, but its resourceMask has only %s",
                            other - index->mappings, resource_type_names(arena, other->given->resourceMask));
    else if (!index->count)
        help = "chain a VkShaderDescriptorSetAndBindingMappingInfoEXT to the stage";
    report_fault(resource->match,
                 RESOURCE_FAULT(resource, &rule_heap_resource_unmapped,
                                .vuid_of = create_info_name(resource->match->kind), .help = help),
                 "has no mapping for %s", resource_type_names(arena, resource->types));
}

// `vuid` is 0 for the image of a combined image sampler, which has a rule of its own.
static void check_alignment(const Resource *resource, SourceMember offset, SourceMember stride,
                            uint64_t alignment, const char *name, uint32_t vuid) {
    SourceMember member = source_value(resource->given, offset) % MAX(alignment, 1) ? offset : stride;
    uint32_t value = source_value(resource->given, member);
    if (value % MAX(alignment, 1))
        report_fault(
            resource->match,
            RESOURCE_FAULT(resource,
                           vuid ? &rule_heap_descriptor_misaligned : &rule_heap_combined_image_misaligned,
                           .vuid = vuid),
            "has mapping %u, whose %s = %u is not a multiple of %s, %" PRIu64, resource->number, member.name,
            value, name, alignment);
}

#define ALIGNMENT(kind) properties->kind##DescriptorAlignment, #kind "DescriptorAlignment"

static void check_descriptor(const Resource *resource) {
    const DeviceProperties *properties = &resource->match->device->properties;
    const HeapSource *source = resource->source;
    if (resource->types & BUFFER_TYPES)
        check_alignment(resource, source->offset, source->stride, ALIGNMENT(buffer), 11252);
    else if (resource->types == RESOURCE_TYPE(SAMPLER))
        check_alignment(resource, source->offset, source->stride, ALIGNMENT(sampler), 11253);
    else if (resource->types == RESOURCE_TYPE(COMBINED_SAMPLED_IMAGE))
        check_alignment(resource, source->offset, source->stride, ALIGNMENT(image), 0);
    else if (resource->types == VK_SPIRV_RESOURCE_TYPE_TENSOR_BIT_ARM)
        check_alignment(resource, source->offset, source->stride, ALIGNMENT(tensor), 11390);
    else if (resource->types != RESOURCE_TYPE(ACCELERATION_STRUCTURE))
        check_alignment(resource, source->offset, source->stride, ALIGNMENT(image), 11251);
    if (resource->types == RESOURCE_TYPE(COMBINED_SAMPLED_IMAGE) && !embedded_sampler(resource->given))
        check_alignment(resource, source->sampler_offset, source->sampler_stride, ALIGNMENT(sampler), 11254);
    if (embedded_sampler(resource->given) && resource->use->variable->type &&
        is_array_type(resource->use->variable->type))
        report_fault(resource->match, RESOURCE_FAULT(resource, &rule_heap_sampler_for_array),
                     "is an array, but its mapping %u embeds a sampler", resource->number);
}

static void report_source(const Resource *resource, const Rule *rule, const char *served) {
    report_fault(resource->match, RESOURCE_FAULT(resource, rule),
                 "is `%s`, but its mapping %u is to %s, which serves only %s",
                 spell_resource(resource->match->arena, resource->stage, resource->use->variable),
                 resource->number, resource->source->name, served);
}

static void check_data(const Resource *resource) {
    const HeapSource *source = resource->source;
    const ShaderType *block = resource->use->variable->type;
    if (resource->types != RESOURCE_TYPE(UNIFORM_BUFFER) || (block && is_array_type(block))) {
        report_source(resource, &rule_heap_data_not_uniform_block, "one uniform block");
        return;
    }
    if (source->offset.name || !block) return;
    uint32_t size = measure_type(&resource->stage->specialization, block).size;
    uint32_t start = source_value(resource->given, source->position);
    SourceLimit limit = source_limit(resource->match->device, source);
    if ((uint64_t)start + size <= limit.bytes) return;
    const Rule *rule = size > limit.bytes ? &rule_heap_push_data_too_large : &rule_heap_push_data_overflow;
    if (source->is_in_record) rule = &rule_heap_shader_record_overflow;
    report_fault(resource->match, RESOURCE_FAULT(resource, rule),
                 "has %u bytes, which mapping %u puts at %s = %u, but %s is %" PRIu64, size, resource->number,
                 source->position.name, start, limit.name, limit.bytes);
}

static void check_address(const Resource *resource) {
    if (!(resource->types & ADDRESSED_TYPES))
        report_source(resource, &rule_heap_address_not_buffer, "buffers and acceleration structures");
    if (resource->use->access & ACCESS_LENGTH)
        report_fault(
            resource->match,
            RESOURCE_FAULT(
                resource, &rule_heap_address_has_no_length,
                .help = "pass the length to the shader, or map the buffer to a descriptor in the heap"),
            "is asked for its length, but its mapping %u is to %s, which has no size", resource->number,
            resource->source->name);
}

void check_mapped_resources(const Match *match, const Stage *stage, const HeapIndex *index) {
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
        Resource resource = {match, stage, use, uses_descriptor(use) ? resource_types(use->variable) : 0};
        if (!resource.types) continue;
        const HeapMapping *mapping =
            find_mapping(index, use->variable->set, use->variable->binding, resource.types);
        if (!mapping) {
            report_unmapped(&resource, index);
            continue;
        }
        resource.given = mapping->given;
        resource.source = heap_source(mapping->given);
        resource.number = mapping - index->mappings;
        if (!resource.source) continue;
        switch (resource.source->backing) {
        case BACKING_DESCRIPTOR: check_descriptor(&resource); continue;
        case BACKING_DATA: check_data(&resource); break;
        case BACKING_ADDRESS: check_address(&resource); break;
        }
        if (use->access & ACCESS_DYNAMIC_INDEX)
            report_fault(match, RESOURCE_FAULT(&resource, &rule_heap_mapping_dynamic_index),
                         "has an index that is not constant, but its mapping %u is to %s", resource.number,
                         resource.source->name);
    }
}
