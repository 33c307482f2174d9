// What every check of a pipeline is given. Checks run under arena_try on `arena`.
#pragma once

#include "base/findings.h"

#include <vulkan/vulkan_core.h>

typedef struct Device Device;
typedef struct Passes Passes;

// The command by which shaders reach the driver. Many rules have one VUID for each.
typedef enum Route { ROUTE_GRAPHICS, ROUTE_COMPUTE, ROUTE_RAY_TRACING, ROUTE_SHADER_OBJECT } Route;

typedef struct Match {
    Arena *arena;
    Findings *findings;
    const Device *device;
    Route route;
    Passes *passes; // of this device and this policy; may be NULL
    // A vendor's create info that takes the place of the route's in VUIDs; may be NULL.
    const char *sibling_create_info;
} Match;

// The route's create info, for Fault.vuid_of.
static inline const char *route_subject(Route route) {
    static const char *const subjects[] = {"VkGraphicsPipelineCreateInfo", "VkComputePipelineCreateInfo",
                                           "VkRayTracingPipelineCreateInfoKHR", "VkShaderCreateInfoEXT"};
    return subjects[route];
}

// The create info that holds the code.
static inline const char *code_create_info(Route route) {
    return route == ROUTE_SHADER_OBJECT ? "VkShaderCreateInfoEXT" : "VkShaderModuleCreateInfo";
}
