// A descriptor set layout as a whole: its flags, its binding numbers and its size.
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/layout/checks.h"
#include "interface_match/stage.h"
#include "set_layout_rules.h"

#include <inttypes.h>

typedef struct SetFlag {
    VkDescriptorSetLayoutCreateFlags bit;
    const char *name;
} SetFlag;

#define SET_FLAG(NAME)                                                                                       \
    { VK_DESCRIPTOR_SET_LAYOUT_CREATE_##NAME, "VK_DESCRIPTOR_SET_LAYOUT_CREATE_" #NAME }

static const SetFlag push = SET_FLAG(PUSH_DESCRIPTOR_BIT), after_bind = SET_FLAG(UPDATE_AFTER_BIND_POOL_BIT),
                     host_only = SET_FLAG(HOST_ONLY_POOL_BIT_EXT),
                     buffer = SET_FLAG(DESCRIPTOR_BUFFER_BIT_EXT),
                     embedded = SET_FLAG(EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT),
                     per_stage = SET_FLAG(PER_STAGE_BIT_NV);

static void exclude_flags(const Match *match, const SetLayout *set, SetFlag a, SetFlag b, uint32_t vuid) {
    if (set->flags & a.bit && set->flags & b.bit)
        report_fault(match, FAULT(&rule_set_layout_flags_conflict, .vuid = vuid),
                     "the set layout has both %s and %s", a.name, b.name);
}

static void require_feature(const Match *match, const SetLayout *set, SetFlag flag, bool is_enabled,
                            const char *feature, uint32_t vuid) {
    if (set->flags & flag.bit && !is_enabled)
        report_fault(match, FAULT(&rule_set_layout_feature_off, .vuid = vuid),
                     "the set layout has %s, but the %s feature is not enabled", flag.name, feature);
}

static void check_flags(const Match *match, const SetLayout *set) {
    exclude_flags(match, set, push, host_only, 4590);
    exclude_flags(match, set, after_bind, host_only, 4592);
    exclude_flags(match, set, buffer, after_bind, 8002);
    exclude_flags(match, set, buffer, host_only, 8003);
    if (set->flags & embedded.bit && !(set->flags & buffer.bit))
        report_fault(match, FAULT(&rule_set_layout_flags_conflict, .vuid = 8001),
                     "the set layout has %s without %s", embedded.name, buffer.name);
    const DeviceFeatures *features = &match->device->features;
    require_feature(match, set, host_only, features->mutableDescriptorType, "mutableDescriptorType", 4596);
    require_feature(match, set, per_stage, features->perStageDescriptorSet, "perStageDescriptorSet", 9463);
    require_feature(match, set, push, features->pushDescriptor, "pushDescriptor", 10354);
}

static void report_repeated(const Match *match, const LayoutBinding *run, uint32_t count,
                            VkShaderStageFlags shared) {
    Text uses = {.arena = match->arena};
    EACH (const LayoutBinding, binding, run, MIN(count, 8))
        text_printf(&uses, "%u x %s for %s\n", binding->count, name_of_VkDescriptorType(binding->type),
                    stage_names(match->arena, binding->stages));
    const char *help = run[0].type == run[1].type && !shared
                           ? "give the binding once, with every stage that uses it in its stageFlags"
                           : NULL;
    report_fault(match,
                 FAULT(&rule_binding_number_repeated, .vuid = shared ? 9464 : 279,
                       .detail = text_string(&uses), .help = help),
                 "binding %u is given %u times%s%s", run->binding, count,
                 shared ? ", more than once for " : "", shared ? stage_names(match->arena, shared) : "");
}

static void check_numbers(const Match *match, const SetLayout *set) {
    for (uint32_t first = 0, end = 0; first < set->binding_count; first = end) {
        const LayoutBinding *run = &set->bindings[first];
        VkShaderStageFlags seen = 0, shared = 0;
        for (; end < set->binding_count && set->bindings[end].binding == run->binding; end++) {
            shared |= seen & set->bindings[end].stages;
            seen |= set->bindings[end].stages;
        }
        bool is_per_stage = set->flags & per_stage.bit;
        if (is_per_stage ? shared != 0 : end - first > 1)
            report_repeated(match, run, end - first, is_per_stage ? shared : 0);
    }
}

static void check_push_descriptor_count(const Match *match, const SetLayout *set) {
    uint64_t total = 0;
    // An inline block counts bytes, and is reported as a type that cannot be pushed.
    EACH (const LayoutBinding, binding, set->bindings, set->binding_count)
        if (binding->type != VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) total += binding->count;
    uint32_t limit = match->device->properties.maxPushDescriptors;
    if (total > limit)
        report_fault(match, FAULT(&rule_push_descriptor_limit),
                     "the set layout has %" PRIu64 " push descriptors, but maxPushDescriptors is %u", total,
                     limit);
}

void check_set_layout(const Match *match, const SetLayoutRequest *request) {
    const SetLayout *set = request->layout;
    check_flags(match, set);
    check_numbers(match, set);
    if (set->flags & push.bit) check_push_descriptor_count(match, set);
    EACH (const BindingRequest, binding, request->bindings, set->binding_count)
        check_binding(match, set, binding);
    check_binding_flags(match, request);
}
