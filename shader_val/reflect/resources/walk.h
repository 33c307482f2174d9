// What the parts of the search for resource accesses share. It walks down the calls from an entry point, and
// works backwards from each access to its variable, its indexes and the conditions that it runs under.
#pragma once

#include "shader_val/reflect/builder.h"
#include "shader_val/reflect/resource_accesses.h"

// Calls, and the values that one value is made of, are followed so deep.
enum { WALK_DEPTH_LIMIT = 32 };

// One call of a function.
typedef struct Frame {
    const struct Frame *caller; // NULL for the entry point
    const uint32_t *call;       // the words of the OpFunctionCall
    uint32_t number;            // that no other frame has
    uint32_t block;             // that is being looked at
} Frame;

#define WRITTEN_OFTEN UINT16_MAX

typedef struct IdNote {
    uint32_t frame; // in which `term` holds
    uint16_t term;
    uint16_t parameter; // its position
    // Of a local or private variable or a parameter: the first two OpStore to all of it, in Walk.stores; 0
    // for none. The second is WRITTEN_OFTEN after any other write.
    uint16_t first_store, second_store;
} IdNote;

typedef struct BlockNote {
    uint16_t runs;   // a term, in the function's current frame
    bool may_end;    // the invocation may end or be demoted in it
    bool is_certain; // it runs whenever its immediate dominator does
} BlockNote;

typedef struct FunctionNote {
    uint32_t first_site, site_count; // in Walk.sites
    uint32_t visit_count;            // from the current entry point
    bool may_end, has_certain_blocks;
} FunctionNote;

// An access, or a call that leads to one.
typedef struct Site {
    uint32_t offset, block;
} Site;

typedef struct Walk {
    Builder *builder;
    Module *m;
    IdNote *ids;
    BlockNote *blocks;
    FunctionNote *functions;
    ARRAY(Site) sites, stores; // the first store is unused
    ARRAY(Term) terms;
    WordMap term_indexes;
    ARRAY(ResourceAccess) accesses;
    WordMap access_indexes;
    uint64_t push_words;
    uint32_t frame_count, depth;
    uint32_t counter;   // whose bound is being worked out
    int64_t steps_left; // keeps the work in proportion to the module
} Walk;

enum { PART_DEPTH_LIMIT = 6 };

// The way to a scalar in a composite, innermost index first.
typedef struct Part {
    uint32_t count;
    uint32_t indexes[PART_DEPTH_LIMIT];
} Part;

static inline bool add_outer_index(Part *part, uint64_t index) {
    if (part->count == PART_DEPTH_LIMIT) return false;
    part->indexes[part->count++] = saturate(index);
    return true;
}

// Where a pointer or a loaded descriptor leads.
typedef struct Reach {
    const Variable *variable; // NULL for a device address
    uint32_t element, base;   // terms
    uint64_t offset;
    uint32_t member; // of the block; ABSENT until one is chosen
    const Member *latest_member;
    uint32_t component_stride; // in a column of a row-major matrix; otherwise 0
    uint32_t open_strides;     // the OR of the strides of the indexes that only execution tells
    bool is_at_array;          // of descriptors
} Reach;

// terms.c: each gives the index of a term, which is TERM_UNKNOWN past a limit.
void start_terms(Walk *walk);
uint32_t leaf_term(Walk *walk, SpvOp opcode, uint32_t width, uint64_t value);
uint32_t operation_term(Walk *walk, SpvOp opcode, uint32_t width, uint32_t first, uint32_t second,
                        uint32_t third);
// The same value, marked with DEPENDS_ON_ITERATION.
uint32_t of_last_iteration(Walk *walk, uint32_t term);
// Copies the terms that the accesses use, and renumbers them there.
const Term *keep_terms(Walk *walk);

static inline uint32_t unary_term(Walk *walk, SpvOp opcode, uint32_t width, uint32_t operand) {
    return operation_term(walk, opcode, width, operand, TERM_UNKNOWN, TERM_UNKNOWN);
}

static inline uint32_t binary_term(Walk *walk, SpvOp opcode, uint32_t width, uint32_t first,
                                   uint32_t second) {
    return operation_term(walk, opcode, width, first, second, TERM_UNKNOWN);
}

// values.c
uint32_t part_term(Walk *walk, const Frame *frame, uint32_t id, Part part);
uint32_t term_of(Walk *walk, const Frame *frame, uint32_t id);
// The argument for a parameter, in frame->caller; 0 if there is none.
uint32_t argument_of(const Walk *walk, const Frame *frame, uint32_t parameter);

// variables.c
uint32_t stored_term(Walk *walk, const Frame *frame, uint32_t pointer, Site reader, Part part);

// pointers.c
// False if it cannot be told.
bool follow_pointer(Walk *walk, const Frame *frame, uint32_t id, Reach *reach);
// Moves to a part of a composite, and returns the part's type.
const Type *enter_part(Reach *reach, const Type *composite, uint64_t index);
// To the end of the last scalar of a value that lies there. An array of open length counts as one element.
uint64_t bytes_reached(Walk *walk, Reach reach, const Type *type);
// Those that hold a scalar of such a value.
uint64_t push_words_reached(Walk *walk, Reach reach, const Type *type);

// conditions.c
// Fills in BlockNote.runs for a function that is entered under this term.
void find_conditions(Walk *walk, Frame *frame, const Function *function, uint32_t entered);
// The term under which control goes from one block to the other.
uint32_t edge_condition(Walk *walk, const Frame *frame, uint32_t from, uint32_t to);

// Whether the block runs whenever its immediate dominator does.
bool follows_its_dominator(Walk *walk, uint32_t block);

// loops.c
// A variable or a phi that may count the iterations of a loop.
typedef struct Counter {
    uint32_t id;
    uint32_t first, start; // its first value, and the block that gives it
    uint32_t next, latch;  // likewise each later one
} Counter;

uint32_t counter_term(Walk *walk, const Frame *frame, Counter counter);

// sites.c
// Fills in the sites, and the notes that hold in every frame. False if there is no site.
bool find_sites(Walk *walk);
bool is_memory_resource(const Type *pointer);
