#include "tests/conformance/vulkan/commands.h"

VkCommandPool make_command_pool(Context *vk) {
    VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandPool pool = VK_NULL_HANDLE;
    vk->result = vkCreateCommandPool(vk->device, &info, NULL, &pool);
    OWN(vk, COMMAND_POOL, pool);
    return pool;
}

VkCommandBuffer allocate_commands(const Context *vk, VkCommandPool pool, VkCommandBufferLevel level) {
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool, level, 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    vkAllocateCommandBuffers(vk->device, &info, &commands);
    return commands;
}

void restart_commands(VkCommandBuffer commands) {
    vkResetCommandBuffer(commands, 0);
    vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
}

VkCommandBuffer begin_commands(Context *vk) {
    VkCommandBuffer commands = allocate_commands(vk, make_command_pool(vk), VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    restart_commands(commands);
    return commands;
}

VkCommandBuffer begin_secondary(Context *vk) {
    VkCommandBuffer commands =
        allocate_commands(vk, make_command_pool(vk), VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    VkCommandBufferInheritanceInfo inherited = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                                               .pInheritanceInfo = &inherited});
    return commands;
}

void begin_rendering_to(VkCommandBuffer commands, VkImageView view) {
    VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
    vkCmdBeginRendering(commands,
                        &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                           .renderArea.extent = {IMAGE_EXTENT, IMAGE_EXTENT}, .layerCount = 1,
                                           .colorAttachmentCount = 1, .pColorAttachments = &color});
}

VkCommandBuffer begin_drawing(Context *vk) {
    VkImageView target = VIEW(vk, R8G8B8A8_UNORM);
    VkCommandBuffer commands = begin_commands(vk);
    begin_rendering_to(commands, target);
    return commands;
}

void bind_shader_objects(const Context *vk, VkCommandBuffer commands, VkShaderEXT vertex,
                         VkShaderEXT fragment) {
    static const struct {
        const char *feature;
        VkShaderStageFlagBits stage;
    } optional[] = {{"tessellationShader", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
                    {"tessellationShader", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
                    {"geometryShader", VK_SHADER_STAGE_GEOMETRY_BIT},
                    {"taskShader", VK_SHADER_STAGE_TASK_BIT_EXT},
                    {"meshShader", VK_SHADER_STAGE_MESH_BIT_EXT}};
    VkShaderStageFlagBits stages[2 + COUNT_OF(optional)] = {VK_SHADER_STAGE_VERTEX_BIT,
                                                            VK_SHADER_STAGE_FRAGMENT_BIT};
    VkShaderEXT shaders[COUNT_OF(stages)] = {vertex, fragment};
    uint32_t count = 2;
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (context_has(vk, optional[i].feature)) stages[count++] = optional[i].stage;
    DEVICE_FUNCTION(vk, vkCmdBindShadersEXT)(commands, count, stages, shaders);
}

// Sets it if the device has the feature or the extension.
#define SET_WITH(name, command, ...)                                                                         \
    if (context_has(vk, name)) DEVICE_FUNCTION(vk, command)(commands, __VA_ARGS__)
#define SET(command, ...) DEVICE_FUNCTION(vk, command)(commands, __VA_ARGS__)

void set_default_state(const Context *vk, VkCommandBuffer commands) {
    vkCmdSetViewportWithCount(commands, LIST(VkViewport, {0, 0, IMAGE_EXTENT, IMAGE_EXTENT, 0, 1}));
    vkCmdSetScissorWithCount(commands, LIST(VkRect2D, {{0, 0}, {IMAGE_EXTENT, IMAGE_EXTENT}}));
    vkCmdSetRasterizerDiscardEnable(commands, VK_FALSE);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetPrimitiveRestartEnable(commands, VK_FALSE);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
    vkCmdSetLineWidth(commands, 1);
    vkCmdSetDepthTestEnable(commands, VK_FALSE);
    vkCmdSetDepthWriteEnable(commands, VK_FALSE);
    vkCmdSetDepthBiasEnable(commands, VK_FALSE);
    vkCmdSetDepthBoundsTestEnable(commands, VK_FALSE);
    vkCmdSetStencilTestEnable(commands, VK_FALSE);
    SET(vkCmdSetVertexInputEXT, EMPTY_LIST, EMPTY_LIST);
    SET(vkCmdSetPolygonModeEXT, VK_POLYGON_MODE_FILL);
    SET(vkCmdSetRasterizationSamplesEXT, VK_SAMPLE_COUNT_1_BIT);
    SET(vkCmdSetSampleMaskEXT, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    SET(vkCmdSetAlphaToCoverageEnableEXT, VK_FALSE);
    SET(vkCmdSetColorBlendEnableEXT, 0, LIST(VkBool32, VK_FALSE));
    SET(vkCmdSetColorBlendEquationEXT, 0, LIST(VkColorBlendEquationEXT, {0}));
    SET(vkCmdSetColorWriteMaskEXT, 0, LIST(VkColorComponentFlags, 0xf));
    SET_WITH("alphaToOne", vkCmdSetAlphaToOneEnableEXT, VK_FALSE);
    SET_WITH("logicOp", vkCmdSetLogicOpEnableEXT, VK_FALSE);
    SET_WITH("depthClamp", vkCmdSetDepthClampEnableEXT, VK_FALSE);
    SET_WITH("depthClipEnable", vkCmdSetDepthClipEnableEXT, VK_TRUE);
    SET_WITH("depthClipControl", vkCmdSetDepthClipNegativeOneToOneEXT, VK_FALSE);
    SET_WITH("colorWriteEnable", vkCmdSetColorWriteEnableEXT, LIST(VkBool32, VK_TRUE));
    SET_WITH("geometryStreams", vkCmdSetRasterizationStreamEXT, 0);
    SET_WITH("tessellationShader", vkCmdSetTessellationDomainOriginEXT,
             VK_TESSELLATION_DOMAIN_ORIGIN_UPPER_LEFT);
    SET_WITH("tessellationShader", vkCmdSetPatchControlPointsEXT, 3);
    SET_WITH("VK_EXT_provoking_vertex", vkCmdSetProvokingVertexModeEXT,
             VK_PROVOKING_VERTEX_MODE_FIRST_VERTEX_EXT);
    SET_WITH("VK_EXT_line_rasterization", vkCmdSetLineRasterizationModeEXT,
             VK_LINE_RASTERIZATION_MODE_DEFAULT);
    SET_WITH("VK_EXT_line_rasterization", vkCmdSetLineStippleEnableEXT, VK_FALSE);
    SET_WITH("VK_EXT_sample_locations", vkCmdSetSampleLocationsEnableEXT, VK_FALSE);
    SET_WITH("VK_EXT_conservative_rasterization", vkCmdSetConservativeRasterizationModeEXT,
             VK_CONSERVATIVE_RASTERIZATION_MODE_DISABLED_EXT);
    SET_WITH("attachmentFeedbackLoopDynamicState", vkCmdSetAttachmentFeedbackLoopEnableEXT, 0);
}

VkResult submit_commands(const Context *vk, VkCommandBuffer commands) {
    VkQueue queue;
    vkGetDeviceQueue(vk->device, 0, 0, &queue);
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    VkResult result = vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE);
    return result == VK_SUCCESS ? vkQueueWaitIdle(queue) : result;
}

void begin_label(const Context *vk, VkCommandBuffer commands, const char *text) {
    INSTANCE_FUNCTION(vk, vkCmdBeginDebugUtilsLabelEXT)
    (commands, &(VkDebugUtilsLabelEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = text});
}
