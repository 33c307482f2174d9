// The checks of a function's body as a whole.
#pragma once

#include "shader_val/checks/checks.h"

// For the decoder, at the end of a function that has blocks.
void check_control_flow(Module *m, Function *function);

// The rules of structured control flow. False if the graph is not structured.
bool check_structure(Module *m, const Function *function);

static inline const char *block_name(Module *m, uint32_t block) {
    return id_name(m, m->blocks.items[block].label);
}
