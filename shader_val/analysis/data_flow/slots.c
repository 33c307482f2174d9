// What each scalar of an invocation's own variables holds, on each way through the code.
#include "shader_val/analysis/data_flow/lowering.h"

void set_slot(Lowering *l, uint32_t slot, uint32_t term) {
    Slot *state = &l->slots.items[slot];
    if (state->change >= l->first_open_change) {
        l->changes.items[state->change].term = term;
    } else {
        Change change = {.slot = slot,
                         .term = term,
                         .replaced = state->term,
                         .parent = l->version,
                         .depth = l->changes.items[l->version].depth + 1};
        l->version = state->change = l->changes.count;
        ARRAY_PUSH(l->m->arena, l->changes, change);
    }
    state->term = term;
    l->budget--;
}

static uint32_t common_version(Lowering *l, uint32_t a, uint32_t b) {
    const Change *changes = l->changes.items;
    for (; a != b; l->budget--) {
        if (changes[a].depth > changes[b].depth)
            a = changes[a].parent;
        else
            b = changes[b].parent;
    }
    return a;
}

// The slots of calls that have returned are gone.
static void put_back(Lowering *l, uint32_t slot, uint32_t term) {
    if (slot < l->slots.count) l->slots.items[slot].term = term;
}

void restore_slots(Lowering *l, uint32_t version) {
    l->first_open_change = l->changes.count;
    if (version == l->version) return;
    const Change *changes = l->changes.items;
    uint32_t common = common_version(l, l->version, version);
    for (uint32_t at = l->version; at != common; at = changes[at].parent)
        put_back(l, changes[at].slot, changes[at].replaced);
    l->path.count = 0;
    for (uint32_t at = version; at != common; at = changes[at].parent) ARRAY_PUSH(l->m->arena, l->path, at);
    while (l->path.count) {
        const Change *change = &changes[l->path.items[--l->path.count]];
        put_back(l, change->slot, change->term);
    }
    l->version = version;
}

static uint32_t arriving_version(const Lowering *l, uint32_t arrival) {
    return l->departures.items[l->arrivals.items[arrival]].version;
}

void join_slots(Lowering *l) {
    uint32_t count = l->arrivals.count, common = arriving_version(l, 0), first_stamp = l->stamp + 1;
    for (uint32_t i = 1; i < count && can_go_on(l); i++)
        common = common_version(l, common, arriving_version(l, i));
    if (!can_go_on(l)) return;
    restore_slots(l, common);
    if (count == 1) return;
    // A row for each slot that has changed: the slot, and then a term for each arrival.
    WordArray *rows = &l->path;
    rows->count = 0;
    for (uint32_t i = 0; i < count && can_go_on(l); i++) {
        l->stamp++;
        for (uint32_t at = arriving_version(l, i); at != common && l->budget-- > 0;
             at = l->changes.items[at].parent) {
            const Change *change = &l->changes.items[at];
            if (change->slot >= l->slots.count) continue;
            Slot *slot = &l->slots.items[change->slot];
            if (slot->stamp < first_stamp) {
                ARRAY_PUSH(l->m->arena, *rows, change->slot);
                slot->row = rows->count;
                for (uint32_t k = 0; k < count; k++) ARRAY_PUSH(l->m->arena, *rows, slot->term);
                l->budget -= count;
            }
            if (slot->stamp != l->stamp) rows->items[slot->row + i] = change->term;
            slot->stamp = l->stamp;
        }
    }
    for (uint32_t at = 0; at < rows->count; at += 1 + count) {
        uint32_t row = l->joined.count;
        for (uint32_t i = 1; i <= count; i++) ARRAY_PUSH(l->m->arena, l->joined, rows->items[at + i]);
        set_slot(l, rows->items[at], add_join(l, row));
    }
}
