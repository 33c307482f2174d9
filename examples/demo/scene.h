// A triangle that recedes into fog, drawn off screen.
#pragma once

#include "gpu.h"

enum { WIDTH = 48, HEIGHT = 12 };
#define PICTURE_FORMAT VK_FORMAT_R8_UNORM

// One mapped buffer holds it all. 256 bytes is the most that a device may ask a uniform block to align to.
typedef struct SceneData {
    _Alignas(256) float camera[4][4];
    _Alignas(256) float fog[4];
    uint8_t picture[HEIGHT][WIDTH];
} SceneData;

typedef struct Scene {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    VkDeviceMemory buffer_memory, image_memory;
    void *mapped;
} Scene;

Scene create_scene(const Gpu *gpu);
// Points the set at the camera, and at so many bytes of the fog.
void write_set(const Gpu *gpu, const Scene *scene, VkDeviceSize fog_size);
SceneData draw_scene(const Gpu *gpu, const Scene *scene, VkPipeline pipeline);
void destroy_scene(const Gpu *gpu, const Scene *scene);
