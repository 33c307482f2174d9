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
