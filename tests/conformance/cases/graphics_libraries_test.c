// Graphics pipeline libraries, alone and linked.
#include "tests/conformance/cases/graphics.h"

#define LIBRARIES "graphicsPipelineLibrary"
#define INDEPENDENT VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT
#define TINTED                                                                                               \
    GLSL(frag, "layout(location = 0) in vec4 tint; layout(location = 0) out vec4 color; void main() { "      \
               "color = tint; }")
#define USES_SET_0                                                                                           \
    GLSL(vert, "layout(set = 0, binding = 0) uniform View { vec4 eye; }; void main() { gl_Position = eye; "  \
               "}")
#define USES_SET_1                                                                                           \
    GLSL(frag, "layout(set = 1, binding = 0) uniform Paint { vec4 paint; };"                                 \
               "layout(location = 0) out vec4 color; void main() { color = paint; }")

enum {
    VERTEX_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    PRE_RASTERIZATION = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    FRAGMENT_SHADER = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
    FRAGMENT_OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
};

// The shader and the layout may be null.
static Graphics *library_of(Context *vk, uint32_t subsets, Shader shader, VkPipelineLayout layout) {
    Graphics *graphics = shader ? GRAPHICS(vk, shader) : default_graphics(vk);
    make_library(vk, graphics, subsets);
    graphics->info.flags |= VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT;
    graphics->info.layout = layout;
    return graphics;
}

// The create info and the modules are gone before the library is linked.
static VkPipeline create_library(Context *vk, Graphics *graphics) {
    VkPipeline library = create_graphics(vk, graphics);
    EXPECT_CLEAN(vk);
    if (graphics->stages[0].module) DESTROY(vk, SHADER_MODULE, graphics->stages[0].module);
    memset(graphics, 0xee, sizeof *graphics);
    return library;
}

static VkPipeline library(Context *vk, uint32_t subsets, Shader shader, VkPipelineLayout layout) {
    return create_library(vk, library_of(vk, subsets, shader, layout));
}

static Graphics *linking(Context *vk, VkPipelineLayout layout, VkPipeline vertex, VkPipeline fragment) {
    return LINKING(vk, layout, library(vk, VERTEX_INPUT, NULL, VK_NULL_HANDLE), vertex, fragment,
                   library(vk, FRAGMENT_OUTPUT, NULL, VK_NULL_HANDLE));
}

static Graphics *linking_shaders(Context *vk, Shader vertex, Shader fragment) {
    VkPipelineLayout layout = EMPTY_LAYOUT(vk);
    return linking(vk, layout, library(vk, PRE_RASTERIZATION, vertex, layout),
                   library(vk, FRAGMENT_SHADER, fragment, layout));
}

CASE(libraries, interfaces_close_when_linked, LIBRARIES " " NO_DEFAULT_ATTRIBUTES) {
    EXPECT_PIPELINE(vk, linking_shaders(vk, PLAIN_VERTEX, PLAIN_FRAGMENT), "");
    EXPECT_PIPELINE(vk, linking_shaders(vk, PLAIN_VERTEX, TINTED), ":08743");
    EXPECT_WORDS(vk, "`tint`");
    EXPECT_PIPELINE(vk, linking_shaders(vk, POSITIONED, PLAIN_FRAGMENT), "vertex-attribute-missing:07904");
    EXPECT_PIPELINE(vk, linking_shaders(vk, PLAIN_VERTEX, GLSL(frag, "void main() {}")),
                    "fragment-output-undeclared");
}

CASE(libraries, keep_their_attributes, LIBRARIES) {
    VkPipelineLayout layout = EMPTY_LAYOUT(vk);
    Graphics *input = library_of(vk, VERTEX_INPUT, NULL, VK_NULL_HANDLE);
    add_attribute(input, 1, VK_FORMAT_R32_UINT);
    EXPECT_PIPELINE(vk,
                    LINKING(vk, layout, create_library(vk, input),
                            library(vk, PRE_RASTERIZATION, POSITIONED, layout),
                            library(vk, FRAGMENT_SHADER | FRAGMENT_OUTPUT, PLAIN_FRAGMENT, layout)),
                    "vertex-attribute-type:08733");
    EXPECT_WORDS(vk, "VK_FORMAT_R32_UINT");
}

CASE(libraries, stage_of_another_subset, LIBRARIES) {
    Graphics *graphics = library_of(vk, PRE_RASTERIZATION, PLAIN_VERTEX, EMPTY_LAYOUT(vk));
    add_stage(graphics, stage_of(vk, PLAIN_FRAGMENT));
    EXPECT_PIPELINE(vk, graphics, "stage-outside-subset:06894");
    EXPECT_PIPELINE(vk, library_of(vk, FRAGMENT_SHADER, PLAIN_VERTEX, EMPTY_LAYOUT(vk)),
                    "stage-outside-subset:06895");
}

CASE(libraries, need_a_layout, LIBRARIES OWN_DEVICE) {
    EXPECT_PIPELINE(vk, library_of(vk, PRE_RASTERIZATION, PLAIN_VERTEX, VK_NULL_HANDLE),
                    "graphics-layout-missing:06642");
}

static Graphics *with_garbage_outside(Graphics *graphics, uint32_t subset) {
    VkGraphicsPipelineCreateInfo *info = &graphics->info;
    if (subset != VERTEX_INPUT) {
        info->pVertexInputState = GARBAGE;
        info->pInputAssemblyState = GARBAGE;
    }
    if (subset != PRE_RASTERIZATION) {
        info->pViewportState = GARBAGE;
        info->pRasterizationState = GARBAGE;
    }
    if (subset != FRAGMENT_SHADER) info->pDepthStencilState = GARBAGE;
    if (subset != FRAGMENT_OUTPUT) {
        info->pColorBlendState = GARBAGE;
        graphics->rendering.pColorAttachmentFormats = GARBAGE;
    }
    if (!(subset & (FRAGMENT_SHADER | FRAGMENT_OUTPUT))) info->pMultisampleState = GARBAGE;
    if (!info->stageCount) info->pStages = GARBAGE;
    info->pTessellationState = GARBAGE;
    return graphics;
}

CASE(libraries, other_subsets_are_ignored, LIBRARIES) {
    KHRONOS_DIFFERS(
        "state outside a library's subsets is ignored, but that layer follows some of the pointers");
    VkPipelineLayout layout = EMPTY_LAYOUT(vk);
    Shader shaders[] = {NULL, PLAIN_VERTEX, PLAIN_FRAGMENT, NULL};
    VkPipeline parts[4];
    for (uint32_t i = 0; i < 4; i++)
        parts[i] =
            create_library(vk, with_garbage_outside(library_of(vk, 1U << i, shaders[i], layout), 1U << i));
    EXPECT_PIPELINE(vk, with_garbage_outside(linking_graphics(vk, layout, 4, parts), 0), "");
}

CASE(libraries, outlive_their_layouts_and_render_passes, LIBRARIES " maintenance4") {
    VkPipeline parts[3];
    Shader shaders[] = {USES_SET_0, PLAIN_FRAGMENT, NULL};
    uint32_t subsets[] = {VERTEX_INPUT | PRE_RASTERIZATION, FRAGMENT_SHADER, FRAGMENT_OUTPUT};
    for (uint32_t i = 0; i < 3; i++) {
        VkDescriptorSetLayout set = SET_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, VERTEX_BIT));
        VkPipelineLayout layout = SETS_LAYOUT(vk, set);
        DESTROY(vk, DESCRIPTOR_SET_LAYOUT, set);
        Graphics *graphics = library_of(vk, subsets[i], shaders[i], layout);
        use_render_pass(vk, graphics, (Subpass){.colors = {VK_FORMAT_R32_UINT}});
        VkRenderPass pass = graphics->info.renderPass;
        parts[i] = create_library(vk, graphics);
        DESTROY(vk, RENDER_PASS, pass);
        DESTROY(vk, PIPELINE_LAYOUT, layout);
    }
    EXPECT_PIPELINE(
        vk, linking_graphics(vk, BINDINGS_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, VERTEX_BIT)), 3, parts),
        "fragment-output-type");
}

CASE(libraries, nest, LIBRARIES) {
    VkPipelineLayout layout = EMPTY_LAYOUT(vk);
    Graphics *front = LINKING(vk, layout, library(vk, VERTEX_INPUT, NULL, layout),
                              library(vk, PRE_RASTERIZATION, PLAIN_VERTEX, layout));
    front->info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    VkPipeline both = create_library(vk, front);
    EXPECT_PIPELINE(
        vk, LINKING(vk, layout, both, library(vk, FRAGMENT_SHADER | FRAGMENT_OUTPUT, PLAIN_FRAGMENT, layout)),
        "");
    Graphics *rest = library_of(vk, FRAGMENT_SHADER | FRAGMENT_OUTPUT, TINTED, layout);
    rest->info.flags = 0;
    add_libraries(vk, &rest->info, 1, &both);
    EXPECT_PIPELINE(vk, rest, ":08743");
}

static VkPipelineLayout two_sets(Context *vk, VkPipelineLayoutCreateFlags flags, VkShaderStageFlags first,
                                 VkShaderStageFlags second) {
    VkShaderStageFlags stages[] = {first, second};
    VkDescriptorSetLayout sets[2] = {0};
    for (uint32_t i = 0; i < 2; i++)
        if (stages[i]) sets[i] = SET_LAYOUT(vk, {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stages[i]});
    return make_layout(vk, flags, 2, sets, EMPTY_LIST);
}

#define VERTEX VK_SHADER_STAGE_VERTEX_BIT
#define FRAGMENT VK_SHADER_STAGE_FRAGMENT_BIT

static Graphics *linking_layouts(Context *vk, VkPipelineLayout vertex, VkPipelineLayout fragment,
                                 VkPipelineLayout whole) {
    return linking(vk, whole, library(vk, PRE_RASTERIZATION, USES_SET_0, vertex),
                   library(vk, FRAGMENT_SHADER, USES_SET_1, fragment));
}

CASE(libraries, independent_sets, LIBRARIES) {
    VkPipelineLayout vertex = two_sets(vk, INDEPENDENT, VERTEX, 0),
                     fragment = two_sets(vk, INDEPENDENT, 0, FRAGMENT);
    EXPECT_PIPELINE(vk, linking_layouts(vk, vertex, fragment, two_sets(vk, INDEPENDENT, VERTEX, FRAGMENT)),
                    "");
    Graphics *link = linking_layouts(vk, vertex, fragment, two_sets(vk, 0, VERTEX, FRAGMENT));
    EXPECT_PIPELINE(vk, link, "linked-layout-incompatible:06730");
    link->info.flags = VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT;
    EXPECT_PIPELINE(vk, link, "");
}

CASE(libraries, null_set_with_own_bindings, LIBRARIES) {
    EXPECT_PIPELINE(vk,
                    linking_layouts(vk, two_sets(vk, INDEPENDENT, VERTEX | FRAGMENT, 0),
                                    two_sets(vk, INDEPENDENT, 0, FRAGMENT),
                                    two_sets(vk, INDEPENDENT, VERTEX | FRAGMENT, FRAGMENT)),
                    "library-set-left-out:06758");
}

CASE(libraries, layouts_differ, LIBRARIES) {
    VkPipelineLayout whole = two_sets(vk, 0, VERTEX, FRAGMENT),
                     other = two_sets(vk, 0, VERTEX, VERTEX | FRAGMENT);
    EXPECT_PIPELINE(vk, linking_layouts(vk, whole, other, whole), "library-layouts-differ:06613");
    EXPECT_PIPELINE(vk, linking_layouts(vk, whole, two_sets(vk, INDEPENDENT, VERTEX, FRAGMENT), whole),
                    "library-independent-sets-differ:06615");
    EXPECT_PIPELINE(vk, linking_layouts(vk, whole, whole, other), "linked-layout-incompatible:07827");
    EXPECT_PIPELINE(vk, linking_layouts(vk, whole, whole, VK_NULL_HANDLE),
                    "linked-layout-incompatible:07827");
}

// Each layout has two sets, given by the stages that see them; 0 is a null set layout.
static const struct LayoutPair {
    const char *name;
    struct Sketch {
        VkPipelineLayoutCreateFlags flags;
        VkShaderStageFlags first, second;
    } vertex, fragment;
    const char *between_libraries, *fragment_links, *vertex_links;
} layout_pairs[] = {
    {"different", {0, VERTEX, VERTEX}, {0, VERTEX, FRAGMENT}, ":06613", ":06612", ":06612"},
    {"one_independent", {0, VERTEX, FRAGMENT}, {INDEPENDENT, VERTEX, FRAGMENT}, ":06615", ":06614", ":06614"},
    {"null_in_both", {0, 0, VERTEX}, {0, 0, VERTEX}, ":06681", ":06679", ":06679"},
    {"left_out",
     {INDEPENDENT, VERTEX | FRAGMENT, 0},
     {INDEPENDENT, 0, FRAGMENT},
     ":06758",
     ":06756",
     ":06757"},
    {"set_differs",
     {INDEPENDENT, VERTEX, FRAGMENT},
     {INDEPENDENT, VERTEX, VERTEX | FRAGMENT},
     ":06617",
     ":06616",
     ":06616"},
};

static void link_layout_pair(Context *vk, const void *data) {
    const struct LayoutPair *pair = data;
    VkPipelineLayout vertex_layout =
        two_sets(vk, pair->vertex.flags, pair->vertex.first, pair->vertex.second);
    VkPipelineLayout fragment_layout =
        two_sets(vk, pair->fragment.flags, pair->fragment.first, pair->fragment.second);
    VkPipeline vertex = library(vk, PRE_RASTERIZATION, PLAIN_VERTEX, vertex_layout);
    VkPipeline fragment = library(vk, FRAGMENT_SHADER, PLAIN_FRAGMENT, fragment_layout);

    Graphics *graphics = LINKING(vk, vertex_layout, vertex, fragment);
    graphics->info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    EXPECT_PIPELINE(vk, graphics, pair->between_libraries);
    graphics = library_of(vk, FRAGMENT_SHADER, PLAIN_FRAGMENT, fragment_layout);
    add_libraries(vk, &graphics->info, 1, &vertex);
    EXPECT_PIPELINE(vk, graphics, pair->fragment_links);
    graphics = library_of(vk, PRE_RASTERIZATION, PLAIN_VERTEX, vertex_layout);
    add_libraries(vk, &graphics->info, 1, &fragment);
    EXPECT_PIPELINE(vk, graphics, pair->vertex_links);
}

TEST_REGISTRATION {
    EACH (const struct LayoutPair, pair, layout_pairs, COUNT_OF(layout_pairs))
        case_register("library_layouts", pair->name, __FILE__, __LINE__, LIBRARIES, link_layout_pair, pair);
}

CASE(library_layouts, push_ranges, LIBRARIES) {
    VkPipelineLayout vertex = PUSH_LAYOUT(vk, PUSH_RANGE(VERTEX_BIT, 0, 4)),
                     fragment = PUSH_LAYOUT(vk, PUSH_RANGE(VERTEX_BIT, 0, 8));
    EXPECT_PIPELINE(vk,
                    linking(vk, vertex, library(vk, PRE_RASTERIZATION, PLAIN_VERTEX, vertex),
                            library(vk, FRAGMENT_SHADER, PLAIN_FRAGMENT, fragment)),
                    "library-push-ranges-differ:06621");
}

CASE(library_layouts, push_range_on_one_side, LIBRARIES) {
    VkPipelineLayout vertex = PUSH_LAYOUT(vk, PUSH_RANGE(VERTEX_BIT, 0, 4));
    EXPECT_PIPELINE(vk,
                    linking(vk, vertex, library(vk, PRE_RASTERIZATION, PLAIN_VERTEX, vertex),
                            library(vk, FRAGMENT_SHADER, PLAIN_FRAGMENT, EMPTY_LAYOUT(vk))),
                    "library-push-ranges-one-sided");
}

CASE(library_layouts, null_sets_that_nothing_can_provide, LIBRARIES) {
    VkPipelineLayout layout = two_sets(vk, INDEPENDENT, VERTEX, 0);
    EXPECT_PIPELINE(vk, library_of(vk, PRE_RASTERIZATION | FRAGMENT_SHADER, PLAIN_VERTEX, layout),
                    "library-set-never-given:06682");
    Graphics *graphics = library_of(vk, PRE_RASTERIZATION, PLAIN_VERTEX, layout);
    graphics->rasterization.rasterizerDiscardEnable = VK_TRUE;
    EXPECT_PIPELINE(vk, graphics, "library-set-never-given:06683");
}

CASE(library_layouts, link_needs_a_layout, LIBRARIES) {
    Graphics *link = linking_layouts(vk, two_sets(vk, INDEPENDENT, VERTEX, 0),
                                     two_sets(vk, INDEPENDENT, 0, FRAGMENT), VK_NULL_HANDLE);
    EXPECT_PIPELINE(vk, link, "linked-layout-incompatible:06730");
    link->info.flags = VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT;
    EXPECT_PIPELINE(vk, link, "linked-layout-incompatible:06729");
}

CASE(library_layouts, independent_push_ranges, LIBRARIES) {
    KHRONOS_DIFFERS("it reports 06621, which is about ranges that the stages of both libraries can reach");
    VkPipelineLayout vertex =
        make_layout(vk, INDEPENDENT, EMPTY_LIST, LIST(VkPushConstantRange, PUSH_RANGE(VERTEX_BIT, 0, 4)));
    VkPipelineLayout fragment =
        make_layout(vk, INDEPENDENT, EMPTY_LIST, LIST(VkPushConstantRange, PUSH_RANGE(FRAGMENT_BIT, 0, 8)));
    EXPECT_PIPELINE(vk,
                    linking(vk, vertex, library(vk, PRE_RASTERIZATION, PLAIN_VERTEX, vertex),
                            library(vk, FRAGMENT_SHADER, PLAIN_FRAGMENT, fragment)),
                    "");
}
