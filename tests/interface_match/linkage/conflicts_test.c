// Variables that share a binding or push constant bytes.
#include "interface_match/resources/resources.h"
#include "tests/interface_match/linkage/sources.h"

#define AT_0 "layout(binding = 0) "
#define UNIFORM(name, members) AT_0 "uniform " name " { " members " } "
#define BUFFER(name, members) AT_0 "buffer " name " { " members " } "
#define PUSH(name, members) "layout(push_constant) uniform " name " { " members " };"
#define VERT_READS(declarations, value) VERT(declarations, "gl_Position = vec4(" value ");")
#define CAMERA VERT_READS(UNIFORM("Camera", "mat4 view; vec4 eye;") ";", "view * eye")
#define MODEL VERT_READS(PUSH("Model", "mat4 model;"), "model[0]")

#define COLLISION "binding-collision"
#define DRIFT "block-drift"

static const SourceCase cases[] = {
    {"blocks_in_one_stage",
     COLLISION,
     "`tally` and `particles`",
     {COMP(BUFFER("Particles", "vec4 at[];") "particles;" BUFFER("Tally", "uint alive;") "tally;",
           "tally.alive = uint(particles.at[0].x);")}},
    {"blocks_in_two_stages",
     COLLISION,
     "share set 0, binding 0",
     {CAMERA, FRAG(UNIFORM("Surface", "uint flags; vec4 tint;") ";", "tint * flags")}},
    {"other_set",
     "",
     NULL,
     {CAMERA, FRAG("layout(set = 1) " UNIFORM("Surface", "uint flags;") ";", "flags")}},
    {"unused_declaration", "", NULL, {CAMERA, FRAG(UNIFORM("Surface", "uint flags;") ";", "1")}},
    {"block_and_texture",
     COLLISION,
     "sampler2D noise",
     {CAMERA, FRAG(AT_0 "uniform sampler2D noise;", "texture(noise, vec2(0))")}},
    {"textures_of_two_shapes",
     COLLISION,
     NULL,
     {FRAG(AT_0 "uniform sampler2D albedo;" AT_0 "uniform samplerCube sky;",
           "texture(albedo, vec2(0)) + texture(sky, vec3(1))")}},
    {"three_users_are_one_finding",
     COLLISION,
     NULL,
     {COMP(BUFFER("A", "float a;") ";" BUFFER("B", "uint b;") ";" BUFFER("C", "double c;") ";",
           "a = b; c = 1;")}},

    {"image_and_sampler",
     "",
     NULL,
     {FRAG(AT_0 "uniform texture2D image;" AT_0 "uniform sampler filtering;",
           "texture(sampler2D(image, filtering), vec2(0))")}},
    {"bindless_textures",
     "",
     NULL,
     {FRAG(AT_0 "uniform sampler2D maps[];" AT_0 "uniform samplerCube cubes[];",
           "texture(maps[0], vec2(0)) + texture(cubes[1], vec3(1))")}},
    {"bindless_buffers",
     "",
     NULL,
     {COMP(BUFFER("A", "float a;") "as[];" BUFFER("B", "uint b;") "bs[];", "as[0].a = bs[1].b;")}},
    {"views_of_one_buffer",
     "",
     NULL,
     {COMP(BUFFER("Words", "uint words[];") ";" BUFFER("Vectors", "vec4 vectors[];") ";",
           "words[0] = uint(vectors[1].x);")}},
    {"views_with_kindred_names",
     "",
     NULL,
     {COMP(BUFFER("A", "uint data_a[];") ";" BUFFER("Quads", "vec4 data_quads[];") ";",
           "data_a[0] = uint(data_quads[1].x);")}},
    {"views_named_by_width",
     "",
     NULL,
     {COMP(BUFFER("Heap", "uint u32[];") ";" BUFFER("Other", "float f32[];") ";", "u32[0] = uint(f32[1]);")}},
    {"unrelated_arrays",
     COLLISION,
     "`Weights`",
     {COMP(BUFFER("Counts", "uint counts[];") ";" BUFFER("Weights", "float weights[];") ";",
           "counts[0] = uint(weights[1]);")}},
    {"prefix", "", NULL, {CAMERA, FRAG(UNIFORM("Head", "mat4 view;") ";", "view[0]")}},
    {"renamed_members", "", NULL, {CAMERA, FRAG(UNIFORM("Frame", "mat4 m; vec4 v;") ";", "m * v")}},
    {"explicit_offset",
     "",
     NULL,
     {CAMERA, FRAG(UNIFORM("Camera", "layout(offset = 64) vec4 eye;") ";", "eye")}},
    {"padding", "", NULL, {CAMERA, FRAG(UNIFORM("Camera", "uvec4 pad[4]; vec4 eye;") ";", "eye")}},
    {"matrix_as_columns",
     "",
     NULL,
     {CAMERA, FRAG(UNIFORM("Camera", "vec4 view[4]; vec4 eye;") ";", "view[1]")}},

    {"reordered", DRIFT, "at byte 64", {CAMERA, FRAG(UNIFORM("Camera", "vec4 eye; mat4 view;") ";", "eye")}},
    {"reordered_of_one_type",
     DRIFT,
     NULL,
     {VERT_READS(UNIFORM("Time", "float now; float step;") ";", "now"),
      FRAG(UNIFORM("Time", "float step; float now;") ";", "now")}},
    {"retyped",
     DRIFT,
     "`eye` as ivec4",
     {CAMERA, FRAG(UNIFORM("Camera", "mat4 view; ivec4 eye;") ";", "eye")}},
    {"member_inserted",
     DRIFT,
     NULL,
     {CAMERA, FRAG(UNIFORM("Camera", "mat4 view; vec4 fog; vec4 eye;") ";", "eye")}},
    {"transposed",
     DRIFT,
     "RowMajor",
     {CAMERA, FRAG(UNIFORM("Camera", "layout(row_major) mat4 view; vec4 eye;") ";", "view * eye")}},
    {"nested_stride",
     DRIFT,
     "`lights[1].at`",
     {VERT_READS("struct Light { vec4 at; };" BUFFER("Lights", "Light lights[];") ";", "lights[1].at"),
      FRAG("struct Light { vec4 at; vec4 tint; };" BUFFER("Lights", "Light lights[];") ";", "lights[1].at")}},
    {"drift_in_unused_members",
     "",
     NULL,
     {VERT_READS(UNIFORM("Frame", "vec4 eye; float a;") ";", "eye"),
      FRAG(UNIFORM("Frame", "vec4 eye; int a;") ";", "eye")}},

    {"push_types_clash",
     "push-constant-clash",
     "start the fragment stage's block at offset 64",
     {MODEL, FRAG(PUSH("Paint", "uint slot;"), "slot")}},
    {"push_split", "", NULL, {MODEL, FRAG(PUSH("Paint", "layout(offset = 64) uint slot;"), "slot")}},
    {"push_shared", "", NULL, {MODEL, FRAG(PUSH("Model", "mat4 model; uint slot;"), "model[slot]")}},
    {"push_skipped", "", NULL, {MODEL, FRAG(PUSH("Paint", "uint others[16]; uint slot;"), "slot")}},
    {"push_reordered",
     DRIFT,
     "the push constant block",
     {VERT_READS(PUSH("Draw", "float scale; float fade;"), "scale"),
      FRAG(PUSH("Draw", "float fade; float scale;"), "fade")}},
    {"push_namesakes_apart",
     "",
     NULL,
     {VERT_READS(PUSH("Draw", "uint index;"), "index"),
      FRAG(PUSH("Draw", "layout(offset = 4) uint index;"), "index")}},
};

static void check_case(const Match *match, const SourceCase *row) {
    StageList list = compile_sources(match, row->sources, DEBUG_NAMES, NULL);
    check_resource_conflicts(match, list.stages, list.count);
    expect_outcome(match->findings, row->expected, row->says);
}

static void run_case(const void *row) {
    check_case(test_match(PROGRAM_GRAPHICS), row);
}

TEST_TABLE(conflicts, cases, run_case)

TEST(conflicts, sharing_is_reported_on_request) {
    SourceCase row = {
        .expected = "",
        .sources = {COMP(BUFFER("Words", "uint words[];") ";" BUFFER("Floats", "float floats[];") ";",
                         "floats[0] = words[1];")}};
    Match *match = test_match(PROGRAM_COMPUTE);
    check_case(match, &row);
    row.expected = match->findings->policy.enabled = "binding-shared";
    check_case(match, &row);
}
