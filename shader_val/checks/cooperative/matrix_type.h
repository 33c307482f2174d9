// Reads the operands of cooperative types, which are ids of constants.
#pragma once

#include "shader_val/module/constants.h"

// The value of a constant, or ABSENT if it can be specialized.
static inline uint32_t known_value(const Module *m, uint32_t id) {
    uint64_t value;
    return judged_value(m, id, &value) ? MIN(saturate(value), ABSENT - 1) : ABSENT;
}
