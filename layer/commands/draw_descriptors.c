// The descriptors that a draw uses.
#include "layer/commands/draw.h"
#include "layer/descriptors/resources.h"
#include "layer/descriptors/sets.h"
#include "layer/heap_array.h"

static void say_descriptor_is_unfit(Check *check, const void *context) {
    DescriptorFault fault = *(const DescriptorFault *)context;
    const DescriptorNeed *need = fault.use.need;
    fault.set_name = mention_set(check, fault.set);
    const Descriptor *descriptor = descriptor_at(fault.set, need, fault.use.element);
    if (!(fault.misfits & (MISFIT_PAST_COUNT | MISFIT_UNWRITTEN | MISFIT_TYPE))) {
        const Resource *resource = descriptor->resource;
        if (need->flags & NEED_RESOURCE)
            fault.resource_name = mention_resource(check, resource, descriptor->generation);
        if (fault.misfits & MISFIT_PARENT_DESTROYED)
            fault.parent_name = mention_resource(check, resource->parent, resource->parent_generation);
        if (need->flags & NEED_SAMPLER && descriptor->sampler)
            fault.sampler_name = mention_resource(check, descriptor->sampler, descriptor->sampler_generation);
    }
    report_descriptor_fault(&check->match, &fault);
}

void report_descriptor(Call *call, uint64_t programs, DescriptorFault fault) {
    fault.misfits = misfits_that_count(fault.use.need, fault.misfits, fault.certainty);
    if (!fault.misfits || atomic_load_explicit(&fault.set->is_in_doubt, memory_order_relaxed)) return;
    uint64_t cause = descriptor_fault_key(&fault);
    if (!is_first_in_call(call, cause)) return;
    uint64_t shaders = fault.misfits & MISFITS_OF_VALIDITY ? programs : fault.use.need->needs->key;
    judge_call(call, key_with_value(cause + shaders + 1, fault.certainty == SURELY_RUNS) | 1,
               say_descriptor_is_unfit, &fault);
}

static NOINLINE void report_at_draw(Draw *draw, const DescriptorSet *set, DescriptorUse use,
                                    Misfits misfits) {
    const DescriptorNeed *need = use.need;
    // Even if it does not count now, it may with other push constants.
    draw->sets_stay_dirty |= 1U << need->set;
    report_descriptor(
        draw_call(draw), programs_key(draw->point),
        (DescriptorFault){.use = use,
                          .set = set,
                          .misfits = misfits,
                          .certainty = certainty_of_access(need->stage, need->access, &draw->invocation)});
}

void judge_set(Draw *draw, const DrawNeeds *needs, uint32_t number, uint64_t verdict) {
    DescriptorSet *set = draw->point->sets[number].set;
    const SetNeeds *all = &needs->sets[number];
    bool fits = true;
    EACH (const DescriptorNeed, need, all->items, all->count) {
        DescriptorUse use = use_of_need(need, need->element.constant, need->offset.constant);
        if (UNLIKELY(need->sampler))
            use.asked_by_sampler =
                asked_by_sampler(set, need->sampler, saturate(need->sampler->element.constant));
        Misfits misfits = judge_descriptor(set, use);
        if (LIKELY(!misfits)) continue;
        fits = false;
        report_at_draw(draw, set, use, misfits);
    }
    if (fits) atomic_store_explicit(verdict_slot(set, all), verdict, memory_order_relaxed);
}

// NULL unless the set is laid out as the need expects.
static const BoundSet *set_for(const Draw *draw, const DescriptorNeed *need) {
    const BoundSet *bound = &draw->point->sets[need->set];
    if (LIKELY(bound->key == need->needs->sets[need->set].compatible_key)) return bound;
    // A layout with independent sets is compatible under another key.
    bool fits = bound->set && !(draw->unfit_sets >> need->set & 1) &&
                bound->set->layout->key == need->needs->program->layout->set_keys[need->set].own;
    return fits ? bound : NULL;
}

static bool is_same_use(const LateUse *a, const LateUse *b) {
    return a->need == b->need && a->element == b->element && a->set_serial == b->set_serial &&
           a->bytes == b->bytes && a->asked_by_sampler == b->asked_by_sampler && a->certainty == b->certainty;
}

static void put_off(Draw *draw, const BoundSet *bound, DescriptorUse use) {
    CommandBuffer *commands = draw->commands;
    const DescriptorNeed *need = use.need;
    Certainty certainty = SURELY_RUNS;
    if (!need->is_sure || !draw->invocation.runs) {
        certainty = certainty_of_access(need->stage, need->access, &draw->invocation);
        // The next draw may be surer.
        if (need->access && need->access->runs != TERM_UNKNOWN) draw->sets_stay_dirty |= 1U << need->set;
        if (!misfits_that_count(need, UINT64_MAX, certainty)) return;
    }
    LateUse late = {.need = need,
                    .command = draw->command,
                    .set_handle = bound->handle,
                    .set_serial = bound->serial,
                    .element = use.element,
                    .bytes = use.bytes,
                    .asked_by_sampler = use.asked_by_sampler,
                    .label = commands->label,
                    .certainty = certainty};
    size_t hash = hash_of_handle((uintptr_t)need + ((uint64_t)bound->serial << 20) + use.element);
    uint32_t *recent = &commands->recent_late_uses[hash % RECENT_LATE_USE_COUNT];
    if (*recent < commands->late_uses.count && is_same_use(&commands->late_uses.items[*recent], &late))
        return;
    if (!HEAP_ARRAY_RESERVE(commands->late_uses, 1)) {
        lose_command_buffer(commands);
        return;
    }
    *recent = commands->late_uses.count++;
    commands->late_uses.items[*recent] = late;
}

static uint32_t asked_by_separate_sampler(const Draw *draw, const DescriptorNeed *sampler) {
    const BoundSet *bound = set_for(draw, sampler);
    uint64_t element;
    if (!bound || !evaluate_formula(&sampler->element, sampler->stage, &draw->invocation, &element)) return 0;
    return asked_by_sampler(bound->set, sampler, saturate(element));
}

void judge_varying_needs(Draw *draw, const DrawNeeds *needs, uint32_t dirty_sets, bool is_push_dirty) {
    EACH (const DescriptorNeed, need, needs->varying, needs->varying_count) {
        if (!(need->depends_on_sets & dirty_sets) && !(need->depends_on_push && is_push_dirty)) continue;
        const BoundSet *bound = set_for(draw, need);
        uint64_t element, offset;
        if (!bound || !evaluate_formula(&need->element, need->stage, &draw->invocation, &element) ||
            !evaluate_formula(&need->offset, need->stage, &draw->invocation, &offset))
            continue;
        DescriptorUse use = use_of_need(need, element, offset);
        if (need->sampler) use.asked_by_sampler = asked_by_separate_sampler(draw, need->sampler);
        // No later update can bring an index into range, and the driver is spared the draw.
        if (need->flags & NEED_AT_SUBMISSION && bound->source == SET_FROM_POOL &&
            (descriptor_at(bound->set, need, use.element) || need->flags & NEED_ANY_ELEMENT)) {
            put_off(draw, bound, use);
            continue;
        }
        Misfits misfits = judge_descriptor(bound->set, use);
        if (UNLIKELY(misfits)) report_at_draw(draw, bound->set, use, misfits);
    }
}
