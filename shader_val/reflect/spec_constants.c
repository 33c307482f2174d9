// Breaks the specialization constants and the expressions over them down to scalars, which a pipeline can
// fold in one sweep.
#include "shader_val/module/debug_info.h"
#include "shader_val/module/decoder.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/fold.h"
#include "shader_val/reflect/builder.h"
#include "shader_val/reflect/spec_check.h"

// Operations on longer vectors stay unknown.
enum { MOST_COMPONENTS = 16 };

// In the place of a component, the key of the id that a composite was extracted from.
#define SAME_AS ABSENT

static uint32_t add_constant(Builder *builder, uint32_t opcode, const Type *scalar, uint64_t value) {
    uint32_t width = scalar->kind == KIND_BOOL ? 1 : MIN(MAX(scalar->width, 1), 64);
    ARRAY_PUSH(builder->m->arena, builder->constants,
               (SpecConstant){.opcode = (uint16_t)opcode,
                              .width = (uint8_t)width,
                              .is_float = scalar->kind == KIND_FLOAT,
                              .is_signed = scalar->kind == KIND_SINT,
                              .spec_id = ABSENT,
                              .value = truncate_bits(value, width)});
    return builder->constants.count - 1;
}

static void remember(Builder *builder, uint32_t id, uint32_t component, uint32_t index) {
    *word_map_at(builder->m->arena, &builder->constant_indexes, pair_key(id, component)) = index;
}

static uint32_t original_of(const Builder *builder, uint32_t id) {
    uint32_t original = word_map_get(&builder->constant_indexes, pair_key(id, SAME_AS));
    return original ? original : id;
}

// The id of a composite constant's part, or 0 if it has none.
static uint32_t constituent(const Builder *builder, uint32_t composite, uint32_t index) {
    const uint32_t *words = words_of(builder->m, composite);
    switch (builder->m->ids[composite].opcode) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return index < word_count_of(words) - OpConstantComposite_Constituents
                   ? original_of(builder, words[OpConstantComposite_Constituents + index])
                   : 0;
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
        return original_of(builder, words[OpConstantCompositeReplicateEXT_Value]);
    default: return 0;
    }
}

// The index in the constants of a vector's component, or with 0 of a scalar.
static uint32_t scalar_index(Builder *builder, uint32_t id, uint32_t component) {
    const Module *m = builder->m;
    id = original_of(builder, id);
    uint32_t part = constituent(builder, id, component);
    if (part) id = part, component = 0;
    uint32_t index = word_map_get(&builder->constant_indexes, pair_key(id, component));
    if (index) return index;
    uint64_t value = 0;
    bool is_known = constant_value(m, id, &value) || m->ids[id].opcode == SpvOpConstantNull;
    index = add_constant(builder, is_known ? SpvOpConstant : SpvOpUndef,
                         m->ids[id].offset ? m->ids[id].type->scalar : &no_type, value);
    if (id) remember(builder, id, component, index);
    return index;
}

static void add_settable(Builder *builder, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    uint64_t value = instruction->opcode == SpvOpSpecConstantTrue;
    if (instruction->opcode == SpvOpSpecConstant)
        value =
            (instruction->count > OpSpecConstant_Value + 1 ? (uint64_t)words[OpSpecConstant_Value + 1] << 32
                                                           : 0) |
            words[OpSpecConstant_Value];
    uint32_t index = add_constant(builder, SpvOpSpecConstant, instruction->type, value);
    builder->constants.items[index].spec_id =
        decoration_value(builder->m, instruction->result, SpvDecorationSpecId);
    builder->constants.items[index].name = reflect_name(builder, debug_name(builder->m, instruction->result));
    remember(builder, instruction->result, 0, index);
}

// An operation's operands stand one word later than those of its own instruction.
#define OPERATION_WORD(operand) ((operand) + 1)

static void add_extraction(Builder *builder, const Instruction *instruction) {
    uint32_t id = original_of(builder, instruction->words[OPERATION_WORD(OpCompositeExtract_Composite)]),
             word = OPERATION_WORD(OpCompositeExtract_Indexes);
    for (uint32_t part;
         word < instruction->count && (part = constituent(builder, id, instruction->words[word])); word++)
        id = part;
    if (word == instruction->count)
        remember(builder, instruction->result, SAME_AS, id);
    else if (word + 1 == instruction->count && builder->m->ids[id].type->kind & KIND_VECTOR &&
             instruction->words[word] < MOST_COMPONENTS)
        remember(builder, instruction->result, 0, scalar_index(builder, id, instruction->words[word]));
}

// 0 if it cannot be told.
static uint32_t operation_component(Builder *builder, const Instruction *instruction, uint32_t component) {
    const Module *m = builder->m;
    const uint32_t *words = instruction->words;
    uint32_t opcode = words[OpSpecConstantOp_Opcode], count = fold_operand_count(opcode), operands[3] = {0};
    if (opcode == SpvOpCompositeInsert && instruction->count == OPERATION_WORD(OpCompositeInsert_Indexes) + 1)
        return words[OPERATION_WORD(OpCompositeInsert_Indexes)] == component
                   ? scalar_index(builder, words[OPERATION_WORD(OpCompositeInsert_Object)], 0)
                   : scalar_index(builder, words[OPERATION_WORD(OpCompositeInsert_Composite)], component);
    if (opcode == SpvOpVectorShuffle &&
        OPERATION_WORD(OpVectorShuffle_Components) + component < instruction->count) {
        uint32_t chosen = words[OPERATION_WORD(OpVectorShuffle_Components) + component],
                 first_count = operand_type(m, instruction, OPERATION_WORD(OpVectorShuffle_Vector1))->count;
        if (chosen >= 2 * MOST_COMPONENTS) return 0;
        return chosen < first_count
                   ? scalar_index(builder, words[OPERATION_WORD(OpVectorShuffle_Vector1)], chosen)
                   : scalar_index(builder, words[OPERATION_WORD(OpVectorShuffle_Vector2)],
                                  chosen - first_count);
    }
    if (!count || instruction->count != OPERATION_WORD(OpIAdd_Operand1) + count) return 0;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = scalar_index(
            builder, words[OPERATION_WORD(OpIAdd_Operand1) + i],
            operand_type(m, instruction, OPERATION_WORD(OpIAdd_Operand1) + i)->kind & KIND_VECTOR ? component
                                                                                                  : 0);
    uint32_t index = add_constant(builder, opcode, instruction->type->scalar, 0);
    memcpy(builder->constants.items[index].operands, operands, sizeof operands);
    builder->constants.items[index].name = reflect_name(builder, debug_name(builder->m, instruction->result));
    return index;
}

static void add_operation(Builder *builder, const Instruction *instruction) {
    const Type *type = instruction->type;
    if (instruction->words[OpSpecConstantOp_Opcode] == SpvOpCompositeExtract) {
        add_extraction(builder, instruction);
    } else if (type->kind & KIND_SCALARS && type->count <= MOST_COMPONENTS) {
        for (uint32_t component = 0; component < type->count; component++)
            remember(builder, instruction->result, component,
                     operation_component(builder, instruction, component));
    }
}

void reflect_spec_constants(Builder *builder) {
    Module *m = builder->m;
    add_constant(builder, SpvOpUndef, &no_type, 0);
    ARRAY_EACH (const uint32_t, id, m->spec_constants) {
        Instruction instruction = definition_of(m, *id);
        if (m->ids[*id].flags & ID_POISON) continue;
        if (instruction.opcode == SpvOpSpecConstantOp)
            add_operation(builder, &instruction);
        else if (instruction.opcode >= SpvOpSpecConstantTrue && instruction.opcode <= SpvOpSpecConstant)
            add_settable(builder, &instruction);
    }
}

Amount reflect_component(Builder *builder, uint32_t vector, uint32_t component) {
    const Module *m = builder->m;
    uint32_t part = constituent(builder, vector, component), id = part ? part : vector;
    uint64_t value;
    if (!constant_value(m, id, &value)) return (Amount){0, scalar_index(builder, vector, component)};
    return (Amount){m->ids[id].type->width > 32 ? saturate(value) : (uint32_t)value};
}

Amount reflect_amount(Builder *builder, uint32_t id) {
    return reflect_component(builder, id, 0);
}

static bool is_same_check(const PendingConstantCheck *a, const PendingConstantCheck *b) {
    return a->rule.rule == b->rule.rule && a->rule.least == b->rule.least && a->rule.most == b->rule.most &&
           a->rule.power_of_two == b->rule.power_of_two && a->is_strict == b->is_strict;
}

static const KeptCode *keep_code(Builder *builder, const void *code) {
    const Module *m = builder->m;
    ConstantSite *sites = ARENA_RAW(builder->keep, ConstantSite, m->spec_constants.count);
    size_t size = m->word_count * sizeof(uint32_t);
    KeptCode kept = {
        .code = arena_copy(builder->keep, code, size), .size = size, .options = *m->options, .sites = sites};
    ARRAY_EACH (const uint32_t, id, m->spec_constants)
        if (m->ids[*id].type->kind & KIND_SCALAR)
            sites[kept.site_count++] = (ConstantSite){m->ids[*id].offset, scalar_index(builder, *id, 0)};
    return ARENA_COPY(builder->keep, &kept, 1);
}

void reflect_spec_checks(Builder *builder, const void *code, Reflection *reflection) {
    Module *m = builder->m;
    if (m->decoder->awaits_specialization && !m->is_damaged) {
        reflection->kept_code = keep_code(builder, code);
        return;
    }
    ARRAY(SpecCheck) checks = {0};
    WordMap latest = {0};
    for (uint32_t i = 0; i < m->constant_checks.count; i++) {
        const PendingConstantCheck *pending = &m->constant_checks.items[i];
        uint32_t *earlier = word_map_at(m->arena, &latest, pair_key(pending->id, pending->equal_to));
        if (*earlier && is_same_check(pending, &m->constant_checks.items[*earlier - 1])) continue;
        *earlier = i + 1;
        SpecCheck check = {.rule = pending->rule,
                           .constant = scalar_index(builder, pending->id, 0),
                           .is_strict = pending->is_strict};
        check.origin = reflect_origin(builder, pending->offset);
        if (pending->equal_to) check.equal_to = scalar_index(builder, pending->equal_to, 0);
        ARRAY_PUSH(m->arena, checks, check);
    }
    reflection->spec_checks = ARENA_COPY(builder->keep, checks.items, checks.count);
    reflection->spec_check_count = checks.count;
}
