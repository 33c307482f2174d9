// The structs that an entry point finds behind the device addresses in its push constants.
#pragma once

#include "shader_val/reflect/builder.h"

// Fills in the entry points, which are in the order of Module.entries.
void reflect_pushed_structs(Builder *builder, EntryPoint *entry_points);
