// What is bound at a draw: pipelines, sets and their layouts, and the commands that bind them.
#include "tests/conformance/cases/scene.h"

#define GRAPHICS_POINT VK_PIPELINE_BIND_POINT_GRAPHICS
#define COMPUTE_POINT VK_PIPELINE_BIND_POINT_COMPUTE
#define TINT "layout(set = 0, binding = 0) uniform Tint { vec4 tint; };"
#define TINTED SHOWS(TINT, "tint")
#define TWO_SETS SHOWS(TINT "layout(set = 1, binding = 0) uniform Fog { vec4 fog; };", "tint + fog")
#define COUNTING GLSL(comp, "layout(binding = 0) buffer Counter { uint count; }; void main() { count += 1; }")
#define TINT_LAYOUT(vk) SET_LAYOUT(vk, FRAGMENT_BINDING(0, UNIFORM_BUFFER, 1))

static VkDescriptorSet written_set(Context *vk, VkDescriptorSetLayout layout, VkDescriptorType type) {
    VkDescriptorSet set = make_set(vk, layout);
    write_descriptor(vk, set, (Write){type, .buffer = make_buffer(vk, 1024), .range = 256});
    return set;
}

static Scene tinted_scene(Context *vk) {
    Scene scene = pipeline_scene(vk, TINTED, TINT_LAYOUT(vk), 0);
    WRITE(vk, scene.set, UNIFORM_BUFFER, .buffer = make_buffer(vk, 16));
    return scene;
}

static Scene scene_with_layout(Context *vk, Shader fragment, VkPipelineLayout layout) {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, fragment);
    graphics->info.layout = layout;
    return (Scene){vk, .layout = layout, .pipeline = create_graphics(vk, graphics)};
}

static void bind(VkCommandBuffer commands, VkPipelineLayout layout, uint32_t number, VkDescriptorSet set) {
    vkCmdBindDescriptorSets(commands, GRAPHICS_POINT, layout, number, 1, &set, EMPTY_LIST);
}

CASE(draw_sets, no_pipeline, "-shaderObject") {
    draw_triangle(begin_drawing(vk));
    EXPECT_MESSAGES(vk, "no-pipeline-bound:vkCmdDraw-None-08606");
    Scene scene = tinted_scene(vk);
    EXPECT_DRAW(&scene, NULL, "");
}

CASE(draw_sets, no_compute_shader, "shaderObject") {
    VkCommandBuffer commands = begin_commands(vk);
    vkCmdDispatch(commands, 1, 1, 1);
    EXPECT_MESSAGES(vk, "no-pipeline-bound:vkCmdDispatch-None-10743");
    VkShaderCreateInfoEXT info = shader_object_of(PLAIN_COMPUTE);
    VkShaderEXT shader;
    create_shader_objects(vk, 1, &info, &shader);
    DEVICE_FUNCTION(vk, vkCmdBindShadersEXT)(commands, 1, &info.stage, &shader);
    vkCmdDispatch(commands, 1, 1, 1);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_sets, not_bound, "") {
    Scene scene = tinted_scene(vk);
    NAME(vk, PIPELINE, scene.pipeline, "sky");
    VkCommandBuffer commands = begin_scene(&scene);
    NAME(vk, COMMAND_BUFFER, commands, "main");
    begin_label(vk, commands, "frame");
    begin_label(vk, commands, "opaque pass");
    begin_label(vk, commands, "shadows");
    INSTANCE_FUNCTION(vk, vkCmdEndDebugUtilsLabelEXT)(commands);
    vkCmdBindDescriptorSets(commands, COMPUTE_POINT, scene.layout, 0, 1, &scene.set, EMPTY_LIST);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "set-not-bound:vkCmdDraw-None-08600");
    EXPECT_WORDS(vk, "`Tint` (set 0, binding 0)",
                 "in vkCmdDraw, command buffer \"main\", label \"opaque pass\"", "pipeline \"sky\"",
                 "VK_PIPELINE_BIND_POINT_GRAPHICS");
    bind_scene_set(&scene, commands);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_sets, with_shader_objects, "shaderObject") {
    Scene scene = object_scene(vk, TINTED, TINT_LAYOUT(vk), 0);
    draw_triangle(begin_scene(&scene));
    EXPECT_MESSAGES(vk, "set-not-bound");
    EXPECT_DRAW(&scene, NULL, "descriptor-not-written");
    WRITE(vk, scene.set, UNIFORM_BUFFER, .buffer = make_buffer(vk, 16));
    EXPECT_DRAW(&scene, NULL, "");
}

CASE(draw_sets, each_command_has_its_own_id, "multiDraw drawIndirectCount") {
    Scene scene = tinted_scene(vk);
    VkCommandBuffer commands = begin_scene(&scene);
    VkBuffer buffer = make_buffer(vk, 256);
    vkCmdBindIndexBuffer(commands, buffer, 0, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(commands, 3, 1, 0, 0, 0);
    EXPECT_MESSAGES(vk, "set-not-bound:vkCmdDrawIndexed-None-08600");
    vkCmdDrawIndirect(commands, buffer, 0, 1, 16);
    EXPECT_MESSAGES(vk, "set-not-bound:vkCmdDrawIndirect-None-08600");
    DEVICE_FUNCTION(vk, vkCmdDrawIndexedIndirectCountKHR)(commands, buffer, 0, buffer, 0, 1, 20);
    EXPECT_MESSAGES(vk, "set-not-bound:vkCmdDrawIndexedIndirectCount-None-08600");
    EXPECT_WORDS(vk, "in vkCmdDrawIndexedIndirectCountKHR");
    DEVICE_FUNCTION(vk, vkCmdDrawMultiEXT)(commands, LIST(VkMultiDrawInfoEXT, {0, 3}), 1, 0, 8);
    EXPECT_MESSAGES(vk, "set-not-bound:vkCmdDrawMultiEXT-None-08600");
}

CASE(draw_sets, at_a_mesh_draw, "meshShader") {
    Graphics *graphics = GRAPHICS(vk,
                                  GLSL(mesh, "#extension GL_EXT_mesh_shader : require\n"
                                             "layout(triangles, max_vertices = 3, max_primitives = 1) out;"
                                             "void main() { SetMeshOutputsEXT(0, 0); }"),
                                  TINTED);
    Scene scene = tinted_scene(vk);
    graphics->info.layout = scene.layout;
    scene.pipeline = create_graphics(vk, graphics);
    VkCommandBuffer commands = begin_scene(&scene);
    DEVICE_FUNCTION(vk, vkCmdDrawMeshTasksEXT)(commands, 1, 1, 1);
    EXPECT_MESSAGES(vk, "set-not-bound:vkCmdDrawMeshTasksEXT-None-08600");
    bind_scene_set(&scene, commands);
    DEVICE_FUNCTION(vk, vkCmdDrawMeshTasksEXT)(commands, 1, 1, 1);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_sets, at_a_trace, "rayTracingPipeline") {
    VkDescriptorSetLayout set_layout = SET_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, RAYGEN_BIT_KHR));
    VkPipelineLayout layout = SETS_LAYOUT(vk, set_layout);
    Shader counting =
        GLSL(rgen, "#extension GL_EXT_ray_tracing : require\n"
                   "layout(binding = 0) buffer Counter { uint count; }; void main() { count += 1; }");
    VkPipeline pipeline = create_ray_tracing(vk, RAY_TRACING(vk, layout, counting));
    VkDescriptorSet set = written_set(vk, set_layout, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    VkCommandBuffer commands = begin_commands(vk);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    KHRONOS_DIFFERS("the case has no shader binding table, which is outside Tenon's scope");
    VkStridedDeviceAddressRegionKHR none = {0};
    DEVICE_FUNCTION(vk, vkCmdTraceRaysKHR)(commands, &none, &none, &none, &none, 1, 1, 1);
    EXPECT_MESSAGES(vk, "set-not-bound:vkCmdTraceRaysKHR-None-08600");
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, layout, 0, 1, &set, EMPTY_LIST);
    DEVICE_FUNCTION(vk, vkCmdTraceRaysKHR)(commands, &none, &none, &none, &none, 1, 1, 1);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_sets, unused_sets_need_not_be_bound, "") {
    Scene scene =
        scene_with_layout(vk, SHOWS("layout(set = 1, binding = 0) uniform Fog { vec4 fog; };" TINT, "fog"),
                          SETS_LAYOUT(vk, TINT_LAYOUT(vk), TINT_LAYOUT(vk)));
    VkCommandBuffer commands = begin_scene(&scene);
    bind(commands, scene.layout, 1, written_set(vk, TINT_LAYOUT(vk), VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER));
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_sets, incompatible_layout, "") {
    Scene scene = tinted_scene(vk);
    VkCommandBuffer commands = begin_scene(&scene);
    bind(commands,
         make_layout(vk, 0, 1, &scene.set_layout, LIST(VkPushConstantRange, PUSH_RANGE(VERTEX_BIT, 0, 4))), 0,
         scene.set);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "set-layout-incompatible:08600");
    EXPECT_WORDS(vk, "push constant range of 4 bytes");
    VkDescriptorSetLayout wider = SET_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, ALL));
    bind(commands, SETS_LAYOUT(vk, wider), 0, written_set(vk, wider, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER));
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "set-layout-incompatible");
    EXPECT_WORDS(vk, "set 0, binding 0 is 1 x");
    // Identically defined, and with a further set.
    bind(commands, SETS_LAYOUT(vk, TINT_LAYOUT(vk), wider), 0, scene.set);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_sets, disturbed, "") {
    VkDescriptorSetLayout tint = TINT_LAYOUT(vk),
                          other = SET_LAYOUT(vk, FRAGMENT_BINDING(0, STORAGE_BUFFER, 1));
    Scene scene = scene_with_layout(vk, TWO_SETS, SETS_LAYOUT(vk, tint, tint));
    VkDescriptorSet set = written_set(vk, tint, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    VkCommandBuffer commands = begin_scene(&scene);
    vkCmdBindDescriptorSets(commands, GRAPHICS_POINT, scene.layout, 0, LIST(VkDescriptorSet, set, set),
                            EMPTY_LIST);
    bind(commands, SETS_LAYOUT(vk, tint, other), 0, set);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
    bind(commands, SETS_LAYOUT(vk, other), 0, written_set(vk, other, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER));
    bind(commands, scene.layout, 0, set);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "set-disturbed:08600");
    EXPECT_WORDS(vk, "`Fog`", "set 1 was disturbed when set 0");
    bind(commands, SETS_LAYOUT(vk, other, tint), 1, set);
    bind(commands, scene.layout, 1, set);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "set-disturbed");
    EXPECT_WORDS(vk, "`Tint`", "set 0 was disturbed when set 1");
}

CASE(draw_sets, independent_sets, "graphicsPipelineLibrary") {
    const VkPipelineLayoutCreateFlags independent = VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT;
    VkDescriptorSetLayout tint = TINT_LAYOUT(vk);
    Scene scene = scene_with_layout(
        vk, TWO_SETS, make_layout(vk, independent, LIST(VkDescriptorSetLayout, tint, tint), EMPTY_LIST));
    VkDescriptorSet set = written_set(vk, tint, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    VkCommandBuffer commands = begin_scene(&scene);
    vkCmdBindDescriptorSets(commands, GRAPHICS_POINT, scene.layout, 0,
                            LIST(VkDescriptorSet, set, VK_NULL_HANDLE), EMPTY_LIST);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "set-not-bound");
    bind(commands, scene.layout, 1, set);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_sets, secondaries_inherit_and_leave_nothing, "") {
    VkDescriptorSetLayout set_layout = SET_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, COMPUTE_BIT));
    VkPipelineLayout layout = SETS_LAYOUT(vk, set_layout);
    VkPipeline pipeline = create_compute(vk, compute_info(stage_of(vk, COUNTING), layout));
    VkDescriptorSet set = written_set(vk, set_layout, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    VkCommandBuffer primary = begin_commands(vk), secondary = begin_secondary(vk);
    vkCmdBindDescriptorSets(primary, COMPUTE_POINT, layout, 0, 1, &set, EMPTY_LIST);
    vkCmdBindPipeline(secondary, COMPUTE_POINT, pipeline);
    vkCmdDispatch(secondary, 1, 1, 1);
    EXPECT_MESSAGES(vk, "set-not-bound:vkCmdDispatch-None-08600");
    vkCmdBindDescriptorSets(secondary, COMPUTE_POINT, layout, 0, 1, &set, EMPTY_LIST);
    vkCmdDispatch(secondary, 1, 1, 1);
    vkEndCommandBuffer(secondary);
    vkCmdExecuteCommands(primary, 1, &secondary);
    vkCmdBindPipeline(primary, COMPUTE_POINT, pipeline);
    EXPECT_MESSAGES(vk, "");
    vkCmdDispatchBase(primary, 0, 0, 0, 1, 1, 1);
    EXPECT_MESSAGES(vk, "set-not-bound:vkCmdDispatchBase-None-08600");
}

CASE(draw_sets, a_reset_unbinds, "") {
    Scene scene = tinted_scene(vk);
    VkCommandBuffer commands = draw_scene(&scene, NULL);
    restart_commands(commands);
    begin_rendering_to(commands, VIEW(vk, R8G8B8A8_UNORM));
    vkCmdBindPipeline(commands, GRAPHICS_POINT, scene.pipeline);
    EXPECT_MESSAGES(vk, "");
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "set-not-bound");
}

CASE(draw_sets, freed_while_bound, "") {
    Scene scene = tinted_scene(vk);
    VkDescriptorPool pool = make_pool(vk, 1);
    scene.set = allocate_set(vk, pool, scene.set_layout, NULL);
    WRITE(vk, scene.set, UNIFORM_BUFFER, .buffer = make_buffer(vk, 16));
    VkCommandBuffer commands = draw_scene(&scene, NULL);
    EXPECT_MESSAGES(vk, "");
    KHRONOS_DIFFERS("freeing a bound set also makes the command buffer invalid, which is what it reports");
    vkResetDescriptorPool(vk->device, pool, 0);
    // This one is likely to get the same handle.
    WRITE(vk, allocate_set(vk, pool, scene.set_layout, NULL), UNIFORM_BUFFER, .buffer = make_buffer(vk, 16));
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "descriptor-object-destroyed:08114");
    EXPECT_WORDS(vk, "has been freed");
}

CASE(draw_binding, past_the_layout, "") {
    Scene scene = tinted_scene(vk);
    VkCommandBuffer commands = draw_scene(&scene, NULL);
    EXPECT_MESSAGES(vk, "");
    bind(commands, scene.layout, 1, scene.set);
    EXPECT_MESSAGES(vk, "sets-past-layout:vkCmdBindDescriptorSets-firstSet-00360");
}

CASE(draw_binding, set_of_another_layout, "maintenance6") {
    Scene scene = tinted_scene(vk);
    VkCommandBuffer commands = begin_scene(&scene);
    VkDescriptorSet other = make_set(vk, SET_LAYOUT(vk, FRAGMENT_BINDING(0, STORAGE_BUFFER, 1)));
    NAME(vk, DESCRIPTOR_SET, other, "lights");
    bind(commands, scene.layout, 0, other);
    EXPECT_MESSAGES(vk, "bound-set-layout-differs:vkCmdBindDescriptorSets-pDescriptorSets-00358");
    EXPECT_WORDS(vk, "set \"lights\"", "STORAGE_BUFFER");
    VkBindDescriptorSetsInfo info = {VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO,
                                     NULL,
                                     VK_SHADER_STAGE_FRAGMENT_BIT,
                                     scene.layout,
                                     0,
                                     1,
                                     &other};
    DEVICE_FUNCTION(vk, vkCmdBindDescriptorSets2KHR)(commands, &info);
    EXPECT_MESSAGES(vk, "bound-set-layout-differs:VkBindDescriptorSetsInfo-pDescriptorSets-00358");
    info.pDescriptorSets = &scene.set;
    DEVICE_FUNCTION(vk, vkCmdBindDescriptorSets2KHR)(commands, &info);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
}

CASE(draw_binding, null_or_freed_set, "-graphicsPipelineLibrary") {
    Scene scene = tinted_scene(vk);
    VkCommandBuffer commands = draw_scene(&scene, NULL);
    EXPECT_MESSAGES(vk, "");
    bind(commands, scene.layout, 0, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "bound-set-invalid:06563");
    VkDescriptorPool pool = make_pool(vk, 1);
    VkDescriptorSet freed = allocate_set(vk, pool, scene.set_layout, NULL);
    vkFreeDescriptorSets(vk->device, pool, 1, &freed);
    KHRONOS_DIFFERS("a freed set breaks the implicit rule on handles too, which is what it reports");
    bind(commands, scene.layout, 0, freed);
    EXPECT_MESSAGES(vk, "bound-set-invalid");
}

CASE(draw_binding, dynamic_offsets, "") {
    VkDescriptorSetLayout set_layout = SET_LAYOUT(vk, FRAGMENT_BINDING(0, UNIFORM_BUFFER_DYNAMIC, 1),
                                                  FRAGMENT_BINDING(2, STORAGE_BUFFER_DYNAMIC, 1));
    Scene scene = pipeline_scene(vk, TINTED, set_layout, 0);
    VkBuffer buffer = make_buffer(vk, 1024);
    WRITE(vk, scene.set, UNIFORM_BUFFER_DYNAMIC, .buffer = buffer, .offset = 256, .range = 256);
    WRITE(vk, scene.set, STORAGE_BUFFER_DYNAMIC, .binding = 2, .buffer = buffer);
    VkCommandBuffer commands = begin_scene(&scene);
#define BIND_AT(...)                                                                                         \
    vkCmdBindDescriptorSets(commands, GRAPHICS_POINT, scene.layout, 0, 1, &scene.set,                        \
                            LIST(uint32_t, __VA_ARGS__))
    BIND_AT(512, 0);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
    BIND_AT(0);
    EXPECT_MESSAGES(vk, "dynamic-offset-count-differs:00359");
    BIND_AT(0, 0, 0);
    EXPECT_MESSAGES(vk, "dynamic-offset-count-differs:00359");
    BIND_AT(768, 0);
    EXPECT_MESSAGES(vk, "dynamic-offset-past-buffer:01979");
    EXPECT_WORDS(vk, "pDynamicOffsets[0] is 768", "above 512");
    const VkPhysicalDeviceLimits *limits = &vk->properties.limits;
    if (limits->minUniformBufferOffsetAlignment > 1 && limits->minStorageBufferOffsetAlignment > 1) {
        BIND_AT(1, 0);
        EXPECT_MESSAGES(vk, "dynamic-offset-misaligned:01971");
        BIND_AT(0, 1);
        EXPECT_MESSAGES(vk, "dynamic-offset-misaligned:01972");
    }
    BIND_AT(0, 256);
    EXPECT_MESSAGES(vk, "dynamic-offset-past-buffer:06715");
    EXPECT_WORDS(vk, "binding 2", "VK_WHOLE_SIZE");
}

static VkDescriptorSetLayout push_layout(Context *vk) {
    return make_set_layout(vk, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT,
                           LIST(VkDescriptorSetLayoutBinding, FRAGMENT_BINDING(0, UNIFORM_BUFFER, 1),
                                FRAGMENT_BINDING(1, UNIFORM_BUFFER, 1)));
}

#define TINT_AND_FOG SHOWS(TINT "layout(binding = 1) uniform Fog { vec4 fog; };", "tint + fog")

CASE(draw_binding, push_descriptors, "VK_KHR_push_descriptor maintenance6") {
    Scene scene = scene_with_layout(vk, TINT_AND_FOG, SETS_LAYOUT(vk, push_layout(vk), TINT_LAYOUT(vk)));
    VkCommandBuffer commands = begin_scene(&scene);
    VkWriteDescriptorSet *write = describe_write(
        vk, VK_NULL_HANDLE, (Write){VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = make_buffer(vk, 16)});
    PFN_vkCmdPushDescriptorSetKHR push = DEVICE_FUNCTION(vk, vkCmdPushDescriptorSetKHR);
    push(commands, GRAPHICS_POINT, scene.layout, 0, 1, write);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "descriptor-not-written");
    EXPECT_WORDS(vk, "`Fog`", "never pushed");
    write->dstBinding = 1;
    VkPushDescriptorSetInfo info = {VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO,
                                    NULL,
                                    VK_SHADER_STAGE_FRAGMENT_BIT,
                                    scene.layout,
                                    0,
                                    1,
                                    write};
    DEVICE_FUNCTION(vk, vkCmdPushDescriptorSet2KHR)(commands, &info);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
    push(commands, GRAPHICS_POINT, scene.layout, 1, 1, write);
    EXPECT_MESSAGES(vk, "pushed-set-unfit:vkCmdPushDescriptorSet-set-00365");
    push(commands, GRAPHICS_POINT, scene.layout, 2, 1, write);
    EXPECT_MESSAGES(vk, "pushed-set-unfit:vkCmdPushDescriptorSet-set-00364");
    write->descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    push(commands, GRAPHICS_POINT, scene.layout, 0, 1, write);
    EXPECT_MESSAGES(vk, "update-type-differs:00319");
}

CASE(draw_binding, push_with_a_template, "VK_KHR_push_descriptor") {
    Scene scene = scene_with_layout(vk, TINT_AND_FOG, SETS_LAYOUT(vk, push_layout(vk), TINT_LAYOUT(vk)));
    VkDescriptorUpdateTemplateCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
        NULL,
        0,
        LIST(VkDescriptorUpdateTemplateEntry,
             {0, 0, 2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 0, sizeof(VkDescriptorBufferInfo)}),
        VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS,
        .pipelineLayout = scene.layout};
    VkDescriptorUpdateTemplate template = create_template(vk, &info);
    VkDescriptorBufferInfo buffers[] = {{make_buffer(vk, 16), 0, 16}, {make_buffer(vk, 16), 0, 8}};
    VkCommandBuffer commands = begin_scene(&scene);
    PFN_vkCmdPushDescriptorSetWithTemplateKHR push =
        DEVICE_FUNCTION(vk, vkCmdPushDescriptorSetWithTemplateKHR);
    push(commands, template, scene.layout, 0, buffers);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "buffer-range-short");
    buffers[1].range = 16;
    push(commands, template, scene.layout, 0, buffers);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
    push(commands, template, scene.layout, 1, buffers);
    EXPECT_MESSAGES(vk, "pushed-set-unfit:07305");
    push(commands, template, scene.layout, 2, buffers);
    EXPECT_MESSAGES(vk, "pushed-set-unfit:07304");
}

CASE(draw_binding, allocation, "VK_KHR_push_descriptor descriptorBindingVariableDescriptorCount") {
    make_set(vk, push_layout(vk));
    EXPECT_MESSAGES(vk, "push-layout-allocated:00308");
    VkDescriptorSetLayout layout = FLAGGED_LAYOUT(vk, VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT,
                                                  FRAGMENT_BINDING(0, SAMPLED_IMAGE, 8));
    allocate_set(vk, make_pool(vk, 16), layout, &(uint32_t){8});
    EXPECT_CLEAN(vk);
    allocate_set(vk, make_pool(vk, 16), layout, &(uint32_t){9});
    EXPECT_MESSAGES(vk, "variable-count-too-large:09380");
}

static VkDescriptorSetLayout buffered_layout(Context *vk) {
    return make_set_layout(vk, VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT,
                           LIST(VkDescriptorSetLayoutBinding, FRAGMENT_BINDING(0, UNIFORM_BUFFER, 1)));
}

static void bind_from_buffer(Context *vk, VkCommandBuffer commands, VkPipelineLayout layout) {
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT;
    VkDescriptorBufferBindingInfoEXT buffer = {VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT,
                                               .address = address_of(vk, make_buffer_for(vk, 4096, usage)),
                                               .usage = usage};
    DEVICE_FUNCTION(vk, vkCmdBindDescriptorBuffersEXT)(commands, 1, &buffer);
    DEVICE_FUNCTION(vk, vkCmdSetDescriptorBufferOffsetsEXT)
    (commands, GRAPHICS_POINT, layout, 0, 1, &(uint32_t){0}, &(VkDeviceSize){0});
}

CASE(draw_binding, descriptor_buffers, "descriptorBuffer check_draws=true") {
    Scene plain = tinted_scene(vk), buffered = {vk, .layout = SETS_LAYOUT(vk, buffered_layout(vk))};
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, TINTED);
    graphics->info.layout = buffered.layout;
    graphics->info.flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
    buffered.pipeline = create_graphics(vk, graphics);
    VkCommandBuffer commands = begin_scene(&buffered);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "set-not-bound");
    bind_from_buffer(vk, commands, buffered.layout);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "descriptor-memory-not-checked");
    commands = begin_scene(&plain);
    bind_from_buffer(vk, commands, buffered.layout);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "descriptor-source-differs:08117");
    commands = begin_scene(&buffered);
    bind_scene_set(&plain, commands);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "descriptor-source-differs:08115");
    KHRONOS_DIFFERS("it refuses to allocate such a set, so there is none to bind");
    bind(commands, buffered.layout, 0, make_set(vk, buffered_layout(vk)));
    EXPECT_MESSAGES(vk, "bound-set-for-buffers:08010");
}

CASE(draw_binding, descriptor_heaps, "descriptorHeap") {
    VkDescriptorSetAndBindingMappingEXT mapping = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT, .bindingCount = 1,
        .resourceMask = VK_SPIRV_RESOURCE_TYPE_ALL_EXT,
        .source = VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT};
    VkShaderDescriptorSetAndBindingMappingInfoEXT mappings = {
        VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT, NULL, 1, &mapping};
    Graphics *graphics = GRAPHICS(
        vk, PLAIN_VERTEX, SHOWS(TINT "layout(push_constant) uniform Draw { vec4 fade; };", "tint * fade"));
    graphics->info.layout = VK_NULL_HANDLE;
    chain(&graphics->stages[1], &mappings);
    use_flags2(vk, &graphics->info, VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT);
    Scene scene = {vk, .pipeline = create_graphics(vk, graphics)};
    VkPhysicalDeviceDescriptorHeapPropertiesEXT limits = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT};
    query_properties(vk, &limits);
    VkDeviceSize size = 4096 + limits.minResourceHeapReservedRange;
    VkBindHeapInfoEXT heap = {
        VK_STRUCTURE_TYPE_BIND_HEAP_INFO_EXT,
        NULL,
        {address_of(vk, make_buffer_for(vk, size, VK_BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT)), size},
        4096,
        limits.minResourceHeapReservedRange};
    VkPushDataInfoEXT pushed = {VK_STRUCTURE_TYPE_PUSH_DATA_INFO_EXT, .data = {(float[4]){0}, 16}};
    VkCommandBuffer commands = begin_scene(&scene);
    DEVICE_FUNCTION(vk, vkCmdPushDataEXT)(commands, &pushed);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "heap-not-bound:11308");
    commands = begin_scene(&scene);
    DEVICE_FUNCTION(vk, vkCmdBindResourceHeapEXT)(commands, &heap);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "push-constant-not-set:11376");
    DEVICE_FUNCTION(vk, vkCmdPushDataEXT)(commands, &pushed);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");

    // A buffer that is given by its address needs no heap.
    mapping.source = VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_ADDRESS_EXT;
    scene.pipeline = create_graphics(vk, graphics);
    commands = begin_scene(&scene);
    DEVICE_FUNCTION(vk, vkCmdPushDataEXT)(commands, &pushed);
    draw_triangle(commands);
    EXPECT_MESSAGES(vk, "");
}
