#include "interface_match/draw/addresses.h"

#include "draw_rules.h"
#include "interface_match/draw/wording.h"
#include "interface_match/fault.h"

#include <inttypes.h>

uint64_t pointer_behind(const AddressNeed *need, const Invocation *invocation, uint64_t base) {
    const Term *terms = need->stage->entry->resource_accesses->terms;
    Formula pointer = {.term = need->base.term};
    // Indexes are added on the right.
    while (terms[pointer.term].opcode == SpvOpIAdd) pointer.term = terms[pointer.term].operands[0];
    uint64_t value;
    bool is_pushed = terms[pointer.term].opcode == SpvOpLoad &&
                     evaluate_formula(&pointer, need->stage, invocation, &value);
    return is_pushed ? value : base;
}

static void report_outside(const Match *match, const AddressFault *fault, Fault site) {
    Arena *arena = match->arena;
    const ResourceAccess *access = fault->need->access;
    const char *buffer = describe_object(arena, "buffer", fault->buffer_name);
    // An index that only the GPU knows might lead back into a buffer, though hardly into a destroyed one.
    bool is_sure = !(access->usage & USAGE_OPEN_INDEX) || fault->is_destroyed;
    site.rule = is_sure ? &rule_address_outside_buffers : &rule_address_base_outside_buffers;
    if (fault->is_destroyed) {
        site.help = "push the new address whenever a buffer is replaced";
        report_fault(match, &site, ", but %s there has been destroyed", buffer);
    } else if (fault->buffer_size) {
        uint64_t offset = fault->base - fault->buffer_address;
        site.help = "use a lower offset or index, or a larger buffer";
        report_fault(match, &site,
                     ", and so reaches bytes %" PRIu64 " to %" PRIu64 " of %s, which has %" PRIu64,
                     offset + access->start, offset + access->end - 1, buffer, fault->buffer_size);
    } else {
        site.help =
            "push what vkGetBufferDeviceAddress returns, at the offset that the shader's block gives it";
        report_fault(match, &site, ", but no live buffer is there");
    }
}

void report_address_fault(const Match *match, const AddressFault *fault) {
    Arena *arena = match->arena;
    const AddressNeed *need = fault->need;
    const ResourceAccess *access = need->access;
    const char *address = fault->misfit == ADDRESS_IS_NULL
                              ? "a null address"
                              : arena_printf(arena, "the address 0x%" PRIx64, fault->base);
    Fault site = {.stage = need->stage,
                  .origin = access->origin,
                  .opening =
                      arena_printf(arena, "the %s stage %s through %s%s", stage_name(need->stage->kind),
                                   access->usage & USAGE_READS ? "reads" : "writes", address,
                                   describe_formula(arena, &need->base, need->stage))};
    if (fault->misfit == ADDRESS_IS_NULL) {
        site.rule = &rule_address_null;
        site.help = "push the buffer's address, or test for null before the access";
        report_fault(match, &site, "%s", "");
    } else if (fault->misfit == ADDRESS_IS_MISALIGNED) {
        site.rule = &rule_pushed_address_misaligned;
        site.help = "align the data in its buffer, or declare a smaller alignment for the reference";
        report_fault(match, &site, ", but declares the access at offset %u to be aligned to %u bytes",
                     access->aligned_at, 1U << access->alignment_log2);
    } else {
        report_outside(match, fault, site);
    }
}
