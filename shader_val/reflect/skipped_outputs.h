// Outputs that an entry point stores on some paths and not on others.
#pragma once

#include "shader_val/reflect/builder.h"

// NULL if no output can be skipped.
struct OutputFlow *follow_outputs(Module *m);
// For the variable of that index in Module.variables; NULL if it is stored on every path or on none.
const SkippedOutput *skipped_output(Builder *builder, struct OutputFlow *flow, const Entry *entry,
                                    uint32_t index);
