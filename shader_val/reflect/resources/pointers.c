// Follows a pointer or a descriptor through its access chains, and counts the bytes on the way.
#include "shader_val/module/constants.h"
#include "shader_val/module/pointer_tracing.h"
#include "shader_val/reflect/resources/walk.h"

// No buffer's block reaches so far, and sums of such offsets do not overflow.
#define FAR_OFFSET ((uint64_t)1 << 40)

static uint32_t or_zero(uint32_t decoration) {
    return decoration == ABSENT ? 0 : decoration;
}

static bool is_row_major(const Reach *reach) {
    return reach->latest_member && reach->latest_member->qualifiers.flags & QUALIFIER_ROW_MAJOR;
}

// Between the elements, columns or components of a composite that is no struct.
static uint32_t enter_any_part(Reach *reach, const Type *composite) {
    uint32_t size = scalar_size(composite->width);
    if (composite->kind & KIND_ARRAY) return or_zero(composite->array_stride);
    if (composite->kind != KIND_MATRIX) return reach->component_stride ? reach->component_stride : size;
    uint32_t matrix_stride = reach->latest_member ? or_zero(reach->latest_member->matrix_stride) : 0;
    if (!is_row_major(reach)) return matrix_stride;
    reach->component_stride = matrix_stride;
    return size;
}

static void advance(Reach *reach, uint64_t index, uint32_t stride) {
    reach->offset = MIN(reach->offset + MIN((uint64_t)saturate(index) * stride, FAR_OFFSET), FAR_OFFSET);
}

const Type *enter_part(Reach *reach, const Type *composite, uint64_t index) {
    if (composite->kind != KIND_STRUCT) {
        advance(reach, index, enter_any_part(reach, composite));
        return composite->element;
    }
    if (index >= composite->count) return &no_type;
    if (reach->member == ABSENT) reach->member = (uint32_t)index;
    reach->latest_member = &composite->members[index];
    advance(reach, 1, or_zero(reach->latest_member->qualifiers.offset));
    return reach->latest_member->type;
}

static uint32_t index_term(Walk *walk, const Frame *frame, uint32_t id) {
    uint32_t term = term_of(walk, frame, id);
    return walk->terms.items[term].dependences & DEPENDS_ON_INVOCATION ? TERM_UNKNOWN : term;
}

// Indexes are signed.
static void advance_by_term(Walk *walk, Reach *reach, uint32_t index, uint32_t stride) {
    if (index == TERM_UNKNOWN) {
        reach->open_strides |= MAX(stride, 1);
        return;
    }
    uint32_t bytes = binary_term(walk, SpvOpIMul, 64, unary_term(walk, SpvOpSConvert, 64, index),
                                 leaf_term(walk, SpvOpConstant, 64, stride));
    reach->base = binary_term(walk, SpvOpIAdd, 64, reach->base, bytes);
}

static bool follow_chain(Walk *walk, const Frame *frame, const Instruction *chain, Reach *reach) {
    const Module *m = walk->m;
    uint32_t word = access_chain_base_word(m, chain->words);
    const Type *pointer = operand_type(m, chain, word);
    const Type *type =
        word == OpAccessChain_Base ? pointer->element : declared_type(m, chain->words[word - 1]);
    if (chain->opcode == SpvOpRawAccessChainNV) return false;
    word++;
    if (chain->opcode != SpvOpAccessChain && chain->opcode != SpvOpInBoundsAccessChain &&
        chain->opcode != SpvOpUntypedAccessChainKHR && chain->opcode != SpvOpUntypedInBoundsAccessChainKHR) {
        if (reach->variable || word == chain->count) return false;
        advance_by_term(walk, reach, index_term(walk, frame, chain->words[word++]),
                        or_zero(pointer->array_stride));
    }
    for (; word < chain->count; word++) {
        uint64_t index;
        if (reach->is_at_array) {
            reach->element = index_term(walk, frame, chain->words[word]);
            reach->is_at_array = false;
            type = type->element;
            if (type->kind & KIND_ARRAY) return false;
        } else if (constant_value(m, chain->words[word], &index) && index <= INT32_MAX) {
            type = enter_part(reach, type, index);
        } else {
            advance_by_term(walk, reach, index_term(walk, frame, chain->words[word]),
                            enter_any_part(reach, type));
            type = type->element;
        }
    }
    return reach->base != TERM_UNKNOWN;
}

static bool follow_step(Walk *walk, const Frame *frame, uint32_t id, Reach *reach) {
    const Module *m = walk->m;
    const Id *record = &m->ids[id];
    const Variable *variable = global_variable(m, id);
    uint32_t source = variable ? 0 : derived_from(m, id);
    if (source) {
        if (!follow_pointer(walk, frame, source, reach)) return false;
        if (!(opcode_info(record->opcode)->flags & OPCODE_IS_ACCESS_CHAIN)) return true;
        Instruction chain = definition_of(m, id);
        return follow_chain(walk, frame, &chain, reach);
    }
    *reach = (Reach){.variable = variable, .element = TERM_ZERO, .base = TERM_ZERO, .member = ABSENT};
    if (variable) {
        reach->is_at_array = variable->type->kind & KIND_ARRAY;
        return variable->binding != ABSENT || variable->storage_class == SpvStorageClassPushConstant;
    }
    if (record->type->storage_class == SpvStorageClassPhysicalStorageBuffer) {
        reach->base = index_term(walk, frame, id);
        return reach->base != TERM_UNKNOWN;
    }
    uint32_t argument = record->opcode == SpvOpFunctionParameter ? argument_of(walk, frame, id) : 0;
    return argument && follow_pointer(walk, frame->caller, argument, reach);
}

bool follow_pointer(Walk *walk, const Frame *frame, uint32_t id, Reach *reach) {
    if (walk->depth == WALK_DEPTH_LIMIT || --walk->steps_left < 0) return false;
    walk->depth++;
    bool is_known = follow_step(walk, frame, id, reach);
    walk->depth--;
    return is_known;
}

static bool is_composite(const Type *type) {
    return type->kind & (KIND_STRUCT | KIND_ARRAY | KIND_MATRIX | KIND_VECTOR);
}

static uint32_t leaf_size(const Type *type) {
    return type->kind & KIND_POINTER ? sizeof(uint64_t) : scalar_size(type->width);
}

uint64_t bytes_reached(Walk *walk, Reach reach, const Type *type) {
    while (is_composite(type) && --walk->steps_left >= 0) {
        uint32_t last = MAX(type->count, 1) - 1;
        for (uint32_t i = 0; type->kind == KIND_STRUCT && i < type->count; i++, walk->steps_left--)
            if (type->members[i].qualifiers.offset > type->members[last].qualifiers.offset) last = i;
        type = enter_part(&reach, type, last);
    }
    return reach.offset + leaf_size(type);
}

uint64_t push_words_reached(Walk *walk, Reach reach, const Type *type) {
    if (reach.offset >= (uint64_t)PUSH_WORD_LIMIT * 4 || walk->depth == WALK_DEPTH_LIMIT) return 0;
    if (!is_composite(type)) return (uint64_t)(leaf_size(type) > 4 ? 3 : 1) << reach.offset / 4;
    if (type->kind & KIND_VECTOR && type->count && !reach.component_stride)
        return push_word_mask((uint32_t)reach.offset, saturate((uint64_t)leaf_size(type) * type->count));
    uint64_t words = 0;
    walk->depth++;
    for (uint32_t i = 0; i < MIN(MAX(type->count, 1), PUSH_WORD_LIMIT * 4) && --walk->steps_left >= 0; i++) {
        Reach part = reach;
        const Type *part_type = enter_part(&part, type, i);
        words |= push_words_reached(walk, part, part_type);
    }
    walk->depth--;
    return words;
}
