#include "base/word_map.h"
#include "tests/support/test.h"

static void ask_too_much(void *arena) {
    arena_uninitialized(arena, ARENA_LIMIT + 1);
}

TEST(arena, exhaustion_returns_to_the_caller_and_leaves_it_usable) {
    Arena arena = {0}, kept = {.parent = &arena};
    CHECK(!arena_try(&arena, ask_too_much, &arena));
    CHECK(!arena_try(&arena, ask_too_much, &kept));
    CHECK_TEXT(arena_string(&arena, "still here"), "still here");
    arena_free(&arena);
}

TEST(arena, a_reset_arena_repeats_its_work_without_growing) {
    Arena arena = {0};
    for (int i = 0; i < 100; i++) arena_zeroed(&arena, 10000);
    arena_reset(&arena);
    size_t reserved = arena.reserved;
    for (int i = 0; i < 100; i++) arena_zeroed(&arena, 10000);
    CHECK_EQUAL(arena.reserved, reserved);
    arena_free(&arena);
}

TEST(word_map, keeps_values_as_it_grows) {
    WordMap map = {0};
    for (uint32_t i = 1; i <= 1000; i++) *word_map_at(test_arena(), &map, pair_key(i, 7)) = i;
    for (uint32_t i = 1; i <= 1000; i++) CHECK_EQUAL(word_map_get(&map, pair_key(i, 7)), i);
    CHECK_EQUAL(word_map_get(&map, pair_key(7, 8)), 0);
}
