#include "interface_match/linkage/name_pairs.h"

#include "interface_match/fault.h"
#include "interface_match/linkage/names.h"
#include "linkage_rules.h"

NameIndex index_names(Arena *arena, const PairSide *side) {
    NameIndex names = {.arena = arena, .side = side};
    for (uint32_t i = 0; i < side->slots.count; i++) {
        const InterfaceSlot *slot = &side->slots.items[i];
        if (i && same_varying(slot, slot - 1)) continue;
        const char *stem = name_stem(arena, varying_name(slot));
        if (!stem) continue;
        uint32_t *first = word_map_at(arena, &names.first_slots, name_hash(0, stem));
        if (!*first)
            *first = i + 1;
        else if (*first != ABSENT && !same_varying(slot, &side->slots.items[*first - 1]))
            *first = ABSENT;
    }
    return names;
}

const InterfaceSlot *find_by_name(const NameIndex *names, const InterfaceSlot *opposite) {
    const char *stem = name_stem(names->arena, varying_name(opposite));
    uint32_t first = stem ? word_map_get(&names->first_slots, name_hash(0, stem)) : 0;
    return first && first != ABSENT ? &names->side->slots.items[first - 1] : NULL;
}

const char *locate_output(const StagePair *pair, const InterfaceSlot *output) {
    Text text = {.arena = pair->match->arena};
    text_printf(&text, "the %s stage writes `%s` at location %u", stage_name(pair->outputs.stage->kind),
                varying_name(output), output->location);
    if (output->component) text_printf(&text, ", component %u", output->component);
    return text_string(&text);
}

// An output whose name only adds to the input's, as `worldPos` does to `pos`, may well be the one meant.
static bool names_differ_in_meaning(Arena *arena, const InterfaceSlot *output, const InterfaceSlot *input) {
    const char *written = name_stem(arena, varying_name(output)),
               *read = name_stem(arena, varying_name(input));
    return written && read && !strstr(written, read) && !strstr(read, written);
}

static void report_swap(const StagePair *pair, const InterfaceSlot *input, const InterfaceSlot *feeder,
                        const InterfaceSlot *meant, const InterfaceSlot *deprived) {
    Arena *arena = pair->match->arena;
    const char *reader = describe_varying(arena, &pair->inputs, input);
    Text others = {.arena = arena};
    const InterfaceSlot *partner =
        deprived ? slot_facing(&pair->outputs, deprived, deprived->component) : NULL;
    if (partner && same_varying(partner, meant)) {
        text_printf(&others, ", and `%s` receives `%s`", varying_name(deprived), varying_name(meant));
        *reported_flag(pair, deprived) = true;
    }
    Fault fault = fault_at_input(pair, &rule_varyings_swapped, input, meant, locate_output(pair, meant));
    report_fault(pair->match, &fault, "%s receives %s%s", reader,
                 describe_varying(arena, &pair->outputs, feeder), text_string(&others));
}

static bool has_same_name(const InterfaceSlot *a, const InterfaceSlot *b) {
    return varying_name(a) && varying_name(b) && strcmp(varying_name(a), varying_name(b)) == 0;
}

void check_swapped_varyings(const StagePair *pair) {
    Arena *arena = pair->match->arena;
    NameIndex outputs = {0}, inputs = {0};
    const InterfaceSlot *previous = NULL;
    ARRAY_EACH (const InterfaceSlot, input, pair->inputs.slots) {
        if (!input->is_read || *reported_flag(pair, input) || (previous && same_varying(previous, input)))
            continue;
        previous = input;
        const InterfaceSlot *feeder = slot_facing(&pair->outputs, input, input->component);
        if (!feeder || !varying_name(input) || has_same_name(feeder, input)) continue;
        if (!outputs.side) outputs = index_names(arena, &pair->outputs);
        const InterfaceSlot *meant = find_by_name(&outputs, input);
        if (!meant || same_varying(meant, feeder)) continue;
        if (!inputs.side) inputs = index_names(arena, &pair->inputs);
        if (!find_by_name(&inputs, input)) continue; // two inputs share the stem
        const InterfaceSlot *deprived = find_by_name(&inputs, feeder);
        if (deprived || names_differ_in_meaning(arena, feeder, input))
            report_swap(pair, input, feeder, meant, deprived);
    }
}
