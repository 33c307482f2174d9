// Takes off what DXC, Slang and glslang's HLSL front end add to the names that an author wrote.
#pragma once

#include "shader_val/module/module.h"

// Both return a part of `name`, or a string in the module's arena.
const char *author_name(Module *m, uint32_t id, const char *name);
const char *author_member_name(const char *name);
