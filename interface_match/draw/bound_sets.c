#include "interface_match/draw/bound_sets.h"

#include "draw_rules.h"
#include "interface_match/fault.h"
#include "interface_match/layout/compatibility.h"
#include "interface_match/resources/resource_kind.h"

// Layouts with independent sets may leave sets out, so their keys prove nothing.
static bool is_incompatible(const BoundSet *bound, uint32_t number, const PipelineLayout *layout) {
    return bound->layout && !has_independent_sets(bound->layout) && !has_independent_sets(layout) &&
           bound->layout->set_keys[number].compatible != layout->set_keys[number].compatible;
}

uint32_t disturb_sets(BoundSet *sets, uint32_t count, uint32_t number, const PipelineLayout *layout) {
    bool disturbs_higher = number < count && is_incompatible(&sets[number], number, layout);
    uint32_t disturbed = 0;
    for (uint32_t other = 0; other < count; other++) {
        if (other < number ? !is_incompatible(&sets[other], other, layout)
                           : other == number || !disturbs_higher || !sets[other].layout)
            continue;
        sets[other] = (BoundSet){.source = SET_DISTURBED, .disturbed_by = (uint8_t)number};
        disturbed |= 1U << other;
    }
    return disturbed;
}

static void check_source(const Match *match, const DrawNeeds *needs, uint32_t number, const BoundSet *bound,
                         Fault fault) {
    if (needs->uses_descriptor_buffers == (bound->source == SET_IN_BUFFER) || bound->source == SET_PUSHED) {
        bool is_object = needs->program->kind == PROGRAM_SHADER_OBJECT;
        const char *difference =
            incompatibility_for_set(match->arena, number,
                                    (NamedLayout){is_object ? "the shader's layout" : "the pipeline's layout",
                                                  needs->program->layout},
                                    (NamedLayout){"the layout that bound it", bound->layout});
        fault.rule = &rule_set_layout_incompatible;
        fault.help =
            "bind the set with a layout that has the same push constant ranges, and the same set layouts "
            "up to this set";
        if (difference)
            report_fault(match, &fault, "set %u was bound with an incompatible layout: %s", number,
                         difference);
        return;
    }
    fault.rule = &rule_descriptor_source_differs;
    fault.vuid = needs->uses_descriptor_buffers ? 8115 : 8117;
    fault.help = needs->uses_descriptor_buffers ? "bind it with vkCmdSetDescriptorBufferOffsetsEXT"
                                                : "bind it with vkCmdBindDescriptorSets";
    report_fault(match, &fault, "set %u is bound %s, and the shaders were created %s descriptor buffers",
                 number, needs->uses_descriptor_buffers ? "as a descriptor set" : "in a descriptor buffer",
                 needs->uses_descriptor_buffers ? "for" : "without");
}

void check_bound_set(const Match *match, const DrawNeeds *needs, uint32_t number, const BoundSet *bound) {
    Arena *arena = match->arena;
    const SetNeeds *set = &needs->sets[number];
    Fault fault = {.rule = &rule_set_not_bound,
                   .stage = set->stage,
                   .variable = set->variable,
                   .opening = arena_printf(arena, "the %s stage uses %s, but ", stage_name(set->stage->kind),
                                           describe_resource(arena, set->stage, set->variable))};
    const char *point = set->stage->kind == VK_SHADER_STAGE_COMPUTE_BIT ? "COMPUTE"
                        : needs->program->kind == PROGRAM_RAY_TRACING   ? "RAY_TRACING_KHR"
                                                                        : "GRAPHICS";
    switch (bound->source) {
    case SET_UNKNOWN: return;
    case SET_NOT_BOUND:
        fault.help = arena_printf(
            arena, "bind it as set %u at VK_PIPELINE_BIND_POINT_%s, in this command buffer", number, point);
        report_fault(match, &fault, "no set %u is bound", number);
        return;
    case SET_DISTURBED:
        fault.rule = &rule_set_disturbed;
        fault.help = arena_printf(arena, "bind set %u again after set %u, or make the two layouts compatible",
                                  number, bound->disturbed_by);
        report_fault(match, &fault, "set %u was disturbed when set %u was bound with an incompatible layout",
                     number, bound->disturbed_by);
        return;
    case SET_FREED:
        fault.rule = &rule_descriptor_object_destroyed;
        fault.help = "free a set, or reset its pool, only when no command buffer uses it any more";
        report_fault(match, &fault, "the set that was bound as set %u has been freed", number);
        return;
    default: check_source(match, needs, number, bound, fault);
    }
}

void check_bound_heaps(const Match *match, const DrawNeeds *needs, uint32_t bound) {
    uint32_t missing = needs->heaps & ~bound;
    EACH (const Stage, stage, needs->program->stages, needs->program->stage_count)
        EACH (const VariableUse, use, stage->entry ? stage->entry->uses : NULL, stage->entry->use_count) {
            uint32_t heaps = heaps_used_by(stage, use) & missing;
            if (!heaps) continue;
            bool is_resources = heaps & HEAP_OF_RESOURCES;
            missing &= ~(uint32_t)(is_resources ? HEAP_OF_RESOURCES : HEAP_OF_SAMPLERS);
            report_fault(match,
                         FAULT(&rule_heap_not_bound, .stage = stage, .variable = use->variable,
                               .help = is_resources ? "bind one with vkCmdBindResourceHeapEXT"
                                                    : "bind one with vkCmdBindSamplerHeapEXT"),
                         "the %s stage uses %s, but no %s heap is bound", stage_name(stage->kind),
                         uses_descriptor(use) ? describe_resource(match->arena, stage, use->variable)
                                              : "the heap",
                         is_resources ? "resource" : "sampler");
        }
}
