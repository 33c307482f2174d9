// Tells, in one quick pass, which kinds of bug a module could have at all.
#include "shader_val/analysis/data_flow/data_flow.h"
#include "shader_val/module/constants.h"

typedef struct Survey {
    Module *m;
    uint32_t concerns;
    // By the id of a variable: a block after which all of it is stored; 0 if none is known.
    uint32_t *stored_in;
    uint32_t block;
    bool is_prologue; // nothing has run before but the straight start of the only entry point
} Survey;

enum { EVERYWHERE = ABSENT };

static bool is_own_memory(uint32_t storage_class) {
    return storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate ||
           storage_class == SpvStorageClassOutput;
}

static bool is_stored(const Survey *survey, uint32_t variable) {
    uint32_t at = survey->stored_in[variable];
    if (at == survey->block || at == EVERYWHERE) return true;
    const Block *store = &survey->m->blocks.items[at], *user = &survey->m->blocks.items[survey->block];
    return store->function == user->function && dominates(store, user);
}

static void note_read(Survey *survey, uint32_t pointer) {
    const Id *id = &survey->m->ids[pointer];
    if (!is_own_memory(id->type->storage_class) || is_stored(survey, id->root)) return;
    // What a parameter points to is judged at the call.
    const uint32_t *words = words_of(survey->m, id->root);
    if (opcode_of(words) == SpvOpVariable && word_count_of(words) <= OpVariable_Initializer &&
        !(survey->m->ids[id->root].type->element->kinds_held & (KIND_RAY_QUERY | KIND_HIT_OBJECT)))
        survey->concerns |= CONCERN_UNDEFINED;
    else
        survey->stored_in[id->root] = EVERYWHERE;
}

static void note_store(Survey *survey, uint32_t pointer) {
    const Id *id = &survey->m->ids[pointer];
    uint32_t storage_class = id->type->storage_class;
    if (storage_class == SpvStorageClassWorkgroup ||
        storage_class == SpvStorageClassTaskPayloadWorkgroupEXT) {
        survey->concerns |= CONCERN_RACES;
    } else if (id->root == pointer) {
        if (!is_stored(survey, pointer))
            survey->stored_in[pointer] = survey->is_prologue ? EVERYWHERE : survey->block;
    } else if (storage_class == SpvStorageClassOutput &&
               survey->m->options->purpose == MODULE_FOR_PIPELINES) {
        const Variable *variable = global_variable(survey->m, id->root);
        if (variable && variable->qualifiers.builtin == ABSENT && !(variable->type->holds & HOLDS_BUILTIN) &&
            survey->m->entry_stages & ~STAGE_FRAGMENT)
            survey->concerns |= CONCERN_PARTIAL_OUTPUTS;
    }
}

static void note_chain(Survey *survey, const uint32_t *words) {
    const Module *m = survey->m;
    const Type *type = m->ids[words[OpAccessChain_Base]].type->element;
    for (uint32_t word = OpAccessChain_Indexes; word < word_count_of(words) && type->kind; word++) {
        bool is_fixed = m->ids[words[word]].opcode == SpvOpConstant;
        uint32_t index = is_fixed ? words_of(m, words[word])[OpConstant_Value] : 0;
        if (type->kind == KIND_STRUCT) {
            type = index < type->count ? type->members[index].type : &no_type;
            continue;
        }
        bool is_open = type->kind == KIND_RUNTIME_ARRAY && type->array_stride != ABSENT;
        if (!is_open && (!is_fixed || index >= type->count)) survey->concerns |= CONCERN_INDEXES;
        type = type->element;
    }
}

static void survey_block(Survey *survey, const Block *block) {
    const Module *m = survey->m;
    EACH_INSTRUCTION (words, m, block->offset + 2, block->terminator_offset) {
        switch (opcode_of(words)) {
        case SpvOpLoad: note_read(survey, words[OpLoad_Pointer]); break;
        case SpvOpCopyMemory: note_read(survey, words[OpCopyMemory_Source]); // fall through
        case SpvOpStore: note_store(survey, words[OpStore_Pointer]); break;
        case SpvOpAccessChain:
        case SpvOpInBoundsAccessChain:
            if (!(survey->concerns & CONCERN_INDEXES)) note_chain(survey, words);
            break;
        case SpvOpFunctionCall:
            survey->is_prologue = false;
            for (uint32_t word = OpFunctionCall_Argument0; word < word_count_of(words); word++)
                note_read(survey, words[word]);
            break;
        default: break;
        }
    }
}

static void survey_function(Survey *survey, const Function *function, bool is_first) {
    for (uint32_t at = function->first_block; at < function->first_block + function->block_count; at++) {
        survey->block = at;
        survey->is_prologue = is_first && at == function->first_block;
        if (is_reachable(&survey->m->blocks.items[at])) survey_block(survey, &survey->m->blocks.items[at]);
    }
}

uint32_t survey_concerns(Module *m) {
    Survey survey = {.m = m, .stored_in = ARENA_NEW(m->arena, uint32_t, m->bound)};
    if (m->has_undefined_values) survey.concerns |= CONCERN_UNDEFINED;
    if (m->addressing_model == SpvAddressingModelPhysicalStorageBuffer64)
        survey.concerns |= CONCERN_ADDRESSES;
    ARRAY_EACH (const Variable, variable, m->variables)
        if (variable->storage_class == SpvStorageClassWorkgroup) survey.concerns |= CONCERN_RACES;
    for (uint32_t left = m->callees_first.count; left; left--)
        survey_function(&survey, &m->functions.items[m->callees_first.items[left - 1]],
                        left == m->callees_first.count && m->entries.count == 1);
    return survey.concerns;
}
