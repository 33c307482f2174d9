#include "base/json/json.h"
#include "tests/support/test.h"

// The text as it is written back, or the line and cause of its refusal.
static const char *reread(const char *text) {
    const char *trouble;
    uint32_t line;
    const Json *value = json_parse(test_arena(), text, strlen(text), &trouble, &line);
    return value ? json_text(test_arena(), value) : arena_printf(test_arena(), "%u: %s", line, trouble);
}

TEST(json, values_survive_reading_and_writing) {
    CHECK_TEXT(reread("{\"a\\u00f6\":[1,-2,18446744073709551615,0.1,2.0,true,null,\"\\n\"],\r\n\"b\":{}}"),
               "{\"aö\": [1, -2, 18446744073709551615, 0.1, 2.0, true, null, \"\\n\"], \"b\": {}}");
}

TEST(json, a_mistake_has_a_line_and_a_cause) {
    CHECK_TEXT(reread("[1,\r\n2\r3]"), "3: missing a comma or ']' after an array element");
    CHECK_TEXT(reread("{\"a\": [1,\n"), "2: the text ends too early");
    CHECK_TEXT(reread("[\"\\u0000\"]"), "1: a string holds a null character");
    CHECK_TEXT(reread("[1,\n]"), "2: a comma has nothing after it");
    CHECK_TEXT(reread("{\"a\": 1,}"), "1: a comma has nothing after it");
    CHECK_TEXT(reread("{\n// note\n}"), "2: comments are not allowed");
    char deep[1000] = {0};
    CHECK_TEXT(reread(memset(deep, '[', sizeof deep - 1)), "1: values are nested too deeply");
}

TEST(json, a_repeated_key_is_found_at_any_depth) {
    const char *text = "{\"a\": 1, \"b\": [{\"a\": 1,\n\"c\": 2,\n\"a\": 3}]}";
    const Json *root = json_parse(test_arena(), text, strlen(text), NULL, NULL);
    CHECK_EQUAL(json_repeated_key(test_arena(), root)->line, 3);
}
