// One binding of a descriptor set layout: its type, count, stages, samplers and mutable types.
#include "base/word_map.h"
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/layout/binding_report.h"
#include "interface_match/layout/checks.h"
#include "interface_match/stage.h"
#include "set_layout_rules.h"

const char *describe_binding(const Match *match, const LayoutBinding *binding) {
    return arena_printf(match->arena, "binding %u (%s) ", binding->binding,
                        name_of_VkDescriptorType(binding->type));
}

static uint32_t push_descriptor_objection(VkDescriptorType type) {
    if (is_dynamic_buffer(type)) return 280;
    return type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 2208
           : type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT        ? 4591
                                                           : 0;
}

static void check_type(const Match *match, const SetLayout *set, const LayoutBinding *binding) {
    const DeviceFeatures *features = &match->device->features;
    if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK && !features->inlineUniformBlock)
        report_fault(match, BINDING_FAULT(match, binding, &rule_descriptor_type_feature_off, .vuid = 4604),
                     "needs the inlineUniformBlock feature, which is not enabled");
    if (binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT && !features->mutableDescriptorType)
        report_fault(match, BINDING_FAULT(match, binding, &rule_descriptor_type_feature_off, .vuid = 4595),
                     "needs the mutableDescriptorType feature, which is not enabled");
    const Rule *rule = &rule_descriptor_type_not_for_set;
    uint32_t objection = push_descriptor_objection(binding->type);
    if (set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT && objection)
        report_fault(match, BINDING_FAULT(match, binding, rule, .vuid = objection),
                     "cannot be in a set layout for push descriptors");
    if (set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT &&
        is_dynamic_buffer(binding->type))
        report_fault(match, BINDING_FAULT(match, binding, rule, .vuid = 8000),
                     "cannot be in a set layout for a descriptor buffer");
}

static void check_embedded_sampler(const Match *match, const BindingRequest *request) {
    const LayoutBinding *binding = &request->binding;
    if (binding->type != VK_DESCRIPTOR_TYPE_SAMPLER)
        report_fault(match, BINDING_FAULT(match, binding, &rule_descriptor_type_not_for_set, .vuid = 8005),
                     "is in a set layout for embedded samplers, which takes only VK_DESCRIPTOR_TYPE_SAMPLER");
    else if (binding->count > 1)
        report_fault(match, BINDING_FAULT(match, binding, &rule_embedded_sampler_binding, .vuid = 8006),
                     "has %u descriptors, but an embedded sampler cannot be an array", binding->count);
    else if (binding->count && !request->has_sampler_pointer)
        report_fault(match, BINDING_FAULT(match, binding, &rule_embedded_sampler_binding, .vuid = 8007),
                     "is an embedded sampler, but its pImmutableSamplers is NULL");
}

static void check_inline_block(const Match *match, const SetLayout *set, const LayoutBinding *binding) {
    if (binding->count % 4)
        report_fault(
            match,
            BINDING_FAULT(match, binding, &rule_inline_block_size, .vuid = 2209,
                          .help = "the descriptorCount of an inline uniform block is its size in bytes"),
            "has %u byte%s, which is not a multiple of 4", binding->count, plural(binding->count));
    uint32_t limit = match->device->properties.maxInlineUniformBlockSize;
    if (binding->count > limit && !(set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT))
        report_fault(match, BINDING_FAULT(match, binding, &rule_inline_block_size, .vuid = 8004),
                     "has %u bytes, but maxInlineUniformBlockSize is %u", binding->count, limit);
}

static void check_stages(const Match *match, const SetLayout *set, const LayoutBinding *binding) {
    const VkShaderStageFlags first_stages = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT;
    VkShaderStageFlags stages = binding->stages, unknown = stages & ~KNOWN_STAGES;
    // A subpass shader exists to read input attachments.
    VkShaderStageFlags readers =
        VK_SHADER_STAGE_FRAGMENT_BIT |
        (match->device->features.subpassShading ? VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI : 0);
    const Rule *rule = &rule_binding_stages_invalid;
    if (unknown && stages != VK_SHADER_STAGE_ALL && !match->device->unknown_extensions)
        report_fault(match, BINDING_FAULT(match, binding, rule, .vuid = 9465),
                     "has the stage flags 0x%x, of which 0x%x are no stages", stages, unknown);
    else if (binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT && stages & ~readers)
        report_fault(match, BINDING_FAULT(match, binding, rule, .vuid = 1510),
                     "is for %s, but only the fragment stage has input attachments",
                     stage_names(match->arena, stages));
    else if (set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PER_STAGE_BIT_NV && stages & ~first_stages)
        report_fault(match, BINDING_FAULT(match, binding, rule, .vuid = 9466),
                     "is for %s, which a per-stage set layout cannot serve",
                     stage_names(match->arena, stages & ~first_stages));
}

static void check_samplers(const Match *match, const BindingRequest *request) {
    const LayoutBinding *binding = &request->binding;
    uint32_t invalid = request->invalid_sampler_count, custom = request->custom_border_count;
    uint32_t ycbcr = request->ycbcr_sampler_count;
    if (invalid)
        report_fault(match, BINDING_FAULT(match, binding, &rule_immutable_sampler_invalid, .vuid = 282),
                     "has %u null or destroyed sampler%s among its %u in pImmutableSamplers", invalid,
                     plural(invalid), binding->count);
    if (custom)
        report_fault(match,
                     BINDING_FAULT(match, binding, &rule_immutable_sampler_custom_border, .vuid = 4009),
                     "has %u immutable sampler%s with a custom border colour", custom, plural(custom));
    if (ycbcr && binding->type == VK_DESCRIPTOR_TYPE_SAMPLER)
        report_fault(match,
                     BINDING_FAULT(match, binding, &rule_immutable_sampler_ycbcr, .vuid = 12215,
                                   .help = "make it VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER"),
                     "has an immutable sampler with a YCbCr conversion");
    else if (ycbcr && request->plain_sampler_count)
        report_fault(match, BINDING_FAULT(match, binding, &rule_immutable_sampler_ycbcr, .vuid = 12200),
                     "has %u immutable sampler%s with a YCbCr conversion and %u without", ycbcr,
                     plural(ycbcr), request->plain_sampler_count);
}

static uint32_t mutable_objection(VkDescriptorType type) {
    switch (type) {
    case VK_DESCRIPTOR_TYPE_MUTABLE_EXT: return 4600;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: return 4601;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC: return 4602;
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK: return 4603;
    case VK_DESCRIPTOR_TYPE_TENSOR_ARM: return 9696;
    default: return 0;
    }
}

static void check_mutable(const Match *match, const BindingRequest *request) {
    const LayoutBinding *binding = &request->binding;
    // The specification says this twice, of the set layout and of the binding.
    if (request->has_sampler_pointer)
        report_fault(match,
                     BINDING_FAULT(match, binding, &rule_mutable_binding_has_samplers,
                                   .vuid = binding->count ? 4594 : 4605),
                     "has a pImmutableSamplers that is not NULL");
    if (!request->has_type_list)
        report_fault(
            match,
            BINDING_FAULT(match, binding, &rule_mutable_type_list_presence, .vuid = 7303,
                          .help = "chain one whose pMutableDescriptorTypeLists is indexed like pBindings"),
            "has no list in a VkMutableDescriptorTypeCreateInfoEXT");
    else if (!request->listed_type_count)
        report_fault(match, BINDING_FAULT(match, binding, &rule_mutable_type_list_presence, .vuid = 4597),
                     "has an empty list of types");
    else if (!binding->mutable_type_count)
        report_fault(match, BINDING_FAULT(match, binding, &rule_mutable_type_not_allowed, .vuid = 4598),
                     "has a list whose pDescriptorTypes is NULL");
    WordMap seen = {0};
    EACH (const VkDescriptorType, type, binding->mutable_types, binding->mutable_type_count) {
        uint32_t times = ++*word_map_at(match->arena, &seen, pair_key(1, *type));
        uint32_t vuid = times == 1 ? mutable_objection(*type) : times == 2 ? 4598 : 0;
        if (vuid)
            report_fault(match, BINDING_FAULT(match, binding, &rule_mutable_type_not_allowed, .vuid = vuid),
                         "lists %s%s", name_of_VkDescriptorType(*type),
                         times == 1 ? ", which a mutable descriptor cannot be" : " more than once");
    }
}

void check_binding(const Match *match, const SetLayout *set, const BindingRequest *request) {
    const LayoutBinding *binding = &request->binding;
    check_type(match, set, binding);
    if (set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT)
        check_embedded_sampler(match, request);
    if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) check_inline_block(match, set, binding);
    if (binding->count) check_stages(match, set, binding);
    check_samplers(match, request);
    if (binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        check_mutable(match, request);
    else if (request->listed_type_count)
        report_fault(
            match,
            BINDING_FAULT(
                match, binding, &rule_mutable_type_list_presence, .vuid = 4599,
                .help = "pMutableDescriptorTypeLists is indexed like pBindings, and not by binding number"),
            "is not mutable, but has a list of %u type%s", request->listed_type_count,
            plural(request->listed_type_count));
}
