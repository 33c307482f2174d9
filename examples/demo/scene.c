#include "scene.h"

#include <stddef.h>
#include <string.h>

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

// The camera is at binding 0 and the fog at binding 1. One float is pushed: the exposure.
static void create_layouts(VkDevice device, Scene *scene) {
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL_GRAPHICS},
        {1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL_GRAPHICS},
    };
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = 2, .pBindings = bindings};
    MUST(vkCreateDescriptorSetLayout(device, &set, NULL, &scene->set_layout));
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &scene->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(float)},
    };
    MUST(vkCreatePipelineLayout(device, &layout, NULL, &scene->layout));
}

static void create_buffer(const Gpu *gpu, Scene *scene) {
    VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = sizeof(SceneData),
                                 .usage =
                                     VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    MUST(vkCreateBuffer(gpu->device, &buffer, NULL, &scene->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, scene->buffer, &needs);
    scene->buffer_memory =
        allocate(gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    MUST(vkBindBufferMemory(gpu->device, scene->buffer, scene->buffer_memory, 0));
    MUST(vkMapMemory(gpu->device, scene->buffer_memory, 0, VK_WHOLE_SIZE, 0, &scene->mapped));
    SceneData data = {.camera = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}},
                      .fog = {0, 0, 0, 0.9F}};
    memcpy(scene->mapped, &data, sizeof data);
}

static void create_image(const Gpu *gpu, Scene *scene) {
    VkImageCreateInfo image = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = PICTURE_FORMAT,
        .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    MUST(vkCreateImage(gpu->device, &image, NULL, &scene->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, scene->image, &needs);
    scene->image_memory = allocate(gpu, needs, 0);
    MUST(vkBindImageMemory(gpu->device, scene->image, scene->image_memory, 0));
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = scene->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = PICTURE_FORMAT,
                                  .subresourceRange = whole_image};
    MUST(vkCreateImageView(gpu->device, &view, NULL, &scene->view));
}

static void create_set(VkDevice device, Scene *scene) {
    VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 2}};
    MUST(vkCreateDescriptorPool(device, &pool, NULL, &scene->pool));
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, scene->pool, 1,
                                       &scene->set_layout};
    MUST(vkAllocateDescriptorSets(device, &set, &scene->set));
}

void write_set(const Gpu *gpu, const Scene *scene, VkDeviceSize fog_size) {
    VkDescriptorBufferInfo blocks[] = {{scene->buffer, offsetof(SceneData, camera), sizeof(float[4][4])},
                                       {scene->buffer, offsetof(SceneData, fog), fog_size}};
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = scene->set,
                                  .descriptorCount = 2, .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                  .pBufferInfo = blocks};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

Scene create_scene(const Gpu *gpu) {
    Scene scene = {0};
    create_layouts(gpu->device, &scene);
    create_buffer(gpu, &scene);
    create_image(gpu, &scene);
    create_set(gpu->device, &scene);
    name_object(gpu, VK_OBJECT_TYPE_BUFFER, (uint64_t)scene.buffer, "frame data");
    return scene;
}

// Orders all that comes before against all that follows, the host's reads included.
static void synchronize(VkCommandBuffer commands, VkImage image, VkImageLayout old_layout) {
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    VkImageMemoryBarrier layout = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   NULL,
                                   memory.srcAccessMask,
                                   memory.dstAccessMask,
                                   old_layout,
                                   VK_IMAGE_LAYOUT_GENERAL,
                                   .image = image,
                                   .subresourceRange = whole_image};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                         NULL, 1, &layout);
}

static void record(VkCommandBuffer commands, const Scene *scene, VkPipeline pipeline) {
    MUST(vkBeginCommandBuffer(commands,
                              &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    synchronize(commands, scene->image, VK_IMAGE_LAYOUT_UNDEFINED);
    VkRenderingAttachmentInfo target = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL, scene->view,
                                        VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingInfo rendering = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {WIDTH, HEIGHT},
                                 .layerCount = 1, .colorAttachmentCount = 1, .pColorAttachments = &target};
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->layout, 0, 1, &scene->set, 0,
                            NULL);
    vkCmdPushConstants(commands, scene->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(float), &(float){1});
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    synchronize(commands, scene->image, VK_IMAGE_LAYOUT_GENERAL);
    VkBufferImageCopy region = {offsetof(SceneData, picture),
                                .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {WIDTH, HEIGHT, 1}};
    vkCmdCopyImageToBuffer(commands, scene->image, VK_IMAGE_LAYOUT_GENERAL, scene->buffer, 1, &region);
    synchronize(commands, scene->image, VK_IMAGE_LAYOUT_GENERAL);
    MUST(vkEndCommandBuffer(commands));
}

SceneData draw_scene(const Gpu *gpu, const Scene *scene, VkPipeline pipeline) {
    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = gpu->queue_family};
    VkCommandPool pool;
    MUST(vkCreateCommandPool(gpu->device, &pool_info, NULL, &pool));
    VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool,
                                       VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands;
    MUST(vkAllocateCommandBuffers(gpu->device, &one, &commands));
    name_object(gpu, VK_OBJECT_TYPE_COMMAND_BUFFER, (uintptr_t)commands, "main");
    record(commands, scene, pipeline);
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    MUST(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(gpu->queue));
    vkDestroyCommandPool(gpu->device, pool, NULL);
    SceneData data;
    memcpy(&data, scene->mapped, sizeof data);
    return data;
}

void destroy_scene(const Gpu *gpu, const Scene *scene) {
    vkDestroyDescriptorPool(gpu->device, scene->pool, NULL);
    vkDestroyImageView(gpu->device, scene->view, NULL);
    vkDestroyImage(gpu->device, scene->image, NULL);
    vkFreeMemory(gpu->device, scene->image_memory, NULL);
    vkDestroyBuffer(gpu->device, scene->buffer, NULL);
    vkFreeMemory(gpu->device, scene->buffer_memory, NULL);
    vkDestroyPipelineLayout(gpu->device, scene->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, scene->set_layout, NULL);
}
