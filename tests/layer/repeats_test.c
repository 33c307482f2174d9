#include "layer/repeats.h"

#include "tests/support/test.h"

static void add_up(void *sum, uint64_t key, uint64_t count) {
    (void)key;
    *(uint64_t *)sum += count;
}

TEST(repeats, keys_are_counted_apart_as_the_table_grows) {
    static Repeats repeats;
    for (uint64_t round = 1; round <= 3; round++)
        for (uint64_t key = 0; key < 10 * (uint64_t)FIRST_REPEAT_CAPACITY; key++)
            REQUIRE(repeats_count(&repeats, key << 32) == round);
    repeats_clear(&repeats, NULL, NULL);
}

TEST(repeats, a_recurring_fault_is_told_in_few_batches_that_add_up) {
    enum { KEY = 7, COUNT = 100000 };
    static Repeats repeats;
    bool is_withheld = false;
    uint64_t untold = 0, told = 1, batch_count = 0;
    CHECK(!repeats_recur(&repeats, KEY, &is_withheld, &untold));
    repeats_enter(&repeats, KEY, true);
    for (int time = 1; time < COUNT; time++) {
        REQUIRE(repeats_recur(&repeats, KEY, &is_withheld, &untold));
        told += untold;
        batch_count += untold != 0;
    }
    CHECK(is_withheld && batch_count < 400 && told > COUNT - COUNT / 30);
    repeats_clear(&repeats, add_up, &told);
    CHECK_EQUAL(told, COUNT);
}
