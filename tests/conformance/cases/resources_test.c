// Descriptors and push constants against layouts, and against each other.
#include "tests/conformance/cases/graphics.h"

#define SUMS "layout(binding = 0) buffer Sums { uint sum; };"
#define WRITES_SUM GLSL(comp, SUMS "void main() { sum = 1; }")
#define PUSHED "layout(push_constant) uniform Draw { float fade; vec4 tint; };"
#define PAINTS(declarations, value)                                                                          \
    GLSL(frag, declarations "layout(location = 0) out vec4 color; void main() { color = vec4(" value "); }")
#define PLACES(declarations, value) GLSL(vert, declarations "void main() { gl_Position = vec4(" value "); }")
#define CAMERA PLACES("layout(binding = 0) uniform Camera { mat4 view; vec4 eye; };", "view * eye")

static void compute_with(Context *vk, Shader shader, VkPipelineLayout layout) {
    create_compute(vk, compute_info(stage_of(vk, shader), layout));
}

static Graphics *graphics_with(Context *vk, Shader vertex, Shader fragment, VkPipelineLayout layout) {
    Graphics *graphics = GRAPHICS(vk, vertex, fragment);
    graphics->info.layout = layout;
    return graphics;
}

CASE(descriptors, in_a_compute_pipeline, "") {
    compute_with(vk, WRITES_SUM, BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER_DYNAMIC, 1, COMPUTE_BIT)));
    EXPECT_CLEAN(vk);
    compute_with(vk, WRITES_SUM, BINDINGS_LAYOUT(vk, BINDING(1, STORAGE_BUFFER, 1, COMPUTE_BIT)));
    EXPECT_MESSAGES(vk, "descriptor-missing:ComputePipelineCreateInfo-layout-07988");
    EXPECT_WORDS(vk, "`Sums`", "binding 1");
    compute_with(vk, WRITES_SUM, BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, VERTEX_BIT)));
    EXPECT_MESSAGES(vk, "descriptor-stage-missing:07988");
    compute_with(vk, WRITES_SUM, BINDINGS_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, COMPUTE_BIT)));
    EXPECT_MESSAGES(vk, "descriptor-type-differs:07990");
}

CASE(descriptors, count_after_specialization, "") {
    Shader cascades = PAINTS("layout(constant_id = 0) const int COUNT = 2;"
                             "layout(binding = 0) uniform sampler2D cascades[COUNT];",
                             "texture(cascades[0], vec2(0))");
    Graphics *graphics = graphics_with(
        vk, PLAIN_VERTEX, cascades, BINDINGS_LAYOUT(vk, BINDING(0, COMBINED_IMAGE_SAMPLER, 4, FRAGMENT_BIT)));
    graphics->stages[1].pSpecializationInfo = SPECIALIZATION(vk, 4);
    EXPECT_PIPELINE(vk, graphics, "");
    graphics->stages[1].pSpecializationInfo = SPECIALIZATION(vk, 5);
    EXPECT_PIPELINE(vk, graphics, "descriptor-count-short:GraphicsPipelineCreateInfo-layout-07991");
}

CASE(descriptors, in_a_shader_object, "shaderObject") {
    VkShaderCreateInfoEXT info = shader_object_of(WRITES_SUM);
    create_shader_objects(vk, 1, &info, NULL);
    EXPECT_MESSAGES(vk, "descriptor-missing:10383");
    VkDescriptorSetLayout set = SET_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, COMPUTE_BIT));
    info.setLayoutCount = 1;
    info.pSetLayouts = &set;
    create_shader_objects(vk, 1, &info, NULL);
    EXPECT_CLEAN(vk);
}

CASE(descriptors, in_a_ray_tracing_pipeline, "rayTracingPipeline") {
    Shader generator = GLSL(rgen, SUMS "void main() { sum = 1; }");
    create_ray_tracing(
        vk, RAY_TRACING(vk, BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, RAYGEN_BIT_KHR)), generator));
    EXPECT_CLEAN(vk);
    create_ray_tracing(
        vk, RAY_TRACING(vk, BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, MISS_BIT_KHR)), generator));
    EXPECT_MESSAGES(vk, "descriptor-stage-missing:RayTracingPipelineCreateInfoKHR-layout-07988");
}

CASE(descriptors, inline_block, "inlineUniformBlock") {
    VkPipelineLayout layout = BINDINGS_LAYOUT(vk, BINDING(0, INLINE_UNIFORM_BLOCK, 16, FRAGMENT_BIT));
#define FOG(members, instance, value)                                                                        \
    graphics_with(vk, PLAIN_VERTEX,                                                                          \
                  PAINTS("layout(binding = 0) uniform Fog {" members "}" instance ";", value), layout)
    EXPECT_PIPELINE(vk, FOG("vec4 tint;", "", "tint"), "");
    EXPECT_PIPELINE(vk, FOG("vec4 tint; float depth;", "", "depth"), "inline-block-short");
    EXPECT_PIPELINE(vk, FOG("vec4 tint;", "fogs[2]", "fogs[0].tint"), "inline-block-arrayed:10391");
}

CASE(descriptors, ycbcr_sampler, "samplerYcbcrConversion") {
    VkSampler sampler = make_ycbcr_sampler(vk);
    VkPipelineLayout layout = BINDINGS_LAYOUT(
        vk, {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, &sampler});
#define VIDEO(value)                                                                                         \
    graphics_with(vk, PLAIN_VERTEX, PAINTS("layout(binding = 0) uniform sampler2D video;", value), layout)
    EXPECT_PIPELINE(vk, VIDEO("texture(video, vec2(0))"), "");
    EXPECT_PIPELINE(vk, VIDEO("textureGather(video, vec2(0))"), "ycbcr-not-sampled:12206");
    EXPECT_PIPELINE(vk, VIDEO("textureOffset(video, vec2(0), ivec2(1))"), "ycbcr-texel-offset:10718");
}

CASE(push_constants, against_ranges, "") {
#define TINTED(...) graphics_with(vk, PLAIN_VERTEX, PAINTS(PUSHED, "tint"), PUSH_LAYOUT(vk, __VA_ARGS__))
    EXPECT_PIPELINE(vk, TINTED(PUSH_RANGE(FRAGMENT_BIT, 0, 32)), "");
    EXPECT_PIPELINE(vk, TINTED(PUSH_RANGE(VERTEX_BIT, 0, 32)), "push-range-missing:07987");
    EXPECT_PIPELINE(vk, TINTED(PUSH_RANGE(FRAGMENT_BIT, 0, 20)), "push-block-outside-range:10069");
    EXPECT_WORDS(vk, "`tint`", "size 32");
}

CASE(push_constants, across_stages, "") {
    VkPipelineLayout layout = PUSH_LAYOUT(vk, PUSH_RANGE(ALL_GRAPHICS, 0, 64));
#define SLOT(offset)                                                                                         \
    PAINTS("layout(push_constant) uniform Paint { layout(offset = " #offset ") uint slot; };", "slot")
    EXPECT_PIPELINE(vk, graphics_with(vk, PLACES(PUSHED, "fade"), SLOT(32), layout), "");
    EXPECT_PIPELINE(vk, graphics_with(vk, PLACES(PUSHED, "fade"), SLOT(0), layout), "push-constant-clash");
    EXPECT_WORDS(vk, "`fade`", "`slot`");
}

CASE(collisions, across_stages, "") {
    VkPipelineLayout layout = BINDINGS_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, ALL_GRAPHICS));
#define BESIDE_CAMERA(block, value)                                                                          \
    graphics_with(vk, CAMERA, PAINTS("layout(binding = 0) uniform " block ";", value), layout)
    EXPECT_PIPELINE(vk, BESIDE_CAMERA("Head { mat4 view; }", "view[0]"), "");
    EXPECT_PIPELINE(vk, BESIDE_CAMERA("Camera { vec4 eye; mat4 view; }", "eye"), "block-drift");
    EXPECT_PIPELINE(vk, BESIDE_CAMERA("Surface { uint flags; }", "flags"), "binding-collision");
    EXPECT_WORDS(vk, "`Camera`", "`Surface`");
}

CASE(collisions, in_one_stage, "") {
    compute_with(vk,
                 GLSL(comp, SUMS
                      "layout(binding = 0) buffer Weights { float weight; }; void main() { weight = sum; }"),
                 BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, COMPUTE_BIT)));
    EXPECT_MESSAGES(vk, "binding-collision");
    EXPECT_WORDS(vk, "`Sums`", "`Weights`");
}
