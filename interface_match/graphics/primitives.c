// The kind of primitive, from the topology through the tessellator and the geometry shader.
#include "graphics_stages_rules.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "shader_val/module/source_language.h"
#include "shader_val/reflect/operations.h"

typedef enum Primitive {
    POINTS,
    LINES,
    LINES_WITH_ADJACENCY,
    TRIANGLES,
    TRIANGLES_WITH_ADJACENCY,
    PATCHES,
    UNKNOWN_PRIMITIVE
} Primitive;

static const struct {
    const char *name;
    SpvExecutionMode geometry_input;
    Primitive without_adjacency;
} primitives[] = {
    [POINTS] = {"points", SpvExecutionModeInputPoints, POINTS},
    [LINES] = {"lines", SpvExecutionModeInputLines, LINES},
    [LINES_WITH_ADJACENCY] = {"lines with adjacency", SpvExecutionModeInputLinesAdjacency, LINES},
    [TRIANGLES] = {"triangles", SpvExecutionModeTriangles, TRIANGLES},
    [TRIANGLES_WITH_ADJACENCY] = {"triangles with adjacency", SpvExecutionModeInputTrianglesAdjacency,
                                  TRIANGLES},
};

static const Primitive topologies[] = {
    [VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = POINTS,
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = LINES,
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = LINES,
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = TRIANGLES,
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = TRIANGLES,
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = TRIANGLES,
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = LINES_WITH_ADJACENCY,
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = LINES_WITH_ADJACENCY,
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = TRIANGLES_WITH_ADJACENCY,
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] = TRIANGLES_WITH_ADJACENCY,
    [VK_PRIMITIVE_TOPOLOGY_PATCH_LIST] = PATCHES,
};

static const struct Subdivision {
    SpvExecutionMode mode;
    const char *name;
    Primitive primitive;
} subdivisions[] = {
    {SpvExecutionModeTriangles, "triangles", TRIANGLES},
    {SpvExecutionModeQuads, "quads", TRIANGLES},
    {SpvExecutionModeIsolines, "isolines", LINES},
};

static const struct Subdivision *subdivision_of(const Stage *stage) {
    EACH (const struct Subdivision, subdivision, subdivisions, COUNT_OF(subdivisions))
        if (stage_mode(stage, subdivision->mode)) return subdivision;
    return NULL;
}

static Primitive geometry_input(const Stage *geometry) {
    for (Primitive primitive = POINTS; primitive < PATCHES; primitive++)
        if (stage_mode(geometry, primitives[primitive].geometry_input)) return primitive;
    return UNKNOWN_PRIMITIVE;
}

static bool is_point_mode(const GraphicsParts *parts) {
    return stage_mode(parts->control, SpvExecutionModePointMode) ||
           stage_mode(parts->evaluation, SpvExecutionModePointMode);
}

static void check_patch_size(const Match *match, const GraphicsParts *parts) {
    const Stage *control = parts->control, *evaluation = parts->evaluation;
    const ExecutionMode *first = stage_mode(control, SpvExecutionModeOutputVertices);
    const ExecutionMode *second = stage_mode(evaluation, SpvExecutionModeOutputVertices);
    if (!first && !second)
        report_fault(match,
                     FAULT(&rule_tessellation_mode_missing, .vuid = 734, .stage = parts->evaluation,
                           .stages = TESSELLATION_STAGES),
                     "neither tessellation stage gives the size of the output patch (OutputVertices)");
    if (!first || !second) return;
    uint32_t control_size = amount_of(&control->specialization, first->operands[0]);
    uint32_t evaluation_size = amount_of(&evaluation->specialization, second->operands[0]);
    if (control_size != evaluation_size)
        report_fault(match,
                     FAULT(&rule_tessellation_modes_differ, .vuid = 735, .draw_vuid = 12242,
                           .stage = parts->evaluation, .stages = TESSELLATION_STAGES),
                     "the output patch size is %u in the tessellation control stage, and %u in "
                     "the evaluation stage",
                     control_size, evaluation_size);
}

static void check_pattern(const Match *match, const GraphicsParts *parts) {
    static const struct Pattern {
        SpvExecutionMode mode;
        bool is_spacing;
        const char *name;
    } patterns[] = {
        {SpvExecutionModeSpacingEqual, true, "equal spacing"},
        {SpvExecutionModeSpacingFractionalEven, true, "fractional even spacing"},
        {SpvExecutionModeSpacingFractionalOdd, true, "fractional odd spacing"},
        {SpvExecutionModeVertexOrderCw, false, "clockwise order"},
        {SpvExecutionModeVertexOrderCcw, false, "counter-clockwise order"},
    };
    EACH (const struct Pattern, first, patterns, COUNT_OF(patterns)) {
        if (!stage_mode(parts->control, first->mode)) continue;
        EACH (const struct Pattern, second, patterns, COUNT_OF(patterns))
            if (second != first && second->is_spacing == first->is_spacing &&
                stage_mode(parts->evaluation, second->mode))
                report_fault(match,
                             FAULT(match->command ? &rule_tessellation_modes_differ
                                                  : &rule_tessellation_pattern_differs,
                                   .draw_vuid = first->is_spacing ? 12241 : 12240, .stage = parts->evaluation,
                                   .stages = TESSELLATION_STAGES),
                             "the tessellation control stage asks for %s, and the evaluation stage for %s",
                             first->name, second->name);
    }
}

void check_tessellation(const Match *match, const GraphicsParts *parts) {
    if (!has_code(parts->control) || !has_code(parts->evaluation)) return;
    check_patch_size(match, parts);
    check_pattern(match, parts);
    const struct Subdivision *first = subdivision_of(parts->control),
                             *second = subdivision_of(parts->evaluation);
    if (!first && !second) {
        report_fault(match,
                     FAULT(&rule_tessellation_mode_missing, .vuid = 732, .stage = parts->evaluation,
                           .stages = TESSELLATION_STAGES),
                     "neither tessellation stage says whether to make triangles, quads or isolines");
        return;
    }
    if (first && second && first != second) {
        report_fault(match,
                     FAULT(&rule_tessellation_modes_differ, .vuid = 733, .draw_vuid = 12239,
                           .stage = parts->evaluation, .stages = TESSELLATION_STAGES),
                     "the tessellation control stage asks for %s, and the evaluation stage for %s",
                     first->name, second->name);
        return;
    }
    Primitive made = is_point_mode(parts) ? POINTS : (first ? first : second)->primitive;
    Primitive taken = geometry_input(parts->geometry);
    if (taken == UNKNOWN_PRIMITIVE || taken == made) return;
    report_fault(match,
                 FAULT(&rule_geometry_input_mismatch, .vuid = 739, .stage = parts->geometry,
                       .stages = parts->evaluation->kind),
                 "the geometry shader takes %s, but tessellation produces %s", primitives[taken].name,
                 primitives[made].name);
}

static void check_point_size_written(const Match *match, const Stage *stage, const char *reason,
                                     uint32_t vuid) {
    if (match->device->features.maintenance5 || stage_output(stage, SpvBuiltInPointSize).is_written) return;
    report_fault(match,
                 FAULT(&rule_point_size_unwritten, .vuid = vuid,
                       .draw_vuid = stage->kind == VK_SHADER_STAGE_VERTEX_BIT ? 10748 : 0, .stage = stage,
                       .help = in_language(stage->reflection->source_language,
                                           "write gl_PointSize, or enable maintenance5 for a default of 1.0",
                                           "write an output that has [[vk::builtin(\"PointSize\")]], or "
                                           "enable maintenance5 for a default of 1.0")),
                 "the %s shader never writes PointSize, though %s", stage_name(stage->kind), reason);
}

// A mesh shader that never writes a primitive's indices makes no points.
static bool emits_mesh_points(const Stage *mesh) {
    return stage_mode(mesh, SpvExecutionModeOutputPoints) &&
           (stage_output(mesh, SpvBuiltInPrimitivePointIndicesEXT).is_written ||
            stage_output(mesh, SpvBuiltInPrimitiveIndicesNV).is_written);
}

static bool emits_vertices(const Match *match, const Stage *geometry) {
    OperationList operations = entry_operations(match->arena, geometry->entry);
    return find_operation(&operations, SpvOpEmitVertex) || find_operation(&operations, SpvOpEmitStreamVertex);
}

void check_generated_point_size(const Match *match, const GraphicsParts *parts) {
    if (emits_mesh_points(parts->mesh))
        check_point_size_written(match, parts->mesh, "it produces points", 9218);
    const Stage *stage = parts->geometry ? parts->geometry : parts->evaluation;
    if (!has_code(stage)) return;
    if (parts->geometry ? !stage_mode(stage, SpvExecutionModeOutputPoints) : !is_point_mode(parts)) return;
    if (match->device->features.shaderTessellationAndGeometryPointSize) {
        if (!parts->geometry || emits_vertices(match, stage))
            check_point_size_written(match, stage, "it produces points", parts->geometry ? 8776 : 7723);
        return;
    }
    BuiltinUse size = stage_output(stage, SpvBuiltInPointSize);
    if (!size.is_written) return;
    report_fault(match,
                 FAULT(&rule_point_size_not_enabled, .vuid = parts->geometry ? 7726 : 7724, .stage = stage,
                       .variable = size.use->variable),
                 "the %s shader writes PointSize, but the "
                 "shaderTessellationAndGeometryPointSize feature is not enabled",
                 stage_name(stage->kind));
}

static void check_geometry_topology(const Match *match, const GraphicsParts *parts,
                                    const VertexInputState *state) {
    Primitive taken = geometry_input(parts->geometry), made = topologies[state->topology];
    if (taken == UNKNOWN_PRIMITIVE || taken == made) return;
    if (state->has_dynamic_topology &&
        primitives[taken].without_adjacency == primitives[made].without_adjacency)
        return;
    report_fault(match, FAULT(&rule_geometry_input_mismatch, .vuid = 738, .stage = parts->geometry),
                 "the geometry shader takes %s, but the topology is %s", primitives[taken].name,
                 name_of_VkPrimitiveTopology(state->topology));
}

void check_topology(const Match *match, const GraphicsParts *parts) {
    const VertexInputState *state = parts->vertex_input;
    if (!parts->vertex || !state->has_topology || (uint32_t)state->topology >= COUNT_OF(topologies)) return;
    Primitive primitive = topologies[state->topology];
    if (parts->evaluation) {
        if (primitive == PATCHES) return;
        report_fault(match,
                     FAULT(&rule_patch_topology_mismatch, .vuid = 8888, .draw_vuid = 10286,
                           .stages = TESSELLATION_STAGES, .help = "use VK_PRIMITIVE_TOPOLOGY_PATCH_LIST"),
                     "there are tessellation stages, but the topology is %s",
                     name_of_VkPrimitiveTopology(state->topology));
    } else if (primitive == PATCHES) {
        report_fault(match, FAULT(&rule_patch_topology_mismatch, .vuid = 8889, .draw_vuid = 10747),
                     "the topology is %s, but there are no tessellation stages",
                     name_of_VkPrimitiveTopology(state->topology));
    } else if (parts->geometry) {
        check_geometry_topology(match, parts, state);
    } else if (primitive == POINTS && has_code(parts->vertex)) {
        check_point_size_written(match, parts->vertex, "the topology is VK_PRIMITIVE_TOPOLOGY_POINT_LIST",
                                 8773);
    }
}
