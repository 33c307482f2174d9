// Ray tracing pipelines: their stages, groups and libraries.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/stage.h"

// What a pipeline and the libraries that it links must agree on.
typedef struct RayInterface {
    const PipelineLayout *layout; // NULL if there is none, or it is unknown
    uint32_t recursion_depth;
    bool uses_heaps, has_sizes;
    uint32_t payload_size, attribute_size;
} RayInterface;

// The shaders that groups index: a pipeline's own, then those of each library.
typedef struct RayShaders {
    uint32_t count;
    const VkShaderStageFlagBits *kinds;
    bool is_partial; // an unknown library follows
} RayShaders;

typedef struct RayLibrary {
    RayInterface shared;
    RayShaders shaders;
} RayLibrary;

typedef struct RayPipeline {
    VkPipelineCreateFlags2 flags;
    RayInterface shared; // with its libraries
    uint32_t stage_count, group_count, library_count;
    const Stage *stages;
    const VkRayTracingShaderGroupCreateInfoKHR *groups;
    const RayLibrary *const *libraries; // an element is NULL if that library is unknown
} RayPipeline;

RayShaders list_ray_shaders(Arena *arena, const RayPipeline *pipeline);
// All but its resources and its stages by themselves.
void check_ray_pipeline(const Match *match, const RayPipeline *pipeline);
