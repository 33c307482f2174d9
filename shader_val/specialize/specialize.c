#include "shader_val/specialize/specialize.h"

#include "base/word_map.h"
#include "shader_val/module/fold.h"

// Up to this many values are searched; more are hashed first.
enum { SEARCHED_VALUES = 16 };

typedef struct GivenValues {
    const SpecValue *values;
    uint32_t count;
    bool leaves_rest_unknown; // and not at their defaults
    WordMap positions;        // by id, counted from 1
} GivenValues;

static GivenValues index_values(Arena *arena, const SpecValue *values, uint32_t count) {
    GivenValues given = {values, count};
    if (count > SEARCHED_VALUES)
        for (uint32_t i = count; i > 0; i--)
            *word_map_at(arena, &given.positions, pair_key(1, values[i - 1].spec_id)) = i;
    return given;
}

static const SpecValue *find_value(const GivenValues *given, uint32_t spec_id) {
    if (given->count > SEARCHED_VALUES) {
        uint32_t position = word_map_get(&given->positions, pair_key(1, spec_id));
        return position ? &given->values[position - 1] : NULL;
    }
    EACH (const SpecValue, value, given->values, given->count)
        if (value->spec_id == spec_id) return value;
    return NULL;
}

static FoldValue fold_constant(const Specialization *earlier, const GivenValues *given,
                               const SpecConstant *constant) {
    if (constant->opcode == SpvOpSpecConstant || constant->opcode == SpvOpConstant) {
        const SpecValue *value = constant->spec_id == ABSENT ? NULL : find_value(given, constant->spec_id);
        if (given->leaves_rest_unknown && constant->spec_id != ABSENT)
            return (FoldValue){0, constant->width, false};
        uint64_t bits = value ? value->bits : constant->value;
        bits = constant->width == 1 ? bits != 0 : truncate_bits(bits, constant->width);
        return (FoldValue){bits, constant->width, true};
    }
    FoldValue operands[COUNT_OF(constant->operands)];
    for (uint32_t i = 0, count = fold_operand_count(constant->opcode); i < count; i++) {
        uint32_t index = constant->operands[i];
        operands[i] = (FoldValue){earlier->values[index], earlier->reflection->constants[index].width,
                                  earlier->is_known[index]};
    }
    return fold_operation(constant->opcode, constant->width, operands);
}

static Specialization fold_all(Arena *arena, const Reflection *reflection, GivenValues given) {
    uint64_t *folded = ARENA_NEW(arena, uint64_t, reflection->constant_count);
    bool *is_known = ARENA_NEW(arena, bool, reflection->constant_count);
    TypeMeasure *measures = ARENA_RAW(arena, TypeMeasure, reflection->type_count);
    Specialization specialization = {
        .reflection = reflection, .values = folded, .is_known = is_known, .measures = measures};
    for (uint32_t i = 1; i < reflection->constant_count; i++) {
        FoldValue value = fold_constant(&specialization, &given, &reflection->constants[i]);
        folded[i] = value.bits;
        is_known[i] = value.is_known;
    }
    for (uint32_t i = 0; i < reflection->type_count; i++)
        measures[i] = measure_from_parts(measures, reflection->types[i],
                                         amount_of(&specialization, reflection->types[i]->count));
    return specialization;
}

Specialization specialize(Arena *arena, const Reflection *reflection, const SpecValue *values,
                          uint32_t count) {
    return fold_all(arena, reflection, index_values(arena, values, count));
}

Specialization specialize_unknown(Arena *arena, const Reflection *reflection) {
    return fold_all(arena, reflection, (GivenValues){.leaves_rest_unknown = true});
}

uint32_t descriptor_count(const Specialization *specialization, const ShaderVariable *variable) {
    uint32_t count = 1;
    for (const ShaderType *type = variable->type; type && is_array_type(type); type = type->element)
        count = saturate((uint64_t)count * amount_of(specialization, type->count));
    return count;
}
