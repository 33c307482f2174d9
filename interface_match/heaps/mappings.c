// Each set and binding mapping by itself, and embedded samplers against the device.
#include "heaps_rules.h"
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/heaps/index.h"
#include "interface_match/stages/stage_info.h"

#include <inttypes.h>

typedef struct NumberedMapping {
    const Match *match;
    const Stage *stage;
    uint32_t number;
    const VkDescriptorSetAndBindingMappingEXT *given;
    const HeapSource *source;
} NumberedMapping;

static COLD const char *describe_mapping(const NumberedMapping *numbered) {
    return arena_printf(numbered->match->arena, "mapping %u of the %s stage (set %u, binding %u, %s) ",
                        numbered->number, stage_name(numbered->stage->kind), numbered->given->descriptorSet,
                        numbered->given->firstBinding, numbered->source->name);
}

#define MAPPING_FAULT(numbered, ...)                                                                         \
    FAULT(__VA_ARGS__, .stages = (numbered)->stage->kind, .opening = describe_mapping(numbered))

static void check_offset(const NumberedMapping *numbered, SourceMember member, uint64_t alignment) {
    if (!member.alignment_vuid || !alignment) return;
    uint32_t value = source_value(numbered->given, member);
    SourceLimit limit = source_limit(numbered->match->device, numbered->source);
    if (value % alignment)
        report_fault(
            numbered->match,
            MAPPING_FAULT(numbered, &rule_heap_mapping_offset_misaligned, .vuid = member.alignment_vuid),
            "has %s = %u, which is not a multiple of %" PRIu64, member.name, value, alignment);
    if (member.limit_vuid && value + alignment > limit.bytes)
        report_fault(numbered->match,
                     MAPPING_FAULT(numbered, &rule_heap_mapping_offset_limit, .vuid = member.limit_vuid),
                     "reads %" PRIu64 " bytes at %s = %u, but %s is %" PRIu64, alignment, member.name, value,
                     limit.name, limit.bytes);
}

static void require_type(const NumberedMapping *numbered, VkSpirvResourceTypeFlagsEXT types, uint32_t vuid,
                         const char *cause) {
    Arena *arena = numbered->match->arena;
    if (!(numbered->given->resourceMask & types))
        report_fault(numbered->match, MAPPING_FAULT(numbered, &rule_heap_mapping_resource_mask, .vuid = vuid),
                     "is for %s, but %s serves only %s",
                     resource_type_names(arena, numbered->given->resourceMask), cause,
                     resource_type_names(arena, types));
}

static void check_mapping(const NumberedMapping *numbered, const HeapMapping *mapping) {
    const HeapSource *source = numbered->source;
    uint32_t count = numbered->given->bindingCount;
    if (count != 1 && source->backing != BACKING_DESCRIPTOR)
        report_fault(numbered->match,
                     MAPPING_FAULT(numbered, &rule_heap_mapping_binding_count,
                                   .vuid = source->is_in_record ? 11248 : 11245),
                     "covers %u bindings, but its source serves exactly one", count);
    if (count != 1 && embedded_sampler(numbered->given))
        report_fault(numbered->match,
                     MAPPING_FAULT(numbered, &rule_heap_mapping_binding_count, .vuid = 11389),
                     "covers %u bindings, but an embedded sampler serves exactly one", count);
    if (source->backing == BACKING_DATA)
        require_type(numbered, RESOURCE_TYPE(UNIFORM_BUFFER), 11356, "its source");
    if (source->backing == BACKING_ADDRESS && !source->indirect.name)
        require_type(numbered, ADDRESSED_TYPES, 11357, "its source");
    if (source_value(numbered->given, source->combines_indices))
        require_type(numbered,
                     RESOURCE_TYPE(SAMPLER) | RESOURCE_TYPE(SAMPLED_IMAGE) |
                         RESOURCE_TYPE(COMBINED_SAMPLED_IMAGE),
                     11358, "useCombinedImageSamplerIndex");
    check_offset(numbered, source->position, source->position.alignment);
    check_offset(numbered, source->indirect, source->indirect.alignment);
    check_offset(numbered, source->offset, numbered->match->device->limits.minUniformBufferOffsetAlignment);
    if (mapping->has_custom_border)
        report_fault(numbered->match,
                     MAPPING_FAULT(numbered, &rule_heap_sampler_custom_border, .vuid_of = source->structure),
                     "embeds a sampler with a custom border colour");
    if (mapping->has_typed_name)
        report_fault(numbered->match,
                     MAPPING_FAULT(numbered, &rule_heap_sampler_name_type, .vuid_of = source->structure),
                     "embeds a sampler whose debug name has an objectType other than VK_OBJECT_TYPE_UNKNOWN");
}

void check_heap_mappings(const Match *match, const Stage *stage, const HeapMapping *mappings,
                         uint32_t count) {
    if (count && !match->device->features.descriptorHeap) {
        report_fault(
            match, FAULT(&rule_heap_mappings_feature_off, .stages = stage->kind),
            "the %s stage has %u set and binding mapping%s, but the descriptorHeap feature is not enabled",
            stage_name(stage->kind), count, plural(count));
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        NumberedMapping numbered = {match, stage, i, mappings[i].given, heap_source(mappings[i].given)};
        if (numbered.source) check_mapping(&numbered, &mappings[i]);
    }
    HeapIndex index = index_mappings(match, stage, mappings, count);
    if (stage->entry && stage_uses_heaps(stage)) check_mapped_resources(match, stage, &index);
}

void check_sampler_counts(const Match *match, const Stage *stage, SamplerCounts counts) {
    static const char *const commands[] = {"vkCreateGraphicsPipelines", "vkCreateComputePipelines",
                                           "vkCreateRayTracingPipelinesKHR", "vkCreateShadersEXT"};
    const DeviceProperties *properties = &match->device->properties;
    uint64_t reserved = properties->minSamplerHeapReservedRangeWithEmbedded /
                        MAX(properties->samplerDescriptorSize_DescriptorHeap, 1);
    uint32_t allowed = match->device->limits.maxSamplerAllocationCount;
    if (counts.objects && counts.objects + reserved >= allowed)
        report_fault(
            match,
            FAULT(&rule_heap_samplers_no_room, .stages = stage->kind, .vuid_of = commands[match->kind]),
            "the %s stage embeds samplers, for which the device reserves %" PRIu64
            ", but %u sampler objects exist and maxSamplerAllocationCount is %u",
            stage_name(stage->kind), reserved, counts.objects, allowed);
    if (counts.has_grown && counts.embedded > properties->maxDescriptorHeapEmbeddedSamplers)
        report_fault(
            match, FAULT(&rule_heap_samplers_limit, .stages = stage->kind, .vuid_of = commands[match->kind]),
            "with the %s stage, %u different samplers are embedded on the device, "
            "but maxDescriptorHeapEmbeddedSamplers is %u",
            stage_name(stage->kind), counts.embedded, properties->maxDescriptorHeapEmbeddedSamplers);
}
