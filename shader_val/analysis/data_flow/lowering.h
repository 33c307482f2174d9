// What the parts of lower_entry share.
#pragma once

#include "shader_val/analysis/data_flow/data_flow.h"
#include "shader_val/analysis/data_flow/shapes.h"

// Where a logical pointer leads. The scalars of an invocation's own variables each have a slot.
typedef struct Location {
    uint32_t variable; // its id; 0 if that is not known
    uint32_t storage_class;
    uint32_t first_slot, slot_count; // of the whole variable; the count is 0 if it has none
    uint32_t scalar;                 // where it lies in the variable if all dynamic indexes are 0; or ABSENT
    uint32_t shift;                  // a term for what the dynamic indexes add to that; 0 if there are none
    uint64_t shifts;                 // a bit for each value that the term may have
    bool is_weak;                    // it lies in a collapsed array
    // For memory: the indexes up to the last array, and where it lies in the element of that.
    uint8_t index_count;
    uint32_t key, place, part;
    uint32_t steps; // the latest, in Lowering.steps
} Location;

// An index that is judged when the pointer is used.
typedef struct IndexStep {
    uint32_t index; // a term
    uint32_t previous;
    const Type *container;
} IndexStep;

// The slots' contents at every point are a tree of changes, so that a branch copies nothing.
typedef struct Change {
    uint32_t slot, term, replaced;
    uint32_t parent, depth;
} Change;

typedef struct Slot {
    uint32_t term;
    uint32_t change;     // the latest
    uint32_t stamp, row; // scratch for joins and loops
    uint32_t origin;     // the site of its variable's undefined value, or 0
} Slot;

// An edge, until the region that it leads to is opened.
typedef struct Departure {
    Edge edge;
    uint32_t version; // in Lowering.changes
    uint32_t source;  // the block that it leaves; of a return, the scalars of the value
    uint32_t next;    // to the same block
    bool has_arrived;
} Departure;

// Of a block, in the call of its function that is being lowered.
typedef struct BlockState {
    uint32_t position;   // in the function's order, from 1
    uint32_t loop_end;   // of a loop header: the position of the back-edge block; 0 if it never repeats
    uint32_t merge_of;   // a header
    uint32_t departures; // the latest that leads here
    uint32_t twin;       // the region that a join below it may be the twin of
    uint32_t next_departure, discards; // Lowering's counts at that region
    uint32_t scratch;
} BlockState;

struct Lowering {
    Module *m;
    uint32_t concerns;
    int64_t budget;
    bool has_failed; // this entry point cannot be followed
    bool skips_quiet_calls;
    uint8_t *quietness; // by function; see quiet_calls.c
    const Entry *entry;
    uint32_t offset; // of the instruction being lowered
    uint32_t nesting, loop_depth, discards, stamp;

    const Shape *shapes;  // by Type.index
    uint32_t *values;     // by id: where its terms start in `scalars`, or for a logical pointer its location
    WordArray global_ids; // those that have a value
    WordArray scalars;
    ARRAY(Location) locations;
    ARRAY(IndexStep) steps;
    ARRAY(StoredOutput) outputs;
    uint32_t *output_indexes; // by the index in Module.variables

    ARRAY(Slot) slots; // the global variables' first, then those of each call that is under way
    uint32_t global_slot_count;
    ARRAY(Change) changes;
    uint32_t version, first_open_change;
    WordArray path;

    BlockState *blocks; // by block
    WordArray *orders;  // by function
    ARRAY(Departure) departures;
    WordArray pending, arrivals; // departures

    ARRAY(Term) terms;
    ARRAY(Region) regions;
    ARRAY(Edge) edges;
    WordArray joined;
    ARRAY(Site) sites;
};

static inline bool can_go_on(const Lowering *l) {
    return l->budget > 0 && !l->has_failed;
}

static inline bool follows_undefined(const Lowering *l) {
    return l->concerns & (CONCERN_UNDEFINED | CONCERN_PARTIAL_OUTPUTS);
}

static inline uint32_t size_of(const Lowering *l, const Type *type) {
    return scalar_count(l->shapes, type);
}

static inline bool is_logical_pointer(const Type *type) {
    return type->kind & KIND_POINTER && type->storage_class != SpvStorageClassPhysicalStorageBuffer;
}

static inline bool is_shared(const Location *location) {
    return is_shared_class(location->storage_class);
}

static inline uint32_t traits_of(const Lowering *l, uint32_t term) {
    return l->terms.items[term].traits;
}

static inline bool may_be_undefined(const Lowering *l, uint32_t term) {
    return traits_of(l, term) & TRAIT_MAY_BE_UNDEFINED;
}

// terms.c. A new term has the traits that follow from its kind and operands.
uint32_t add_term(Lowering *l, TermKind kind, uint32_t detail, uint32_t a, uint32_t b, uint32_t c);
uint32_t add_constant(Lowering *l, uint32_t width, uint64_t bits);
uint32_t add_site(Lowering *l, Site site);
// Of the terms from `row` to the end of Lowering.joined. If they are all one, it is that one.
uint32_t add_join(Lowering *l, uint32_t row);
// An event for each of the scalars that may be undefined.
void add_uses(Lowering *l, Action action, uint32_t subject, uint32_t first_scalar, uint32_t count);
// Whether all of the scalars are an OpUndef, which is how compilers say that there is nothing to store.
bool is_blank(const Lowering *l, uint32_t first_scalar, uint32_t count);
// The term behind copies and reads.
uint32_t original_term(const Lowering *l, uint32_t term);

static inline uint32_t with_width(Lowering *l, uint32_t term, uint32_t width) {
    l->terms.items[term].width = (uint8_t)width;
    return term;
}

static inline uint32_t add_opaque(Lowering *l) {
    return add_term(l, TERM_OPAQUE, 0, 0, 0, 0);
}

static inline uint32_t add_fold(Lowering *l, uint32_t opcode, uint32_t width, uint32_t a, uint32_t b) {
    return with_width(l, add_term(l, TERM_FOLD, opcode, a, b, 0), width);
}

static inline void push_scalar(Lowering *l, uint32_t term) {
    ARRAY_PUSH(l->m->arena, l->scalars, term);
}

// values.c
uint32_t lower_global(Lowering *l, uint32_t id);
// Gives the result of an instruction that has nothing to do with memory or control flow.
void lower_value(Lowering *l, const uint32_t *words);

static inline uint32_t value_of(Lowering *l, uint32_t id) {
    return LIKELY(l->values[id]) ? l->values[id] : lower_global(l, id);
}

static inline uint32_t scalar_of_id(Lowering *l, uint32_t id, uint32_t scalar) {
    uint32_t first = value_of(l, id);
    return l->scalars.items[first + scalar];
}

// operations.c: these return the scalars of the result. The first two give 0 for what they do not know.
uint32_t push_operation(Lowering *l, const Type *type, uint32_t opcode, const uint32_t *operands,
                        uint32_t count);
uint32_t push_extended_operation(Lowering *l, const Type *type, const uint32_t *words);
uint32_t push_unknown_operation(Lowering *l, const Type *type, const uint32_t *words);

// locations.c
uint32_t lower_variable(Lowering *l, uint32_t id);
void lower_access_chain(Lowering *l, const uint32_t *words);

// accesses.c
void lower_load(Lowering *l, const uint32_t *words);
void lower_store(Lowering *l, const uint32_t *words);
void lower_memory_copy(Lowering *l, const uint32_t *words);
void lower_atomic(Lowering *l, const uint32_t *words);
// An instruction that is not understood has this pointer as an operand.
void lower_unknown_access(Lowering *l, uint32_t opcode, uint32_t pointer);
void finish_outputs(Lowering *l);

// quiet_calls.c: false if the call has to be lowered.
bool skip_quiet_call(Lowering *l, const uint32_t *words, const Function *callee);

// slots.c
void set_slot(Lowering *l, uint32_t slot, uint32_t term);
void restore_slots(Lowering *l, uint32_t version);
// Gives each slot the join of what it holds on Lowering.arrivals.
void join_slots(Lowering *l);

// block_order.c: the reachable blocks, each after those that branch to it but for back edges. The blocks that
// can repeat a loop follow its header with no other between. Fills in their positions and loop ends.
WordArray order_function(Lowering *l, const Function *function);

// control.c: returns the scalars of the result, or 0 if the function never returns.
uint32_t lower_function(Lowering *l, const Function *function);
