// One descriptor against one need: a few comparisons, and words only when they fail.
#pragma once

#include "interface_match/draw/descriptor_set.h"
#include "interface_match/draw/needs.h"

// The TRAIT_ bits that are lacking, and these.
typedef uint64_t Misfits;
#define MISFIT_PAST_COUNT ((Misfits)1 << 32)
#define MISFIT_UNWRITTEN ((Misfits)1 << 33)
#define MISFIT_TYPE ((Misfits)1 << 34)
#define MISFIT_DESTROYED ((Misfits)1 << 35)
#define MISFIT_PARENT_DESTROYED ((Misfits)1 << 36)
#define MISFIT_SAMPLER_DESTROYED ((Misfits)1 << 37)
#define MISFIT_RANGE ((Misfits)1 << 38)
#define MISFIT_PACKED ((Misfits)1 << 39)
#define MISFIT_FORMAT ((Misfits)1 << 40)
#define MISFITS_OF_VALIDITY                                                                                  \
    (MISFIT_UNWRITTEN | MISFIT_TYPE | MISFIT_DESTROYED | MISFIT_PARENT_DESTROYED | MISFIT_SAMPLER_DESTROYED)

// A need with the values of one draw.
typedef struct DescriptorUse {
    const DescriptorNeed *need;
    uint32_t element;          // saturated
    uint32_t bytes;            // saturated
    uint32_t asked_by_sampler; // what a separate sampler asks of the view
} DescriptorUse;

static inline DescriptorUse use_of_need(const DescriptorNeed *need, uint64_t element, uint64_t offset) {
    // An offset may be negative.
    uint64_t end = offset + need->bytes;
    return (DescriptorUse){
        .need = need, .element = saturate(element), .bytes = !end && offset ? UINT32_MAX : saturate(end)};
}

// NULL if it is past the set's descriptors.
static inline const Descriptor *descriptor_at(const DescriptorSet *set, const DescriptorNeed *need,
                                              uint32_t element) {
    uint64_t index = (uint64_t)need->first + element;
    return element < need->count && index < set->descriptor_count ? &set->descriptors[index] : NULL;
}

static inline bool has_live_sampler(const Descriptor *descriptor) {
    return (uint16_t)generation_of(descriptor->sampler) == descriptor->sampler_generation;
}

// What the sampler of this element asks of a view; nothing if it has a fault of its own.
static inline uint32_t asked_by_sampler(const DescriptorSet *set, const DescriptorNeed *need,
                                        uint32_t element) {
    const Descriptor *descriptor = descriptor_at(set, need, element);
    if (!descriptor || !(need->types >> descriptor->type & 1) || !descriptor->sampler) return 0;
    return has_live_sampler(descriptor) ? descriptor->sampler->facts.asks_of_view : 0;
}

// The set's layout is defined like that of the need's program.
static ALWAYS_INLINE Misfits judge_descriptor(const DescriptorSet *set, DescriptorUse use) {
    const DescriptorNeed *need = use.need;
    if (UNLIKELY(need->flags & NEED_ANY_ELEMENT)) {
        uint32_t bit = binding_bit(need->needs->program->layout->sets[need->set], need->binding);
        bool is_written = atomic_load_explicit(&set->written_bindings, memory_order_relaxed) & bit;
        return is_written || need->first >= set->descriptor_count ? 0 : MISFIT_UNWRITTEN;
    }
    const Descriptor *descriptor = descriptor_at(set, need, use.element);
    if (UNLIKELY(!descriptor)) return MISFIT_PAST_COUNT;
    if (UNLIKELY(!(need->types >> descriptor->type & 1)))
        return descriptor->type ? MISFIT_TYPE : MISFIT_UNWRITTEN;
    uint32_t wanted = need->traits | use.asked_by_sampler, traits = 0;
    Misfits misfits = 0;
    if (need->flags & NEED_RESOURCE) {
        const Resource *resource = descriptor->resource;
        if (UNLIKELY(!resource)) return MISFIT_UNWRITTEN;
        if (UNLIKELY(generation_of(resource) != descriptor->generation)) return MISFIT_DESTROYED;
        if (UNLIKELY(resource->parent && generation_of(resource->parent) != resource->parent_generation))
            return MISFIT_PARENT_DESTROYED;
        traits = resource->facts.traits & TRAITS_OF_VIEWS;
        if (UNLIKELY(use.bytes > descriptor->range) && use.bytes) misfits |= MISFIT_RANGE;
        if (UNLIKELY(need->packed_bytes) && need->packed_bytes == descriptor->range) misfits |= MISFIT_PACKED;
        if (UNLIKELY(need->image_format) && need->image_format != resource->facts.image_format &&
            resource->facts.image_format != ANY_IMAGE_FORMAT)
            misfits |= MISFIT_FORMAT;
    }
    if (need->flags & NEED_SAMPLER) {
        if (UNLIKELY(!descriptor->sampler)) return MISFIT_UNWRITTEN;
        if (UNLIKELY(!has_live_sampler(descriptor))) return MISFIT_SAMPLER_DESTROYED;
        traits |= descriptor->sampler->facts.traits & TRAITS_OF_SAMPLERS;
        if (need->flags & NEED_SAMPLES && !need->sampler) wanted |= descriptor->sampler->facts.asks_of_view;
    }
    return misfits | (wanted & ~traits);
}

// Those that are faults if the access runs so certainly.
Misfits misfits_that_count(const DescriptorNeed *need, Misfits misfits, Certainty certainty);

typedef struct DescriptorFault {
    DescriptorUse use;
    const DescriptorSet *set;
    Misfits misfits;
    Certainty certainty;
    // Debug names; NULL where there is none.
    const char *set_name, *resource_name, *parent_name, *sampler_name;
} DescriptorFault;

// The same for a fault that recurs, in whichever set and object.
uint64_t descriptor_fault_key(const DescriptorFault *fault);
void report_descriptor_fault(const Match *match, const DescriptorFault *fault);
