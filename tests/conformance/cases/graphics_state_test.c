// The layer's reading of a graphics pipeline's fixed-function state.
#include "tests/conformance/cases/graphics.h"

#define OPAQUE GLSL(frag, "layout(location = 0) out vec3 color; void main() { color = vec3(1); }")
#define CONTROL                                                                                              \
    GLSL(tesc, "layout(vertices = 3) out;"                                                                   \
               "void main() { gl_TessLevelInner[0] = 1; gl_TessLevelOuter = float[](1, 1, 1, 1); }")
#define EVALUATION GLSL(tese, "layout(triangles) in; void main() { gl_Position = vec4(0); }")
#define LINE_GEOMETRY                                                                                        \
    GLSL(geom, "layout(lines) in; layout(line_strip, max_vertices = 2) out;"                                 \
               "void main() { gl_Position = vec4(0); EmitVertex(); }")
#define MESH                                                                                                 \
    GLSL(mesh, "#extension GL_EXT_mesh_shader : require\n"                                                   \
               "layout(triangles, max_vertices = 3, max_primitives = 1) out;"                                \
               "void main() { SetMeshOutputsEXT(1, 0); gl_MeshVerticesEXT[0].gl_Position = vec4(0); }")

CASE(vertex_input, attributes, NO_DEFAULT_ATTRIBUTES) {
    Graphics *graphics = GRAPHICS(vk, POSITIONED, PLAIN_FRAGMENT);
    EXPECT_PIPELINE(vk, graphics, "vertex-attribute-missing:07904");
    EXPECT_WORDS(vk, "`position`", "location 1");
    add_attribute(graphics, 1, VK_FORMAT_R32_SINT);
    EXPECT_PIPELINE(vk, graphics, "vertex-attribute-type:08733");
    graphics->attributes[0].format = RGBA;
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(vertex_input, descriptions, "") {
    Graphics *graphics = GRAPHICS(vk, POSITIONED, PLAIN_FRAGMENT);
    add_attribute(graphics, 1, VK_FORMAT_D32_SFLOAT);
    EXPECT_PIPELINE(vk, graphics, "vertex-format-unsupported:00623");
    graphics->attributes[0] = (VkVertexInputAttributeDescription){1, 1, RGBA};
    EXPECT_PIPELINE(vk, graphics, "vertex-binding-missing:00615");
    graphics->vertex_binding =
        (VkVertexInputBindingDescription){1, vk->properties.limits.maxVertexInputBindingStride + 1};
    EXPECT_PIPELINE(vk, graphics, "vertex-input-limit:00619");
}

CASE(vertex_input, dynamic, NO_DEFAULT_ATTRIBUTES " vertexInputDynamicState") {
    Graphics *graphics = GRAPHICS(vk, POSITIONED, PLAIN_FRAGMENT);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    EXPECT_PIPELINE(vk, graphics, "");
    KHRONOS_DIFFERS("it crashes on a pVertexInputState that the dynamic state says is ignored");
    graphics->info.pVertexInputState = GARBAGE;
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(graphics_stages, combinations, "tessellationShader") {
    EXPECT_PIPELINE(vk, GRAPHICS(vk, PLAIN_FRAGMENT, EVALUATION, PLAIN_VERTEX, CONTROL), "");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, PLAIN_FRAGMENT), "first-stage-missing:02096");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, PLAIN_VERTEX, PLAIN_VERTEX, PLAIN_FRAGMENT), "stage-repeated:06897");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, PLAIN_VERTEX, CONTROL, PLAIN_FRAGMENT),
                    "tessellation-stage-unpaired:00729");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, PLAIN_VERTEX, PLAIN_COMPUTE, PLAIN_FRAGMENT),
                    "stage-not-graphics:06896");
}

CASE(graphics_stages, topology, "tessellationShader geometryShader") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, CONTROL, EVALUATION, PLAIN_FRAGMENT);
    graphics->input_assembly.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    EXPECT_PIPELINE(vk, graphics, "patch-topology-mismatch:08888");
    graphics = GRAPHICS(vk, PLAIN_VERTEX, LINE_GEOMETRY, PLAIN_FRAGMENT);
    EXPECT_PIPELINE(vk, graphics, "geometry-input-mismatch:00738");
    graphics->input_assembly.topology = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP;
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(graphics_stages, point_size, "-maintenance5") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    graphics->input_assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    EXPECT_PIPELINE(vk, graphics, "point-size-unwritten:08773");
    graphics->stages[0] =
        stage_of(vk, GLSL(vert, "void main() { gl_Position = vec4(0); gl_PointSize = 1; }"));
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(graphics_stages, mesh, "meshShader") {
    EXPECT_PIPELINE(vk, GRAPHICS(vk, MESH, PLAIN_VERTEX, PLAIN_FRAGMENT), "mesh-and-primitive-stages:02095");
    Graphics *graphics = GRAPHICS(vk, MESH, PLAIN_FRAGMENT);
    KHRONOS_DIFFERS("it crashes on pointers to state that a mesh pipeline does not use");
    graphics->info.pVertexInputState = GARBAGE;
    graphics->info.pInputAssemblyState = GARBAGE;
    graphics->info.pTessellationState = GARBAGE;
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(graphics_state, discard_ignores_fragment_state, "") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX);
    graphics->rasterization.rasterizerDiscardEnable = VK_TRUE;
    graphics->info.pViewportState = GARBAGE;
    graphics->info.pMultisampleState = GARBAGE;
    graphics->info.pDepthStencilState = GARBAGE;
    graphics->info.pColorBlendState = GARBAGE;
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(graphics_state, discard_with_a_fragment_stage, "") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    graphics->rasterization.rasterizerDiscardEnable = VK_TRUE;
    EXPECT_PIPELINE(vk, graphics, "stage-outside-subset:06894");
}

CASE(graphics_state, absent_attachments_ignore_their_state, "") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    KHRONOS_DIFFERS("it crashes on pointers to the state of attachments that are not there");
    graphics->info.pDepthStencilState = GARBAGE;
    EXPECT_PIPELINE(vk, graphics, "");
    use_render_pass(vk, graphics, (Subpass){.colors = {UNUSED_FORMAT}});
    graphics->info.pColorBlendState = GARBAGE;
    graphics->rendering.pColorAttachmentFormats = GARBAGE;
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(graphics_state, dynamic_discard_keeps_fragment_state, "") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, OPAQUE);
    graphics->rasterization.rasterizerDiscardEnable = VK_TRUE;
    graphics->multisample.alphaToCoverageEnable = VK_TRUE;
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
    EXPECT_PIPELINE(vk, graphics, "alpha-to-coverage-without-alpha:08891");
}

CASE(graphics_state, dynamic_alpha_to_coverage, "extendedDynamicState3AlphaToCoverageEnable") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, OPAQUE);
    graphics->multisample.alphaToCoverageEnable = VK_TRUE;
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT);
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(graphics_state, no_layout, OWN_DEVICE) {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    graphics->info.layout = VK_NULL_HANDLE;
    EXPECT_PIPELINE(vk, graphics, "graphics-layout-missing:06602");
}

CASE(multiview, geometry_feature, "multiview geometryShader -multiviewGeometryShader") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, LINE_GEOMETRY, PLAIN_FRAGMENT);
    graphics->input_assembly.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    Subpass views = {.colors = {RGBA}, .view_mask = 3};
    use_dynamic_rendering(graphics, views);
    EXPECT_PIPELINE(vk, graphics, "multiview-stage-not-enabled:06058");
    use_render_pass(vk, graphics, views);
    EXPECT_PIPELINE(vk, graphics, "multiview-stage-not-enabled:06048");
    // The render pass takes the place of the chained view mask.
    use_render_pass(vk, graphics, (Subpass){.colors = {RGBA}});
    graphics->rendering.viewMask = 3;
    EXPECT_PIPELINE(vk, graphics, "");
}
