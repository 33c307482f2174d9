// Views, viewports, primitive ids and transform feedback.
#include "tests/interface_match/graphics/draft.h"

#define REQUIRES(extension) "#extension GL_" extension " : require\n"
#define WRITES(statements) "void main() { gl_Position = vec4(0);" statements "}"
#define LAYERS REQUIRES("ARB_shader_viewport_layer_array")
#define RATES REQUIRES("EXT_fragment_shading_rate")
#define MASKS REQUIRES("NV_viewport_array2")

// With two views: in a render pass, and with dynamic rendering.
static void expect_with_multiview(Draft *draft, const char *in_render_pass, const char *dynamically) {
    draft->subpass.view_mask = 0;
    EXPECT_DRAFT(draft, "");
    draft->subpass.view_mask = 0x5;
    draft->subpass.is_dynamic_rendering = false;
    EXPECT_DRAFT(draft, in_render_pass);
    draft->subpass.is_dynamic_rendering = true;
    EXPECT_DRAFT(draft, dynamically);
}

TEST(multiview, tessellation_and_geometry) {
    Draft *draft = vertex_draft(VERTEX_SOURCE);
    draft_glsl(draft, "tesc", CONTROL_SOURCE);
    draft_glsl(draft, "tese", EVALUATION_SOURCE("quads", ""));
    draft_glsl(draft, "geom", GEOMETRY_SOURCE("triangles", "line_strip", ""));
    expect_with_multiview(draft, "", "");
    draft->device->features.multiviewTessellationShader = false;
    expect_with_multiview(draft, "multiview-stage-not-enabled:06047", "multiview-stage-not-enabled:06057");
    draft->device->features.multiviewTessellationShader = true;
    draft->device->features.multiviewGeometryShader = false;
    expect_with_multiview(draft, "multiview-stage-not-enabled:06048", "multiview-stage-not-enabled:06058");
}

TEST(multiview, mesh) {
    Draft *draft = new_draft(ALL_SUBSETS);
    draft_glsl(draft, "mesh", MESH_SOURCE("triangles", ""));
    draft->device->properties.maxMeshMultiviewViewCount = 3;
    expect_with_multiview(draft, "", "");
    draft->device->properties.maxMeshMultiviewViewCount = 2;
    expect_with_multiview(draft, "multiview-mesh-view-limit:12325", "multiview-mesh-view-limit:12326");
    draft->device->features.multiviewMeshShader = false;
    expect_with_multiview(draft, "multiview-stage-not-enabled:07064", "multiview-stage-not-enabled:07720");
}

TEST(multiview, layer) {
    expect_with_multiview(vertex_draft(LAYERS WRITES("gl_Layer = 1;")), "multiview-with-layer:06050",
                          "multiview-with-layer:06059");
    expect_with_multiview(fragment_draft("void main() { gl_FragDepth = gl_Layer; }"),
                          "multiview-with-layer:06050", "multiview-with-layer:06059");
    Draft *draft = new_draft(ALL_SUBSETS);
    draft_glsl(draft, "mesh", MESH_SOURCE("triangles", "gl_MeshPrimitivesEXT[0].gl_PrimitiveID = 0;"));
    expect_with_multiview(draft, "", "");
}

TEST(multiview, per_view_arrays) {
    static const struct PerView {
        const char *source, *expected;
    } rows[] = {
        {REQUIRES("NVX_multiview_per_view_attributes") WRITES("gl_PositionPerViewNV[2] = vec4(0);"), ""},
        {REQUIRES("NVX_multiview_per_view_attributes") WRITES("gl_PositionPerViewNV[1] = vec4(0);"),
         "per-view-array-too-short:04325"},
        {REQUIRES("NVX_multiview_per_view_attributes") WRITES("gl_ViewportMaskPerViewNV[1] = 1;"),
         "per-view-array-too-short:04416"},
    };
    EACH (const struct PerView, row, rows, COUNT_OF(rows))
        expect_with_multiview(vertex_draft(row->source), row->expected, row->expected);
}

TEST(viewports, shading_rate) {
    static const struct Rate {
        const char *source;
        uint32_t viewports;
        const char *expected;
    } rows[] = {
        {RATES WRITES("gl_PrimitiveShadingRateEXT = 1;"), 1, ""},
        {RATES WRITES("gl_PrimitiveShadingRateEXT = 1;"), 2, "shading-rate-with-viewports:04503"},
        {RATES LAYERS WRITES("gl_PrimitiveShadingRateEXT = 1; gl_ViewportIndex = 0;"), 1,
         "shading-rate-with-viewports:04504"},
        {RATES MASKS WRITES("gl_PrimitiveShadingRateEXT = 1; gl_ViewportMask[0] = 1;"), 0,
         "shading-rate-with-viewports:04505"},
    };
    EACH (const struct Rate, row, rows, COUNT_OF(rows)) {
        Draft *draft = vertex_draft(row->source);
        draft->pipeline.pre_rasterization.viewport_count = row->viewports;
        EXPECT_DRAFT(draft, "");
        draft->device->properties.primitiveFragmentShadingRateWithMultipleViewports = false;
        EXPECT_DRAFT(draft, row->expected);
    }
}

TEST(viewports, index_and_mask) {
    Draft *draft = vertex_draft(MASKS WRITES("gl_ViewportMask[0] = 1;"));
    EXPECT_DRAFT(draft, "");
    draft_glsl(draft, "geom", GEOMETRY_SOURCE("triangles", "line_strip", "gl_ViewportIndex = 1;"));
    EXPECT_DRAFT(draft, "viewport-index-and-mask-across-stages");
}

TEST(primitive_id, comes_from_the_last_stage) {
    static const struct Producer {
        const char *stage, *source, *expected;
    } rows[] = {
        {"vert", VERTEX_SOURCE, ""},
        {"geom", GEOMETRY_SOURCE("triangles", "line_strip", "gl_PrimitiveID = gl_PrimitiveIDIn;"), ""},
        {"geom", GEOMETRY_SOURCE("triangles", "line_strip", ""), "primitive-id-unwritten:00740"},
        {"mesh", MESH_SOURCE("triangles", "gl_MeshPrimitivesEXT[0].gl_PrimitiveID = 0;"), ""},
        {"mesh", MESH_SOURCE("triangles", "gl_MeshPrimitivesEXT[0].gl_Layer = 0;"),
         "primitive-id-unwritten:06264"},
    };
    EACH (const struct Producer, row, rows, COUNT_OF(rows)) {
        Draft *draft = strcmp(row->stage, "geom") == 0 ? vertex_draft(VERTEX_SOURCE) : new_draft(ALL_SUBSETS);
        draft_glsl(draft, row->stage, row->source);
        draft_glsl(draft, "frag", "void main() { gl_FragDepth = gl_PrimitiveID; }");
        EXPECT_DRAFT(draft, row->expected);
    }
}

#define CAPTURED "layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float captured;"

TEST(transform_feedback, stages) {
    Draft *draft = vertex_draft(CAPTURED WRITES("captured = 1;"));
    EXPECT_DRAFT(draft, "");
    draft->pipeline.flags = VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT;
    EXPECT_DRAFT(draft, "transform-feedback-indirect-bindable");
    draft->pipeline.flags = 0;
    draft_glsl(draft, "geom", GEOMETRY_SOURCE("triangles", "line_strip", ""));
    EXPECT_DRAFT(draft, "transform-feedback-stage:02318");
    draft->stages[1] = glsl_stage(draft->match, "geom",
                                  CAPTURED GEOMETRY_SOURCE("triangles", "line_strip", "captured = 1;"));
    EXPECT_DRAFT(draft, "transform-feedback-stage:02317");
}

TEST(transform_feedback, mesh) {
    Draft *draft = new_draft(ALL_SUBSETS);
    draft->pipeline.pre_rasterization.discards = true;
    draft_stage(
        draft,
        assembly_stage(
            draft->match,
            "OpCapability MeshShadingEXT OpCapability TransformFeedback OpExtension \"SPV_EXT_mesh_shader\"\n"
            "OpMemoryModel Logical GLSL450 OpEntryPoint MeshEXT %main \"main\"\n"
            "OpExecutionMode %main LocalSize 1 1 1 OpExecutionMode %main OutputVertices 3\n"
            "OpExecutionMode %main OutputPrimitivesEXT 1 OpExecutionMode %main OutputTrianglesEXT "
            "OpExecutionMode %main Xfb\n"
            "%void = OpTypeVoid %fn = OpTypeFunction %void\n"
            "%main = OpFunction %void None %fn %top = OpLabel OpReturn OpFunctionEnd"));
    EXPECT_DRAFT(draft, "transform-feedback-stage:02322");
}

static Draft *streaming_draft(uint32_t stream) {
    Draft *draft = vertex_draft(VERTEX_SOURCE);
    draft_stage(
        draft,
        assembly_stage(
            draft->match,
            arena_printf(test_arena(),
                         "OpCapability GeometryStreams OpMemoryModel Logical GLSL450 OpEntryPoint Geometry "
                         "%%main \"main\" %%position\n"
                         "OpExecutionMode %%main Triangles OpExecutionMode %%main Invocations 1\n"
                         "OpExecutionMode %%main OutputLineStrip OpExecutionMode %%main OutputVertices 2\n"
                         "OpDecorate %%position BuiltIn Position OpDecorate %%position Stream %u\n"
                         "%%void = OpTypeVoid %%fn = OpTypeFunction %%void %%float = OpTypeFloat 32 %%vec4 = "
                         "OpTypeVector %%float 4\n"
                         "%%pointer = OpTypePointer Output %%vec4 %%position = OpVariable %%pointer Output "
                         "%%zero = OpConstantNull %%vec4\n"
                         "%%main = OpFunction %%void None %%fn %%top = OpLabel OpStore %%position %%zero "
                         "OpReturn OpFunctionEnd",
                         stream)));
    return draft;
}

TEST(transform_feedback, streams) {
    Draft *draft = streaming_draft(1);
    EXPECT_DRAFT(draft, "rasterized-stream-mismatch:02320");
    draft->pipeline.pre_rasterization.stream = 2;
    EXPECT_DRAFT(draft, "rasterized-stream-mismatch:02319");
    draft->pipeline.pre_rasterization.stream = 1;
    EXPECT_DRAFT(draft, "");
    draft->pipeline.pre_rasterization.stream = ABSENT;
    EXPECT_DRAFT(draft, "");
    draft = streaming_draft(0);
    draft->device->features.geometryStreams = false;
    EXPECT_DRAFT(draft, "geometry-streams-not-enabled");
}
