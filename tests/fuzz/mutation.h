// Changes to modules that leave their framing whole, so that most mutants get past the decoder.
#pragma once

#include "base/arena.h"
#include "tests/support/random.h"

typedef enum Mutation {
    CHANGE_OPERAND,
    CHANGE_OPCODE,
    DROP_INSTRUCTION,
    COPY_INSTRUCTION,
    MOVE_INSTRUCTION,
    ADD_OPERAND,
    DROP_OPERAND,
    CHANGE_HEADER,
    MUTATION_COUNT
} Mutation;

// `words` may be several modules in a row, or no module at all.
void mutate_words(Arena *arena, Random *random, WordArray *words, Mutation mutation);
// Inserts a few instructions of the donor.
void graft_words(Arena *arena, Random *random, WordArray *words, WordArray donor);
