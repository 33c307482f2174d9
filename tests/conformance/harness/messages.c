// Assertions about the messages that a context has recorded.
#include "base/rule.h"
#include "tests/conformance/harness/case.h"
#include "tests/conformance/harness/comparison.h"
#include "tests/conformance/vulkan/features.h"

#include <stdio.h>

// One item of an expectation.
typedef struct Expected {
    const Rule *rule; // NULL for any
    const char *ending;
} Expected;

static MessageArray asserted;

MessageArray asserted_messages(void) {
    return asserted;
}

static const char *listed(void) {
    Text text = {.arena = test_arena()};
    ARRAY_EACH (Message, message, asserted) text_printf(&text, "[%s] %s\n", message->id, message->text);
    return asserted.count ? text_string(&text) : "no message";
}

static bool parse_item(const char *item, Expected *expected) {
    size_t name_length = strcspn(item, ":");
    *expected = (Expected){NULL, item + name_length + (item[name_length] == ':')};
    EACH (const Rule, rule, rule_catalog, rule_catalog_count)
        if (rule_is_named(rule, item, name_length)) expected->rule = rule;
    return expected->rule || !name_length;
}

static bool is_expected(const Message *message, Expected expected) {
    size_t length = strlen(message->id), ending = strlen(expected.ending);
    if (length < ending || strcmp(message->id + length - ending, expected.ending) != 0) return false;
    const Rule *rule = expected.rule;
    if (!rule || strcmp(message->id, rule->own_id) == 0) return true;
    EACH (const char *const, vuid, rule->vuids, rule->vuid_count)
        if (strcmp(message->id, *vuid) == 0) return true;
    // Under the command's general VUID, Tenon's text names the rule.
    return strstr(message->text, rule->name) != NULL;
}

static bool are_expected(const Expected *items, uint32_t count) {
    bool passed = true, *is_listed = ARENA_NEW(test_arena(), bool, asserted.count);
    EACH (const Expected, item, items, count) {
        bool found = false;
        for (uint32_t i = 0; i < asserted.count; i++) {
            if (!is_expected(&asserted.items[i], *item)) continue;
            found = is_listed[i] = true;
            if (item->rule) test_note_fired(item->rule->name, asserted.items[i].id);
        }
        passed &= found;
    }
    for (uint32_t i = 0; i < asserted.count; i++)
        passed &=
            is_listed[i] || asserted.items[i].severity < VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT;
    return passed;
}

bool expect_messages(Context *vk, const char *expected, const char *file, int line) {
    asserted = vk->messages;
    vk->messages = (MessageArray){0};
    if (asserted.count && test_option("verbose")) fputs(listed(), stdout);
    if (is_khronos_run()) {
        if (agrees_with_tenon(asserted, line)) return true;
        test_fail(file, line, "the Khronos layer says:\n%s", listed());
        return false;
    }
    if (test_option("khronos")) remember_tenon_ids(asserted, line);
    Words words = split_words(test_arena(), expected, " ");
    Expected *items = ARENA_NEW(test_arena(), Expected, words.count);
    for (uint32_t i = 0; i < words.count; i++) {
        if (parse_item(words.items[i], &items[i])) continue;
        test_fail(file, line, "there is no rule %s; got:\n%s", words.items[i], listed());
        return false;
    }
    bool passed = are_expected(items, words.count);
    if (!passed)
        test_fail(file, line, "expected %s, got:\n%s", words.count ? expected : "no message", listed());
    return passed;
}

bool expect_clean(Context *vk, const char *file, int line) {
    return expect_messages(vk, "", file, line) &&
           test_check_equal(vk->result, VK_SUCCESS, file, line, "the result");
}

bool expect_words(Context *vk, uint32_t count, const char *const *words, const char *file, int line) {
    if (is_khronos_run()) return true;
    ARRAY_EACH (Message, message, asserted) {
        bool has_all = true;
        EACH (const char *const, word, words, count) has_all &= strstr(message->text, *word) != NULL;
        if (has_all) return true;
    }
    Text wanted = {.arena = &vk->arena};
    EACH (const char *const, word, words, count) text_printf(&wanted, " \"%s\"", *word);
    test_fail(file, line, "no message has all of%s:\n%s", text_string(&wanted), listed());
    return false;
}
