// Whether an index could be known to a run, and is not plainly inside its array.
#include "shader_val/analysis/data_flow/survey.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/fold.h"
#include "shader_val/module/pointer_tracing.h"

// For each index. Past them, it may be known.
enum { MOST_STEPS = 24 };

static uint32_t without_casts(const Module *m, uint32_t id) {
    for (uint32_t steps = 0;
         steps < 4 && (m->ids[id].opcode == SpvOpBitcast || m->ids[id].opcode == SpvOpCopyObject); steps++)
        id = words_of(m, id)[OpBitcast_Operand];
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

void survey_guard(Survey *survey, const uint32_t *branch) {
    const Module *m = survey->m;
    const uint32_t *test = words_of(m, branch[OpBranchConditional_Condition]);
    uint64_t bound, first;
    if ((opcode_of(test) != SpvOpSLessThan && opcode_of(test) != SpvOpULessThan) ||
        !constant_value(m, test[OpULessThan_Operand2], &bound))
        return;
    Guard guard = {.id = guarded_id(m, test[OpULessThan_Operand1]),
                   .bound = saturate(bound),
                   .block = m->ids[branch[OpBranchConditional_TrueLabel]].block};
    if (opcode_of(test) == SpvOpSLessThan &&
        (!constant_value(m, first_value(survey, guard.id), &first) || first > bound))
        return;
    if (m->blocks.items[guard.block].predecessor_count == 1)
        survey->guards[survey->guard_count++ % GUARD_COUNT] = guard;
}

static bool is_below(const Module *m, uint32_t id, uint64_t bound) {
    uint64_t value;
    return constant_value(m, without_casts(m, id), &value) && value < bound;
}

static bool is_plainly_inside(const Survey *survey, uint32_t index, uint32_t count) {
    const Module *m = survey->m;
    uint32_t id = guarded_id(m, index);
    EACH (const Guard, guard, survey->guards, MIN(survey->guard_count, GUARD_COUNT))
        if (guard->id == id && guard->bound <= count &&
            dominates(&m->blocks.items[guard->block], &m->blocks.items[survey->block]))
            return true;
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
    return !holder || !holder->value || may_be_known(survey, holder->value, steps);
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

void survey_index(Survey *survey, uint32_t index, const Type *container) {
    uint32_t steps = 0;
    if (!is_below(survey->m, index, container->count) &&
        !is_plainly_inside(survey, index, container->count) && may_be_known(survey, index, &steps))
        survey->concerns |= CONCERN_INDEXES;
}
