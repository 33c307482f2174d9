#include "interface_match/linkage/stage_pair.h"

#include "shader_val/specialize/spelling.h"

#include <stdlib.h>

enum { COMPONENTS = 4, CELLS_PER_LOCATION = 2 * COMPONENTS };

static uint32_t cell_index(uint32_t location, uint32_t component, bool is_patch) {
    return location * CELLS_PER_LOCATION + is_patch * COMPONENTS + component;
}

static PairSide make_side(Arena *arena, const Stage *stage, const char *role, SlotArray slots) {
    PairSide side = {.stage = stage, .role = role, .slots = slots};
    side.location_count = slots.count ? slots.items[slots.count - 1].location + 1 : 0;
    side.cells = ARENA_NEW(arena, const InterfaceSlot *, side.location_count *CELLS_PER_LOCATION);
    ARRAY_EACH (const InterfaceSlot, slot, slots) {
        for (uint32_t i = slot->component; i < COMPONENTS && i - slot->component < slot->component_count;
             i++) {
            const InterfaceSlot **cell =
                &side.cells[cell_index(slot->location, i, slot->flags & QUALIFIER_PATCH)];
            if (!*cell) *cell = slot;
        }
    }
    return side;
}

static int compare_locations(const void *left, const void *right) {
    const InterfaceSlot *a = left, *b = right;
    if (a->location != b->location) return a->location < b->location ? -1 : 1;
    if (a->component != b->component) return a->component < b->component ? -1 : 1;
    if (a->use != b->use) return a->use < b->use ? -1 : 1;
    return (a->member > b->member) - (a->member < b->member);
}

// An input that a geometry shader passes through counts as one of its outputs.
static SlotArray output_slots(Arena *arena, const Stage *stage) {
    SlotArray slots = interface_slots(arena, &stage->specialization, stage->entry, SpvStorageClassOutput);
    if (stage->kind != VK_SHADER_STAGE_GEOMETRY_BIT) return slots;
    SlotArray inputs = interface_slots(arena, &stage->specialization, stage->entry, SpvStorageClassInput);
    ARRAY_EACH (InterfaceSlot, input, inputs) {
        if (!(input->flags & QUALIFIER_PASSTHROUGH)) continue;
        input->is_written = true;
        ARRAY_PUSH(arena, slots, *input);
    }
    if (slots.count) qsort(slots.items, slots.count, sizeof *slots.items, compare_locations);
    return slots;
}

StagePair make_stage_pair(const Match *match, const Stage *producer, const Stage *consumer) {
    Arena *arena = match->arena;
    SlotArray inputs =
        interface_slots(arena, &consumer->specialization, consumer->entry, SpvStorageClassInput);
    return (StagePair){
        .match = match,
        .outputs = make_side(arena, producer, "output", output_slots(arena, producer)),
        .inputs = make_side(arena, consumer, "input", inputs),
        .is_reported = ARENA_NEW(arena, bool, consumer->entry->use_count),
    };
}

const InterfaceSlot *slot_facing(const PairSide *side, const InterfaceSlot *opposite, uint32_t component) {
    if (opposite->location >= side->location_count || component >= COMPONENTS) return NULL;
    bool is_patch = opposite->flags & QUALIFIER_PATCH;
    const InterfaceSlot *alike = side->cells[cell_index(opposite->location, component, is_patch)];
    return alike ? alike : side->cells[cell_index(opposite->location, component, !is_patch)];
}

static const ShaderMember *member_of(const InterfaceSlot *slot) {
    return slot->member == ABSENT ? NULL : &without_arrays(slot->use->variable->type)->members[slot->member];
}

const char *varying_name(const InterfaceSlot *slot) {
    const char *name = slot->member == ABSENT ? slot->use->variable->name : member_of(slot)->name;
    return name && *name ? name : NULL;
}

static const ShaderType *varying_type(const PairSide *side, const InterfaceSlot *slot) {
    return slot->member == ABSENT ? interface_type(side->stage->entry, slot->use->variable)
                                  : member_of(slot)->type;
}

const char *varying_type_name(Arena *arena, const PairSide *side, const InterfaceSlot *slot) {
    return spell_type(arena, &side->stage->specialization, varying_type(side, slot));
}

const char *describe_varying(Arena *arena, const PairSide *side, const InterfaceSlot *slot) {
    const char *stage = stage_name(side->stage->kind), *name = varying_name(slot);
    if (name) return arena_printf(arena, "%s %s `%s`", stage, side->role, name);
    return arena_printf(arena, "%s %s at location %u", stage, side->role, slot->location);
}

// One side's slots, taken a location at a time.
typedef struct Column {
    const PairSide *side;
    uint32_t next;
} Column;

static uint32_t next_location(const Column *column) {
    return column->next < column->side->slots.count ? column->side->slots.items[column->next].location
                                                    : ABSENT;
}

static bool continues_varying(const PairSide *side, const InterfaceSlot *slot) {
    InterfaceSlot above = *slot;
    above.location--;
    const InterfaceSlot *previous = slot_facing(side, &above, slot->component);
    return previous && same_varying(previous, slot);
}

static const char *take_cell(Arena *arena, Column *column, uint32_t location) {
    const PairSide *side = column->side;
    Text cell = {.arena = arena};
    for (; next_location(column) == location; column->next++) {
        const InterfaceSlot *slot = &side->slots.items[column->next];
        text_separate(&cell, ", ");
        if (continues_varying(side, slot)) {
            text_append(&cell, "(continued)");
            continue;
        }
        if (slot->flags & QUALIFIER_PATCH) text_append(&cell, "patch ");
        if (slot->flags & QUALIFIER_PER_PRIMITIVE) text_append(&cell, "perprimitive ");
        text_append(&cell, spell_declaration(arena, &side->stage->specialization, varying_type(side, slot),
                                             varying_name(slot)));
        if (slot->component) text_printf(&cell, " (component %u)", slot->component);
    }
    return cell.length ? text_string(&cell) : "-";
}

static const char *heading(Arena *arena, const PairSide *side) {
    return arena_printf(arena, "%s %ss", stage_name(side->stage->kind), side->role);
}

static const char *location_table(const StagePair *pair, uint32_t marked) {
    // Locations further away than this could not be among the rows shown, unless there are gaps.
    enum { REACH = 32 };
    Arena *arena = pair->match->arena;
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "location", heading(arena, &pair->outputs), heading(arena, &pair->inputs), "");
    Column outputs = {&pair->outputs}, inputs = {&pair->inputs};
    uint32_t first = marked - MIN(marked, REACH);
    while (next_location(&outputs) < first) outputs.next++;
    while (next_location(&inputs) < first) inputs.next++;
    for (;;) {
        uint32_t location = MIN(next_location(&outputs), next_location(&inputs));
        if (location > marked + REACH) break;
        const char *output = take_cell(arena, &outputs, location),
                   *input = take_cell(arena, &inputs, location);
        table_add_row(&table, arena_printf(arena, "%u", location), output, input,
                      location == marked ? HERE : "");
    }
    return table_render_near_mark(&table);
}

Fault fault_at_input(const StagePair *pair, const Rule *rule, const InterfaceSlot *input,
                     const InterfaceSlot *output, const char *help) {
    *reported_flag(pair, input) = true;
    return (Fault){.rule = rule,
                   .stage = pair->inputs.stage,
                   .variable = input->use->variable,
                   .other_stage = pair->outputs.stage,
                   .other_variable = output ? output->use->variable : NULL,
                   .detail = findings_would_drop(pair->match->findings, rule)
                                 ? NULL
                                 : location_table(pair, input->location),
                   .help = help};
}

Fault fault_at_output(const StagePair *pair, const Rule *rule, const InterfaceSlot *output) {
    return (Fault){.rule = rule,
                   .stage = pair->outputs.stage,
                   .variable = output->use->variable,
                   .other_stage = pair->inputs.stage,
                   .detail = findings_would_drop(pair->match->findings, rule)
                                 ? NULL
                                 : location_table(pair, output->location)};
}
