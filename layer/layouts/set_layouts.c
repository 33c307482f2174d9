// Reads, checks and tracks descriptor set layouts.
#include "interface_match/draw/descriptor_set.h"
#include "interface_match/layout/compatibility.h"
#include "interface_match/profile/checks.h"
#include "layer/descriptors/resources.h"
#include "layer/hooks.h"
#include "layer/layouts/samplers.h"

#include <xxhash.h>

static const ImmutableSampler *keep_samplers(Check *check, const VkSampler *samplers, uint32_t count) {
    ImmutableSampler *kept = ARENA_RAW(keep_arena(check), ImmutableSampler, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t generation;
        kept[i].sampler = refer_to(check->device, RESOURCE_SAMPLER, HANDLE_BITS(samplers[i]), &generation);
        kept[i].generation = (uint16_t)generation;
    }
    return kept;
}

static void read_samplers(Check *check, const VkSampler *samplers, BindingRequest *request) {
    LayoutBinding *binding = &request->binding;
    bool knows_all = true;
    EACH (const VkSampler, sampler, samplers, binding->count) {
        SamplerTraits traits;
        if (!find_sampler(check->device, *sampler, &traits)) {
            request->invalid_sampler_count += !*sampler || !atomic_load(&check->device->has_lost_samplers);
            knows_all = false;
            continue;
        }
        request->custom_border_count += traits.has_custom_border;
        request->ycbcr_sampler_count += traits.has_ycbcr_conversion;
        request->plain_sampler_count += !traits.has_ycbcr_conversion;
        binding->subsampled_sampler_count += traits.is_subsampled;
        binding->sampler_hash = XXH64(&traits.hash, sizeof traits.hash, binding->sampler_hash);
    }
    binding->has_immutable_samplers = true;
    binding->has_ycbcr_sampler = request->ycbcr_sampler_count != 0;
    if (!knows_all) binding->sampler_hash = 0;
    if (check->device->checks_draws)
        binding->immutable_samplers = keep_samplers(check, samplers, binding->count);
}

static void read_type_list(Check *check, const VkMutableDescriptorTypeListEXT *list,
                           BindingRequest *request) {
    request->has_type_list = true;
    request->listed_type_count = list->descriptorTypeCount;
    if (request->binding.type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT ||
        !given_count(check, list->pDescriptorTypes, list->descriptorTypeCount))
        return;
    request->binding.mutable_type_count = list->descriptorTypeCount;
    request->binding.mutable_types =
        ARENA_COPY(keep_arena(check), list->pDescriptorTypes, list->descriptorTypeCount);
}

static BindingRequest read_binding(Check *check, const VkDescriptorSetLayoutBinding *given) {
    BindingRequest request = {
        {given->binding, given->descriptorType, given->descriptorCount, given->stageFlags},
        .has_sampler_pointer = given->pImmutableSamplers != NULL};
    bool takes_samplers = given->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
                          given->descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (takes_samplers && given->descriptorCount && given->pImmutableSamplers)
        read_samplers(check, given->pImmutableSamplers, &request);
    return request;
}

static void read_set_layout(Check *check, const void *create_info) {
    const VkDescriptorSetLayoutCreateInfo *info = create_info;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    const VkMutableDescriptorTypeCreateInfoEXT *lists =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    uint32_t count = given_count(check, info->pBindings, info->bindingCount);
    uint32_t flags_count = flags ? given_count(check, flags->pBindingFlags, flags->bindingCount) : 0;
    uint32_t list_count =
        lists ? given_count(check, lists->pMutableDescriptorTypeLists, lists->mutableDescriptorTypeListCount)
              : 0;
    BindingRequest *requests = ARENA_RAW(check->arena, BindingRequest, count);
    LayoutBinding *bindings = ARENA_RAW(keep_arena(check), LayoutBinding, count);
    for (uint32_t i = 0; i < count; i++) {
        requests[i] = read_binding(check, &info->pBindings[i]);
        if (flags_count == count) requests[i].binding.flags = flags->pBindingFlags[i];
        if (i < list_count) read_type_list(check, &lists->pMutableDescriptorTypeLists[i], &requests[i]);
        bindings[i] = requests[i].binding;
    }
    sort_bindings(bindings, count);
    SetLayout layout = {info->flags, count, bindings};
    complete_set_layout(&layout, bindings);
    SetLayoutRequest request = {.layout = &layout, .bindings = requests, .binding_flags_count = flags_count};
    check_set_layout(&check->match, &request);
    check_set_layout_on_profiles(&check->match, &request);
    check->kept = ARENA_COPY(keep_arena(check), &layout, 1);
}

CREATE_HOOK(CreateDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout,
            VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, read_set_layout)
DESTROY_HOOK(DestroyDescriptorSetLayout, VkDescriptorSetLayout, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT)

const Hook set_layout_hooks[] = {HOOK(CreateDescriptorSetLayout), HOOK(DestroyDescriptorSetLayout), {0}};
