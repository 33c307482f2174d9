// What `tenon reflect` says of a module. docs/link-and-reflect.md lists the members.
#pragma once

#include "base/json/json.h"
#include "cli/pipeline/shaders.h"

// For a file that has a reflection.
Json *describe_module(Arena *arena, const ShaderFile *file);
