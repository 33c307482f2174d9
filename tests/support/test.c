#include "tests/support/test.h"

#include "base/os.h"
#include "base/text.h"

#include <inttypes.h>

static Arena arena;

Arena *test_arena(void) {
    return &arena;
}

void test_release_arena(void) {
    arena_free(&arena);
}

void test_note_fired(const char *rule_name, const char *id) {
    const char *folder = os_environment("TENON_FIRED_DIR");
    if (!folder || !os_make_directory(folder)) return;
    OsFile file = os_open_for_append(arena_printf(&arena, "%s/%u", folder, os_process_id()));
    const char *line = arena_printf(&arena, "%s\t%s\n", rule_name, id);
    CHECK(os_write(file, line, strlen(line)));
    os_close(file);
}

bool test_check(bool passed, const char *file, int line, const char *expression) {
    if (!passed) test_fail(file, line, "false: %s", expression);
    return passed;
}

bool test_check_equal(uint64_t actual, uint64_t expected, const char *file, int line,
                      const char *expression) {
    if (actual != expected)
        test_fail(file, line, "%s is %" PRIu64 ", not %" PRIu64, expression, actual, expected);
    return actual == expected;
}

bool test_check_text(const char *actual, const char *expected, bool whole, const char *file, int line) {
    bool passed = actual && (whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL);
    if (!passed)
        test_fail(file, line, "expected%s:\n%s\ngot:\n%s", whole ? "" : " a text with", expected,
                  actual ? actual : "NULL");
    return passed;
}
