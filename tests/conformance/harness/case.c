// Gives each case its device, and its own process where asked.
#include "tests/conformance/harness/case.h"

#include "base/os.h"
#include "tests/conformance/harness/comparison.h"
#include "tests/conformance/vulkan/features.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_NO_DEVICE = 2, EXIT_SKIPPED = 77 };

typedef struct Case {
    const char *full_name, *file;
    int line;
    const char *needs;
    CaseFunction *function;
    const void *data;
} Case;

static Arena cases;
static Context shared;

ContextOptions chosen_options(const char *needs) {
    return (ContextOptions){is_khronos_run() ? KHRONOS_LAYER : TENON_LAYER, test_option("device"), needs};
}

static void close_shared(void) {
    context_close(&shared);
}

// Ends the program if there is no device, since a run that skips every case must not pass.
static void open_shared(void) {
    if (shared.device) return;
    ContextOptions options = chosen_options("");
    const char *problem = context_open(&shared, &options);
    if (problem) {
        fprintf(stderr, "error: %s\n", problem);
        exit(EXIT_NO_DEVICE);
    }
    atexit(close_shared);
    if (!test_option("child")) printf("%s on %s\n", options.layer, describe_device(&shared));
}

static bool shared_device_serves(const char *needs) {
    Words words = split_words(test_arena(), needs, " ");
    ARRAY_EACH (char *, word, words)
        if (strchr(*word, '.') || !context_has(&shared, *word)) return false;
    return true;
}

static void run_here(const Case *test) {
    Context own = {0}, *vk = shared_device_serves(test->needs) ? &shared : &own;
    ContextOptions options = chosen_options(test->needs);
    const char *problem = vk == &own ? context_open(vk, &options) : NULL;
    if (!problem) {
        test->function(vk, test->data);
        expect_messages(vk, "", test->file, test->line);
    } else if (strstr(problem, "the device lacks")) {
        test_skip(problem);
    } else {
        test_fail(test->file, test->line, "%s", problem);
    }
    context_clear(vk);
    context_close(&own);
}

static void run_in_child(const Case *test) {
    Arena *arena = test_arena();
    ARRAY(const char *) arguments = {0};
    ARRAY_PUSH(arena, arguments, test_program());
    ARRAY_PUSH(arena, arguments, arena_printf(arena, "--gtest_filter=%s", test->full_name));
    ARRAY_PUSH(arena, arguments, "--gtest_brief=1");
    ARRAY_PUSH(arena, arguments, "--child");
    static const char *const passed_on[] = {"khronos", "known-differences", "device", "verbose"};
    EACH (const char *const, name, passed_on, COUNT_OF(passed_on))
        if (test_option(*name))
            ARRAY_PUSH(arena, arguments, arena_printf(arena, "--%s=%s", *name, test_option(*name)));
    ARRAY_PUSH(arena, arguments, NULL);
    fflush(stdout);
    ProgramEnd end = {0};
    if (!os_run_program((char *const *)arguments.items, &end))
        test_fail(test->file, test->line, "cannot run %s", test_program());
    else if (end.signal)
        test_fail(test->file, test->line, "the case crashed with signal %d", end.signal);
    else if (end.status == EXIT_SKIPPED)
        test_skip("see above");
    else if (end.status == EXIT_NO_DEVICE)
        exit(EXIT_NO_DEVICE);
    else if (end.status)
        test_fail(test->file, test->line, "the case failed; see above");
}

static void run_under_each_layer(const Case *test) {
    run_here(test);
    if (!test_option("khronos") || test_has_failed() || test_is_skipped()) return;
    close_shared();
    begin_khronos_run();
    open_shared();
    run_here(test);
}

static void run_case(const void *test) {
    open_shared();
    if (test_option("child")) {
        run_under_each_layer(test);
        fflush(stdout);
        _Exit(test_has_failed() ? EXIT_FAILURE : test_is_skipped() ? EXIT_SKIPPED : EXIT_SUCCESS);
    }
    if (test_option("khronos") || test_option("isolate"))
        run_in_child(test);
    else
        run_here(test);
}

void case_register(const char *suite, const char *name, const char *file, int line, const char *needs,
                   CaseFunction *function, const void *data) {
    Case test = {arena_printf(&cases, "%s.%s", suite, name), file, line, needs ? needs : "", function, data};
    test_register(suite, name, file, line, run_case, ARENA_COPY(&cases, &test, 1));
}
