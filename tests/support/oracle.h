// SPIRV-Tools as a black box.
#pragma once

#include "tests/support/compile.h"

// NULL if it accepts the module, otherwise its message, in the test's arena.
const char *oracle_objection(Code code, const ValidatorOptions *options);
