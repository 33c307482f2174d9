// Which scalars of an input are used, and which of an output never get a value.
#pragma once

#include "shader_val/analysis/data_flow/used_inputs.h"
#include "shader_val/reflect/builder.h"

// Start `live` zeroed, and pass it for each entry point. `totals` are by the index in Module.variables.
void reflect_varying_scalars(Builder *builder, Liveness *live, const Entry *entry, VariableUse *totals);
