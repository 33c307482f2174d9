// Compares the ids that the two layers give at each assertion of one case.
#pragma once

#include "tests/conformance/vulkan/context.h"

// `line` identifies the assertion.
void remember_tenon_ids(MessageArray messages, int line);
void begin_khronos_run(void);
// Prints the outcome too, unless both layers are silent.
bool agrees_with_tenon(MessageArray messages, int line);
