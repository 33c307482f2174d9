// What a baseline keeps of a finding: all that stays the same when a shader is compiled again.
#pragma once

#include "base/findings.h"

// A string that does not apply is empty.
typedef struct BaselineEntry {
    const char *shader, *rule, *severity, *subject;
    const char *names;       // of the other things that the message speaks of
    const char *linked_with; // a file name
    const char *opcode;
    const char *source; // the text of its line
    uint32_t count;
} BaselineEntry;

typedef ARRAY(BaselineEntry) BaselineEntries;

// With a count of 1. `shader` is borrowed.
BaselineEntry entry_of_finding(Arena *arena, const char *shader, const Finding *finding);
// Whether two source lines differ only in their spaces.
bool is_same_source(const char *left, const char *right);
