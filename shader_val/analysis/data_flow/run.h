// Runs scalar code as one invocation would. Its ids and the specialization constants are known, and what
// comes from memory is a symbol. Where a branch is unknown both ways are taken, and joined.
#pragma once

#include "base/word_map.h"
#include "shader_val/analysis/data_flow/scalar_code.h"

enum {
    // Where a value comes from.
    FROM_ID = 1 << 0,   // an invocation's place in its workgroup
    FROM_DATA = 1 << 1, // memory, at an address that may differ within the workgroup
    MAY_VARY = FROM_ID | FROM_DATA,
    FROM_WORKGROUP = 1 << 2, // it grows with the workgroup's id
    FROM_LOOP = 1 << 3,
    FROM_SPECIALIZATION = 1 << 4,
    FROM_SUBGROUP = 1 << 5,
    FROM_PRESUMPTION = 1 << 6, // that an id lies below a bound that is not known
    IS_VAGUE = 1 << 7,         // equal symbols prove nothing
    ORIGIN_FLAGS = (1 << 8) - 1,
    // An undefined value has one of the first two, and its symbol is in Run.histories.
    IS_UNSET = 1 << 8,   // it is a copy of what was never stored
    IS_SPOILED = 1 << 9, // it was computed from such a copy
    IS_UNDEFINED = IS_UNSET | IS_SPOILED,
    IS_DOUBTFUL = 1 << 10,  // in another round of a loop, or for another invocation, there is a store
    IS_ONE_SIDED = 1 << 11, // it is undefined on one side of an unknown branch only
};

// `bits` plus an unknown number. Symbols are hashes that add and scale as those numbers do.
typedef struct Value {
    uint64_t bits;
    uint32_t symbol; // 0 if the value is known
    uint16_t flags;
    uint8_t width; // 0 where that does not matter
} Value;

// Of an undefined value. All but `decisions` are sites, or 0.
typedef struct History {
    uint32_t origin, first_read, last_read, output, branch;
    uint32_t
        decisions; // Reach.decisions where it became one-sided, or Reach.choices where it became doubtful
} History;

enum {
    REACH_BY_ID = 1 << 0,       // by an unknown branch that may single invocations out
    REACH_ASSUMED = 1 << 1,     // by staying in a loop whose end is not known
    REACH_PRESUMED = 1 << 2,    // see FROM_PRESUMPTION
    REACH_BY_SUBGROUP = 1 << 3, // by staying in a loop whose end depends on the subgroup
    REACH_BY_DATA = 1 << 4,     // by a test of the invocation's own data, which any number may pass
    REACH_VARIES = REACH_BY_ID | REACH_BY_DATA,
    REACH_BY_VAGUE_TEST = 1 << 5, // which any invocations may pass, or none
    REACH_UNFOLLOWED = 1 << 8,    // by a way that may well be impossible
    REACH_SINGLED_OUT = 1 << 9,   // as REACH_BY_ID, but not by staying in a loop
    REACH_BLIND = REACH_BY_VAGUE_TEST | REACH_UNFOLLOWED,
    REACH_GUARDED =
        1 << 6, // by an unknown test of anything but floats, which may be about an index or an address
    REACH_BOUNDED = 1 << 7, // the same, but not for equality
};

// How an invocation gets to a region.
typedef struct Reach {
    uint32_t
        context; // in Run.contexts: the unknown branches that it lies in, as invocations can compare them
    // Hashes of the unknown branches on the way; the second leaves out those that stay in a loop.
    uint32_t decisions, choices;
    // Hashes of the latest barriers, equal for invocations that are between the same two.
    uint32_t interval, subgroup_interval;
    uint32_t barrier; // the term of the latest workgroup barrier, or 0
    uint16_t flags;
    bool is_reached;
} Reach;

typedef struct BranchContext {
    uint32_t parent, depth;
} BranchContext;

// What a pipeline adds to the code.
typedef struct Circumstances {
    // By SpecId plus 1: an index in `values`. Without it, constants have their defaults.
    const WordMap *specialized;
    const uint64_t *values;
    uint32_t subgroup_size;
} Circumstances;

// Which workgroup runs. Between these two, it is the next one along an axis.
enum { FIRST_WORKGROUP = 0, INNER_WORKGROUP = 4 };

typedef struct Run Run;

typedef void Observer(void *context, const Run *run, const Term *event, const Reach *reach);

struct Run {
    Arena *arena;
    const ScalarCode *code;
    Circumstances circumstances;
    bool presumes;            // see FROM_PRESUMPTION
    uint32_t unrolled_rounds; // a counted loop with more skips to its last ones
    Observer *observe;
    void *observer;

    uint32_t size[3];               // of the workgroup; 0 if the invocations are not numbered
    uint32_t invocation, workgroup; // its local index; see FIRST_WORKGROUP
    Value *values;                  // by term
    Reach *reaches;                 // by region
    Reach *arrivals;                // by edge
    ARRAY(BranchContext) contexts;  // the first is the whole code
    WordMap context_indexes;
    ARRAY(History) histories;
    ARRAY(Value) carried;
    uint32_t rounds;       // a hash of the round of each loop that is under way
    uint32_t loop_context; // in which the outermost of them was entered
    bool is_in_last_round; // of the innermost loop, where it stands for all that were not run
    uint64_t steps, step_allowance;
};

// Set the members up to `observer` first. This finds the workgroup's size.
void prepare_run(Run *run);
void run_invocation(Run *run, uint32_t invocation, uint32_t workgroup);
// Whether the way to the inner context passes the outer one.
bool lies_within(const Run *run, uint32_t inner, uint32_t outer);

static inline bool are_nested(const Run *run, uint32_t context, uint32_t other) {
    return lies_within(run, context, other) || lies_within(run, other, context);
}

static inline const Value *operand_value(const Run *run, const Term *term, uint32_t operand) {
    return &run->values[term->operands[operand]];
}

static inline uint32_t hash_value(const Value *value) {
    return mix_words(value->bits, value->symbol);
}

// evaluate.c: for any term but a join, a carry or an event.
Value evaluate_term(Run *run, uint32_t index, const Reach *reach);
Value vague_value(uint32_t hash, uint32_t flags);

// choices.c
// The one way that was taken, though another would have stored.
Value doubted_value(Run *run, Value value, const Reach *reach);
// Either of two, by an unknown branch. With the site of that, the result may be one-sided.
Value either_value(Run *run, Value a, Value b, uint32_t hash, uint32_t branch, const Reach *reach);
// The result of computing with two values of which one at least is undefined.
Value spoiled_value(const Value *a, const Value *b);
// With a history of its own, for the caller to change.
History *continue_history(Run *run, Value *value);

// regions.c
Reach follow_edge(Run *run, const Edge *edge);
void run_terms(Run *run, uint32_t region);
void run_regions(Run *run, uint32_t first, uint32_t last);
// loops.c
void run_loop(Run *run, uint32_t head);
