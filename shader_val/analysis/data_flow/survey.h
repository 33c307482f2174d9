// What the parts of survey_concerns share. It looks at every module, so it does little for each instruction,
// and where it is unsure it leaves the matter to the full analysis.
#pragma once

#include "shader_val/analysis/data_flow/data_flow.h"

// What is known of a variable, or of what a parameter points to, in the function that is being surveyed.
typedef struct Holder {
    uint32_t id;
    uint32_t stored_in;    // a block by which all of it is stored; 0 if none is known
    uint32_t latest_store; // in Survey.stores, counted from 1
    uint32_t value;        // the id that was stored in all of it last, or 0
    uint32_t value_in;     // the block of that store
    bool is_read_first;    // its caller must have stored it
} Holder;

// One that may be the first on some way.
typedef struct FirstStore {
    uint64_t parts; // a bit for each member, element or component
    uint32_t block, previous;
} FirstStore;

// Of a block, in the search with that stamp for a way without a store.
typedef struct Passage {
    uint64_t closed; // the parts that it stores, or that have been followed through it
    uint64_t wanted; // those that are yet to be followed
    uint32_t stamp;
} Passage;

// What a call does to a global variable, or through a parameter.
typedef struct Effect {
    uint32_t id;   // of the variable; 0 for a parameter
    uint32_t word; // of the argument
    bool reads_first, stores;
} Effect;

typedef struct Summary {
    uint32_t first_effect, effect_count;
} Summary;

// Below that block, the id, or what is loaded from it, is less than the bound.
typedef struct Guard {
    uint32_t id, bound, block;
    uint32_t exit; // the other block
    bool is_signed, is_in_loop;
    uint32_t first;             // the id of its first value, if it is a counter
    uint32_t filled, filled_in; // a variable of which each round stores one element, and the block that does
} Guard;

enum { GUARD_COUNT = 4 };

typedef struct Survey {
    Module *m;
    uint32_t concerns;
    int64_t budget;
    bool takes_conditions_as_unknown, has_array_inputs;
    Function *function;
    uint32_t classes; // a class_bit for each kind of own memory that is followed in it
    bool judges_indexes;
    uint32_t block;
    // By id. An entry holds only if that holder has the id.
    uint16_t *holder_indexes;
    ARRAY(Holder) holders;
    ARRAY(FirstStore) stores;
    Passage *passages; // by block; NULL until a search needs them
    WordArray pending; // blocks
    uint32_t stamp;
    ARRAY(Effect) effects;
    Summary *summaries;        // by function
    WordArray returns;         // blocks
    Guard guards[GUARD_COUNT]; // the latest
    uint32_t guard_count;
} Survey;

static inline Holder *known_holder(const Survey *survey, uint32_t id) {
    uint32_t index = survey->holder_indexes[id];
    return index < survey->holders.count && survey->holders.items[index].id == id
               ? &survey->holders.items[index]
               : NULL;
}

static inline bool has_passed(const Survey *survey, uint32_t block, uint32_t user) {
    return block == user ||
           (block && dominates(&survey->m->blocks.items[block], &survey->m->blocks.items[user]));
}

static inline bool is_unknown_branch(const Module *m, const Block *header) {
    return header->merge && !header->continue_target && header->successor_count > 1 &&
           !(m->ids[m->words[header->terminator_offset + OpBranchConditional_Condition]].flags & ID_GLOBAL);
}

// phi_survey.c
bool uses_one_sided_phi(Module *m);

// store_survey.c: these take pointers to an invocation's own memory.
void survey_read(Survey *survey, uint32_t pointer);
void survey_store(Survey *survey, uint32_t pointer, uint32_t value);
void survey_call(Survey *survey, const uint32_t *words);
// At the function's end.
bool is_stored_in_part(const Survey *survey, const Holder *holder);
void summarize_function(Survey *survey);

// All of it is stored by that block.
void survey_filling(Survey *survey, uint32_t variable, uint32_t block);

// index_survey.c
void survey_guard(Survey *survey, const uint32_t *branch);
// For any store to own memory: it may be a step of a counter, or of the filling of an array.
void survey_counted_store(Survey *survey, uint32_t pointer, uint32_t value);
void survey_index(Survey *survey, uint32_t index, const Type *container);

static inline bool is_followed(const Survey *survey, const Id *pointer) {
    return survey->classes & class_bit(pointer->type->storage_class) && pointer->type->storage_class < 32;
}
