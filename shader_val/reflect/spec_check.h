// A rule of the validator that waits for a pipeline's specialization values.
#pragma once

#include "shader_val/module/constants.h"
#include "shader_val/reflect/reflection.h"

struct SpecCheck {
    ConstantRule rule;
    uint32_t constant, equal_to; // in Reflection.constants; equal_to is 0 for a range
    Origin origin;
};
