#include "tests/conformance/cases/bound_graphics.h"

VkShaderCreateInfoEXT open_shader_object(const Context *vk, Shader shader) {
    VkShaderCreateInfoEXT info = shader_object_of(shader);
    VkShaderStageFlags geometry = context_has(vk, "geometryShader") ? STAGE(GEOMETRY) : 0;
    VkShaderStageFlags control = context_has(vk, "tessellationShader") ? STAGE(TESSELLATION_CONTROL) : 0;
    switch (info.stage) {
    case STAGE(VERTEX): info.nextStage = control | geometry | STAGE(FRAGMENT); break;
    case STAGE(TESSELLATION_CONTROL): info.nextStage = STAGE(TESSELLATION_EVALUATION); break;
    case STAGE(TESSELLATION_EVALUATION): info.nextStage = geometry | STAGE(FRAGMENT); break;
    case VK_SHADER_STAGE_TASK_BIT_EXT: info.nextStage = VK_SHADER_STAGE_MESH_BIT_EXT; break;
    case STAGE(FRAGMENT): break;
    default: info.nextStage = STAGE(FRAGMENT);
    }
    return info;
}

VkShaderEXT create_object(Context *vk, VkShaderCreateInfoEXT info) {
    VkShaderEXT shader = VK_NULL_HANDLE;
    create_shader_objects(vk, 1, &info, &shader);
    return shader;
}

VkShaderEXT object_of(Context *vk, Shader shader) {
    return create_object(vk, open_shader_object(vk, shader));
}

void bind_object(const Context *vk, VkCommandBuffer commands, VkShaderStageFlagBits stage,
                 VkShaderEXT shader) {
    COMMAND(vk, vkCmdBindShadersEXT, commands, 1, &stage, &shader);
}

void bind_objects(Context *vk, VkCommandBuffer commands, uint32_t count, const Shader *shaders) {
    bind_shader_objects(vk, commands, VK_NULL_HANDLE, VK_NULL_HANDLE);
    set_default_state(vk, commands);
    EACH (const Shader, shader, shaders, count)
        bind_object(vk, commands, shader_kind(*shader), object_of(vk, *shader));
}

VkCommandBuffer begin_with_objects(Context *vk, uint32_t count, const Shader *shaders) {
    VkCommandBuffer commands = begin_drawing(vk);
    bind_objects(vk, commands, count, shaders);
    return commands;
}

void bind_graphics(Context *vk, VkCommandBuffer commands, const Graphics *graphics) {
    VkPipeline pipeline = create_graphics(vk, graphics);
    if (EXPECT_CLEAN(vk) && pipeline) vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

VkCommandBuffer begin_with_pipeline(Context *vk, const Graphics *graphics) {
    VkCommandBuffer commands = begin_drawing(vk);
    bind_graphics(vk, commands, graphics);
    return commands;
}

static VkRenderingAttachmentInfo attachment_of(VkImageView view) {
    return (VkRenderingAttachmentInfo){VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
}

VkCommandBuffer begin_with_targets(Context *vk, Targets targets) {
    VkCommandBuffer commands = begin_commands(vk);
    VkRenderingAttachmentInfo colors[] = {attachment_of(targets.colors[0]), attachment_of(targets.colors[1])};
    VkRenderingAttachmentInfo depth = attachment_of(targets.depth), stencil = attachment_of(targets.stencil);
    vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .renderArea.extent = {IMAGE_EXTENT, IMAGE_EXTENT},
                                                     .layerCount = 1, .viewMask = targets.view_mask,
                                                     .colorAttachmentCount = targets.color_count,
                                                     .pColorAttachments = colors, .pDepthAttachment = &depth,
                                                     .pStencilAttachment = &stencil});
    return commands;
}

VkCommandBuffer begin_in_render_pass(Context *vk, VkRenderPass pass) {
    VkFramebuffer framebuffer = VK_NULL_HANDLE;
    vkCreateFramebuffer(vk->device,
                        &(VkFramebufferCreateInfo){VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, NULL, 0, pass,
                                                   LIST(VkImageView, VIEW(vk, R8G8B8A8_UNORM)), IMAGE_EXTENT,
                                                   IMAGE_EXTENT, 1},
                        NULL, &framebuffer);
    OWN(vk, FRAMEBUFFER, framebuffer);
    VkCommandBuffer commands = begin_commands(vk);
    vkCmdBeginRenderPass(commands,
                         &(VkRenderPassBeginInfo){VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                                  NULL,
                                                  pass,
                                                  framebuffer,
                                                  {{0, 0}, {IMAGE_EXTENT, IMAGE_EXTENT}},
                                                  LIST(VkClearValue, {{{0}}})},
                         VK_SUBPASS_CONTENTS_INLINE);
    return commands;
}
