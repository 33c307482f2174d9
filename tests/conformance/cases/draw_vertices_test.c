// The vertex shader against the attributes, buffers and topology that commands set.
#include "tests/conformance/cases/bound_graphics.h"

#define EXACT_ATTRIBUTES NO_DEFAULT_ATTRIBUTES " -legacyVertexAttributes"
#define READS(type)                                                                                          \
    GLSL(vert, "layout(location = 1) in " #type " position; void main() { gl_Position = vec4(position.x); "  \
               "}")

static void set_attribute(const Context *vk, VkCommandBuffer commands, uint32_t location, uint32_t binding,
                          VkFormat format) {
    COMMAND(
        vk, vkCmdSetVertexInputEXT, commands,
        LIST(VkVertexInputBindingDescription2EXT, {VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT,
                                                   .binding = binding, .stride = 32, .divisor = 1}),
        LIST(VkVertexInputAttributeDescription2EXT,
             {VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, .location = location,
              .binding = binding, .format = format}));
}

static void bind_vertices(VkCommandBuffer commands, uint32_t binding, VkBuffer buffer) {
    vkCmdBindVertexBuffers(commands, binding, 1, &buffer, &(VkDeviceSize){0});
}

static VkCommandBuffer begin_with_dynamic_input(Context *vk, Shader vertex, bool has_objects) {
    Graphics *graphics = GRAPHICS(vk, vertex, PLAIN_FRAGMENT);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    VkCommandBuffer commands =
        has_objects ? WITH_OBJECTS(vk, vertex, PLAIN_FRAGMENT) : begin_with_pipeline(vk, graphics);
    bind_vertices(commands, 0, make_buffer(vk, 256));
    return commands;
}

static void feed_attributes(Context *vk, Shader vertex, bool has_objects) {
    VkCommandBuffer commands = begin_with_dynamic_input(vk, vertex, has_objects);
    set_attribute(vk, commands, 1, 0, VK_FORMAT_R32G32B32_SFLOAT);
    EXPECT_TRIANGLE(vk, commands, "");
    set_attribute(vk, commands, 0, 0, VK_FORMAT_R32G32B32_SFLOAT);
    EXPECT_TRIANGLE(vk, commands, "vertex-attribute-missing:vkCmdDraw-Input-07939");
    EXPECT_WORDS(vk, "`position`", "location 1");
    set_attribute(vk, commands, 1, 0, VK_FORMAT_R8G8B8A8_UINT);
    vkCmdDrawIndirect(commands, make_buffer_for(vk, 64, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT), 0, 1, 16);
    EXPECT_MESSAGES(vk, "vertex-attribute-type:vkCmdDrawIndirect-Input-08734");
}

CASE(bound_vertices, attributes_of_a_pipeline, "vertexInputDynamicState " EXACT_ATTRIBUTES) {
    feed_attributes(vk, READS(vec3), false);
}

CASE(bound_vertices, attributes_of_shader_objects, "shaderObject " EXACT_ATTRIBUTES) {
    feed_attributes(vk, READS(vec4), true);
}

CASE(bound_vertices, legacy_attributes_may_be_reinterpreted,
     "vertexInputDynamicState legacyVertexAttributes") {
    VkCommandBuffer commands = begin_with_dynamic_input(vk, READS(vec3), false);
    set_attribute(vk, commands, 1, 0, VK_FORMAT_R8G8B8A8_UINT);
    EXPECT_TRIANGLE(vk, commands, "");
}

CASE(bound_vertices, attributes_of_64_bits, "vertexInputDynamicState shaderFloat64 " EXACT_ATTRIBUTES) {
    VkCommandBuffer commands = begin_with_dynamic_input(vk, READS(dvec2), false);
    set_attribute(vk, commands, 1, 0, VK_FORMAT_R32G32_SFLOAT);
    EXPECT_TRIANGLE(vk, commands, "vertex-attribute-width:08937");
    if (!(format_properties(vk, VK_FORMAT_R64G64_SFLOAT).bufferFeatures &
          VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT))
        KHRONOS_DIFFERS("the device reads no 64-bit attributes, which it reports first");
    set_attribute(vk, commands, 1, 0, VK_FORMAT_R64G64_SFLOAT);
    EXPECT_TRIANGLE(vk, commands, "");
    set_attribute(vk, commands, 1, 0, VK_FORMAT_R64_SFLOAT);
    EXPECT_TRIANGLE(vk, commands, "vertex-attribute-too-narrow:09203");
    commands = begin_with_dynamic_input(vk, READS(vec2), false);
    set_attribute(vk, commands, 1, 0, VK_FORMAT_R64G64_SFLOAT);
    EXPECT_TRIANGLE(vk, commands, "vertex-attribute-width:08936");
}

CASE(bound_vertices, a_static_pipeline_invalidates_the_input, "vertexInputDynamicState") {
    VkCommandBuffer commands = begin_with_dynamic_input(vk, READS(vec3), false);
    set_attribute(vk, commands, 1, 0, VK_FORMAT_R32G32B32_SFLOAT);
    Graphics *dynamic = GRAPHICS(vk, READS(vec3), PLAIN_FRAGMENT);
    add_dynamic_state(dynamic, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    bind_graphics(vk, commands, dynamic);
    EXPECT_TRIANGLE(vk, commands, "");
    bind_graphics(vk, commands, GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT));
    bind_graphics(vk, commands, dynamic);
    EXPECT_TRIANGLE(vk, commands, "vertex-input-not-set:04914");
}

CASE(bound_vertices, buffers, "-nullDescriptor") {
    Graphics *graphics = GRAPHICS(vk, POSITIONED, PLAIN_FRAGMENT);
    add_attribute(graphics, 1, VK_FORMAT_R32G32B32A32_SFLOAT);
    VkCommandBuffer commands = begin_with_pipeline(vk, graphics);
    VkBuffer buffer = make_buffer(vk, 256);
    bind_vertices(commands, 1, buffer);
    EXPECT_TRIANGLE(vk, commands, "vertex-buffer-not-bound:04007");
    EXPECT_WORDS(vk, "`position`", "binding 0");
    bind_vertices(commands, 0, buffer);
    EXPECT_TRIANGLE(vk, commands, "");
    KHRONOS_DIFFERS("it reports the null handle when it is bound (04001), which is no matter of the shader");
    bind_vertices(commands, 0, VK_NULL_HANDLE);
    EXPECT_TRIANGLE(vk, commands, "vertex-buffer-not-bound:04008");
}

CASE(bound_vertices, null_and_unread_buffers, "nullDescriptor vertexInputDynamicState") {
    VkCommandBuffer commands = begin_with_dynamic_input(vk, READS(vec3), false);
    set_attribute(vk, commands, 1, 2, VK_FORMAT_R32G32B32_SFLOAT);
    EXPECT_TRIANGLE(vk, commands, "vertex-buffer-not-bound:04007");
    bind_vertices(commands, 2, VK_NULL_HANDLE);
    EXPECT_TRIANGLE(vk, commands, "");
    commands = begin_with_dynamic_input(vk, PLAIN_VERTEX, false);
    set_attribute(vk, commands, 1, 2, VK_FORMAT_R32G32B32_SFLOAT);
    EXPECT_TRIANGLE(vk, commands, "");
}

CASE(bound_vertices, patches, "shaderObject tessellationShader") {
    VkCommandBuffer commands =
        WITH_OBJECTS(vk, PLAIN_VERTEX, PLAIN_CONTROL, PLAIN_EVALUATION, PLAIN_FRAGMENT);
    EXPECT_TRIANGLE(vk, commands, "patch-topology-mismatch:10286");
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_PATCH_LIST);
    EXPECT_TRIANGLE(vk, commands, "");
    bind_shader_objects(vk, commands, object_of(vk, PLAIN_VERTEX), object_of(vk, PLAIN_FRAGMENT));
    EXPECT_TRIANGLE(vk, commands, "patch-topology-mismatch:10747");
}

CASE(bound_vertices, points, "shaderObject -maintenance5") {
    VkCommandBuffer commands = WITH_OBJECTS(
        vk, GLSL(vert, "void main() { gl_Position = vec4(0); gl_PointSize = 1; }"), PLAIN_FRAGMENT);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_POINT_LIST);
    EXPECT_TRIANGLE(vk, commands, "");
    bind_object(vk, commands, STAGE(VERTEX), object_of(vk, PLAIN_VERTEX));
    EXPECT_TRIANGLE(vk, commands, "point-size-unwritten:10748");
}

CASE(bound_vertices, topology_of_a_geometry_shader, "geometryShader") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, GEOMETRY_OF(triangles), PLAIN_FRAGMENT);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY);
    VkCommandBuffer commands = begin_with_pipeline(vk, graphics);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP);
    EXPECT_TRIANGLE(vk, commands, "");
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY);
    EXPECT_TRIANGLE(vk, commands, "invalid-as-pipeline");
    EXPECT_WORDS(vk, "takes triangles", "00738");
}
