#include "shader_val/module/constants.h"

#include "shader_val/module/debug_info.h"
#include "shader_val/module/decoder.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/report.h"

#include <inttypes.h>

static COLD bool specialized_value(const Module *m, const Id *constant, uint64_t *value) {
    uint32_t position = word_map_get(&m->specialized->positions, constant->offset);
    if (position) *value = m->specialized->values[position - 1];
    return position;
}

bool constant_value(const Module *m, uint32_t id, uint64_t *value) {
    const Id *constant = &m->ids[id];
    if (!(constant->flags & ID_CONSTANT) || constant->flags & ID_POISON) return false;
    const Type *type = constant->type;
    if (!(type->kind & KIND_SCALAR)) return false;
    switch (constant->opcode) {
    case SpvOpConstantNull:
    case SpvOpConstantFalse: *value = 0; return true;
    case SpvOpConstantTrue: *value = 1; return true;
    case SpvOpConstant: break;
    default: return m->specialized && specialized_value(m, constant, value);
    }
    const uint32_t *words = words_of(m, id);
    if (type->width > 32)
        *value = (uint64_t)words[OpConstant_Value + 1] << 32 | words[OpConstant_Value];
    else
        *value = type->kind == KIND_SINT ? (uint64_t)(int64_t)(int32_t)words[OpConstant_Value]
                                         : words[OpConstant_Value];
    return true;
}

void validate_again_when_specialized(const Module *m) {
    m->decoder->awaits_specialization = true;
}

bool judged_value(const Module *m, uint32_t id, uint64_t *value) {
    if (constant_value(m, id, value)) return true;
    if (m->ids[id].flags & ID_SPEC_CONSTANT) validate_again_when_specialized(m);
    return false;
}

const char *spec_constant_label(Arena *arena, const char *name, uint32_t spec_id) {
    if (name) return arena_printf(arena, " (`%s`)", name);
    return spec_id == ABSENT ? "" : arena_printf(arena, " (constant_id %u)", spec_id);
}

static COLD const char *label_of(Module *m, uint32_t id) {
    if (!(m->ids[id].flags & ID_SPEC_CONSTANT)) return "";
    return spec_constant_label(m->arena, kept_name(m, m->arena, debug_name(m, id)),
                               decoration_value(m, id, SpvDecorationSpecId));
}

const char *constant_fault(Arena *arena, const ConstantRule *rule, uint64_t value) {
    const char *wanted = NULL;
    if (value >= rule->least && value <= rule->most) {
        if (!rule->power_of_two || is_power_of_two(value)) return NULL;
        wanted = "a power of two";
    } else if (rule->least == rule->most) {
        wanted = arena_printf(arena, "%" PRIu64, rule->least);
    } else if (rule->most >= INT32_MAX && (int64_t)value < (int64_t)rule->least) {
        wanted = arena_printf(arena, "at least %" PRIu64, rule->least);
    } else {
        wanted = arena_printf(arena, "from %" PRIu64 " to %" PRIu64, rule->least, rule->most);
    }
    return arena_printf(arena, "is %" PRId64 ", but must be %s", (int64_t)value, wanted);
}

static bool is_scalar_constant(const Module *m, uint32_t id) {
    return m->ids[id].flags & ID_CONSTANT && m->ids[id].type->kind & KIND_SCALAR;
}

bool require_constant(Module *m, const Instruction *instruction, uint32_t id, ConstantRule rule) {
    uint64_t value;
    if (!constant_value(m, id, &value)) {
        if (is_scalar_constant(m, id))
            ARRAY_PUSH(m->arena, m->constant_checks,
                       (PendingConstantCheck){.rule = rule,
                                              .offset = offset_of(m, instruction),
                                              .id = id,
                                              .is_strict = m->is_in_strict_row});
        return true;
    }
    const char *fault = constant_fault(m->arena, &rule, value);
    return !fault || report(m, AT(instruction, rule.rule, .vuid = rule.vuid_number), "%s%s %s", rule.what,
                            label_of(m, id), fault);
}

bool require_equal_constants(Module *m, const Instruction *instruction, uint32_t first, uint32_t second,
                             const Rule *rule, const char *what) {
    if (first == second) return true;
    uint64_t a, b;
    if (constant_value(m, first, &a) && constant_value(m, second, &b))
        return a == b || report(m, AT(instruction, rule), "%s differ: %" PRId64 " and %" PRId64, what,
                                (int64_t)a, (int64_t)b);
    if (is_scalar_constant(m, first) && is_scalar_constant(m, second))
        ARRAY_PUSH(m->arena, m->constant_checks,
                   (PendingConstantCheck){.rule = {rule, what},
                                          .offset = offset_of(m, instruction),
                                          .id = first,
                                          .equal_to = second,
                                          .is_strict = m->is_in_strict_row});
    return true;
}
