// "Descriptor Set Binding", "Push Descriptor Updates" and "Push Constant Updates".
#include "interface_match/draw/binding_commands.h"

#include "base/render.h"
#include "binding_commands_rules.h"
#include "interface_match/device/device.h"
#include "interface_match/draw/wording.h"
#include "interface_match/fault.h"
#include "interface_match/layout/compatibility.h"

enum { LISTED_RANGE_LIMIT = 16 };

// Where a set's dynamic offsets first go wrong.
typedef struct OffsetFault {
    const LayoutBinding *binding; // NULL if they fit
    const Descriptor *descriptor;
    uint32_t index;
} OffsetFault;

static uint32_t offset_alignment(const Device *device, const LayoutBinding *binding) {
    return saturate(binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
                        ? device->limits.minUniformBufferOffsetAlignment
                        : device->limits.minStorageBufferOffsetAlignment);
}

static OffsetFault find_offset_fault(const Device *device, const DescriptorSet *set,
                                     const uint32_t *offsets) {
    uint32_t index = 0;
    for (const LayoutBinding *binding = set->layout->bindings; index < set->layout->dynamic_count;
         binding++) {
        if (!is_dynamic_buffer(binding->type)) continue;
        EACH (const Descriptor, descriptor, set->descriptors + binding->first_descriptor,
              allocated_count(set, binding)) {
            if ((descriptor->type && offsets[index] > descriptor->slack) ||
                offsets[index] & (offset_alignment(device, binding) - 1))
                return (OffsetFault){binding, descriptor, index};
            index++;
        }
        index += binding->count - allocated_count(set, binding);
    }
    return (OffsetFault){0};
}

bool do_offsets_fit(const Device *device, const DescriptorSet *set, const uint32_t *offsets) {
    return !find_offset_fault(device, set, offsets).binding ||
           atomic_load_explicit(&set->is_in_doubt, memory_order_relaxed);
}

void report_sets_past_layout(const Match *match, const SetsBinding *binding) {
    report_fault(
        match, FAULT(&rule_sets_past_layout, .help = "check firstSet, and that the layout is the pipeline's"),
        "%u set%s bound from set %u on, but the layout has %u", binding->count,
        binding->count == 1 ? " is" : "s are", binding->first, binding->layout->set_count);
}

void report_unfit_set(const Match *match, const SetsBinding *binding) {
    Arena *arena = match->arena;
    uint32_t number = binding->first + binding->index;
    if (!binding->set) {
        report_fault(match,
                     FAULT(&rule_bound_set_invalid,
                           .help = "a set is gone once it is freed, or its pool is reset or destroyed"),
                     "the set that is bound as set %u is %s", number,
                     binding->is_null ? "VK_NULL_HANDLE" : "not a live descriptor set");
        return;
    }
    const char *name = describe_object(arena, "set", binding->set_name);
    if (binding->set->layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT) {
        report_fault(
            match,
            FAULT(&rule_bound_set_for_buffers, .help = "bind it with vkCmdSetDescriptorBufferOffsetsEXT"),
            "%s that is bound as set %u has a layout for descriptor buffers", name, number);
        return;
    }
    const char *difference = set_layout_difference(arena, number, "the pipeline layout",
                                                   binding->layout->sets[number], name, binding->set->layout);
    if (difference)
        report_fault(
            match,
            FAULT(&rule_bound_set_layout_differs,
                  .help =
                      "check firstSet and the order of the sets, or allocate the set with that set layout"),
            "%s does not have the layout of set %u: %s", name, number, difference);
}

void report_unfit_offsets(const Match *match, const SetsBinding *binding) {
    Arena *arena = match->arena;
    OffsetFault fault =
        find_offset_fault(match->device, binding->set, binding->offsets + binding->offsets_taken);
    uint32_t index = binding->offsets_taken + fault.index;
    const char *opening =
        arena_printf(arena, "pDynamicOffsets[%u] is %u, but set %u, binding %u ", index,
                     binding->offsets[index], binding->first + binding->index, fault.binding->binding);
    uint32_t alignment = offset_alignment(match->device, fault.binding);
    if (binding->offsets[index] & (alignment - 1))
        report_fault(
            match,
            FAULT(&rule_dynamic_offset_misaligned, .opening = opening,
                  .vuid = fault.binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ? 1971 : 1972,
                  .help = "round the size of each block up to the device's least offset alignment"),
            "takes only multiples of %u", alignment);
    else if (fault.descriptor->is_whole_size)
        report_fault(match,
                     FAULT(&rule_dynamic_offset_past_buffer, .vuid = 6715, .opening = opening,
                           .help = "write the descriptor with the size of one block as its range"),
                     "was written with VK_WHOLE_SIZE, which leaves no room for an offset");
    else
        report_fault(match,
                     FAULT(&rule_dynamic_offset_past_buffer, .vuid = 1979, .opening = opening,
                           .help = "use a lower offset or a larger buffer; the range is that of one block"),
                     "has a range of %u bytes, which leaves its buffer at offsets above %u",
                     fault.descriptor->range, fault.descriptor->slack);
}

void report_offset_count(const Match *match, const SetsBinding *binding) {
    report_fault(
        match,
        FAULT(&rule_dynamic_offset_count_differs,
              .help = "give one offset for each dynamic buffer, in the order of sets, bindings and elements"),
        "dynamicOffsetCount is %u, but the sets have %u dynamic buffer%s", binding->offset_count,
        binding->offsets_taken, plural(binding->offsets_taken));
}

void report_no_push_set(const Match *match, const PipelineLayout *layout, uint32_t set) {
    bool has_template = strstr(match->command, "Template");
    if (set >= layout->set_count)
        report_fault(match, FAULT(&rule_pushed_set_unfit, .vuid = has_template ? 7304 : 364),
                     "descriptors are pushed to set %u, but the layout has %u set%s", set, layout->set_count,
                     plural(layout->set_count));
    else
        report_fault(
            match,
            FAULT(&rule_pushed_set_unfit, .vuid = has_template ? 7305 : 365,
                  .help = "create its layout with VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT"),
            "descriptors are pushed to set %u, but its layout is not one for push descriptors", set);
}

static ByteRange range_bytes(const VkPushConstantRange *range) {
    return (ByteRange){range->offset, saturate((uint64_t)range->offset + range->size)};
}

void report_unfit_push(const Match *match, const PipelineLayout *layout, VkPushConstantRange push) {
    Arena *arena = match->arena;
    ByteRange bytes = range_bytes(&push);
    VkShaderStageFlags covered = 0, overlapped = 0;
    Table table = {.arena = arena, .columns = 2};
    table_add_row(&table, "bytes", "stages of the layout's range");
    EACH (const VkPushConstantRange, range, layout->push_ranges, layout->push_range_count) {
        ByteRange its = range_bytes(range);
        if (its.start <= bytes.start && bytes.end <= its.end) covered |= range->stageFlags;
        if (its.start < bytes.end && bytes.start < its.end) overlapped |= range->stageFlags;
        if (range - layout->push_ranges < LISTED_RANGE_LIMIT)
            table_add_row(&table, spell_bytes(arena, its), stage_names(arena, range->stageFlags));
    }
    Fault fault = {.opening = arena_printf(arena, "bytes %s are pushed for %s, but ",
                                           spell_bytes(arena, bytes), stage_names(arena, push.stageFlags)),
                   .detail = layout->push_range_count ? table_render(&table) : NULL};
    if (push.stageFlags & ~covered) {
        fault.rule = &rule_push_outside_ranges;
        fault.help = "push only bytes and stages that a range of the layout has";
        report_fault(match, &fault, "no range of the layout has them all for %s",
                     stage_names(arena, push.stageFlags & ~covered));
    } else {
        fault.rule = &rule_push_stages_incomplete;
        fault.help = "give stageFlags every stage of the ranges that the bytes lie in";
        report_fault(match, &fault, "the layout has some of them for %s too",
                     stage_names(arena, overlapped & ~push.stageFlags));
    }
}
