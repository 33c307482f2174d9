// Completes a few lines of assembly to a module. docs/adding-a-rule.md has the format.
#pragma once

#include "base/text.h"
#include "tests/support/compile.h"

typedef struct SnippetOptions {
    ValidatorOptions validator;
    const struct SnippetStage *stage;
    bool is_raw, has_no_modes, oracle_differs;
    bool needs_later_headers;
} SnippetOptions;

// `words` are the options of a case's heading. One that is unknown fails the test.
SnippetOptions snippet_options(const char *words);
const char *complete_snippet(const char *snippet, const SnippetOptions *options);

struct SnippetStage {
    const char *name, *model, *preamble;
    const char *modes; // each ends with a newline
};
