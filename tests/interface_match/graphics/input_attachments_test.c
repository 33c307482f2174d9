// Subpass inputs, in a render pass and with dynamic rendering.
#include "tests/interface_match/graphics/draft.h"

#define RGBA VK_FORMAT_R8G8B8A8_UNORM
#define INPUT(index, binding, declaration)                                                                   \
    "layout(input_attachment_index = " #index ", binding = " #binding ") uniform " declaration ";"
#define LOADS(value) "void main() { gl_FragDepth = float(" value "); }"

// Its layout is unknown, so that any binding will do.
static Draft *input_draft(const char *source) {
    Draft *draft = fragment_draft(source);
    draft->pipeline.layout = NULL;
    return draft;
}

static const struct InputCase {
    const char *name, *source;
    VkFormat inputs[2];
    const char *expected, *says;
} input_cases[] = {
    {"present", INPUT(1, 0, "subpassInput scene") LOADS("subpassLoad(scene)"), {0, RGBA}, ""},
    {"unread", INPUT(7, 0, "subpassInput scene") LOADS("0"), {0}, ""},
    {"unused",
     INPUT(0, 0, "subpassInput scene") LOADS("subpassLoad(scene)"),
     {0, RGBA},
     "input-attachment-missing:06038",
     "`scene` reads input attachment 0, which is VK_ATTACHMENT_UNUSED"},
    {"past_the_end",
     INPUT(2, 0, "subpassInput scene") LOADS("subpassLoad(scene)"),
     {RGBA, RGBA},
     "input-attachment-missing:06038",
     "the subpass has 2 input attachments"},
    {"element_present", INPUT(0, 0, "subpassInput layers[3]") LOADS("subpassLoad(layers[1])"), {0, RGBA}, ""},
    {"element_absent",
     INPUT(0, 0, "subpassInput layers[3]") LOADS("subpassLoad(layers[2])"),
     {0, RGBA},
     "input-attachment-missing:06038",
     "element 2 of `layers`"},
    {"any_element",
     INPUT(0, 0, "subpassInput layers[3]") "layout(constant_id = 0) const int N = 1;" LOADS(
         "subpassLoad(layers[N])"),
     {0, RGBA},
     ""},
    {"no_element",
     INPUT(2, 0, "subpassInput layers[2]") "layout(constant_id = 0) const int N = 1;" LOADS(
         "subpassLoad(layers[N])"),
     {0, RGBA},
     "input-attachment-missing:06038"},
    {"through_a_parameter",
     INPUT(0, 0, "subpassInput scene") "vec4 load(subpassInput from) { return subpassLoad(from); }" LOADS(
         "load(scene)"),
     {0},
     "input-attachment-missing:06038"},
    {"wrong_type",
     INPUT(0, 0, "usubpassInput ids") LOADS("subpassLoad(ids)"),
     {RGBA},
     "input-attachment-type"},
    {"depth_and_stencil",
     INPUT(0, 0, "subpassInput depth") INPUT(0, 1, "usubpassInput stencil")
         LOADS("subpassLoad(depth) + subpassLoad(stencil)"),
     {VK_FORMAT_D24_UNORM_S8_UINT},
     ""},
    {"shared",
     INPUT(0, 0, "subpassInput layers[2]") INPUT(1, 1, "subpassInput top")
         LOADS("subpassLoad(layers[0]) + subpassLoad(top)"),
     {RGBA, RGBA},
     "input-attachment-shared",
     "`layers` and `top` both stand for input attachment 1"},
    {"multisampled_variable",
     INPUT(0, 0, "subpassInputMS scene") LOADS("subpassLoad(scene, 0)"),
     {RGBA},
     "input-attachment-samples:08726"},
};

static void run_input_case(const void *data) {
    const struct InputCase *row = data;
    Draft *draft = input_draft(row->source);
    EACH (const VkFormat, format, row->inputs, COUNT_OF(row->inputs)) draft_input(draft, *format);
    EXPECT_DRAFT(draft, row->expected);
    if (row->says) EXPECT_DRAFT_SAYS(draft, row->says);
}

TEST_REGISTRATION {
    EACH (const struct InputCase, row, input_cases, COUNT_OF(input_cases))
        test_register("input_attachment", row->name, __FILE__, __LINE__, run_input_case, row);
}

TEST(input_attachment, multisampled_attachment) {
    Draft *draft = input_draft(INPUT(0, 0, "subpassInput scene") LOADS("subpassLoad(scene)"));
    draft_input(draft, RGBA);
    draft->inputs[0].samples = VK_SAMPLE_COUNT_4_BIT;
    EXPECT_DRAFT(draft, "input-attachment-samples:08725");
}

TEST(input_attachment, dynamic_rendering) {
    Draft *draft = input_draft(INPUT(1, 0, "subpassInput scene") LOADS("subpassLoad(scene)"));
    draft->subpass.is_dynamic_rendering = true;
    draft_color(draft, RGBA)->colorWriteMask = 0;
    EXPECT_DRAFT(draft, "input-attachment-missing:09652");

    InputIndices *indices = &draft->pipeline.fragment_shader.input_indices;
    *indices = (InputIndices){true, 1, (const uint32_t[]){1}, VK_ATTACHMENT_UNUSED, VK_ATTACHMENT_UNUSED};
    EXPECT_DRAFT(draft, "");
    indices->colors = (const uint32_t[]){VK_ATTACHMENT_UNUSED};
    EXPECT_DRAFT(draft, "input-attachment-unmapped");
    indices->depth = 1;
    EXPECT_DRAFT(draft, "");

    draft->device->features.dynamicRenderingLocalRead = false;
    EXPECT_DRAFT(draft, "input-attachment-not-enabled");
    EXPECT_DRAFT_SAYS(draft, "`scene`");
}
