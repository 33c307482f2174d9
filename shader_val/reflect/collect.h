// Finds the operations of a module for its reflection.
#pragma once

#include "shader_val/reflect/builder.h"
#include "shader_val/reflect/operations.h"

// Gives them to the entry points, which are in the order of Module.entries. They get none if the module has
// errors, since operands may then have any type.
void collect_operations(Builder *builder, EntryPoint *entry_points);
