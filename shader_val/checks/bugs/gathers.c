// A read or an atomic at an index that comes from data, in the interval in which the invocations fill the
// array. Whatever the index is, some invocation has just stored that element.
#include "shader_val/checks/bugs/search.h"

static Filling *filling_of(Search *search, const Site *site, uint32_t interval) {
    uint32_t *index = word_map_at(search->arena, &search->filling_indexes, pair_key(site->place, interval));
    if (!*index) {
        ARRAY_PUSH(search->arena, search->fillings, (Filling){0});
        *index = search->fillings.count;
    }
    return &search->fillings.items[*index - 1];
}

static void note_store(Search *search, const Term *event, const SharedAccess *access, uint32_t interval) {
    const Site *site = &search->code.sites[event->detail];
    const Value *key = operand_value(&search->run, event, 0), *length = operand_value(&search->run, event, 2);
    uint32_t *was_stored =
        access->invocation ? NULL : word_map_at(search->arena, &search->stored_places, site->place);
    bool is_first = was_stored && !(*was_stored)++;
    if (key->symbol || !(key->flags & FROM_ID)) return;
    Filling *filling = filling_of(search, site, interval);
    // Elements that are not stored when the array is first filled hold nothing that could be read.
    filling->is_whole |= is_first || (!length->symbol && key->bits + 1 == length->bits);
    if (!key->bits) filling->first = *access;
    filling->has_other |= key->bits != 0;
}

void observe_gather(Search *search, const Term *event, const SharedAccess *access, const Reach *reach) {
    const Site *site = &search->code.sites[event->detail];
    const Value *key = operand_value(&search->run, event, 0);
    if (site->action == ACTION_STORE) {
        note_store(search, event, access, reach->interval);
    } else if (key->symbol && !(key->flags & (FROM_ID | IS_VAGUE))) {
        Filling *filling = filling_of(search, site, reach->interval);
        if (filling->gather.site && (filling->gather.invocation || !access->invocation)) return;
        filling->gather = *access;
        filling->barrier = reach->barrier;
    }
}

void judge_gathers(Search *search) {
    ARRAY_EACH (const Filling, filling, search->fillings)
        if (filling->is_whole && filling->has_other && filling->first.site && filling->gather.site &&
            accesses_collide(search, &filling->first, &filling->gather))
            report_race(search, filling->first, filling->gather, NULL, filling->barrier);
}
