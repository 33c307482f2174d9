// SPIRV-Tools as a black box.
#pragma once

#include "tests/support/compile.h"

#include <spirv-tools/libspirv.h>

typedef struct Oracle {
    spv_context context;
    spv_validator_options options;
} Oracle;

Oracle oracle_open(const ValidatorOptions *options);
void oracle_close(Oracle oracle);
// NULL if it accepts the module, otherwise its message, in the test's arena.
const char *oracle_ask(Oracle oracle, Code code);
// The same, for a single question.
const char *oracle_objection(Code code, const ValidatorOptions *options);
