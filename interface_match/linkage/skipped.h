// Outputs that a stage stores on some of its paths only.
#pragma once

#include "interface_match/stage.h"

// Whether the stage reads a uniform that decides if the output is stored, and so may know when to leave it
// alone.
bool reads_condition_of(const Stage *consumer, const SkippedOutput *skipped);

// For a use that use_skips. `output` names it, and `consumer` says what needs it, as in "the fragment stage
// reads it".
void report_skipped_output(const Match *match, const Stage *stage, const Stage *next_stage,
                           const VariableUse *use, const char *output, const char *consumer) COLD;
void check_skipped_depth(const Match *match, const Stage *stage);
