// What has been written to a descriptor set.
#pragma once

#include "interface_match/draw/resource.h"
#include "interface_match/layout/layout.h"

// Zero is one that was never written.
typedef struct Descriptor {
    const Resource *resource; // the view or buffer
    union {
        const Resource *sampler;
        struct {
            uint32_t range; // UINT32_MAX stands for that or more
            uint32_t slack; // how far a dynamic offset may move the range; saturated
        };
    };
    uint32_t generation; // of `resource` when it was written
    uint16_t sampler_generation;
    uint8_t type; // see descriptor_type_code
    bool is_whole_size;
} Descriptor;

_Static_assert(sizeof(Descriptor) <= 24, "bindless sets have millions of descriptors");

// From 1 to 12. The types that extensions add are not told apart.
static inline uint8_t descriptor_type_code(VkDescriptorType type) {
    return (uint8_t)(MIN((uint32_t)type, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1) + 1);
}

struct ImmutableSampler {
    const Resource *sampler;
    uint16_t generation;
};

enum { VERDICT_COUNT = 4 };

typedef struct DescriptorSet {
    // Keys of the needs that it has met since it was last written. Any recording thread may add one.
    atomic_uint_least64_t verdicts[VERDICT_COUNT];
    const SetLayout *layout;
    Descriptor *descriptors;   // see LayoutBinding.first_descriptor
    uint32_t descriptor_count; // fewer than the layout's if its last binding has a variable count
    uint32_t last_binding_count;
    // Bit n is set once a binding whose place in the layout is n, modulo 32, has been written.
    atomic_uint written_bindings;
    // After an update that could not be followed, its contents are not judged.
    atomic_bool is_in_doubt;
} DescriptorSet;

// `variable_count` is used if the layout has a binding that takes one.
uint32_t descriptors_to_allocate(const SetLayout *layout, uint32_t variable_count);
// `descriptors` has room for that many.
void start_descriptor_set(DescriptorSet *set, const SetLayout *layout, uint32_t variable_count,
                          Descriptor *descriptors);

// NULL if the layout has none.
static inline const LayoutBinding *variable_count_binding(const SetLayout *layout) {
    const LayoutBinding *last = layout->binding_count ? &layout->bindings[layout->binding_count - 1] : NULL;
    return last && last->flags & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT ? last : NULL;
}

// Of a binding of the set's own layout; bytes for an inline uniform block.
static inline uint32_t allocated_count(const DescriptorSet *set, const LayoutBinding *binding) {
    return binding == &set->layout->bindings[set->layout->binding_count - 1] ? set->last_binding_count
                                                                             : binding->count;
}

static inline uint32_t binding_bit(const SetLayout *layout, const LayoutBinding *binding) {
    return 1U << (binding - layout->bindings) % 32;
}

// Call it for each binding that an update writes to.
static inline void note_update(DescriptorSet *set, const LayoutBinding *binding) {
    uint32_t bit = binding_bit(set->layout, binding);
    if (!(atomic_load_explicit(&set->written_bindings, memory_order_relaxed) & bit))
        atomic_fetch_or_explicit(&set->written_bindings, bit, memory_order_relaxed);
    for (uint32_t i = 0; i < VERDICT_COUNT; i++)
        atomic_store_explicit(&set->verdicts[i], 0, memory_order_relaxed);
}
