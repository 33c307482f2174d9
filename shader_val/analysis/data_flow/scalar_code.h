// An entry point as the data-flow analyses see it. Calls are inlined, composites are split into scalars, and
// an invocation's own variables are replaced by the values stored in them, so code that differs only in how
// far it was optimized comes out alike. It refers to no module, and can wait for a pipeline.
#pragma once

#include "base/findings.h"

typedef enum TermKind {
    TERM_OPAQUE,      // nothing is known of it, but that it is undefined if an operand is
    TERM_SKIPPED,     // comes from a call that was left out; code that has it is not run
    TERM_CONSTANT,    // `detail`, and above it the operand
    TERM_SPECIALIZED, // `detail` is the SpecId, and the operand the default
    TERM_BUILTIN,     // `detail` is the SpvBuiltIn times 4, plus the component
    TERM_UNDEFINED,   // its site names the variable, if there is one
    TERM_FOLD,        // `detail` is an opcode on integers or Booleans, or a comparison of floats
    TERM_MIX,         // some function of the operands
    TERM_TEXEL,       // the same, which reads an image
    TERM_LOAD,        // from memory that does not change; `detail` and the operand say from where
    TERM_RELOAD,      // the same, from memory that may change
    TERM_REDUCTION,   // of the operand, over a subgroup
    TERM_KEY,         // two array indexes as one number
    TERM_SELECT,      // a condition, the value if it holds, and the value if not
    TERM_ELEMENT,     // the same, to choose between the elements of an array
    TERM_JOIN,        // `detail` starts a row of ScalarCode.joined, with a term for each edge of the region
    TERM_CARRY,       // at the head of a loop: the first value, and the value after each round
    TERM_COPY,
    TERM_READ,   // a copy that is loaded at its site, and may be undefined
    TERM_OUTPUT, // a copy that is stored to an output at its site, and may be undefined
    // Events have a site and no value.
    TERM_USE,      // the operand may be undefined, and matters
    TERM_INDEX,    // an index, and the length; without a length, into an open array of descriptors
    TERM_SHARED,   // the key of an access to shared memory, a witness of the value stored, and the array's
                   // length
    TERM_UNSTORED, // what a scalar of a varying holds when the outputs count, if that may be undefined
    TERM_CHOICE,   // how many scalars the dynamic indexes of a load add, in an input or in own memory
    TERM_ADDRESS,  // the device address of an access
    TERM_BARRIER,  // no site; `detail` is the SpvScope
} TermKind;

// In a key, each index but the outermost takes this many bits.
enum { KEY_INDEX_BITS = 20 };

// What is plain without running the code.
enum {
    TRAIT_FIXED = 1 << 0,   // it does not depend on where it stands
    TRAIT_UNKNOWN = 1 << 1, // no run can know its value
    TRAIT_VARIES = 1 << 2,  // its operands lead to an invocation's id
    TRAIT_MAY_BE_UNDEFINED = 1 << 3,
};

typedef struct Term {
    uint8_t kind, traits;
    uint8_t width; // of a constant or a fold, in bits; 1 for a Boolean
    uint32_t detail;
    uint32_t operands[3]; // terms; 0 where there is none
} Term;

// Whether `detail` is in ScalarCode.sites.
static inline bool has_site(const Term *term) {
    return term->kind == TERM_UNDEFINED || term->kind == TERM_SELECT ||
           (term->kind >= TERM_READ && term->kind <= TERM_ADDRESS);
}

// What an instruction does with a value or a location.
typedef enum Action {
    ACTION_NONE,
    ACTION_LOAD,
    ACTION_STORE,
    ACTION_ATOMIC,
    ACTION_BRANCH,
    ACTION_INDEX,
    ACTION_OUTPUT,
    ACTION_VARYING,   // stores an output that the next stage need not read
    ACTION_SHARE,     // stores a number to shared memory, of which some slots may go unused
    ACTION_HAND_OVER, // stores something that is often filled in part, such as a ray's payload
    ACTION_FINISH,    // ends the invocation or emits a vertex, so that the outputs count
} Action;

// An instruction that a message may point at.
typedef struct Site {
    uint32_t offset;
    uint32_t subject; // the id of a variable, a parameter or a type; 0 if there is none
    uint8_t action;
    uint8_t index_count;  // in the key of TERM_SHARED
    bool is_never_stored; // of TERM_UNDEFINED: no part of the variable is, anywhere
    bool is_count;        // of TERM_SHARED: it stores what was there, plus a constant
    union {
        struct {
            uint32_t place; // tells apart the variables, and the arrays within one
            uint32_t parts; // a bit for each scalar of the element
        };
        struct {
            uint32_t set, binding;
        };
        struct {
            uint32_t alignment;
            uint32_t holder; // the variable that the address was loaded from, or 0
        };
        struct {
            uint32_t scalar; // of TERM_READ and TERM_UNSTORED, in this variable
            union {
                uint32_t whole;  // 0 if all of the variable may be undefined
                uint32_t output; // in LoweredEntry.outputs
            };
        };
    };
} Site;

typedef struct SiteText {
    // Both are in backquotes, or NULL.
    const char *name;
    const char *aside; // the holder of an address, or the part that is read
    SourceLine source;
} SiteText;

typedef struct Edge {
    uint32_t from;      // a region
    uint32_t condition; // a term; 0 if it is always taken
    bool when;
    bool stays; // the other way leaves the loop
} Edge;

// Terms that run together. Each edge comes from an earlier region, but for the second one of a loop's head.
typedef struct Region {
    uint32_t first_term; // it ends where the next region starts
    uint32_t first_edge, edge_count;
    uint32_t twin;     // an earlier region from which all ways lead here, or 0; it may stand for the edges
    uint32_t loop_end; // of a loop's head: the last region of the loop
    union {
        uint32_t exit_test; // of a loop's head: the condition of its exit, if it has only one
        uint32_t site;      // of the branch at the twin's end, if a join may be undefined
    };
    bool follows_discard; // on some way from the twin
} Region;

// Term 0 is opaque, and site 0 is unused. Region 0 has the fixed terms, and region 1 is where the code
// starts. One more region marks the end of the terms.
typedef struct ScalarCode {
    uint32_t term_count, region_count, edge_count, joined_count, site_count;
    const Term *terms;
    const Region *regions;
    const Edge *edges;
    const uint32_t *joined;
    const Site *sites;
    const SiteText *texts; // by site; NULL until describe_sites
    uint32_t source_language;
    uint32_t workgroup_size[3]; // terms; 0 in a stage whose invocations are not numbered
} ScalarCode;

// Mixes two numbers into one that is never 0.
static inline uint32_t mix_words(uint64_t a, uint64_t b) {
    uint64_t product = (a + 0x632BE59BD9B4E019U) * 0x9E3779B97F4A7C15U;
    return (uint32_t)(((product ^ product >> 32) + b) * 0xD6E8FEB86659FD93U >> 32) | 1;
}
