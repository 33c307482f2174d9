// The value of a term, given a pipeline's specialization values and what has been pushed.
#pragma once

#include "shader_val/module/fold.h"
#include "shader_val/reflect/resource_accesses.h"
#include "shader_val/specialize/specialize.h"

typedef struct TermInputs {
    const Term *terms;
    const Specialization *specialization;
    const uint8_t *push_bytes;
    uint64_t push_words;      // those that are known
    bool is_first_invocation; // of a dispatch; otherwise it is any one
} TermInputs;

FoldValue fold_term(const TermInputs *inputs, uint32_t term);

// The words that hold `size` bytes from `offset` on, as far as PUSH_WORD_LIMIT.
static inline uint64_t push_word_mask(uint32_t offset, uint32_t size) {
    uint64_t first = offset / 4, end = ((uint64_t)offset + size + 3) / 4;
    if (first >= PUSH_WORD_LIMIT) return 0;
    return (end >= PUSH_WORD_LIMIT ? UINT64_MAX : ((uint64_t)1 << end) - 1) >> first << first;
}
