// The value of one term, for the invocation that is running.
#include "shader_val/analysis/data_flow/run.h"
#include "shader_val/module/fold.h"

#include <spirv/unified1/spirv.h>

// Past the margin that a filter leaves out.
enum { INNER_WORKGROUP_ID = 16 };

static Value known_value(uint64_t bits, uint32_t width, uint32_t flags) {
    return (Value){.bits = truncate_bits(bits, width), .flags = (uint16_t)flags, .width = (uint8_t)width};
}

static Value symbolic_value(uint32_t hash, uint32_t flags) {
    return (Value){.symbol = hash | 1, .flags = (uint16_t)(flags & ORIGIN_FLAGS)};
}

Value vague_value(uint32_t hash, uint32_t flags) {
    return symbolic_value(hash, flags | IS_VAGUE);
}

static Value evaluate_builtin(const Run *run, uint32_t builtin, uint32_t axis) {
    const uint32_t *size = run->size;
    uint32_t index = run->invocation, subgroup = run->circumstances.subgroup_size;
    // Some invocation has the next number, whichever this one has.
    if (!size[0] || axis > 2)
        return (Value){
            .bits = axis ? 0 : index, .symbol = mix_words(builtin, axis), .flags = FROM_ID, .width = 32};
    uint32_t local = axis == 0   ? index % size[0]
                     : axis == 1 ? index / size[0] % size[1]
                                 : index / size[0] / size[1];
    uint32_t workgroup = run->workgroup == INNER_WORKGROUP ? INNER_WORKGROUP_ID : run->workgroup == axis + 1,
             varies = size[axis] > 1 ? FROM_ID : 0;
    switch (builtin) {
    case SpvBuiltInLocalInvocationId: return known_value(local, 32, varies);
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInInvocationId: return known_value(index, 32, FROM_ID);
    case SpvBuiltInWorkgroupId: return known_value(workgroup, 32, FROM_WORKGROUP);
    case SpvBuiltInGlobalInvocationId:
        return known_value((uint64_t)workgroup * size[0] + local, 32, FROM_WORKGROUP | varies);
    case SpvBuiltInSubgroupId: return known_value(index / subgroup, 32, FROM_ID | FROM_SUBGROUP);
    case SpvBuiltInSubgroupLocalInvocationId:
        return known_value(index % subgroup, 32, FROM_ID | FROM_SUBGROUP);
    case SpvBuiltInSubgroupSize: return known_value(subgroup, 32, FROM_SUBGROUP);
    case SpvBuiltInNumSubgroups:
        return known_value((size[0] * size[1] * size[2] + subgroup - 1) / subgroup, 32, FROM_SUBGROUP);
    default: return vague_value(builtin, FROM_ID);
    }
}

static bool is_equality(uint32_t opcode) {
    return opcode == SpvOpIEqual || opcode == SpvOpINotEqual ||
           (opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordNotEqual);
}

static bool is_ordering(uint32_t opcode) {
    return opcode >= SpvOpUGreaterThan && opcode <= SpvOpSLessThanEqual;
}

// `order` is below, at or above 0 as the first operand is less than, equal to or greater than the second.
static bool compares_so(uint32_t opcode, int64_t order) {
    static const uint8_t outcomes[] = {2, 5, 4, 4, 6, 6, 1, 1, 3, 3, 2, 2, 5, 5, 1, 1, 4, 4, 3, 3, 6, 6};
    _Static_assert(COUNT_OF(outcomes) == SpvOpFUnordGreaterThanEqual - SpvOpIEqual + 1,
                   "one for each comparison");
    // Each has a bit for less, for equal and for greater.
    return outcomes[opcode - SpvOpIEqual] >> (order < 0 ? 0 : order == 0 ? 1 : 2) & 1;
}

// Floats that are numbers are ordered as their signs and magnitudes are.
static bool order_of_float(const Value *value, int64_t *order) {
    uint32_t magnitude = (uint32_t)value->bits & INT32_MAX;
    *order = value->bits >> 31 ? -(int64_t)magnitude : magnitude;
    return value->width == 32 && magnitude <= 0x7f800000;
}

static uint64_t count_or_reverse(uint32_t opcode, const Value *value) {
    uint64_t result = 0;
    for (uint32_t bit = 0; bit < MIN(value->width, 64); bit++)
        result = (opcode == SpvOpBitReverse ? result << 1 : result) + (value->bits >> bit & 1);
    return result;
}

static Value fold_known(const Term *term, const Value *a, const Value *b, uint32_t flags) {
    int64_t left, right;
    if (term->detail >= SpvOpFOrdEqual && term->detail <= SpvOpFUnordGreaterThanEqual &&
        order_of_float(a, &left) && order_of_float(b, &right))
        return known_value(compares_so(term->detail, left - right), 1, flags);
    if (term->detail == SpvOpBitReverse || term->detail == SpvOpBitCount)
        return known_value(count_or_reverse(term->detail, a), term->width, flags);
    FoldValue operands[] = {{.bits = a->bits, .width = a->width, .is_known = true},
                            {.bits = b->bits, .width = b->width, .is_known = true}};
    FoldValue result = fold_operation(term->detail, term->width, operands);
    return result.is_known ? known_value(result.bits, term->width, flags) : vague_value(hash_value(a), flags);
}

static Value linear_value(uint64_t bits, uint32_t symbol, uint32_t width, uint32_t flags) {
    Value value = known_value(bits, width, flags);
    value.symbol = symbol;
    return value;
}

static Value scaled(const Value *value, uint64_t factor, uint32_t width, uint32_t flags) {
    // A factor with many low zeros would shift the hash away.
    uint32_t symbol = factor & 0xfff ? value->symbol * (uint32_t)factor : mix_words(value->symbol, factor);
    return linear_value(value->bits * factor, symbol, width, flags);
}

// As in `if (id < count)`: the dispatch has a first workgroup, and some input lets all of that pass.
static bool is_presumed_below(const Value *id, const Value *bound) {
    return id->flags & FROM_WORKGROUP && bound->symbol && !(bound->flags & (FROM_WORKGROUP | MAY_VARY));
}

static Value fold_symbols(const Run *run, const Term *term, const Value *a, const Value *b, uint32_t flags) {
    uint32_t opcode = term->detail, width = term->width;
    switch (opcode) {
    case SpvOpSNegate: return linear_value(0 - a->bits, 0 - a->symbol, width, flags);
    case SpvOpSConvert:
    case SpvOpUConvert:
        if (width < 32) break;
        return linear_value((uint64_t)sign_extend(a->bits, a->width ? a->width : 64), a->symbol, width,
                            flags);
    case SpvOpIMul:
        if (a->symbol && b->symbol) break;
        return a->symbol ? scaled(a, b->bits, width, flags) : scaled(b, a->bits, width, flags);
    case SpvOpShiftLeftLogical:
        if (b->symbol || b->bits >= width) break;
        return scaled(a, (uint64_t)1 << b->bits, width, flags);
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
        if (a->symbol && b->symbol) break;
        return linear_value(0, a->symbol | b->symbol, 1, flags);
    default: break;
    }
    if (opcode >= SpvOpIEqual && opcode <= SpvOpSLessThanEqual && a->symbol == b->symbol)
        return known_value(
            compares_so(opcode, sign_extend(a->bits - b->bits, MAX(MAX(a->width, b->width), 8))), 1, flags);
    if (run->presumes && is_ordering(opcode) && (is_presumed_below(a, b) || is_presumed_below(b, a)))
        return known_value(compares_so(opcode, is_presumed_below(a, b) ? -1 : 1), 1,
                           flags | FROM_PRESUMPTION);
    // An id that picks bits out of data leaves data.
    if ((opcode == SpvOpShiftRightLogical || opcode == SpvOpShiftRightArithmetic) &&
        (a->flags & MAY_VARY) == FROM_DATA)
        flags &= ~(uint32_t)FROM_ID;
    // Data that equals some unknown key may be that of one invocation alone.
    if (is_equality(opcode) && a->symbol && b->symbol && flags & FROM_DATA) flags |= FROM_ID;
    return symbolic_value(mix_words(pair_key(hash_value(a), hash_value(b)), opcode), flags);
}

// Whether this operand decides the result by itself.
static bool absorbs(uint32_t opcode, const Value *operand) {
    if (operand->symbol) return false;
    if (opcode == SpvOpLogicalOr) return operand->bits;
    return !operand->bits && (opcode == SpvOpLogicalAnd || opcode == SpvOpIMul || opcode == SpvOpBitwiseAnd);
}

static Value fold_undefined(uint32_t index, uint32_t opcode, const Value *a, const Value *b) {
    uint32_t flags = a->flags | b->flags;
    bool is_alone = !(a->flags & IS_UNDEFINED) || !(b->flags & IS_UNDEFINED);
    // A mask may clear the undefined bits, and one condition may say whether the other has a meaning.
    bool is_masked = opcode == SpvOpBitwiseAnd && (!a->symbol || !b->symbol) && flags & IS_UNSET;
    bool is_guarded = (opcode == SpvOpLogicalAnd || opcode == SpvOpLogicalOr) && a->symbol && b->symbol &&
                      is_alone && flags & (IS_DOUBTFUL | IS_ONE_SIDED);
    return is_masked || is_guarded ? vague_value(index, FROM_ID) : spoiled_value(a, b);
}

static Value evaluate_fold(const Run *run, uint32_t index, const Term *term) {
    const Value *a = operand_value(run, term, 0), *b = term->operands[1] ? operand_value(run, term, 1) : a;
    uint32_t opcode = term->detail, flags = a->flags | b->flags;
    if (!(flags & IS_VAGUE)) {
        if (opcode == SpvOpIAdd)
            return linear_value(a->bits + b->bits, a->symbol + b->symbol, term->width, flags);
        if (opcode == SpvOpISub)
            return linear_value(a->bits - b->bits, a->symbol - b->symbol, term->width, flags);
        if (!a->symbol && !b->symbol) return fold_known(term, a, b, flags);
    }
    if (absorbs(opcode, a)) return *a;
    if (absorbs(opcode, b)) return *b;
    if (flags & IS_UNDEFINED) return fold_undefined(index, opcode, a, b);
    if (flags & IS_VAGUE)
        return vague_value(mix_words(pair_key(hash_value(a), hash_value(b)), opcode), flags);
    return fold_symbols(run, term, a, b, flags);
}

static Value evaluate_key(const Run *run, const Term *term) {
    const Value *outer = operand_value(run, term, 0), *inner = operand_value(run, term, 1);
    uint32_t flags = outer->flags | inner->flags;
    if (flags & IS_VAGUE) return vague_value(mix_words(hash_value(outer), hash_value(inner)), flags);
    return linear_value((outer->bits << KEY_INDEX_BITS) + inner->bits,
                        outer->symbol * 0x9E3779B1U + inner->symbol, 64, flags);
}

// Some function of the operands, which `salt` tells from others.
static Value evaluate_unknown(const Run *run, const Term *term, uint32_t salt) {
    uint32_t flags = 0;
    const Value *worst = NULL;
    Value undefined;
    for (uint32_t i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++) {
        const Value *operand = operand_value(run, term, i);
        salt = mix_words(operand->bits, pair_key(operand->symbol, salt));
        flags |= operand->flags;
        if (!(operand->flags & IS_UNDEFINED)) continue;
        undefined = spoiled_value(worst ? worst : operand, operand);
        worst = &undefined;
    }
    return worst ? undefined : symbolic_value(salt, flags & (MAY_VARY | IS_VAGUE));
}

static Value as_data(Value value) {
    if ((value.flags & (FROM_ID | IS_UNDEFINED)) == FROM_ID)
        value.flags = (uint16_t)((value.flags & ~FROM_ID) | FROM_DATA);
    return value;
}

// An undefined address is reported where it is used.
static Value evaluate_load(const Run *run, const Term *term, uint32_t salt) {
    Value value = evaluate_unknown(run, term, salt);
    return value.flags & IS_UNDEFINED ? vague_value(salt, FROM_ID) : as_data(value);
}

static Value evaluate_reduction(const Run *run, uint32_t index, const Term *term) {
    const Value *operand = operand_value(run, term, 0);
    if (operand->flags & IS_UNDEFINED)
        return operand->flags & IS_DOUBTFUL ? vague_value(index, FROM_ID) : spoiled_value(operand, operand);
    uint32_t subgroup = operand->flags & MAY_VARY ? run->invocation / run->circumstances.subgroup_size : 0;
    return vague_value(mix_words(index, subgroup), FROM_ID);
}

static Value evaluate_selection(Run *run, uint32_t index, const Term *term, const Reach *reach) {
    const Value *condition = operand_value(run, term, 0);
    Value result;
    if (!condition->symbol) {
        result = *operand_value(run, term, condition->bits ? 1 : 2);
        if (result.flags & IS_UNDEFINED)
            return term->kind == TERM_SELECT ? doubted_value(run, result, reach) : result;
    } else if (condition->flags & IS_UNDEFINED && term->kind == TERM_SELECT) {
        return spoiled_value(condition, condition);
    } else {
        uint32_t branch = term->kind == TERM_SELECT && !(condition->flags & IS_VAGUE) ? term->detail : 0;
        const Value *if_true = operand_value(run, term, 1);
        result = either_value(run, *if_true, *operand_value(run, term, 2),
                              mix_words(index, hash_value(condition)), branch, reach);
        if (result.flags & IS_UNDEFINED || (result.symbol == if_true->symbol && result.bits == if_true->bits))
            return result;
    }
    result.flags |= condition->flags & ORIGIN_FLAGS & ~FROM_WORKGROUP;
    return result;
}

static Value evaluate_copy(Run *run, const Term *term, const Reach *reach) {
    Value value = *operand_value(run, term, 0);
    if (!(value.flags & IS_UNDEFINED) || term->kind == TERM_COPY) return value;
    if (term->kind == TERM_READ && value.flags & IS_SPOILED) return value;
    History *history = continue_history(run, &value);
    if (term->kind == TERM_READ) {
        if (!history->first_read) history->first_read = term->detail;
        history->last_read = term->detail;
    } else if (value.flags & IS_ONE_SIDED && history->decisions != reach->decisions) {
        return vague_value(term->detail, FROM_ID);
    } else {
        history->output = term->detail;
        // The output keeps it, whichever way the code goes on; but the next stage may not read a mere copy.
        if (run->code->sites[term->detail].action == ACTION_OUTPUT) value = spoiled_value(&value, &value);
    }
    return value;
}

static Value evaluate_specialized(const Run *run, const Term *term) {
    const Circumstances *given = &run->circumstances;
    uint32_t index = given->specialized ? word_map_get(given->specialized, (uint64_t)term->detail + 1) : 0;
    return known_value(index ? given->values[index] : operand_value(run, term, 0)->bits, term->width,
                       FROM_SPECIALIZATION);
}

Value evaluate_term(Run *run, uint32_t index, const Reach *reach) {
    const Term *term = &run->code->terms[index];
    switch (term->kind) {
    case TERM_CONSTANT:
        return known_value(term->detail | (term->operands[0] ? operand_value(run, term, 0)->bits << 32 : 0),
                           term->width, 0);
    case TERM_SPECIALIZED: return evaluate_specialized(run, term);
    case TERM_BUILTIN: return evaluate_builtin(run, term->detail / 4, term->detail % 4);
    case TERM_UNDEFINED:
        ARRAY_PUSH(run->arena, run->histories, (History){.origin = term->detail});
        return (Value){.symbol = run->histories.count - 1, .flags = IS_UNSET | IS_VAGUE | FROM_ID};
    case TERM_FOLD: return evaluate_fold(run, index, term);
    case TERM_KEY: return evaluate_key(run, term);
    case TERM_MIX: return evaluate_unknown(run, term, index);
    case TERM_TEXEL: return as_data(evaluate_unknown(run, term, index));
    case TERM_LOAD: return evaluate_load(run, term, term->detail);
    case TERM_RELOAD: return evaluate_load(run, term, mix_words(index, run->rounds));
    case TERM_REDUCTION: return evaluate_reduction(run, index, term);
    case TERM_SELECT:
    case TERM_ELEMENT: return evaluate_selection(run, index, term, reach);
    case TERM_COPY:
    case TERM_READ:
    case TERM_OUTPUT: return evaluate_copy(run, term, reach);
    default: {
        Value value = evaluate_unknown(run, term, index);
        return value.flags & IS_UNDEFINED ? value : vague_value(index, FROM_ID);
    }
    }
}
