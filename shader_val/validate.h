// SPIR-V words and plain options in; findings and a reflection out.
#pragma once

#include "base/findings.h"
#include "shader_val/module/options.h"

typedef struct Reflection Reflection;

// Call under arena_try on findings->arena, which is also the scratch memory. `code` is only borrowed and
// may be misaligned. Findings come in word order.
//
// With `keep`, builds a reflection there that refers neither to the code nor to the scratch memory.
// Returns NULL without `keep`, or if the module is too damaged to describe.
const Reflection *validate_module(const void *code, size_t size, const ValidatorOptions *options,
                                  Findings *findings, Arena *keep);
