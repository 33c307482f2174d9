// Whether every read of a variable plainly comes after a store, also through calls.
#include "shader_val/analysis/data_flow/survey.h"

enum { MOST_PARTS = 31 };

static Holder *holder_of(Survey *survey, uint32_t id) {
    Holder *known = known_holder(survey, id);
    if (known) return known;
    const Module *m = survey->m;
    const uint32_t *words = words_of(m, id);
    Holder holder = {.id = id};
    bool is_variable = opcode_of(words) == SpvOpVariable;
    if (is_variable && word_count_of(words) > OpVariable_Initializer)
        holder.value = words[OpVariable_Initializer];
    if (holder.value || (!is_variable && opcode_of(words) != SpvOpFunctionParameter) ||
        m->ids[id].type->element->kinds_held & (KIND_RAY_QUERY | KIND_HIT_OBJECT))
        holder.stored_in = survey->function->first_block;
    // Those past what an index can hold are never found again, and so seem not to be stored.
    survey->holder_indexes[id] = (uint16_t)survey->holders.count;
    ARRAY_PUSH(m->arena, survey->holders, holder);
    return &survey->holders.items[survey->holders.count - 1];
}

static bool has_passed(const Survey *survey, uint32_t block, uint32_t user) {
    return block == user ||
           (block && dominates(&survey->m->blocks.items[block], &survey->m->blocks.items[user]));
}

// A read in a branch that follows a store may be there because the store was made, and is never reported.
static bool is_in_later_branch(Survey *survey, const Holder *holder) {
    const Block *blocks = survey->m->blocks.items;
    uint32_t store = holder->stored_in ? holder->stored_in : ABSENT;
    for (uint32_t at = survey->block; blocks[at].dominator >= store && survey->budget-- > 0;
         at = blocks[at].dominator) {
        const Block *header = &blocks[blocks[at].dominator];
        if (header->merge && !header->continue_target && header->merge != at && header->successor_count > 1)
            return true;
    }
    return false;
}

// The bit of the member or component that a pointer leads to, or with `may_go_deeper` into; or 0.
static uint32_t part_bit_of(const Module *m, uint32_t pointer, bool may_go_deeper) {
    const uint32_t *words = words_of(m, pointer);
    uint32_t count = word_count_of(words);
    if ((opcode_of(words) != SpvOpAccessChain && opcode_of(words) != SpvOpInBoundsAccessChain) ||
        count == OpAccessChain_Indexes || words[OpAccessChain_Base] != m->ids[pointer].root ||
        (count > OpAccessChain_Indexes + 1 && !may_go_deeper) ||
        m->ids[words[OpAccessChain_Indexes]].opcode != SpvOpConstant)
        return 0;
    uint32_t part = words_of(m, words[OpAccessChain_Indexes])[OpConstant_Value];
    return part < MOST_PARTS ? 1U << part : 0;
}

void survey_read(Survey *survey, uint32_t pointer) {
    const Module *m = survey->m;
    Holder *holder = holder_of(survey, m->ids[pointer].root);
    if (has_passed(survey, holder->stored_in, survey->block) || holder->is_read_first) return;
    if (holder->parts & part_bit_of(m, pointer, true) && has_passed(survey, holder->part_in, survey->block))
        return;
    if (survey->concerns & CONCERN_UNDEFINED) return;
    if (is_in_later_branch(survey, holder)) return;
    if (m->ids[holder->id].opcode == SpvOpVariable && !(m->ids[holder->id].flags & ID_GLOBAL))
        survey->concerns |= CONCERN_UNDEFINED;
    else
        holder->is_read_first = true;
}

void survey_store(Survey *survey, uint32_t pointer, uint32_t value) {
    const Module *m = survey->m;
    Holder *holder = holder_of(survey, m->ids[pointer].root);
    if (holder->id == pointer || !holder->value) holder->value = value;
    for (uint32_t i = 0; i < MIN(survey->guard_count, GUARD_COUNT); i++)
        if (survey->guards[i].id == pointer) survey->guards[i].id = 0;
    if (has_passed(survey, holder->stored_in, survey->block)) return;
    if (holder->id != pointer) {
        uint32_t count = m->ids[holder->id].type->element->count;
        holder->parts = (has_passed(survey, holder->part_in, survey->block) ? holder->parts : 0) |
                        part_bit_of(m, pointer, false);
        holder->part_in = survey->block;
        if (!count || count > MOST_PARTS || holder->parts != (1U << count) - 1) return;
    }
    // Stores in two branches may well cover all ways between them, so no later read is reported.
    holder->stored_in = holder->stored_in ? survey->function->first_block : survey->block;
}

void survey_call(Survey *survey, const uint32_t *words) {
    const Summary *summary = &survey->summaries[survey->m->ids[words[OpFunctionCall_Function]].index];
    if ((survey->budget -= summary->effect_count) < 0) return;
    for (uint32_t i = summary->first_effect; i < summary->first_effect + summary->effect_count; i++) {
        const Effect *effect = &survey->effects.items[i];
        uint32_t pointer = effect->id                            ? effect->id
                           : effect->word < word_count_of(words) ? words[effect->word]
                                                                 : 0;
        if (!is_own_memory(survey->m->ids[pointer].type->storage_class)) continue;
        if (effect->reads_first) survey_read(survey, pointer);
        if (effect->stores) survey_store(survey, pointer, words[2]);
    }
}

static void add_effect(Survey *survey, const Holder *holder, Effect effect) {
    effect.reads_first = holder->is_read_first;
    effect.stores = holder->stored_in != 0;
    ARRAY_EACH (const uint32_t, block, survey->returns)
        if (effect.stores && survey->budget-- > 0)
            effect.stores = has_passed(survey, holder->stored_in, *block);
    if (effect.reads_first || effect.stores) ARRAY_PUSH(survey->m->arena, survey->effects, effect);
}

void summarize_function(Survey *survey) {
    const Module *m = survey->m;
    const Function *function = survey->function;
    uint32_t first = survey->effects.count, word = OpFunctionCall_Argument0;
    ARRAY_EACH (const Holder, holder, survey->holders) {
        if (function->is_entry_point && holder->is_read_first) survey->concerns |= CONCERN_UNDEFINED;
        if (function->is_called && m->ids[holder->id].flags & ID_GLOBAL)
            add_effect(survey, holder, (Effect){.id = holder->id});
    }
    if (!function->is_called) return;
    EACH_INSTRUCTION (words, m, function->offset, m->blocks.items[function->first_block].offset) {
        if (opcode_of(words) != SpvOpFunctionParameter) continue;
        if (known_holder(survey, words[2]))
            add_effect(survey, known_holder(survey, words[2]), (Effect){.word = word});
        word++;
    }
    survey->summaries[function - m->functions.items] =
        (Summary){.first_effect = first, .effect_count = survey->effects.count - first};
}
