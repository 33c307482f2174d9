// A SARIF 2.1.0 log, written as it goes: the opening, the results, then the closing with the rules used.
#pragma once

#include "base/findings.h"
#include "base/word_map.h"

// Zero is an empty log, once its arena has a parent.
typedef struct SarifLog {
    Arena arena;
    WordMap rule_positions; // by a hash of the id, counted from 1
    uint32_t rule_count;
    Text rules, notifications;
    bool has_failure;
} SarifLog;

extern const char sarif_opening[];

void sarif_result(Text *out, SarifLog *log, const char *path, const Finding *finding);
void sarif_note_failure(SarifLog *log, const char *path, const char *cause);
void sarif_note_omission(SarifLog *log, const char *path, uint32_t count);
void sarif_closing(Text *out, const SarifLog *log);
