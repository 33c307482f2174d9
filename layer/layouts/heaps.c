// Reads a stage's set and binding mappings, and counts the samplers that they embed.
#include "interface_match/heaps/heaps.h"

#include "layer/layouts/layouts.h"
#include "layer/layouts/samplers.h"

// Equal samplers share one record, which lives as long as some pipeline or shader embeds them. True if this
// is the first.
static bool hold_sampler(Check *check, uint64_t hash) {
    Tracker *tracker = &check->device->tracker;
    Record **slot = borrow_slot(check);
    *slot = tracker_find_shared(tracker, MAX(hash, 1));
    bool is_new = !*slot;
    if (is_new) {
        *slot = record_create(check->arena);
        record_tally(*slot, &check->device->embedded_sampler_count);
        tracker_share(tracker, MAX(hash, 1), *slot);
    }
    return is_new;
}

static bool is_in_heap(VkDescriptorMappingSourceEXT source) {
    return source <= VK_DESCRIPTOR_MAPPING_SOURCE_RESOURCE_HEAP_DATA_EXT ||
           source == VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_SHADER_RECORD_INDEX_EXT;
}

void read_heap_mappings(Check *check, StageInfo *stage, bool uses_heaps, const void *next) {
    const VkShaderDescriptorSetAndBindingMappingInfoEXT *info =
        find_chained(next, VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT);
    uint32_t count = info ? given_count(check, info->pMappings, info->mappingCount) : 0;
    if (!count) return;
    HeapMapping *mappings = ARENA_NEW(check->arena, HeapMapping, count);
    bool embeds = false, has_grown = false;
    for (uint32_t i = 0; i < count; i++) {
        mappings[i].given = &info->pMappings[i];
        const VkSamplerCreateInfo *sampler = embedded_sampler(mappings[i].given);
        stage->stage.maps_addresses |= !is_in_heap(mappings[i].given->source);
        if (!sampler) continue;
        stage->stage.embeds_samplers = true;
        SamplerTraits traits = sampler_traits(sampler);
        const VkDebugUtilsObjectNameInfoEXT *name =
            find_chained(sampler->pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
        mappings[i].has_custom_border = traits.has_custom_border;
        mappings[i].has_typed_name = name && name->objectType != VK_OBJECT_TYPE_UNKNOWN;
        embeds = uses_heaps;
        if (embeds) has_grown |= hold_sampler(check, traits.hash);
    }
    stage->mappings = mappings;
    stage->mapping_count = count;
    if (!embeds) return;
    SamplerCounts counts = {.objects = atomic_load(&check->device->sampler_count),
                            .embedded = atomic_load(&check->device->embedded_sampler_count),
                            .has_grown = has_grown};
    stage->samplers = ARENA_COPY(check->arena, &counts, 1);
}
