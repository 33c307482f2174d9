// VkDescriptorBindingFlags against the device, the binding's type and the set layout.
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/layout/binding_report.h"
#include "interface_match/layout/checks.h"
#include "set_layout_rules.h"

#define AFTER_BIND VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT
#define WHILE_PENDING VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT
#define PARTIALLY_BOUND VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT
#define VARIABLE_COUNT VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT
#define ANY_TYPE VK_DESCRIPTOR_TYPE_MAX_ENUM

typedef struct FlagFeature {
    VkDescriptorBindingFlags flag;
    VkDescriptorType type;
    const char *name;
    uint32_t offset; // in DeviceFeatures
    uint32_t vuid;
} FlagFeature;

#define FEATURE(name) "descriptorBinding" #name, offsetof(DeviceFeatures, descriptorBinding##name)
#define UPDATES(TYPE, Name) AFTER_BIND, VK_DESCRIPTOR_TYPE_##TYPE, FEATURE(Name##UpdateAfterBind)

static const FlagFeature flag_features[] = {
    {UPDATES(UNIFORM_BUFFER, UniformBuffer), 3005},
    {UPDATES(SAMPLER, SampledImage), 3006},
    {UPDATES(COMBINED_IMAGE_SAMPLER, SampledImage), 3006},
    {UPDATES(SAMPLED_IMAGE, SampledImage), 3006},
    {UPDATES(STORAGE_IMAGE, StorageImage), 3007},
    {UPDATES(STORAGE_BUFFER, StorageBuffer), 3008},
    {UPDATES(UNIFORM_TEXEL_BUFFER, UniformTexelBuffer), 3009},
    {UPDATES(STORAGE_TEXEL_BUFFER, StorageTexelBuffer), 3010},
    {UPDATES(INLINE_UNIFORM_BLOCK, InlineUniformBlock), 2211},
    {UPDATES(ACCELERATION_STRUCTURE_KHR, AccelerationStructure), 3570},
    {UPDATES(ACCELERATION_STRUCTURE_NV, AccelerationStructure), 3570},
    {UPDATES(TENSOR_ARM, StorageTensor), 9697},
    {WHILE_PENDING, ANY_TYPE, FEATURE(UpdateUnusedWhilePending), 3012},
    {PARTIALLY_BOUND, ANY_TYPE, FEATURE(PartiallyBound), 3013},
    {VARIABLE_COUNT, ANY_TYPE, FEATURE(VariableDescriptorCount), 3014},
};

// Of the lowest of these flags.
static const char *flag_name(VkDescriptorBindingFlags flags) {
    if (flags & AFTER_BIND) return "VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT";
    if (flags & WHILE_PENDING) return "VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT";
    if (flags & PARTIALLY_BOUND) return "VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT";
    return "VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT";
}

static void check_features(const Match *match, const LayoutBinding *binding) {
    EACH (const FlagFeature, row, flag_features, COUNT_OF(flag_features)) {
        if (!(binding->flags & row->flag) || (row->type != ANY_TYPE && row->type != binding->type)) continue;
        if (!((const bool *)&match->device->features)[row->offset])
            report_fault(match,
                         BINDING_FAULT(match, binding, &rule_binding_flag_feature_off, .vuid = row->vuid),
                         "has %s, but the %s feature is not enabled", flag_name(row->flag), row->name);
    }
}

static void check_flags_of(const Match *match, const SetLayout *set, const LayoutBinding *binding) {
    check_features(match, binding);
    VkDescriptorBindingFlags unpushable = binding->flags & (AFTER_BIND | WHILE_PENDING | VARIABLE_COUNT);
    if (set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT && unpushable)
        report_fault(match, BINDING_FAULT(match, binding, &rule_binding_flag_not_for_set, .vuid = 3003),
                     "has %s, which a push descriptor cannot have", flag_name(unpushable));
    bool is_dynamic = is_dynamic_buffer(binding->type);
    if (binding->flags & AFTER_BIND && (is_dynamic || binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT))
        report_fault(match, BINDING_FAULT(match, binding, &rule_binding_flag_not_for_type, .vuid = 3011),
                     "has %s, which its type cannot have", flag_name(AFTER_BIND));
    if (!(binding->flags & VARIABLE_COUNT)) return;
    if (is_dynamic)
        report_fault(match, BINDING_FAULT(match, binding, &rule_binding_flag_not_for_type, .vuid = 3015),
                     "has %s, which its type cannot have", flag_name(VARIABLE_COUNT));
    uint32_t highest = set->bindings[set->binding_count - 1].binding;
    if (binding->binding != highest)
        report_fault(match, BINDING_FAULT(match, binding, &rule_variable_count_not_last, .vuid = 3004),
                     "has a variable count, but binding %u comes after it", highest);
}

static void check_set_can_update(const Match *match, const SetLayout *set, const LayoutBinding *updated) {
    const Rule *rule = &rule_binding_flag_not_for_set;
    if (!(set->flags & (VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT |
                        VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT)))
        report_fault(
            match, BINDING_FAULT(match, updated, rule, .vuid = 3000),
            "has %s, but the set layout lacks VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT",
            flag_name(AFTER_BIND));
    EACH (const LayoutBinding, binding, set->bindings, set->binding_count)
        if (is_dynamic_buffer(binding->type) && !(binding->flags & AFTER_BIND))
            report_fault(match, BINDING_FAULT(match, binding, rule, .vuid = 3001),
                         "cannot share a set layout with binding %u, which has %s", updated->binding,
                         flag_name(AFTER_BIND));
}

void check_binding_flags(const Match *match, const SetLayoutRequest *request) {
    const SetLayout *set = request->layout;
    uint32_t given = request->binding_flags_count;
    if (given && given != set->binding_count)
        report_fault(match, FAULT(&rule_binding_flags_count),
                     "VkDescriptorSetLayoutBindingFlagsCreateInfo has flags for %u binding%s, but the set "
                     "layout has %u",
                     given, plural(given), set->binding_count);
    const LayoutBinding *updated = NULL;
    EACH (const LayoutBinding, binding, set->bindings, set->binding_count) {
        if (binding->flags) check_flags_of(match, set, binding);
        if (!updated && binding->flags & AFTER_BIND) updated = binding;
    }
    if (updated) check_set_can_update(match, set, updated);
}
