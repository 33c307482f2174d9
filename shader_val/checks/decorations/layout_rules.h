// Judges one struct, or one array that stands alone, by one set of layout rules.
#pragma once

#include "shader_val/checks/decorations/extents.h"

typedef struct LayoutCheck {
    const Layouts *layouts;
    LayoutRules rules;
    Measure measure;
    bool is_in_variable; // see spirv_val_seeks_matrices_in
    bool is_outermost;   // it starts at a multiple of 16, so it is known which vectors straddle
    bool notes_lengths;  // require that specialized lengths fit
    bool is_enforced;    // spirv-val judges it by the same rules

    // The first fault.
    const Rule *rule;
    const Type *culprit; // the struct or array
    const char *fault;
} LayoutCheck;

// True if it keeps the rules. A struct must be the last that was measured. The structs in it are judged on
// their own.
bool keeps_layout_rules(LayoutCheck *check, const Type *type);
