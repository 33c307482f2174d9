// A second opinion on each module from the SPIRV-Tools shared library, which is loaded on request.
#pragma once

#include "shader_val/validate.h"

// NULL, with a finding in `problems`, if it cannot be loaded. `path` is NULL for the usual name. Release it
// with os_unload_library.
void *load_spirv_tools(const char *path, Findings *problems);

// Adds a finding if the library's verdict is not the one that `findings` gives.
void cross_check(void *library, const void *code, size_t size, const ValidatorOptions *options,
                 Findings *findings);
