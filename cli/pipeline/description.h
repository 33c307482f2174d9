// What `tenon reflect` says of a module. docs/link-and-reflect.md lists the members.
#pragma once

#include "cli/pipeline/json.h"
#include "cli/pipeline/shaders.h"

// For a file that has a reflection.
json_t *describe_module(Arena *arena, const ShaderFile *file);
