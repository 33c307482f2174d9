// A module that Tenon specializes gets the findings of that module with its constants frozen by spirv-opt.
// Each integer constant of each seed is made a specialization constant in turn.
#include "shader_val/module/module.h"
#include "shader_val/specialize/specialize.h"
#include "tests/support/expect.h"
#include "tests/support/seeds.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>

enum { SPEC_ID = 9999, FIRST_WORD = 5 };

static const uint32_t other_values[] = {0, 1, 2, 3, 4, 5, 7, 16, 1000, UINT32_MAX};

typedef struct Tally {
    uint32_t compared, with_new_findings, differing;
} Tally;

#define EACH_IN_CODE(words_name, code)                                                                       \
    for (const uint32_t *words_name = (code).words + FIRST_WORD;                                             \
         words_name < (code).words + (code).size / sizeof(uint32_t);                                         \
         words_name += word_count_of(words_name))

static bool has_marked_part(const uint32_t *words, const WordMap *marked) {
    for (uint32_t word = OpConstantComposite_Constituents; word < word_count_of(words); word++)
        if (word_map_get(marked, words[word])) return true;
    return false;
}

// Composites that are made of the constant become specialization constants too.
static Code with_spec_constant(Code code, uint32_t id) {
    WordArray out = {0};
    WordMap marked = {0};
    bool is_decorated = false;
    *word_map_at(test_arena(), &marked, id) = true;
    for (uint32_t word = 0; word < FIRST_WORD; word++) ARRAY_PUSH(test_arena(), out, code.words[word]);
    EACH_IN_CODE (words, code) {
        uint32_t opcode = opcode_of(words);
        if (!is_decorated && opcode_info(opcode)->section >= SECTION_ANNOTATION) {
            const uint32_t decoration[] = {4 << 16 | SpvOpDecorate, id, SpvDecorationSpecId, SPEC_ID};
            EACH (const uint32_t, word, decoration, COUNT_OF(decoration))
                ARRAY_PUSH(test_arena(), out, *word);
            is_decorated = true;
        }
        if (opcode == SpvOpConstant && words[2] == id) opcode = SpvOpSpecConstant;
        if (opcode == SpvOpConstantComposite && has_marked_part(words, &marked)) {
            opcode = SpvOpSpecConstantComposite;
            *word_map_at(test_arena(), &marked, words[2]) = true;
        }
        ARRAY_PUSH(test_arena(), out, word_count_of(words) << 16 | opcode);
        for (uint32_t word = 1; word < word_count_of(words); word++)
            ARRAY_PUSH(test_arena(), out, words[word]);
    }
    return (Code){out.items, out.count * sizeof(uint32_t)};
}

static void stay_silent(spv_message_level_t level, const char *source, const spv_position_t *position,
                        const char *message) {
    (void)level, (void)source, (void)position, (void)message;
}

// Empty if spirv-opt refuses the module.
static Code frozen(Code code, uint32_t value, bool is_signed) {
    const char *flags[] = {arena_printf(test_arena(),
                                        is_signed ? "--set-spec-const-default-value=%u:%d"
                                                  : "--set-spec-const-default-value=%u:%u",
                                        SPEC_ID, value),
                           "--freeze-spec-const", "--fold-spec-const-op-composite"};
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_6);
    spvOptimizerSetMessageConsumer(optimizer, stay_silent);
    CHECK(spvOptimizerRegisterPassesFromFlags(optimizer, flags, COUNT_OF(flags)));
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetRunValidator(options, false);
    spv_binary binary = NULL;
    Code result = {0};
    if (spvOptimizerRun(optimizer, code.words, code.size / sizeof(uint32_t), &binary, options) == SPV_SUCCESS)
        result = (Code){ARENA_COPY(test_arena(), binary->code, binary->wordCount),
                        binary->wordCount * sizeof(uint32_t)};
    spvBinaryDestroy(binary);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    return result;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_compared(const Rule *rule) {
    // The first is about being specializable. A pipeline's device rules stand in for the others.
    static const char *const exceptions[] = {"specialized-array-in-variable", "mesh-outputs-exceed-mode",
                                             "copy-size"};
    EACH (const char *const, name, exceptions, COUNT_OF(exceptions))
        if (strcmp(rule->name, *name) == 0) return false;
    return rule->kind == RULE_ERROR || rule->kind == RULE_STRICT;
}

// The rules of the specifications that are broken, each once. Freezing moves instructions, and repeats some.
static const char *broken_rules(const Findings *findings) {
    ARRAY(const char *) names = {0};
    ARRAY_EACH (const Finding *const, item, findings->list) {
        const Finding *finding = *item;
        if (!is_compared(finding->rule)) continue;
        if (finding->severity == SEVERITY_ERROR) ARRAY_PUSH(test_arena(), names, "invalid; ");

        ARRAY_PUSH(
            test_arena(), names,
            arena_printf(test_arena(), "%s %s; ", finding->rule->name, finding->vuid ? finding->vuid : ""));
    }
    if (names.count) qsort(names.items, names.count, sizeof *names.items, compare_strings);
    Text text = {.arena = test_arena()};
    for (uint32_t i = 0; i < names.count; i++)
        if (!i || strcmp(names.items[i], names.items[i - 1]) != 0) text_append(&text, names.items[i]);
    return text_string(&text);
}

static Findings *findings_of(Code code, const Reflection **reflection) {
    ValidatorOptions options = validator_options(VULKAN_1_3);
    Findings *findings = test_findings();
    const Reflection *built =
        validate_module(code.words, code.size, &options, findings, reflection ? test_arena() : NULL);
    if (reflection) *reflection = built;
    return findings;
}

static void compare(Code open, uint32_t value, bool is_signed, Tally *tally) {
    const Reflection *reflection;
    Findings *ours = findings_of(open, &reflection);
    Code closed = reflection && !ours->error_count ? frozen(open, value, is_signed) : (Code){0};
    if (!closed.size) return;
    uint32_t count_before = ours->list.count;
    Specialization specialization = specialize(test_arena(), reflection, &(SpecValue){SPEC_ID, value}, 1);
    check_specialized_module(&specialization, ours);
    const Findings *theirs = findings_of(closed, NULL);
    tally->compared++;
    tally->with_new_findings += ours->list.count > count_before;
    if (strcmp(broken_rules(ours), broken_rules(theirs)) == 0) return;
    tally->differing++;
    test_fail(__FILE__, __LINE__, "with %d, specialized: %s| frozen: %s\n%s---\n%s", (int)value,
              broken_rules(ours), broken_rules(theirs), rendered(ours), rendered(theirs));
}

static void try_seed(Code seed, Tally *tally) {
    const Reflection *reflection;
    const Findings *findings = findings_of(seed, &reflection);
    bool is_faulty = *broken_rules(findings);
    // spirv-opt cannot give such data a new length.
    EACH_IN_CODE (words, seed)
        if (strcmp(opcode_name(opcode_of(words)), "OpSpecConstantDataKHR") == 0) return;
    WordMap signedness = {0}; // of the 32-bit integer types, counted from 1
    EACH_IN_CODE (words, seed) {
        if (opcode_of(words) == SpvOpTypeInt && words[OpTypeInt_Width] == 32)
            *word_map_at(test_arena(), &signedness, words[1]) = 1 + words[OpTypeInt_Signedness];
        if (opcode_of(words) != SpvOpConstant || !word_map_get(&signedness, words[1])) continue;
        bool is_signed = word_map_get(&signedness, words[1]) > 1;
        Code open = with_spec_constant(seed, words[2]);
        // A seed's fault often lies in the value of one of its constants.
        if (is_faulty && strcmp(broken_rules(findings_of(open, NULL)), broken_rules(findings)) != 0)
            compare(open, words[OpConstant_Value], is_signed, tally);
        for (uint32_t i = 0; i < COUNT_OF(other_values) && !is_faulty; i++)
            compare(open, other_values[i], is_signed, tally);
    }
}

TEST(freezing, gives_the_findings_of_specializing) {
    Arena arena = {0};
    CodeArray seeds = read_seeds(&arena, SEED_FOLDER);
    Tally tally = {0};
    ARRAY_EACH (const Code, seed, seeds) {
        test_release_arena();
        try_seed(*seed, &tally);
    }
    printf("%u modules compared, %u with findings from their values, %u differ\n", tally.compared,
           tally.with_new_findings, tally.differing);
    CHECK(tally.compared > 1000 && tally.with_new_findings > 100);
    arena_free(&arena);
}
