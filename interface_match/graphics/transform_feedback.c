// Which stage captures its outputs, and which vertex stream is rasterized.
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "rasterization_rules.h"
#include "shader_val/reflect/operations.h"

static void check_capturing_stages(const Match *match, const GraphicsParts *parts) {
    const Stage *stages[] = {parts->vertex,   parts->control, parts->evaluation,
                             parts->geometry, parts->task,    parts->mesh};
    const Stage *first = NULL, *last = last_geometric_stage(parts);
    VkShaderStageFlags capturing = 0;
    EACH (const Stage *, stage, stages, COUNT_OF(stages)) {
        if (!stage_mode(*stage, SpvExecutionModeXfb)) continue;
        capturing |= (*stage)->kind;
        if (!first) first = *stage;
    }
    if (!first) return;

    if (parts->pre_rasterization_flags & VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT)
        report_fault(match, FAULT(&rule_transform_feedback_indirect_bindable, .stage = first),
                     "the %s shader uses transform feedback, but the pipeline has "
                     "VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT",
                     stage_name(first->kind));
    if (first == last && !parts->mesh) return;
    const char *names = stage_names(match->arena, capturing);
    uint32_t vuid = parts->mesh ? 2322 : capturing != first->kind && capturing & last->kind ? 2317 : 2318;
    const Fault *fault =
        FAULT(&rule_transform_feedback_stage, .vuid = vuid, .stage = first, .stages = capturing);
    if (parts->mesh)
        report_fault(match, fault, "transform feedback (Xfb) is set in a mesh pipeline, in: %s", names);
    else
        report_fault(match, fault,
                     "transform feedback (Xfb) is set in: %s; only the last stage, %s, may have it", names,
                     stage_name(last->kind));
}

static void check_rasterized_stream(const Match *match, const Stage *geometry, uint32_t rasterized) {
    static const struct Rasterized {
        SpvBuiltIn builtin;
        const char *name;
    } builtins[] = {{SpvBuiltInPosition, "Position"},
                    {SpvBuiltInPointSize, "PointSize"},
                    {SpvBuiltInClipDistance, "ClipDistance"},
                    {SpvBuiltInCullDistance, "CullDistance"}};
    EACH (const struct Rasterized, row, builtins, COUNT_OF(builtins)) {
        BuiltinUse output = stage_output(geometry, row->builtin);
        if (!output.is_written) continue;
        uint32_t stream = output_stream(geometry->entry, output.use->variable, output.member);
        if (stream == rasterized) continue;
        report_fault(match,
                     FAULT(&rule_rasterized_stream_mismatch, .vuid = rasterized ? 2319 : 2320,
                           .stage = geometry, .variable = output.use->variable),
                     "the geometry shader writes %s to stream %u, but stream %u is rasterized", row->name,
                     stream, rasterized);
        return;
    }
}

void check_streams(const Match *match, const GraphicsParts *parts) {
    check_capturing_stages(match, parts);
    const Stage *geometry = parts->geometry;
    if (!has_code(geometry)) return;
    if (!match->device->features.geometryStreams &&
        declares_capability(geometry->reflection, SpvCapabilityGeometryStreams))
        report_fault(match, FAULT(&rule_geometry_streams_not_enabled, .stage = geometry),
                     "the geometry shader has the GeometryStreams capability, but the geometryStreams "
                     "feature is not enabled");
    const PreRasterizationState *state = parts->pre_rasterization;
    if (!state->discards && state->stream != ABSENT) check_rasterized_stream(match, geometry, state->stream);
}
