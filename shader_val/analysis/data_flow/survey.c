// Tells, in one quick pass, which kinds of bug a module could have at all.
#include "shader_val/analysis/data_flow/survey.h"

#include "shader_val/analysis/step_budget.h"

// A varying that is stored part by part, and not plainly in all of them.
static void survey_outputs(Survey *survey) {
    const Module *m = survey->m;
    ARRAY_EACH (const Holder, holder, survey->holders) {
        const Variable *variable = global_variable(m, holder->id);
        if (variable && variable->storage_class == SpvStorageClassOutput && !is_builtin_variable(variable) &&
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
    return is_own_class(storage_class) && container->kind & KIND_ARRAY && survey->has_array_inputs;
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
        if (index >= type->count && has_judged_end(type)) {
            survey_index(survey, words[word], type);
            if (m->options->purpose == MODULE_FOR_PIPELINES &&
                may_hold_input(survey, words[OpAccessChain_Base], type))
                survey->concerns |= CONCERN_INPUT_ELEMENTS;
        }
        type = type->element;
    }
}

// Most accesses follow a store in their own block, or at the function's start.
static inline bool is_plainly_stored(const Survey *survey, const Id *pointer) {
    const Holder *holder = known_holder(survey, pointer->root);
    return holder &&
           (holder->stored_in == survey->block || holder->stored_in == survey->function->first_block);
}

static inline void survey_load(Survey *survey, uint32_t pointer) {
    const Id *id = &survey->m->ids[pointer];
    if (is_followed(survey, id) && !is_plainly_stored(survey, id)) survey_read(survey, pointer);
}

static inline void survey_any_store(Survey *survey, uint32_t pointer, uint32_t value) {
    const Id *id = &survey->m->ids[pointer];
    if (is_followed(survey, id) && (survey->judges_indexes || !is_plainly_stored(survey, id)))
        survey_store(survey, pointer, value);
}

static inline void survey_instruction(Survey *survey, const uint32_t *words) {
    uint32_t opcode = opcode_of(words);
    if (opcode == SpvOpLoad) {
        survey_load(survey, words[OpLoad_Pointer]);
    } else if (opcode == SpvOpStore) {
        survey_any_store(survey, words[OpStore_Pointer], words[OpStore_Object]);
    } else if (opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain) {
        survey_chain(survey, words);
    } else if (opcode == SpvOpCopyMemory) {
        survey_load(survey, words[OpCopyMemory_Source]);
        survey_any_store(survey, words[OpCopyMemory_Target], 0);
    }
}

// The first of Module.surveyed from that offset on.
static const Reference *first_surveyed(const Module *m, uint32_t offset) {
    uint32_t low = 0, high = m->surveyed.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (m->surveyed.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return m->surveyed.items + low;
}

// False if it is unreachable, or lies behind, as after a use of a later id.
static inline bool go_to_block(Survey *survey, uint32_t block) {
    const Module *m = survey->m;
    if (block < survey->block) return false;
    for (; survey->judges_indexes && survey->block < block; survey->block++) {
        const Block *left = &m->blocks.items[survey->block];
        if (left->terminator == SpvOpBranchConditional && is_reachable(left))
            survey_guard(survey, m->words + left->terminator_offset);
    }
    survey->block = block;
    return is_reachable(&m->blocks.items[block]);
}

// A function's calls of earlier functions are listed before those of later ones, each in their order.
typedef struct CallRuns {
    const Call *next[2], *end[2];
} CallRuns;

static CallRuns start_calls(const Module *m, const Function *function) {
    if (!function->call_count) return (CallRuns){0};
    const Call *first = m->calls.items + function->first_call, *end = first + function->call_count,
               *split = first + 1;
    while (split < end && split->offset > split[-1].offset) split++;
    return (CallRuns){.next = {first, split}, .end = {split, end}};
}

// ABSENT after the last.
static uint32_t next_call_offset(CallRuns *runs) {
    bool is_second = runs->next[0] == runs->end[0] ||
                     (runs->next[1] != runs->end[1] && runs->next[1]->offset < runs->next[0]->offset);
    return runs->next[is_second] == runs->end[is_second] ? ABSENT : runs->next[is_second]++->offset;
}

static void survey_body(Survey *survey) {
    const Module *m = survey->m;
    const Function *function = survey->function;
    const Reference *next = first_surveyed(m, function->offset), *end = m->surveyed.items + m->surveyed.count;
    survey->block = function->first_block;
    for (CallRuns calls = start_calls(m, function);;) {
        uint32_t call = next_call_offset(&calls), until = MIN(call, function->end_offset);
        for (; next < end && next->offset < until; next++)
            if (go_to_block(survey, next->index)) survey_instruction(survey, m->words + next->offset);
        if (call == ABSENT) return;
        const uint32_t *words = m->words + call;
        if (opcode_of(words) == SpvOpFunctionCall && go_to_block(survey, m->ids[words[2]].block))
            survey_call(survey, words);
    }
}

// `classes` are followed in all functions.
static void survey_function(Survey *survey, Function *function, uint32_t classes) {
    const Module *m = survey->m;
    survey->judges_indexes = function->may_index_outside;
    survey->classes = classes | (survey->judges_indexes ? class_bit(SpvStorageClassFunction) : 0);
    if (!function->block_count || !survey->classes) return;
    function->may_index_outside = false;
    survey->function = function;
    survey->holders.count = survey->stores.count = survey->returns.count = survey->guard_count = 0;
    survey_body(survey);
    summarize_function(survey);
    if (m->options->purpose == MODULE_FOR_PIPELINES && function->stages & ~STAGE_FRAGMENT)
        survey_outputs(survey);
}

static bool has_array_inputs(const Module *m) {
    ARRAY_EACH (const Variable, variable, m->variables)
        if (variable->storage_class == SpvStorageClassInput && variable->qualifiers.builtin == ABSENT &&
            variable->type->kinds_held & KIND_ARRAY)
            return true;
    return false;
}

static uint32_t survey_code(Module *m, uint32_t concerns, uint32_t classes) {
    Holder holders[64];
    FirstStore stores[64];
    uint32_t returns[8];
    Survey survey = {.m = m,
                     .concerns = concerns,
                     .budget = step_budget(m),
                     .takes_conditions_as_unknown = takes_conditions_as_unknown(m) &&
                                                    !m->spec_constants.count &&
                                                    !(m->entry_stages & STAGES_WORKGROUP),
                     .has_array_inputs = m->options->purpose == MODULE_FOR_PIPELINES && has_array_inputs(m),
                     .holder_indexes = ARENA_NEW(m->arena, uint16_t, m->bound),
                     .holders = {.items = holders, .capacity = COUNT_OF(holders)},
                     .stores = {.items = stores, .capacity = COUNT_OF(stores)},
                     .returns = {.items = returns, .capacity = COUNT_OF(returns)},
                     .summaries = m->calls.count ? ARENA_NEW(m->arena, Summary, m->functions.count) : NULL};
    ARRAY_EACH (const uint32_t, index, m->callees_first)
        survey_function(&survey, &m->functions.items[*index], classes);
    return survey.budget > 0 ? survey.concerns : survey.concerns | CONCERN_UNDEFINED;
}

uint32_t survey_concerns(Module *m) {
    uint32_t concerns = m->uses_undefined_values || (m->one_sided_phis.count && uses_one_sided_phi(m))
                            ? CONCERN_UNDEFINED
                            : 0;
    if (m->addressing_model == SpvAddressingModelPhysicalStorageBuffer64) concerns |= CONCERN_ADDRESSES;
    if (m->entry_stages & STAGES_WORKGROUP)
        ARRAY_EACH (const Variable, variable, m->variables)
            if (is_shared_class(variable->storage_class)) concerns |= CONCERN_RACES;
    bool has_varyings =
        m->options->purpose == MODULE_FOR_PIPELINES && m->entry_stages & ~(STAGE_FRAGMENT | STAGE_COMPUTE);
    uint32_t classes = OWN_CLASSES & m->uninitialized_classes &
                       (m->read_classes | (has_varyings ? class_bit(SpvStorageClassOutput) : 0));
    bool has_work = classes;
    ARRAY_EACH (const Function, function, m->functions) has_work |= function->may_index_outside;
    if (has_work) concerns = survey_code(m, concerns, classes);
    // An output may be a copy of what is stored in part.
    return has_varyings && concerns & CONCERN_UNDEFINED ? concerns | CONCERN_PARTIAL_OUTPUTS : concerns;
}
