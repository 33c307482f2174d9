// Whether every read of a variable plainly comes after a store, also through calls.
#include "shader_val/analysis/data_flow/survey.h"

#include "shader_val/analysis/flow_graph.h"

enum { MOST_PARTS = 64 };

static Holder *add_holder(Survey *survey, uint32_t id) {
    const Module *m = survey->m;
    const uint32_t *words = words_of(m, id);
    bool is_variable = opcode_of(words) == SpvOpVariable;
    uint32_t value =
        is_variable && word_count_of(words) > OpVariable_Initializer ? words[OpVariable_Initializer] : 0;
    bool is_set = value || (!is_variable && opcode_of(words) != SpvOpFunctionParameter) ||
                  m->ids[id].type->element->kinds_held & (KIND_RAY_QUERY | KIND_HIT_OBJECT);
    uint32_t block = is_set ? survey->function->first_block : 0;
    // Those past what an index can hold are never found again, and so seem not to be stored.
    survey->holder_indexes[id] = (uint16_t)survey->holders.count;
    ARRAY_PUSH(m->arena, survey->holders,
               (Holder){.id = id, .stored_in = block, .value = value, .value_in = block});
    return &survey->holders.items[survey->holders.count - 1];
}

static inline Holder *holder_of(Survey *survey, uint32_t id) {
    Holder *known = known_holder(survey, id);
    return known ? known : add_holder(survey, id);
}

static uint64_t all_parts(const Module *m, uint32_t holder) {
    uint32_t count = m->ids[holder].type->element->count;
    return count && count < MOST_PARTS ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

// The bit of the member or component that a pointer leads to, or with `may_go_deeper` into; or 0.
static uint64_t part_bit_of(const Module *m, uint32_t pointer, bool may_go_deeper) {
    const uint32_t *words = words_of(m, pointer);
    uint32_t count = word_count_of(words);
    if ((opcode_of(words) != SpvOpAccessChain && opcode_of(words) != SpvOpInBoundsAccessChain) ||
        count == OpAccessChain_Indexes || words[OpAccessChain_Base] != m->ids[pointer].root ||
        (count > OpAccessChain_Indexes + 1 && !may_go_deeper) ||
        m->ids[words[OpAccessChain_Indexes]].opcode != SpvOpConstant)
        return 0;
    uint32_t part = words_of(m, words[OpAccessChain_Indexes])[OpConstant_Value];
    // The last bit stands for all further parts.
    return part < MOST_PARTS - 1 ? (uint64_t)1 << part : 0;
}

static Passage *passage_of(Survey *survey, uint32_t block) {
    Passage *passage = &survey->passages[block];
    if (passage->stamp != survey->stamp) *passage = (Passage){.stamp = survey->stamp};
    return passage;
}

static void follow_parts(Survey *survey, uint32_t block, uint64_t parts) {
    Passage *passage = passage_of(survey, block);
    parts &= ~passage->closed;
    if (parts && !passage->wanted) ARRAY_PUSH(survey->m->arena, survey->pending, block);
    passage->wanted |= parts;
    passage->closed |= parts;
}

// Goes back from the block until each way has met stores of those parts.
static bool is_stored_on_all_ways(Survey *survey, const Holder *holder, uint64_t parts, uint32_t user) {
    const Module *m = survey->m;
    if (!survey->passages) survey->passages = ARENA_NEW(m->arena, Passage, m->blocks.count);
    survey->stamp++;
    survey->pending.count = 0;
    for (uint32_t at = holder->latest_store; at; at = survey->stores.items[at - 1].previous)
        passage_of(survey, survey->stores.items[at - 1].block)->closed |= survey->stores.items[at - 1].parts;
    follow_parts(survey, user, parts);
    while (survey->pending.count) {
        uint32_t at = survey->pending.items[--survey->pending.count];
        const Block *block = &m->blocks.items[at];
        if (!block->dominator || (survey->budget -= block->predecessor_count) < 0) return false;
        parts = survey->passages[at].wanted;
        survey->passages[at].wanted = 0;
        EACH (const uint32_t, from, predecessors_of(m, block), block->predecessor_count)
            if (is_reachable(&m->blocks.items[*from]) && !dominates(block, &m->blocks.items[*from]))
                follow_parts(survey, *from, parts);
    }
    return true;
}

static bool is_stored(Survey *survey, const Holder *holder, uint64_t parts, uint32_t user) {
    if (has_passed(survey, holder->stored_in, user)) return true;
    uint64_t elsewhere = 0;
    for (uint32_t at = holder->latest_store; at && parts && survey->budget-- > 0;) {
        const FirstStore *store = &survey->stores.items[at - 1];
        if (has_passed(survey, store->block, user))
            parts &= ~store->parts;
        else
            elsewhere |= store->parts;
        at = store->previous;
    }
    return !parts || (!(parts & ~elsewhere) && is_stored_on_all_ways(survey, holder, parts, user));
}

// Whether those parts are stored on some ways to a join, and either this block lies in a later branch, or
// both sides of the join have stores. The conditions may well go together, so a run that does not know
// them is silent.
static bool may_conditions_agree(Survey *survey, const Holder *holder, uint64_t parts) {
    const Module *m = survey->m;
    const Block *blocks = m->blocks.items;
    bool is_in_branch = false;
    uint64_t sides[2] = {0};
    for (uint32_t at = survey->block, next = holder->latest_store; next && parts && survey->budget-- > 0;) {
        const FirstStore *store = &survey->stores.items[next - 1];
        const Block *header = &blocks[blocks[at].dominator];
        if (blocks[at].dominator > store->block) {
            is_in_branch |= header->merge != at && is_unknown_branch(m, header);
            sides[0] = sides[1] = 0;
            at = blocks[at].dominator;
            continue;
        }
        next = store->previous;
        if (blocks[at].predecessor_count < 2 || !is_unknown_branch(m, header)) continue;
        for (uint32_t side = 0; side < 2; side++)
            if (has_passed(survey, successors_of(m, header)[side], store->block)) sides[side] |= store->parts;
        parts &= ~(is_in_branch ? store->parts : sides[0] & sides[1]);
    }
    return !parts;
}

void survey_read(Survey *survey, uint32_t pointer) {
    const Module *m = survey->m;
    Holder *holder = holder_of(survey, m->ids[pointer].root);
    if (has_passed(survey, holder->stored_in, survey->block) || holder->is_read_first ||
        survey->concerns & CONCERN_UNDEFINED)
        return;
    uint64_t part = holder->id == pointer ? 0 : part_bit_of(m, pointer, true),
             parts = part ? part : all_parts(m, holder->id);
    if ((survey->takes_conditions_as_unknown && may_conditions_agree(survey, holder, parts)) ||
        is_stored(survey, holder, parts, survey->block)) {
        if (!part) holder->stored_in = survey->block;
    } else if (m->ids[holder->id].opcode == SpvOpVariable && !(m->ids[holder->id].flags & ID_GLOBAL)) {
        survey->concerns |= CONCERN_UNDEFINED;
    } else {
        holder->is_read_first = true;
    }
}

static void add_first_store(Survey *survey, Holder *holder, uint64_t parts, uint32_t block) {
    ARRAY_PUSH(survey->m->arena, survey->stores,
               (FirstStore){.parts = parts, .block = block, .previous = holder->latest_store});
    holder->latest_store = survey->stores.count;
}

// The block in which these two meet, if no other leads there; or 0.
static uint32_t only_join(const Module *m, uint32_t one, uint32_t other) {
    const Block *blocks = m->blocks.items;
    uint32_t join = sole_successor(m, &blocks[one]);
    return join == sole_successor(m, &blocks[other]) && blocks[join].predecessor_count == 2 ? join : 0;
}

void survey_store(Survey *survey, uint32_t pointer, uint32_t value) {
    const Module *m = survey->m;
    if (survey->judges_indexes) survey_counted_store(survey, pointer, value);
    Holder *holder = holder_of(survey, m->ids[pointer].root);
    bool is_whole = holder->id == pointer;
    holder->value = is_whole ? value : 0;
    holder->value_in = survey->block;
    if (has_passed(survey, holder->stored_in, survey->block)) return;
    uint32_t join = is_whole ? only_join(m, holder->stored_in, survey->block) : 0;
    if (is_whole) holder->stored_in = survey->block;
    if (holder->stored_in != survey->function->first_block)
        add_first_store(survey, holder, is_whole ? UINT64_MAX : part_bit_of(m, pointer, false),
                        survey->block);
    if (!join) return;
    // This spares a search from each later read.
    add_first_store(survey, holder, UINT64_MAX, join);
    holder->stored_in = join;
}

void survey_filling(Survey *survey, uint32_t variable, uint32_t block) {
    add_first_store(survey, holder_of(survey, variable), UINT64_MAX, block);
}

bool is_stored_in_part(const Survey *survey, const Holder *holder) {
    uint64_t missing = all_parts(survey->m, holder->id);
    for (uint32_t at = holder->latest_store; at; at = survey->stores.items[at - 1].previous)
        missing &= ~survey->stores.items[at - 1].parts;
    return !holder->stored_in && holder->latest_store && missing;
}

void survey_call(Survey *survey, const uint32_t *words) {
    const Summary *summary = &survey->summaries[survey->m->ids[words[OpFunctionCall_Function]].index];
    if ((survey->budget -= summary->effect_count) < 0) return;
    for (uint32_t i = summary->first_effect; i < summary->first_effect + summary->effect_count; i++) {
        const Effect *effect = &survey->effects.items[i];
        uint32_t pointer = effect->id                            ? effect->id
                           : effect->word < word_count_of(words) ? words[effect->word]
                                                                 : 0;
        if (!is_followed(survey, &survey->m->ids[pointer])) continue;
        if (effect->reads_first) survey_read(survey, pointer);
        if (effect->stores) survey_store(survey, pointer, words[2]);
    }
}

static void add_effect(Survey *survey, const Holder *holder, Effect effect) {
    effect.reads_first = holder->is_read_first;
    effect.stores = holder->stored_in || holder->latest_store;
    ARRAY_EACH (const uint32_t, block, survey->returns) {
        if (!effect.stores || survey->budget-- <= 0) break;
        effect.stores = is_stored(survey, holder, all_parts(survey->m, holder->id), *block);
    }
    if (effect.reads_first || effect.stores) ARRAY_PUSH(survey->m->arena, survey->effects, effect);
}

void summarize_function(Survey *survey) {
    const Module *m = survey->m;
    const Function *function = survey->function;
    uint32_t first = survey->effects.count, word = OpFunctionCall_Argument0;
    if (!survey->holders.count) return;
    for (uint32_t at = function->first_block;
         function->is_called && at < function->first_block + function->block_count; at++) {
        const Block *block = &m->blocks.items[at];
        if (block_returns(block) && is_reachable(block)) ARRAY_PUSH(m->arena, survey->returns, at);
    }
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
