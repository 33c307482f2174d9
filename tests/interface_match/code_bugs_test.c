// The bugs inside shaders that take a pipeline to decide, in unoptimized and optimized code.
#include "interface_match/layout/layout.h"
#include "tests/interface_match/fixture.h"

#define EXTENSIONS                                                                                           \
    "#extension GL_EXT_nonuniform_qualifier : require\n#extension GL_KHR_shader_subgroup_arithmetic : "      \
    "require\n"                                                                                              \
    "#extension GL_EXT_buffer_reference : require\n#extension GL_EXT_scalar_block_layout : require\n"        \
    "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"

typedef struct Source {
    const char *stage, *text; // with "hlsl." before the stage, the text is HLSL
} Source;

typedef struct Row {
    const char *name, *expected;
    const char *mention; // in the message of the unoptimized form; may be NULL
    Source sources[3];
    uint32_t values[2];         // of the constant ids 0 and 1; the defaults if both are 0
    uint32_t subgroup_sizes[2]; // the device's least and most, with the most as its usual one
    uint32_t required_subgroup_size;
    VulkanVersion vulkan;
} Row;

#define CLEAN "", NULL
#define OUTSIDE "index-out-of-bounds"
#define RACE "shared-memory-race"
#define UNSTORED "input-part-never-written"
#define DRIFT "address-block-drift"

#define COMPUTE(declarations, body)                                                                          \
    {                                                                                                        \
        {                                                                                                    \
            "comp", EXTENSIONS "layout(local_size_x = 256, local_size_x_id = 1) in; layout(constant_id = "   \
                               "0) const uint N = 32;"                                                       \
                               "layout(binding = 0) buffer D { float data[]; }; layout(binding = 1) "        \
                               "uniform sampler2D maps[];"                                                   \
                               "layout(push_constant) uniform P { uint n; };" declarations                   \
                               "void main() { uint id = gl_LocalInvocationIndex;" body "}"                   \
        }                                                                                                    \
    }
#define TOTALS(length)                                                                                       \
    COMPUTE("shared float totals[" length "];",                                                              \
            "float x = subgroupAdd(data[id]); if (subgroupElect()) totals[gl_SubgroupID] = x; barrier(); "   \
            "data[id] = totals[0];")
#define SAMPLE(index) "data[id] += textureLod(maps[" index "], vec2(0), 0).x;"

#define VERTEX(declarations, body)                                                                           \
    { "vert", EXTENSIONS declarations "void main() { gl_Position = vec4(1);" body "}" }
#define FRAGMENT(declarations, body)                                                                         \
    { "frag", EXTENSIONS "layout(location = 0) out vec4 color;" declarations "void main() {" body "}" }
#define STORES_XY VERTEX("layout(location = 0) out vec4 v;", "v.xy = vec2(gl_VertexIndex);")
#define READS(functions, body) FRAGMENT("layout(location = 0) in vec4 v;" functions, body)

#define SCENE(members) "layout(buffer_reference, scalar) readonly buffer Scene {" members "};"
#define PUSHED "layout(push_constant) uniform P { Scene scene; };"
#define USES_SCENE                                                                                           \
    VERTEX(SCENE("mat4 view; float time; vec4 fog;") PUSHED,                                                 \
           "gl_Position = scene.view * scene.fog * scene.time;")

static const Row rows[] = {
    {"shrunk_array",
     OUTSIDE,
     "2 elements once it is specialized",
     COMPUTE("shared float s[N];", "data[id] = s[3];"),
     {2, 256}},
    {"shrunk_array_behind_a_guard",
     CLEAN,
     COMPUTE("shared float s[N];", "if (N > 3) data[id] = s[3];"),
     {2, 256}},
    {"shrunk_array_behind_a_return",
     CLEAN,
     COMPUTE("shared float s[N];", "if (N < 4) return; data[id] = s[3];"),
     {2, 256}},
    {"shrunk_array_behind_a_push_constant",
     CLEAN,
     COMPUTE("shared float s[N];", "if (n > 3) data[id] = s[3];"),
     {2, 256}},
    {"grown_array", CLEAN, COMPUTE("shared float s[N];", "data[id] = s[id];"), {256, 256}},
    {"grown_workgroup",
     OUTSIDE,
     "invocation 511",
     COMPUTE("shared float s[256];", "data[id] = s[id];"),
     {32, 512}},
    {"open_array", OUTSIDE, "the layout gives 4 descriptors", COMPUTE("", SAMPLE("n") SAMPLE("4"))},
    {"open_array_in_a_loop",
     OUTSIDE,
     "index 5",
     COMPUTE("", "for (uint i = 1; i < N; i += 2)" SAMPLE("i")),
     {6, 256}},
    {"open_array_by_an_id", OUTSIDE, "`maps`", COMPUTE("", SAMPLE("nonuniformEXT(id / 32)"))},
    {"open_array_that_fits", CLEAN,
     COMPUTE("", SAMPLE("n") SAMPLE("3") "for (uint i = 0; i < n; i++)" SAMPLE("i"))},

    {"small_subgroups", OUTSIDE, "with subgroups of 16", TOTALS("8"), .subgroup_sizes = {16, 16}},
    {"large_subgroups", CLEAN, TOTALS("8"), .subgroup_sizes = {32, 64}},
    {"subgroups_that_may_be_small", OUTSIDE, "with subgroups of 8", TOTALS("8"), .subgroup_sizes = {8, 32}},
    {"subgroups_that_stay_large_before_spirv_1_6", CLEAN, TOTALS("8"), .subgroup_sizes = {8, 32},
     .vulkan = VULKAN_1_2},
    {"required_subgroup_size", CLEAN, TOTALS("8"), .subgroup_sizes = {8, 32}, .required_subgroup_size = 32},
    {"specialized_subgroup_size", CLEAN, TOTALS("256 / N"), {8, 256}, .subgroup_sizes = {8, 8}},
    {"slot_for_each_lane", OUTSIDE, "with subgroups of 64",
     COMPUTE("shared float s[32];", "data[id] = s[gl_SubgroupInvocationID];"), .subgroup_sizes = {32, 64}},
    {"loop_over_subgroups", OUTSIDE, "with subgroups of 16",
     COMPUTE("shared float s[8];", "for (uint w = 0; w < gl_NumSubgroups; w++) data[id] += s[w];"),
     .subgroup_sizes = {16, 16}},
    {"path_for_one_subgroup_size", CLEAN,
     COMPUTE("shared float s[8];", "if (gl_SubgroupSize >= 32) data[id] = s[gl_SubgroupID];"),
     .subgroup_sizes = {8, 32}},

    {"race_that_specialization_turns_on",
     RACE,
     "`s`",
     COMPUTE("shared float s[256];", "s[id] = data[id]; if (N == 32) barrier(); data[id] = s[255 - id];"),
     {16, 256}},
    {"race_that_specialization_turns_off",
     CLEAN,
     COMPUTE("shared float s[256];", "s[id] = data[id]; if (N != 32) barrier(); data[id] = s[255 - id];"),
     {16, 256}},
    {"race_beyond_a_small_subgroup", RACE, "with subgroups of 8",
     COMPUTE("shared float s[256];", "s[id] = data[id]; subgroupBarrier(); data[id] = s[id ^ 16];"),
     .subgroup_sizes = {8, 32}},
    {"no_race_within_a_large_subgroup", CLEAN,
     COMPUTE("shared float s[256];", "s[id] = data[id]; subgroupBarrier(); data[id] = s[id ^ 16];"),
     .subgroup_sizes = {32, 64}},
    {"read_that_specialization_turns_on",
     "uninitialized-read",
     "`bias`",
     COMPUTE("", "float bias; if (N == 1) data[id] += bias;"),
     {1, 256}},
    {"read_that_specialization_turns_off",
     CLEAN,
     COMPUTE("", "float bias; if (N == 32) data[id] += bias;"),
     {1, 256}},

    {"component", UNSTORED, "component z", {STORES_XY, READS("", "color = vec4(v.xyz, 1);")}},
    {"component_of_a_whole_vector", UNSTORED, "`v`", {STORES_XY, READS("", "color = v * 2;")}},
    {"component_in_a_callee",
     UNSTORED,
     "component w",
     {STORES_XY, READS("vec2 project(vec4 p) { return p.xy / p.w; }", "color = vec4(project(v), 0, 1);")}},
    {"component_in_a_branch",
     UNSTORED,
     "component z",
     {STORES_XY, READS("", "if (v.z < 0) discard; color = vec4(1);")}},
    {"component_of_a_local",
     UNSTORED,
     "component z",
     {VERTEX("layout(location = 0) out vec4 v;", "vec4 t; t.xy = vec2(gl_VertexIndex); v = t;"),
      READS("", "color = vec4(v.z);")}},
    {"element",
     UNSTORED,
     "location 2",
     {VERTEX("layout(location = 0) out vec2 taps[3];", "taps[0] = vec2(0); taps[1] = vec2(1);"),
      FRAGMENT("layout(location = 0) in vec2 taps[3];", "color = vec4(taps[0], taps[2]);")}},
    {"column",
     UNSTORED,
     "location 2",
     {VERTEX("layout(location = 0) out mat3 tbn;", "tbn[0] = vec3(0); tbn[1] = vec3(1);"),
      FRAGMENT("layout(location = 0) in mat3 tbn;", "color = vec4(tbn * gl_FragCoord.xyz, 1);")}},
    {"component_of_a_member",
     UNSTORED,
     "component y of location 1",
     {VERTEX("layout(location = 0) out B { vec3 n; vec2 uv; } b;", "b.n = vec3(1); b.uv.x = 1;"),
      FRAGMENT("layout(location = 0) in B { vec3 n; vec2 uv; } b;", "color = vec4(b.n, b.uv.y);")}},
    {"component_for_a_geometry_shader",
     UNSTORED,
     "component z",
     {STORES_XY,
      {"geom", "layout(triangles) in; layout(points, max_vertices = 3) out; layout(location = 0) in vec4 v[];"
               "void main() { for (int i = 0; i < 3; i++) { gl_Position = vec4(v[i].xyz, 1); gl_PointSize = "
               "1; EmitVertex(); } }"}}},
    {"component_from_a_mesh",
     UNSTORED,
     "component z",
     {{"mesh", "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 3) in; layout(triangles, "
               "max_vertices = 3, max_primitives = 1) out; layout(location = 0) out vec4 v[];"
               "void main() { uint i = gl_LocalInvocationIndex; SetMeshOutputsEXT(3, 1); "
               "gl_MeshVerticesEXT[i].gl_Position = vec4(i); v[i].xy = vec2(i); "
               "gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2); }"},
      READS("", "color = v;")}},
    {"element_that_a_loop_stops_short_of",
     UNSTORED,
     "location 2",
     {VERTEX("layout(location = 0) out vec2 taps[3];", "for (int i = 0; i < 2; i++) taps[i] = vec2(i);"),
      FRAGMENT("layout(location = 0) in vec2 taps[3];", "color = vec4(taps[0], taps[2]);")}},
    {"element_that_a_loop_reads",
     UNSTORED,
     "location 2",
     {VERTEX("layout(location = 0) out vec2 taps[3];", "taps[0] = vec2(0); taps[1] = vec2(1);"),
      FRAGMENT("layout(location = 0) in vec2 taps[3];",
               "color = vec4(0); for (int i = 0; i < 3; i++) color.xy += taps[i];")}},
    {"component_in_the_first_arm",
     UNSTORED,
     "component z",
     {STORES_XY, READS("", "float k; if (v.x > 0) k = v.z; else k = 0; color = vec4(k);")}},
    {"component_replaced_in_one_arm",
     UNSTORED,
     "component z",
     {STORES_XY, READS("", "float k = v.z; if (v.x > 0) k = 1; color = vec4(k);")}},
    {"component_in_a_sum",
     UNSTORED,
     "component w",
     {STORES_XY, READS("", "float sum = 0; for (int i = 0; i < v.x; i++) sum += v.w; color = vec4(sum);")}},
    {"component_that_projects",
     UNSTORED,
     "component z",
     {STORES_XY, READS("layout(binding = 1) uniform sampler2D map;", "color = textureProj(map, v.xyz);")}},
    {"components_replaced_in_each_arm",
     CLEAN,
     {STORES_XY, READS("", "vec4 t = v; if (v.x > 0) t.zw = v.xy; else t.zw = v.yx; color = t;")}},
    {"components_replaced_by_a_loop",
     CLEAN,
     {STORES_XY, READS("", "vec4 t = v; for (int i = 0; i < 2; i++) t.zw = v.xy * i; for (int i = 2; i < 4; "
                           "i++) t[i] = 0; color = t;")}},
    {"component_behind_a_specialized_return",
     CLEAN,
     {STORES_XY, READS("layout(constant_id = 0) const int FOG = 0;",
                       "color = v.xyxy; if (FOG == 0) return; color *= v.z;")}},
    {"component_behind_a_specialized_argument",
     CLEAN,
     {STORES_XY, READS("layout(constant_id = 0) const int FOG = 0; float fog(bool is_on) { return is_on && "
                       "v.x > 0 ? v.z : 1; }",
                       "color = v.xyxy * fog(FOG > 0);")}},
    {"hlsl_component",
     UNSTORED,
     "component z",
     {{"hlsl.vert", "struct V { float4 pos : SV_Position; float3 uv : TEXCOORD0; }; V main(uint i : "
                    "SV_VertexID) { V o; o.pos = i; o.uv.xy = i; return o; }"},
      {"hlsl.frag", "struct V { float4 pos : SV_Position; float3 uv : TEXCOORD0; }; float4 main(V v) : "
                    "SV_Target { return float4(v.uv, 1); }"}}},
    {"hlsl_component_unused",
     CLEAN,
     {{"hlsl.vert", "struct V { float4 pos : SV_Position; float3 uv : TEXCOORD0; }; V main(uint i : "
                    "SV_VertexID) { V o; o.pos = i; o.uv.xy = i; return o; }"},
      {"hlsl.frag", "struct V { float4 pos : SV_Position; float3 uv : TEXCOORD0; }; float4 main(V v) : "
                    "SV_Target { return v.uv.xyxy; }"}}},
    {"components_unused_after_arithmetic",
     CLEAN,
     {STORES_XY, READS("", "vec4 t = abs(v) * 0.5 + 0.5; color = t.xyxy;")}},
    {"components_unused_by_a_callee",
     CLEAN,
     {STORES_XY, READS("vec4 get() { return v; } float sum(vec4 p) { return p.x + p.y; }",
                       "color = vec4(sum(get()));")}},
    {"components_replaced", CLEAN, {STORES_XY, READS("", "vec4 t = v; t.zw = vec2(0, 1); color = t;")}},
    {"components_replaced_in_the_output", CLEAN, {STORES_XY, READS("", "color = v; color.zw = vec2(0, 1);")}},
    {"components_stored_one_by_one",
     CLEAN,
     {VERTEX("layout(location = 0) out vec4 v; void rest() { v.zw = vec2(1); }", "v.x = 0; v.y = 1; rest();"),
      READS("", "color = v;")}},
    {"elements_stored_by_a_loop",
     CLEAN,
     {VERTEX("layout(location = 0) out vec2 taps[3];", "for (int i = 0; i < 3; i++) taps[i] = vec2(i);"),
      FRAGMENT("layout(location = 0) in vec2 taps[3];", "color = vec4(taps[0], taps[2]);")}},
    {"elements_beyond_a_loop",
     CLEAN,
     {VERTEX("layout(location = 0) out vec2 taps[3];", "taps[0] = vec2(0); taps[1] = vec2(1);"),
      FRAGMENT("layout(location = 0) in vec2 taps[3];",
               "color = vec4(0); for (int i = 0; i < 2; i++) color.xy += taps[i];")}},
    {"component_that_specialization_turns_off",
     CLEAN,
     {STORES_XY,
      READS("layout(constant_id = 0) const bool FOG = false;", "color = v.xyxy; if (FOG) color *= v.z;")}},

    {"members_in_another_order",
     DRIFT,
     "`Scene` behind the pushed address `scene`",
     {USES_SCENE, FRAGMENT(SCENE("mat4 view; vec4 fog; float time;") PUSHED, "color = scene.fog;")}},
    {"member_of_another_type",
     DRIFT,
     "`time`",
     {USES_SCENE, FRAGMENT(SCENE("mat4 view; uint time; vec4 fog;") PUSHED, "color = vec4(scene.time);")}},
    {"address_in_a_variable_and_a_call",
     DRIFT,
     "`fog`",
     {USES_SCENE, FRAGMENT(SCENE("mat4 view; vec4 fog;") PUSHED "vec4 fog_of(Scene s) { return s.fog; }",
                           "Scene copy = scene; color = fog_of(copy);")}},
    {"address_as_a_number",
     DRIFT,
     "`fog`",
     {VERTEX(SCENE("float time; vec4 fog;") "layout(push_constant) uniform P { uint n; uint64_t at; };",
             "gl_Position = Scene(at).fog;"),
      FRAGMENT(SCENE("vec4 fog; float time;") "layout(push_constant) uniform P { uint n; uint64_t at; };",
               "color = Scene(at).fog;")}},
    {"elements_of_another_size",
     DRIFT,
     "`Scene`",
     {VERTEX("struct Item { vec4 tint; vec4 at; };" SCENE("Item items[];") PUSHED,
             "gl_Position = scene.items[gl_InstanceIndex].at;"),
      FRAGMENT("struct Item { vec4 at; vec4 tint; };" SCENE("Item items[];") PUSHED,
               "color = scene.items[1].tint;")}},
    {"stepped_reference",
     DRIFT,
     "`fog`",
     {USES_SCENE,
      {"frag", "#extension GL_EXT_buffer_reference2 : require\n" EXTENSIONS
               "layout(location = 0) out vec4 color;" SCENE("mat4 view; vec4 fog; float time;") PUSHED
       "void main() { color = scene[int(gl_FragCoord.x)].fog; }"}}},
    {"same_struct",
     CLEAN,
     {USES_SCENE, FRAGMENT(SCENE("mat4 view; float time; vec4 fog;") PUSHED, "color = scene.fog;")}},
    {"start_of_the_struct",
     CLEAN,
     {USES_SCENE, FRAGMENT(SCENE("mat4 view; float time;") PUSHED, "color = vec4(scene.time);")}},
    {"two_addresses",
     CLEAN,
     {USES_SCENE,
      FRAGMENT(SCENE("vec4 fog;") "layout(push_constant) uniform P { layout(offset = 8) Scene other; };",
               "color = other.fog;")}},
    {"address_with_an_offset",
     CLEAN,
     {VERTEX(SCENE("uvec4 counts; vec4 fog;") "layout(push_constant) uniform P { uint64_t at; };",
             "gl_Position = Scene(at).fog * Scene(at).counts;"),
      FRAGMENT(SCENE("vec4 fog;") "layout(push_constant) uniform P { uint64_t at; };",
               "color = Scene(at + 16).fog;")}},
};

static const Findings *findings_of(const Row *row, bool is_optimized) {
    static const LayoutBinding bindings[] = {
        {.binding = 0, .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .count = 1, .stages = VK_SHADER_STAGE_ALL},
        {.binding = 1,
         .type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .count = 4,
         .stages = VK_SHADER_STAGE_ALL}};
    static const SetLayout set = {.binding_count = COUNT_OF(bindings), .bindings = bindings}, *const sets[] =
                                                                                                  {&set};
    static const VkPushConstantRange range = {.stageFlags = VK_SHADER_STAGE_ALL, .size = 16};
    static const PipelineLayout layout = {
        .set_count = 1, .sets = sets, .push_range_count = 1, .push_ranges = &range};
    Match *match = test_match(row->sources[1].stage ? PROGRAM_GRAPHICS : PROGRAM_COMPUTE);
    if (row->subgroup_sizes[0]) {
        DeviceProperties *properties = &test_device(match)->properties;
        properties->minSubgroupSize = row->subgroup_sizes[0];
        properties->maxSubgroupSize = properties->subgroupSize = row->subgroup_sizes[1];
    }
    Stage stages[COUNT_OF(row->sources)];
    uint32_t count = 0;
    for (const Source *source = row->sources; source->stage; source++, count++) {
        GlslOptions options = {.vulkan = row->vulkan,
                               .is_optimized = is_optimized,
                               .is_hlsl = strncmp(source->stage, "hlsl.", 5) == 0};
        Code code = compile_glsl(source->stage + (options.is_hlsl ? 5 : 0), source->text, options);
        stages[count] = test_stage(match, code, row->values[0] ? test_spec_values(row->values, 2) : NULL);
        stages[count].required_subgroup_size = row->required_subgroup_size;
        stages[count].requires_subgroup_size = row->required_subgroup_size != 0;
    }
    check_program(match,
                  &(ProgramInfo){.stage_count = count,
                                 .stages = stage_infos(stages, count),
                                 .has_layout = true,
                                 .layout = &layout},
                  NULL);
    return match->findings;
}

static void run_row(const void *data) {
    const Row *row = data;
    const Findings *findings = findings_of(row, false);
    EXPECT_FINDINGS(findings, row->expected);
    if (row->mention && CHECK_EQUAL(findings->list.count, 1))
        CHECK_CONTAINS(findings->list.items[0]->message, row->mention);
    const Findings *optimized = findings_of(row, true);
    EXPECT_FINDINGS(optimized, row->expected);
}

TEST_REGISTRATION {
    EACH (const Row, row, rows, COUNT_OF(rows))
        test_register("code_bugs", row->name, __FILE__, __LINE__, run_row, row);
}
