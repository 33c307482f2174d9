// What the cases about the graphics state at a draw share.
#pragma once

#include "tests/conformance/cases/graphics.h"
#include "tests/conformance/cases/scene.h"

#define STAGE(NAME) VK_SHADER_STAGE_##NAME##_BIT
#define COMMAND(vk, name, ...) DEVICE_FUNCTION(vk, name)(__VA_ARGS__)
#define MESH_EXTENSION "#extension GL_EXT_mesh_shader : require\n"
#define PLAIN_TASK GLSL(task, MESH_EXTENSION "void main() { EmitMeshTasksEXT(1, 1, 1); }")
#define PLAIN_MESH                                                                                           \
    GLSL(mesh, MESH_EXTENSION "layout(triangles, max_vertices = 3, max_primitives = 1) out; void main() {}")
#define PLAIN_CONTROL GLSL(tesc, "layout(vertices = 3) out; void main() {}")
#define PLAIN_EVALUATION GLSL(tese, "layout(triangles) in; void main() { gl_Position = vec4(0); }")
#define GEOMETRY_OF(input)                                                                                   \
    GLSL(geom, "layout(" #input ") in; layout(triangle_strip, max_vertices = 1) out; void main() { "         \
               "gl_Position = vec4(0); EmitVertex(); }")

#define EXPECT_TRIANGLE(vk, commands, expected)                                                              \
    do {                                                                                                     \
        draw_triangle(commands);                                                                             \
        EXPECT_MESSAGES(vk, expected);                                                                       \
    } while (0)

// It may be followed by any stage that can follow it.
VkShaderCreateInfoEXT open_shader_object(const Context *vk, Shader shader);
VkShaderEXT create_object(Context *vk, VkShaderCreateInfoEXT info);
VkShaderEXT object_of(Context *vk, Shader shader);
void bind_object(const Context *vk, VkCommandBuffer commands, VkShaderStageFlagBits stage,
                 VkShaderEXT shader);
// Binds new shader objects, and null to the other stages, and sets the default state.
void bind_objects(Context *vk, VkCommandBuffer commands, uint32_t count, const Shader *shaders);
#define BIND_OBJECTS(vk, commands, ...) bind_objects(vk, commands, LIST(Shader, __VA_ARGS__))
// The same in a new command buffer that is inside a rendering.
VkCommandBuffer begin_with_objects(Context *vk, uint32_t count, const Shader *shaders);
#define WITH_OBJECTS(vk, ...) begin_with_objects(vk, LIST(Shader, __VA_ARGS__))
// Creates the pipeline, which must have no message, and binds it.
void bind_graphics(Context *vk, VkCommandBuffer commands, const Graphics *graphics);
VkCommandBuffer begin_with_pipeline(Context *vk, const Graphics *graphics);

// The views of a dynamic rendering. Each may be null.
typedef struct Targets {
    uint32_t color_count;
    VkImageView colors[2], depth, stencil;
    uint32_t view_mask;
} Targets;

VkCommandBuffer begin_with_targets(Context *vk, Targets targets);
// For a render pass with one R8G8B8A8_UNORM attachment.
VkCommandBuffer begin_in_render_pass(Context *vk, VkRenderPass pass);
