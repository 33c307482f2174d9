#include "tests/conformance/cases/scene.h"

static Scene start_scene(Context *vk, VkDescriptorSetLayout set_layout, uint32_t push_size) {
    VkPushConstantRange range = PUSH_RANGE(FRAGMENT_BIT, 0, push_size);
    return (Scene){.vk = vk,
                   .set_layout = set_layout,
                   .push_size = push_size,
                   .set = set_layout ? make_set(vk, set_layout) : VK_NULL_HANDLE,
                   .layout =
                       make_layout(vk, 0, set_layout != VK_NULL_HANDLE, &set_layout, push_size != 0, &range)};
}

Scene pipeline_scene(Context *vk, Shader fragment, VkDescriptorSetLayout set_layout, uint32_t push_size) {
    Scene scene = start_scene(vk, set_layout, push_size);
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, fragment);
    graphics->info.layout = scene.layout;
    scene.pipeline = create_graphics(vk, graphics);
    return scene;
}

Scene object_scene(Context *vk, Shader fragment, VkDescriptorSetLayout set_layout, uint32_t push_size) {
    Scene scene = start_scene(vk, set_layout, push_size);
    VkPushConstantRange range = PUSH_RANGE(FRAGMENT_BIT, 0, push_size);
    VkShaderCreateInfoEXT infos[] = {shader_object_of(PLAIN_VERTEX), shader_object_of(fragment)};
    infos[0].nextStage = VK_SHADER_STAGE_FRAGMENT_BIT;
    EACH (VkShaderCreateInfoEXT, info, infos, COUNT_OF(infos)) {
        info->setLayoutCount = set_layout != VK_NULL_HANDLE;
        info->pSetLayouts = &set_layout;
        info->pushConstantRangeCount = push_size != 0;
        info->pPushConstantRanges = &range;
    }
    create_shader_objects(vk, COUNT_OF(infos), infos, scene.shaders);
    return scene;
}

VkCommandBuffer begin_scene(const Scene *scene) {
    VkCommandBuffer commands = begin_drawing(scene->vk);
    if (scene->shaders[0]) {
        bind_shader_objects(scene->vk, commands, scene->shaders[0], scene->shaders[1]);
        set_default_state(scene->vk, commands);
    } else if (CHECK(scene->pipeline)) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->pipeline);
    }
    return commands;
}

void bind_scene_set(const Scene *scene, VkCommandBuffer commands) {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->layout, 0, 1, &scene->set,
                            EMPTY_LIST);
}

void draw_triangle(VkCommandBuffer commands) {
    vkCmdDraw(commands, 3, 1, 0, 0);
}

VkCommandBuffer draw_scene(const Scene *scene, const void *pushed) {
    VkCommandBuffer commands = begin_scene(scene);
    if (scene->set) bind_scene_set(scene, commands);
    if (pushed)
        vkCmdPushConstants(commands, scene->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, scene->push_size,
                           pushed);
    draw_triangle(commands);
    return commands;
}
