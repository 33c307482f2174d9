#include "base/render.h"
#include "tests/support/test.h"

static const char *json(const char *string) {
    Text text = {.arena = test_arena()};
    text_append_json_string(&text, string);
    return text_string(&text);
}

TEST(text, control_characters_and_bad_utf8_become_visible) {
    CHECK_TEXT(printable(test_arena(), "a\n\033[0m\xff\xc2\x9b%s"), "a\\x0a\\x1b[0m\\xff\\xc2\\x9b%s");
    CHECK_TEXT(printable(test_arena(), "\xc0\x80 \xed\xa0\x80"), "\\xc0\\x80 \\xed\\xa0\\x80");
    CHECK_TEXT(printable(test_arena(), "größe 光"), "größe 光");
}

TEST(text, json_strings_are_valid_whatever_the_bytes) {
    CHECK_TEXT(json("\"\\\n\x01\xff光"), "\"\\\"\\\\\\n\\u0001\\ufffd光\"");
}

TEST(text, tables_line_up_by_character) {
    Table table = {.arena = test_arena(), .columns = 3};
    table_add_row(&table, "größe", "b", "");
    table_add_row(&table, "a", "", "<-");
    CHECK_TEXT(table_render(&table), "größe  b\na         <-\n");
}

TEST(text, a_long_cell_does_not_widen_every_row) {
    enum { ROW_COUNT = 100, LENGTH = 100000 };
    Table table = {.arena = test_arena(), .columns = 2};
    table_add_row(&table, memset(ARENA_NEW(test_arena(), char, LENGTH + 1), 'x', LENGTH), "last");
    for (int row = 0; row < ROW_COUNT; row++) table_add_row(&table, "a", "b");
    CHECK(strlen(table_render(&table)) < LENGTH / 5);
    CHECK_CONTAINS(table_render(&table), "x...x");
}
