// A program boiled down to what it needs of the sets and the push constants that are bound.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/program.h"
#include "shader_val/specialize/terms.h"

typedef struct DrawNeeds DrawNeeds;

// Sets with higher numbers are not checked.
enum { SET_LIMIT = 32 };

// A value that an access depends on: an index, an offset or an address.
typedef struct Formula {
    uint64_t constant; // if there is no term
    uint16_t term;     // TERM_UNKNOWN unless push constants decide it
    uint8_t push_size; // 4 or 8 if the term is one push constant as it stands; otherwise 0
    uint8_t push_offset;
} Formula;

enum {
    NEED_RESOURCE = 1 << 0,
    NEED_SAMPLER = 1 << 1,
    NEED_SAMPLES = 1 << 2,      // what the sampler asks of the view counts
    NEED_IS_STATIC = 1 << 3,    // the descriptor must be valid even if the access does not run
    NEED_ONLY_IF_SURE = 1 << 4, // it must fit only if the access surely runs
    NEED_ANY_ELEMENT = 1 << 5,  // the GPU picks the element, so all that is known is that one is written
    NEED_AT_SUBMISSION = 1 << 6,
};

typedef struct DescriptorNeed {
    uint32_t first, count; // the binding's descriptors in the set
    uint32_t traits;
    uint32_t bytes;        // the end of what is accessed, from `offset`
    uint32_t packed_bytes; // a range that shows the block to be laid out as a C struct; 0 for none
    uint16_t types;        // bit n stands for descriptor_type_code n
    uint8_t flags;
    uint8_t image_format; // SpvImageFormat
    Formula element, offset;
    uint32_t set;
    uint32_t depends_on_sets; // a mask
    bool depends_on_push;
    bool is_sure;                         // the access runs in every draw that runs
    const struct DescriptorNeed *sampler; // a separate one that samples this image, or NULL

    uint64_t rank; // among those of its binding
    const DrawNeeds *needs;
    const Stage *stage;
    const ShaderVariable *variable;
    const LayoutBinding *binding;
    const ResourceAccess *access; // NULL if the variable is only known to be used
} DescriptorNeed;

typedef struct SetNeeds {
    uint64_t compatible_key; // see SetKeys
    uint64_t key; // of the needs, for DescriptorSet.verdicts; programs with the same needs share it
    // Those that the set's contents decide alone.
    uint32_t count;
    const DescriptorNeed *items;
    const Stage *stage; // with a variable that uses the set, for messages
    const ShaderVariable *variable;
} SetNeeds;

typedef struct AddressNeed {
    Formula base;
    const Stage *stage;
    const ResourceAccess *access;
} AddressNeed;

enum { HEAP_OF_RESOURCES = 1 << 0, HEAP_OF_SAMPLERS = 1 << 1 };

// What DrawNeeds.push_key is with descriptor heaps. A layout's is odd.
enum { PUSH_DATA_KEY = 2 };

struct DrawNeeds {
    uint32_t set_mask;    // of those that are used
    const SetNeeds *sets; // by number
    uint64_t push_words;  // that may be read
    uint64_t push_key;    // see PipelineLayout
    // Those that depend on push constants, on a second set, or on updates after binding.
    uint32_t varying_count;
    const DescriptorNeed *varying;
    uint32_t address_count;
    const AddressNeed *addresses;
    uint32_t heaps; // HEAP_ bits
    bool uses_descriptor_buffers, reads_input_attachments;
    bool has_rare_needs; // of addresses, heaps or varying descriptors

    uint64_t key; // of the stages and the layout; never zero
    const Program *program;
};

// The result lives in `keep`, and points into the program.
const DrawNeeds *gather_draw_needs(Arena *scratch, Arena *keep, const Program *program);

// The HEAP_ bits of the heaps that a variable of a stage with descriptor heaps is sure to use.
uint32_t heaps_used_by(const Stage *stage, const VariableUse *use);

// What a draw gives the formulas.
typedef struct Invocation {
    const uint8_t *push_bytes;
    uint64_t push_words; // those that are known
    bool runs;           // the command is not empty
    bool starts_at_zero; // it is a dispatch, and has an invocation whose ids are all zero
} Invocation;

bool evaluate_formula_slowly(const Formula *formula, const Stage *stage, const Invocation *invocation,
                             uint64_t *value);

// False if the value is not known.
static ALWAYS_INLINE bool evaluate_formula(const Formula *formula, const Stage *stage,
                                           const Invocation *invocation, uint64_t *value) {
    if (formula->term == TERM_UNKNOWN) {
        *value = formula->constant;
        return true;
    }
    if (!formula->push_size) return evaluate_formula_slowly(formula, stage, invocation, value);
    uint64_t known = invocation->push_words >> formula->push_offset / 4;
    uint32_t word;
    if (formula->push_size == sizeof word) {
        memcpy(&word, invocation->push_bytes + formula->push_offset, sizeof word);
        *value = word;
        return known & 1;
    }
    memcpy(value, invocation->push_bytes + formula->push_offset, sizeof *value);
    return (known & 3) == 3;
}

typedef enum Certainty { NEVER_RUNS, MAY_RUN, SURELY_RUNS } Certainty;

// `access` may be NULL.
Certainty certainty_of_access(const Stage *stage, const ResourceAccess *access, const Invocation *invocation);
// False if only execution tells. Specialization values are folded in.
bool make_formula(const Stage *stage, uint32_t term, Formula *formula);
// The push constant words that it is made of.
uint64_t pushed_words_of(const Stage *stage, const Formula *formula);
// Such as ", which comes from the pushed `pc.index`"; empty for a constant.
const char *describe_formula(Arena *arena, const Formula *formula, const Stage *stage);
