// What the messages about graphics pipelines have in common.
#include "interface_match/graphics/checks.h"
#include "shader_val/specialize/spelling.h"

static const char *slot_name(const InterfaceSlot *slot) {
    const ShaderVariable *variable = slot->use->variable;
    const char *member =
        slot->member == ABSENT ? NULL : without_arrays(variable->type)->members[slot->member].name;
    return member ? member : variable_name(variable);
}

const char *describe_slot(Arena *arena, const Stage *stage, const InterfaceSlot *slot) {
    const char *name = slot_name(slot);
    if (name) return arena_printf(arena, "`%s`", name);
    return arena_printf(arena, "of type %s", spell_type(arena, &stage->specialization, slot->type));
}

const char *spell_location(Arena *arena, const Stage *stage, SlotArray slots, uint32_t location) {
    Text text = {.arena = arena};
    ARRAY_EACH (const InterfaceSlot, slot, slots) {
        if (slot->location != location) continue;
        const ShaderVariable *variable = slot->use->variable;
        const ShaderType *type = slot->member == ABSENT ? variable->type : slot->type;
        text_separate(&text, ", ");
        text_append(&text, spell_declaration(arena, &stage->specialization, type, slot_name(slot)));
    }
    return text.length ? text_string(&text) : "-";
}

NumericType numeric_type_of(const ShaderType *type) {
    const ShaderType *scalar = scalar_of(type);
    if (scalar->opcode == SpvOpTypeFloat) return NUMERIC_FLOAT;
    return scalar->is_signed ? NUMERIC_SIGNED : NUMERIC_UNSIGNED;
}

const char *numeric_type_name(NumericType type) {
    return type == NUMERIC_FLOAT    ? "floating-point"
           : type == NUMERIC_SIGNED ? "signed integer"
                                    : "unsigned integer";
}
