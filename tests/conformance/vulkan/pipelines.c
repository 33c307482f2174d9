#include "tests/conformance/vulkan/pipelines.h"

static void set_default_states(Graphics *graphics) {
    static const VkViewport viewport = {0, 0, 16, 16, 0, 1};
    static const VkRect2D scissor = {{0, 0}, {16, 16}};
    *graphics = (Graphics){
        .vertex_input = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                         .pVertexBindingDescriptions = &graphics->vertex_binding,
                         .pVertexAttributeDescriptions = graphics->attributes},
        .vertex_binding = {.stride = 32},
        .input_assembly = {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                           .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .tessellation = {VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3},
        .viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1, &viewport, 1,
                     &scissor},
        .rasterization = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        .multisample = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO},
        .depth_stencil = {VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO},
        .blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                  .pAttachments = graphics->blend_attachments},
        .dynamic = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                    .pDynamicStates = graphics->dynamic_states},
        .rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                      .pColorAttachmentFormats = graphics->color_formats},
    };
    EACH (VkPipelineColorBlendAttachmentState, attachment, graphics->blend_attachments, ATTACHMENT_CAPACITY)
        attachment->colorWriteMask = 0xf;
}

Graphics *default_graphics(Context *vk) {
    Graphics *graphics = ARENA_RAW(&vk->arena, Graphics, 1);
    set_default_states(graphics);
    graphics->info = (VkGraphicsPipelineCreateInfo){
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pStages = graphics->stages,
        .pVertexInputState = &graphics->vertex_input,
        .pInputAssemblyState = &graphics->input_assembly,
        .pTessellationState = &graphics->tessellation,
        .pViewportState = &graphics->viewport,
        .pRasterizationState = &graphics->rasterization,
        .pMultisampleState = &graphics->multisample,
        .pDepthStencilState = &graphics->depth_stencil,
        .pColorBlendState = &graphics->blend,
        .pDynamicState = &graphics->dynamic,
        .layout = EMPTY_LAYOUT(vk),
    };
    Subpass subpass = {.colors = {VK_FORMAT_R8G8B8A8_UNORM}};
    if (context_has(vk, "dynamicRendering")) {
        chain(&graphics->info, &graphics->rendering);
        use_dynamic_rendering(graphics, subpass);
    } else {
        use_render_pass(vk, graphics, subpass);
    }
    return graphics;
}

VkPipelineShaderStageCreateInfo *add_stage(Graphics *graphics, VkPipelineShaderStageCreateInfo stage) {
    if (stage.stage &
        (VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT))
        graphics->input_assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    graphics->stages[graphics->info.stageCount] = stage;
    return &graphics->stages[graphics->info.stageCount++];
}

void add_attribute(Graphics *graphics, uint32_t location, VkFormat format) {
    graphics->vertex_input.vertexBindingDescriptionCount = 1;
    graphics->attributes[graphics->vertex_input.vertexAttributeDescriptionCount++] =
        (VkVertexInputAttributeDescription){.location = location, .format = format};
}

void add_dynamic_state(Graphics *graphics, VkDynamicState state) {
    graphics->dynamic_states[graphics->dynamic.dynamicStateCount++] = state;
}

void use_dynamic_rendering(Graphics *graphics, Subpass subpass) {
    uint32_t count = 0;
    for (; count < ATTACHMENT_CAPACITY && subpass.colors[count]; count++)
        graphics->color_formats[count] =
            subpass.colors[count] == UNUSED_FORMAT ? VK_FORMAT_UNDEFINED : subpass.colors[count];
    graphics->blend.attachmentCount = graphics->rendering.colorAttachmentCount = count;
    graphics->rendering.depthAttachmentFormat = subpass.depth;
    graphics->rendering.viewMask = subpass.view_mask;
    graphics->multisample.rasterizationSamples = subpass.samples ? subpass.samples : VK_SAMPLE_COUNT_1_BIT;
    graphics->info.renderPass = VK_NULL_HANDLE;
}

void use_render_pass(Context *vk, Graphics *graphics, Subpass subpass) {
    use_dynamic_rendering(graphics, subpass); // the render pass overrides what does not apply
    graphics->info.renderPass = make_render_pass(vk, subpass);
}

void make_library(Context *vk, Graphics *graphics, VkGraphicsPipelineLibraryFlagsEXT subsets) {
    VkGraphicsPipelineLibraryCreateInfoEXT library = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, NULL, subsets};
    chain(&graphics->info, ARENA_COPY(&vk->arena, &library, 1));
    graphics->info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
}

void add_libraries(Context *vk, void *info, uint32_t count, const VkPipeline *libraries) {
    VkPipelineLibraryCreateInfoKHR link = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL, count,
                                           ARENA_COPY(&vk->arena, libraries, count)};
    chain(info, ARENA_COPY(&vk->arena, &link, 1));
}

Graphics *linking_graphics(Context *vk, VkPipelineLayout layout, uint32_t count,
                           const VkPipeline *libraries) {
    Graphics *graphics = ARENA_RAW(&vk->arena, Graphics, 1);
    set_default_states(graphics);
    graphics->info =
        (VkGraphicsPipelineCreateInfo){VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .layout = layout};
    add_libraries(vk, &graphics->info, count, libraries);
    return graphics;
}

void use_flags2(Context *vk, void *info, VkPipelineCreateFlags2 flags) {
    VkPipelineCreateFlags2CreateInfo structure = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO, NULL,
                                                  flags};
    chain(info, ARENA_COPY(&vk->arena, &structure, 1));
}

VkComputePipelineCreateInfo compute_info(VkPipelineShaderStageCreateInfo stage, VkPipelineLayout layout) {
    return (VkComputePipelineCreateInfo){VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage,
                                         .layout = layout};
}

VkPipeline create_graphics(Context *vk, const Graphics *graphics) {
    VkPipeline pipeline = VK_NULL_HANDLE;
    vk->result = vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &graphics->info, NULL, &pipeline);
    OWN(vk, PIPELINE, pipeline);
    return pipeline;
}

VkPipeline create_compute(Context *vk, VkComputePipelineCreateInfo info) {
    VkPipeline pipeline = VK_NULL_HANDLE;
    vk->result = vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    OWN(vk, PIPELINE, pipeline);
    return pipeline;
}

VkPipeline create_ray_tracing(Context *vk, const VkRayTracingPipelineCreateInfoKHR *info) {
    VkPipeline pipeline = VK_NULL_HANDLE;
    vk->result = DEVICE_FUNCTION(vk, vkCreateRayTracingPipelinesKHR)(
        vk->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, info, NULL, &pipeline);
    OWN(vk, PIPELINE, pipeline);
    return pipeline;
}
