// The vertex shader's inputs against the attributes that feed them.
#include "base/render.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "shader_val/specialize/spelling.h"
#include "vertex_input_rules.h"

typedef VkVertexInputAttributeDescription Attribute;

typedef struct VertexInterface {
    const Match *match;
    const Stage *stage;
    const VertexInputState *state;
    SlotArray slots;
} VertexInterface;

// A table shows the locations this near to the fault.
enum { TABLE_REACH = 16 };

static bool takes_two_locations(const Attribute *attribute) {
    const FormatFacts *format = format_facts(attribute->format);
    return format && format->widest_bits == 64 && format->component_count > 2;
}

const Attribute *attribute_for(const VertexInputState *state, uint32_t location) {
    const Attribute *previous = NULL;
    EACH (const Attribute, attribute, state->attributes, state->attribute_count) {
        if (attribute->location == location) return attribute;
        if (location && attribute->location == location - 1) previous = attribute;
    }
    return previous && takes_two_locations(previous) ? previous : NULL;
}

static COLD const char *attribute_table(const VertexInterface *io, const InterfaceSlot *slot) {
    Arena *arena = io->match->arena;
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "location", "attribute", "vertex input", "");
    uint32_t first = slot->location - MIN(slot->location, TABLE_REACH);
    for (uint32_t location = first; location - first <= 2 * TABLE_REACH; location++) {
        const Attribute *attribute = attribute_for(io->state, location);
        const char *input = spell_location(arena, io->stage, io->slots, location);
        if (attribute || strcmp(input, "-") != 0)
            table_add_row(&table, arena_printf(arena, "%u", location),
                          attribute ? name_of_VkFormat(attribute->format) : "-", input,
                          location == slot->location ? "<- here" : "");
    }
    return table_render(&table);
}

#define INPUT_FAULT(io, slot, ...)                                                                           \
    FAULT(__VA_ARGS__, .stage = (io)->stage, .variable = (slot)->use->variable,                              \
          .detail = attribute_table(io, slot))

static bool feeds_an_input(const VertexInterface *io, const Attribute *attribute, bool must_be_read) {
    uint32_t span = takes_two_locations(attribute) ? 2 : 1;
    ARRAY_EACH (const InterfaceSlot, slot, io->slots)
        if (slot->location - attribute->location < span && (slot->is_read || !must_be_read)) return true;
    return false;
}

static const char *help_for_missing(const VertexInterface *io, const InterfaceSlot *slot) {
    Arena *arena = io->match->arena;
    const ShaderVariable *variable = slot->use->variable;
    if (!(slot->use->access & ACCESS_USED))
        return "the shader never reads this input, so its declaration can go";
    uint32_t span = measure_type(&io->stage->specialization, variable->type).locations;
    if (span > 1 && variable->qualifiers.location != ABSENT)
        return arena_printf(
            arena, "a %s takes locations %u to %u, and each column or element needs its own attribute",
            spell_type(arena, &io->stage->specialization, variable->type), variable->qualifiers.location,
            variable->qualifiers.location + span - 1);
    EACH (const Attribute, attribute, io->state->attributes, io->state->attribute_count)
        if (!feeds_an_input(io, attribute, false))
            return arena_printf(arena,
                                "the attribute at location %u feeds no input; was it meant for this one?",
                                attribute->location);
    return NULL;
}

static uint32_t component_count(const ShaderType *type) {
    return type->opcode == SpvOpTypeVector ? type->count.fixed : 1;
}

// True if the attribute suits the slot.
static bool check_attribute(const VertexInterface *io, const InterfaceSlot *slot,
                            const Attribute *attribute) {
    const Match *match = io->match;
    const FormatFacts *format = format_facts(attribute->format);
    NumericType type = numeric_type_of(slot->type);
    if (!format) return true;
    bool is_wide = slot->type->width == 64;
    bool may_reinterpret = match->command && match->device->features.legacyVertexAttributes && !is_wide;
    if (type != format->numeric && !may_reinterpret)
        return report_fault(
            match, INPUT_FAULT(io, slot, &rule_vertex_attribute_type, .vuid = 8733, .draw_vuid = 8734),
            "vertex input %s at location %u is %s, but its attribute's format %s is %s",
            describe_slot(match->arena, io->stage, slot), slot->location, numeric_type_name(type),
            name_of_VkFormat(attribute->format), numeric_type_name(format->numeric));

    if (is_wide != (format->widest_bits == 64))
        return report_fault(
            match,
            INPUT_FAULT(io, slot, &rule_vertex_attribute_width, .vuid = is_wide ? 8930 : 8929,
                        .draw_vuid = is_wide ? 8937 : 8936),
            "vertex input %s at location %u is %u-bit, but its attribute's format %s is %s64-bit",
            describe_slot(match->arena, io->stage, slot), slot->location, slot->type->width,
            name_of_VkFormat(attribute->format), is_wide ? "not " : "");

    uint32_t needed =
        2 * (slot->location - attribute->location) + slot->component / 2 + component_count(slot->type);
    if (!is_wide || needed <= format->component_count) return true;
    return report_fault(
        match, INPUT_FAULT(io, slot, &rule_vertex_attribute_too_narrow, .vuid = 9198, .draw_vuid = 9203),
        "64-bit vertex input %s at location %u needs %u components, but its attribute's format %s has %u",
        describe_slot(match->arena, io->stage, slot), slot->location, needed,
        name_of_VkFormat(attribute->format), format->component_count);
}

// False if it reported something.
static bool check_slot(const VertexInterface *io, const InterfaceSlot *slot) {
    const Match *match = io->match;
    const Attribute *attribute = attribute_for(io->state, slot->location);
    if (attribute) return check_attribute(io, slot, attribute);
    if (match->device->features.vertexAttributeRobustness || match->device->features.maintenance9)
        return true;
    return report_fault(match,
                        INPUT_FAULT(io, slot, &rule_vertex_attribute_missing, .vuid = 7904, .draw_vuid = 7939,
                                    .help = help_for_missing(io, slot)),
                        "vertex input %s has no attribute at location %u",
                        describe_slot(match->arena, io->stage, slot), slot->location);
}

static void note_unread_attributes(const VertexInterface *io) {
    EACH (const Attribute, attribute, io->state->attributes, io->state->attribute_count)
        if (!feeds_an_input(io, attribute, true))
            report_fault(io->match, FAULT(&rule_vertex_attribute_unread, .stage = io->stage),
                         "the vertex shader never reads the attribute at location %u (%s)",
                         attribute->location, name_of_VkFormat(attribute->format));
}

void check_vertex_inputs(const Match *match, const GraphicsParts *parts) {
    const Stage *stage = parts->vertex;
    const VertexInputState *state = parts->vertex_input;
    if (!has_code(stage) || !state->has_attributes) return;
    if (state->attribute_count > match->device->limits.maxVertexInputAttributes) return;
    VertexInterface io = {
        match, stage, state,
        interface_slots(match->arena, &stage->specialization, stage->entry, SpvStorageClassInput)};
    const VariableUse *reported = NULL;
    for (uint32_t i = 0; i < io.slots.count; i++) {
        const InterfaceSlot *slot = &io.slots.items[i];
        // A location past the limit can have no attribute, and is reported as such.
        if (slot->location >= match->device->limits.maxVertexInputAttributes) break;
        if (slot->use != reported && !check_slot(&io, slot)) reported = slot->use;
        // The second half of a long 64-bit vector comes from the same attribute as the first.
        i += slot->type->width == 64 && component_count(slot->type) > 2;
    }
    if (findings_wants(match->findings, &rule_vertex_attribute_unread)) note_unread_attributes(&io);
}
