#include "layer/layouts/samplers.h"

#include "layer/descriptors/resources.h"
#include "layer/hooks.h"

#include <xxhash.h>

static VkSamplerReductionMode reduction_of(const VkSamplerCreateInfo *info) {
    const VkSamplerReductionModeCreateInfo *reduction =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO);
    return reduction ? reduction->reductionMode : VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
}

SamplerTraits sampler_traits(const VkSamplerCreateInfo *info) {
    const VkSamplerYcbcrConversionInfo *ycbcr =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO);
    // From the flags on, the members are 32-bit scalars with no padding.
    size_t size = offsetof(VkSamplerCreateInfo, unnormalizedCoordinates) + sizeof(VkBool32) -
                  offsetof(VkSamplerCreateInfo, flags);
    uint64_t seed = (uint64_t)reduction_of(info) << 1 | (ycbcr != NULL);
    return (SamplerTraits){
        .hash = XXH64((const char *)info + offsetof(VkSamplerCreateInfo, flags), size, seed),
        .has_ycbcr_conversion = ycbcr != NULL,
        .has_custom_border = info->borderColor == VK_BORDER_COLOR_FLOAT_CUSTOM_EXT ||
                             info->borderColor == VK_BORDER_COLOR_INT_CUSTOM_EXT,
        .is_subsampled = info->flags & (VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT |
                                        VK_SAMPLER_CREATE_SUBSAMPLED_COARSE_RECONSTRUCTION_BIT_EXT),
    };
}

bool find_sampler(LayerDevice *device, VkSampler sampler, SamplerTraits *traits) {
    Tracker *tracker = &device->tracker;
    Record *record = sampler ? tracker_find(tracker, VK_OBJECT_TYPE_SAMPLER, HANDLE_BITS(sampler)) : NULL;
    if (!record) return false;
    *traits = *(const SamplerTraits *)record->value;
    record_release(tracker, record);
    return true;
}

static void keep_sampler(Check *check, const void *info) {
    SamplerTraits traits = sampler_traits(info);
    check->kept = ARENA_COPY(keep_arena(check), &traits, 1);
    record_tally(check->record, &check->device->sampler_count);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateSampler(VkDevice handle, const VkSamplerCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkSampler *created) {
    LayerDevice *device = find_device(handle);
    Outcome outcome = {0};
    run_check(device, "vkCreateSampler", ABSENT, keep_sampler, info, &outcome);
    VkResult result =
        finish_creation(device, outcome, device->next.CreateSampler(handle, info, allocator, created),
                        VK_OBJECT_TYPE_SAMPLER, created);
    if (result == VK_SUCCESS && !find_sampler(device, *created, &(SamplerTraits){0}))
        atomic_store(&device->has_lost_samplers, true);
    if (result != VK_SUCCESS) return result;
    ResourceFacts facts = sampler_facts(info, reduction_of(info));
    // A conversion filters planes, whose formats are not the view's.
    if (sampler_traits(info).has_ycbcr_conversion) facts.asks_of_view = 0;
    track_resource(device, RESOURCE_SAMPLER, HANDLE_BITS(*created), facts, NULL);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroySampler(VkDevice handle, VkSampler sampler,
                                                      const VkAllocationCallbacks *allocator) {
    LayerDevice *device = find_device(handle);
    tracker_remove(&device->tracker, VK_OBJECT_TYPE_SAMPLER, HANDLE_BITS(sampler));
    forget_resource(device, RESOURCE_SAMPLER, HANDLE_BITS(sampler));
    device->next.DestroySampler(handle, sampler, allocator);
}

const Hook sampler_hooks[] = {HOOK(CreateSampler), HOOK(DestroySampler), {0}};
