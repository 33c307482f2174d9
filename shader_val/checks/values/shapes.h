// The shapes of cooperative matrices and of vectors whose length is an id. Either may depend on
// specialization constants, so two different types can have one shape.
#pragma once

#include "shader_val/checks/checks.h"

// For an operand that is combined with the result component by component: a scalar, a vector or a
// cooperative matrix, as the result is. With `may_change_use`, an accumulator may become a factor.
bool check_same_shape(Module *m, const Instruction *instruction, uint32_t word, bool may_change_use);
