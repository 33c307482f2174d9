// The code that specialization may turn off, whatever the constants' defaults are.
#pragma once

#include "shader_val/module/module.h"

enum { VALUE_PLAIN, VALUE_SPECIALIZED, VALUE_CHOSEN }; // the last: a constant chooses among its operands

// Both are NULL in a module without specialization constants.
typedef struct OptionalCode {
    bool *blocks;
    uint8_t *values; // by id; of a variable or a parameter, what it holds
} OptionalCode;

OptionalCode find_optional_code(Module *m);

static inline bool is_optional_block(const OptionalCode *optional, uint32_t block) {
    return optional->blocks && optional->blocks[block];
}
