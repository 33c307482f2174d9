// What check_program makes of a pipeline, a library or a shader object. It is immutable, points to no memory
// of the application, and is shared by all the pipelines that were described alike.
#pragma once

#include "interface_match/stage.h"

typedef struct GraphicsPipeline GraphicsPipeline;
typedef struct PipelineLayout PipelineLayout;
typedef struct RayLibrary RayLibrary;
typedef struct ShaderObject ShaderObject;

typedef struct Program {
    ProgramKind kind;
    VkPipelineCreateFlags2 flags;
    uint64_t key; // a hash of its description; zero if it is never shared

    // Its own resolved stages, and then those of its libraries. A stage whose code is unknown has no `entry`.
    // Programs that differ only in their graphics state have the same pointer.
    uint32_t stage_count;
    const Stage *stages;
    VkShaderStageFlags stage_kinds;

    const PipelineLayout *layout; // NULL with descriptor heaps, or if it is unknown

    // At most one of these is set.
    const GraphicsPipeline *graphics; // its `parts` hold the state of each subset
    const RayLibrary *ray_library;
    const ShaderObject *shader_object;
} Program;
