// Shader objects that meet only at the draw.
#include "tests/conformance/cases/bound_graphics.h"

#define ON "shaderObject"
#define TESSELLATING ON " tessellationShader"
#define MESHING ON " meshShader taskShader"
#define TASK_STAGE VK_SHADER_STAGE_TASK_BIT_EXT
#define MESH_STAGE VK_SHADER_STAGE_MESH_BIT_EXT
#define WRITES(declarations, statement)                                                                      \
    GLSL(vert, declarations "void main() { gl_Position = vec4(0);" statement "}")
#define WRITES_FOG WRITES("layout(location = 0) out float fog;", "fog = 1;")

#define EXPECT_MESHES(vk, commands, expected)                                                                \
    do {                                                                                                     \
        COMMAND(vk, vkCmdDrawMeshTasksEXT, commands, 1, 1, 1);                                               \
        EXPECT_MESSAGES(vk, expected);                                                                       \
    } while (0)

static void bind_lists(const Context *vk, VkCommandBuffer commands, uint32_t count,
                       const VkShaderStageFlagBits *stages, const VkShaderEXT *shaders) {
    COMMAND(vk, vkCmdBindShadersEXT, commands, count, stages, shaders);
}

CASE(bound_shaders, stages_of_the_binding_command, ON) {
    VkCommandBuffer commands = begin_commands(vk);
    VkShaderEXT vertex = object_of(vk, PLAIN_VERTEX), fragment = object_of(vk, PLAIN_FRAGMENT);
    bind_lists(vk, commands, LIST(VkShaderStageFlagBits, STAGE(VERTEX), STAGE(FRAGMENT)),
               (VkShaderEXT[]){vertex, fragment});
    EXPECT_MESSAGES(vk, "");
    bind_lists(vk, commands, LIST(VkShaderStageFlagBits, STAGE(VERTEX), STAGE(FRAGMENT)),
               (VkShaderEXT[]){fragment, vertex});
    EXPECT_MESSAGES(vk, "shader-bound-to-other-stage:08469");
    bind_lists(vk, commands, LIST(VkShaderStageFlagBits, STAGE(VERTEX), STAGE(VERTEX)), NULL);
    EXPECT_MESSAGES(vk, "shader-binding-stage-invalid:08463");
    bind_object(vk, commands, VK_SHADER_STAGE_ALL_GRAPHICS, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "shader-binding-stage-invalid:08464");
    bind_object(vk, commands, VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "shader-binding-stage-invalid:08467");
    bind_object(vk, commands, VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "shader-binding-stage-invalid:08468");
}

CASE(bound_shaders, vertex_and_mesh_in_one_call, MESHING) {
    VkCommandBuffer commands = begin_commands(vk);
    VkShaderEXT vertex = object_of(vk, PLAIN_VERTEX), task = object_of(vk, PLAIN_TASK),
                mesh = object_of(vk, PLAIN_MESH);
    bind_lists(vk, commands, LIST(VkShaderStageFlagBits, STAGE(VERTEX), TASK_STAGE, MESH_STAGE),
               (VkShaderEXT[]){VK_NULL_HANDLE, task, mesh});
    EXPECT_MESSAGES(vk, "");
    bind_lists(vk, commands, LIST(VkShaderStageFlagBits, STAGE(VERTEX), TASK_STAGE),
               (VkShaderEXT[]){vertex, task});
    EXPECT_MESSAGES(vk, "vertex-or-mesh-shader:08470");
    bind_lists(vk, commands, LIST(VkShaderStageFlagBits, STAGE(VERTEX), MESH_STAGE),
               (VkShaderEXT[]){vertex, mesh});
    EXPECT_MESSAGES(vk, "vertex-or-mesh-shader:08471");
}

static const struct NamedStage {
    const char *name;
    VkShaderStageFlagBits kind;
    const char *expected;
} named_stages[] = {
    {"vertex_is_named", STAGE(VERTEX), "shader-stage-not-bound:08684"},
    {"control_is_named", STAGE(TESSELLATION_CONTROL), "shader-stage-not-bound:08685"},
    {"evaluation_is_named", STAGE(TESSELLATION_EVALUATION), "shader-stage-not-bound:08686"},
    {"geometry_is_named", STAGE(GEOMETRY), "shader-stage-not-bound:08687"},
    {"fragment_is_named", STAGE(FRAGMENT), "shader-stage-not-bound:08688"},
    {"task_is_named", TASK_STAGE, "shader-stage-not-bound:08689"},
    {"mesh_is_named", MESH_STAGE, "shader-stage-not-bound:08690"},
};

static void leave_out_stage(Context *vk, const void *data) {
    const struct NamedStage *left_out = data;
    VkCommandBuffer commands = begin_drawing(vk);
    set_default_state(vk, commands);
    VkShaderEXT vertex = object_of(vk, PLAIN_VERTEX);
    EACH (const struct NamedStage, stage, named_stages, COUNT_OF(named_stages))
        if (stage != left_out)
            bind_object(vk, commands, stage->kind, stage->kind == STAGE(VERTEX) ? vertex : VK_NULL_HANDLE);
    EXPECT_TRIANGLE(vk, commands, left_out->expected);
    bind_object(vk, commands, left_out->kind, left_out->kind == STAGE(VERTEX) ? vertex : VK_NULL_HANDLE);
    EXPECT_TRIANGLE(vk, commands, "");
}

TEST_REGISTRATION {
    EACH (const struct NamedStage, stage, named_stages, COUNT_OF(named_stages))
        case_register("bound_shaders", stage->name, __FILE__, __LINE__,
                      MESHING " tessellationShader geometryShader", leave_out_stage, stage);
}

CASE(bound_shaders, a_pipeline_unbinds_them, ON) {
    VkCommandBuffer commands = WITH_OBJECTS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    bind_graphics(vk, commands, GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT));
    EXPECT_TRIANGLE(vk, commands, "");
    bind_shader_objects(vk, commands, object_of(vk, PLAIN_VERTEX), object_of(vk, PLAIN_FRAGMENT));
    EXPECT_TRIANGLE(vk, commands, "vertex-input-not-set:04914");
    set_default_state(vk, commands);
    EXPECT_TRIANGLE(vk, commands, "");
}

CASE(bound_shaders, vertices_or_meshes, MESHING) {
    VkCommandBuffer commands = WITH_OBJECTS(vk, PLAIN_FRAGMENT);
    EXPECT_TRIANGLE(vk, commands, "vertex-or-mesh-shader:08693");
    BIND_OBJECTS(vk, commands, PLAIN_TASK, PLAIN_MESH, PLAIN_FRAGMENT);
    EXPECT_MESHES(vk, commands, "");
    EXPECT_TRIANGLE(vk, commands, "stages-not-for-command:08885");
    bind_object(vk, commands, STAGE(VERTEX), object_of(vk, PLAIN_VERTEX));
    EXPECT_MESHES(vk, commands, "vertex-or-mesh-shader:08696");
    BIND_OBJECTS(vk, commands, PLAIN_VERTEX, PLAIN_FRAGMENT);
    EXPECT_MESHES(vk, commands, "stages-not-for-command:10680");
}

CASE(bound_shaders, task_shader_as_the_mesh_shader_says, MESHING) {
    VkCommandBuffer commands = WITH_OBJECTS(vk, PLAIN_MESH, PLAIN_FRAGMENT);
    EXPECT_MESHES(vk, commands, "task-shader-presence:08694");
    VkShaderCreateInfoEXT alone = open_shader_object(vk, PLAIN_MESH);
    alone.flags = VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT;
    bind_object(vk, commands, MESH_STAGE, create_object(vk, alone));
    EXPECT_MESHES(vk, commands, "");
    bind_object(vk, commands, TASK_STAGE, object_of(vk, PLAIN_TASK));
    EXPECT_MESHES(vk, commands, "task-shader-presence:08695");
}

CASE(bound_shaders, linked_ones_stay_together, ON " geometryShader") {
    VkShaderCreateInfoEXT infos[] = {shader_object_of(PLAIN_VERTEX), shader_object_of(PLAIN_FRAGMENT)};
    infos[0].nextStage = STAGE(FRAGMENT);
    infos[0].flags = infos[1].flags = VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
    VkShaderEXT first[2], second[2];
    create_shader_objects(vk, 2, infos, first);
    create_shader_objects(vk, 2, infos, second);
    VkCommandBuffer commands = WITH_OBJECTS(vk, PLAIN_VERTEX);
    bind_shader_objects(vk, commands, first[0], first[1]);
    EXPECT_TRIANGLE(vk, commands, "");
    bind_object(vk, commands, STAGE(GEOMETRY), object_of(vk, GEOMETRY_OF(triangles)));
    EXPECT_TRIANGLE(vk, commands, "linked-shaders-apart:08699");
    bind_shader_objects(vk, commands, first[0], second[1]);
    EXPECT_TRIANGLE(vk, commands, "linked-shaders-apart:08698");
}

CASE(bound_shaders, next_stage, ON) {
    VkCommandBuffer commands = WITH_OBJECTS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    EXPECT_TRIANGLE(vk, commands, "");
    bind_object(vk, commands, STAGE(VERTEX), create_object(vk, shader_object_of(PLAIN_VERTEX)));
    EXPECT_TRIANGLE(vk, commands, "next-stage-not-declared:10745");
    bind_object(vk, commands, STAGE(FRAGMENT), VK_NULL_HANDLE);
    EXPECT_TRIANGLE(vk, commands, "");
}

static VkShaderEXT with_layout(Context *vk, Shader shader, VkDescriptorSetLayout set, uint32_t push_size) {
    VkShaderCreateInfoEXT info = open_shader_object(vk, shader);
    VkPushConstantRange range = PUSH_RANGE(ALL_GRAPHICS, 0, push_size);
    info.setLayoutCount = info.pushConstantRangeCount = 1;
    info.pSetLayouts = &set;
    info.pPushConstantRanges = &range;
    return create_object(vk, info);
}

CASE(bound_shaders, equal_layouts, ON) {
    VkCommandBuffer commands = WITH_OBJECTS(vk, PLAIN_VERTEX);
    VkDescriptorSetLayout set = SET_LAYOUT(vk, FRAGMENT_BINDING(0, SAMPLER, 1));
    VkShaderEXT vertex = with_layout(vk, PLAIN_VERTEX, set, 16);
    bind_shader_objects(vk, commands, vertex, with_layout(vk, PLAIN_FRAGMENT, set, 16));
    EXPECT_TRIANGLE(vk, commands, "");
    bind_shader_objects(vk, commands, vertex, with_layout(vk, PLAIN_FRAGMENT, set, 32));
    EXPECT_TRIANGLE(vk, commands, "shader-layouts-differ:08878");
    bind_shader_objects(vk, commands, vertex,
                        with_layout(vk, PLAIN_FRAGMENT, SET_LAYOUT(vk, FRAGMENT_BINDING(0, SAMPLER, 2)), 16));
    EXPECT_TRIANGLE(vk, commands, "shader-layouts-differ:08879");
    KHRONOS_DIFFERS("08879 accepts identically defined set layouts, and it compares their handles");
    bind_shader_objects(vk, commands, vertex,
                        with_layout(vk, PLAIN_FRAGMENT, SET_LAYOUT(vk, FRAGMENT_BINDING(0, SAMPLER, 1)), 16));
    EXPECT_TRIANGLE(vk, commands, "");
}

CASE(bound_shaders, varyings, ON) {
    Shader reader = SHOWS("layout(location = 0) in float fog;", "fog");
    VkCommandBuffer commands = WITH_OBJECTS(vk, WRITES_FOG, reader);
    EXPECT_TRIANGLE(vk, commands, "");
    BIND_OBJECTS(vk, commands, PLAIN_VERTEX, reader);

    EXPECT_TRIANGLE(vk, commands, "input-without-output:08743");
    EXPECT_WORDS(vk, "`fog`", "vkCmdDraw");
    BIND_OBJECTS(vk, commands, WRITES_FOG, SHOWS("layout(location = 0) flat in int fog;", "fog"));
    EXPECT_TRIANGLE(vk, commands, "varying-type-differs:07754");
    KHRONOS_DIFFERS(
        "no fragment shader runs while rasterization is discarded, and it checks the inputs all the same");
    vkCmdSetRasterizerDiscardEnable(commands, VK_TRUE);
    EXPECT_TRIANGLE(vk, commands, "");
}

CASE(bound_shaders, warnings_about_varyings, ON) {
    VkCommandBuffer commands = WITH_OBJECTS(
        vk,
        WRITES("layout(location = 0) out vec3 normal; layout(location = 1) out vec3 tint;",
               "normal = tint = vec3(1);"),
        SHOWS("layout(location = 1) in vec3 normal; layout(location = 0) in vec3 tint;", "normal + tint, 1"));
    EXPECT_TRIANGLE(vk, commands, "varyings-swapped");
    BIND_OBJECTS(vk, commands, WRITES("layout(location = 0) out float fog;", ""),
                 SHOWS("layout(location = 0) in float fog;", "fog"));
    EXPECT_TRIANGLE(vk, commands, "input-never-written");
}

CASE(bound_shaders, blocks_that_collide, ON) {
    VkDescriptorSetLayout set_layout = SET_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, ALL_GRAPHICS));
    VkDescriptorSet set = make_set(vk, set_layout);
    WRITE(vk, set, UNIFORM_BUFFER, .buffer = make_buffer(vk, 256));
    VkCommandBuffer commands = WITH_OBJECTS(vk, PLAIN_VERTEX);
    VkPipelineLayout layout =
        make_layout(vk, 0, 1, &set_layout, LIST(VkPushConstantRange, PUSH_RANGE(ALL_GRAPHICS, 0, 4)));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, EMPTY_LIST);
    Shader vertex =
        WRITES("layout(binding = 0) uniform Camera { mat4 view; } camera;", "gl_Position = camera.view[0];");
    Shader fragment =
        SHOWS("layout(binding = 0) uniform Fog { vec3 tint; float density; } fog;", "fog.tint, fog.density");
    bind_shader_objects(vk, commands, with_layout(vk, vertex, set_layout, 4),
                        with_layout(vk, fragment, set_layout, 4));
    EXPECT_TRIANGLE(vk, commands, "binding-collision");
    EXPECT_WORDS(vk, "`camera`", "`fog`");
}

#define CONTROL_WITH(modes)                                                                                  \
    ASSEMBLY(tesc, 1.0,                                                                                      \
             "OpCapability Tessellation\n OpMemoryModel Logical GLSL450\n OpEntryPoint TessellationControl " \
             "%main \"main\"\n"                                                                              \
             "OpExecutionMode %main OutputVertices 3\n" modes                                                \
             "%void = OpTypeVoid\n %function = OpTypeFunction %void\n"                                       \
             "%main = OpFunction %void None %function\n %1 = OpLabel\n OpReturn\n OpFunctionEnd")
#define MODE(mode) "OpExecutionMode %main " #mode "\n"
#define EVALUATION_OF_PATCH(size)                                                                            \
    ASSEMBLY(tese, 1.0,                                                                                      \
             "OpCapability Tessellation\n OpMemoryModel Logical GLSL450\n OpEntryPoint "                     \
             "TessellationEvaluation %main \"main\"\n" MODE(Triangles) MODE(SpacingEqual)                    \
                 MODE(VertexOrderCcw) "OpExecutionMode %main OutputVertices " #size "\n"                     \
                                      "%void = OpTypeVoid\n %function = OpTypeFunction %void\n"              \
                                      "%main = OpFunction %void None %function\n %1 = OpLabel\n OpReturn\n " \
                                      "OpFunctionEnd")

static void draw_patch(Context *vk, Shader control, Shader evaluation) {
    VkCommandBuffer commands = WITH_OBJECTS(vk, PLAIN_VERTEX, control, evaluation);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_PATCH_LIST);
    draw_triangle(commands);
}

CASE(bound_shaders, tessellation_modes, TESSELLATING) {
    draw_patch(vk, CONTROL_WITH(MODE(Triangles) MODE(SpacingEqual) MODE(VertexOrderCcw)),
               EVALUATION_OF_PATCH(3));
    EXPECT_MESSAGES(vk, "");
    draw_patch(vk, CONTROL_WITH(MODE(Quads)), PLAIN_EVALUATION);
    EXPECT_MESSAGES(vk, "tessellation-modes-differ:12239");
    draw_patch(vk, CONTROL_WITH(MODE(VertexOrderCw)), PLAIN_EVALUATION);
    EXPECT_MESSAGES(vk, "tessellation-modes-differ:12240");
    draw_patch(vk, CONTROL_WITH(MODE(SpacingFractionalOdd)), PLAIN_EVALUATION);
    EXPECT_MESSAGES(vk, "tessellation-modes-differ:12241");
    draw_patch(vk, PLAIN_CONTROL, EVALUATION_OF_PATCH(4));
    EXPECT_MESSAGES(vk, "tessellation-modes-differ:12242");
}

CASE(bound_shaders, only_in_dynamic_rendering, ON " multiview") {
    VkCommandBuffer commands = begin_in_render_pass(vk, make_render_pass(vk, (Subpass){.colors = {RGBA}}));
    BIND_OBJECTS(vk, commands, PLAIN_VERTEX, PLAIN_FRAGMENT);
    EXPECT_TRIANGLE(vk, commands, "rendering-not-for-shader-objects:08876");
    VkImageView layers = VIEW(vk, R8G8B8A8_UNORM, OF_TYPE(2D_ARRAY), .layers = 2);
    for (uint32_t view_mask = 0; view_mask <= 3; view_mask += 3) {
        commands = begin_with_targets(vk, (Targets){1, {layers}, .view_mask = view_mask});
        BIND_OBJECTS(vk, commands, PLAIN_VERTEX, PLAIN_FRAGMENT);
        EXPECT_TRIANGLE(vk, commands, view_mask ? "rendering-not-for-shader-objects:10772" : "");
    }
}

CASE(bound_pipelines, stages_suit_the_command, "meshShader") {
    VkCommandBuffer commands = begin_with_pipeline(vk, GRAPHICS(vk, PLAIN_MESH, PLAIN_FRAGMENT));
    EXPECT_MESHES(vk, commands, "");
    EXPECT_TRIANGLE(vk, commands, "stages-not-for-command:06481");
    bind_graphics(vk, commands, GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT));
    EXPECT_TRIANGLE(vk, commands, "");
    EXPECT_MESHES(vk, commands, "stages-not-for-command:vkCmdDrawMeshTasksEXT-stage-06480");
}

CASE(bound_pipelines, mesh_queries, "meshShader meshShaderQueries") {
    VkQueryPool pool = VK_NULL_HANDLE;
    vkCreateQueryPool(vk->device,
                      &(VkQueryPoolCreateInfo){VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                               .queryType = VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT,
                                               .queryCount = 1},
                      NULL, &pool);
    OWN(vk, QUERY_POOL, pool);
    VkCommandBuffer commands = begin_with_pipeline(vk, GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT));
    vkCmdBeginQuery(commands, pool, 0, 0);
    EXPECT_TRIANGLE(vk, commands, "mesh-query-without-meshes:07073");
    vkCmdEndQuery(commands, pool, 0);
    EXPECT_TRIANGLE(vk, commands, "");
}
