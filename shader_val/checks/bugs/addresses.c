// Two accesses from one base address, so far apart that both cannot have the alignment that they state.
// Vulkan, "Physical Storage Buffer Access".
#include "shader_val/checks/bugs/search.h"

#include <inttypes.h>

// Of the accesses from one base, so many are kept.
enum { MOST_ACCESSES = 8 };

static void report_misalignment(Search *search, const AddressAccess *first, const AddressAccess *second,
                                uint32_t alignment) {
    const Site *site = &search->code.sites[second->site];
    if (!is_new_cause(search, &rule_address_misaligned, site->subject, 0)) return;
    const SiteText *text = site_text(search, second->site);
    int64_t distance = (int64_t)(second->offset - first->offset);
    const char *other = first->workgroup != second->workgroup ? "the next workgroup"
                        : first->invocation != second->invocation
                            ? invocation_name(search, second->invocation)
                        : first->site == second->site ? "a later round of the loop"
                                                      : "it also";
    Table table = start_evidence(search);
    add_evidence(search, &table, first->site, "%s uses some address, with alignment %u",
                 invocation_name(search, first->invocation), search->code.sites[first->site].alignment);
    add_evidence(search, &table, second->site, "%s uses that address %+" PRId64 ", with alignment %u", other,
                 distance, site->alignment);
    uint64_t apart = distance < 0 ? 0 - (uint64_t)distance : (uint64_t)distance;
    Bug bug = {.rule = &rule_address_misaligned,
               .detail = table_render(&table),
               .help = arena_printf(
                   search->arena,
                   "state the alignment that holds, %s %" PRIu64 ", or step by multiples of %u",
                   in_language(search->code.source_language, "with buffer_reference_align =", "which is"),
                   apart & (0 - apart), alignment)};
    add_bug(search, bug, second->site,
            "accesses through %s%s%s claim an alignment of %u, but two of them lie %" PRIu64 " byte%s apart",
            text->aside ? arena_printf(search->arena, "%s, a pointer", text->aside) : "a pointer",
            text->name ? " to " : "",
            text->name ? arena_printf(search->arena, "%s%s", text->name, text->aside ? "," : "") : "",
            alignment, apart, plural(apart));
}

void observe_address(Search *search, const Term *event, const Reach *reach) {
    const Run *run = &search->run;
    const Value *address = operand_value(run, event, 0);
    if (address->flags & IS_VAGUE) return;
    AddressAccess access = {.site = event->detail,
                            .invocation = run->invocation,
                            .workgroup = run->workgroup,
                            .context = reach->context,
                            .is_guarded = reach->flags & REACH_GUARDED,
                            .offset = address->bits};
    uint32_t alignment = search->code.sites[event->detail].alignment, count = 0;
    uint32_t *latest = word_map_at(search->arena, &search->latest_addresses, pair_key(1, address->symbol));
    for (uint32_t at = access.next = *latest; at; at = search->addresses.items[at - 1].next, count++) {
        const AddressAccess *other = &search->addresses.items[at - 1];
        uint32_t other_alignment = search->code.sites[other->site].alignment,
                 common = MIN(alignment, other_alignment);
        // A branch may test the alignment, so both must lie in the same, unless it is about floats.
        if (other->context != access.context &&
            (other->is_guarded || access.is_guarded || !are_nested(run, other->context, access.context)))
            continue;
        if ((access.offset - other->offset) % common) {
            report_misalignment(search, other, &access, common);
            return;
        }
        if (other_alignment >= alignment) return;
    }
    if (count >= MOST_ACCESSES) return;
    ARRAY_PUSH(search->arena, search->addresses, access);
    *latest = search->addresses.count;
}
