// User-defined outputs against the inputs that they feed, component by component.
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/linkage/name_pairs.h"
#include "interface_match/linkage/names.h"
#include "interface_match/linkage/parts.h"
#include "interface_match/linkage/skipped.h"
#include "interface_match/linkage/type_match.h"
#include "linkage_rules.h"
#include "shader_val/specialize/spelling.h"

enum {
    RATE_QUALIFIERS = QUALIFIER_PATCH | QUALIFIER_PER_PRIMITIVE,
    INTERPOLATION_QUALIFIERS = QUALIFIER_FLAT | QUALIFIER_NO_PERSPECTIVE,
};

// One component of an input, with the output that lies in it.
typedef struct Link {
    const StagePair *pair;
    Arena *arena;
    const InterfaceSlot *input, *output; // `output` may be NULL
    uint32_t component;
} Link;

// Reports what it finds; an input that has a finding is not visited again.
typedef void LinkCheck(const Link *link);

static void check_each_link(const StagePair *pair, LinkCheck *check) {
    ARRAY_EACH (const InterfaceSlot, input, pair->inputs.slots) {
        for (uint32_t i = 0; i < input->component_count && !*reported_flag(pair, input); i++) {
            uint32_t component = input->component + i;
            check(&(Link){pair, pair->match->arena, input, slot_facing(&pair->outputs, input, component),
                          component});
        }
    }
}

static const char *the_input(const Link *link) {
    return describe_varying(link->arena, &link->pair->inputs, link->input);
}

static const char *the_output(const Link *link) {
    return describe_varying(link->arena, &link->pair->outputs, link->output);
}

static const char *input_type(const Link *link) {
    return varying_type_name(link->arena, &link->pair->inputs, link->input);
}

static const char *output_type(const Link *link) {
    return varying_type_name(link->arena, &link->pair->outputs, link->output);
}

// Where the input's namesake lies elsewhere, that is the likely cause of any mismatch, and replaces `help`.
static COLD const Fault *link_fault(const Link *link, const Rule *rule, const char *help) {
    const StagePair *pair = link->pair;
    const InterfaceSlot *same_name = NULL;
    if (!findings_would_drop(pair->match->findings, rule)) {
        NameIndex outputs = index_names(link->arena, &pair->outputs);
        same_name = find_by_name(&outputs, link->input);
    }
    if (same_name) {
        const InterfaceSlot *reader = slot_facing(&pair->inputs, same_name, same_name->component);
        if (!reader || !same_varying(reader, link->input)) help = locate_output(pair, same_name);
    }
    Fault fault = fault_at_input(pair, rule, link->input, link->output ? link->output : same_name, help);
    return ARENA_COPY(link->arena, &fault, 1);
}

static void report_missing_output(const Link *link) {
    const StagePair *pair = link->pair;
    const char *producer = stage_name(pair->outputs.stage->kind);
    Link start = *link;
    start.output = slot_facing(&pair->outputs, link->input, link->input->component);
    const char *help = NULL;
    if (!use_reads(link->input->use, ABSENT))
        help = "the input is never read, so its declaration can be removed";
    else if (!start.output)
        help = arena_printf(link->arena, "declare and write a %s output at location %u in the %s stage",
                            spell_type(link->arena, &pair->inputs.stage->specialization, link->input->type),
                            link->input->location, producer);
    const Fault *fault = link_fault(&start, &rule_input_without_output, help);
    if (start.output)
        report_fault(pair->match, fault,
                     "%s is %s, but %s is %s and leaves component %u of location %u without a value",
                     the_input(link), input_type(link), the_output(&start), output_type(&start),
                     link->component, link->input->location);
    else
        report_fault(pair->match, fault, "%s has no matching %s output", the_input(link), producer);
}

static const char *rate_name(uint32_t flags) {
    return flags & QUALIFIER_PATCH           ? "per patch"
           : flags & QUALIFIER_PER_PRIMITIVE ? "per primitive"
                                             : "per vertex";
}

static bool rates_differ(const Link *link) {
    return (link->input->flags ^ link->output->flags) & RATE_QUALIFIERS;
}

static bool is_wider_vector(const Link *link) {
    const ShaderType *output = link->output->type, *input = link->input->type;
    return is_vector_type(output) && is_vector_type(input) && output->count.fixed > input->count.fixed &&
           link->output->component == link->input->component;
}

static void check_validity(const Link *link) {
    if (!link->output) {
        report_missing_output(link);
    } else if (rates_differ(link)) {
        report_fault(link->pair->match, link_fault(link, &rule_varying_decoration_differs, NULL),
                     "%s is %s, but %s is %s", the_input(link), rate_name(link->input->flags),
                     the_output(link), rate_name(link->output->flags));
    } else if (!same_representation(scalar_of(link->input->type), scalar_of(link->output->type))) {
        report_fault(link->pair->match, link_fault(link, &rule_varying_type_differs, NULL),
                     "%s is %s, but %s is %s", the_input(link), input_type(link), the_output(link),
                     output_type(link));
    } else if (!link->pair->match->device->features.maintenance4 && is_wider_vector(link)) {
        report_fault(link->pair->match,
                     link_fault(link, &rule_output_vector_wider,
                                "declare both with one type, or enable the maintenance4 feature"),
                     "%s is %s, but %s is the wider %s", the_input(link), input_type(link), the_output(link),
                     output_type(link));
    }
}

static SpecializedType whole_type(const PairSide *side, const InterfaceSlot *slot) {
    const ShaderType *type = interface_type(side->stage->entry, slot->use->variable);
    if ((slot->use->variable->qualifiers.flags & QUALIFIER_PER_VIEW) && is_array_type(type))
        type = type->element;
    return (SpecializedType){&side->stage->specialization, type};
}

static const char *spell_whole(const Link *link, const PairSide *side, const InterfaceSlot *slot) {
    SpecializedType whole = whole_type(side, slot);
    const char *type = spell_type(link->arena, whole.specialization, whole.type);
    if (slot->member == ABSENT) return type;
    uint32_t count = without_arrays(whole.type)->count.fixed;
    return arena_printf(link->arena, "%s, member %u of the %u in %s",
                        varying_type_name(link->arena, side, slot), slot->member + 1, count, type);
}

// No source gives two variables one name, or a name in gl_. They are the pieces of one that a translator has
// split, as Zink does, and drivers link them by location. `name_counts` is filled on first use.
static bool is_piece(Arena *arena, const PairSide *side, WordMap *name_counts, const InterfaceSlot *slot) {
    const ShaderVariable *variable = slot->use->variable;
    const EntryPoint *entry = side->stage->entry;
    if (!variable->name) return false;
    if (strncmp(variable->name, "gl_", 3) == 0) return true;
    if (!name_counts->count) {
        EACH (const VariableUse, use, entry->uses, entry->use_count)
            if (use->variable->storage_class == variable->storage_class)
                ++*word_map_at(arena, name_counts, name_hash(0, use->variable->name));
    }
    return word_map_get(name_counts, name_hash(0, variable->name)) > 1;
}

// Types are compared once for each variable, so that a large block takes linear time.
static void check_shapes(const StagePair *pair) {
    Arena *arena = pair->match->arena;
    const EntryPoint *consumer = pair->inputs.stage->entry;
    const VariableUse **compared_with = ARENA_NEW(arena, const VariableUse *, consumer->use_count);
    WordMap output_names = {0}, input_names = {0};
    ARRAY_EACH (const InterfaceSlot, input, pair->inputs.slots) {
        const InterfaceSlot *output = slot_facing(&pair->outputs, input, input->component);
        if (!output || !input->is_read || *reported_flag(pair, input)) continue;
        const VariableUse **compared = &compared_with[input->use - consumer->uses];
        if (*compared == output->use) continue;
        *compared = output->use;
        if (type_feeds(arena, whole_type(&pair->outputs, output), whole_type(&pair->inputs, input))) continue;
        if (is_piece(arena, &pair->outputs, &output_names, output) ||
            is_piece(arena, &pair->inputs, &input_names, input))
            continue;
        const Link *link = &(Link){pair, arena, input, output, input->component};
        report_fault(
            link->pair->match,
            link_fault(link, &rule_varying_shape_differs,
                       "their components agree, but only equal types are sure to link; declare both alike"),
            "%s is %s, but %s is %s", the_input(link), spell_whole(link, &pair->inputs, input),
            the_output(link), spell_whole(link, &pair->outputs, output));
    }
}

// The bit of the link's component among the scalars of the slot's variable; 0 if it has none.
static uint64_t scalar_bit(const Link *link, const InterfaceSlot *slot) {
    uint32_t scalar = slot->scalar + (link->component - slot->component) / (slot->type->width > 32 ? 2 : 1);
    return scalar < 64 ? (uint64_t)1 << scalar : 0;
}

static void report_unstored_component(const Link *link) {
    const char *source = link->output->use->unstored->source;
    const char *help =
        source ? arena_printf(link->arena, "the output is copied from `%s`; give that part of it a value",
                              source)
               : "store all of the output, or do not use that part of the input";
    report_fault(link->pair->match, link_fault(link, &rule_input_part_never_written, help),
                 "%s is used in component %c of location %u, but %s never gets a value there",
                 the_input(link), "xyzw"[link->component % 4], link -> input -> location, the_output(link));
}

static void check_written(const Link *link) {
    const InterfaceSlot *output = link->output;
    if (!output || !link->input->is_read) return;
    if (!output->is_written) {
        report_fault(link->pair->match, link_fault(link, &rule_input_never_written, NULL),
                     "%s is read, but %s is never written", the_input(link), the_output(link));
    } else if (output->use->unstored && output->use->unstored->scalars & scalar_bit(link, output) &&
               link->input->use->scalars_used & scalar_bit(link, link->input)) {
        report_unstored_component(link);
    } else if (use_skips(output->use, output->member)) {
        const Stage *consumer = link->pair->inputs.stage;
        if (reads_condition_of(consumer, output->use->skipped)) return;
        report_skipped_output(link->pair->match, link->pair->outputs.stage, consumer, output->use,
                              the_output(link), arena_printf(link->arena, "%s is read", the_input(link)));
        *reported_flag(link->pair, link->input) = true;
    }
}

// Transform feedback reads an output too, as may the other invocations of a tessellation control shader.
static bool has_reader(const StagePair *pair, const InterfaceSlot *output) {
    const ShaderVariable *variable = output->use->variable;
    if (variable->qualifiers.offset != ABSENT) return true;
    if (output->member != ABSENT &&
        without_arrays(variable->type)->members[output->member].qualifiers.offset != ABSENT)
        return true;
    if (output->is_read && pair->outputs.stage->kind == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) return true;
    for (uint32_t i = 0; i < output->component_count; i++) {
        const InterfaceSlot *input = slot_facing(&pair->inputs, output, output->component + i);
        if (input && (input->is_read || (input->flags & QUALIFIER_PASSTHROUGH))) return true;
    }
    return false;
}

static void check_unread_outputs(const StagePair *pair) {
    Arena *arena = pair->match->arena;
    WordMap settled = {0}; // varyings that are read in some location, or reported
    ARRAY_EACH (const InterfaceSlot, output, pair->outputs.slots)
        *word_map_at(arena, &settled, varying_key(&pair->outputs, output)) |=
            !output->is_written || has_reader(pair, output);
    ARRAY_EACH (const InterfaceSlot, output, pair->outputs.slots) {
        if ((*word_map_at(arena, &settled, varying_key(&pair->outputs, output)))++) continue;
        Fault fault = fault_at_output(pair, &rule_output_never_read, output);
        report_fault(pair->match, &fault, "%s is written, but the %s stage does not read it",
                     describe_varying(arena, &pair->outputs, output), stage_name(pair->inputs.stage->kind));
    }
}

void check_varyings(const StagePair *pair) {
    Findings *findings = pair->match->findings;
    uint32_t errors_before = findings->error_count;
    check_each_link(pair, check_validity);
    // Misplaced locations break several inputs at once; the errors' help already says so.
    if (findings->error_count == errors_before) {
        check_swapped_varyings(pair);
        check_shapes(pair);
    }
    check_each_link(pair, check_written);
    if (findings_wants(findings, &rule_output_never_read)) check_unread_outputs(pair);
}

static const char *interpolation_name(uint32_t flags) {
    return flags & QUALIFIER_FLAT ? "flat" : flags & QUALIFIER_NO_PERSPECTIVE ? "noperspective" : "smooth";
}

static void check_same_interpolation(const Link *link) {
    if (!link->output || !((link->input->flags ^ link->output->flags) & INTERPOLATION_QUALIFIERS)) return;
    report_fault(link->pair->match,
                 link_fault(link, &rule_library_interpolation_differs,
                            "this device lacks graphicsPipelineLibraryIndependentInterpolationDecoration; "
                            "qualify both alike"),
                 "%s is %s, but %s in the other library is %s", the_input(link),
                 interpolation_name(link->input->flags), the_output(link),
                 interpolation_name(link->output->flags));
}

void check_interpolation(const StagePair *pair) {
    check_each_link(pair, check_same_interpolation);
}
