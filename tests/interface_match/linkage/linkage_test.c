// Outputs against the next stage's inputs.
#include "interface_match/linkage/linkage.h"
#include "tests/interface_match/linkage/sources.h"

#define OUT(number, declaration) "layout(location = " #number ") out " declaration "; "
#define IN(number, declaration) "layout(location = " #number ") in " declaration "; "
#define FLAT(number, declaration) "flat " IN(number, declaration)
#define WRITES_UV VERT(OUT(0, "vec2 uv"), "uv = vec2(1);")
#define READS_UV FRAG(IN(0, "vec2 uv"), "uv.x")
#define TWO_OUTPUTS(first, second)                                                                           \
    VERT(OUT(0, "vec3 " first) OUT(1, "vec3 " second), first " = " second " = vec3(1);")
#define TWO_INPUTS(first, second) FRAG(IN(0, "vec3 " first) IN(1, "vec3 " second), first " + " second ", 1")
#define PAYLOAD(members) "struct Payload { " members " }; taskPayloadSharedEXT Payload payload;"
#define FLAGS "layout(push_constant) uniform Flags { uint lit, textured; };"
#define INDEXES_MAPS(index)                                                                                  \
    FRAG(FLAT(0, "uint which") "layout(binding = 0) uniform sampler2D maps[4];",                             \
         "texture(maps[" index "], vec2(0))")
#define POSITION_ONLY "gl_PerVertex { vec4 gl_Position; }"

#define MISSING "input-without-output:08743"
#define RETYPED "varying-type-differs:07754"
#define RATE "varying-decoration-differs:08746"
#define SHAPE "varying-shape-differs"

static const SourceCase cases[] = {
    {"equal", "", NULL, {WRITES_UV, READS_UV}},
    {"extra_output", "", NULL, {WRITES_UV, FRAG("", "1")}},
    {"no_output", MISSING, "declare and write a vec2 output at location 0", {VERT("", ""), READS_UV}},
    {"no_output_for_unread_input", MISSING, "never read", {VERT("", ""), FRAG(IN(0, "vec2 uv"), "1")}},
    {"in_any_order", MISSING, NULL, {READS_UV, VERT("", "")}},
    {"narrower_output", MISSING, "component 2 of location 0", {WRITES_UV, FRAG(IN(0, "vec3 uv"), "uv.x")}},
    {"wider_output", "", NULL, {VERT(OUT(0, "vec4 uv"), "uv = vec4(1);"), READS_UV}},
    {"other_component",
     MISSING,
     "writes `uv` at location 0",
     {WRITES_UV, FRAG("layout(location = 0, component = 2) in vec2 uv;", "uv.x")}},
    {"long_array_is_one_finding",
     MISSING,
     NULL,
     {VERT(OUT(0, "vec4 taps[2]"), "taps[0] = vec4(1);"), FRAG(IN(0, "vec4 taps[6]"), "taps[0]")}},
    {"matrix",
     "",
     NULL,
     {VERT(OUT(0, "mat3 tbn") OUT(3, "float w"), "tbn = mat3(1); w = 1;"),
      FRAG(IN(0, "mat3 tbn") IN(3, "float w"), "tbn[1], w")}},
    {"double_spills",
     MISSING,
     NULL,
     {VERT(OUT(0, "dvec2 at"), "at = dvec2(1);"), FRAG(FLAT(0, "dvec3 at"), "at.x")}},
    {"integer_for_float",
     RETYPED,
     "is vec2, but vertex output `uv` is ivec2",
     {VERT(OUT(0, "ivec2 uv"), "uv = ivec2(1);"), READS_UV}},
    {"half_for_float", RETYPED, NULL, {VERT(OUT(0, "f16vec2 uv"), "uv = f16vec2(1);"), READS_UV}},
    {"block_member_retyped",
     RETYPED,
     "`id`",
     {VERT(OUT(0, "Data { vec2 uv; float id; } data"), "data.uv = vec2(1); data.id = 1;"),
      FRAG(IN(0, "Data { vec2 uv; flat int id; } data"), "data.id")}},
    {"interpolation_may_differ", "", NULL, {WRITES_UV, FRAG(FLAT(0, "vec2 uv"), "uv.x")}},
    {"per_vertex_input", "", NULL, {WRITES_UV, FRAG("pervertexEXT " IN(0, "vec2 uv[3]"), "uv[1].x")}},

    {"signedness",
     SHAPE,
     "is uint, but vertex output `id` is int",
     {VERT(OUT(0, "int id"), "id = 1;"), FRAG(FLAT(0, "uint id"), "id")}},
    {"array_for_vector", SHAPE, NULL, {VERT(OUT(0, "vec2 uv[1]"), "uv[0] = vec2(1);"), READS_UV}},
    {"matrix_for_array",
     SHAPE,
     NULL,
     {VERT(OUT(0, "mat2 m"), "m = mat2(1);"), FRAG(IN(0, "vec2 m[2]"), "m[0], m[1]")}},
    {"scalars_for_vector",
     SHAPE,
     NULL,
     {VERT(OUT(0, "float u") "layout(location = 0, component = 1) out float v;", "u = v = 1;"), READS_UV}},
    {"block_for_variable", SHAPE, NULL, {VERT(OUT(0, "Data { vec2 uv; }"), "uv = vec2(1);"), READS_UV}},
    {"shape_of_unread_input", "", NULL, {VERT(OUT(0, "int id"), "id = 1;"), FRAG(FLAT(0, "uint id"), "1")}},

    {"swapped",
     "varyings-swapped",
     "and `inNormal` receives `outTangent`",
     {TWO_OUTPUTS("outNormal", "outTangent"), TWO_INPUTS("inTangent", "inNormal")}},
    {"swapped_letters", "varyings-swapped", NULL, {TWO_OUTPUTS("u", "v"), TWO_INPUTS("v", "u")}},
    {"swapped_in_other_styles",
     "varyings-swapped",
     NULL,
     {TWO_OUTPUTS("v_world_pos", "v_normal"), TWO_INPUTS("fragNormal", "fragWorldPos")}},
    {"swapped_block_members",
     "varyings-swapped",
     NULL,
     {VERT(OUT(0, "Data { vec3 normal; vec3 tangent; }"), "normal = tangent = vec3(1);"),
      FRAG(IN(0, "Data { vec3 tangent; vec3 normal; }"), "normal + tangent, 1")}},
    {"shifted",
     "varyings-swapped",
     "writes `tangent` at location 1",
     {TWO_OUTPUTS("normal", "tangent"), FRAG(IN(0, "vec3 tangent"), "tangent, 1")}},
    {"swap_that_breaks_types",
     MISSING,
     "writes `tint` at location 1",
     {VERT(OUT(0, "vec2 uv") OUT(1, "vec4 tint"), "uv = vec2(1); tint = vec4(1);"),
      FRAG(IN(0, "vec4 tint") IN(1, "vec2 uv"), "tint * uv.x")}},
    {"renamed", "", NULL, {TWO_OUTPUTS("shade", "cell"), TWO_INPUTS("brightness", "grid")}},
    {"numbered_by_a_compiler",
     "",
     NULL,
     {TWO_OUTPUTS("member_1", "member_2"), TWO_INPUTS("member_2", "member_1")}},
    {"more_specific_name", "", NULL, {TWO_OUTPUTS("worldPos", "pos"), FRAG(IN(0, "vec3 pos"), "pos, 1")}},

    {"written_in_one_arm",
     "output-sometimes-unwritten",
     "`uv`",
     {VERT(OUT(0, "vec2 uv"), "if (gl_VertexIndex > 2) uv = vec2(1);"), READS_UV}},
    {"written_in_both_arms",
     "",
     NULL,
     {VERT(OUT(0, "vec2 uv"), "if (gl_VertexIndex > 2) uv = vec2(1); else uv = vec2(0);"), READS_UV}},
    {"written_by_opposite_branches",
     "",
     NULL,
     {VERT(OUT(0, "vec2 uv"), "if (gl_VertexIndex > 2) uv = vec2(1); if (gl_VertexIndex <= 2) uv = vec2(0);"),
      READS_UV}},
    {"no_last_else",
     "output-sometimes-unwritten",
     NULL,
     {VERT(OUT(0, "vec2 uv"),
           "if (gl_VertexIndex > 2) uv = vec2(1); else if (gl_InstanceIndex > 0) uv = vec2(0);"),
      READS_UV}},
    {"skipped_but_unread",
     "",
     NULL,
     {VERT(OUT(0, "vec2 uv"), "if (gl_VertexIndex > 2) uv = vec2(1);"), FRAG(IN(0, "vec2 uv"), "1")}},
    {"skipped_by_a_callee",
     "output-sometimes-unwritten",
     NULL,
     {VERT(OUT(0, "vec2 uv") "void fill() { if (gl_VertexIndex > 2) return; uv = vec2(1); }", "fill();"),
      READS_UV}},
    {"written_in_a_loop",
     "",
     NULL,
     {VERT(OUT(0, "vec2 uv"), "for (int i = 0; i < 2; i++) uv[i] = 1;"), READS_UV}},
    {"skipped_for_a_culled_vertex",
     "",
     NULL,
     {VERT(OUT(0, "vec2 uv"), "if (gl_VertexIndex > 2) { gl_Position = vec4(0); return; } uv = vec2(1);"),
      READS_UV}},
    {"skipped_for_a_position_with_a_name",
     "",
     NULL,
     {VERT(OUT(0, "vec2 uv") "vec4 away = vec4(0, 0, 2, 1);",
           "if (gl_VertexIndex > 2) { gl_Position = -away; return; } uv = vec2(1);"),
      READS_UV}},
    {"skipped_for_a_position_that_changes",
     "output-sometimes-unwritten",
     NULL,
     {VERT(OUT(0, "vec2 uv") "vec4 away = vec4(0);",
           "away.x = gl_VertexIndex; if (gl_VertexIndex > 2) { gl_Position = away; return; } uv = vec2(1);"),
      READS_UV}},
    {"skipped_under_a_shared_flag",
     "",
     NULL,
     {VERT(OUT(0, "vec2 uv") FLAGS, "if (textured != 0) uv = vec2(1);"),
      FRAG(IN(0, "vec2 uv") FLAGS, "textured != 0 ? uv.x : 1")}},
    {"skipped_by_a_callee_under_a_shared_flag",
     "",
     NULL,
     {VERT(OUT(0, "vec2 uv") FLAGS "void fill() { uv = vec2(1); }",
           "bool on = textured != 0; if (on) fill();"),
      FRAG(IN(0, "vec2 uv") FLAGS, "textured != 0 ? uv.x : 1")}},
    {"skipped_under_another_flag",
     "output-sometimes-unwritten",
     NULL,
     {VERT(OUT(0, "vec2 uv") FLAGS, "if (lit != 0) uv = vec2(1);"),
      FRAG(IN(0, "vec2 uv") FLAGS, "textured != 0 ? uv.x : 1")}},
    {"index_from_the_draw",
     "",
     NULL,
     {VERT(OUT(0, "uint which"), "which = gl_DrawID + 1;"), INDEXES_MAPS("which")}},
    {"index_from_the_instance",
     "nonuniform-missing",
     "`which`",
     {VERT(OUT(0, "uint which"), "which = gl_InstanceIndex;"), INDEXES_MAPS("which")}},
    {"index_chosen_by_the_vertex",
     "nonuniform-missing",
     NULL,
     {VERT(OUT(0, "uint which"), "if (gl_VertexIndex > 2) which = 1; else which = 2;"),
      INDEXES_MAPS("which")}},
    {"position_skipped",
     "output-sometimes-unwritten",
     "Position",
     {"vert void main() { if (gl_VertexIndex > 2) return; gl_Position = vec4(gl_VertexIndex); }",
      FRAG("", "1")}},
    {"skipped_before_a_vertex_is_emitted",
     "output-sometimes-unwritten",
     NULL,
     {VERT("", ""), GEOM(OUT(0, "vec2 uv"), "if (gl_PrimitiveIDIn > 2) uv = vec2(1);"), READS_UV}},
    {"never_written", "input-never-written", NULL, {VERT(OUT(0, "vec2 uv"), ""), READS_UV}},
    {"neither_written_nor_read", "", NULL, {VERT(OUT(0, "vec2 uv"), ""), FRAG(IN(0, "vec2 uv"), "1")}},
    {"written_through_a_parameter",
     "",
     NULL,
     {VERT(OUT(0, "vec2 uv") "void fill(out vec2 v) { v = vec2(1); }", "fill(uv);"), READS_UV}},
    {"member_never_written",
     "input-never-written",
     "`b` is never written",
     {VERT(OUT(0, "Data { float a; float b; }"), "a = 1;"),
      FRAG(IN(0, "Data { float a; float b; }"), "a + b")}},
    {"unwritten_member_unread",
     "",
     NULL,
     {VERT(OUT(0, "Data { float a; float b; }"), "a = 1;"), FRAG(IN(0, "Data { float a; float b; }"), "a")}},
    {"position_never_written",
     "position-never-written",
     NULL,
     {"vert void main() { gl_PointSize = 1; }", FRAG("", "1")}},
    {"position_left_to_a_later_stage",
     "",
     NULL,
     {"vert void main() { gl_PointSize = 1; }", GEOM("", ""), FRAG("", "1")}},
    {"builtin_never_written",
     "input-never-written",
     "PointSize",
     {VERT("", ""), GEOM("", "gl_PointSize = gl_in[0].gl_PointSize;")}},
    {"clip_distance", "", NULL, {VERT("", "gl_ClipDistance[0] = 1;"), FRAG("", "gl_ClipDistance[0]")}},

    {"five_stages",
     "",
     NULL,
     {WRITES_UV,
      TESC(IN(0, "vec2 a[]") OUT(1, "vec2 b[]") "patch " OUT(2, "int p"),
           "b[gl_InvocationID] = a[0]; p = 1;"),
      TESE(IN(1, "vec2 b[]") "patch " IN(2, "int p") OUT(3, "vec2 c"), "c = b[0] * p;"),
      GEOM(IN(3, "vec2 c[]") OUT(0, "vec2 uv"), "uv = c[0];"), READS_UV}},
    {"geometry_does_not_forward",
     MISSING,
     "no matching geometry output",
     {WRITES_UV, GEOM("", ""), READS_UV}},
    {"control_input_retyped",
     RETYPED,
     NULL,
     {WRITES_UV, TESC(IN(0, "ivec2 uv[]"), "gl_TessLevelInner[0] = uv[0].x;")}},
    {"patch_for_vertex",
     RATE,
     "is per vertex, but tessellation control output `bulge` is per patch",
     {TESC("patch " OUT(0, "float bulge"), "bulge = 1;"),
      TESE(IN(0, "float bulge[]"), "gl_Position.x = bulge[0];")}},
    {"patch_block",
     "",
     NULL,
     {TESC("patch " OUT(0, "Data { float bulge[2]; }"), "bulge[0] = 1;"),
      TESE("patch " IN(0, "Data { float bulge[2]; }"), "gl_Position.x = bulge[0];")}},
    {"builtin_blocks_differ",
     "builtin-block-differs:08746",
     "gl_PointSize",
     {VERT("out " POSITION_ONLY ";", ""), GEOM("", "gl_Position = gl_in[0].gl_Position;")}},
    {"builtin_blocks_trimmed_alike",
     "",
     NULL,
     {VERT("out " POSITION_ONLY ";", ""),
      GEOM("in " POSITION_ONLY " gl_in[];", "gl_Position = gl_in[0].gl_Position;")}},

    {"mesh_outputs",
     "",
     NULL,
     {MESH(OUT(0, "vec2 uv[]") "perprimitiveEXT " OUT(1, "float id[]"), "uv[0] = vec2(1); id[0] = 1;"),
      FRAG(IN(0, "vec2 uv") "perprimitiveEXT " IN(1, "float id"), "uv * id, uv")}},
    {"primitive_for_vertex",
     RATE,
     "is per primitive",
     {MESH("perprimitiveEXT " OUT(0, "vec2 uv[]"), "uv[0] = vec2(1);"), READS_UV}},
    {"payload",
     "",
     NULL,
     {TASK(PAYLOAD("uint ids[4];"), "payload.ids[0] = 1;"),
      MESH(PAYLOAD("uint ids[4];"), "gl_PrimitiveTriangleIndicesEXT[0] = uvec3(payload.ids[0]);")}},
    {"payload_ignored", "", NULL, {TASK(PAYLOAD("uint id;"), "payload.id = 1;"), MESH("", "")}},
    {"payload_only_declared", "", NULL, {MESH(PAYLOAD("uint id;"), "")}},
    {"payload_differs",
     "task-payload-differs:12380",
     "uint ids[8]",
     {TASK(PAYLOAD("float lod; uint ids[4];"), "payload.ids[0] = 1;"),
      MESH(PAYLOAD("float lod; uint ids[8];"),
           "gl_PrimitiveTriangleIndicesEXT[0] = uvec3(payload.ids[0]);")}},
    {"payload_not_passed",
     "task-payload-differs:12380",
     "passes none",
     {TASK("", ""), MESH(PAYLOAD("uint id;"), "gl_PrimitiveTriangleIndicesEXT[0] = uvec3(payload.id);")}},
    {"payload_without_task",
     "task-payload-differs:12380",
     "no task stage",
     {MESH(PAYLOAD("uint id;"), "gl_PrimitiveTriangleIndicesEXT[0] = uvec3(payload.id);")}},
};

static void check_case(const Match *match, const SourceCase *row, const VkSpecializationInfo *values) {
    StageList list = compile_sources(match, row->sources, DEBUG_NAMES, values);
    check_stage_chain(match, list.stages, list.count);
    expect_outcome(match->findings, row->expected, row->says);
}

static void run_case(const void *row) {
    check_case(test_match(PROGRAM_GRAPHICS), row, NULL);
}

TEST_TABLE(linkage, cases, run_case)

static const SourceCase cases_without_maintenance4[] = {
    {"wider_output",
     "output-vector-wider:06817",
     "maintenance4",
     {VERT(OUT(0, "vec4 uv"), "uv = vec4(1);"), READS_UV}},
    {"equal", "", NULL, {WRITES_UV, READS_UV}},
};

static void run_without_maintenance4(const void *row) {
    Match *match = test_match(PROGRAM_GRAPHICS);
    test_device(match)->features.maintenance4 = false;
    check_case(match, row, NULL);
}

TEST_TABLE(linkage_without_maintenance4, cases_without_maintenance4, run_without_maintenance4)

static const SourceCase performance_cases[] = {
    {"read", "", NULL, {WRITES_UV, READS_UV}},
    {"undeclared",
     "output-never-read",
     "`taps`",
     {VERT(OUT(0, "vec4 taps[3]"), "taps[0] = vec4(1);"), FRAG("", "1")}},
    {"only_declared", "output-never-read", NULL, {WRITES_UV, FRAG(IN(0, "vec2 uv"), "1")}},
    {"captured",
     "",
     NULL,
     {VERT("layout(xfb_buffer = 0, xfb_offset = 0) " OUT(0, "vec2 uv"), "uv = vec2(1);"), FRAG("", "1")}},
    {"shared_between_invocations",
     "",
     NULL,
     {TESC(OUT(0, "float level[]"), "level[gl_InvocationID] = 1; gl_TessLevelInner[0] = level[0];"),
      TESE("", "")}},
};

static void run_with_performance_notes(const void *row) {
    Match *match = test_match(PROGRAM_GRAPHICS);
    match->findings->policy.enabled = "performance";
    check_case(match, row, NULL);
}

TEST_TABLE(unread_outputs, performance_cases, run_with_performance_notes)

TEST(linkage, arrays_are_specialized) {
#define COUNT "layout(constant_id = 0) const int COUNT = 2;"
    SourceCase row = {.expected = "",
                      .sources = {VERT(COUNT OUT(0, "vec4 taps[COUNT]"), "taps[0] = vec4(1);"),
                                  FRAG(COUNT IN(0, "vec4 taps[COUNT]"), "taps[0]")}};
    check_case(test_match(PROGRAM_GRAPHICS), &row, SPEC_VALUES(2));
    row.expected = MISSING;
    check_case(test_match(PROGRAM_GRAPHICS), &row, SPEC_VALUES(3));
}

TEST(linkage, unknown_stage_parts_its_neighbours) {
    Match *match = test_match(PROGRAM_GRAPHICS);
    StageList list =
        compile_sources(match, (const char *[SOURCE_CAPACITY]){VERT("", ""), READS_UV}, DEBUG_NAMES, NULL);
    list.stages[list.count++] = (Stage){.kind = VK_SHADER_STAGE_GEOMETRY_BIT};
    check_stage_chain(match, list.stages, list.count);
    EXPECT_FINDINGS(match->findings, "");
}

TEST(linkage, interpolation_across_libraries) {
    Match *match = test_match(PROGRAM_GRAPHICS);
    const char *sources[SOURCE_CAPACITY] = {WRITES_UV, FRAG(FLAT(0, "vec2 uv"), "uv.x"), READS_UV};
    StageList list = compile_sources(match, sources, DEBUG_NAMES, NULL);
    check_library_interpolation(match, list.stages, 2);
    test_device(match)->properties.graphicsPipelineLibraryIndependentInterpolationDecoration = false;
    check_library_interpolation(match, (Stage[]){list.stages[0], list.stages[2]}, 2);
    EXPECT_FINDINGS(match->findings, "");
    check_library_interpolation(match, list.stages, 2);
    expect_outcome(match->findings, "library-interpolation-differs:08746", "is flat, but");
}

static void expect_for_pieces(const char *first_name, const char *second_name, const char *expected) {
    const char *splitter =
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %%main \"main\" %%a %%b\n"
        "OpName %%a \"%s\" OpName %%b \"%s\" OpDecorate %%a Location 0 OpDecorate %%b Location 1\n"
        "%%void = OpTypeVoid %%fn = OpTypeFunction %%void %%float = OpTypeFloat 32 %%one = OpConstant "
        "%%float 1\n"
        "%%out = OpTypePointer Output %%float %%a = OpVariable %%out Output %%b = OpVariable %%out Output\n"
        "%%main = OpFunction %%void None %%fn %%top = OpLabel OpStore %%a %%one OpStore %%b %%one OpReturn "
        "OpFunctionEnd";
    Match *match = test_match(PROGRAM_GRAPHICS);
    const char *reader[SOURCE_CAPACITY] = {FRAG(IN(0, "float taps[2]"), "taps[1]")};
    StageList list = compile_sources(match, reader, DEBUG_NAMES, NULL);
    list.stages[list.count++] =
        assembly_stage(match, arena_printf(test_arena(), splitter, first_name, second_name));
    check_stage_chain(match, list.stages, list.count);
    expect_outcome(match->findings, expected, NULL);
}

TEST(linkage, array_that_a_translator_has_split) {
    expect_for_pieces("taps", "taps", "");
    expect_for_pieces("gl_TexCoord0", "gl_TexCoord1", "");
    expect_for_pieces("near", "far", SHAPE);
}
