#include "base/letter_case.h"
#include "base/render.h"
#include "cli/catalog.h"
#include "cli/command.h"

#include <stdio.h>

enum { LINE_WIDTH = 100 };

static const struct {
    const char *name, *meaning;
} kinds[] = {
    [RULE_ERROR] = {"error", "breaks the specification"},
    [RULE_STRICT] = {"strict", "breaks the specification, but spirv-val accepts it: a warning unless strict"},
    [RULE_PORTABILITY] = {"portability",
                          "valid Vulkan that another API refuses: an error with --portability"},
    [RULE_WARNING] = {"warning", "legal, but almost surely a bug"},
    [RULE_OPT_IN] = {"opt-in", "a warning that is off by default, as correct programs can raise it"},
    [RULE_PERFORMANCE] = {"performance", "a note that is off by default"},
    [RULE_INFO] = {"info", "says what Tenon did or left out"},
    [RULE_UNCHECKED] = {"unchecked",
                        "an info that keeps a module from counting as valid, unless it is ignored"},
};

// Indented, and broken between words. The text ends at a newline.
static void print_paragraph(const char *label, const char *text) {
    int column = printf("  %s", label);
    while (*text && *text != '\n') {
        int length = (int)strcspn(text, " \n");
        if (column > 2) column = column + 1 + length > LINE_WIDTH ? printf("\n  ") - 1 : column + printf(" ");
        column += printf("%.*s", length, text);
        text += length + (text[length] == ' ');
    }
    printf("\n");
}

// `word` is a VUID, with or without its prefix, or the number that ends one.
static bool names_vuid(const char *word, const char *vuid, size_t length) {
    size_t word_length = strlen(word);
    if (word_length > length ||
        compare_start_ignoring_case(vuid + length - word_length, word, word_length) != 0)
        return false;
    if (word_length == length || word_length + strlen("VUID-") == length) return true;
    return word_length && strspn(word, "0123456789") == word_length && vuid[length - word_length - 1] == '-';
}

// The first row of vuid_texts, from `row` on, that the word names; NULL if there is none.
static const char *find_row(const char *row, const char *word) {
    for (; *row; row = strchr(row, '\n') + 1)
        if (names_vuid(word, row, strcspn(row, "\t"))) return row;
    return NULL;
}

static void print_row(const char *row) {
    int length = (int)strcspn(row, "\t");
    printf("%.*s (Vulkan %s)\n", length, row, vuid_texts_version);
    print_paragraph("", row + length + 1);
}

static void print_rule(Arena *arena, const Rule *rule) {
    printf("%s (%s: %s)\n", rule->name, kinds[rule->kind].name, kinds[rule->kind].meaning);
    print_paragraph("", rule->explanation);
    if (rule->section) print_paragraph("from:", rule->section);
    if (rule->fix) print_paragraph("fix:", rule->fix);
    if (rule->kind == RULE_OPT_IN || rule->kind == RULE_PERFORMANCE)
        print_paragraph(
            "enable:",
            arena_printf(arena, "--enable %s, or add it to the layer's `enable_rules` setting", rule->name));
    else if (rule->kind != RULE_ERROR)
        print_paragraph("silence:",
                        arena_printf(arena,
                                     "--ignore %s, or add it to the layer's `message_id_filter` setting",
                                     rule->name));
}

static void explain_rule(Arena *arena, const Rule *rule) {
    print_rule(arena, rule);
    if (!rule->vuid_count && rule->kind != RULE_ERROR && rule->kind != RULE_STRICT)
        print_paragraph("id:", rule->own_id);
    EACH (const char *const, vuid, rule->vuids, rule->vuid_count) {
        const char *row = find_row(vuid_texts, *vuid);
        printf("\n");
        if (row)
            print_row(row);
        else
            printf("%s\n", *vuid);
    }
}

static bool print_rules_checking(Arena *arena, const char *vuid, size_t length) {
    bool is_checked = false;
    EACH (const Rule, rule, &rule_catalog[0], rule_catalog_count) {
        if (!rule_checks_vuid(rule, vuid, length)) continue;
        printf("\nchecked by ");
        print_rule(arena, rule);
        is_checked = true;
    }
    return is_checked;
}

static bool explain_vuids(Arena *arena, const char *word) {
    bool found = false;
    for (const char *row = vuid_texts; (row = find_row(row, word)); row = strchr(row, '\n') + 1) {
        if (found) printf("\n");
        found = true;
        print_row(row);
        size_t length = strcspn(row, "\t");
        bool is_checked = print_rules_checking(arena, row, length);
        if (is_general_vuid(row, length))
            printf("\nTenon reports SPIR-V rules that have no VUID under this id; explain a message's "
                   "`rule`.\n");
        else if (!is_checked)
            printf("\nTenon does not check this; docs/coverage.md says what it covers.\n");
    }
    // A rule may cite a VUID that this version of the specification lacks.
    return found || print_rules_checking(arena, word, strlen(word));
}

static void list_rules(Arena *arena) {
    Table table = {.arena = arena, .columns = 3};
    EACH (const Rule, rule, &rule_catalog[0], rule_catalog_count)
        table_add_row(&table, rule->name, kinds[rule->kind].name, rule->explanation);
    fputs(table_render(&table), stdout);
}

int explain_command(Arena *arena, int argument_count, char **arguments) {
    bool wants_list = false;
    CommandLine line = {
        .arena = arena,
        .usage = "explain ID...\n\nID is a rule's name, a TENON- id, a VUID, or the number that ends a VUID.",
    };
    add_options(&line, &(Option){"list", NULL, set_flag, &wants_list, "list every rule"}, 1);
    PathArray words = parse_command_line(&line, argument_count, arguments);
    if (!wants_list && !words.count) give_up("explain needs a VUID or a rule's name, or --list");
    if (wants_list) list_rules(arena);
    int status = EXIT_VALID;
    ARRAY_EACH (const char *, word, words) {
        if (word != words.items) printf("\n");
        const Rule *rule = find_rule(*word, strlen(*word));
        if (rule) {
            explain_rule(arena, rule);
        } else if (!explain_vuids(arena, *word)) {
            complain("`%s` is neither a rule nor a VUID of Vulkan %s; `tenon explain --list` names the rules",
                     *word, vuid_texts_version);
            status = EXIT_TROUBLE;
        }
    }
    return status;
}
