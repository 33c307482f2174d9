// Buffer ranges and push constants against the bytes that a shader reads.
#include "tests/conformance/cases/scene.h"

#define SCENE_BLOCK "layout(binding = 0) uniform Scene { float weights[3]; mat3 basis; float gamma; } scene;"
#define LIT                                                                                                  \
    GLSL_FOR(frag, 1.3, lines,                                                                               \
             SCENE_BLOCK "\nlayout(location = 0) out vec4 color;\n"                                          \
                         "void main() { color = vec4(scene.basis[1] * scene.weights[2], scene.gamma); }")
#define COUNTS                                                                                               \
    SHADES("layout(binding = 0) buffer Counts { uint total; uint bins[]; };", "atomicAdd(bins[3], 1);")
#define UNIFORM_LAYOUT(vk) SET_LAYOUT(vk, FRAGMENT_BINDING(0, UNIFORM_BUFFER, 1))
#define STORAGE_LAYOUT(vk) SET_LAYOUT(vk, FRAGMENT_BINDING(0, STORAGE_BUFFER, 1))

static void draw_with_range(Scene scene, VkDescriptorType type, VkDeviceSize range, const void *pushed) {
    VkBuffer buffer = make_buffer(scene.vk, range);
    NAME(scene.vk, BUFFER, buffer, "frame data");
    write_descriptor(scene.vk, scene.set, (Write){type, .buffer = buffer});
    draw_scene(&scene, pushed);
}

#define UNIFORM VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER

CASE(draw_buffers, a_c_struct_with_robust_access, "robustBufferAccess") {
    Scene scene = pipeline_scene(vk, LIT, UNIFORM_LAYOUT(vk), 0);
    draw_with_range(scene, UNIFORM, 100, NULL);
    EXPECT_MESSAGES(vk, "");
    draw_with_range(scene, UNIFORM, 52, NULL);
    EXPECT_MESSAGES(vk, "buffer-range-short");
    EXPECT_WORDS(vk, "`scene.gamma` lies outside the range that is bound to set 0, binding 0",
                 "| " SCENE_BLOCK, "buffer \"frame data\", range 52", "mat3 basis", "partly outside",
                 "52 bytes is this block packed as a C struct; under std140 it takes 100");
}

CASE(draw_buffers, with_pipelines, NOT_ROBUST) {
    Scene uniform = pipeline_scene(vk, LIT, UNIFORM_LAYOUT(vk), 0),
          storage = pipeline_scene(vk, COUNTS, STORAGE_LAYOUT(vk), 0);
    draw_with_range(uniform, UNIFORM, 100, NULL);
    draw_with_range(storage, STORAGE, 20, NULL);
    EXPECT_MESSAGES(vk, "");
    draw_with_range(uniform, UNIFORM, 96, NULL);
    EXPECT_MESSAGES(vk, "buffer-access-outside-range:06935");
    draw_with_range(storage, STORAGE, 16, NULL);
    EXPECT_MESSAGES(vk, "buffer-access-outside-range:06936");
    EXPECT_WORDS(vk, "`bins`", "at least 20 bytes");
}

CASE(draw_buffers, with_shader_objects, "shaderObject " NOT_ROBUST) {
    Scene uniform = object_scene(vk, LIT, UNIFORM_LAYOUT(vk), 0),
          storage = object_scene(vk, COUNTS, STORAGE_LAYOUT(vk), 0);
    draw_with_range(uniform, UNIFORM, 100, NULL);
    draw_with_range(storage, STORAGE, 20, NULL);
    EXPECT_MESSAGES(vk, "");
    draw_with_range(uniform, UNIFORM, 96, NULL);
    EXPECT_MESSAGES(vk, "buffer-access-outside-range:08612");
    draw_with_range(storage, STORAGE, 16, NULL);
    EXPECT_MESSAGES(vk, "buffer-access-outside-range:08613");
}

CASE(draw_buffers, a_robust_pipeline, "pipelineRobustness " NOT_ROBUST) {
    Scene scene = pipeline_scene(vk, LIT, UNIFORM_LAYOUT(vk), 0);
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, LIT);
    graphics->info.layout = scene.layout;
    VkPipelineRobustnessCreateInfo robustness = {
        VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO,
        .uniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS};
    chain(&graphics->info, &robustness);
    scene.pipeline = create_graphics(vk, graphics);
    draw_with_range(scene, UNIFORM, 96, NULL);
    EXPECT_MESSAGES(vk, "buffer-range-short");
    chain(&graphics->stages[1], &(VkPipelineRobustnessCreateInfo){
                                    VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO,
                                    .uniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED});
    scene.pipeline = create_graphics(vk, graphics);
    draw_with_range(scene, UNIFORM, 96, NULL);
    EXPECT_MESSAGES(vk, "buffer-access-outside-range");
}

CASE(draw_buffers, only_what_is_read_counts, NOT_ROBUST) {
    draw_with_range(pipeline_scene(vk, SHOWS(SCENE_BLOCK, "scene.weights[1]"), UNIFORM_LAYOUT(vk), 0),
                    UNIFORM, 20, NULL);
    Shader skinned =
        SHOWS("layout(binding = 0) uniform Skin { mat4 bones[64]; };", "bones[int(gl_FragCoord.x)][3]");
    draw_with_range(pipeline_scene(vk, skinned, UNIFORM_LAYOUT(vk), 0), UNIFORM, 128, NULL);
    Shader lights = SHADES("layout(binding = 0) readonly buffer Lights { uint count; vec4 lights[]; };",
                           "for (uint i = 0; i < count; i++) color += lights[i];");
    draw_with_range(pipeline_scene(vk, lights, STORAGE_LAYOUT(vk), 0), STORAGE, 4, NULL);
    Shader rows = SHOWS("layout(binding = 0, row_major) uniform Rows { mat4 m; };", "m[3][0]");
    draw_with_range(pipeline_scene(vk, rows, UNIFORM_LAYOUT(vk), 0), UNIFORM, 16, NULL);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_buffers, an_access_that_may_not_run_is_a_warning, NOT_ROBUST) {
    Shader sometimes = SHADES(SCENE_BLOCK, "if (gl_FragCoord.x > 4) color.x = scene.gamma;");
    draw_with_range(pipeline_scene(vk, sometimes, UNIFORM_LAYOUT(vk), 0), UNIFORM, 96, NULL);
    EXPECT_MESSAGES(vk, "buffer-range-short");
}

CASE(draw_buffers, a_packed_array_in_a_loop, "") {
    Scene scene = pipeline_scene(vk,
                                 SHADES("layout(binding = 0) uniform Blur { int taps; float weights[8]; };",
                                        "for (int i = 0; i < taps; i++) color += weights[i];"),
                                 UNIFORM_LAYOUT(vk), 0);
    draw_with_range(scene, UNIFORM, 64, NULL);
    EXPECT_MESSAGES(vk, "");
    draw_with_range(scene, UNIFORM, 36, NULL);
    EXPECT_MESSAGES(vk, "buffer-range-short");
    EXPECT_WORDS(vk, "`weights`", "packed as a C struct");
}

CASE(draw_buffers, an_array_in_a_counted_loop, NOT_ROBUST) {
#define LIGHTS "layout(binding = 0) uniform Lights { int count; vec4 lights[4]; };"
    Scene all = pipeline_scene(vk, SHADES(LIGHTS, "for (int i = 0; i < 4; i++) color += lights[i];"),
                               UNIFORM_LAYOUT(vk), 0);
    Scene some =
        pipeline_scene(vk, SHADES(LIGHTS, "for (int i = 0; i < 4; i++) if (i < count) color += lights[i];"),
                       UNIFORM_LAYOUT(vk), 0);
    draw_with_range(all, UNIFORM, 80, NULL);
    draw_with_range(some, UNIFORM, 48, NULL);
    EXPECT_MESSAGES(vk, "");
    draw_with_range(all, UNIFORM, 48, NULL);
    EXPECT_MESSAGES(vk, "buffer-access-outside-range");
}

CASE(draw_buffers, a_pushed_index, NOT_ROBUST) {
    Scene scene = pipeline_scene(vk,
                                 SHOWS("layout(binding = 0) readonly buffer Objects { vec4 tints[]; };"
                                       "layout(push_constant) uniform Draw { int object; } draw;",
                                       "tints[draw.object]"),
                                 STORAGE_LAYOUT(vk), 4);
    draw_with_range(scene, STORAGE, 64, &(int32_t){3});
    EXPECT_MESSAGES(vk, "");
    draw_with_range(scene, STORAGE, 64, &(int32_t){4});
    EXPECT_MESSAGES(vk, "buffer-access-outside-range");
    EXPECT_WORDS(vk, "`tints`", "`draw.object`");
    draw_with_range(scene, STORAGE, 64, &(int32_t){-1});
    EXPECT_MESSAGES(vk, "buffer-access-outside-range");
}

#define PUSHED "layout(push_constant) uniform Draw { float fade; vec3 tint; uint mode; uint unused; } draw;"
#define READS_PUSHED SHOWS(PUSHED, "draw.tint * draw.fade, draw.mode")

static const uint32_t zeros[16];

static void push(const Scene *scene, VkCommandBuffer commands, uint32_t offset, uint32_t size) {
    vkCmdPushConstants(commands, scene->layout, VK_SHADER_STAGE_FRAGMENT_BIT, offset, size, zeros);
}

CASE(draw_pushes, never_pushed, "-maintenance4") {
    Scene scene =
        pipeline_scene(vk,
                       GLSL_FOR(frag, 1.1, names,
                                PUSHED "layout(location = 0) out vec4 color;"
                                       "void main() { color = vec4(draw.tint * draw.fade, draw.mode); }"),
                       VK_NULL_HANDLE, 36);
    VkCommandBuffer commands = draw_scene(&scene, NULL);
    EXPECT_MESSAGES(vk, "push-constant-not-set:vkCmdDraw-maintenance4-08602");
    EXPECT_WORDS(vk, "`draw.fade`, `draw.tint` and `draw.mode`", "nothing was pushed");
    push(&scene, commands, 0, 4);
    push(&scene, commands, 16, 8);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "push-constant-not-set");
    EXPECT_WORDS(vk, "reads `draw.tint` and `draw.mode`", "in part", "push bytes 24 to 31");
    // Neither the padding nor the unused member is needed.
    push(&scene, commands, 24, 8);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_pushes, a_c_struct_with_maintenance4, "maintenance4 shaderObject") {
    Scene scene = object_scene(vk, READS_PUSHED, VK_NULL_HANDLE, 36);
    VkCommandBuffer commands = begin_scene(&scene);
    push(&scene, commands, 0, 24);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "push-constant-undefined:08601");
    EXPECT_WORDS(vk, "24 bytes is this block packed as a C struct");
    EXPECT_DRAW(&scene, zeros, "");
}

CASE(draw_pushes, a_member_behind_a_pushed_flag, "") {
    Scene scene =
        pipeline_scene(vk, SHADES(PUSHED, "if (draw.mode != 0) color.xyz = draw.tint;"), VK_NULL_HANDLE, 36);
    VkCommandBuffer commands = begin_scene(&scene);
    push(&scene, commands, 28, 4);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
    vkCmdPushConstants(commands, scene.layout, VK_SHADER_STAGE_FRAGMENT_BIT, 28, 4, &(uint32_t){1});
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "push-constant-undefined");
}

CASE(draw_pushes, with_another_layout, "") {
    Scene scene = pipeline_scene(vk, READS_PUSHED, VK_NULL_HANDLE, 36);
    Scene other = {.layout = PUSH_LAYOUT(vk, PUSH_RANGE(FRAGMENT_BIT, 0, 64))};
    Scene alike = {.layout = PUSH_LAYOUT(vk, PUSH_RANGE(FRAGMENT_BIT, 0, 36))};
    VkCommandBuffer commands = begin_scene(&scene);
    push(&other, commands, 0, 36);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "push-layout-incompatible:08601");
    push(&alike, commands, 0, 36);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
    KHRONOS_DIFFERS("08601 is about the values that are used, and each bind point has its own");
    push(&other, commands, 48, 16);
    vkCmdPushConstants(commands, PUSH_LAYOUT(vk, PUSH_RANGE(COMPUTE_BIT, 0, 16)), VK_SHADER_STAGE_COMPUTE_BIT,
                       0, 16, zeros);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_pushes, against_the_ranges, "maintenance6") {
    const VkShaderStageFlags vertex = VK_SHADER_STAGE_VERTEX_BIT, fragment = VK_SHADER_STAGE_FRAGMENT_BIT;
    VkPipelineLayout layout =
        PUSH_LAYOUT(vk, PUSH_RANGE(VERTEX_BIT, 0, 32), PUSH_RANGE(FRAGMENT_BIT, 16, 32));
    VkCommandBuffer commands = begin_commands(vk);
    vkCmdPushConstants(commands, layout, vertex, 0, 16, zeros);
    vkCmdPushConstants(commands, layout, vertex | fragment, 16, 16, zeros);
    vkCmdPushConstants(commands, layout, fragment, 32, 16, zeros);
    EXPECT_MESSAGES(vk, "");
    vkCmdPushConstants(commands, layout, fragment, 32, 20, zeros);
    EXPECT_MESSAGES(vk, "push-outside-ranges:vkCmdPushConstants-offset-01795");
    vkCmdPushConstants(commands, layout, vertex, 0, 32, zeros);
    EXPECT_MESSAGES(vk, "push-stages-incomplete:vkCmdPushConstants-offset-01796");
    EXPECT_WORDS(vk, "bytes 0 to 31", "for fragment too");
    VkPushConstantsInfo info = {
        VK_STRUCTURE_TYPE_PUSH_CONSTANTS_INFO, NULL, layout, vertex | fragment, 0, 16, zeros};
    DEVICE_FUNCTION(vk, vkCmdPushConstants2KHR)(commands, &info);
    EXPECT_MESSAGES(vk, "push-outside-ranges:VkPushConstantsInfo-offset-01795");
}
