#pragma once

#include "shader_val/checks/checks.h"

static inline bool is_microscaling(const Type *type) {
    return type->encoding >= SpvFPEncodingFloat6E2M3EXT && type->encoding <= SpvFPEncodingMXInt8EXT;
}

// For a conversion of numbers that has a float with an encoding on either side.
bool check_microscaling_conversion(Module *m, const Instruction *instruction) COLD;
