// Makes a test of each case in cases/*.cases. docs/adding-a-rule.md has the format.
#include "base/os.h"
#include "tests/shader_val/runner/snippet.h"
#include "tests/support/expect.h"
#include "tests/support/oracle.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Case {
    const char *file;
    int line;
    const char *heading;
    Text snippet;
} Case;

// Holds the cases for as long as the program runs.
static Arena case_arena;

// The piece of that index between separators, or the last one if there are fewer.
static const char *piece(const char *text, const char *separator, uint32_t index, uint32_t *count) {
    const char *chosen = text;
    uint32_t seen = 1;
    for (const char *next = text; (next = strstr(next, separator)); seen++) {
        next += strlen(separator);
        if (seen <= index) chosen = next;
    }
    if (count) *count = MAX(*count, seen);
    chosen += strspn(chosen, " ");
    const char *end = strstr(chosen, separator);
    size_t length = end ? (size_t)(end - chosen) : strlen(chosen);
    while (length && chosen[length - 1] == ' ') length--;
    return arena_printf(test_arena(), "%.*s", (int)length, chosen);
}

static const char *choose(const char *text, uint32_t variant, uint32_t *variant_count) {
    Text chosen = {.arena = test_arena()};
    for (const char *start, *end; (start = strstr(text, "<<")) && (end = strstr(start, ">>"));
         text = end + 2) {
        text_append_bytes(&chosen, text, (size_t)(start - text));
        const char *choices = arena_printf(test_arena(), "%.*s", (int)(end - start - 2), start + 2);
        text_append(&chosen, piece(choices, "||", variant, variant_count));
    }
    text_append(&chosen, text);
    return text_string(&chosen);
}

// Tells every_rule_is_tested which findings have a test that these headers cannot run.
static void skip_variant(const char *expected) {
    for (char *word = strtok(arena_string(test_arena(), expected), " "); word; word = strtok(NULL, " ")) {
        char *number = word + strcspn(word, ":");
        if (*number) *number++ = 0;
        test_note_fired(word, arena_printf(test_arena(), "skipped-%s", number));
    }
    if (!test_is_skipped()) test_skip("the SPIR-V headers lack its extension");
}

static void run_variant(const Case *test, const char *snippet, const char *option_words,
                        const char *expected) {
    SnippetOptions options = snippet_options(option_words);
    if (options.needs_later_headers) {
        skip_variant(expected);
        return;
    }
    const char *text = complete_snippet(snippet, &options);
    Code code = assemble(text, options.validator.spirv_version);
    if (!code.size) return;
    Findings *findings = test_findings();
    // The opt-in rules that a case names are on for all of its modules.
    char *enabled = arena_string(test_arena(), piece(test->heading, "|", 1, NULL));
    for (char *gap = enabled; (gap = strpbrk(gap, " ;:"));) *gap = ',';
    findings->policy.enabled = enabled;
    validate_module(code.words, code.size, &options.validator, findings, test_arena());
    bool passed = expect_findings(findings, expected, test->file, test->line);
    const char *objection = options.oracle_differs ? NULL : oracle_objection(code, &options.validator);
    bool is_valid = !findings->error_count || options.validator.webgpu_portability;
    if (!options.oracle_differs && !objection != is_valid) {
        test_fail(test->file, test->line, "SPIRV-Tools %s", objection ? objection : "accepts the module");
        passed = false;
    }
    if (!passed && test_option("show")) puts(text);
}

static void run_case(const void *data) {
    const Case *test = data;
    uint32_t count = 1;
    const char *bars = strchr(test->heading, '|');
    bars = bars ? strchr(bars + 1, '|') : NULL;
    const char *lists = strchr(test->heading, '|') ? piece(test->heading, "|", 1, NULL) : "";
    for (uint32_t variant = 0; variant < count; variant++) {
        const char *options = choose(bars ? bars + 1 : "", variant, &count);
        const char *snippet = choose(text_string(&test->snippet), variant, &count);
        const char *expected = count == 1 ? lists : variant ? piece(lists, ";", variant - 1, NULL) : "";
        run_variant(test, snippet, options, expected);
    }
}

static char *as_identifier(const char *text, size_t length) {
    while (length && text[length - 1] == ' ') length--;
    char *name = arena_string(&case_arena, arena_printf(&case_arena, "%.*s", (int)length, text));
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter)) *letter = '_';
    return name;
}

static void register_file(const char *path) {
    FileContents file;
    if (!os_read_file(&case_arena, path, MODULE_SIZE_LIMIT, &file)) abort();
    const char *stem = strrchr(path, '/') + 1, *suite = as_identifier(stem, strcspn(stem, "."));
    Case *test = NULL;
    int number = 1;
    for (char *line = file.bytes, *next; *line; line = next, number++) {
        next = line + strcspn(line, "\n");
        if (*next) *next++ = 0;
        line[strcspn(line, "\r")] = 0;
        if (strncmp(line, "=== ", 4) == 0) {
            test = ARENA_NEW(&case_arena, Case, 1);
            *test = (Case){path, number, line + 4, {.arena = &case_arena}};
            test_register(suite, as_identifier(line + 4, strcspn(line + 4, "|")), path, number, run_case,
                          test);
        } else if (test && *line != '#') {
            text_printf(&test->snippet, "%s\n", line);
        }
    }
}

TEST_REGISTRATION {
    PathArray paths = {0};
    if (!os_find_files(&case_arena, CASES_FOLDER, ".cases", &paths) || !paths.count) abort();
    ARRAY_EACH (const char *const, path, paths) register_file(*path);
}
