// A fuzz input: CHOICE_BYTES of choices, then modules in a row or, for the settings, text.
#pragma once

#include "tests/fuzz/choices.h"
#include "tests/fuzz/mutation.h"

typedef struct Input {
    const uint8_t *bytes;
    size_t size;
} Input;

typedef struct Target {
    const char *name;
    void (*run)(Arena *arena, Choices *choices, Input payload);
    uint32_t module_count; // of a seed; 0 for text
} Target;

enum { TARGET_COUNT = 4 };
extern const Target fuzz_targets[TARGET_COUNT];

// Aborts if a promise of the code under test is broken.
void run_target(const Target *target, Input input);

// Either has CHOICE_BYTES at least. The donor gives parts of itself.
Input mutate_input(Arena *arena, Random *random, const Target *target, Input input, Input donor);
