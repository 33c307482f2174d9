// Looking into each call on its own can take exponential time, so an analysis counts its steps.
#pragma once

#include "shader_val/module/module.h"

static inline int64_t step_budget(const Module *m) {
    enum { STEPS_PER_WORD = 4, LEAST_STEPS = 1 << 16, MOST_STEPS = 1 << 22 };
    return MIN(LEAST_STEPS + (int64_t)STEPS_PER_WORD * m->word_count, MOST_STEPS);
}
