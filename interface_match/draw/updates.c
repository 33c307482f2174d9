#include "interface_match/draw/updates.h"

#include "binding_commands_rules.h"
#include "interface_match/draw/wording.h"
#include "interface_match/fault.h"
#include "interface_match/resources/resource_kind.h"

enum { LISTED_BINDING_LIMIT = 16 };

static bool takes_type(const LayoutBinding *binding, VkDescriptorType type) {
    if (binding->type == type || type == VK_DESCRIPTOR_TYPE_MAX_ENUM) return true;
    EACH (const VkDescriptorType, listed, binding->mutable_types, binding->mutable_type_count)
        if (*listed == type) return true;
    return false;
}

// Of this binding and those that an update may run on into, until there are enough.
static uint64_t consecutive_count(const DescriptorSet *set, const LayoutBinding *first, uint64_t enough) {
    const LayoutBinding *end = set->layout->bindings + set->layout->binding_count;
    uint64_t count = 0;
    for (const LayoutBinding *binding = first; binding < end && count < enough; binding++) {
        if (binding->count && (binding->type != first->type || binding->stages != first->stages)) break;
        count += allocated_count(set, binding);
    }
    return count;
}

UpdateMisfit locate_update(const DescriptorSet *set, const UpdateTarget *target, UpdateCursor *cursor) {
    const LayoutBinding *binding = find_set_binding(set->layout, target->binding, VK_SHADER_STAGE_ALL);
    if (!binding || !binding->count) return UPDATE_WITHOUT_BINDING;
    *cursor = (UpdateCursor){binding, target->element};
    if (!takes_type(binding, target->type)) return UPDATE_OF_OTHER_TYPE;
    uint64_t end = (uint64_t)target->element + target->count;
    return end <= allocated_count(set, binding) || end <= consecutive_count(set, binding, end)
               ? UPDATE_FITS
               : UPDATE_PAST_END;
}

void copy_descriptors(DescriptorSet *to, UpdateCursor target, const DescriptorSet *from, UpdateCursor source,
                      uint32_t count) {
    if (!descriptors_in(target.binding) || !descriptors_in(source.binding)) return;
    const Descriptor *original = from->descriptors + source.binding->first_descriptor + source.element;
    while (count) {
        uint32_t room = enter_binding(to, &target), taken = MIN(count, room);
        EACH (Descriptor, copy, to->descriptors + target.binding->first_descriptor + target.element, taken) {
            Descriptor value = *original++;
            if (target.binding->has_immutable_samplers) {
                value.type = copy->type;
                value.sampler = copy->sampler;
                value.sampler_generation = copy->sampler_generation;
            }
            *copy = value;
        }
        note_update(to, target.binding);
        target.element += taken;
        count -= taken;
    }
}

static const char *bindings_help(Arena *arena, const SetLayout *layout) {
    Text list = {.arena = arena};
    EACH (const LayoutBinding, binding, layout->bindings, MIN(layout->binding_count, LISTED_BINDING_LIMIT)) {
        if (!binding->count) continue;
        text_separate(&list, ", ");
        text_printf(&list, "%u (%s)", binding->binding, descriptor_type_name(binding->type));
    }
    if (!list.length) return "the set's layout has no descriptors";
    return arena_printf(arena, "the set's bindings are %s%s", list.bytes,
                        layout->binding_count > LISTED_BINDING_LIMIT ? " and more" : "");
}

static uint32_t missing_binding_vuid(const UpdateFault *fault) {
    const SetLayout *layout = fault->set->layout;
    if (fault->role != UPDATE_WRITES) return fault->role == UPDATE_COPIES_FROM ? 345 : 347;
    if (!layout->binding_count) return 10009;
    return fault->target.binding > layout->bindings[layout->binding_count - 1].binding ? 315 : 316;
}

static void report_object(const Match *match, const UpdateFault *fault, Fault site) {
    VkDescriptorType type = fault->target.type;
    bool is_null = fault->misfit == UPDATE_WITH_NULL,
         is_sampler = fault->misfit == UPDATE_WITH_INVALID_SAMPLER;
    bool is_buffer =
        type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    bool is_texels =
        type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    site.rule = is_null ? &rule_update_with_null : &rule_update_object_invalid;
    site.vuid = is_sampler   ? 325
                : is_texels  ? 2994 + is_null
                : !is_buffer ? 2996 + is_null
                : is_null    ? 2998
                             : 0;
    if (!site.vuid) site.vuid_of = "VkDescriptorBufferInfo";
    site.help = is_null ? "write a live object, or enable the nullDescriptor feature"
                        : "create the object before the write, and keep it for as long as it is used";
    report_fault(match, &site, ", but its %s is %s",
                 is_sampler  ? "sampler"
                 : is_buffer ? "buffer"
                             : "view",
                 is_null ? "VK_NULL_HANDLE" : "no live object");
}

void report_update_fault(const Match *match, const UpdateFault *fault) {
    Arena *arena = match->arena;
    const UpdateTarget *target = &fault->target;
    const LayoutBinding *binding = find_set_binding(fault->set->layout, target->binding, VK_SHADER_STAGE_ALL);
    Fault site = {.help = bindings_help(arena, fault->set->layout),
                  .opening = arena_printf(arena, "a %s binding %u of %s",
                                          fault->role == UPDATE_WRITES        ? "write goes to"
                                          : fault->role == UPDATE_COPIES_FROM ? "copy comes from"
                                                                              : "copy goes to",
                                          target->binding, describe_object(arena, "set", fault->set_name))};
    if (fault->misfit >= UPDATE_WITH_NULL) {
        report_object(match, fault, site);
    } else if (fault->misfit == UPDATE_WITHOUT_BINDING) {
        site.rule = &rule_update_binding_missing;
        site.vuid = missing_binding_vuid(fault);
        report_fault(match, &site, ", which has no descriptor there");
    } else if (fault->misfit == UPDATE_OF_OTHER_TYPE) {
        bool is_mutable = binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
        site.rule = &rule_update_type_differs;
        site.vuid = fault->role != UPDATE_WRITES ? 2632 : is_mutable ? 4611 : 319;
        report_fault(match, &site, " as a %s, but the binding %s", descriptor_type_name(target->type),
                     is_mutable ? "does not list that type"
                                : arena_printf(arena, "is a %s", descriptor_type_name(binding->type)));
    } else {
        uint32_t count = allocated_count(fault->set, binding);
        site.rule = &rule_update_past_binding;
        site.vuid = fault->role == UPDATE_WRITES ? 321 : fault->role == UPDATE_COPIES_FROM ? 346 : 348;
        site.help =
            count < binding->count
                ? "allocate the set with a larger count in VkDescriptorSetVariableDescriptorCountAllocateInfo"
                : "give the binding a larger descriptorCount, or update less";
        report_fault(match, &site, " with %u %s%s from %u on, but the binding has %u", target->count,
                     descriptors_in(binding) ? "element" : "byte", plural(target->count), target->element,
                     count);
    }
}

bool is_allocatable(const SetLayout *layout, uint32_t variable_count) {
    const LayoutBinding *last = variable_count_binding(layout);
    return !(layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT) &&
           (!last || variable_count <= last->count);
}

void report_allocation_fault(const Match *match, uint32_t index, const SetLayout *layout,
                             uint32_t variable_count) {
    const LayoutBinding *last = variable_count_binding(layout);
    if (layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT)
        report_fault(
            match, FAULT(&rule_push_layout_allocated, .help = "fill such a set with vkCmdPushDescriptorSet"),
            "pSetLayouts[%u] is a layout for push descriptors, so no set can be allocated with it", index);
    else
        report_fault(match,
                     FAULT(&rule_variable_count_too_large,
                           .help = "the binding's descriptorCount is the most that a set may ask for"),
                     "set %u asks for %u descriptors in binding %u, but its layout allows %u", index,
                     variable_count, last->binding, last->count);
}
