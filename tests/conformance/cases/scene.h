// What the cases about draws share: a fragment shader, one set and some push constants.
#pragma once

#include "tests/conformance/harness/case.h"
#include "tests/conformance/vulkan/commands.h"

#define NOT_ROBUST "-robustBufferAccess -robustBufferAccess2"
#define SHADES(declarations, statements)                                                                     \
    GLSL(frag, declarations                                                                                  \
         "\nlayout(location = 0) out vec4 color; void main() { color = vec4(0);" statements "}")
#define SHOWS(declarations, value) SHADES(declarations, "color = vec4(" value ");")
#define FRAGMENT_BINDING(number, TYPE, count) BINDING(number, TYPE, count, FRAGMENT_BIT)

typedef struct Scene {
    Context *vk;
    VkDescriptorSetLayout set_layout; // may be null
    uint32_t push_size;
    VkPipelineLayout layout;
    VkPipeline pipeline; // null if it has shader objects
    VkShaderEXT shaders[2];
    VkDescriptorSet set; // null without a set layout
} Scene;

// The push constants are for the fragment stage.
Scene pipeline_scene(Context *vk, Shader fragment, VkDescriptorSetLayout set_layout, uint32_t push_size);
Scene object_scene(Context *vk, Shader fragment, VkDescriptorSetLayout set_layout, uint32_t push_size);
#define SCENE(vk, fragment, ...) pipeline_scene(vk, fragment, SET_LAYOUT(vk, __VA_ARGS__), 0)

// A new command buffer in a rendering, with the shaders bound and nothing else.
VkCommandBuffer begin_scene(const Scene *scene);
void bind_scene_set(const Scene *scene, VkCommandBuffer commands);
void draw_triangle(VkCommandBuffer commands);
// Records all of it into a new command buffer, with one draw. `pushed` has push_size bytes, or is NULL.
VkCommandBuffer draw_scene(const Scene *scene, const void *pushed);

#define EXPECT_DRAW(scene, pushed, expected)                                                                 \
    do {                                                                                                     \
        draw_scene(scene, pushed);                                                                           \
        EXPECT_MESSAGES((scene)->vk, expected);                                                              \
    } while (0)
