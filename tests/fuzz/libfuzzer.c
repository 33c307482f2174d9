// The entry points of `fuzzer --target=NAME [LIBFUZZER ARGUMENTS]`. libFuzzer leaves flags with two dashes
// alone.
#include "tests/fuzz/input.h"

#include <stdio.h>
#include <stdlib.h>

#define TARGET_FLAG "--target="

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

static const Target *chosen;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    EACH (char *const, argument, *arguments, *count)
        EACH (const Target, target, fuzz_targets, TARGET_COUNT)
            if (strncmp(*argument, TARGET_FLAG, strlen(TARGET_FLAG)) == 0 &&
                strcmp(*argument + strlen(TARGET_FLAG), target->name) == 0)
                chosen = target;
    if (chosen) return 0;
    EACH (const Target, target, fuzz_targets, TARGET_COUNT)
        fprintf(stderr, "%s " TARGET_FLAG "%s\n", target == fuzz_targets ? "pass" : "  or", target->name);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    run_target(chosen, (Input){bytes, size});
    return 0;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *out, size_t capacity, unsigned seed) {
    if (size < CHOICE_BYTES || donor_size < CHOICE_BYTES) return 0;
    Arena arena = {0};
    Input mutant =
        mutate_input(&arena, &(Random){seed}, chosen, (Input){bytes, size}, (Input){donor, donor_size});
    size = MIN(mutant.size, capacity);
    memcpy(out, mutant.bytes, size);
    arena_free(&arena);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    if (size < CHOICE_BYTES + sizeof(uint32_t)) return LLVMFuzzerMutate(bytes, size, capacity);
    Random random = {seed};
    uint8_t *payload = bytes + CHOICE_BYTES;
    uint32_t pick = random_below(&random, chosen->module_count ? 32 : 2);
    if (pick == 0)
        return CHOICE_BYTES + LLVMFuzzerMutate(payload, size - CHOICE_BYTES, capacity - CHOICE_BYTES);
    if (pick > 4 || !chosen->module_count)
        return LLVMFuzzerCustomCrossOver(bytes, size, bytes, size, bytes, capacity, seed + 1);
    uint32_t word = random_below(&random, (uint32_t)(size - CHOICE_BYTES) / sizeof word);
    LLVMFuzzerMutate(payload + word * sizeof word, sizeof word, sizeof word);
    return size;
}
