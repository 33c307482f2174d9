// Fragment shaders against render passes of both versions, dynamic rendering and blending.
#include "tests/conformance/cases/graphics.h"

#define FORGETS_MOTION                                                                                       \
    GLSL(frag, "layout(location = 0) out vec4 color; layout(location = 1) out vec2 motion;"                  \
               "void main() { color = vec4(1); }")
#define READS_SECOND_INPUT                                                                                   \
    GLSL(frag, "layout(input_attachment_index = 1, binding = 0) uniform subpassInput scene;"                 \
               "layout(location = 0) out vec4 color; void main() { color = subpassLoad(scene); }")

static Graphics *with_second_attachment(Context *vk) {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, FORGETS_MOTION);
    use_dynamic_rendering(graphics, (Subpass){.colors = {RGBA, RGBA}});
    return graphics;
}

CASE(attachments, never_stored, "independentBlend") {
    Graphics *graphics = with_second_attachment(vk);
    EXPECT_PIPELINE(vk, graphics, "fragment-output-never-stored");
    EXPECT_WORDS(vk, "`motion`");
    use_render_pass(vk, graphics, (Subpass){.colors = {RGBA, RGBA}});
    EXPECT_PIPELINE(vk, graphics, "fragment-output-never-stored");
    graphics->blend_attachments[1].colorWriteMask = 0;
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(attachments, writes_switched_off, "colorWriteEnable") {
    Graphics *graphics = with_second_attachment(vk);
    VkPipelineColorWriteCreateInfoEXT writes = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT, NULL,
                                                LIST(VkBool32, VK_TRUE, VK_FALSE)};
    chain(&graphics->blend, &writes);
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(attachments, dynamic_blending_ignores_the_array,
     "extendedDynamicState3ColorWriteMask extendedDynamicState3ColorBlendEnable "
     "extendedDynamicState3ColorBlendEquation") {
    Graphics *graphics = with_second_attachment(vk);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT);
    graphics->blend.pAttachments = NULL;
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(attachments, remapped_locations, "dynamicRenderingLocalRead") {
    Graphics *graphics = with_second_attachment(vk);
    uint32_t locations[] = {VK_ATTACHMENT_UNUSED, 0};
    VkRenderingAttachmentLocationInfo remap = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO, NULL, 2,
                                               locations};
    chain(&graphics->info, &remap);
    EXPECT_PIPELINE(vk, graphics, "");
    locations[0] = 1;
    EXPECT_PIPELINE(vk, graphics, "fragment-output-never-stored");
    EXPECT_WORDS(vk, "location 1", "colour attachment 0");
}

CASE(attachments, dual_source, "dualSrcBlend") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    graphics->blend_attachments[0].blendEnable = VK_TRUE;
    graphics->blend_attachments[0].dstColorBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA;
    EXPECT_PIPELINE(vk, graphics, "blend-second-source-missing");
    graphics->stages[1] = stage_of(
        vk, GLSL(frag, "layout(location = 0) out vec4 color; layout(location = 0, index = 1) out vec4 weight;"
                       "void main() { color = weight = vec4(1); }"));
    EXPECT_PIPELINE(vk, graphics, "");
}

static Graphics *reading_input(Context *vk) {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, READS_SECOND_INPUT);
    graphics->info.layout = BINDINGS_LAYOUT(vk, BINDING(0, INPUT_ATTACHMENT, 1, FRAGMENT_BIT));
    return graphics;
}

CASE(input_attachments, render_pass, "") {
    Graphics *graphics = reading_input(vk);
    use_render_pass(vk, graphics, (Subpass){.colors = {RGBA}, .inputs = {RGBA, UNUSED_FORMAT}});
    EXPECT_PIPELINE(vk, graphics, "input-attachment-missing:06038");
    EXPECT_WORDS(vk, "`scene`", "VK_ATTACHMENT_UNUSED");
    use_render_pass(vk, graphics, (Subpass){.colors = {RGBA}, .inputs = {UNUSED_FORMAT, RGBA}});
    EXPECT_PIPELINE(vk, graphics, "");
}

// Subpass 0 has no input attachments, and subpass 1 has two.
static VkRenderPass make_two_subpasses(Context *vk) {
    VkAttachmentDescription2 attachment = {VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2, .format = RGBA,
                                           .samples = 1, .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkAttachmentReference2 reference = {VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, NULL, 0,
                                        VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_ASPECT_COLOR_BIT};
    VkAttachmentReference2 inputs[] = {reference, reference};
    VkSubpassDescription2 first = {VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2, .pInputAttachments = GARBAGE,
                                   .colorAttachmentCount = 1, .pColorAttachments = &reference};
    VkSubpassDescription2 subpasses[] = {first, first};
    subpasses[1].inputAttachmentCount = 2;
    subpasses[1].pInputAttachments = inputs;
    VkRenderPassCreateInfo2 info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2, NULL, 0, 1, &attachment, 2, subpasses};
    VkRenderPass pass = VK_NULL_HANDLE;
    CHECK_EQUAL(vkCreateRenderPass2(vk->device, &info, NULL, &pass), VK_SUCCESS);
    OWN(vk, RENDER_PASS, pass);
    return pass;
}

CASE(input_attachments, render_pass_2, "") {
    Graphics *graphics = reading_input(vk);
    graphics->info.renderPass = make_two_subpasses(vk);
    EXPECT_PIPELINE(vk, graphics, "input-attachment-missing:06038");
    graphics->info.subpass = 1;
    EXPECT_PIPELINE(vk, graphics, "");
}

CASE(input_attachments, local_read, "dynamicRenderingLocalRead") {
    Graphics *graphics = reading_input(vk);
    EXPECT_PIPELINE(vk, graphics, "input-attachment-missing:09652");
    VkRenderingInputAttachmentIndexInfo indices = {VK_STRUCTURE_TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO,
                                                   NULL, LIST(uint32_t, 1)};
    chain(&graphics->info, &indices);
    KHRONOS_DIFFERS("it reports 09652, which applies only without VkRenderingInputAttachmentIndexInfo");
    EXPECT_PIPELINE(vk, graphics, "");
    indices.pColorAttachmentInputIndices = (const uint32_t[]){0};
    EXPECT_PIPELINE(vk, graphics, "input-attachment-unmapped");
}

CASE(input_attachments, without_local_read, "-dynamicRenderingLocalRead") {
    EXPECT_PIPELINE(vk, reading_input(vk), "input-attachment-not-enabled:06061");
}
