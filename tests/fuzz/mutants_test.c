// Verdicts on mutants of the tests' valid modules, against those of SPIRV-Tools.
#include "structure_rules.h"
#include "tests/fuzz/mutation.h"
#include "tests/support/expect.h"
#include "tests/support/oracle.h"
#include "tests/support/seeds.h"

#include <stdio.h>
#include <xxhash.h>

// SPIRV-Tools crashes or hangs on a few mutants. Those of a module depend on nothing but it and this seed, so
// if a new test's module meets one, another seed avoids it.
enum { SEED = 1 };
enum { MUTANTS_PER_MISS = 1000 };

// Errors that SPIRV-Tools has given since 2026.3, and the pinned version does not, by a part of their text.
static const char *const errors_of_later_tools[] = {
    "TileImageEXT-08723",        "None-08724",       "built-in Tile",       "OpGraphInputARM-09931",
    "OpGraphSetOutputARM-09932", "another graph is", "OpControlBarrierArr", "OpControlBarrierWait",
    "ForceOpacityMicromap",      "OpFmaKHR cannot",  "OpDot cannot",        "is listed twice",
    "OffsetIdEXT is on",
};

typedef struct Tally {
    uint32_t mutants, invalid, misses;
} Tally;

static Findings *findings_of(Code code, const ValidatorOptions *options) {
    Findings *findings = test_findings();
    validate_module(code.words, code.size, options, findings, NULL);
    return findings;
}

static bool is_called_valid(const Findings *findings) {
    ARRAY_EACH (const Finding *const, finding, findings->list)
        if ((*finding)->rule == &rule_newer_extension) return false;
    return !findings->error_count;
}

static bool has_error_of_later_tools(const Findings *findings) {
    const char *text = rendered(findings);
    EACH (const char *const, part, errors_of_later_tools, COUNT_OF(errors_of_later_tools))
        if (strstr(text, *part)) return true;
    return false;
}

static void judge_mutant(Code mutant, const ValidatorOptions *options, Tally *tally) {
    const Findings *findings = findings_of(mutant, options);
    const char *objection = oracle_objection(mutant, options);
    tally->mutants++;
    tally->invalid += objection != NULL;
    if (objection && is_called_valid(findings)) {
        tally->misses++;
        printf("only SPIRV-Tools rejects a mutant: %s\n", objection);
    } else if (!objection && findings->error_count && !has_error_of_later_tools(findings)) {
        test_fail(__FILE__, __LINE__, "only Tenon rejects a mutant: %s", rendered(findings));
    }
}

TEST(mutants, get_the_verdict_of_spirv_tools) {
    ValidatorOptions options = validator_options(VULKAN_1_3);
    Arena arena = {0};
    CodeArray seeds = read_seeds(&arena, SEED_FOLDER);
    Tally tally = {0};
    ARRAY_EACH (const Code, seed, seeds) {
        test_release_arena();
        if (!is_called_valid(findings_of(*seed, &options)) || oracle_objection(*seed, &options)) continue;
        Random random = {XXH64(seed->words, seed->size, SEED)};
        for (Mutation mutation = CHANGE_OPERAND; mutation <= DROP_INSTRUCTION; mutation++) {
            WordArray words = {arena_copy(test_arena(), seed->words, seed->size),
                               seed->size / sizeof(uint32_t)};
            mutate_words(test_arena(), &random, &words, mutation);
            judge_mutant((Code){words.items, words.count * sizeof(uint32_t)}, &options, &tally);
        }
    }
    printf("%u mutants, %u invalid, %u missed\n", tally.mutants, tally.invalid, tally.misses);
    CHECK(tally.mutants >= MUTANTS_PER_MISS && tally.invalid > tally.mutants / 2 &&
          tally.invalid < tally.mutants);
    CHECK(tally.misses <= tally.mutants / MUTANTS_PER_MISS);
    arena_free(&arena);
}
