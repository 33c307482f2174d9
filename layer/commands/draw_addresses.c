// The device addresses that a draw is sure to use.
#include "interface_match/draw/addresses.h"
#include "layer/commands/draw.h"
#include "layer/descriptors/addresses.h"

static void say_address_is_unfit(Check *check, const void *context) {
    AddressFault fault = *(const AddressFault *)context;
    if (fault.misfit == ADDRESS_IS_OUTSIDE) describe_nearest_buffer(check, &fault);
    report_address_fault(&check->match, &fault);
}

static NOINLINE void report_address(Draw *draw, const DrawNeeds *needs, const AddressNeed *need,
                                    uint64_t base, bool is_inside) {
    draw->stays_dirty |= DIRTY_PUSH;
    if (certainty_of_access(need->stage, need->access, &draw->invocation) != SURELY_RUNS) return;
    AddressFault fault = {
        .need = need, .base = base, .pointer = pointer_behind(need, &draw->invocation, base)};
    fault.misfit = is_inside ? ADDRESS_IS_MISALIGNED : fault.pointer ? ADDRESS_IS_OUTSIDE : ADDRESS_IS_NULL;
    if (fault.misfit == ADDRESS_IS_OUTSIDE &&
        atomic_load(&draw->commands->device->objects.has_lost_resources))
        return;
    // All the accesses through one pushed pointer have one cause.
    uint64_t cause =
        key_with_value(key_with_value(1, pushed_words_of(need->stage, &need->base)), fault.misfit);
    if (is_first_in_call(draw_call(draw), cause))
        judge_call(&draw->call, key_with_value(needs->key, cause + (uint64_t)(need - needs->addresses)),
                   say_address_is_unfit, &fault);
}

void judge_addresses(Draw *draw, const DrawNeeds *needs) {
    CommandBuffer *commands = draw->commands;
    EACH (const AddressNeed, need, needs->addresses, needs->address_count) {
        const ResourceAccess *access = need->access;
        uint64_t base;
        if (!evaluate_formula(&need->base, need->stage, &draw->invocation, &base)) continue;
        const TrackedResource **latest =
            &commands->latest_buffers[(need - needs->addresses) % LATEST_BUFFER_COUNT];
        bool is_inside =
            is_in_live_buffer(&commands->device->objects, latest, base + access->start, base + access->end);
        if (UNLIKELY(!is_inside || !is_aligned_for(access, base)))
            report_address(draw, needs, need, base, is_inside);
    }
}
