// Verdicts on mutants of the tests' valid modules, against those of SPIRV-Tools.
#include "tests/fuzz/mutation.h"
#include "tests/support/expect.h"
#include "tests/support/oracle.h"
#include "tests/support/seeds.h"

#include <stdio.h>
#include <xxhash.h>

// SPIRV-Tools crashes or hangs on a few mutants. Those of a module depend on nothing but it and this seed, so
// if a new test's module meets one, another seed avoids it.
enum { SEED = 1 };
enum { MUTANTS_PER_DISAGREEMENT = 1000 };

static Findings *findings_of(Code code, const ValidatorOptions *options) {
    Findings *findings = test_findings();
    validate_module(code.words, code.size, options, findings, NULL);
    return findings;
}

TEST(mutants, get_the_verdict_of_spirv_tools) {
    ValidatorOptions options = validator_options(VULKAN_1_3);
    Arena arena = {0};
    CodeArray seeds = read_seeds(&arena, SEED_FOLDER);
    Text disagreements = {.arena = &arena};
    uint32_t count = 0, rejected_count = 0, disagreement_count = 0;
    ARRAY_EACH (const Code, seed, seeds) {
        test_release_arena();
        if (findings_of(*seed, &options)->error_count || oracle_objection(*seed, &options)) continue;
        Random random = {XXH64(seed->words, seed->size, SEED)};
        for (Mutation mutation = CHANGE_OPERAND; mutation <= DROP_INSTRUCTION; mutation++) {
            WordArray words = {arena_copy(test_arena(), seed->words, seed->size),
                               seed->size / sizeof(uint32_t)};
            mutate_words(test_arena(), &random, &words, mutation);
            Code mutant = {words.items, words.count * sizeof(uint32_t)};
            const Findings *findings = findings_of(mutant, &options);
            const char *objection = oracle_objection(mutant, &options);
            count++;
            rejected_count += objection != NULL;
            if (!objection == !findings->error_count) continue;
            disagreement_count++;
            text_printf(&disagreements, "only %s rejects a mutant: %s\n", objection ? "SPIRV-Tools" : "Tenon",
                        objection ? objection : rendered(findings));
        }
    }
    printf("%s%u mutants, %u invalid, %u disagreements\n", text_string(&disagreements), count, rejected_count,
           disagreement_count);
    CHECK(count >= MUTANTS_PER_DISAGREEMENT && rejected_count > count / 2 && rejected_count < count);
    CHECK(disagreement_count <= count / MUTANTS_PER_DISAGREEMENT);
    arena_free(&arena);
}
