// Findings as text on standard error, or as JSON lines or SARIF on standard output. One thread at a time.
#pragma once

#include "base/findings.h"
#include "cli/baseline.h"
#include "cli/options.h"
#include "cli/sarif.h"

#include <stdio.h>

typedef enum Format { FORMAT_TEXT, FORMAT_SHORT, FORMAT_JSON, FORMAT_SARIF } Format;

// For a Format.
OptionSetter set_format;

static inline bool is_for_reading(Format format) {
    return format == FORMAT_TEXT || format == FORMAT_SHORT;
}

#define TOO_MANY_FOR_A_BASELINE                                                                              \
    "it has too many findings for a baseline to tell which are new; --ignore their rule"

// Zero is a text output.
typedef struct Output {
    Format format;
    const char *ignored; // rules and ids to leave out, with commas between; may be NULL
    bool fails_on_warnings;
    Baseline baseline;
    FILE *stream; // NULL for the format's usual one
    // Then the findings are of many shaders: word offsets are not in the subject's file, and the caller has
    // applied the baseline.
    bool subject_is_program;
    bool were_findings_shown; // as they came, so they are only counted
    // What has been written so far.
    uint32_t subject_count, invalid_count, trouble_count, error_count, warning_count;
    bool colour;
    SarifLog sarif;
    Arena scratch;
} Output;

void add_ignore_option(CommandLine *line, Output *output);
// That, --format, --werror and the baseline's.
void add_output_options(CommandLine *line, Output *output);
// Makes the lists that have this policy leave out what `--ignore` names.
void apply_ignored(FindingPolicy *policy, const Output *output);

// Gives up if the baseline cannot be read.
void output_begin(Output *output);
// What was found in one module, or in whatever else `path` names. Pass the path as the user gave it.
void output_findings(Output *output, const char *path, const Findings *findings);
// The subject could not be checked.
void output_trouble(Output *output, const char *path, const char *cause);
// The subject could not be checked in full, for a cause that is no finding.
void output_partial_findings(Output *output, const char *path, const Findings *findings, const char *cause);
// NULL if the baseline knows the finding; otherwise the finding as it is to be shown.
const Finding *output_unless_known(Output *output, Arena *scratch, const char *shader, const Finding *finding,
                                   bool stops_checks);
// One line of totals, if there are several subjects and anything to say. `noun` is in the plural.
void output_totals(const Output *output, const char *noun);
// Returns the exit status that all of the output calls for.
int output_end(Output *output);
