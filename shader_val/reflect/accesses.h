// What each function does with the global variables that it names, through its callees' parameters too.
#pragma once

#include "shader_val/module/module.h"
#include "shader_val/reflect/reflection.h"

// One for each of Module.global_uses, with no `variable`.
const VariableUse *find_accesses(Module *m);
