// For checks that read the code of a module again. They trust every id, so they need a module without errors.
#pragma once

#include "shader_val/checks/checks.h"

static inline bool is_sound_vulkan_module(const Module *m) {
    return m->is_vulkan && !m->is_damaged && !m->is_incomplete;
}

static inline bool is_plain_access_chain(const uint32_t *words) {
    return opcode_of(words) == SpvOpAccessChain || opcode_of(words) == SpvOpInBoundsAccessChain;
}
