#include "interface_match/profile/implied_layout.h"

#include "base/word_map.h"
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/layout/checks.h"
#include "interface_match/resources/block_layout.h"
#include "interface_match/resources/resource_kind.h"
#include "pipeline_layout_rules.h"
#include "shader_val/module/source_language.h"
#include "shader_val/specialize/spelling.h"

// Descriptors in later sets go uncounted; the set's number is an error already.
enum { COUNTED_SETS = 64 };

typedef struct Implied {
    ARRAY(LayoutBinding) bindings[COUNTED_SETS];
    uint32_t set_count;
    WordMap positions; // by set and binding; they count from 1
} Implied;

static void check_set_number(const Match *match, const Stage *stage, const ShaderVariable *variable) {
    uint32_t limit = match->device->limits.maxBoundDescriptorSets;
    if (variable->set < limit) return;
    report_fault(match,
                 FAULT(&rule_set_count_limit, .vuid_of = "VkPipelineLayoutCreateInfo", .stage = stage,
                       .variable = variable),
                 "%s is in set %u, so the layout needs %u sets, but `maxBoundDescriptorSets` is %u",
                 describe_variable(match->arena, &stage->specialization, variable), variable->set,
                 variable->set + 1, limit);
}

static void check_push_size(const Match *match, const Stage *stage) {
    const VariableUse *use = push_block_of(stage);
    if (!use) return;
    Block block = block_of(stage, use);
    uint32_t end = push_range_bytes(&block).end, limit = match->device->limits.maxPushConstantsSize;
    if (end <= limit) return;
    report_fault(match,
                 FAULT(&rule_push_range_limit, .vuid = 298, .stage = stage, .variable = use->variable,
                       .help = in_language(stage->reflection->source_language,
                                           "move the larger members to a uniform buffer",
                                           "move the larger members to a cbuffer")),
                 "%s needs %u bytes of push constants, but `maxPushConstantsSize` is %u",
                 describe_variable(match->arena, &stage->specialization, use->variable), end, limit);
}

static void add_binding(Arena *arena, Implied *implied, const Stage *stage, const ShaderVariable *variable) {
    if (variable->set >= COUNTED_SETS) return;
    uint32_t *position =
        word_map_at(arena, &implied->positions, pair_key(variable->set + 1, variable->binding));
    if (!*position) {
        LayoutBinding binding = {
            .binding = variable->binding, .type = natural_descriptor_type(variable), .count = 1};
        ARRAY_PUSH(arena, implied->bindings[variable->set], binding);
        *position = implied->bindings[variable->set].count;
    }
    LayoutBinding *binding = &implied->bindings[variable->set].items[*position - 1];
    binding->count = MAX(binding->count, descriptor_count(&stage->specialization, variable));
    binding->stages |= stage->kind;
    implied->set_count = MAX(implied->set_count, variable->set + 1);
}

// A shader does not tell whether its sets are updated after binding, so it gets the higher limits of such
// sets where the device has them.
static VkDescriptorSetLayoutCreateFlags roomiest_flags(const DeviceFeatures *features) {
    bool is_offered = features->descriptorBindingSampledImageUpdateAfterBind ||
                      features->descriptorBindingStorageImageUpdateAfterBind ||
                      features->descriptorBindingStorageBufferUpdateAfterBind ||
                      features->descriptorBindingUniformBufferUpdateAfterBind;
    return is_offered ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT : 0;
}

void check_implied_layout(const Match *match, const Program *program) {
    Implied implied = {0};
    EACH (const Stage, stage, program->stages, program->stage_count) {
        if (!stage->entry) continue;
        check_push_size(match, stage);
        EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
            if (!uses_descriptor(use)) continue;
            check_set_number(match, stage, use->variable);
            add_binding(match->arena, &implied, stage, use->variable);
        }
    }
    SetLayout sets[COUNTED_SETS];
    const SetLayout *listed[COUNTED_SETS];
    for (uint32_t number = 0; number < implied.set_count; number++) {
        sets[number] = (SetLayout){.flags = roomiest_flags(&match->device->features),
                                   .binding_count = implied.bindings[number].count,
                                   .bindings = implied.bindings[number].items};
        listed[number] = &sets[number];
    }
    PipelineLayout layout = {.set_count = implied.set_count, .sets = listed};
    check_descriptor_limits(match, &layout);
    check_stage_resource_count(match, &layout, program->stage_kinds);
}
