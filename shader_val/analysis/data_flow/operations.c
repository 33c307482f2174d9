// Lowers the instructions that compute. Integers and Booleans are followed exactly; of the rest, only what
// depends on what.
#include "shader_val/analysis/data_flow/lowering.h"
#include "shader_val/module/debug_info.h"
#include "shader_val/module/fold.h"

// No vector that is split has more components.
enum { MOST_COMPONENTS = 16 };
// As the `detail` of a TERM_MIX whose first operand gives the low bits.
enum { MIX_PACKED = 1 };

// Gathers any number of terms into one.
typedef struct Mixer {
    uint32_t terms[3], count;
} Mixer;

static void mix_in(Lowering *l, Mixer *mixer, uint32_t term) {
    if (l->terms.items[term].kind == TERM_CONSTANT ||
        (mixer->count && mixer->terms[mixer->count - 1] == term))
        return;
    if (mixer->count == 3)
        *mixer =
            (Mixer){.terms = {add_term(l, TERM_MIX, 0, mixer->terms[0], mixer->terms[1], mixer->terms[2])},
                    .count = 1};
    // Term 0 would pass for no operand.
    mixer->terms[mixer->count++] = term ? term : add_opaque(l);
}

static void mix_in_scalars(Lowering *l, Mixer *mixer, uint32_t id, uint32_t most) {
    uint32_t first = value_of(l, id), count = MIN(size_of(l, l->m->ids[id].type), most);
    for (uint32_t i = 0; i < count; i++) mix_in(l, mixer, l->scalars.items[first + i]);
    l->budget -= count / 8;
}

static uint32_t width_of(const Type *type) {
    return type->kind & KIND_BOOLS ? 1 : type->width ? type->width : 64;
}

static uint32_t mixed(Lowering *l, const Mixer *mixer, TermKind kind) {
    return add_term(l, kind, 0, mixer->terms[0], mixer->terms[1], mixer->terms[2]);
}

// Floats are never taken to be equal, so one term can stand for all of them.
static uint32_t push_mixed(Lowering *l, const Mixer *mixer, TermKind kind, const Type *type) {
    uint32_t whole = mixed(l, mixer, kind), first = l->scalars.count, size = size_of(l, type);
    bool is_split = size > 1 && type->kinds_held & (KIND_INT | KIND_BOOL);
    for (uint32_t i = 0; i < size; i++)
        push_scalar(l, is_split ? add_term(l, TERM_MIX, 0, whole, 0, 0) : whole);
    return first;
}

static uint32_t push_all(Lowering *l, const uint32_t *terms, uint32_t count) {
    uint32_t first = l->scalars.count;
    for (uint32_t i = 0; i < count; i++) push_scalar(l, terms[i]);
    return first;
}

// A scalar operand stands for each component.
static uint32_t component_of(Lowering *l, uint32_t id, uint32_t component) {
    return scalar_of_id(l, id, component < size_of(l, l->m->ids[id].type) ? component : 0);
}

// An operand of a term, where 0 would mean that there is none.
static uint32_t operand_component(Lowering *l, uint32_t id, uint32_t component) {
    uint32_t term = component_of(l, id, component);
    return term ? term : add_opaque(l);
}

static uint32_t push_by_component(Lowering *l, const Type *type, const uint32_t *operands, uint32_t count) {
    Mixer whole = {0};
    uint32_t size = size_of(l, type), traits = 0, terms[MOST_COMPONENTS];
    for (uint32_t k = 0; k < count && follows_undefined(l); k++)
        for (uint32_t i = 0; i < size; i++) traits |= traits_of(l, component_of(l, operands[k], i));
    if (!(traits & TRAIT_MAY_BE_UNDEFINED) || size > MOST_COMPONENTS) {
        for (uint32_t k = 0; k < count; k++) mix_in_scalars(l, &whole, operands[k], ABSENT);
        return push_mixed(l, &whole, TERM_MIX, type);
    }
    for (uint32_t i = 0; i < size; i++) {
        Mixer mixer = {0};
        for (uint32_t k = 0; k < count; k++) mix_in(l, &mixer, component_of(l, operands[k], i));
        terms[i] = mixed(l, &mixer, TERM_MIX);
    }
    return push_all(l, terms, size);
}

// The upper bits of a packed word may be undefined only to be cut off.
static uint32_t without_cut_bits(Lowering *l, uint32_t opcode, uint32_t term) {
    const Term *word = &l->terms.items[original_term(l, term)];
    bool cuts = opcode == SpvOpUConvert || opcode == SpvOpSConvert || opcode == SpvOpBitwiseAnd ||
                opcode == SpvOpShiftLeftLogical;
    return cuts && word->kind == TERM_MIX && word->detail == MIX_PACKED
               ? add_term(l, TERM_MIX, 0, word->operands[0], 0, 0)
               : term;
}

static uint32_t push_folds(Lowering *l, const Type *type, uint32_t opcode, const uint32_t *operands,
                           uint32_t count) {
    uint32_t size = size_of(l, type), terms[MOST_COMPONENTS];
    if (!(type->kind & (KIND_INTS | KIND_BOOLS | KIND_POINTER)))
        return push_by_component(l, type, operands, count);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t left = operand_component(l, operands[0], i);
        if (may_be_undefined(l, left)) left = without_cut_bits(l, opcode, left);
        terms[i] =
            add_fold(l, opcode, width_of(type), left, count > 1 ? operand_component(l, operands[1], i) : 0);
    }
    return push_all(l, terms, size);
}

static uint32_t add_selection(Lowering *l, uint32_t condition, uint32_t if_true, uint32_t if_false) {
    bool needs_site = may_be_undefined(l, if_true) || may_be_undefined(l, if_false);
    return add_term(l, TERM_SELECT, needs_site ? add_site(l, (Site){0}) : 0, condition, if_true, if_false);
}

static uint32_t push_selection(Lowering *l, const Type *type, const uint32_t *operands) {
    for (uint32_t k = 0; k < 3; k++) value_of(l, operands[k]);
    uint32_t first = l->scalars.count;
    for (uint32_t i = 0; i < size_of(l, type); i++) {
        uint32_t if_true = component_of(l, operands[1], i), if_false = component_of(l, operands[2], i);
        push_scalar(l, if_true == if_false
                           ? if_true
                           : add_selection(l, component_of(l, operands[0], i), if_true, if_false));
    }
    return first;
}

static uint32_t push_any_or_all(Lowering *l, uint32_t opcode, uint32_t vector) {
    uint32_t term = operand_component(l, vector, 0);
    for (uint32_t i = 1; i < size_of(l, l->m->ids[vector].type); i++)
        term = add_fold(l, opcode == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd, 1, term,
                        operand_component(l, vector, i));
    return push_all(l, &term, 1);
}

// An address may be kept as two words, of which the low one decides its alignment.
static uint32_t push_bit_cast(Lowering *l, const Type *type, uint32_t operand) {
    const Type *source = l->m->ids[operand].type;
    if (is_logical_pointer(source) || is_logical_pointer(type)) return 0;
    if (size_of(l, source) == size_of(l, type)) return value_of(l, operand);
    if (size_of(l, source) != 2 || type->kind != KIND_TYPED_POINTER) return 0;
    uint32_t term = add_fold(l, SpvOpUConvert, 64, operand_component(l, operand, 0), 0);
    return push_all(l, &term, 1);
}

static uint32_t push_sum_and_carry(Lowering *l, const Type *type, const uint32_t *operands) {
    if (size_of(l, type) != 2) return 0;
    uint32_t left = operand_component(l, operands[0], 0), right = operand_component(l, operands[1], 0);
    uint32_t width = type->members[0].type->width, sum = add_fold(l, SpvOpIAdd, width, left, right);
    return push_all(l, (const uint32_t[]){sum, add_term(l, TERM_MIX, 0, sum, 0, 0)}, 2);
}

static uint32_t push_dynamic_component(Lowering *l, uint32_t vector, uint32_t index, uint32_t inserted) {
    uint32_t size = size_of(l, l->m->ids[vector].type), terms[MOST_COMPONENTS] = {0};
    uint32_t chosen = operand_component(l, index, 0);
    if (size != l->m->ids[vector].type->count) return 1;
    add_uses(l, ACTION_INDEX, 0, value_of(l, index), 1);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t old = component_of(l, vector, i);
        uint32_t is_it =
            add_fold(l, SpvOpIEqual, 1, chosen, add_constant(l, l->m->ids[index].type->width, i));
        if (inserted)
            terms[i] = add_term(l, TERM_ELEMENT, 0, is_it, component_of(l, inserted, 0), old);
        else
            terms[0] = i ? add_term(l, TERM_ELEMENT, 0, is_it, old, terms[0]) : old;
    }
    return push_all(l, terms, inserted ? size : 1);
}

// The operands are the base, what is inserted if `inserts`, the offset and the count.
static uint32_t push_bit_field(Lowering *l, const Type *type, const uint32_t *operands, bool inserts) {
    uint32_t width = type->width, terms[MOST_COMPONENTS], one = add_constant(l, width, 1);
    uint32_t offset = operand_component(l, operands[1 + inserts], 0),
             count = operand_component(l, operands[2 + inserts], 0);
    uint32_t mask = add_fold(l, SpvOpISub, width, add_fold(l, SpvOpShiftLeftLogical, width, one, count), one);
    for (uint32_t i = 0; i < size_of(l, type); i++) {
        uint32_t base = operand_component(l, operands[0], i);
        if (!inserts) {
            terms[i] = add_fold(l, SpvOpBitwiseAnd, width,
                                add_fold(l, SpvOpShiftRightLogical, width, base, offset), mask);
            continue;
        }
        // It may be filling an undefined word field by field.
        if (may_be_undefined(l, base)) return 1;
        uint32_t field = add_fold(l, SpvOpBitwiseAnd, width, operand_component(l, operands[1], i), mask);
        uint32_t others =
            add_fold(l, SpvOpNot, width, add_fold(l, SpvOpShiftLeftLogical, width, mask, offset), 0);
        terms[i] = add_fold(l, SpvOpBitwiseOr, width, add_fold(l, SpvOpBitwiseAnd, width, base, others),
                            add_fold(l, SpvOpShiftLeftLogical, width, field, offset));
    }
    return push_all(l, terms, size_of(l, type));
}

// A pixel's coordinate counts up as an id does.
static bool is_pixel_coordinate(Lowering *l, uint32_t id) {
    const Term *term = &l->terms.items[component_of(l, id, 0)];
    return term->kind == TERM_BUILTIN && term->detail == SpvBuiltInFragCoord * 4;
}

uint32_t push_operation(Lowering *l, const Type *type, uint32_t opcode, const uint32_t *operands,
                        uint32_t count) {
    if (!count || is_logical_pointer(type)) return 0;
    switch (opcode) {
    case SpvOpSelect: return count == 3 ? push_selection(l, type, operands) : 1;
    case SpvOpAny:
    case SpvOpAll: return push_any_or_all(l, opcode, operands[0]);
    case SpvOpBitcast: return push_bit_cast(l, type, operands[0]);
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
        return is_logical_pointer(l->m->ids[operands[0]].type)
                   ? 0
                   : push_folds(l, type, SpvOpUConvert, operands, 1);
    case SpvOpIAddCarry: return count == 2 ? push_sum_and_carry(l, type, operands) : 1;
    case SpvOpVectorExtractDynamic:
        return count == 2 ? push_dynamic_component(l, operands[0], operands[1], 0) : 1;
    case SpvOpVectorInsertDynamic:
        return count == 3 ? push_dynamic_component(l, operands[0], operands[2], operands[1]) : 1;
    case SpvOpBitFieldInsert: return count == 4 ? push_bit_field(l, type, operands, true) : 1;
    case SpvOpBitFieldUExtract: return count == 3 ? push_bit_field(l, type, operands, false) : 1;
    case SpvOpBitReverse:
    case SpvOpBitCount: return push_folds(l, type, opcode, operands, 1);
    case SpvOpFConvert:
        if (size_of(l, type) == size_of(l, l->m->ids[operands[0]].type) &&
            is_blank(l, value_of(l, operands[0]), size_of(l, type)))
            return value_of(l, operands[0]);
        break;
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
        if (size_of(l, type) <= 2 && is_pixel_coordinate(l, operands[0])) return value_of(l, operands[0]);
        break;
    default: break;
    }
    if (fold_operand_count(opcode) == count ||
        (opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordGreaterThanEqual))
        return push_folds(l, type, opcode, operands, count);
    return works_by_component(opcode) ? push_by_component(l, type, operands, count) : 0;
}

static uint32_t add_extreme(Lowering *l, uint32_t comparison, uint32_t a, uint32_t b) {
    return add_term(l, TERM_SELECT, 0, add_fold(l, comparison, 1, a, b), a, b);
}

static uint32_t push_extremes(Lowering *l, const Type *type, uint32_t number, const uint32_t *operands) {
    bool is_signed = number == GLSL_SMin || number == GLSL_SMax || number == GLSL_SClamp;
    uint32_t less = is_signed ? SpvOpSLessThan : SpvOpULessThan,
             greater = is_signed ? SpvOpSGreaterThan : SpvOpUGreaterThan, terms[MOST_COMPONENTS];
    for (uint32_t i = 0; i < size_of(l, type); i++) {
        uint32_t a = operand_component(l, operands[0], i), b = operand_component(l, operands[1], i);
        terms[i] = add_extreme(l, number <= GLSL_SMin ? less : greater, a, b);
        if (number >= GLSL_UClamp)
            terms[i] = add_extreme(l, less, terms[i], operand_component(l, operands[2], i));
    }
    return push_all(l, terms, size_of(l, type));
}

static uint32_t push_magnitudes(Lowering *l, const Type *type, uint32_t operand) {
    uint32_t terms[MOST_COMPONENTS];
    for (uint32_t i = 0; i < size_of(l, type); i++) {
        uint32_t term = operand_component(l, operand, i);
        terms[i] = add_extreme(l, SpvOpSGreaterThan, term, add_fold(l, SpvOpSNegate, type->width, term, 0));
    }
    return push_all(l, terms, size_of(l, type));
}

static uint32_t push_packed(Lowering *l, uint32_t vector) {
    Mixer mixer = {0};
    mix_in_scalars(l, &mixer, vector, ABSENT);
    uint32_t all = mixed(l, &mixer, TERM_MIX), low = operand_component(l, vector, 0);
    return push_all(l, (const uint32_t[]){add_term(l, TERM_MIX, MIX_PACKED, low, all, 0)}, 1);
}

uint32_t push_extended_operation(Lowering *l, const Type *type, const uint32_t *words) {
    if (extended_set(l->m, words) != SET_GLSL) return 0;
    uint32_t number = words[OpExtInst_Instruction], count = word_count_of(words) - OpExtInst_Operand1;
    const uint32_t *operands = words + OpExtInst_Operand1;
    if (number >= GLSL_FMin && number <= GLSL_SClamp && type->kind & KIND_INTS)
        return push_extremes(l, type, number, operands);
    if (number >= GLSL_PackSnorm4x8 && number <= GLSL_PackHalf2x16) return push_packed(l, operands[0]);
    if (number == GLSL_SAbs) return push_magnitudes(l, type, operands[0]);
    return glsl_works_by_component(number) ? push_by_component(l, type, operands, count) : 0;
}

static bool is_group_operation(uint32_t opcode) {
    return strncmp(opcode_name(opcode), "OpGroup", 7) == 0 ||
           strncmp(opcode_name(opcode), "OpSubgroup", 10) == 0;
}

// Only a reduction or a scan takes a value from every invocation; the others may pass over undefined ones.
static uint32_t push_group_operation(Lowering *l, const Type *type, const uint32_t *words) {
    uint32_t opcode = opcode_of(words), terms[MOST_COMPONENTS];
    if (opcode == SpvOpGroupNonUniformElect && l->entry->stage & STAGES_WORKGROUP) {
        uint32_t lane = add_term(l, TERM_BUILTIN, SpvBuiltInSubgroupLocalInvocationId * 4, 0, 0, 0);
        terms[0] = add_fold(l, SpvOpIEqual, 1, lane, add_constant(l, 32, 0));
        return push_all(l, terms, 1);
    }
    if (opcode < SpvOpGroupNonUniformIAdd || opcode > SpvOpGroupNonUniformLogicalXor) return 1;
    bool is_reduction = words[OpGroupNonUniformIAdd_Operation] == SpvGroupOperationReduce;
    for (uint32_t i = 0; i < size_of(l, type); i++)
        terms[i] = add_term(l, is_reduction ? TERM_REDUCTION : TERM_OPAQUE, 0,
                            component_of(l, words[OpGroupNonUniformIAdd_Value], i), 0, 0);
    return push_all(l, terms, size_of(l, type));
}

// Whether the result is the same for the same operands.
static bool is_pure(uint32_t opcode) {
    return opcode == SpvOpExtInst || (opcode >= SpvOpTranspose && opcode <= SpvOpSMulExtended) ||
           (opcode >= SpvOpSDot && opcode <= SpvOpSUDotAccSat) || opcode == SpvOpCooperativeMatrixMulAddKHR;
}

typedef struct Gathering {
    Mixer mixer;
    bool has_result, has_pointer;
    bool is_needed; // the result is made from all operands
} Gathering;

static void gather_operand(Lowering *l, Gathering *gathering, const uint32_t *words, uint32_t word) {
    const Module *m = l->m;
    const Type *type = m->ids[words[word]].type;
    if (!type->kind || m->ids[words[word]].flags & ID_NOT_VALUE) return;
    if (is_logical_pointer(type)) {
        lower_unknown_access(l, opcode_of(words), words[word]);
        gathering->has_pointer = true;
        return;
    }
    uint32_t count = type->kind & KIND_VECTOR && opcode_of(words) != SpvOpExtInst
                         ? needed_components(m, words, word)
                         : ABSENT;
    if (gathering->has_result) {
        if (gathering->is_needed) mix_in_scalars(l, &gathering->mixer, words[word], count);
    } else {
        add_uses(l, ACTION_STORE, 0, value_of(l, words[word]), MIN(count, size_of(l, type)));
    }
}

uint32_t push_unknown_operation(Lowering *l, const Type *type, const uint32_t *words) {
    Module *m = l->m;
    uint32_t opcode = opcode_of(words), count = word_count_of(words);
    if (!is_pure(opcode) && is_group_operation(opcode)) return push_group_operation(l, type, words);
    const OpcodeInfo *info = opcode_info(opcode);
    Gathering gathering = {.has_result = type->kind & ~KIND_VOID, .is_needed = is_pure(opcode)};
    if (opcode == SpvOpExtInst && extended_set(m, words) == SET_GLSL) {
        for (uint32_t word = OpExtInst_Operand1; word < count; word++)
            gather_operand(l, &gathering, words, word);
    } else if (count >= info->least_words && count <= info->most_plain_words) {
        for (uint32_t word = info->first_operand; word < MIN(count, info->id_end); word++)
            gather_operand(l, &gathering, words, word);
    } else {
        Instruction instruction = instruction_at(m, l->offset);
        OperandList *list = &module_lookups(m)->operands;
        read_operands(m, &instruction, list);
        EACH (const Operand, operand, list->items, list->count)
            if (is_id_operand(operand)) gather_operand(l, &gathering, words, operand->word);
    }
    if (!gathering.has_result || is_logical_pointer(type)) return 1;
    bool is_known_function = is_pure(opcode) && !gathering.has_pointer;
    bool reads_image = opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageRead;
    return push_mixed(l, &gathering.mixer,
                      reads_image                                       ? TERM_TEXEL
                      : is_known_function || opcode == SpvOpArrayLength ? TERM_MIX
                                                                        : TERM_OPAQUE,
                      type);
}
