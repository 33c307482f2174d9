// What every check of a pipeline is given. Checks run under arena_try on `arena`.
#pragma once

#include "base/findings.h"

#include <vulkan/vulkan_core.h>

typedef struct Device Device;
typedef struct DeviceNeeds DeviceNeeds;
typedef struct PassedChecks PassedChecks;

// The command by which shaders reach the driver. Many rules have one VUID for each.
typedef enum ProgramKind {
    PROGRAM_GRAPHICS,
    PROGRAM_COMPUTE,
    PROGRAM_RAY_TRACING,
    PROGRAM_SHADER_OBJECT,
    PROGRAM_DATA_GRAPH,
} ProgramKind;

typedef struct Match {
    Arena *arena;
    Findings *findings;
    const Device *device;
    ProgramKind kind;
    PassedChecks *passed; // of this device and this policy; may be NULL
    // A vendor's create info that takes the place of that of `kind` in VUIDs; may be NULL.
    const char *sibling_create_info;
    DeviceNeeds *needs; // if set, a missing feature is noted there instead of being reported
    // At a command: what takes the place of `vkCmd...` in VUIDs, be it a command or its struct. Otherwise
    // NULL.
    const char *command;
} Match;

// For Fault.vuid_of.
static inline const char *create_info_name(ProgramKind kind) {
    static const char *const names[] = {
        [PROGRAM_GRAPHICS] = "VkGraphicsPipelineCreateInfo",
        [PROGRAM_COMPUTE] = "VkComputePipelineCreateInfo",
        [PROGRAM_RAY_TRACING] = "VkRayTracingPipelineCreateInfoKHR",
        [PROGRAM_SHADER_OBJECT] = "VkShaderCreateInfoEXT",
        [PROGRAM_DATA_GRAPH] = "VkDataGraphPipelineCreateInfoARM",
    };
    return names[kind];
}

// The create info that holds the code.
static inline const char *code_create_info(ProgramKind kind) {
    return kind == PROGRAM_SHADER_OBJECT ? "VkShaderCreateInfoEXT" : "VkShaderModuleCreateInfo";
}
