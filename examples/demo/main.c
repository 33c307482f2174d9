// Builds one pipeline twice under Tenon: with faulty.frag, and then with corrected.frag. It draws with that
// twice: with too short a buffer range, and with the right one.
#include "scene.h"

#include <stdbool.h>
#include <stdio.h>

#include "corrected_frag.h"
#include "faulty_frag.h"
#include "scene_vert.h"

static VkPipelineShaderStageCreateInfo create_stage(const Gpu *gpu, VkShaderStageFlagBits kind,
                                                    const uint32_t *code, size_t size) {
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                       .pCode = code};
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = kind, .pName = "main"};
    MUST(vkCreateShaderModule(gpu->device, &module, NULL, &stage.module));
    return stage;
}

// VK_NULL_HANDLE if the layer withholds the call.
static VkPipeline create_pipeline(const Gpu *gpu, const Scene *scene, const uint32_t *fragment, size_t size) {
    VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, scene_vert, sizeof scene_vert),
        create_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, fragment, size),
    };
    VkPipelineRenderingCreateInfo rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                               .colorAttachmentCount = 1,
                                               .pColorAttachmentFormats = &(VkFormat){PICTURE_FORMAT}};
    VkPipelineVertexInputStateCreateInfo vertices = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1}, .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {WIDTH, HEIGHT}}};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = VK_COLOR_COMPONENT_R_BIT}};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &samples,
        .pColorBlendState = &blend,
        .layout = scene->layout,
    };
    VkPipeline pipeline = VK_NULL_HANDLE;
    vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    for (int i = 0; i < 2; i++) vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    return pipeline;
}

// Whether the triangle is there, and brighter at its near edge than at its far tip.
static bool print_picture(const SceneData *data) {
    static const char shades[] = " .:-=+*#";
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) putchar(shades[data->picture[y][x] / 32]);
        putchar('\n');
    }
    uint8_t tip = data->picture[0][WIDTH / 2], edge = data->picture[HEIGHT - 1][WIDTH / 2];
    return tip && tip < edge;
}

int main(void) {
    Gpu gpu = {0};
    open_gpu(&gpu);
    Scene scene = create_scene(&gpu);

    puts("\n== faulty.frag compiles and is valid SPIR-V, but it does not fit the pipeline ==\n");
    vkDestroyPipeline(gpu.device, create_pipeline(&gpu, &scene, faulty_frag, sizeof faulty_frag), NULL);
    printf("errors: %u, warnings: %u\n", gpu.error_count, gpu.warning_count);
    bool has_found_faults = gpu.error_count && gpu.warning_count;

    puts("\n== corrected.frag fits the pipeline, but is drawn with 12 of the fog's 16 bytes ==\n");
    gpu.error_count = gpu.warning_count = 0;
    VkPipeline pipeline = create_pipeline(&gpu, &scene, corrected_frag, sizeof corrected_frag);
    write_set(&gpu, &scene, sizeof(float[3]));
    if (pipeline) draw_scene(&gpu, &scene, pipeline);
    printf("errors: %u, warnings: %u\n", gpu.error_count, gpu.warning_count);
    has_found_faults &= gpu.error_count == 1 && !gpu.warning_count;

    puts("\n== with all 16 ==\n");
    gpu.error_count = gpu.warning_count = 0;
    write_set(&gpu, &scene, sizeof(float[4]));
    SceneData data = pipeline ? draw_scene(&gpu, &scene, pipeline) : (SceneData){0};
    bool has_drawn = print_picture(&data);
    printf("\nerrors: %u, warnings: %u\n", gpu.error_count, gpu.warning_count);
    bool is_clean = !gpu.error_count && !gpu.warning_count;

    vkDestroyPipeline(gpu.device, pipeline, NULL);
    destroy_scene(&gpu, &scene);
    close_gpu(&gpu);
    if (has_found_faults && has_drawn && is_clean) return 0;
    fputs("tenon-demo: expected findings for faulty.frag and for the short range, then a triangle and none\n",
          stderr);
    return 1;
}
