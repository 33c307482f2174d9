// Execution models as bits, for rules about sets of them.
#pragma once

#include "base/arena.h"

enum {
    STAGE_VERTEX = 1 << 0,
    STAGE_CONTROL = 1 << 1,
    STAGE_EVALUATION = 1 << 2,
    STAGE_GEOMETRY = 1 << 3,
    STAGE_FRAGMENT = 1 << 4,
    STAGE_COMPUTE = 1 << 5,
    STAGE_KERNEL = 1 << 6,
    STAGE_TASK_NV = 1 << 7,
    STAGE_MESH_NV = 1 << 8,
    STAGE_RAY_GENERATION = 1 << 9,
    STAGE_INTERSECTION = 1 << 10,
    STAGE_ANY_HIT = 1 << 11,
    STAGE_CLOSEST_HIT = 1 << 12,
    STAGE_MISS = 1 << 13,
    STAGE_CALLABLE = 1 << 14,
    STAGE_TASK_EXT = 1 << 15,
    STAGE_MESH_EXT = 1 << 16,

    STAGES_ALL = (1 << 17) - 1,
    STAGES_TESSELLATION = STAGE_CONTROL | STAGE_EVALUATION,
    STAGES_TASK = STAGE_TASK_NV | STAGE_TASK_EXT,
    STAGES_MESH = STAGE_MESH_NV | STAGE_MESH_EXT,
    STAGES_WORKGROUP = STAGE_COMPUTE | STAGES_TASK | STAGES_MESH,
    STAGES_TRACING = STAGE_RAY_GENERATION | STAGE_CLOSEST_HIT | STAGE_MISS,
    STAGES_RAY = STAGE_RAY_GENERATION | STAGE_INTERSECTION | STAGE_ANY_HIT | STAGE_CLOSEST_HIT | STAGE_MISS |
                 STAGE_CALLABLE,
};

// 0 for an unknown model.
uint32_t stage_bit_of_model(uint32_t model);
// Such as "Fragment or GLCompute".
const char *spell_stage_set(Arena *arena, uint32_t stages);
