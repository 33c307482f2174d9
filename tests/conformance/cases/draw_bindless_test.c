// Indexes and addresses that push constants decide, and descriptors that are updated after they are bound.
#include "tests/conformance/cases/scene.h"

#define BINDLESS                                                                                             \
    "runtimeDescriptorArray descriptorBindingPartiallyBound descriptorBindingVariableDescriptorCount"
#define PARTIAL VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT
#define TEXTURES                                                                                             \
    "#extension GL_EXT_nonuniform_qualifier : require\n"                                                     \
    "layout(binding = 0) uniform sampler2D textures[];"                                                      \
    "layout(push_constant) uniform Draw { int index; uint flags; } draw;"                                    \
    "vec4 fetch(int i) { return texture(textures[i], vec2(0)); }"

// Of eight textures the first three are written, and the third is a cube.
static Scene texture_scene(Context *vk, Shader fragment, VkDescriptorBindingFlags flags) {
    Scene scene = pipeline_scene(
        vk, fragment, FLAGGED_LAYOUT(vk, flags, FRAGMENT_BINDING(0, COMBINED_IMAGE_SAMPLER, 8)), 8);
    if (flags & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT)
        scene.set = allocate_set(vk, make_pool(vk, 8), scene.set_layout, &(uint32_t){4});
    for (uint32_t i = 0; i < 3; i++)
        WRITE(vk, scene.set, COMBINED_IMAGE_SAMPLER, .element = i, .sampler = make_sampler(vk),
              .view = i < 2 ? VIEW(vk, R8G8B8A8_UNORM) : VIEW(vk, R8G8B8A8_UNORM, OF_TYPE(CUBE)));
    return scene;
}

#define PUSHING(index, flags) ((int32_t[]){index, flags})

CASE(draw_bindless, a_pushed_index, BINDLESS) {
    Scene scene = texture_scene(vk, SHOWS(TEXTURES, "fetch(draw.index)"), PARTIAL);
    EXPECT_DRAW(&scene, PUSHING(1, 0), "");
    EXPECT_DRAW(&scene, PUSHING(2, 0), "view-type-differs");
    EXPECT_DRAW(&scene, PUSHING(7, 0), "descriptor-not-written:08114");
    EXPECT_WORDS(vk, "element 7 of `textures`", "`draw.index`");
    EXPECT_DRAW(&scene, PUSHING(8, 0), "descriptor-index-past-count:vkCmdDraw-None-10068");
    EXPECT_WORDS(vk, "with 8", "has 8 descriptors");
    EXPECT_DRAW(&scene, PUSHING(-1, 0), "descriptor-index-past-count");
    EXPECT_WORDS(vk, "with -1");
}

CASE(draw_bindless, each_push_is_judged, BINDLESS) {
    Scene scene = texture_scene(vk, SHOWS(TEXTURES, "fetch(draw.index)"), PARTIAL);
    VkCommandBuffer commands = draw_scene(&scene, PUSHING(0, 0));
    vkCmdPushConstants(commands, scene.layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, 4, &(int32_t){5});
    vkCmdDraw(commands, 0, 1, 0, 0);
    EXPECT_MESSAGES(vk, "");
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "descriptor-not-written");
}

CASE(draw_bindless, a_variable_count, BINDLESS) {
    Scene scene = texture_scene(vk, SHOWS(TEXTURES, "fetch(draw.index)"),
                                PARTIAL | VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT);
    EXPECT_DRAW(&scene, PUSHING(1, 0), "");
    EXPECT_DRAW(&scene, PUSHING(4, 0), "descriptor-index-past-count");
    EXPECT_WORDS(vk, "has 4 descriptors", "variable descriptor count");
    WRITE(vk, scene.set, COMBINED_IMAGE_SAMPLER, .element = 4, .sampler = make_sampler(vk),
          .view = VIEW(vk, R8G8B8A8_UNORM));
    EXPECT_MESSAGES(vk, "update-past-binding");
}

// With `silent` pushed nothing is said, and with `faulty` there is an error.
typedef struct Steering {
    const char *name;
    Shader shader;
    int32_t silent[2], faulty[2];
} Steering;

// As `for (int i = 0; i < draw.index; i++) color = fetch(i);` is once it is optimized.
#define COUNTS_WITH_A_PHI                                                                                    \
    ASSEMBLY(                                                                                                \
        frag, 1.0,                                                                                           \
        "OpCapability Shader\nOpCapability SampledImageArrayDynamicIndexing\nOpMemoryModel Logical "         \
        "GLSL450\n"                                                                                          \
        "OpEntryPoint Fragment %main \"main\" %color\nOpExecutionMode %main OriginUpperLeft\nOpDecorate "    \
        "%color Location 0\n"                                                                                \
        "OpDecorate %maps DescriptorSet 0\nOpDecorate %maps Binding 0\nOpDecorate %Draw "                    \
        "Block\nOpMemberDecorate %Draw 0 Offset 0\n"                                                         \
        "%void = OpTypeVoid\n%function = OpTypeFunction %void\n%bool = OpTypeBool\n%int = OpTypeInt 32 "     \
        "1\n%float = OpTypeFloat 32\n"                                                                       \
        "%zero = OpConstant %int 0\n%one = OpConstant %int 1\n%eight = OpConstant %int 8\n%float4 = "        \
        "OpTypeVector %float 4\n"                                                                            \
        "%black = OpConstantNull %float4\n%output = OpTypePointer Output %float4\n%color = OpVariable "      \
        "%output Output %black\n"                                                                            \
        "%image = OpTypeImage %float 2D 0 0 0 1 Unknown\n%map = OpTypeSampledImage %image\n%array = "        \
        "OpTypeArray %map %eight\n"                                                                          \
        "%to_array = OpTypePointer UniformConstant %array\n%to_map = OpTypePointer UniformConstant %map\n"   \
        "%maps = OpVariable %to_array UniformConstant\n%Draw = OpTypeStruct %int\n%to_Draw = OpTypePointer " \
        "PushConstant %Draw\n"                                                                               \
        "%draw = OpVariable %to_Draw PushConstant\n%main = OpFunction %void None %function\n%start = "       \
        "OpLabel\n"                                                                                          \
        "%pushed = OpLoad %Draw %draw\n%count = OpCompositeExtract %int %pushed 0\nOpBranch "                \
        "%header\n%header = OpLabel\n"                                                                       \
        "%i = OpPhi %int %zero %start %next %body\n%goes_on = OpSLessThan %bool %i %count\nOpLoopMerge "     \
        "%end %body None\n"                                                                                  \
        "OpBranchConditional %goes_on %body %end\n%body = OpLabel\n%at = OpAccessChain %to_map %maps "       \
        "%i\n%loaded = OpLoad %map %at\n"                                                                    \
        "%texel = OpImageSampleImplicitLod %float4 %loaded %black\nOpStore %color %texel\n%next = OpIAdd "   \
        "%int %i %one\n"                                                                                     \
        "OpBranch %header\n%end = OpLabel\nOpReturn\nOpFunctionEnd\n")

#define NEVER_FAULTY                                                                                         \
    { 0, -1 }

static void try_steering(Context *vk, const void *data) {
    const Steering *row = data;
    Scene scene = texture_scene(vk, row->shader, PARTIAL);
    EXPECT_DRAW(&scene, row->silent, "");
    if (row->faulty[1] != -1) EXPECT_DRAW(&scene, row->faulty, "descriptor-not-written");
}

static const Steering steerings[] = {
    {"guarded_by_if", SHADES(TEXTURES, "if (draw.index >= 0) color = fetch(draw.index);"), {-1}, {5}},
    {"guarded_by_return",
     SHADES(TEXTURES, "if (draw.index == -1) return; color = fetch(draw.index);"),
     {-1},
     {5}},
    {"guarded_by_a_condition", SHOWS(TEXTURES, "draw.index < 0 ? vec4(0) : fetch(draw.index)"), {-1}, {5}},
    {"guarded_by_two_tests",
     SHADES(TEXTURES, "if ((draw.flags & 2) != 0 && draw.index != -1) color = fetch(draw.index);"),
     {5, 1},
     {5, 3}},
    {"guarded_by_a_switch",
     SHADES(TEXTURES, "switch (draw.flags) { case 1: break; case 2: case 3: color = fetch(draw.index); "
                      "break; default: color = fetch(0); }"),
     {5, 4},
     {5, 3}},
    {"guarded_in_a_function",
     SHOWS(TEXTURES "vec4 pick(int i) { if (i < 0) return vec4(0); return fetch(i); }", "pick(draw.index)"),
     {-1},
     {5}},
    {"after_a_branch_and_a_loop",
     SHADES(TEXTURES, "if (gl_FragCoord.x > 1) color.x = 1; for (int i = 0; i < gl_FragCoord.y; i++) "
                      "color.y++; color += fetch(draw.index);"),
     {1},
     {5}},
    {"through_arithmetic",
     SHADES(TEXTURES, "int base = draw.index * 2; color = fetch(base + int(draw.flags >> 4));"),
     {0, 31},
     {2, 16}},
    {"through_a_bit_field",
     SHOWS(TEXTURES, "fetch(int(bitfieldExtract(draw.flags, 8, 4)))"),
     {0, 0xf1ff},
     {0, 0x500}},
    {"through_a_signed_bit_field",
     SHOWS(TEXTURES, "fetch(bitfieldExtract(draw.index, 4, 4) + 1)"),
     {0xf0},
     {0x40}},
    {"through_a_vector",
     SHADES(TEXTURES, "ivec2 both = ivec2(draw.index, 7) + ivec2(1); color = fetch(both.yx.y);"),
     {0},
     {4}},
    {"guarded_by_a_vector",
     SHADES(TEXTURES, "if (uvec2(draw.index, draw.flags) != uvec2(5, 0)) color = fetch(draw.index);"),
     {5, 0},
     {5, 1}},
    {"returned_by_a_function",
     SHOWS(TEXTURES "int next(int i) { return i + 1; }", "fetch(next(next(draw.index)))"),
     {-1},
     {3}},
    {"in_a_global",
     SHADES(TEXTURES "int material; vec4 shade() { return fetch(material); }",
            "material = draw.index; color = shade();"),
     {1},
     {5}},
    {"in_a_global_that_is_set_later",
     SHADES(TEXTURES "int material = 0; vec4 shade() { return fetch(material); }",
            "color = shade(); material = draw.index;"),
     {5},
     NEVER_FAULTY},
    {"replaced_by_a_default",
     SHADES(TEXTURES, "int i = draw.index; if (i < 0) i = 0; color = fetch(i);"),
     {-1},
     {5}},
    {"chosen_by_if_and_else",
     SHADES(TEXTURES, "int i; if (draw.flags == 0) i = 1; else i = draw.index; color = fetch(i);"),
     {5, 0},
     {5, 1}},
    {"stored_again", SHADES(TEXTURES, "int i = draw.index; i -= 4; color = fetch(i);"), {5}, {9}},
    {"clamped", SHOWS(TEXTURES, "fetch(clamp(draw.index, 0, 6))"), {-7}, {100}},
    {"by_a_constant", SHADES(TEXTURES, "if (draw.flags != 0) color = fetch(5);"), {0, 0}, {0, 1}},
    {"in_the_last_iteration",
     SHADES(TEXTURES, "for (int i = 0; i < draw.index; i++) color += fetch(i);"),
     {2},
     {6}},
    {"in_no_iteration",
     SHADES(TEXTURES, "for (uint i = 0; i < draw.flags; i++) color += fetch(draw.index);"),
     {5, 0},
     {5, 2}},
    {"in_an_optimized_loop", COUNTS_WITH_A_PHI, {2}, {6}},
    {"in_a_loop_with_a_break",
     SHADES(TEXTURES, "for (int i = 0; i < draw.index; i++) { if (i > color.x) break; color += fetch(i); }"),
     {6},
     NEVER_FAULTY},
    {"in_a_loop_with_larger_steps",
     SHADES(TEXTURES, "for (int i = 0; i < draw.index; i += 8) color += fetch(i);"),
     {6},
     NEVER_FAULTY},
    {"kept_from_an_earlier_iteration",
     SHADES(TEXTURES, "int kept; for (int i = 0; i < draw.index; i++) { if (i == 0) kept = i; color += "
                      "fetch(kept); }"),
     {6},
     NEVER_FAULTY},
    {"after_the_loop",
     SHADES(TEXTURES, "int i; for (i = -1; i < draw.index; i++) color.x++; color += fetch(i);"),
     {0},
     NEVER_FAULTY},
    {"guarded_by_the_gpu",
     SHADES(TEXTURES, "if (gl_FragCoord.x > 100) color = fetch(draw.index);"),
     {-1},
     NEVER_FAULTY},
    {"after_a_discard",
     SHADES(TEXTURES "void test() { if (draw.index < 0) discard; }", "test(); color = fetch(draw.index);"),
     {-1},
     NEVER_FAULTY},
    {"changed_by_the_gpu",
     SHADES(TEXTURES, "int i = draw.index; if (gl_FragCoord.x < 100) i = 0; color = "
                      "texture(textures[nonuniformEXT(i)], vec2(0));"),
     {-1},
     NEVER_FAULTY},
    {"changed_by_a_function",
     SHADES(TEXTURES "void mend(inout int i) { i &= 1; }", "int i = draw.index; mend(i); color = fetch(i);"),
     {-1},
     NEVER_FAULTY},
    {"in_a_loop_that_may_not_run",
     SHADES(TEXTURES, "for (int i = 0; i < gl_FragCoord.z; i++) color += fetch(draw.index);"),
     {-1},
     NEVER_FAULTY},
    {"picked_by_the_gpu",
     SHOWS(TEXTURES, "texture(textures[nonuniformEXT(draw.index + int(gl_FragCoord.x))], vec2(0))"),
     {-1},
     NEVER_FAULTY},
};

TEST_REGISTRATION {
    EACH (const Steering, row, steerings, COUNT_OF(steerings))
        case_register("draw_steering", row->name, __FILE__, __LINE__, BINDLESS, try_steering, row);
}

CASE(draw_bindless, a_specialized_index, BINDLESS) {
    Shader fragment =
        SHOWS(TEXTURES "layout(constant_id = 0) const int FIRST = 0;", "fetch(FIRST + draw.index)");
    Scene scene = texture_scene(vk, fragment, PARTIAL);
    EXPECT_DRAW(&scene, PUSHING(1, 0), "");
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, fragment);
    graphics->info.layout = scene.layout;
    graphics->stages[1].pSpecializationInfo = SPECIALIZATION(vk, 7);
    scene.pipeline = create_graphics(vk, graphics);
    EXPECT_DRAW(&scene, PUSHING(1, 0), "descriptor-index-past-count");
}

CASE(draw_bindless, an_array_that_was_never_written, BINDLESS) {
    Shader fragment = SHOWS(TEXTURES, "texture(textures[nonuniformEXT(int(gl_FragCoord.x))], vec2(0))");
    Scene scene = texture_scene(vk, fragment, 0);
    EXPECT_DRAW(&scene, NULL, "");
    scene.set = make_set(vk, scene.set_layout);
    EXPECT_DRAW(&scene, NULL, "descriptor-not-written");
    EXPECT_WORDS(vk, "no descriptor of that binding");
}

CASE(draw_bindless, judged_at_submission, BINDLESS " descriptorBindingStorageBufferUpdateAfterBind") {
    VkDescriptorSetLayout set_layout =
        FLAGGED_LAYOUT(vk, PARTIAL | VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT,
                       BINDING(0, STORAGE_BUFFER, 8, COMPUTE_BIT));
    VkPipelineLayout layout =
        make_layout(vk, 0, 1, &set_layout, LIST(VkPushConstantRange, PUSH_RANGE(COMPUTE_BIT, 0, 4)));
    Shader counting = GLSL(
        comp,
        "layout(binding = 0) buffer Counter { uint count; } counters[8];"
        "layout(push_constant) uniform Job { uint index; }; void main() { counters[index].count += 1; }");
    VkPipeline pipeline = create_compute(vk, compute_info(stage_of(vk, counting), layout));
    VkDescriptorSet set = make_set(vk, set_layout);
    VkCommandBuffer primary = begin_commands(vk), secondary = begin_secondary(vk);
    vkCmdBindPipeline(secondary, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(secondary, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, EMPTY_LIST);
    vkCmdPushConstants(secondary, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, &(uint32_t){3});
    begin_label(vk, secondary, "counting");
    vkCmdDispatch(secondary, 1, 1, 1);
    INSTANCE_FUNCTION(vk, vkCmdEndDebugUtilsLabelEXT)(secondary);
    vkEndCommandBuffer(secondary);
    vkCmdExecuteCommands(primary, 1, &secondary);
    vkEndCommandBuffer(primary);
    VkBuffer buffer = make_buffer(vk, 4);
    WRITE(vk, set, STORAGE_BUFFER, .element = 3, .buffer = buffer);
    CHECK_EQUAL(submit_commands(vk, primary), VK_SUCCESS);
    EXPECT_MESSAGES(vk, "");
    KHRONOS_DIFFERS("without GPU assistance it lets the dispatch read a buffer that is gone");
    DESTROY(vk, BUFFER, buffer);
    CHECK_EQUAL(submit_commands(vk, primary), VK_ERROR_VALIDATION_FAILED_EXT);
    EXPECT_MESSAGES(vk, "descriptor-object-destroyed:vkCmdDispatch-None-08114");
    EXPECT_WORDS(vk, "element 3 of `counters`", "vkQueueSubmit", "label \"counting\"");
}

#define REFERENCES                                                                                           \
    "#extension GL_EXT_buffer_reference : require\n#extension GL_EXT_buffer_reference_uvec2 : require\n"     \
    "layout(buffer_reference, buffer_reference_align = 16) buffer Material { vec4 tint; vec4 glow; };"       \
    "layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float values[]; };"
#define MATERIAL REFERENCES "layout(push_constant) uniform Draw { Material material; } draw;"

CASE(draw_addresses, of_a_struct, "bufferDeviceAddress") {
    Scene scene =
        pipeline_scene(vk, SHOWS(MATERIAL, "draw.material.tint + draw.material.glow"), VK_NULL_HANDLE, 8);
    VkBuffer buffer = make_buffer(vk, 64);
    NAME(vk, BUFFER, buffer, "materials");
    VkDeviceAddress address = address_of(vk, buffer);
    EXPECT_DRAW(&scene, &(VkDeviceAddress){address + 32}, "");
    EXPECT_DRAW(&scene, &(VkDeviceAddress){0}, "address-null:11819");
    EXPECT_WORDS(vk, "null address", "`draw.material`");
    EXPECT_DRAW(&scene, &(VkDeviceAddress){address + 4}, "pushed-address-misaligned:06315");
    EXPECT_DRAW(&scene, &(VkDeviceAddress){address + 48}, "address-outside-buffers:11819");
    EXPECT_WORDS(vk, "bytes 48 to 79 of buffer \"materials\", which has 64");
    EXPECT_DRAW(&scene, &(VkDeviceAddress){4096}, "address-outside-buffers");
    EXPECT_WORDS(vk, "no live buffer");
    VkCommandBuffer commands = draw_scene(&scene, &address);
    DESTROY(vk, BUFFER, buffer);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "address-outside-buffers");
    EXPECT_WORDS(vk, "buffer \"materials\"", "destroyed");
}

CASE(draw_addresses, guarded, "bufferDeviceAddress") {
    Scene scene = pipeline_scene(
        vk,
        SHADES(MATERIAL,
               "uvec2 bits = uvec2(draw.material); if ((bits.x | bits.y) != 0) color = draw.material.tint;"),
        VK_NULL_HANDLE, 8);
    EXPECT_DRAW(&scene, &(VkDeviceAddress){0}, "");
    EXPECT_DRAW(&scene, &(VkDeviceAddress){4096}, "address-outside-buffers");
}

CASE(draw_addresses, made_of_two_words_and_indexed_by_the_gpu, "bufferDeviceAddress") {
    Scene scene = pipeline_scene(
        vk,
        SHADES(REFERENCES "layout(push_constant) uniform Draw { uvec2 address; } draw;",
               "Floats floats = Floats(draw.address); color.x = floats.values[int(gl_FragCoord.x)];"),
        VK_NULL_HANDLE, 8);
    EXPECT_DRAW(&scene, &(VkDeviceAddress){address_of(vk, make_buffer(vk, 4))}, "");
    EXPECT_DRAW(&scene, &(VkDeviceAddress){0}, "address-null");
    EXPECT_DRAW(&scene, &(VkDeviceAddress){4096}, "address-base-outside-buffers");
}

CASE(draw_addresses, behind_a_test_of_the_invocation, "bufferDeviceAddress") {
    VkPipelineLayout layout = PUSH_LAYOUT(vk, PUSH_RANGE(COMPUTE_BIT, 0, 16));
    Shader clearing = GLSL(
        comp, REFERENCES
        "layout(push_constant) uniform Job { Floats target; uint count; };"
        "void main() { uint i = gl_GlobalInvocationID.x; if (i >= count) return; target.values[i] = 0; }");
    VkCommandBuffer commands = begin_commands(vk);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      create_compute(vk, compute_info(stage_of(vk, clearing), layout)));
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 16, (uint32_t[4]){0});
    vkCmdDispatch(commands, 1, 1, 1);
    EXPECT_MESSAGES(vk, "");
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 8, 4, &(uint32_t){1});
    vkCmdDispatch(commands, 1, 1, 1);
    EXPECT_MESSAGES(vk, "address-null");
}
