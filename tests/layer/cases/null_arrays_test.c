// A null array with a count is for other layers to report. Tenon neither crashes nor guesses, and the call
// goes down.
#include "tests/layer/cases/setup.h"

#define EXPECT_UNCHECKED_WITHOUT(pointer, creation)                                                          \
    do {                                                                                                     \
        const void *saved = (pointer);                                                                       \
        CHECK(saved);                                                                                        \
        (pointer) = NULL;                                                                                    \
        creation;                                                                                            \
        EXPECT_CLEAN(vk);                                                                                    \
        (pointer) = saved;                                                                                   \
    } while (0)

CASE(null_arrays, of_a_graphics_pipeline, "-maintenance9 -vertexAttributeRobustness") {
    Graphics *graphics = GRAPHICS(
        vk, GLSL(vert, "layout(location = 0) in vec4 position; void main() { gl_Position = position; }"),
        PLAIN_FRAGMENT);
    add_attribute(graphics, 0, VK_FORMAT_R32G32B32A32_SFLOAT);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_SCISSOR);
    VkSpecializationInfo *values = SPECIALIZATION(vk, 1);
    graphics->stages[0].pSpecializationInfo = values;
    VkPipelineColorWriteCreateInfoEXT writes = {.sType =
                                                    VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT,
                                                .attachmentCount = 1,
                                                .pColorWriteEnables = &(VkBool32){VK_TRUE}};
    chain(&graphics->blend, &writes);
    EXPECT_UNCHECKED_WITHOUT(graphics->info.pStages, create_graphics(vk, graphics));
    EXPECT_UNCHECKED_WITHOUT(graphics->vertex_input.pVertexBindingDescriptions,
                             create_graphics(vk, graphics));
    EXPECT_UNCHECKED_WITHOUT(graphics->vertex_input.pVertexAttributeDescriptions,
                             create_graphics(vk, graphics));
    EXPECT_UNCHECKED_WITHOUT(graphics->dynamic.pDynamicStates, create_graphics(vk, graphics));
    EXPECT_UNCHECKED_WITHOUT(graphics->blend.pAttachments, create_graphics(vk, graphics));
    EXPECT_UNCHECKED_WITHOUT(writes.pColorWriteEnables, create_graphics(vk, graphics));
    EXPECT_UNCHECKED_WITHOUT(values->pMapEntries, create_graphics(vk, graphics));
    EXPECT_UNCHECKED_WITHOUT(values->pData, create_graphics(vk, graphics));
    use_dynamic_rendering(graphics, (Subpass){.colors = {VK_FORMAT_R8G8B8A8_UNORM}});
    EXPECT_UNCHECKED_WITHOUT(graphics->rendering.pColorAttachmentFormats, create_graphics(vk, graphics));
    chain(&graphics->info,
          &(VkPipelineLibraryCreateInfoKHR){.sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                            .libraryCount = 2});
    create_graphics(vk, graphics);
    EXPECT_CLEAN(vk);
}

CASE(null_arrays, of_a_render_pass, "") {
    VkAttachmentReference reference = {0};
    VkSubpassDescription subpass = {.inputAttachmentCount = 1,
                                    .pInputAttachments = &reference,
                                    .colorAttachmentCount = 1,
                                    .pColorAttachments = &reference};
    VkRenderPassMultiviewCreateInfo views = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                             .subpassCount = 1,
                                             .pViewMasks = &(uint32_t){1}};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .pNext = &views,
                                   .attachmentCount = 1,
                                   .pAttachments = &(VkAttachmentDescription){.format = VK_FORMAT_R8_UNORM},
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    EXPECT_UNCHECKED_WITHOUT(info.pAttachments, create_render_pass(vk, &info));
    EXPECT_UNCHECKED_WITHOUT(info.pSubpasses, create_render_pass(vk, &info));
    EXPECT_UNCHECKED_WITHOUT(subpass.pColorAttachments, create_render_pass(vk, &info));
    EXPECT_UNCHECKED_WITHOUT(subpass.pInputAttachments, create_render_pass(vk, &info));
    EXPECT_UNCHECKED_WITHOUT(views.pViewMasks, create_render_pass(vk, &info));
}

// A layout that lacks its arrays is unknown, and not empty, so no shader seems to miss a binding.
CASE(null_arrays, of_layouts, "") {
    VkPipelineShaderStageCreateInfo stage = stage_of(vk, SUMMING);
    create_compute(vk, compute_info(stage, SETS_LAYOUT(vk, make_set_layout(vk, 0, 1, NULL))));
    EXPECT_CLEAN(vk);
    create_compute(vk, compute_info(stage, make_layout(vk, 0, 1, NULL, EMPTY_LIST)));
    EXPECT_CLEAN(vk);
    create_compute(vk, compute_info(stage, make_layout(vk, 0, EMPTY_LIST, 1, NULL)));
    EXPECT_CLEAN(vk);
    VkShaderCreateInfoEXT shader = shader_object_of(SUMMING);
    shader.setLayoutCount = 1;
    create_shader_objects(vk, 1, &shader, NULL);
    EXPECT_CLEAN(vk);
}

CASE(null_arrays, of_a_ray_tracing_pipeline, "") {
    VkRayTracingPipelineCreateInfoKHR *info = RAY_TRACING(vk, EMPTY_LAYOUT(vk), GLSL(rgen, "void main() {}"));
    EXPECT_UNCHECKED_WITHOUT(info->pStages, create_ray_tracing(vk, info));
    EXPECT_UNCHECKED_WITHOUT(info->pGroups, create_ray_tracing(vk, info));
}

CASE(null_arrays, of_create_infos, "") {
    VkPipeline pipeline = VK_NULL_HANDLE;
    CHECK_EQUAL(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, NULL, NULL, &pipeline), VK_SUCCESS);
    OWN(vk, PIPELINE, pipeline);
}
