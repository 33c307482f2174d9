// Lowers constants, and the instructions that only move scalars about.
#include "shader_val/analysis/data_flow/lowering.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/decorations.h"

// Constants that are made of others deeper than this are opaque.
enum { MOST_CONSTANT_NESTING = 96 };

static void push_copies(Lowering *l, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t term = l->scalars.items[first + i];
        push_scalar(l, term);
    }
    l->budget -= count / 8;
}

static uint32_t push_repeated(Lowering *l, const Type *type, uint32_t term) {
    uint32_t first = l->scalars.count;
    for (uint32_t i = size_of(l, type); i; i--) push_scalar(l, term);
    l->budget -= size_of(l, type) / 8;
    return first;
}

// Puts the scalars of an id at that place; in a collapsed array, beside what is there.
static void overwrite(Lowering *l, uint32_t place, uint32_t id, bool is_weak) {
    uint32_t source = value_of(l, id);
    for (uint32_t i = 0; i < size_of(l, l->m->ids[id].type); i++) {
        uint32_t term = l->scalars.items[source + i], old = l->scalars.items[place + i];
        if (is_weak && term != old) term = add_term(l, TERM_ELEMENT, 0, 0, term, old);
        l->scalars.items[place + i] = term;
    }
}

static uint32_t construct(Lowering *l, const Type *type, const uint32_t *parts, uint32_t count) {
    uint32_t total = 0;
    EACH (const uint32_t, part, parts, count) {
        if (is_logical_pointer(l->m->ids[*part].type)) l->has_failed = true;
        total += size_of(l, l->m->ids[*part].type);
    }
    l->budget -= count / 8;
    if (!can_go_on(l) || l->shapes[type->index].is_collapsed || total != size_of(l, type)) return 1;
    EACH (const uint32_t, part, parts, count) value_of(l, *part);
    uint32_t first = l->scalars.count;
    EACH (const uint32_t, part, parts, count)
        push_copies(l, value_of(l, *part), size_of(l, l->m->ids[*part].type));
    return first;
}

// Where the part at those indexes starts among the scalars of the type, or ABSENT if it is not followed.
static uint32_t find_part(Lowering *l, const Type *type, const uint32_t *indexes, uint32_t count,
                          bool *is_weak) {
    uint32_t offset = 0;
    EACH (const uint32_t, index, indexes, count) {
        if (!(type->kind & (KIND_VECTOR | KIND_MATRIX | KIND_ARRAY | KIND_STRUCT))) return ABSENT;
        if (!l->shapes[type->index].is_collapsed) {
            if (*index >= type->count) return ABSENT;
            offset += offset_of_part(l->shapes, type, *index);
        } else if (type->kind == KIND_STRUCT) {
            return ABSENT;
        } else {
            *is_weak = true;
        }
        type = type_of_part(type, *index);
    }
    return offset;
}

static uint32_t extract(Lowering *l, const Type *type, const uint32_t *operands, uint32_t count) {
    bool is_weak = false;
    uint32_t offset = find_part(l, l->m->ids[operands[0]].type, operands + 1, count - 1, &is_weak);
    if (offset == ABSENT || offset + size_of(l, type) > size_of(l, l->m->ids[operands[0]].type)) return 1;
    return value_of(l, operands[0]) + offset;
}

static uint32_t insert(Lowering *l, const Type *type, const uint32_t *operands, uint32_t count) {
    bool is_weak = false;
    uint32_t offset = find_part(l, type, operands + 2, count - 2, &is_weak),
             composite = value_of(l, operands[1]);
    l->has_failed |= is_logical_pointer(l->m->ids[operands[0]].type);
    if (offset == ABSENT || offset + size_of(l, l->m->ids[operands[0]].type) > size_of(l, type) ||
        l->has_failed || l->m->ids[operands[1]].type != type)
        return 1;
    uint32_t first = l->scalars.count;
    push_copies(l, composite, size_of(l, type));
    overwrite(l, first + offset, operands[0], is_weak);
    return first;
}

static uint32_t shuffle(Lowering *l, const Type *type, const uint32_t *operands, uint32_t count) {
    uint32_t left = value_of(l, operands[0]), right = value_of(l, operands[1]), first = l->scalars.count;
    const Type *left_type = l->m->ids[operands[0]].type, *right_type = l->m->ids[operands[1]].type;
    if (size_of(l, type) != count - 2 || size_of(l, left_type) != left_type->count) return 1;
    EACH (const uint32_t, chosen, operands + 2, count - 2) {
        uint32_t beyond = *chosen - left_type->count;
        push_scalar(l, *chosen < left_type->count        ? l->scalars.items[left + *chosen]
                       : beyond < size_of(l, right_type) ? l->scalars.items[right + beyond]
                                                         : 0);
    }
    return first;
}

// The operands are those after the result; OpSpecConstantOp has the same after its opcode.
static uint32_t lower_operation(Lowering *l, const Type *type, uint32_t opcode, const uint32_t *operands,
                                uint32_t count, const uint32_t *words) {
    switch (opcode) {
    case SpvOpUndef:
        // No variable gives a descriptor.
        if (!follows_undefined(l) || !(type->kinds_held & (KIND_SCALAR | KIND_COOP_MATRIX)) ||
            type->kind & (KIND_IMAGE | KIND_SAMPLED_IMAGE | KIND_TENSOR))
            return 1;
        return push_repeated(l, type,
                             add_term(l, TERM_UNDEFINED,
                                      add_site(l, (Site){.offset = (uint32_t)(words - l->m->words)}), 0, 0,
                                      0));
    case SpvOpCopyObject:
    case SpvOpExpectKHR: return value_of(l, operands[0]);
    case SpvOpCopyLogical:
        return size_of(l, type) == size_of(l, l->m->ids[operands[0]].type) ? value_of(l, operands[0]) : 1;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct: return construct(l, type, operands, count);
    case SpvOpCompositeExtract:
        return count && !is_logical_pointer(type) ? extract(l, type, operands, count) : 1;
    case SpvOpCompositeInsert: return count > 1 ? insert(l, type, operands, count) : 1;
    case SpvOpVectorShuffle: return count > 1 ? shuffle(l, type, operands, count) : 1;
    default: return push_operation(l, type, opcode, operands, count);
    }
}

static uint32_t literal_width(const Type *type) {
    return type->width ? type->width : 1;
}

static uint32_t lower_constant(Lowering *l, uint32_t id) {
    const Module *m = l->m;
    const uint32_t *words = words_of(m, id);
    const Type *type = m->ids[id].type;
    uint32_t opcode = opcode_of(words), width = literal_width(type);
    uint64_t bits = opcode == SpvOpSpecConstantTrue;
    if (opcode == SpvOpConstantNull || constant_value(m, id, &bits))
        return push_repeated(l, type, add_constant(l, type->kind & KIND_SCALARS ? width : 64, bits));
    if (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant) {
        if (opcode == SpvOpSpecConstant)
            bits = (width > 32 ? (uint64_t)words[OpSpecConstant_Value + 1] << 32 : 0) |
                   words[OpSpecConstant_Value];
        uint32_t term = add_constant(l, width, bits), spec_id = decoration_value(m, id, SpvDecorationSpecId);
        return push_repeated(l, type,
                             spec_id == ABSENT
                                 ? term
                                 : with_width(l, add_term(l, TERM_SPECIALIZED, spec_id, term, 0, 0), width));
    }
    uint32_t first =
        opcode == SpvOpSpecConstantOp ? OpSpecConstantOp_Opcode + 1 : OpConstantComposite_Constituents;
    if (opcode == SpvOpSpecConstantOp) opcode = words[OpSpecConstantOp_Opcode];
    return lower_operation(l, type, opcode, words + first, word_count_of(words) - first, words);
}

uint32_t lower_global(Lowering *l, uint32_t id) {
    const Id *record = &l->m->ids[id];
    if (!(record->flags & ID_GLOBAL) || !record->type->kind) return 1;
    uint32_t value = 0;
    if (record->flags & ID_GLOBAL_VARIABLE) {
        value = lower_variable(l, id);
    } else if (!is_logical_pointer(record->type) && l->nesting < MOST_CONSTANT_NESTING &&
               (record->flags & ID_CONSTANT || record->opcode == SpvOpUndef)) {
        l->nesting++;
        value = lower_constant(l, id);
        l->nesting--;
    }
    ARRAY_PUSH(l->m->arena, l->global_ids, id);
    return l->values[id] = value ? value : 1;
}

void lower_value(Lowering *l, const uint32_t *words) {
    const Module *m = l->m;
    uint32_t opcode = opcode_of(words), value = 0;
    const OpcodeInfo *info = opcode_info(opcode);
    const Type *type = info->first_operand == 3 ? declared_type(m, words[1]) : &no_type;
    if (info->flags & OPCODE_IS_ATOMIC) {
        lower_atomic(l, words);
        value = 1;
    } else if (opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR) {
        if (extended_set(m, words) >= SET_DEBUG_INFO) return;
        value = push_extended_operation(l, type, words);
    } else if (type->kind) {
        value = lower_operation(l, type, opcode, words + 3, word_count_of(words) - 3, words);
    }
    if (!value) value = push_unknown_operation(l, type, words);
    if (type->kind) l->values[words[2]] = value;
}
