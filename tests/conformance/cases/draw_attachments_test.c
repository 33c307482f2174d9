// Pipelines and fragment shaders against what is being rendered to.
#include "tests/conformance/cases/bound_graphics.h"

#define BGRA VK_FORMAT_B8G8R8A8_UNORM
#define DEPTH_STENCIL VK_FORMAT_D32_SFLOAT_S8_UINT
#define OTHER_DEPTH_STENCIL VK_FORMAT_D24_UNORM_S8_UINT
#define EXACT "-dynamicRenderingUnusedAttachments"
#define UNUSED_ALLOWED "dynamicRenderingUnusedAttachments"
#define LOCAL_READ "dynamicRenderingLocalRead"
#define WRITES(declarations, statements) GLSL(frag, declarations "void main() {" statements "}")
#define WRITES_TWO                                                                                           \
    WRITES("layout(location = 0) out vec4 color; layout(location = 1) out vec4 glow;",                       \
           "color = glow = vec4(1);")

typedef struct Formats {
    VkFormat colors[2], depth, stencil; // as in a Subpass
} Formats;

static const struct FormatCase {
    const char *name, *needs, *expected;
    Formats pipeline, rendering;
} format_cases[] = {
    {"equal_formats",
     EXACT,
     "",
     {{RGBA, UNUSED_FORMAT}, DEPTH_STENCIL, DEPTH_STENCIL},
     {{RGBA, UNUSED_FORMAT}, DEPTH_STENCIL, DEPTH_STENCIL}},
    {"fewer_colors", EXACT, "attachment-count-differs:06179", {{RGBA, RGBA}}, {{RGBA}}},
    {"other_color", EXACT, "attachment-format-differs:08910", {{RGBA}}, {{BGRA}}},
    {"no_color_view", EXACT, "attachment-format-differs:08912", {{RGBA}}, {{UNUSED_FORMAT}}},
    {"no_depth_view", EXACT, "attachment-format-differs:08913", {{RGBA}, DEPTH_STENCIL}, {{RGBA}}},
    {"unexpected_depth", EXACT, "attachment-format-differs:08914", {{RGBA}}, {{RGBA}, DEPTH_STENCIL}},
    {"no_stencil_view",
     EXACT,
     "attachment-format-differs:08916",
     {{RGBA}, .stencil = DEPTH_STENCIL},
     {{RGBA}}},
    {"unexpected_stencil",
     EXACT,
     "attachment-format-differs:08917",
     {{RGBA}},
     {{RGBA}, .stencil = DEPTH_STENCIL}},
    {"unused_views", UNUSED_ALLOWED, "", {{UNUSED_FORMAT}}, {{RGBA, RGBA}, DEPTH_STENCIL, DEPTH_STENCIL}},
    {"unused_formats", UNUSED_ALLOWED, "", {{RGBA, RGBA}, DEPTH_STENCIL, DEPTH_STENCIL}, {{UNUSED_FORMAT}}},
    {"other_optional_color", UNUSED_ALLOWED, "attachment-format-differs:08911", {{RGBA}}, {{BGRA}}},
    {"other_optional_depth",
     UNUSED_ALLOWED,
     "attachment-format-differs:08915",
     {{RGBA}, VK_FORMAT_D16_UNORM},
     {{RGBA}, DEPTH_STENCIL}},
    {"other_optional_stencil",
     UNUSED_ALLOWED,
     "attachment-format-differs:08918",
     {{RGBA}, .stencil = OTHER_DEPTH_STENCIL},
     {{RGBA}, .stencil = DEPTH_STENCIL}},
};

static VkImageView view_or_null(Context *vk, VkFormat format) {
    if (!format || format == UNUSED_FORMAT) return VK_NULL_HANDLE;
    return make_view(vk,
                     (ViewShape){format, .aspect = format == DEPTH_STENCIL ? VK_IMAGE_ASPECT_DEPTH_BIT |
                                                                                 VK_IMAGE_ASPECT_STENCIL_BIT
                                                                           : 0});
}

static void compare_formats(Context *vk, const void *data) {
    const struct FormatCase *row = data;
    const Formats *own = &row->pipeline, *given = &row->rendering;
    Graphics *graphics =
        GRAPHICS(vk, PLAIN_VERTEX, own->colors[0] == UNUSED_FORMAT ? WRITES("", "") : WRITES_TWO);
    use_dynamic_rendering(graphics,
                          (Subpass){.colors = {own->colors[0], own->colors[1]}, .depth = own->depth});
    graphics->rendering.stencilAttachmentFormat = own->stencil;
    VkImageView both = view_or_null(vk, given->depth ? given->depth : given->stencil);
    VkCommandBuffer commands = begin_with_targets(
        vk, (Targets){given->colors[1] ? 2 : 1,
                      {view_or_null(vk, given->colors[0]), view_or_null(vk, given->colors[1])},
                      given->depth ? both : VK_NULL_HANDLE,
                      given->stencil ? both : VK_NULL_HANDLE});
    bind_graphics(vk, commands, graphics);
    EXPECT_TRIANGLE(vk, commands, row->expected);
}

TEST_REGISTRATION {
    EACH (const struct FormatCase, row, format_cases, COUNT_OF(format_cases))
        case_register("bound_attachments", row->name, __FILE__, __LINE__, row->needs, compare_formats, row);
}

CASE(bound_attachments, view_mask, "multiview") {
    VkCommandBuffer commands = begin_with_targets(
        vk, (Targets){1, {VIEW(vk, R8G8B8A8_UNORM, OF_TYPE(2D_ARRAY), .layers = 2)}, .view_mask = 3});
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    bind_graphics(vk, commands, graphics);
    EXPECT_TRIANGLE(vk, commands, "view-mask-differs:06178");
    graphics->rendering.viewMask = 3;
    bind_graphics(vk, commands, graphics);
    EXPECT_TRIANGLE(vk, commands, "");
}

CASE(bound_attachments, formats_that_a_secondary_inherits, "") {
    for (int is_faulty = 0; is_faulty < 2; is_faulty++) {
        VkCommandBuffer commands =
            allocate_commands(vk, make_command_pool(vk), VK_COMMAND_BUFFER_LEVEL_SECONDARY);
        VkFormat format = is_faulty ? VK_FORMAT_R16G16_SFLOAT : RGBA;
        VkCommandBufferInheritanceRenderingInfo formats = {
            VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO, .colorAttachmentCount = 1,
            .pColorAttachmentFormats = &format, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
        vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){
                                           VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                           VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                           &(VkCommandBufferInheritanceInfo){
                                               VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, &formats}});
        bind_graphics(vk, commands, GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT));
        EXPECT_TRIANGLE(vk, commands, is_faulty ? "attachment-format-differs" : "");
    }
}

CASE(bound_attachments, compatible_render_passes, "") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    VkCommandBuffer commands = begin_in_render_pass(vk, make_render_pass(vk, (Subpass){.colors = {RGBA}}));
    use_render_pass(vk, graphics, (Subpass){.colors = {RGBA}});
    bind_graphics(vk, commands, graphics);
    EXPECT_TRIANGLE(vk, commands, "");
    use_render_pass(vk, graphics, (Subpass){.colors = {BGRA}});
    bind_graphics(vk, commands, graphics);
    EXPECT_TRIANGLE(vk, commands, "render-pass-incompatible:02684");
    EXPECT_WORDS(vk, "B8G8R8A8_UNORM", "R8G8B8A8_UNORM");
    EXPECT_TRIANGLE(vk, begin_with_pipeline(vk, graphics), "render-pass-incompatible:06198");
}

CASE(bound_attachments, subpasses, "") {
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    VkAttachmentDescription attachment = {.format = RGBA,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    graphics->info.renderPass = create_render_pass(
        vk, &(VkRenderPassCreateInfo){VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, NULL, 0, 1, &attachment,
                                      LIST(VkSubpassDescription, subpass, subpass)});
    graphics->info.subpass = 1;
    VkCommandBuffer commands = begin_in_render_pass(vk, graphics->info.renderPass);
    bind_graphics(vk, commands, graphics);
    EXPECT_TRIANGLE(vk, commands, "render-pass-incompatible:02685");
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    EXPECT_TRIANGLE(vk, commands, "");
}

static VkCommandBuffer begin_with_two_colors(Context *vk) {
    return begin_with_targets(vk, (Targets){2, {VIEW(vk, R8G8B8A8_UNORM), VIEW(vk, R8G8B8A8_UNORM)}});
}

static void set_two_masks(const Context *vk, VkCommandBuffer commands, VkColorComponentFlags second) {
    COMMAND(vk, vkCmdSetColorWriteMaskEXT, commands, 0, LIST(VkColorComponentFlags, 0xf, second));
}

static VkCommandBuffer begin_two_colors_with_objects(Context *vk, Shader fragment) {
    VkCommandBuffer commands = begin_with_two_colors(vk);
    BIND_OBJECTS(vk, commands, PLAIN_VERTEX, fragment);
    COMMAND(vk, vkCmdSetColorBlendEnableEXT, commands, 0, LIST(VkBool32, VK_FALSE, VK_FALSE));
    if (context_has(vk, "colorWriteEnable"))
        COMMAND(vk, vkCmdSetColorWriteEnableEXT, commands, LIST(VkBool32, VK_TRUE, VK_TRUE));
    set_two_masks(vk, commands, 0xf);
    return commands;
}

static void set_locations(const Context *vk, VkCommandBuffer commands, uint32_t first, uint32_t second) {
    COMMAND(vk, vkCmdSetRenderingAttachmentLocationsKHR, commands,
            &(VkRenderingAttachmentLocationInfo){VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO, NULL,
                                                 LIST(uint32_t, first, second)});
}

CASE(bound_outputs, of_shader_objects, "shaderObject " LOCAL_READ) {
    VkCommandBuffer commands = begin_two_colors_with_objects(vk, PLAIN_FRAGMENT);
    EXPECT_TRIANGLE(vk, commands, "fragment-output-undeclared");
    set_two_masks(vk, commands, 0);
    EXPECT_TRIANGLE(vk, commands, "");
    set_two_masks(vk, commands, 0xf);
    set_locations(vk, commands, VK_ATTACHMENT_UNUSED, 0);
    EXPECT_TRIANGLE(vk, commands, "");
    commands = WITH_OBJECTS(vk, PLAIN_VERTEX, WRITES("layout(location = 0) out uvec4 id;", "id = uvec4(1);"));
    EXPECT_TRIANGLE(vk, commands, "fragment-output-type");
    EXPECT_WORDS(vk, "`id`", "R8G8B8A8_UNORM");
}

CASE(bound_outputs, dynamic_write_masks_of_a_pipeline, "extendedDynamicState3ColorWriteMask") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    use_dynamic_rendering(graphics, (Subpass){.colors = {RGBA, RGBA}});
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    VkCommandBuffer commands = begin_with_two_colors(vk);
    bind_graphics(vk, commands, graphics);
    set_two_masks(vk, commands, 0);
    EXPECT_TRIANGLE(vk, commands, "");
    set_two_masks(vk, commands, 0xf);
    EXPECT_TRIANGLE(vk, commands, "fragment-output-undeclared");
}

static void switch_alpha_to_coverage(Context *vk, VkCommandBuffer commands, const char *expected) {
    COMMAND(vk, vkCmdSetAlphaToCoverageEnableEXT, commands, VK_FALSE);
    EXPECT_TRIANGLE(vk, commands, "");
    COMMAND(vk, vkCmdSetAlphaToCoverageEnableEXT, commands, VK_TRUE);
    EXPECT_TRIANGLE(vk, commands, expected);
}

CASE(bound_outputs, alpha_to_coverage, "shaderObject extendedDynamicState3AlphaToCoverageEnable") {
    Shader opaque = WRITES("layout(location = 0) out vec3 color;", "color = vec3(1);");
    switch_alpha_to_coverage(vk, WITH_OBJECTS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT), "");
    switch_alpha_to_coverage(vk, WITH_OBJECTS(vk, PLAIN_VERTEX, opaque),
                             "alpha-to-coverage-without-alpha:08920");
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, opaque);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT);
    switch_alpha_to_coverage(vk, begin_with_pipeline(vk, graphics), "alpha-to-coverage-without-alpha:08919");
}

static void blend_with_second_source(Context *vk, VkCommandBuffer commands) {
    COMMAND(vk, vkCmdSetColorBlendEnableEXT, commands, 0, LIST(VkBool32, VK_TRUE));
    COMMAND(vk, vkCmdSetColorBlendEquationEXT, commands, 0,
            LIST(VkColorBlendEquationEXT, {.srcColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR}));
}

#define TWO_SOURCES "layout(location = 0) out vec4 color; layout(location = 0, index = 1) out vec4 weight;"

CASE(bound_outputs, dual_source_blending, "shaderObject dualSrcBlend") {
    VkCommandBuffer commands =
        WITH_OBJECTS(vk, PLAIN_VERTEX, WRITES(TWO_SOURCES, "color = weight = vec4(1);"));
    blend_with_second_source(vk, commands);
    EXPECT_TRIANGLE(vk, commands, "");
    bind_object(vk, commands, STAGE(FRAGMENT), object_of(vk, PLAIN_FRAGMENT));
    EXPECT_TRIANGLE(vk, commands, "blend-second-source-missing");
    if (vk->properties.limits.maxFragmentDualSrcAttachments > 3) return;
    bind_object(vk, commands, STAGE(FRAGMENT),
                object_of(vk, WRITES(TWO_SOURCES "layout(location = 3) out vec4 far_off;",
                                     "color = weight = far_off = vec4(1);")));
    EXPECT_TRIANGLE(vk, commands, "dual-source-location:09239");
}

static void set_input_indices(const Context *vk, VkCommandBuffer commands, uint32_t count,
                              const uint32_t *colors, const uint32_t *depth, const uint32_t *stencil) {
    COMMAND(vk, vkCmdSetRenderingInputAttachmentIndicesKHR, commands,
            &(VkRenderingInputAttachmentIndexInfo){VK_STRUCTURE_TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO,
                                                   NULL, count, colors, depth, stencil});
}

CASE(bound_attachments, mappings_of_a_pipeline, LOCAL_READ) {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, WRITES_TWO);
    use_dynamic_rendering(graphics, (Subpass){.colors = {RGBA, RGBA}});
    VkRenderingAttachmentLocationInfo swapped = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO, NULL,
                                                 LIST(uint32_t, 1, 0)};
    chain(&graphics->info, &swapped);
    VkCommandBuffer commands = begin_with_two_colors(vk);
    bind_graphics(vk, commands, graphics);
    EXPECT_TRIANGLE(vk, commands, "attachment-mapping-differs:09548");
    set_locations(vk, commands, 1, 0);
    EXPECT_TRIANGLE(vk, commands, "");
    set_input_indices(vk, commands, LIST(uint32_t, 1, 0), NULL, NULL);
    EXPECT_TRIANGLE(vk, commands, "attachment-mapping-differs:09549");
    set_input_indices(vk, commands, 2, NULL, &(uint32_t){2}, NULL);
    EXPECT_TRIANGLE(vk, commands, "attachment-mapping-differs:10927");
    set_input_indices(vk, commands, 2, NULL, NULL, &(uint32_t){2});
    EXPECT_TRIANGLE(vk, commands, "attachment-mapping-differs:10928");
}

#define READS_INPUT(index)                                                                                   \
    SHOWS("layout(input_attachment_index = " #index ", binding = 0) uniform subpassInput albedo;",           \
          "subpassLoad(albedo)")
#define READS_INPUT_WITHOUT_INDEX                                                                            \
    ASSEMBLY(                                                                                                \
        frag, 1.0,                                                                                           \
        "OpCapability Shader\n OpCapability InputAttachment\n OpMemoryModel Logical GLSL450\n"               \
        "OpEntryPoint Fragment %main \"main\" %color\n OpExecutionMode %main OriginUpperLeft\n OpName "      \
        "%depth \"depth\"\n"                                                                                 \
        "OpDecorate %color Location 0\n OpDecorate %depth DescriptorSet 0\n OpDecorate %depth Binding 0\n"   \
        "%void = OpTypeVoid\n %function = OpTypeFunction %void\n %float = OpTypeFloat 32\n %vec4 = "         \
        "OpTypeVector %float 4\n"                                                                            \
        "%int = OpTypeInt 32 1\n %ivec2 = OpTypeVector %int 2\n %here = OpConstantNull %ivec2\n"             \
        "%image = OpTypeImage %float SubpassData 0 0 0 2 Unknown\n %uniform = OpTypePointer "                \
        "UniformConstant %image\n"                                                                           \
        "%depth = OpVariable %uniform UniformConstant\n %output = OpTypePointer Output %vec4\n %color = "    \
        "OpVariable %output Output\n"                                                                        \
        "%main = OpFunction %void None %function\n %1 = OpLabel\n %2 = OpLoad %image %depth\n"               \
        "%3 = OpImageRead %vec4 %2 %here\n OpStore %color %3\n OpReturn\n OpFunctionEnd")

static VkCommandBuffer begin_reading(Context *vk, Shader fragment, Targets targets, VkImageView input) {
    Scene scene = object_scene(vk, fragment, SET_LAYOUT(vk, FRAGMENT_BINDING(0, INPUT_ATTACHMENT, 1)), 0);
    WRITE(vk, scene.set, INPUT_ATTACHMENT, .view = input);
    VkCommandBuffer commands = begin_with_targets(vk, targets);
    bind_shader_objects(vk, commands, scene.shaders[0], scene.shaders[1]);
    set_default_state(vk, commands);
    bind_scene_set(&scene, commands);
    return commands;
}

CASE(bound_inputs, index_of_an_attachment, "shaderObject " LOCAL_READ) {
    VkImageView color = VIEW(vk, R8G8B8A8_UNORM);
    VkCommandBuffer commands = begin_reading(vk, READS_INPUT(1), (Targets){1, {color}}, color);
    EXPECT_TRIANGLE(vk, commands, "input-attachment-missing:09597");
    set_input_indices(vk, commands, LIST(uint32_t, 1), NULL, NULL);
    EXPECT_TRIANGLE(vk, commands, "");
}

CASE(bound_inputs, view_of_the_attachment, "shaderObject " LOCAL_READ) {
    VkImageView color = VIEW(vk, R8G8B8A8_UNORM);
    EXPECT_TRIANGLE(vk, begin_reading(vk, READS_INPUT(0), (Targets){1, {color}}, color), "");
    EXPECT_TRIANGLE(vk, begin_reading(vk, READS_INPUT(0), (Targets){1, {color}}, VIEW(vk, R8G8B8A8_UNORM)),
                    "input-view-not-attachment:09595");
    EXPECT_WORDS(vk, "`albedo`", "colour attachment 0");
}

CASE(bound_inputs, no_index, "shaderObject " LOCAL_READ) {
    VkImageView depth = VIEW(vk, D32_SFLOAT);
    VkCommandBuffer commands =
        begin_reading(vk, READS_INPUT_WITHOUT_INDEX, (Targets){1, {VIEW(vk, R8G8B8A8_UNORM)}, depth}, depth);
    EXPECT_TRIANGLE(vk, commands, "");
    set_input_indices(vk, commands, 1, NULL, &(uint32_t){1}, &(uint32_t){2});
    EXPECT_TRIANGLE(vk, commands, "input-attachment-index-missing:09596");
}

CASE(bound_inputs, no_index_in_a_render_pass, LOCAL_READ) {
    Scene scene = SCENE(vk, PLAIN_FRAGMENT, FRAGMENT_BINDING(0, INPUT_ATTACHMENT, 1));
    WRITE(vk, scene.set, INPUT_ATTACHMENT, .view = VIEW(vk, R8G8B8A8_UNORM));
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, READS_INPUT_WITHOUT_INDEX);
    graphics->info.layout = scene.layout;
    use_render_pass(vk, graphics, (Subpass){.colors = {RGBA}});
    VkCommandBuffer commands = begin_in_render_pass(vk, graphics->info.renderPass);
    bind_graphics(vk, commands, graphics);
    bind_scene_set(&scene, commands);
    EXPECT_TRIANGLE(vk, commands, "input-attachment-index-missing:07468");
}

CASE(bound_inputs, depth_and_stencil_from_the_tile,
     "shaderTileImageDepthReadAccess shaderTileImageStencilReadAccess") {
    Graphics *graphics =
        GRAPHICS(vk, PLAIN_VERTEX,
                 SHOWS("#extension GL_EXT_shader_tile_image : require\nlayout(early_fragment_tests) in;",
                       "depthAttachmentReadEXT(), stencilAttachmentReadEXT(), 0, 0"));
    use_dynamic_rendering(graphics, (Subpass){.colors = {RGBA}, .depth = DEPTH_STENCIL});
    graphics->rendering.stencilAttachmentFormat = DEPTH_STENCIL;
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK);
    VkImageView both = view_or_null(vk, DEPTH_STENCIL);
    VkCommandBuffer commands = begin_with_targets(vk, (Targets){1, {VIEW(vk, R8G8B8A8_UNORM)}, both, both});
    bind_graphics(vk, commands, graphics);
    vkCmdSetDepthWriteEnable(commands, VK_TRUE);
    vkCmdSetStencilWriteMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK, 0);
    EXPECT_TRIANGLE(vk, commands, "early-tests-read-written-aspect:08715");
    vkCmdSetDepthWriteEnable(commands, VK_FALSE);
    EXPECT_TRIANGLE(vk, commands, "");
    vkCmdSetStencilWriteMask(commands, VK_STENCIL_FACE_BACK_BIT, 1);
    EXPECT_TRIANGLE(vk, commands, "early-tests-read-written-aspect:08716");
}
