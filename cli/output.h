// Findings as text on standard error, or as JSON lines or SARIF on standard output. One thread at a time.
#pragma once

#include "base/findings.h"
#include "cli/options.h"
#include "cli/sarif.h"
#include "shader_val/validate.h"

#include <stdio.h>

typedef enum Format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF } Format;

// For a Format.
OptionSetter set_format;

// Zero is a text output.
typedef struct Output {
    Format format;
    const char *ignored;  // rules and ids to leave out, with commas between; may be NULL
    const char *umbrella; // see finding_id
    FILE *stream;         // NULL for the format's usual one
    // What has been written so far.
    bool subject_is_program; // so word offsets are in modules that have no file
    uint32_t subject_count, invalid_count, trouble_count, error_count, warning_count;
    bool colour;
    SarifLog sarif;
    Arena scratch;
} Output;

// --format and --ignore.
void add_output_options(CommandLine *line, Output *output);
// Makes the lists that have this policy leave out what `--ignore` names.
void apply_ignored(FindingPolicy *policy, const Output *output);

void output_begin(Output *output);
// What was found in one module, or in whatever else `path` names. Pass the path as the user gave it.
void output_findings(Output *output, const char *path, const Findings *findings);
// The subject could not be checked.
void output_trouble(Output *output, const char *path, const char *cause);
// Returns the exit status that all of the output calls for.
int output_end(Output *output);
