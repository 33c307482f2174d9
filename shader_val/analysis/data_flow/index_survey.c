// Whether an index could be known to a run and is not plainly inside its array, and whether a counter takes
// it over all elements.
#include "shader_val/analysis/data_flow/survey.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/fold.h"
#include "shader_val/module/pointer_tracing.h"

// For each index. Past them, it may be known.
enum { MOST_STEPS = 24 };
#define ANY_VALUE ((uint64_t)UINT32_MAX)

static bool is_cast(const Module *m, uint32_t id) {
    uint32_t opcode = m->ids[id].opcode;
    return opcode == SpvOpBitcast || opcode == SpvOpCopyObject || opcode == SpvOpSConvert ||
           opcode == SpvOpUConvert;
}

static uint32_t without_casts(const Module *m, uint32_t id) {
    for (uint32_t steps = 0; steps < 4 && is_cast(m, id); steps++) id = words_of(m, id)[OpBitcast_Operand];
    return id;
}

// A value, or the variable that it is loaded from.
static uint32_t guarded_id(const Module *m, uint32_t id) {
    id = without_casts(m, id);
    return m->ids[id].opcode == SpvOpLoad ? words_of(m, id)[OpLoad_Pointer] : id;
}

// The first value of a counter; or 0.
static uint32_t first_value(const Survey *survey, uint32_t id) {
    const Holder *holder = known_holder(survey, id);
    if (holder) return has_passed(survey, holder->value_in, survey->block) ? holder->value : 0;
    return survey->m->ids[id].opcode == SpvOpPhi ? words_of(survey->m, id)[OpPhi_Variable] : 0;
}

static bool covers(const Survey *survey, const Guard *guard, uint32_t id) {
    return guard->id == id && has_passed(survey, guard->block, survey->block);
}

// Translators mask the count of a shift, even a constant one. 0 if it is not known.
static uint32_t least_shift(const Module *m, uint32_t id) {
    const uint32_t *words = words_of(m, id);
    uint64_t count, mask = UINT64_MAX;
    if (opcode_of(words) == SpvOpBitwiseAnd && constant_value(m, words[OpBitwiseAnd_Operand2], &mask))
        id = words[OpBitwiseAnd_Operand1];
    return constant_value(m, without_casts(m, id), &count) && (count & mask) < 32 ? (uint32_t)(count & mask)
                                                                                  : 0;
}

static uint64_t largest_guarded_value(const Survey *survey, uint32_t id) {
    const Module *m = survey->m;
    uint64_t bound, first;
    EACH (const Guard, guard, survey->guards, MIN(survey->guard_count, GUARD_COUNT))
        if (covers(survey, guard, id) && constant_value(m, guard->bound, &bound) && bound - 1 < INT32_MAX &&
            (!guard->is_signed || (constant_value(m, guard->first, &first) && first <= bound)))
            return bound - 1;
    return ANY_VALUE;
}

// Taken as unsigned, and at most ANY_VALUE.
static uint64_t largest_value(const Survey *survey, uint32_t id, uint32_t *steps) {
    const Module *m = survey->m;
    uint64_t left, right;
    id = without_casts(m, id);
    if (constant_value(m, id, &left)) return MIN(left, ANY_VALUE);
    const uint32_t *words = words_of(m, id);
    uint32_t opcode = opcode_of(words);
    if (++*steps > MOST_STEPS) return ANY_VALUE;
    if (opcode == SpvOpExtInst) {
        uint32_t number = words[OpExtInst_Instruction];
        bool clamps = extended_set(m, words) == SET_GLSL && (number == GLSL_UMin || number == GLSL_UClamp);
        return clamps ? largest_value(survey, words[word_count_of(words) - 1], steps) : ANY_VALUE;
    }
    bool shifts = opcode == SpvOpShiftLeftLogical || opcode == SpvOpShiftRightLogical;
    if (!shifts && opcode != SpvOpIAdd && opcode != SpvOpIMul && opcode != SpvOpBitwiseAnd &&
        opcode != SpvOpUMod)
        return largest_guarded_value(survey, guarded_id(m, id));
    right = largest_value(survey, words[OpIAdd_Operand2], steps);
    if (opcode == SpvOpUMod) return right == ANY_VALUE ? right : right - (right != 0);
    left = largest_value(survey, words[OpIAdd_Operand1], steps);
    switch (opcode) {
    case SpvOpIAdd: return MIN(left + right, ANY_VALUE);
    case SpvOpIMul: return MIN(left * right, ANY_VALUE);
    case SpvOpBitwiseAnd: return MIN(left, right);
    case SpvOpShiftLeftLogical: return right < 32 ? MIN(left << right, ANY_VALUE) : ANY_VALUE;
    default: return left == ANY_VALUE ? left : left >> least_shift(m, words[OpIAdd_Operand2]);
    }
}

static bool may_be_known(const Survey *survey, uint32_t id, uint32_t *steps);

// No index is sure behind a test against a bound that is not known.
static bool has_unknown_bound(const Survey *survey, uint32_t id, uint32_t *steps) {
    EACH (const Guard, guard, survey->guards, MIN(survey->guard_count, GUARD_COUNT))
        if (covers(survey, guard, id) && !may_be_known(survey, guard->bound, steps)) return true;
    return false;
}

static bool may_load_be_known(const Survey *survey, uint32_t pointer, uint32_t *steps) {
    const Module *m = survey->m;
    uint32_t storage_class = m->ids[pointer].type->storage_class;
    const Variable *variable = root_variable(m, pointer);
    if (storage_class == SpvStorageClassInput)
        return variable &&
               (m->entry_stages & STAGES_WORKGROUP || variable->qualifiers.builtin == SpvBuiltInInvocationId);
    if (!is_own_class(storage_class)) return false;
    const Holder *holder = known_holder(survey, m->ids[pointer].root);
    return !holder || !holder->value || !has_passed(survey, holder->value_in, survey->block) ||
           may_be_known(survey, holder->value, steps);
}

static bool may_be_known(const Survey *survey, uint32_t id, uint32_t *steps) {
    const Module *m = survey->m;
    if (m->ids[id].flags & ID_GLOBAL || ++*steps > MOST_STEPS) return true;
    const uint32_t *words = words_of(m, id);
    uint32_t opcode = opcode_of(words);
    if ((opcode == SpvOpLoad || opcode == SpvOpPhi) && has_unknown_bound(survey, guarded_id(m, id), steps))
        return false;
    switch (opcode) {
    case SpvOpLoad: return may_load_be_known(survey, words[OpLoad_Pointer], steps);
    case SpvOpBitcast:
    case SpvOpCopyObject:
    case SpvOpCompositeExtract:
    case SpvOpBitFieldUExtract:
    case SpvOpBitFieldInsert:
    case SpvOpBitReverse:
    case SpvOpBitCount:
    case SpvOpVectorShuffle:
    case SpvOpPhi: return may_be_known(survey, words[OpPhi_Variable], steps);
    case SpvOpExtInst:
        return m->ids[id].type->kind & KIND_INTS && may_be_known(survey, words[OpExtInst_Operand1], steps);
    case SpvOpSelect:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpFunctionParameter:
    case SpvOpFunctionCall: return true;
    default: break;
    }
    uint32_t count = fold_operand_count(opcode);
    for (uint32_t i = 0; i < count; i++)
        if (!may_be_known(survey, words[OpIAdd_Operand1 + i], steps)) return false;
    return count != 0;
}

// Compilers put up to two blocks between a loop's header and its test.
static bool is_at_loop_head(const Module *m, uint32_t block) {
    for (uint32_t steps = 0; steps < 2 && !m->blocks.items[block].continue_target; steps++)
        block = m->blocks.items[block].dominator;
    return m->blocks.items[block].continue_target;
}

void survey_guard(Survey *survey, const uint32_t *branch) {
    const Module *m = survey->m;
    const uint32_t *test = words_of(m, branch[OpBranchConditional_Condition]);
    uint32_t opcode = opcode_of(test);
    if (opcode < SpvOpUGreaterThanEqual || opcode > SpvOpSLessThan) return;
    uint32_t if_true = m->ids[branch[OpBranchConditional_TrueLabel]].block,
             if_false = m->ids[branch[OpBranchConditional_FalseLabel]].block;
    uint32_t id = guarded_id(m, test[OpULessThan_Operand1]);
    bool is_less = opcode >= SpvOpULessThan;
    Guard guard = {.id = id,
                   .bound = test[OpULessThan_Operand2],
                   .block = is_less ? if_true : if_false,
                   .exit = is_less ? if_false : if_true,
                   .is_in_loop = is_at_loop_head(m, survey->block),
                   .is_signed = opcode == SpvOpSLessThan || opcode == SpvOpSGreaterThanEqual,
                   .first = first_value(survey, id)};
    if (m->blocks.items[guard.block].predecessor_count == 1)
        survey->guards[survey->guard_count++ % GUARD_COUNT] = guard;
}

static bool is_constant(const Module *m, uint32_t id, uint64_t wanted) {
    uint64_t value;
    return constant_value(m, without_casts(m, id), &value) && value == wanted;
}

// The filling is complete if the counter gets this value next.
static void survey_step(Survey *survey, const Guard *guard, uint32_t next, uint32_t block) {
    const Module *m = survey->m;
    const uint32_t *sum = words_of(m, without_casts(m, next));
    if (opcode_of(sum) == SpvOpIAdd && guard->is_in_loop &&
        guarded_id(m, sum[OpIAdd_Operand1]) == guard->id && is_constant(m, sum[OpIAdd_Operand2], 1) &&
        has_passed(survey, guard->filled_in, block) && m->blocks.items[guard->exit].predecessor_count == 1)
        survey_filling(survey, guard->filled, guard->exit);
}

static void survey_element(Survey *survey, Guard *guard, const uint32_t *chain) {
    const Module *m = survey->m;
    uint32_t variable = chain[OpAccessChain_Base];
    if (m->ids[variable].root != variable || !is_constant(m, guard->first, 0) ||
        !is_constant(m, guard->bound, m->ids[variable].type->element->count))
        return;
    guard->filled = variable;
    guard->filled_in = survey->block;
    const uint32_t *phi = words_of(m, guard->id);
    if (opcode_of(phi) == SpvOpPhi && word_count_of(phi) == OpPhi_Variable + 4)
        survey_step(survey, guard, phi[OpPhi_Variable + 2], m->ids[phi[OpPhi_Variable + 3]].block);
}

// Where the loop of that counter ends, or else the present block.
static uint32_t exit_of_loop(const Survey *survey, uint32_t counter) {
    EACH (const Guard, guard, survey->guards, MIN(survey->guard_count, GUARD_COUNT))
        if (guard->is_in_loop && covers(survey, guard, counter)) return guard->exit;
    return survey->block;
}

void survey_counted_store(Survey *survey, uint32_t pointer, uint32_t value) {
    const Module *m = survey->m;
    const uint32_t *words = words_of(m, pointer);
    bool is_element =
        opcode_of(words) == SpvOpAccessChain && word_count_of(words) == OpAccessChain_Indexes + 1;
    uint32_t index = is_element ? guarded_id(m, words[OpAccessChain_Indexes]) : ABSENT;
    EACH (Guard, guard, survey->guards, MIN(survey->guard_count, GUARD_COUNT)) {
        if (covers(survey, guard, index)) survey_element(survey, guard, words);
        if (guard->id != pointer) continue;
        if (guard->filled && value) survey_step(survey, guard, value, survey->block);
        guard->id = 0;
    }
    // To a run, any element may then hold the value.
    if (is_element && m->ids[pointer].root == words[OpAccessChain_Base] &&
        !(m->ids[index].flags & ID_CONSTANT) &&
        !may_be_known(survey, words[OpAccessChain_Indexes], &(uint32_t){0}))
        survey_filling(survey, words[OpAccessChain_Base], exit_of_loop(survey, index));
}

void survey_index(Survey *survey, uint32_t index, const Type *container) {
    if (survey->function->may_index_outside ||
        largest_value(survey, index, &(uint32_t){0}) < container->count ||
        !may_be_known(survey, index, &(uint32_t){0}))
        return;
    survey->concerns |= CONCERN_INDEXES;
    survey->function->may_index_outside = true;
}
