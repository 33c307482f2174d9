// The rules of the validator that wait for a pipeline's specialization values.
#pragma once

#include "shader_val/module/constants.h"
#include "shader_val/reflect/reflection.h"

struct SpecCheck {
    ConstantRule rule;
    uint32_t constant, equal_to; // in Reflection.constants; equal_to is 0 for a range
    Origin origin;
    bool is_strict;
};

typedef struct ConstantSite {
    uint32_t offset;   // of its instruction
    uint32_t constant; // in Reflection.constants
} ConstantSite;

// What it takes to validate a module again. The few modules that need this have no SpecChecks.
struct KeptCode {
    const void *code;
    size_t size;
    ValidatorOptions options;
    uint32_t site_count;
    const ConstantSite *sites; // of the scalar specialization constants
};
