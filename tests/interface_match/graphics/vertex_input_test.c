// Vertex bindings and attributes, against the device and the vertex shader.
#include "tests/interface_match/graphics/draft.h"

#define READS(declaration, value) declaration "; void main() { gl_Position = vec4(" value "); }"
#define AT(location, format)                                                                                 \
    { location, 0, VK_FORMAT_##format }

static const struct FeedCase {
    const char *name, *source;
    VkVertexInputAttributeDescription attributes[4];
    const char *expected, *says;
} feed_cases[] = {
    {"exact", READS("layout(location = 2) in vec4 p", "p"), {AT(2, R32G32B32A32_SFLOAT)}, ""},
    {"narrower_format", READS("layout(location = 0) in vec4 p", "p"), {AT(0, R8_UNORM)}, ""},
    {"wider_format", READS("layout(location = 0) in float p", "p"), {AT(0, R16G16B16A16_SSCALED)}, ""},
    {"spare_attribute", VERTEX_SOURCE, {AT(5, R32_UINT)}, ""},
    {"packed_components",
     READS("layout(location = 0) in vec2 a; layout(location = 0, component = 2) in vec2 b", "a, b"),
     {AT(0, R32G32B32A32_SFLOAT)},
     ""},
    {"misplaced",
     READS("layout(location = 1) in vec4 normal", "normal"),
     {AT(2, R32_SFLOAT)},
     "vertex-attribute-missing",
     "the attribute at location 2 feeds no input"},
    {"declared_only",
     READS("layout(location = 1) in vec4 spare", "0"),
     {{0}},
     "vertex-attribute-missing",
     "never reads this input"},
    {"matrix_column",
     READS("layout(location = 1) in mat3 turn", "turn[0], 1"),
     {AT(1, R32G32B32_SFLOAT), AT(2, R32G32B32_SFLOAT)},
     "vertex-attribute-missing",
     "`turn` has no attribute at location 3"},
    {"whole_array",
     READS("layout(location = 1) in float weights[2]", "weights[1]"),
     {AT(1, R32_SFLOAT), AT(2, R32_SFLOAT)},
     ""},
    {"integers_for_floats",
     READS("layout(location = 0) in vec4 joints", "joints"),
     {AT(0, R8G8B8A8_UINT)},
     "vertex-attribute-type",
     "`joints` at location 0 is floating-point"},
    {"unsigned_for_signed",
     READS("layout(location = 0) in ivec4 p", "p"),
     {AT(0, R8G8B8A8_UINT)},
     "vertex-attribute-type"},
    {"signed", READS("layout(location = 0) in ivec4 p", "p"), {AT(0, R8G8B8A8_SINT)}, ""},
    {"wide_format",
     READS("layout(location = 0) in float p", "p"),
     {AT(0, R64_SFLOAT)},
     "vertex-attribute-width:08929"},
    {"wide_input",
     READS("layout(location = 0) in double p", "p"),
     {AT(0, R32G32_SFLOAT)},
     "vertex-attribute-width:08930"},
    {"long_vector",
     READS("layout(location = 0) in dvec4 p; layout(location = 2) in float q", "p + q"),
     {AT(0, R64G64B64A64_SFLOAT), AT(2, R32_SFLOAT)},
     ""},
    {"wide_matrix",
     READS("layout(location = 0) in dmat2x3 p", "p[1], 1"),
     {AT(0, R64G64B64_SFLOAT), AT(2, R64G64B64_SFLOAT)},
     ""},
    {"short_wide_format",
     READS("layout(location = 0) in dvec3 p", "p, 1"),
     {AT(0, R64G64_SFLOAT)},
     "vertex-attribute-too-narrow",
     "needs 3 components"},
    {"wide_second_component",
     READS("layout(location = 0, component = 2) in double p", "p"),
     {AT(0, R64_SFLOAT)},
     "vertex-attribute-too-narrow"},
};

static void run_feed_case(const void *data) {
    const struct FeedCase *row = data;
    Draft *draft = vertex_draft(row->source);
    EACH (const VkVertexInputAttributeDescription, attribute, row->attributes, COUNT_OF(row->attributes))
        if (attribute->format) draft_attribute(draft, attribute->location, attribute->format);
    EXPECT_DRAFT(draft, row->expected);
    if (row->says) EXPECT_DRAFT_SAYS(draft, row->says);
}

TEST_REGISTRATION {
    EACH (const struct FeedCase, row, feed_cases, COUNT_OF(feed_cases))
        test_register("vertex_input", row->name, __FILE__, __LINE__, run_feed_case, row);
}

TEST(vertex_input, robust_or_dynamic_input_needs_no_attribute) {
    Draft *draft = vertex_draft(READS("layout(location = 0) in vec4 p", "p"));
    draft->device->features.maintenance9 = true;
    EXPECT_DRAFT(draft, "");
    draft->device->features.maintenance9 = false;
    draft->device->features.vertexAttributeRobustness = true;
    EXPECT_DRAFT(draft, "");
    draft->device->features.vertexAttributeRobustness = false;
    draft->pipeline.vertex_input.has_attributes = false;
    EXPECT_DRAFT(draft, "");
}

TEST(vertex_input, specialization_sets_the_locations) {
    Code code = compile_glsl(
        "vert", "layout(constant_id = 0) const int N = 1;" READS("layout(location = 0) in vec4 p[N]", "p[0]"),
        (GlslOptions){0});
    for (uint32_t length = 1; length <= 2; length++) {
        Draft *draft = new_draft(ALL_SUBSETS);
        draft_stage(draft, test_stage(draft->match, code, SPEC_VALUES(length)));
        draft_attribute(draft, 0, VK_FORMAT_R32_SFLOAT);
        EXPECT_DRAFT(draft, length == 1 ? "" : "vertex-attribute-missing");
    }
}

TEST(vertex_input, stripped_input_is_named_by_type) {
    Draft *draft = new_draft(ALL_SUBSETS);
    Code code = compile_glsl("vert", READS("layout(location = 3) in uvec2 p", "p, 0, 1"),
                             (GlslOptions){.debug = DEBUG_STRIPPED});
    draft_stage(draft, test_stage(draft->match, code, NULL));
    EXPECT_DRAFT(draft, "vertex-attribute-missing");
    EXPECT_DRAFT_SAYS(draft, "vertex input of type uvec2 has no attribute at location 3");
}

TEST(vertex_input, unread_attributes_are_noted_on_request) {
    Draft *draft =
        vertex_draft(READS("layout(location = 0) in vec4 p; layout(location = 1) in vec4 spare", "p"));
    draft->match->findings->policy.enabled = "vertex-attribute-unread";
    draft_attribute(draft, 0, VK_FORMAT_R32_SFLOAT);
    draft_attribute(draft, 1, VK_FORMAT_R32_SFLOAT);
    EXPECT_DRAFT(draft, "vertex-attribute-unread");
    CHECK_EQUAL(draft->match->findings->list.count, 1);
    EXPECT_DRAFT_SAYS(draft, "location 1");
}

// Two bindings and two attributes, with every number as high as its device allows.
static Draft *state_at_limits(void) {
    Draft *draft = new_draft(SUBSET_VERTEX_INPUT);
    VkPhysicalDeviceLimits *limits = &draft->device->limits;
    limits->maxVertexInputBindings = limits->maxVertexInputAttributes = 2;
    limits->maxVertexInputBindingStride = 64;
    limits->maxVertexInputAttributeOffset = 60;
    draft->device->properties.minVertexInputBindingStrideAlignment = 4;
    draft->device->features.vertexAttributeAccessBeyondStride = false;
    draft->pipeline.vertex_input.binding_count = 2;
    draft->bindings[1] = (VkVertexInputBindingDescription){1, 4};
    draft_attribute(draft, 0, VK_FORMAT_R32_SFLOAT);
    draft_attribute(draft, 1, VK_FORMAT_R32_SFLOAT);
    draft->attributes[1].offset = 60;
    return draft;
}

#define EXPECT_STATE(change, expected)                                                                       \
    do {                                                                                                     \
        Draft *draft = state_at_limits();                                                                    \
        change;                                                                                              \
        EXPECT_DRAFT(draft, expected);                                                                       \
    } while (0)

TEST(vertex_state, limits) {
    EXPECT_DRAFT(state_at_limits(), "");
    EXPECT_STATE(draft->pipeline.vertex_input.binding_count = 3, "vertex-input-limit:00613");
    EXPECT_STATE(draft->pipeline.vertex_input.attribute_count = 3, "vertex-input-limit:00614");
    EXPECT_STATE(draft->bindings[1].binding = 2, "vertex-input-limit:00618");
    EXPECT_STATE(draft->bindings[1].stride = 68, "vertex-input-limit:00619");
    EXPECT_STATE(draft->attributes[1].location = 2, "vertex-input-limit:00620");
    EXPECT_STATE(draft->attributes[1].binding = 2, "vertex-input-limit:00621");
    EXPECT_STATE(draft->device->limits.maxVertexInputAttributeOffset = 59, "vertex-input-limit:00622");
}

TEST(vertex_state, descriptions) {
    EXPECT_STATE(draft->bindings[1].binding = 0, "vertex-description-repeated:00616");
    EXPECT_STATE(draft->attributes[1].location = 0, "vertex-description-repeated:00617");
    EXPECT_STATE(draft->pipeline.vertex_input.binding_count = 0, "vertex-binding-missing");
    EXPECT_STATE(draft->attributes[0].format = VK_FORMAT_UNDEFINED, "vertex-format-unsupported");
    EXPECT_STATE(device_set_format_features(draft->device, VK_FORMAT_R32_SFLOAT, (FormatFeatures){0}),
                 "vertex-format-unsupported");
}

TEST(vertex_state, portability) {
    EXPECT_STATE(draft->bindings[1].stride = 6, "vertex-stride-not-portable:04456");
    EXPECT_STATE(draft->bindings[1].stride = 0, "vertex-stride-not-portable:04456");
    EXPECT_STATE(draft->bindings[0].stride = 60, "vertex-stride-not-portable:04457");
    EXPECT_STATE((draft->bindings[0].stride = 2, draft->device->extensions.KHR_portability_subset = false),
                 "");
    EXPECT_STATE((draft->bindings[0].stride = 999, draft->pipeline.vertex_input.has_dynamic_strides = true),
                 "");
}
