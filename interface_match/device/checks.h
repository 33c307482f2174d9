// Shaders against what the device has enabled, and against its limits.
#pragma once

#include "interface_match/device/device.h"
#include "interface_match/stage.h"

// What no choice of entry point or specialization changes. Call it once for each module, with the kind
// PROGRAM_SHADER_OBJECT for a shader object and any other for a VkShaderModuleCreateInfo.
void check_module_against_device(const Match *match, const Reflection *reflection);
// The rest, for one resolved stage.
void check_stage_against_device(const Match *match, const Stage *stage);

// Powers of two, so each that the stage may run with is a multiple of the least.
typedef struct SubgroupSizes {
    uint32_t least, most;
} SubgroupSizes;

SubgroupSizes subgroup_sizes_of(const Device *device, const Stage *stage);
