#pragma once

#include "shader_val/module/module.h"

// Whether the id is defined between the OpGraphARM `graph` and its end.
bool is_defined_in_graph(Module *m, uint32_t id, uint32_t graph);
