// The push constants of one bind point, against those that a program reads.
#pragma once

#include "interface_match/draw/needs.h"

// Each member is a mask of words. Zero is a bind point to which nothing was pushed.
typedef struct PushedWords {
    uint64_t key; // PipelineLayout.push_key of the latest push, PUSH_DATA_KEY, or 0 if its layout is unknown
    uint64_t words; // pushed with that key
    uint64_t known; // pushed for this bind point, and not since for another alone
    uint64_t earlier_words;
    const PipelineLayout *layout;           // of the latest push; may be NULL
    uint64_t earlier_keys[PUSH_WORD_LIMIT]; // by word; need not be zeroed
} PushedWords;

// Call it before a push with another key.
void change_push_layout(PushedWords *pushed, uint64_t key, const PipelineLayout *layout);

static inline bool has_pushed_all(const PushedWords *pushed, const DrawNeeds *needs) {
    return !(needs->push_words & ~(pushed->key == needs->push_key ? pushed->words : 0));
}

// The words that the program may read in this draw, and that were not pushed with a compatible layout.
uint64_t missing_push_words(const PushedWords *pushed, const DrawNeeds *needs, const Invocation *invocation);
void report_missing_push_words(const Match *match, const PushedWords *pushed, const DrawNeeds *needs,
                               uint64_t missing);
