// What lies behind the public header's opaque types.
#pragma once

#include "shader_val/validate.h"

#include <tenon/tenon.h>

struct TenonOptions {
    ValidatorOptions validator;
    bool strict;
    char *enabled_rules, *ignored_rules;
};

struct TenonResult {
    Arena arena; // holds the result itself, too
    bool is_valid, is_checked;
    size_t finding_count, entry_point_count, spec_constant_count, address_type_count, need_count;
    const TenonFinding *findings;
    const TenonEntryPoint *entry_points;
    const TenonSpecConstant *spec_constants;
    const TenonVariable *const *address_types;
    const TenonNeed *needs;
};

// The reflection must live in `keep`.
void describe_module(TenonResult *result, Arena *keep, Arena *scratch, const Reflection *reflection);
void describe_needs(TenonResult *result, Arena *keep, Arena *scratch, const void *code, size_t size,
                    const Reflection *reflection);
