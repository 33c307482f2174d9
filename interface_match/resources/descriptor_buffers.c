// Whether a pipeline and the sets that it uses agree on descriptor buffers. Only a draw breaks a VUID.
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/resources/parts.h"
#include "resources_rules.h"

static bool can_be_bound(const SetLayout *set, bool wants_buffer) {
    if (!set || set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT) return true;
    return wants_buffer == (bool)(set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT);
}

void check_descriptor_buffer_use(const Match *match, const Stage *stages, uint32_t count,
                                 const PipelineLayout *layout) {
    // A shader object has no such flag.
    if (match->kind == PROGRAM_SHADER_OBJECT || !match->device->features.descriptorBuffer) return;
    EACH (const Stage, stage, stages, count) {
        if (!stage->entry) continue;
        bool wants_buffer = stage->pipeline_flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_BUFFER_BIT_EXT;
        EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
            uint32_t set = use->variable->set;
            if (!uses_descriptor(use) || set >= layout->set_count ||
                can_be_bound(layout->sets[set], wants_buffer))
                continue;
            report_fault(match, FAULT(&rule_descriptor_buffer_flag_differs, .variable = use->variable),
                         "the %s stage uses %s from a set that is %s a descriptor buffer, but the "
                         "pipeline %s VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT",
                         stage_name(stage->kind), describe_resource(match->arena, stage, use->variable),
                         wants_buffer ? "not for" : "for", wants_buffer ? "has" : "lacks");
            return;
        }
    }
}
