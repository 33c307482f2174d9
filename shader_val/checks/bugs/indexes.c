// Indexes that surely pass the end of an array, or of the descriptors that the layout gives it.
// SPIR-V, "Undefined Behavior"; Vulkan, "Shader Out-of-Bounds Memory Access".
#include "shader_val/checks/bugs/search.h"
#include "shader_val/module/fold.h"

#include <inttypes.h>

// An unknown branch may be there to keep this very index away, unless it tests floats, or is the same for all
// while the index is an invocation's own, or picks a mode with a whole loop over an array of fixed length.
static bool is_sure(const Run *run, const Term *event, const Value *index, const Value *length,
                    const Reach *reach) {
    uint32_t flags = index->flags | length->flags;
    for (uint32_t axis = 0; axis < 3; axis++)
        flags |= run->values[run->code->workgroup_size[axis]].flags & FROM_SPECIALIZATION;
    if (flags & FROM_PRESUMPTION || reach->flags & REACH_VARIES) return false;
    if (reach->flags & REACH_ASSUMED && flags & FROM_LOOP) return false;
    if (reach->flags & REACH_PRESUMED && flags & (FROM_LOOP | FROM_WORKGROUP)) return false;
    if (!reach->context) return true;
    bool is_in_whole_loop = run->rounds && reach->context == run->loop_context;
    if (!(reach->flags & REACH_GUARDED)) return !(flags & FROM_LOOP) || is_in_whole_loop;
    if (flags & (FROM_WORKGROUP | FROM_SPECIALIZATION)) return false;
    if (!(flags & FROM_LOOP)) return flags & FROM_ID;
    return is_in_whole_loop && event->operands[1] && !(reach->flags & REACH_BOUNDED);
}

static const char *help_for(const Search *search, const Term *event, uint32_t flags) {
    if (!event->operands[1]) return "raise the binding's descriptorCount, or keep the index below it";
    if (flags & FROM_SUBGROUP)
        return arena_printf(
            search->arena,
            "size the array for %s of %u, as by a specialization constant, or require a subgroup size",
            in_language(search->code.source_language, "subgroups", "waves"),
            search->run.circumstances.subgroup_size);
    if (flags & FROM_SPECIALIZATION)
        return "guard the access with the same specialization constant, or make the array longer";
    return "make the array longer, or test the index first";
}

void observe_index(Search *search, const Term *event, const Reach *reach) {
    const Run *run = &search->run;
    const Site *site = &search->code.sites[event->detail];
    const Value *index = operand_value(run, event, 0);
    Value length = *operand_value(run, event, 1);
    if (index->symbol) return;
    if (!event->operands[1]) {
        const PipelineFacts *facts = search->facts;
        uint32_t count =
            facts->layout ? facts->count_descriptors(facts->layout, site->set, site->binding) : ABSENT;
        if (count == ABSENT) return;
        length = (Value){.bits = count};
    }
    // A default length of 1 stands in for the one that each pipeline gives.
    if (length.flags & FROM_SPECIALIZATION && length.bits == 1 && !search->facts->values) return;
    if (length.symbol || index->bits < length.bits || !length.bits ||
        !is_sure(run, event, index, &length, reach) ||
        !is_new_cause(search, &rule_index_out_of_bounds, site->subject, 0))
        return;
    uint32_t flags = index->flags | length.flags;
    if (flags & FROM_LOOP && reach->flags & REACH_BY_SUBGROUP) flags |= FROM_SUBGROUP | FROM_ID;
    const char *name = site_text(search, event->detail)->name;
    const char *end =
        event->operands[1]
            ? arena_printf(search->arena, "which has %" PRIu64 " element%s%s", length.bits,
                           plural(length.bits),
                           !(length.flags & FROM_SPECIALIZATION) ? ""
                           : search->facts->specialized          ? " once it is specialized"
                                                                 : " with the default specialization")
            : arena_printf(search->arena,
                           "to which the layout gives %" PRIu64 " descriptor%s at set %u, binding %u",
                           length.bits, plural(length.bits), site->set, site->binding);
    add_bug(
        search, (Bug){.rule = &rule_index_out_of_bounds, .help = help_for(search, event, flags)},
        event->detail, "index %" PRId64 "%s%s%s lies outside %s, %s", sign_extend(index->bits, index->width),
        flags & FROM_ID ? " of " : "", flags & FROM_ID ? invocation_name(search, run->invocation) : "",
        flags & FROM_SUBGROUP ? arena_printf(search->arena, "%s,", subgroup_clause(search)) : "", name, end);
}
