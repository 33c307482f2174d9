// Keeps what the search for bugs has left to a module's pipelines.
#pragma once

#include "shader_val/reflect/builder.h"

// Fills in the entry points, which are in the order of Module.entries.
void reflect_pending_bugs(Builder *builder, EntryPoint *entry_points);
