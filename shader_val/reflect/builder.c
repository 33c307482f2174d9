#include "shader_val/reflect/builder.h"
const Reflection *build_reflection(Module *m, Arena *keep) { (void)m; (void)keep; return NULL; }
