// The term of a scalar: through operations, composites, parameters and calls.
#include "shader_val/module/constants.h"
#include "shader_val/module/fold.h"
#include "shader_val/module/pointer_tracing.h"
#include "shader_val/reflect/resources/walk.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { HALF_ADDRESS_BITS = 32 };

// 0 for a type whose values are not followed.
static uint32_t width_of(const Type *type) {
    if (type->kind & KIND_POINTER)
        return type->storage_class == SpvStorageClassPhysicalStorageBuffer ? 64 : 0;
    return type->kind == KIND_BOOL ? 1 : type->kind & KIND_NUMBER && type->width <= 64 ? type->width : 0;
}

uint32_t argument_of(const Walk *walk, const Frame *frame, uint32_t parameter) {
    uint32_t word = OpFunctionCall_Argument0 + walk->ids[parameter].parameter;
    return frame->caller && word < word_count_of(frame->call) ? frame->call[word] : 0;
}

static uint32_t pushed_term(Walk *walk, const Frame *frame, uint32_t pointer, const Type *type, Part part) {
    Reach reach;
    if (!follow_pointer(walk, frame, pointer, &reach) || reach.base != TERM_ZERO || reach.open_strides)
        return TERM_UNKNOWN;
    while (part.count) type = enter_part(&reach, type, part.indexes[--part.count]);
    uint32_t width = width_of(type);
    if (width < 8 || reach.offset + width / 8 > (uint64_t)PUSH_WORD_LIMIT * 4) return TERM_UNKNOWN;
    return leaf_term(walk, SpvOpLoad, width, reach.offset);
}

static bool numbers_invocations(const Variable *variable) {
    uint32_t builtin = variable ? variable->qualifiers.builtin : ABSENT;
    return builtin == SpvBuiltInGlobalInvocationId || builtin == SpvBuiltInLocalInvocationId ||
           builtin == SpvBuiltInLocalInvocationIndex || builtin == SpvBuiltInWorkgroupId;
}

static uint32_t loaded_term(Walk *walk, const Frame *frame, uint32_t id, Part part) {
    const Module *m = walk->m;
    uint32_t pointer = words_of(m, id)[OpLoad_Pointer];
    switch (m->ids[pointer].type->storage_class) {
    case SpvStorageClassPushConstant: return pushed_term(walk, frame, pointer, m->ids[id].type, part);
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return stored_term(walk, frame, pointer, (Site){m->ids[id].offset, m->ids[id].block}, part);
    case SpvStorageClassInput:
        if (!numbers_invocations(root_variable(m, pointer))) return TERM_UNKNOWN;
        return leaf_term(walk, SpvOpVariable, m->ids[id].type->width, 0);
    default: return TERM_UNKNOWN;
    }
}

// Besides a change of type, an address is made of two words, or is taken apart into them.
static uint32_t bitcast_term(Walk *walk, const Frame *frame, const Instruction *cast, Part part) {
    uint32_t operand = cast->words[OpBitcast_Operand];
    const Type *from = walk->m->ids[operand].type;
    uint32_t from_count = from->kind & KIND_VECTOR ? from->count : 1;
    uint32_t to_count = cast->type->kind & KIND_VECTOR ? cast->type->count : 1;
    if (from_count == to_count) return part_term(walk, frame, operand, part);
    if (width_of(from) == 64 && to_count == 2 && part.count == 1) {
        uint32_t shift = leaf_term(walk, SpvOpConstant, 64, part.indexes[0] ? HALF_ADDRESS_BITS : 0);
        uint32_t half = binary_term(walk, SpvOpShiftRightLogical, 64, term_of(walk, frame, operand), shift);
        return unary_term(walk, SpvOpUConvert, HALF_ADDRESS_BITS, half);
    }
    if (width_of(cast->type) != 64 || from_count != 2) return TERM_UNKNOWN;
    uint32_t low = unary_term(walk, SpvOpUConvert, 64, part_term(walk, frame, operand, (Part){1, {0}}));
    uint32_t high = unary_term(walk, SpvOpUConvert, 64, part_term(walk, frame, operand, (Part){1, {1}}));
    uint32_t shift = leaf_term(walk, SpvOpConstant, 64, HALF_ADDRESS_BITS);
    return binary_term(walk, SpvOpBitwiseOr, 64, low,
                       binary_term(walk, SpvOpShiftLeftLogical, 64, high, shift));
}

// Only one that counts a loop, or that joins two ways forward, as `a && b` and `c ? a : b` make.
static uint32_t phi_term(Walk *walk, const Frame *frame, const Instruction *phi, uint32_t width) {
    const Module *m = walk->m;
    const uint32_t *pairs = phi->words + OpPhi_Variable;
    if (phi->count != OpPhi_Variable + 4) return TERM_UNKNOWN;
    uint32_t block = m->ids[phi->result].block, first = m->ids[pairs[1]].block,
             second = m->ids[pairs[3]].block;
    if (first >= block) return TERM_UNKNOWN;
    if (second >= block)
        return counter_term(
            walk, frame,
            (Counter){
                .id = phi->result, .first = pairs[0], .start = first, .next = pairs[2], .latch = second});
    uint32_t condition = edge_condition(walk, frame, first, block);
    if (condition == TERM_UNKNOWN) return TERM_UNKNOWN;
    uint32_t if_true = term_of(walk, frame, pairs[0]);
    return operation_term(walk, SpvOpSelect, width, condition, if_true, term_of(walk, frame, pairs[2]));
}

static uint32_t extreme_term(Walk *walk, SpvOp comparison, uint32_t width, uint32_t first, uint32_t second) {
    return operation_term(walk, SpvOpSelect, width, binary_term(walk, comparison, 1, first, second), first,
                          second);
}

// Of the extended instructions, those that keep an index in bounds.
static uint32_t bounded_term(Walk *walk, const Frame *frame, const uint32_t *words, uint32_t width) {
    uint32_t number = extended_set(walk->m, words) == SET_GLSL ? words[OpExtInst_Instruction] : 0;
    bool is_signed = number == GLSLstd450SMin || number == GLSLstd450SMax || number == GLSLstd450SClamp;
    if (!is_signed && number != GLSLstd450UMin && number != GLSLstd450UMax && number != GLSLstd450UClamp)
        return TERM_UNKNOWN;
    const uint32_t *operand = words + OpExtInst_Operand1;
    uint32_t term = term_of(walk, frame, *operand++);
    if (number != GLSLstd450SMin && number != GLSLstd450UMin)
        term = extreme_term(walk, is_signed ? SpvOpSGreaterThan : SpvOpUGreaterThan, width, term,
                            term_of(walk, frame, *operand++));
    if (number != GLSLstd450SMax && number != GLSLstd450UMax)
        term = extreme_term(walk, is_signed ? SpvOpSLessThan : SpvOpULessThan, width, term,
                            term_of(walk, frame, *operand));
    return term;
}

// The field is moved to the top, and then to the bottom.
static uint32_t bit_field_term(Walk *walk, const Frame *frame, const uint32_t *words, uint32_t width) {
    uint32_t base = term_of(walk, frame, words[OpBitFieldUExtract_Base]);
    if (base == TERM_UNKNOWN) return TERM_UNKNOWN;
    uint32_t count = term_of(walk, frame, words[OpBitFieldUExtract_Count]);
    uint32_t down = binary_term(walk, SpvOpISub, width, leaf_term(walk, SpvOpConstant, width, width), count);
    uint32_t up =
        binary_term(walk, SpvOpISub, width, down, term_of(walk, frame, words[OpBitFieldUExtract_Offset]));
    SpvOp shift =
        opcode_of(words) == SpvOpBitFieldUExtract ? SpvOpShiftRightLogical : SpvOpShiftRightArithmetic;
    return binary_term(walk, shift, width, binary_term(walk, SpvOpShiftLeftLogical, width, base, up), down);
}

static uint32_t any_or_all_term(Walk *walk, const Frame *frame, const uint32_t *words) {
    bool is_any = opcode_of(words) == SpvOpAny;
    uint32_t vector = words[OpAny_Vector], count = walk->m->ids[vector].type->count,
             term = is_any ? TERM_FALSE : TERM_TRUE;
    if (!count || count > 4) return TERM_UNKNOWN;
    for (uint32_t i = 0; i < count; i++)
        term = binary_term(walk, is_any ? SpvOpLogicalOr : SpvOpLogicalAnd, 1, term,
                           part_term(walk, frame, vector, (Part){1, {i}}));
    return term;
}

// Of a scalar, or of one component of a vector.
static uint32_t folded_term(Walk *walk, const Frame *frame, const Instruction *instruction, uint32_t width,
                            Part part) {
    SpvOp opcode = (SpvOp)instruction->opcode;
    if (opcode == SpvOpConvertUToPtr || opcode == SpvOpConvertPtrToU) opcode = SpvOpUConvert;
    uint32_t count = fold_operand_count(opcode), first = opcode_info(opcode)->first_operand;
    if (!count || !width || instruction->count != first + count) return TERM_UNKNOWN;
    bool tolerates_unknown = opcode == SpvOpLogicalAnd || opcode == SpvOpLogicalOr || opcode == SpvOpSelect;
    uint32_t operands[3] = {TERM_UNKNOWN};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = instruction->words[first + i];
        operands[i] =
            part_term(walk, frame, id, walk->m->ids[id].type->kind & KIND_VECTOR ? part : (Part){0});
        if (operands[i] == TERM_UNKNOWN && !tolerates_unknown) return TERM_UNKNOWN;
    }
    return operation_term(walk, opcode, width, operands[0], operands[1], operands[2]);
}

static uint32_t computed_term(Walk *walk, const Frame *frame, const Instruction *instruction,
                              uint32_t width) {
    SpvOp opcode = (SpvOp)instruction->opcode;
    if (opcode == SpvOpAny || opcode == SpvOpAll) return any_or_all_term(walk, frame, instruction->words);
    if (opcode == SpvOpBitFieldUExtract || opcode == SpvOpBitFieldSExtract)
        return bit_field_term(walk, frame, instruction->words, width);
    if (opcode == SpvOpExtInst) return bounded_term(walk, frame, instruction->words, width);
    if (opcode == SpvOpPhi) return phi_term(walk, frame, instruction, width);
    if (opcode_info(opcode)->flags & OPCODE_IS_ACCESS_CHAIN) {
        Reach reach;
        if (!follow_pointer(walk, frame, instruction->result, &reach) || reach.open_strides)
            return TERM_UNKNOWN;
        return binary_term(walk, SpvOpIAdd, 64, reach.base, leaf_term(walk, SpvOpConstant, 64, reach.offset));
    }
    return folded_term(walk, frame, instruction, width, (Part){0});
}

static uint32_t constant_term(Walk *walk, uint32_t id, uint32_t width) {
    uint64_t value;
    if (constant_value(walk->m, id, &value)) return leaf_term(walk, SpvOpConstant, width, value);
    if (!(walk->m->ids[id].flags & ID_SPEC_CONSTANT)) return TERM_UNKNOWN;
    return leaf_term(walk, SpvOpSpecConstant, width, reflect_amount(walk->builder, id).constant);
}

static uint32_t null_term(Walk *walk, const Type *type, Part part) {
    uint32_t width = width_of(part.count == 1 && type->kind & KIND_VECTOR ? type->element : type);
    return width ? leaf_term(walk, SpvOpConstant, width, 0) : TERM_UNKNOWN;
}

// Only of a function without branches, since the conditions of blocks are kept for one call at a time.
static uint32_t returned_term(Walk *walk, const Frame *frame, const uint32_t *call, Part part) {
    const Module *m = walk->m;
    const Function *callee = function_named(m, call[OpFunctionCall_Function]);
    if (!callee || callee->block_count != 1) return TERM_UNKNOWN;
    const uint32_t *end = m->words + m->blocks.items[callee->first_block].terminator_offset;
    Frame inner = {
        .caller = frame, .call = call, .number = ++walk->frame_count, .block = callee->first_block};
    return opcode_of(end) == SpvOpReturnValue ? part_term(walk, &inner, end[OpReturnValue_Value], part)
                                              : TERM_UNKNOWN;
}

static uint32_t shuffled_term(Walk *walk, const Frame *frame, const Instruction *shuffle, Part part) {
    if (part.count != 1 || part.indexes[0] >= shuffle->count - OpVectorShuffle_Components)
        return TERM_UNKNOWN;
    uint32_t chosen = shuffle->words[OpVectorShuffle_Components + part.indexes[0]];
    uint32_t left_count = operand_type(walk->m, shuffle, OpVectorShuffle_Vector1)->count;
    if (chosen == ABSENT || !left_count) return TERM_UNKNOWN;
    bool is_right = chosen >= left_count;
    return part_term(walk, frame, shuffle->words[OpVectorShuffle_Vector1 + is_right],
                     (Part){1, {is_right ? chosen - left_count : chosen}});
}

static uint32_t inserted_term(Walk *walk, const Frame *frame, const Instruction *insertion, Part part) {
    Part rest = part;
    for (uint32_t word = OpCompositeInsert_Indexes; word < insertion->count; word++)
        if (!rest.count || rest.indexes[--rest.count] != insertion->words[word])
            return part_term(walk, frame, insertion->words[OpCompositeInsert_Composite], part);
    return part_term(walk, frame, insertion->words[OpCompositeInsert_Object], rest);
}

static uint32_t defined_term(Walk *walk, const Frame *frame, uint32_t id, Part part) {
    Instruction definition = definition_of(walk->m, id);
    const uint32_t *words = definition.words;
    switch (definition.opcode) {
    case SpvOpLoad: return loaded_term(walk, frame, id, part);
    case SpvOpCopyObject:
    case SpvOpCopyLogical: return part_term(walk, frame, words[OpCopyObject_Operand], part);
    case SpvOpBitcast: return bitcast_term(walk, frame, &definition, part);
    case SpvOpFunctionCall: return returned_term(walk, frame, words, part);
    case SpvOpVectorShuffle: return shuffled_term(walk, frame, &definition, part);
    case SpvOpCompositeInsert: return inserted_term(walk, frame, &definition, part);
    case SpvOpConstantNull: return null_term(walk, definition.type, part);
    case SpvOpFunctionParameter: {
        uint32_t argument = argument_of(walk, frame, id);
        return argument ? part_term(walk, frame->caller, argument, part) : TERM_UNKNOWN;
    }
    case SpvOpCompositeExtract:
        for (uint32_t word = definition.count; word-- > OpCompositeExtract_Indexes;)
            if (!add_outer_index(&part, words[word])) return TERM_UNKNOWN;
        return part_term(walk, frame, words[OpCompositeExtract_Composite], part);
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: {
        uint32_t count = definition.count - OpCompositeConstruct_Constituents;
        if (!part.count || count != definition.type->count || definition.type->kind & KIND_COOP_MATRIX)
            return TERM_UNKNOWN;
        uint32_t index = part.indexes[--part.count];
        return index < count ? part_term(walk, frame, words[OpCompositeConstruct_Constituents + index], part)
                             : TERM_UNKNOWN;
    }
    default: break;
    }
    if (part.count == 1 && definition.type->kind & KIND_VECTOR)
        return folded_term(walk, frame, &definition, width_of(definition.type->element), part);
    uint32_t width = width_of(definition.type);
    if (part.count || !width) return TERM_UNKNOWN;
    return walk->m->ids[id].flags & ID_CONSTANT ? constant_term(walk, id, width)
                                                : computed_term(walk, frame, &definition, width);
}

uint32_t part_term(Walk *walk, const Frame *frame, uint32_t id, Part part) {
    IdNote *note = &walk->ids[id];
    if (!part.count && note->frame == frame->number) return note->term;
    if (walk->depth == WALK_DEPTH_LIMIT || --walk->steps_left < 0) return TERM_UNKNOWN;
    walk->depth++;
    uint32_t term = defined_term(walk, frame, id, part);
    walk->depth--;
    // Outside its loop such a value is another.
    if (part.count || walk->terms.items[term].dependences & DEPENDS_ON_ITERATION) return term;
    note->frame = frame->number;
    note->term = (uint16_t)term;
    return term;
}

uint32_t term_of(Walk *walk, const Frame *frame, uint32_t id) {
    return part_term(walk, frame, id, (Part){0});
}
