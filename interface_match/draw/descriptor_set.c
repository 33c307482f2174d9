#include "interface_match/draw/descriptor_set.h"

uint32_t descriptors_to_allocate(const SetLayout *layout, uint32_t variable_count) {
    const LayoutBinding *last = variable_count_binding(layout);
    if (!last) return layout->descriptor_count;
    return saturate((uint64_t)last->first_descriptor + MIN(variable_count, descriptors_in(last)));
}

static void set_immutable_samplers(DescriptorSet *set, const LayoutBinding *binding) {
    Descriptor *descriptor = set->descriptors + binding->first_descriptor;
    EACH (const ImmutableSampler, given, binding->immutable_samplers, allocated_count(set, binding))
        *descriptor++ = (Descriptor){.sampler = given->sampler,
                                     .sampler_generation = given->generation,
                                     .type = descriptor_type_code(binding->type)};
    note_update(set, binding);
}

void start_descriptor_set(DescriptorSet *set, const SetLayout *layout, uint32_t variable_count,
                          Descriptor *descriptors) {
    uint32_t last_count = layout->binding_count ? layout->bindings[layout->binding_count - 1].count : 0;
    *set = (DescriptorSet){
        .layout = layout,
        .descriptors = descriptors,
        .descriptor_count = descriptors_to_allocate(layout, variable_count),
        .last_binding_count = variable_count_binding(layout) ? MIN(variable_count, last_count) : last_count,
        // There, one binding number can stand for several bindings.
        .is_in_doubt = (layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PER_STAGE_BIT_NV) != 0};
    memset(descriptors, 0, set->descriptor_count * sizeof *descriptors);
    EACH (const LayoutBinding, binding, layout->bindings,
          layout->has_immutable_samplers ? layout->binding_count : 0)
        if (binding->immutable_samplers) set_immutable_samplers(set, binding);
}
