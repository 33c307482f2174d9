#include "interface_match/bound_graphics/checks.h"

const GraphicsDrawCheck *const graphics_draw_checks[GRAPHICS_DRAW_CHECK_COUNT] = {
    &pipeline_stages_check, &shader_objects_check, &rendering_check,
    &vertex_input_check,    &topology_check,       &fragment_check};

static void update_keys(GraphicsState *state) {
    if (!state->rendering_key)
        state->rendering_key = key_with_bytes(KEY_OF_STATE, &state->rendering, sizeof state->rendering);
    if (!state->blending_key)
        state->blending_key = key_with_bytes(KEY_OF_STATE, &state->blending, sizeof state->blending);
    const DynamicVertexInput *input = &state->vertex_input;
    if (!state->vertex_input_key)
        state->vertex_input_key = key_with_bytes(
            KEY_OF_STATE + (uint64_t)input->attribute_count, input->attributes,
            input->attribute_count == ABSENT ? 0 : input->attribute_count * sizeof *input->attributes);
}

void prepare_graphics_draw(GraphicsDraw *draw) {
    update_keys(draw->state);
    if (draw->pipeline) return;
    uint64_t serials[SHADER_SLOT_COUNT + 1] = {[SHADER_SLOT_COUNT] =
                                                   (uint64_t)draw->named_stages << 32 | draw->shader_stages};
    for (uint32_t slot = 0; slot < SHADER_SLOT_COUNT; slot++)
        if (draw->shaders[slot]) serials[slot] = draw->shaders[slot]->shader_object->serial;
    draw->shaders_key = key_with_bytes(KEY_OF_SHADERS, serials, sizeof serials);
}

const Stage *running_fragment_stage(const GraphicsDraw *draw) {
    if (IS_SET(draw, RASTERIZER_DISCARD_ENABLE) && draw->state->switches.discards) return NULL;
    if (!draw->pipeline) return shader_object_stage(draw, VK_SHADER_STAGE_FRAGMENT_BIT);
    const GraphicsParts *parts = &draw->pipeline->parts;
    return parts->pre_rasterization && parts->pre_rasterization->discards ? NULL : parts->fragment;
}

GraphicsParts bound_stages(const GraphicsDraw *draw) {
    const GraphicsParts *own = draw->pipeline ? &draw->pipeline->parts : NULL;
    return (GraphicsParts){
        .vertex = vertex_stage(draw),
        .control = own ? own->control : shader_object_stage(draw, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT),
        .evaluation =
            own ? own->evaluation : shader_object_stage(draw, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT),
        .geometry = own ? own->geometry : shader_object_stage(draw, VK_SHADER_STAGE_GEOMETRY_BIT),
        .task = own ? own->task : shader_object_stage(draw, VK_SHADER_STAGE_TASK_BIT_EXT),
        .mesh = own ? own->mesh : shader_object_stage(draw, VK_SHADER_STAGE_MESH_BIT_EXT),
        .fragment = running_fragment_stage(draw),
    };
}

void check_as_pipeline(const Match *match, GraphicsCheck *check, const GraphicsParts *parts) {
    static const char of_pipelines[] = "VUID-VkGraphicsPipelineCreateInfo-";
    Findings found = {.arena = match->findings->arena, .policy = match->findings->policy};
    Match own = *match;
    own.findings = &found;
    check(&own, parts);
    ARRAY_EACH (const Finding *const, finding, found.list) {
        const char *vuid = (*finding)->vuid;
        if (!vuid || strncmp(vuid, of_pipelines, strlen(of_pipelines)) != 0) {
            findings_append(match->findings, *finding);
            continue;
        }
        Finding warning = **finding;
        warning.rule = &rule_invalid_as_pipeline;
        warning.vuid = NULL;
        findings_add(match->findings, &warning, "; a pipeline like this would break %s", vuid);
    }
    findings_count_dropped(match->findings, found.dropped_count);
}
