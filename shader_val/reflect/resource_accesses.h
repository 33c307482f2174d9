// What an entry point does with descriptors, push constants and device addresses, for judging a draw. An
// access that cannot be traced is left out.
#pragma once

#include "shader_val/reflect/reflection.h"

// Push constants past these words are not followed.
enum { PUSH_WORD_LIMIT = 64 };

// The words that hold `size` bytes from `offset` on, as far as PUSH_WORD_LIMIT.
static inline uint64_t push_word_mask(uint32_t offset, uint32_t size) {
    uint64_t first = offset / 4, end = ((uint64_t)offset + size + 3) / 4;
    if (first >= PUSH_WORD_LIMIT) return 0;
    return (end >= PUSH_WORD_LIMIT ? UINT64_MAX : ((uint64_t)1 << end) - 1) >> first << first;
}

// A term stands for its whole tree, which has at most this many nodes, so that evaluating it is quick.
enum { TERM_SIZE_LIMIT = 96 };

enum {
    DEPENDS_ON_PUSH = 1 << 0,
    DEPENDS_ON_INVOCATION = 1 << 1,
    DEPENDS_ON_SPECIALIZATION = 1 << 2,
    DEPENDS_ON_ITERATION = 1 << 3, // it holds in the last iteration of a loop
};

// A scalar as a function of push constants and specialization values.
typedef struct Term {
    // OpUndef if only execution tells, OpConstant, OpSpecConstant, OpLoad of a push constant, OpVariable for
    // a built-in that numbers the invocations of a dispatch, or an operation to fold.
    uint16_t opcode;
    uint8_t width; // in bits; 1 for a Boolean
    uint8_t dependences;
    uint32_t size;
    union {
        uint64_t value; // a constant's bits, an index into Reflection.constants, or a push constant's offset
        uint16_t operands[4]; // earlier terms
    };
} Term;

// These come first among the terms.
enum { TERM_UNKNOWN, TERM_FALSE, TERM_TRUE, TERM_ZERO, FIXED_TERM_COUNT };

enum {
    USAGE_READS = 1 << 0,
    USAGE_WRITES = 1 << 1,
    USAGE_ATOMIC = 1 << 2,
    USAGE_SAMPLES = 1 << 3, // or gathers
    USAGE_FILTERS = 1 << 4,
    USAGE_COMPARES = 1 << 5,
    USAGE_IMPLICIT_LOD = 1 << 6, // or projection or a depth reference, while filtering
    USAGE_OFFSETS = 1 << 7,      // or a bias, while filtering
    USAGE_SIGN_EXTENDS = 1 << 8,
    USAGE_ZERO_EXTENDS = 1 << 9,
    USAGE_OPEN_INDEX = 1 << 10, // an index that only execution tells is taken as zero
};

// Like accesses are merged: they differ only in their constant offsets.
typedef struct ResourceAccess {
    const ShaderVariable *variable; // NULL for an access through a device address
    // Terms: whether it runs, the indexes into the arrays of descriptors, and an offset or address.
    uint16_t runs, element, sampler_element, base;
    uint16_t usage;
    uint8_t texel_components; // of a write
    uint8_t alignment_log2;   // the address `base + aligned_at` is declared to be aligned so
    union {
        struct {
            uint32_t start, end, aligned_at; // bytes from `base`
            uint32_t member;                 // of the block, that reaches to `end`; ABSENT for all of it
        };
        uint64_t push_words;           // of a push constant block
        const ShaderVariable *sampler; // of an image; NULL unless a separate one is known to be used
    };
    Origin origin;
} ResourceAccess;

struct ResourceAccesses {
    const Term *terms;
    uint64_t push_words; // that are read whatever is pushed or specialized; no item stands for those reads
    uint32_t count;
    ResourceAccess items[];
};
