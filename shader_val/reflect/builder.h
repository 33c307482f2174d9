// Makes the reflection of a module that has been checked.
#pragma once

#include "shader_val/module/module.h"

// NULL if the module is too damaged to describe.
const Reflection *build_reflection(Module *m, Arena *keep);
