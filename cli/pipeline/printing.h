// Prints what `tenon reflect` says of a module that has a reflection.
#pragma once

#include "cli/pipeline/shaders.h"

void print_module_as_text(Arena *arena, const ShaderFile *file);
void print_module_as_json(Arena *arena, const ShaderFile *file);
