// The fragment shader's outputs against the colour attachments and the blender.
#include "base/render.h"
#include "fragment_rules.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "interface_match/linkage/skipped.h"
#include "shader_val/specialize/spelling.h"

typedef struct OutputInterface {
    const Match *match;
    const Stage *stage;
    const Subpass *subpass;
    const FragmentOutputState *state;
    SlotArray slots;
    uint32_t due; // OUTPUT_ bits
} OutputInterface;

// The outputs at one location and index.
typedef struct Source {
    const InterfaceSlot *declared, *stored; // the first of each, or NULL
    VkColorComponentFlags declared_mask, stored_mask;
} Source;

static bool is_second_source(const InterfaceSlot *slot) {
    return slot->use->variable->index == 1;
}

// An array of outputs has one element in each location.
static bool is_stored(const InterfaceSlot *slot) {
    const ShaderVariable *variable = slot->use->variable;
    if (!slot->is_written) return false;
    if (variable->has_initializer || !is_array_type(variable->type) || variable->type->element != slot->type)
        return true;
    return slot->use->elements_used & part_bit(slot->location - variable->qualifiers.location);
}

static Source source_at(const OutputInterface *io, uint32_t location, bool is_second) {
    Source source = {0};
    ARRAY_EACH (const InterfaceSlot, slot, io->slots) {
        if (slot->location > location) break;
        if (slot->location != location || is_second_source(slot) != is_second || slot->component > 3)
            continue;
        VkColorComponentFlags mask = ((1U << MIN(slot->component_count, 4)) - 1) << slot->component;
        source.declared_mask |= mask;
        if (!source.declared) source.declared = slot;
        if (!is_stored(slot)) continue;
        source.stored_mask |= mask;
        if (!source.stored) source.stored = slot;
    }
    return source;
}

// VK_ATTACHMENT_UNUSED if no output reaches the attachment.
static uint32_t location_of(const OutputInterface *io, uint32_t color) {
    const FragmentOutputState *state = io->state;
    if (!io->subpass->colors[color].is_used) return VK_ATTACHMENT_UNUSED;
    if (!state->locations) return color;
    return color < state->location_count ? state->locations[color] : VK_ATTACHMENT_UNUSED;
}

static const char *spell_mask(Arena *arena, VkColorComponentFlags mask) {
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < 4; i++)
        if (mask >> i & 1) text_append_bytes(&text, &"RGBA"[i], 1);
    return text.length ? text_string(&text) : "none";
}

static COLD const char *attachment_table(const OutputInterface *io, uint32_t faulty) {
    Arena *arena = io->match->arena;
    Table table = {.arena = arena, .columns = 6};
    table_add_row(&table, "attachment", "format", "write mask", "location", "fragment output", "");
    for (uint32_t color = 0; color < MIN(io->subpass->color_count, io->state->blend_count); color++) {
        uint32_t location = location_of(io, color);
        if (location == VK_ATTACHMENT_UNUSED) continue;
        table_add_row(
            &table, arena_printf(arena, "%u", color), name_of_VkFormat(io->subpass->colors[color].format),
            spell_mask(arena, io->state->blends[color].colorWriteMask), arena_printf(arena, "%u", location),
            spell_location(arena, io->stage, io->slots, location), color == faulty ? "<- here" : "");
    }
    return table_render(&table);
}

#define OUTPUT_FAULT(io, color, slot, ...)                                                                   \
    FAULT(__VA_ARGS__, .stage = (io)->stage, .variable = (slot) ? (slot)->use->variable : NULL,              \
          .detail = attachment_table(io, color))

static bool keeps_destination(VkBlendFactor source, VkBlendFactor destination, VkBlendOp operation) {
    return source == VK_BLEND_FACTOR_ZERO && destination == VK_BLEND_FACTOR_ONE &&
           (operation == VK_BLEND_OP_ADD || operation == VK_BLEND_OP_REVERSE_SUBTRACT);
}

static bool is_second_source_factor(VkBlendFactor factor) {
    return factor >= VK_BLEND_FACTOR_SRC1_COLOR && factor <= VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA;
}

static bool applies_factors(VkBlendOp operation) {
    return operation <= VK_BLEND_OP_REVERSE_SUBTRACT;
}

// Which of an attachment's components the shader decides, and whether through its second output.
typedef struct BlendInputs {
    VkColorComponentFlags mask;
    bool needs_second_source;
} BlendInputs;

static BlendInputs blend_inputs(const FragmentOutputState *state, uint32_t color, const FormatFacts *format) {
    const VkPipelineColorBlendAttachmentState *blend = &state->blends[color];
    BlendInputs inputs = {blend->colorWriteMask & format->color_mask};
    if (state->has_dynamic_blending || !blend->blendEnable) return inputs;
    if (keeps_destination(blend->srcColorBlendFactor, blend->dstColorBlendFactor, blend->colorBlendOp))
        inputs.mask &= VK_COLOR_COMPONENT_A_BIT;
    if (keeps_destination(blend->srcAlphaBlendFactor, blend->dstAlphaBlendFactor, blend->alphaBlendOp))
        inputs.mask &= ~VK_COLOR_COMPONENT_A_BIT;
    inputs.needs_second_source =
        (inputs.mask & ~VK_COLOR_COMPONENT_A_BIT && applies_factors(blend->colorBlendOp) &&
         (is_second_source_factor(blend->srcColorBlendFactor) ||
          is_second_source_factor(blend->dstColorBlendFactor))) ||
        (inputs.mask & VK_COLOR_COMPONENT_A_BIT && applies_factors(blend->alphaBlendOp) &&
         (is_second_source_factor(blend->srcAlphaBlendFactor) ||
          is_second_source_factor(blend->dstAlphaBlendFactor)));
    return inputs;
}

static COLD void report_unwritten(const OutputInterface *io, uint32_t color, const InterfaceSlot *declared) {
    const Match *match = io->match;
    uint32_t location = location_of(io, color);
    const char *help = arena_printf(
        match->arena,
        match->command ? "write the output, or give attachment %u a write mask of 0"
                       : "write the output, or set pColorBlendState->pAttachments[%u].colorWriteMask to 0",
        color);
    if (declared)
        report_fault(match,
                     OUTPUT_FAULT(io, color, declared, &rule_fragment_output_never_stored, .help = help),
                     "fragment output %s at location %u is never stored, so colour attachment %u "
                     "receives undefined values",
                     describe_slot(match->arena, io->stage, declared), location, color);
    else
        report_fault(match, OUTPUT_FAULT(io, color, declared, &rule_fragment_output_undeclared, .help = help),
                     "the fragment shader has no output at location %u, so colour attachment %u "
                     "receives undefined values",
                     location, color);
}

static void check_attachment(const OutputInterface *io, uint32_t color) {
    const Match *match = io->match;
    uint32_t location = location_of(io, color);
    const FormatFacts *format = format_facts(io->subpass->colors[color].format);
    if (location == VK_ATTACHMENT_UNUSED || !format) return;
    BlendInputs inputs = blend_inputs(io->state, color, format);
    if (!inputs.mask) return;
    Source source = source_at(io, location, false);
    bool are_writes_due = io->due & OUTPUT_WRITES;
    if (!source.stored) {
        if (are_writes_due) report_unwritten(io, color, source.declared);
        return;
    }

    NumericType type = numeric_type_of(source.stored->type);
    if (are_writes_due && type != format->numeric)
        report_fault(
            match, OUTPUT_FAULT(io, color, source.stored, &rule_fragment_output_type),
            "fragment output %s at location %u is %s, but colour attachment %u has format %s, which is %s",
            describe_slot(match->arena, io->stage, source.stored), location, numeric_type_name(type), color,
            name_of_VkFormat(format->format), numeric_type_name(format->numeric));
    else if (io->due & OUTPUT_SECOND_SOURCE && inputs.needs_second_source &&
             !source_at(io, location, true).stored)
        report_fault(
            match, OUTPUT_FAULT(io, color, source.stored, &rule_blend_second_source_missing),
            "colour attachment %u blends with a SRC1 factor, but the fragment shader stores no output "
            "with index 1 at location %u",
            color, location);
    else if (are_writes_due && use_skips(source.stored->use, source.stored->member))
        report_skipped_output(match, io->stage, NULL, source.stored->use,
                              arena_printf(match->arena, "fragment output %s at location %u",
                                           describe_slot(match->arena, io->stage, source.stored), location),
                              arena_printf(match->arena, "colour attachment %u is written with it", color));
    else if (are_writes_due && inputs.mask & ~source.stored_mask &&
             findings_wants(match->findings, &rule_fragment_output_too_narrow))
        report_fault(match, OUTPUT_FAULT(io, color, source.stored, &rule_fragment_output_too_narrow),
                     "fragment output %s at location %u gives no value for %s of colour attachment %u",
                     describe_slot(match->arena, io->stage, source.stored), location,
                     spell_mask(match->arena, inputs.mask & ~source.stored_mask), color);
}

static void check_dual_source_limit(const OutputInterface *io, uint32_t blend_count) {
    const Match *match = io->match;
    bool is_dual_source = false;
    for (uint32_t color = 0; color < blend_count && !is_dual_source; color++) {
        const FormatFacts *format = format_facts(io->subpass->colors[color].format);
        is_dual_source = format && blend_inputs(io->state, color, format).needs_second_source;
    }
    if (!is_dual_source) return;
    uint32_t limit = match->device->limits.maxFragmentDualSrcAttachments;
    ARRAY_EACH (const InterfaceSlot, slot, io->slots) {
        if (slot->location < limit || !is_stored(slot)) continue;
        report_fault(match,
                     FAULT(match->command ? &rule_dual_source_location : &rule_blend_second_source_limit,
                           .stage = io->stage, .variable = slot->use->variable),
                     "fragment output %s is at location %u, but blending has a SRC1 factor and "
                     "maxFragmentDualSrcAttachments is %u",
                     describe_slot(match->arena, io->stage, slot), slot->location, limit);
        return;
    }
}

static void check_alpha_to_coverage(const OutputInterface *io) {
    Source source = source_at(io, 0, false);
    if (source.declared_mask & VK_COLOR_COMPONENT_A_BIT) return;
    const Match *match = io->match;
    report_fault(match,
                 FAULT(&rule_alpha_to_coverage_without_alpha, .vuid = 8891,
                       .draw_vuid = match->kind == PROGRAM_GRAPHICS ? 8919 : 8920, .stage = io->stage,
                       .variable = source.declared ? source.declared->use->variable : NULL),
                 "alphaToCoverageEnable is VK_TRUE, but %s",
                 source.declared
                     ? arena_printf(match->arena, "fragment output %s at location 0 has no alpha component",
                                    describe_slot(match->arena, io->stage, source.declared))
                     : "the fragment shader has no output at location 0");
}

static bool is_consumed(const OutputInterface *io, uint32_t location) {
    const FragmentOutputState *state = io->state;
    if (!location && state->has_alpha_to_coverage) return true;
    for (uint32_t color = 0; color < io->subpass->color_count; color++)
        if (location_of(io, color) == location &&
            (color >= state->blend_count || state->blends[color].colorWriteMask))
            return true;
    return false;
}

static void note_unread_outputs(const OutputInterface *io) {
    const Match *match = io->match;
    ARRAY_EACH (const InterfaceSlot, slot, io->slots)
        if (is_stored(slot) && !is_consumed(io, slot->location))
            report_fault(
                match,
                FAULT(&rule_fragment_output_unread, .stage = io->stage, .variable = slot->use->variable),
                "fragment output %s is stored, but no colour attachment is written from location %u",
                describe_slot(match->arena, io->stage, slot), slot->location);
}

void check_some_fragment_outputs(const Match *match, const GraphicsParts *parts, uint32_t due) {
    const Stage *stage = parts->fragment;
    if (!has_code(stage)) return;
    const FragmentOutputState *state = parts->fragment_output;
    OutputInterface io = {
        match,
        stage,
        parts->output_subpass,
        state,
        interface_slots(match->arena, &stage->specialization, stage->entry, SpvStorageClassOutput),
        due};
    if (due & OUTPUT_COVERAGE && state->has_alpha_to_coverage) check_alpha_to_coverage(&io);
    if (!io.subpass) return;
    uint32_t blend_count = MIN(io.subpass->color_count, state->blend_count);
    for (uint32_t color = 0; color < blend_count; color++) check_attachment(&io, color);
    if (due & OUTPUT_DUAL_SOURCE_LIMIT) check_dual_source_limit(&io, blend_count);
    if (due & OUTPUT_WRITES && findings_wants(match->findings, &rule_fragment_output_unread))
        note_unread_outputs(&io);
}

void check_fragment_outputs(const Match *match, const GraphicsParts *parts) {
    FragmentOutputState state = *parts->fragment_output;
    if (state.has_dynamic_writes) state.blend_count = 0;
    check_some_fragment_outputs(match,
                                &(GraphicsParts){.fragment = parts->fragment,
                                                 .fragment_output = &state,
                                                 .output_subpass = parts->output_subpass},
                                UINT32_MAX);
}
