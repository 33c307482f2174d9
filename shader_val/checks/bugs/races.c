// Two invocations that use one location of shared memory between the same two barriers, where one stores.
// Vulkan, "Memory Model", "Data Race".
#include "shader_val/checks/bugs/search.h"

#include <inttypes.h>

// Of the accesses to one location, so many are kept, and two of each instruction.
enum { MOST_ACCESSES = 12, MOST_SHOWN_INDEXES = 3 };

static bool do_actions_race(const Site *a, const Site *b, uint32_t a_site, uint32_t b_site) {
    if (a->action == ACTION_STORE || b->action == ACTION_STORE) return true;
    // A look at the value before an atomic, to spare that, does no harm.
    return a->action != b->action && (a->action == ACTION_ATOMIC ? a_site < b_site : b_site < a_site);
}

bool accesses_collide(const Search *search, const SharedAccess *a, const SharedAccess *b) {
    const Site *first = &search->code.sites[a->site], *second = &search->code.sites[b->site];
    if (a->invocation == b->invocation || !(first->parts & second->parts) || first->place != second->place ||
        !do_actions_race(first, second, a->site, b->site))
        return false;
    uint32_t subgroup_size = search->run.circumstances.subgroup_size;
    if (a->invocation / subgroup_size == b->invocation / subgroup_size &&
        a->subgroup_interval != b->subgroup_interval)
        return false;
    if (first->action == ACTION_STORE && second->action == ACTION_STORE) {
        bool differ = a->witness && b->witness && a->witness != b->witness &&
                      (a->site == b->site || (a->is_exact && b->is_exact));
        // A test that varies may let only one invocation pass, or keep the two apart.
        uint32_t ways = a->reach_flags | b->reach_flags;
        if (!differ || a->reach_flags & b->reach_flags & REACH_BY_DATA ||
            (a->context != b->context && ways & REACH_BY_ID))
            return false;
    }
    return are_nested(&search->run, a->context, b->context);
}

// Such as "`tile[1][5]`".
static const char *location_name(Search *search, uint32_t site, const Value *key) {
    const char *name = site_text(search, site)->name;
    uint32_t count = search->code.sites[site].index_count;
    if (!count) return name;
    if (!key) return arena_printf(search->arena, "an element of %s, which data chooses,", name);
    if (key->symbol || count > MOST_SHOWN_INDEXES)
        return arena_printf(search->arena, "one element of %s", name);
    Text indexes = {.arena = search->arena};
    for (uint32_t left = count; left; left--) {
        uint64_t index = key->bits >> (left - 1) * KEY_INDEX_BITS;
        text_printf(&indexes, "[%" PRIu64 "]", left == count ? index : index & ((1U << KEY_INDEX_BITS) - 1));
    }
    return arena_printf(search->arena, "element %s of %s", text_string(&indexes), name);
}

static const char *verb_of(const Site *site) {
    return site->action == ACTION_STORE  ? "stores"
           : site->action == ACTION_LOAD ? "reads"
                                         : "atomically changes";
}

void report_race(Search *search, SharedAccess first, SharedAccess second, const Value *key,
                 uint32_t barrier) {
    const Site *sites = search->code.sites;
    if (first.site > second.site) {
        SharedAccess later = first;
        first = second;
        second = later;
    }
    // One barrier mends all that collide in an interval. Note each cause, so that no `&&` skips one.
    bool is_new = is_new_cause(search, &rule_shared_memory_race, sites[first.site].subject, barrier);
    is_new &=
        is_new_cause(search, &rule_shared_memory_race, sites[first.site].offset, sites[second.site].offset);
    if (!is_new) return;
    const char *location = location_name(search, second.site, key),
               *one = invocation_name(search, first.invocation),
               *other = invocation_name(search, second.invocation);
    bool both_store = sites[first.site].action == ACTION_STORE && sites[second.site].action == ACTION_STORE;
    bool is_next_round = first.rounds != second.rounds && first.follows_barrier;
    uint32_t language = search->code.source_language;
    Table table = start_evidence(search);
    add_evidence(search, &table, first.site, "%s %s it", one, verb_of(&sites[first.site]));
    add_evidence(search, &table, second.site, "%s %s it", other, verb_of(&sites[second.site]));
    Bug bug = {
        .rule = &rule_shared_memory_race,
        .detail = table_render(&table),
        .help =
            both_store && first.site == second.site
                ? in_language(language,
                              "let one invocation store it, give each its own slot, or use an atomic such as "
                              "atomicAdd",
                              "let one thread store it, give each its own slot, or use an atomic such as "
                              "InterlockedAdd")
            : is_next_round
                ? in_language(
                      language,
                      "each round of the loop needs barrier() after its reads as well as after its stores",
                      "each round of the loop needs GroupMemoryBarrierWithGroupSync() after its reads as "
                      "well as after its stores")
                : in_language(language,
                              "put barrier() between them; a memory barrier makes no invocation wait",
                              "put GroupMemoryBarrierWithGroupSync() between them; a barrier without "
                              "the sync makes no invocation wait")};
    if (both_store)
        add_bug(search, bug, second.site, "%s and %s store different values to %s, with no barrier between%s",
                one, other, location, subgroup_clause(search));
    else
        add_bug(search, bug, second.site, "%s %s %s and %s %s it, with no barrier between%s", one,
                verb_of(&sites[first.site]), location, other, verb_of(&sites[second.site]),
                subgroup_clause(search));
}

// If each stores the slot after its neighbour's, the distance of a read tells whose slot that is.
static void note_hint(Search *search, const Site *site, const Value *key, uint32_t interval) {
    const uint32_t *size = search->run.size;
    uint32_t position =
        (uint32_t)((key->bits >> KEY_INDEX_BITS) * size[0] + key->bits % (1U << KEY_INDEX_BITS));
    LatestStore *store = &search->latest_store;
    if (site->action == ACTION_STORE)
        *store = (LatestStore){.place = site->place, .interval = interval, .position = position};
    else if (!search->hint && store->place == site->place && store->interval == interval)
        search->hint = (position - store->position) % (size[0] * size[1] * size[2]);
}

void observe_shared(Search *search, const Term *event, const Reach *reach) {
    static const Value no_index;
    const Run *run = &search->run;
    const Value *key = event->operands[0] ? operand_value(run, event, 0) : &no_index,
                *witness = operand_value(run, event, 1);
    if (key->flags & IS_VAGUE || !run->size[0]) return;
    const Site *site = &search->code.sites[event->detail];
    bool has_witness =
        witness->symbol != run->values[0].symbol && !(witness->flags & IS_UNDEFINED) &&
        (!(witness->flags & IS_VAGUE) || search->code.terms[event->operands[1]].kind != TERM_FOLD);
    SharedAccess access = {.site = event->detail,
                           .invocation = run->invocation,
                           .context = reach->context,
                           .subgroup_interval = reach->subgroup_interval,
                           .rounds = run->rounds,
                           .witness = has_witness ? hash_value(witness) : 0,
                           .is_same_for_all = site->action == ACTION_STORE && !(key->flags & MAY_VARY) &&
                                              (!has_witness || !(witness->flags & MAY_VARY)),
                           .is_exact = !(witness->flags & IS_VAGUE),
                           .follows_barrier = reach->barrier != 0,
                           .reach_flags = reach->flags};
    if (!run->invocation && !key->symbol) note_hint(search, site, key, reach->interval);
    if (site->index_count && search->has_gathers) observe_gather(search, event, &access, reach);
    uint64_t location = pair_key(mix_words(key->bits, pair_key(key->symbol, site->place)),
                                 reach->interval ^ (uint32_t)key->bits << 1);
    uint32_t *latest = word_map_at(search->arena, &search->latest_accesses, location), count = 0, alike = 0;
    // Where all store one value, each reads what it has stored itself.
    for (uint32_t at = *latest; at && site->action == ACTION_LOAD; at = search->shared.items[at - 1].next) {
        const SharedAccess *own = &search->shared.items[at - 1];
        if (own->invocation != access.invocation) break;
        const Site *store = &search->code.sites[own->site];
        if (store->action == ACTION_STORE && own->is_same_for_all && !(site->parts & ~store->parts) &&
            lies_within(run, access.context, own->context))
            return;
    }
    for (uint32_t at = access.next = *latest; at; at = search->shared.items[at - 1].next, count++) {
        const SharedAccess *other = &search->shared.items[at - 1];
        if (other->site == access.site) alike += other->invocation == access.invocation ? 2 : 1;
        if (!accesses_collide(search, other, &access)) continue;
        report_race(search, *other, access, key, reach->barrier);
        return;
    }
    if ((alike >= 2 && !access.is_same_for_all) || (count >= MOST_ACCESSES && site->action == ACTION_LOAD) ||
        count >= 2 * MOST_ACCESSES)
        return;
    ARRAY_PUSH(search->arena, search->shared, access);
    *latest = search->shared.count;
}
