// How often each of a set of keys has come. Any thread may call these.
#pragma once

#include "base/os.h"

typedef struct Repeat {
    uint64_t key;
    uint64_t count, told_count; // the latter is how many the report has heard of
    bool is_withheld;
} Repeat;

enum { FIRST_REPEAT_CAPACITY = 256 };

// Zero is an empty table. It starts without the heap, so that a lack of memory is counted too.
typedef struct Repeats {
    OsLock lock;
    uint32_t count, grown_capacity;
    Repeat *grown;
    Repeat first[FIRST_REPEAT_CAPACITY];
} Repeats;

// How often the key has come, this time included. A key that finds no room is always new.
uint64_t repeats_count(Repeats *repeats, uint64_t key);

// Enters a key whose first time the report has heard of.
void repeats_enter(Repeats *repeats, uint64_t key, bool is_withheld);
// False if the key was not entered. Otherwise counts it. `*untold_count`
// is how many times the report should hear of now; mostly none, as they are told in growing batches.
bool repeats_recur(Repeats *repeats, uint64_t key, bool *is_withheld, uint64_t *untold_count);

// Calls `tell` for each key with times that are untold, and empties the table. No other thread may use it.
void repeats_clear(Repeats *repeats, void (*tell)(void *context, uint64_t key, uint64_t count),
                   void *context);
