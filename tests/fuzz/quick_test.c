// Each fuzz target on its seeds and on mutants of them, without libFuzzer. With --corpus FOLDER, it only
// writes the seeds there.
#include "base/os.h"
#include "base/text.h"
#include "tests/fuzz/input.h"
#include "tests/support/seeds.h"
#include "tests/support/test.h"

enum { MUTANT_COUNT = 20000, GENERATIONS = 4 };

typedef ARRAY(Input) InputArray;

static const char *const settings_seeds[] = {
    "\xef\xbb\xbftenon_validation.strict = true\r\n# a comment\r\ntenon_validation.log_format = json\r\n",
    "tenon_validation.enable_rules = all, performance; TENON-truncated\ntenon_validation.fail_on_error = 1\n",
    "tenon_validation.report_flags = error,warn\n",
    "tenon_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n",
    "tenon_validation.message_id_filter = 0x7f1922d7,setting-unknown\ntenon_validation.dump_dir = \"a b\"\n",
    "VK_TENON_VALIDATION_DUPLICATE_MESSAGE_LIMIT=0x10\nVK_TENON_VALIDATION_ENABLE=1\n",
    "enable_message_limit=off\nlog_filename=stdout\ncross_check=1234\n",
};

static void add_seed(InputArray *inputs, const Code *parts, uint32_t count) {
    Text input = {.arena = test_arena()};
    text_append_bytes(&input, (char[CHOICE_BYTES]){0}, CHOICE_BYTES);
    EACH (const Code, part, parts, count) text_append_bytes(&input, (const char *)part->words, part->size);
    ARRAY_PUSH(test_arena(), *inputs, (Input){(const uint8_t *)input.bytes, input.length});
}

// Modules that a test made one after the other are often the stages of a pipeline.
static InputArray seeds_of(const Target *target) {
    InputArray inputs = {0};
    uint32_t count = target->module_count;
    CodeArray modules = count ? read_seeds(test_arena(), SEED_FOLDER) : (CodeArray){0};
    for (uint32_t i = 0; count && i + count <= modules.count; i += MAX(count - 1, 1))
        add_seed(&inputs, modules.items + i, count);
    EACH (const char *const, text, settings_seeds, count ? 0 : COUNT_OF(settings_seeds))
        add_seed(&inputs, &(Code){arena_copy(test_arena(), *text, strlen(*text)), strlen(*text)}, 1);
    return inputs;
}

static void write_corpus(const char *folder, InputArray inputs) {
    REQUIRE(os_make_directory(folder));
    for (uint32_t i = 0; i < inputs.count; i++)
        REQUIRE(os_write_file(arena_printf(test_arena(), "%s/%u", folder, i), inputs.items[i].bytes,
                              inputs.items[i].size));
}

static void fuzz(const void *data) {
    const Target *target = data;
    InputArray seeds = seeds_of(target);
    REQUIRE(seeds.count);
    if (test_option("corpus")) {
        write_corpus(arena_printf(test_arena(), "%s/%s", test_option("corpus"), target->name), seeds);
        return;
    }
    ARRAY_EACH (const Input, seed, seeds) run_target(target, *seed);
    Random random = {1};
    for (uint32_t i = 0; i < MUTANT_COUNT / GENERATIONS; i++) {
        Arena arena = {0};
        Input input = seeds.items[i % seeds.count];
        for (uint32_t generation = 0; generation < GENERATIONS; generation++) {
            input =
                mutate_input(&arena, &random, target, input, seeds.items[random_below(&random, seeds.count)]);
            run_target(target, input);
        }
        arena_free(&arena);
    }
}

TEST_REGISTRATION {
    EACH (const Target, target, fuzz_targets, TARGET_COUNT)
        test_register("fuzz", target->name, __FILE__, __LINE__, fuzz, target);
}
