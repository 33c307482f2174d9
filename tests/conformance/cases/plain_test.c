// The defaults that the other cases start from are valid.
#include "tests/conformance/harness/case.h"

static void create_plain_pipelines(Context *vk) {
    create_graphics(vk, GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT));
    EXPECT_CLEAN(vk);
    create_compute(vk, compute_info(stage_of(vk, PLAIN_COMPUTE), EMPTY_LAYOUT(vk)));
    EXPECT_CLEAN(vk);
}

CASE(plain, pipelines, "") {
    create_plain_pipelines(vk);
}

CASE(plain, pipelines_on_a_bare_first_version, "1.0 -all") {
    CHECK(!context_has(vk, "geometryShader"));
    create_plain_pipelines(vk);
}

CASE(plain, render_pass, "multiview") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    use_render_pass(vk, graphics,
                    (Subpass){.colors = {VK_FORMAT_R8G8B8A8_UNORM, UNUSED_FORMAT},
                              .inputs = {VK_FORMAT_R8G8B8A8_UNORM},
                              .depth = VK_FORMAT_D16_UNORM,
                              .view_mask = 3});
    create_graphics(vk, graphics);
    EXPECT_CLEAN(vk);
}

CASE(plain, library, "graphicsPipelineLibrary") {
    Graphics *library = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    make_library(vk, library, 0x7);
    Graphics *output = default_graphics(vk);
    make_library(vk, output, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT);
    create_graphics(
        vk, LINKING(vk, library->info.layout, create_graphics(vk, library), create_graphics(vk, output)));
    EXPECT_CLEAN(vk);
}

CASE(plain, shader_object, "shaderObject") {
    create_shader_objects(vk, LIST(VkShaderCreateInfoEXT, shader_object_of(PLAIN_COMPUTE)), NULL);
    EXPECT_CLEAN(vk);
}

CASE(plain, ray_tracing, "rayTracingPipeline") {
    create_ray_tracing(
        vk, RAY_TRACING(vk, EMPTY_LAYOUT(vk), GLSL(rgen, "void main() {}"), GLSL(rchit, "void main() {}")));
    EXPECT_CLEAN(vk);
}
