// Whether an index could be known to a run, and is not plainly inside its array.
#include "shader_val/analysis/data_flow/survey.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/fold.h"
#include "shader_val/module/pointer_tracing.h"

// For each index. Past them, it may be known.
enum { MOST_STEPS = 24 };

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
    return holder                                  ? holder->value
           : survey->m->ids[id].opcode == SpvOpPhi ? words_of(survey->m, id)[OpPhi_Variable]
                                                   : 0;
}

static bool is_below(const Module *m, uint32_t id, uint64_t bound) {
    uint64_t value;
    return constant_value(m, without_casts(m, id), &value) && value < bound;
}

static bool is_clamped(const Module *m, uint32_t index, uint32_t count) {
    const uint32_t *words = words_of(m, without_casts(m, index));
    switch (opcode_of(words)) {
    case SpvOpBitwiseAnd: return is_below(m, words[OpBitwiseAnd_Operand2], count);
    case SpvOpUMod: return is_below(m, words[OpUMod_Operand2], (uint64_t)count + 1);
    case SpvOpExtInst:
        return extended_set(m, words) == SET_GLSL &&
               (words[OpExtInst_Instruction] == GLSL_UMin || words[OpExtInst_Instruction] == GLSL_UClamp ||
                words[OpExtInst_Instruction] == GLSL_SClamp) &&
               is_below(m, words[word_count_of(words) - 1], count);
    default: return false;
    }
}

static bool may_be_known(const Survey *survey, uint32_t id, uint32_t *steps);

static bool may_load_be_known(const Survey *survey, uint32_t pointer, uint32_t *steps) {
    const Module *m = survey->m;
    uint32_t storage_class = m->ids[pointer].type->storage_class;
    const Variable *variable = root_variable(m, pointer);
    if (storage_class == SpvStorageClassInput)
        return variable &&
               (m->entry_stages & STAGES_WORKGROUP || variable->qualifiers.builtin == SpvBuiltInInvocationId);
    if (!is_own_memory(storage_class)) return false;
    const Holder *holder = known_holder(survey, m->ids[pointer].root);
    return !holder || !holder->value || !has_passed(survey, holder->value_in, survey->block) ||
           may_be_known(survey, holder->value, steps);
}

static bool may_be_known(const Survey *survey, uint32_t id, uint32_t *steps) {
    const Module *m = survey->m;
    if (m->ids[id].flags & ID_GLOBAL || ++*steps > MOST_STEPS) return true;
    const uint32_t *words = words_of(m, id);
    uint32_t opcode = opcode_of(words);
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

void survey_guard(Survey *survey, const uint32_t *branch) {
    const Module *m = survey->m;
    const uint32_t *test = words_of(m, branch[OpBranchConditional_Condition]);
    uint32_t opcode = opcode_of(test);
    if (opcode < SpvOpUGreaterThanEqual || opcode > SpvOpSLessThan) return;
    uint32_t label =
        branch[opcode < SpvOpULessThan ? OpBranchConditional_FalseLabel : OpBranchConditional_TrueLabel];
    Guard guard = {.id = guarded_id(m, test[OpULessThan_Operand1]),
                   .bound = test[OpULessThan_Operand2],
                   .block = m->ids[label].block};
    if (opcode == SpvOpSLessThan || opcode == SpvOpSGreaterThanEqual)
        guard.first = first_value(survey, guard.id);
    else
        guard.first = ABSENT;
    if (m->blocks.items[guard.block].predecessor_count == 1)
        survey->guards[survey->guard_count++ % GUARD_COUNT] = guard;
}

// No index is sure behind a test against a bound that is not known.
static bool is_guarded(const Survey *survey, uint32_t index, uint32_t count) {
    const Module *m = survey->m;
    uint32_t id = guarded_id(m, index);
    EACH (const Guard, guard, survey->guards, MIN(survey->guard_count, GUARD_COUNT)) {
        uint32_t steps = 0;
        if (guard->id != id || !has_passed(survey, guard->block, survey->block)) continue;
        if (is_below(m, guard->bound, (uint64_t)count + 1)
                ? guard->first == ABSENT || is_below(m, guard->first, count)
                : !may_be_known(survey, guard->bound, &steps))
            return true;
    }
    return false;
}

void survey_index(Survey *survey, uint32_t index, const Type *container) {
    uint32_t steps = 0;
    Module *m = survey->m;
    if (is_below(m, index, container->count) || is_clamped(m, index, container->count) ||
        is_guarded(survey, index, container->count) || !may_be_known(survey, index, &steps))
        return;
    survey->concerns |= CONCERN_INDEXES;
    m->functions.items[survey->function - m->functions.items].may_index_outside = true;
}
