// What the checks of decorations share.
#pragma once

#include "shader_val/checks/types/memory_state.h"
#include "shader_val/module/decorations.h"

static inline const char *decoration_name(uint32_t kind) {
    return enumerant_name(OPERAND_Decoration, kind);
}

// After an error: the decoration may have been meant for a target that now seems to lack it.
void note_stray_decoration(Module *m, const Decoration *decoration) COLD;
// "`name`", or "member `x` of `name`".
const char *decorated_name(Module *m, const Decoration *decoration) COLD;
