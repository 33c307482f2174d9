// An access at an index that comes from data, in an interval in which the invocations go over the whole
// array. Whatever the index is, some invocation has just stored or read that element.
#include "shader_val/checks/bugs/search.h"

static Filling *filling_of(Search *search, const Site *site, uint32_t interval) {
    uint32_t *index = word_map_at(search->arena, &search->filling_indexes, pair_key(site->place, interval));
    if (!*index) {
        ARRAY_PUSH(search->arena, search->fillings, (Filling){0});
        *index = search->fillings.count;
    }
    return &search->fillings.items[*index - 1];
}

static void note_sweep(Search *search, const Term *event, const SharedAccess *access, uint32_t interval) {
    const Site *site = &search->code.sites[event->detail];
    const Value *key = operand_value(&search->run, event, 0), *length = operand_value(&search->run, event, 2);
    bool stores = site->action == ACTION_STORE;
    bool is_first = stores && !access->invocation &&
                    !(*word_map_at(search->arena, &search->stored_places, site->place))++;
    if (key->symbol || !(key->flags & FROM_ID)) return;
    Filling *filling = filling_of(search, site, interval);
    Sweep *sweep = stores ? &filling->stores : &filling->loads;
    // Elements that are not stored when the array is first filled hold nothing that could be read.
    sweep->is_whole |= is_first || (!length->symbol && key->bits + 1 == length->bits);
    if (!key->bits) sweep->first = *access;
    sweep->has_other |= key->bits != 0;
}

// A count in an array that has no more elements than there are invocations, as in a histogram.
static bool must_share_counts(const Search *search, const Term *event) {
    const Run *run = &search->run;
    const Value *length = operand_value(run, event, 2);
    return search->code.sites[event->detail].is_count && operand_value(run, event, 0)->flags & FROM_DATA &&
           !length->symbol && length->bits <= (uint64_t)run->size[0] * run->size[1] * run->size[2];
}

static void report_lost_count(Search *search, const SharedAccess *first, const SharedAccess *second,
                              uint32_t barrier) {
    if (!is_new_cause(search, &rule_shared_memory_race, search->code.sites[first->site].subject, barrier))
        return;
    const char *one = invocation_name(search, first->invocation),
               *other = invocation_name(search, second->invocation);
    Table table = start_evidence(search);
    add_evidence(search, &table, first->site, "%s reads the element, adds to it and stores it", one);
    add_evidence(search, &table, second->site, "%s does the same, if its data chooses that element too",
                 other);
    add_bug(search,
            (Bug){.rule = &rule_shared_memory_race,
                  .detail = table_render(&table),
                  .help = in_language(search->code.source_language, "count with atomicAdd",
                                      "count with InterlockedAdd")},
            second->site, "%s and %s count in elements of %s, which data chooses, without an atomic", one,
            other, site_text(search, second->site)->name);
}

// The sweeps start with the first invocation, so any other is better.
static void keep_other_than_first(SharedAccess *kept, const SharedAccess *access) {
    if (!kept->site || !kept->invocation) *kept = *access;
}

void observe_gather(Search *search, const Term *event, const SharedAccess *access, const Reach *reach) {
    const Site *site = &search->code.sites[event->detail];
    const Value *key = operand_value(&search->run, event, 0);
    if (site->action != ACTION_ATOMIC) note_sweep(search, event, access, reach->interval);
    // A test of the id may leave each invocation its own element.
    if (!key->symbol || key->flags & (FROM_ID | IS_VAGUE) || reach->flags & REACH_SINGLED_OUT) return;
    Filling *filling = filling_of(search, site, reach->interval);
    const SharedAccess *other = &filling->scatter;
    if (other->site == access->site && other->invocation != access->invocation &&
        other->context == access->context && other->subgroup_interval == access->subgroup_interval &&
        other->rounds == access->rounds && must_share_counts(search, event))
        report_lost_count(search, other, access, reach->barrier);
    if (site->action != ACTION_STORE) keep_other_than_first(&filling->gather, access);
    if (site->action != ACTION_LOAD) keep_other_than_first(&filling->scatter, access);
    filling->barrier = reach->barrier;
}

static void judge_sweep(Search *search, const Sweep *sweep, const SharedAccess *access, uint32_t barrier) {
    if (sweep->is_whole && sweep->has_other && sweep->first.site && access->site &&
        accesses_collide(search, &sweep->first, access))
        report_race(search, sweep->first, *access, NULL, barrier);
}

void judge_gathers(Search *search) {
    ARRAY_EACH (const Filling, filling, search->fillings) {
        judge_sweep(search, &filling->stores, &filling->gather, filling->barrier);
        judge_sweep(search, &filling->loads, &filling->scatter, filling->barrier);
    }
}
