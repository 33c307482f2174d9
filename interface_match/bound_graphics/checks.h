// What the checks behind graphics_draw_checks share.
#pragma once

#include "bound_graphics_rules.h"
#include "interface_match/bound_graphics/draw.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "interface_match/passed_checks.h"
#include "interface_match/pipelines/shader_object.h"

extern const GraphicsDrawCheck pipeline_stages_check, shader_objects_check, vertex_input_check,
    topology_check, rendering_check, fragment_check;

// Whether the command's state is the one that counts, and whether it has been set too.
#define IS_DYNAMIC(draw, name)                                                                               \
    (!(draw)->pipeline || (draw)->pipeline->owners.dynamic_states & DYNAMIC_BIT(name))
#define IS_SET(draw, name) (IS_DYNAMIC(draw, name) && (draw)->state->is_set & DYNAMIC_BIT(name))

// NULL if there is none, or it is not known.
static inline const Stage *shader_object_stage(const GraphicsDraw *draw, VkShaderStageFlagBits kind) {
    const Program *shader = draw->shaders[lowest_set_bit(kind)];
    return shader ? shader->stages : NULL;
}

static inline const Stage *vertex_stage(const GraphicsDraw *draw) {
    return draw->pipeline ? draw->pipeline->parts.vertex
                          : shader_object_stage(draw, VK_SHADER_STAGE_VERTEX_BIT);
}

// NULL too if rasterization is discarded.
const Stage *running_fragment_stage(const GraphicsDraw *draw);
// Only the stages are filled in.
GraphicsParts bound_stages(const GraphicsDraw *draw);

// False if the stages make no pipeline, so that checks across them would only repeat the fault.
bool check_shader_object_stages(const Match *match, const GraphicsDraw *draw);

// Runs a check of pipelines for shader objects, or for state that was set by a command. What the
// specification forbids only when creating a pipeline becomes a warning.
void check_as_pipeline(const Match *match, GraphicsCheck *check, const GraphicsParts *parts);
