#include "tests/fuzz/input.h"

#include "tests/fuzz/targets/targets.h"

const Target fuzz_targets[] = {{"validator", fuzz_validator, 1},
                               {"specialization", fuzz_specialization, 1},
                               {"linking", fuzz_linking, 3},
                               {"settings", fuzz_settings, 0}};

// With no arena_try, running out of memory aborts: no small input may.
void run_target(const Target *target, Input input) {
    if (input.size < CHOICE_BYTES) return;
    Arena arena = {0};
    target->run(&arena, &(Choices){input.bytes},
                (Input){input.bytes + CHOICE_BYTES, input.size - CHOICE_BYTES});
    arena_free(&arena);
}

// The first few choices matter most.
static void mutate_choices(Random *random, uint8_t *bytes) {
    for (uint32_t left = 1U << random_below(random, 6); left; left--) {
        uint32_t at = random_below(random, random_below(random, 4) ? CHOICE_BYTES : 8);
        bytes[at] = random_below(random, 4) ? (uint8_t)random_below(random, 256) : 0;
    }
}

static WordArray payload_words(Arena *arena, Input input) {
    uint32_t count = (uint32_t)(input.size - CHOICE_BYTES) / sizeof(uint32_t);
    return (WordArray){arena_copy(arena, input.bytes + CHOICE_BYTES, count * sizeof(uint32_t)), count, count};
}

static void append_mutated_code(Text *out, Random *random, Input input, Input donor) {
    WordArray words = payload_words(out->arena, input);
    do {
        // Half are changes of an operand.
        uint32_t pick = random_below(random, 2 * MUTATION_COUNT);
        if (pick == MUTATION_COUNT)
            graft_words(out->arena, random, &words, payload_words(out->arena, donor));
        else
            mutate_words(out->arena, random, &words, pick < MUTATION_COUNT ? pick : CHANGE_OPERAND);
    } while (random_below(random, 2));
    text_append_bytes(out, (const char *)words.items, words.count * sizeof *words.items);
}

// The start of one, any byte, and the end of the other.
static void append_mutated_text(Text *out, Random *random, Input input, Input donor) {
    size_t kept = random_below(random, (uint32_t)(input.size - CHOICE_BYTES + 1));
    size_t given = random_below(random, (uint32_t)(donor.size - CHOICE_BYTES + 1));
    text_append_bytes(out, (const char *)input.bytes + CHOICE_BYTES, kept);
    text_append_bytes(out, &(char){(char)random_below(random, 256)}, random_below(random, 2));
    text_append_bytes(out, (const char *)donor.bytes + donor.size - given, given);
}

Input mutate_input(Arena *arena, Random *random, const Target *target, Input input, Input donor) {
    Text out = {.arena = arena};
    bool changes_choices = !random_below(random, target->module_count > 1 ? 2 : 4);
    text_append_bytes(&out, (const char *)input.bytes, changes_choices ? input.size : CHOICE_BYTES);
    if (changes_choices)
        mutate_choices(random, (uint8_t *)out.bytes);
    else if (target->module_count)
        append_mutated_code(&out, random, input, donor);
    else
        append_mutated_text(&out, random, input, donor);
    return (Input){(const uint8_t *)out.bytes, out.length};
}
