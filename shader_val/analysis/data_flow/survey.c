// Tells, in one quick pass, which kinds of bug a module could have at all.
#include "shader_val/analysis/data_flow/survey.h"

#include "shader_val/analysis/step_budget.h"

// Above this, a module is not lowered on the mere chance that a branch on plain values turns out constant.
enum { LARGE_MODULE_WORDS = 8192 };

// A varying that is stored part by part, and not plainly in all of them.
static void survey_outputs(Survey *survey) {
    const Module *m = survey->m;
    ARRAY_EACH (const Holder, holder, survey->holders) {
        const Variable *variable = global_variable(m, holder->id);
        if (variable && variable->storage_class == SpvStorageClassOutput &&
            variable->qualifiers.builtin == ABSENT && !(variable->type->holds & HOLDS_BUILTIN) &&
            is_stored_in_part(survey, holder))
            survey->concerns |= CONCERN_PARTIAL_OUTPUTS;
    }
}

// Whether the container is a fragment's input, or may be a copy of one that is an array.
static bool may_hold_input(const Survey *survey, uint32_t pointer, const Type *container) {
    const Module *m = survey->m;
    uint32_t storage_class = m->ids[pointer].type->storage_class;
    if (survey->function->stages != STAGE_FRAGMENT) return false;
    if (storage_class == SpvStorageClassInput) return true;
    return is_own_memory(storage_class) && container->kind & KIND_ARRAY && survey->has_array_inputs;
}

static void survey_chain(Survey *survey, const uint32_t *words) {
    const Module *m = survey->m;
    const Type *type = m->ids[words[OpAccessChain_Base]].type->element;
    for (uint32_t word = OpAccessChain_Indexes; word < word_count_of(words); word++) {
        const Id *id = &m->ids[words[word]];
        uint32_t index = id->opcode == SpvOpConstant ? m->words[id->offset + OpConstant_Value] : ABSENT;
        if (type->kind == KIND_STRUCT) {
            type = type->members[index < type->count ? index : 0].type;
            continue;
        }
        if (index >= type->count && (type->kind != KIND_RUNTIME_ARRAY || type->array_stride == ABSENT)) {
            survey_index(survey, words[word], type);
            if (m->options->purpose == MODULE_FOR_PIPELINES &&
                may_hold_input(survey, words[OpAccessChain_Base], type))
                survey->concerns |= CONCERN_INPUT_ELEMENTS;
        }
        type = type->element;
    }
}

// Most reads follow a store in their own block.
static inline void survey_load(Survey *survey, uint32_t pointer) {
    const Id *id = &survey->m->ids[pointer];
    if (!is_own_memory(id->type->storage_class)) return;
    const Holder *holder = known_holder(survey, id->root);
    if (!holder || (holder->stored_in != survey->block && holder->stored_in != survey->function->first_block))
        survey_read(survey, pointer);
}

static void survey_block(Survey *survey, const Block *block) {
    const Module *m = survey->m;
    const uint32_t *words = m->words + block->offset + 2, *end = m->words + block->terminator_offset;
    for (; words < end; words += word_count_of(words)) {
        uint32_t opcode = opcode_of(words);
        if (opcode - SpvOpFunctionCall > SpvOpInBoundsAccessChain - SpvOpFunctionCall) continue;
        if (opcode == SpvOpLoad) {
            survey_load(survey, words[OpLoad_Pointer]);
        } else if (opcode >= SpvOpAccessChain) {
            survey_chain(survey, words);
        } else if (opcode == SpvOpStore || opcode == SpvOpCopyMemory) {
            if (opcode == SpvOpCopyMemory) survey_load(survey, words[OpCopyMemory_Source]);
            if (is_own_memory(m->ids[words[OpStore_Pointer]].type->storage_class))
                survey_store(survey, words[OpStore_Pointer],
                             opcode == SpvOpStore ? words[OpStore_Object] : 0);
        } else if (opcode == SpvOpFunctionCall) {
            survey_call(survey, words);
        }
    }
    if (opcode_of(end) == SpvOpBranchConditional)
        survey_guard(survey, end);
    else if (survey->function->is_called &&
             (opcode_of(end) == SpvOpReturn || opcode_of(end) == SpvOpReturnValue))
        ARRAY_PUSH(m->arena, survey->returns, survey->block);
}

static void survey_function(Survey *survey, const Function *function) {
    const Module *m = survey->m;
    if (!function->block_count) return;
    survey->function = function;
    survey->holders.count = survey->stores.count = survey->returns.count = survey->guard_count = 0;
    for (uint32_t at = function->first_block; at < function->first_block + function->block_count; at++) {
        survey->block = at;
        if (is_reachable(&m->blocks.items[at])) survey_block(survey, &m->blocks.items[at]);
    }
    summarize_function(survey);
    if (m->options->purpose == MODULE_FOR_PIPELINES && function->stages & ~STAGE_FRAGMENT)
        survey_outputs(survey);
}

uint32_t survey_concerns(Module *m) {
    Holder holders[32];
    FirstStore stores[32];

    Survey survey = {.m = m,
                     .concerns = m->uses_undefined_values ? CONCERN_UNDEFINED : 0,
                     .budget = step_budget(m),
                     .takes_conditions_as_unknown = m->word_count > LARGE_MODULE_WORDS &&
                                                    !m->spec_constants.count &&
                                                    !(m->entry_stages & STAGES_WORKGROUP),
                     .holder_indexes = ARENA_NEW(m->arena, uint16_t, m->bound),
                     .holders = {.items = holders, .capacity = COUNT_OF(holders)},

                     .stores = {.items = stores, .capacity = COUNT_OF(stores)},
                     .summaries = m->calls.count ? ARENA_NEW(m->arena, Summary, m->functions.count) : NULL};
    if (m->addressing_model == SpvAddressingModelPhysicalStorageBuffer64)
        survey.concerns |= CONCERN_ADDRESSES;
    if (m->options->purpose == MODULE_FOR_PIPELINES)
        ARRAY_EACH (const Variable, variable, m->variables)
            survey.has_array_inputs |= variable->storage_class == SpvStorageClassInput &&
                                       variable->qualifiers.builtin == ABSENT &&
                                       variable->type->kinds_held & KIND_ARRAY;
    if (m->entry_stages & STAGES_WORKGROUP)
        ARRAY_EACH (const Variable, variable, m->variables)
            if (is_shared_class(variable->storage_class)) survey.concerns |= CONCERN_RACES;
    ARRAY_EACH (const uint32_t, index, m->callees_first)
        survey_function(&survey, &m->functions.items[*index]);
    if (survey.budget <= 0) survey.concerns |= CONCERN_UNDEFINED;
    // An output may be a copy of what is stored in part.
    if (survey.concerns & CONCERN_UNDEFINED && m->options->purpose == MODULE_FOR_PIPELINES)
        survey.concerns |= CONCERN_PARTIAL_OUTPUTS;
    return survey.concerns;
}
