// Which stages go together, and the primitives between them.
#include "tests/interface_match/graphics/draft.h"

#define POINT_SIZE "gl_PointSize = 1;"

// Stages whose code is unknown.
static Draft *draft_of_kinds(uint32_t subsets, VkShaderStageFlags kinds) {
    Draft *draft = new_draft(subsets);
    for (; kinds; kinds &= kinds - 1) draft_stage(draft, (Stage){.kind = kinds & -kinds});
    return draft;
}

#define STAGE(NAME) VK_SHADER_STAGE_##NAME##_BIT

TEST(graphics_stages, combinations) {
    static const struct Combination {
        uint32_t subsets;
        VkShaderStageFlags kinds;
        const char *expected;
    } combinations[] = {
        {ALL_SUBSETS, STAGE(VERTEX), ""},
        {ALL_SUBSETS, PRIMITIVE_STAGES | STAGE(FRAGMENT), ""},
        {ALL_SUBSETS, MESH_STAGES | STAGE(FRAGMENT), ""},
        {SUBSET_FRAGMENT_SHADER, 0, ""},
        {ALL_SUBSETS, STAGE(FRAGMENT), "first-stage-missing"},
        {ALL_SUBSETS, VK_SHADER_STAGE_TASK_BIT_EXT, "first-stage-missing"},
        {ALL_SUBSETS, STAGE(VERTEX) | VK_SHADER_STAGE_MESH_BIT_EXT, "mesh-and-primitive-stages"},
        {ALL_SUBSETS, STAGE(VERTEX) | STAGE(TESSELLATION_CONTROL), "tessellation-stage-unpaired:00729"},
        {ALL_SUBSETS, STAGE(VERTEX) | STAGE(TESSELLATION_EVALUATION), "tessellation-stage-unpaired:00730"},
        {ALL_SUBSETS, STAGE(VERTEX) | STAGE(COMPUTE), "stage-not-graphics"},
        {SUBSET_PRE_RASTERIZATION, STAGE(VERTEX) | STAGE(FRAGMENT), "stage-outside-subset:06894"},
        {SUBSET_FRAGMENT_SHADER, STAGE(VERTEX) | STAGE(FRAGMENT), "stage-outside-subset:06895"},
    };
    EACH (const struct Combination, row, combinations, COUNT_OF(combinations))
        EXPECT_DRAFT(draft_of_kinds(row->subsets, row->kinds), row->expected);
}

TEST(graphics_stages, fragment_stage_that_cannot_run) {
    Draft *draft =
        fragment_draft("layout(location = 0) in float depth; void main() { gl_FragDepth = depth; }");
    draft->pipeline.pre_rasterization.discards = true;
    EXPECT_DRAFT(draft, "stage-outside-subset:06894");
}

TEST(graphics_stages, repeated) {
    Draft *draft = vertex_draft(VERTEX_SOURCE);
    draft_stage(draft, draft->stages[0]);
    EXPECT_DRAFT(draft, "stage-repeated");
}

static Draft *mesh_draft(const char *task, const char *mesh) {
    Draft *draft = new_draft(ALL_SUBSETS);
    if (task) draft_glsl(draft, "task", task);
    draft_glsl(draft, "mesh", mesh);
    return draft;
}

TEST(graphics_stages, task_and_mesh) {
    const char *draw_index =
        MESH_SOURCE("triangles", "gl_PrimitiveTriangleIndicesEXT[0] = uvec3(gl_DrawID);");
    const char *nv_task = "#extension GL_NV_mesh_shader : require\nvoid main() { gl_TaskCountNV = 1; }";
    EXPECT_DRAFT(mesh_draft(TASK_SOURCE, MESH_SOURCE("triangles", "")), "");
    EXPECT_DRAFT(mesh_draft(nv_task, MESH_SOURCE("triangles", "")), "mesh-extensions-mixed");
    EXPECT_DRAFT(mesh_draft(NULL, draw_index), "");
    EXPECT_DRAFT(mesh_draft(TASK_SOURCE, draw_index), "draw-index-after-task");
}

#define MODE(text) "OpExecutionMode %main " text "\n"

TEST(graphics_stages, tessellation_modes) {
    static const struct Modes {
        const char *control, *evaluation, *expected;
    } rows[] = {
        {MODE("OutputVertices 3"), MODE("Quads"), ""},
        {MODE("Quads"), MODE("OutputVertices 3"), ""},
        {MODE("OutputVertices 3") MODE("Quads") MODE("SpacingEqual"),
         MODE("OutputVertices 3") MODE("Quads") MODE("SpacingEqual") MODE("VertexOrderCw"), ""},
        {MODE("OutputVertices 3"), "", "tessellation-mode-missing:00732"},
        {"", MODE("Quads"), "tessellation-mode-missing:00734"},
        {MODE("OutputVertices 3") MODE("Isolines"), MODE("Quads"), "tessellation-modes-differ:00733"},
        {MODE("OutputVertices 3"), MODE("OutputVertices 4") MODE("Quads"), "tessellation-modes-differ:00735"},
        {MODE("OutputVertices 3") MODE("VertexOrderCw"), MODE("Quads") MODE("VertexOrderCcw"),
         "tessellation-pattern-differs"},
    };
    EACH (const struct Modes, row, rows, COUNT_OF(rows)) {
        Draft *draft = draft_of_kinds(ALL_SUBSETS, STAGE(VERTEX));
        draft->pipeline.pre_rasterization.discards = true;
        draft_modes(draft, "TessellationControl", row->control);
        draft_modes(draft, "TessellationEvaluation", row->evaluation);
        EXPECT_DRAFT(draft, row->expected);
    }
}

// Either source may be NULL.
static Draft *primitive_draft(const char *evaluation, const char *geometry) {
    Draft *draft = vertex_draft(VERTEX_SOURCE);
    if (evaluation) {
        draft_glsl(draft, "tesc", CONTROL_SOURCE);
        draft_glsl(draft, "tese", evaluation);
    }
    if (geometry) draft_glsl(draft, "geom", geometry);
    return draft;
}

static Draft *with_topology(Draft *draft, VkPrimitiveTopology topology) {
    draft->pipeline.vertex_input.topology = topology;
    return draft;
}

#define WITH_TOPOLOGY(draft, NAME) with_topology(draft, VK_PRIMITIVE_TOPOLOGY_##NAME)

TEST(graphics_stages, patches) {
    Draft *draft = primitive_draft(EVALUATION_SOURCE("quads", ""), NULL);
    EXPECT_DRAFT(draft, "");
    EXPECT_DRAFT(WITH_TOPOLOGY(draft, TRIANGLE_LIST), "patch-topology-mismatch:08888");
    draft->pipeline.vertex_input.has_topology = false;
    EXPECT_DRAFT(draft, "");
    EXPECT_DRAFT(WITH_TOPOLOGY(vertex_draft(VERTEX_SOURCE), PATCH_LIST), "patch-topology-mismatch:08889");
}

TEST(graphics_stages, geometry_after_topology) {
    Draft *draft = primitive_draft(NULL, GEOMETRY_SOURCE("lines_adjacency", "line_strip", ""));
    EXPECT_DRAFT(WITH_TOPOLOGY(draft, LINE_STRIP_WITH_ADJACENCY), "");
    EXPECT_DRAFT(WITH_TOPOLOGY(draft, LINE_STRIP), "geometry-input-mismatch:00738");
    EXPECT_DRAFT_SAYS(draft,
                      "takes lines with adjacency, but the topology is VK_PRIMITIVE_TOPOLOGY_LINE_STRIP");
    draft->pipeline.vertex_input.has_dynamic_topology = true;
    EXPECT_DRAFT(draft, "");
    EXPECT_DRAFT(WITH_TOPOLOGY(draft, TRIANGLE_FAN), "geometry-input-mismatch:00738");
}

TEST(graphics_stages, geometry_after_tessellation) {
    const char *triangles = GEOMETRY_SOURCE("triangles", "line_strip", "");
    EXPECT_DRAFT(primitive_draft(EVALUATION_SOURCE("quads", ""), triangles), "");
    EXPECT_DRAFT(primitive_draft(EVALUATION_SOURCE("isolines", ""), triangles),
                 "geometry-input-mismatch:00739");
    EXPECT_DRAFT(primitive_draft(EVALUATION_SOURCE("quads, point_mode", ""), triangles),
                 "geometry-input-mismatch:00739");
    EXPECT_DRAFT(primitive_draft(EVALUATION_SOURCE("quads, point_mode", ""),
                                 GEOMETRY_SOURCE("points", "line_strip", "")),
                 "");
}

TEST(point_size, vertex) {
    Draft *draft = WITH_TOPOLOGY(vertex_draft(VERTEX_SOURCE), POINT_LIST);
    EXPECT_DRAFT(draft, "point-size-unwritten:08773");
    draft->device->features.maintenance5 = true;
    EXPECT_DRAFT(draft, "");
    EXPECT_DRAFT(WITH_TOPOLOGY(vertex_draft("void size() {" POINT_SIZE
                                            "} void main() { gl_Position = vec4(0); size(); }"),
                               POINT_LIST),
                 "");
    EXPECT_DRAFT(
        WITH_TOPOLOGY(primitive_draft(NULL, GEOMETRY_SOURCE("points", "line_strip", "")), POINT_LIST), "");
}

static void expect_with_and_without_feature(Draft *draft, const char *with, const char *without) {
    EXPECT_DRAFT(draft, with);
    draft->device->features.shaderTessellationAndGeometryPointSize = false;
    EXPECT_DRAFT(draft, without);
}

TEST(point_size, tessellation) {
    expect_with_and_without_feature(primitive_draft(EVALUATION_SOURCE("quads, point_mode", ""), NULL),
                                    "point-size-unwritten:07723", "");
    expect_with_and_without_feature(primitive_draft(EVALUATION_SOURCE("quads, point_mode", POINT_SIZE), NULL),
                                    "", "point-size-not-enabled:07724");
}

TEST(point_size, geometry) {
    expect_with_and_without_feature(primitive_draft(NULL, GEOMETRY_SOURCE("triangles", "points", "")),
                                    "point-size-unwritten:08776", "");
    expect_with_and_without_feature(primitive_draft(NULL, GEOMETRY_SOURCE("triangles", "points", POINT_SIZE)),
                                    "", "point-size-not-enabled:07726");
}

TEST(point_size, geometry_that_emits_nothing) {
    EXPECT_DRAFT(
        primitive_draft(NULL, "layout(triangles) in; layout(points, max_vertices = 1) out; void main() {}"),
        "");
}

TEST(point_size, mesh) {
    EXPECT_DRAFT(mesh_draft(NULL, MESH_SOURCE("points", "gl_PrimitivePointIndicesEXT[0] = 0;")),
                 "point-size-unwritten:09218");
    EXPECT_DRAFT(
        mesh_draft(
            NULL,
            MESH_SOURCE("points", "gl_PrimitivePointIndicesEXT[0] = 0; gl_MeshVerticesEXT[0]." POINT_SIZE)),
        "");
}
