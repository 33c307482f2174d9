#include "shader_val/specialize/slots.h"

#include <stdlib.h>

// Visits of types. It bounds the work where variables overlap or structs are mostly empty.
enum { WALK_BUDGET = 16 * SLOT_LIMIT };

typedef struct SlotWalk {
    Arena *arena;
    const Specialization *specialization;
    SlotArray slots;
    uint32_t budget;
    uint32_t scalar_count; // of the variable, so far
} SlotWalk;

static void add_leaf(SlotWalk *walk, InterfaceSlot slot) {
    uint32_t remaining = measure_type(walk->specialization, slot.type).components;
    for (; remaining && slot.location < SLOT_LIMIT && walk->budget; walk->budget--) {
        slot.component_count = MIN(remaining, 4 - MIN(slot.component, 3));
        slot.scalar = walk->scalar_count;
        walk->scalar_count += slot.component_count / (slot.type->width > 32 ? 2 : 1);
        ARRAY_PUSH(walk->arena, walk->slots, slot);
        remaining -= slot.component_count;
        slot.location++;
        slot.component = 0;
    }
}

static void add_slots(SlotWalk *walk, InterfaceSlot slot, uint32_t array_shift);

// `array_shift` is how far this element lies behind the first of an array of blocks.
static void add_members(SlotWalk *walk, InterfaceSlot whole, uint32_t array_shift) {
    uint32_t location = whole.location;
    for (uint32_t i = 0; i < whole.type->count.fixed && walk->budget; i++) {
        const ShaderMember *member = &whole.type->members[i];
        const Qualifiers *qualifiers = &member->qualifiers;
        if (qualifiers->builtin != ABSENT) return;
        InterfaceSlot slot = whole;
        slot.type = without_views(member->type, qualifiers->flags);
        slot.component = qualifiers->component == ABSENT ? 0 : qualifiers->component;
        if (qualifiers->location != ABSENT) location = saturate((uint64_t)qualifiers->location + array_shift);
        slot.location = location;
        if (whole.member == ABSENT) {
            slot.member = i;
            slot.flags |= qualifiers->flags;
            slot.is_read = use_reads(slot.use, i);
            slot.is_written = use_writes(slot.use, i);
        }
        add_slots(walk, slot, array_shift);
        location = saturate((uint64_t)location + measure_type(walk->specialization, slot.type).locations);
    }
}

static void add_elements(SlotWalk *walk, InterfaceSlot whole, uint32_t array_shift) {
    InterfaceSlot slot = whole;
    slot.type = whole.type->element;
    uint64_t step = measure_type(walk->specialization, slot.type).locations;
    uint64_t extent = measure_type(walk->specialization, whole.type).locations;
    for (uint64_t shift = 0; shift < MIN(extent, SLOT_LIMIT) && walk->budget; shift += step) {
        slot.location = saturate(whole.location + shift);
        add_slots(walk, slot, array_shift + (uint32_t)shift);
    }
}

// Recurses at most TYPE_DEPTH_LIMIT deep. A location that is ABSENT stays so, and gives no slot.
static void add_slots(SlotWalk *walk, InterfaceSlot slot, uint32_t array_shift) {
    if (!walk->budget) return;
    walk->budget--;
    if (slot.type->opcode == SpvOpTypeStruct)
        add_members(walk, slot, array_shift);
    else if (is_array_type(slot.type) || slot.type->opcode == SpvOpTypeMatrix)
        add_elements(walk, slot, array_shift);
    else
        add_leaf(walk, slot);
}

static int compare_slots(const void *left, const void *right) {
    const InterfaceSlot *a = left, *b = right;
    if (a->location != b->location) return a->location < b->location ? -1 : 1;
    if (a->component != b->component) return a->component < b->component ? -1 : 1;
    if (a->use != b->use) return a->use < b->use ? -1 : 1;
    return (a->member > b->member) - (a->member < b->member);
}

static void sort_slots(SlotArray slots) {
    for (uint32_t i = 1; i < slots.count; i++) {
        if (compare_slots(&slots.items[i - 1], &slots.items[i]) <= 0) continue;
        qsort(slots.items, slots.count, sizeof *slots.items, compare_slots);
        return;
    }
}

SlotArray interface_slots(Arena *arena, const Specialization *specialization, const EntryPoint *entry,
                          SpvStorageClass direction) {
    SlotWalk walk = {.arena = arena, .specialization = specialization, .budget = WALK_BUDGET};
    EACH (const VariableUse, use, entry->uses, entry->use_count) {
        const ShaderVariable *variable = use->variable;
        const Qualifiers *qualifiers = &variable->qualifiers;
        if (variable->storage_class != (uint32_t)direction || !variable->type ||
            qualifiers->builtin != ABSENT)
            continue;
        InterfaceSlot slot = {
            .location = qualifiers->location,
            .component = qualifiers->component == ABSENT ? 0 : qualifiers->component,
            .type = without_views(interface_type(entry, variable), qualifiers->flags),
            .use = use,
            .member = ABSENT,
            .flags = qualifiers->flags,
            .is_read = use_reads(use, ABSENT),
            .is_written = use_writes(use, ABSENT),
        };
        walk.scalar_count = 0;
        add_slots(&walk, slot, 0);
    }
    sort_slots(walk.slots);
    return walk.slots;
}
