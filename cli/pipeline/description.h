// What `tenon reflect` says of a module, in parts so that each can be printed and forgotten.
// docs/link-and-reflect.md lists the fields.
#pragma once

#include "cli/pipeline/members.h"
#include "cli/pipeline/shaders.h"

Json *describe_entry_point(Arena *arena, StructTable *structs, const Stage *stage);
// All but the path and the entry points.
Json *describe_rest_of_module(Arena *arena, const StructTable *structs, const ShaderFile *file);
