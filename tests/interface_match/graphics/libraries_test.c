// A pipeline's layout, and libraries when they are linked.
#include "tests/interface_match/graphics/draft.h"

#define INDEPENDENT VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT
#define VERTEX VK_SHADER_STAGE_VERTEX_BIT
#define FRAGMENT VK_SHADER_STAGE_FRAGMENT_BIT
#define SET(count, stages)                                                                                   \
    {                                                                                                        \
        0, 1, (const LayoutBinding[]) {                                                                      \
            { 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count, stages }                                          \
        }                                                                                                    \
    }

static const SetLayout for_vertex = SET(1, VERTEX), two_for_vertex = SET(2, VERTEX),
                       for_fragment = SET(1, FRAGMENT);
static const SetLayout shared = SET(1, VERTEX | FRAGMENT), shared_again = SET(1, VERTEX | FRAGMENT);
static const SetLayout two_shared = SET(2, VERTEX | FRAGMENT), no_bindings;

// Of two sets, and one push constant range if `push_size` is not zero.
typedef struct LayoutSketch {
    VkPipelineLayoutCreateFlags flags;
    const SetLayout *sets[2];
    uint32_t push_size;
} LayoutSketch;

static Draft *with_layout(Draft *draft, LayoutSketch sketch) {
    VkPushConstantRange range = {VERTEX | FRAGMENT, 0, sketch.push_size};
    PipelineLayout layout = {.flags = sketch.flags,
                             .set_count = 2,
                             .push_range_count = sketch.push_size != 0,
                             .sets = ARENA_COPY(test_arena(), sketch.sets, 2),
                             .push_ranges = ARENA_COPY(test_arena(), &range, 1)};
    draft->pipeline.layout = ARENA_COPY(test_arena(), &layout, 1);
    return draft;
}

// With stages whose code is unknown.
static Draft *shader_library(uint32_t subsets, LayoutSketch layout) {
    Draft *draft = with_layout(new_draft(subsets), layout);
    if (subsets & SUBSET_PRE_RASTERIZATION) draft_stage(draft, (Stage){.kind = VERTEX});
    if (subsets & SUBSET_FRAGMENT_SHADER) draft_stage(draft, (Stage){.kind = FRAGMENT});
    return draft;
}

// Each library must be faultless by itself.
static Draft *linked(Draft *draft, Draft *library) {
    EXPECT_DRAFT(library, "");
    draft_link(draft, library);
    return draft;
}

static Draft *link_shaders(LayoutSketch first, LayoutSketch second) {
    return linked(linked(new_draft(0), shader_library(SUBSET_PRE_RASTERIZATION, first)),
                  shader_library(SUBSET_FRAGMENT_SHADER, second));
}

static const struct PairCase {
    const char *name;
    LayoutSketch pre_rasterization, fragment;
    const char *between_libraries, *fragment_links; // the latter where the fragment library links the other
} pair_cases[] = {
    {"identical", {0, {&shared, &for_vertex}, 4}, {0, {&shared_again, &for_vertex}, 4}, "", ""},
    {"different",
     {0, {&shared, &for_vertex}},
     {0, {&shared, &for_fragment}},
     "library-layouts-differ:06613",
     "library-layouts-differ:06612"},
    {"one_independent",
     {0, {&shared, &shared}},
     {INDEPENDENT, {&shared, &shared}},
     "library-independent-sets-differ:06615",
     "library-independent-sets-differ:06614"},
    {"a_set_each", {INDEPENDENT, {&for_vertex, NULL}}, {INDEPENDENT, {NULL, &for_fragment}}, "", ""},
    {"empty_stand_ins",
     {INDEPENDENT, {&for_vertex, &no_bindings}},
     {INDEPENDENT, {&no_bindings, &for_fragment}},
     "",
     ""},
    {"set_differs",
     {INDEPENDENT, {&for_vertex, &shared}},
     {INDEPENDENT, {&two_for_vertex, &shared}},
     "library-sets-differ:06617",
     "library-sets-differ:06616"},
    {"shared_set_differs",
     {INDEPENDENT, {&shared, &shared}},
     {INDEPENDENT, {&shared, &two_shared}},
     "library-sets-differ:06619",
     "library-sets-differ:06618"},
    {"null_in_both_independent", {INDEPENDENT, {NULL, &shared}}, {INDEPENDENT, {NULL, &shared}}, "", ""},
    {"push_range_on_one_side",
     {0, {&shared, &shared}, 4},
     {0, {&shared, &shared}},
     "library-push-ranges-one-sided",
     "library-push-ranges-one-sided"},
    {"null_in_both",
     {0, {NULL, &shared}},
     {0, {NULL, &shared}},
     "library-set-never-given:06681",
     "library-set-never-given:06679"},
    {"fragment_leaves_out",
     {INDEPENDENT, {&shared, &shared}},
     {INDEPENDENT, {NULL, &shared}},
     "library-set-left-out:06758",
     "library-set-left-out:06756"},
    {"vertex_leaves_out",
     {INDEPENDENT, {NULL, &shared}},
     {INDEPENDENT, {&shared, &shared}},
     "library-set-left-out:06758",
     "library-set-left-out:06757"},
    {"push_ranges",
     {INDEPENDENT, {&shared, &shared}, 4},
     {INDEPENDENT, {&shared, &shared}, 8},
     "library-push-ranges-differ:06621",
     "library-push-ranges-differ:06620"},
};

static void run_pair_case(const void *data) {
    const struct PairCase *row = data;
    Draft *link = link_shaders(row->pre_rasterization, row->fragment);
    link->pipeline.flags = VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR;
    EXPECT_DRAFT(link, row->between_libraries);
    EXPECT_DRAFT(linked(shader_library(SUBSET_FRAGMENT_SHADER, row->fragment),
                        shader_library(SUBSET_PRE_RASTERIZATION, row->pre_rasterization)),
                 row->fragment_links);
}

TEST_REGISTRATION {
    EACH (const struct PairCase, row, pair_cases, COUNT_OF(pair_cases))
        test_register("library_layouts", row->name, __FILE__, __LINE__, run_pair_case, row);
}

TEST(library_layouts, linking_layout) {
    LayoutSketch whole = {0, {&for_vertex, &for_fragment}};
    Draft *link = link_shaders(whole, whole);
    EXPECT_DRAFT(with_layout(link, whole), "");
    EXPECT_DRAFT(with_layout(link, (LayoutSketch){0, {&for_vertex, &shared}}),
                 "linked-layout-incompatible:07827");
    EXPECT_DRAFT_SAYS(link, "set 1");
    EXPECT_DRAFT(with_layout(link, (LayoutSketch){0, {&for_vertex, &for_fragment}, 4}),
                 "linked-layout-incompatible:07827");
    link->pipeline.has_layout = false;
    link->pipeline.layout = NULL;
    EXPECT_DRAFT(link, "linked-layout-incompatible:07827");
}

TEST(library_layouts, linking_independent_sets) {
    Draft *link = link_shaders((LayoutSketch){INDEPENDENT, {&for_vertex, NULL}},
                               (LayoutSketch){INDEPENDENT, {NULL, &for_fragment}});
    EXPECT_DRAFT(with_layout(link, (LayoutSketch){INDEPENDENT, {&for_vertex, &for_fragment}}), "");
    EXPECT_DRAFT(with_layout(link, (LayoutSketch){0, {&for_vertex, &for_fragment}}),
                 "linked-layout-incompatible:06730");
    link->pipeline.flags = VK_PIPELINE_CREATE_2_LINK_TIME_OPTIMIZATION_BIT_EXT;
    EXPECT_DRAFT(link, "");
    EXPECT_DRAFT(with_layout(link, (LayoutSketch){0, {&shared, &for_fragment}}),
                 "linked-layout-incompatible:06729");
}

TEST(library_layouts, null_sets_that_nothing_can_provide) {
    LayoutSketch layout = {INDEPENDENT, {&for_vertex, NULL}};
    EXPECT_DRAFT(shader_library(SHADER_SUBSETS, layout), "library-set-never-given:06682");
    Draft *draft = shader_library(SUBSET_PRE_RASTERIZATION, layout);
    draft->pipeline.pre_rasterization.discards = true;
    EXPECT_DRAFT(draft, "library-set-never-given:06683");
}

static Draft *without_layout(uint32_t subsets, VkPipelineCreateFlags2 flags) {
    Draft *draft = shader_library(subsets, (LayoutSketch){0});
    draft->pipeline.flags |= flags;
    draft->pipeline.has_layout = false;
    draft->pipeline.layout = NULL;
    return draft;
}

TEST(graphics_layout, presence) {
    EXPECT_DRAFT(without_layout(SUBSET_VERTEX_INPUT | SUBSET_FRAGMENT_OUTPUT, 0), "");
    EXPECT_DRAFT(without_layout(SUBSET_FRAGMENT_SHADER, 0), "graphics-layout-missing:06642");
    Draft *draft = without_layout(ALL_SUBSETS, 0);
    EXPECT_DRAFT(draft, "graphics-layout-missing:06602");
    draft->pipeline.names_its_subsets = true;
    EXPECT_DRAFT(draft, "graphics-layout-missing:07826");
}

TEST(graphics_layout, descriptor_heaps) {
    const VkPipelineCreateFlags2 heap = VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT;
    Draft *draft = without_layout(ALL_SUBSETS, heap);
    EXPECT_DRAFT(draft, "");
    draft->pipeline.has_layout = true;
    EXPECT_DRAFT(draft, "graphics-layout-with-heap");
    EXPECT_DRAFT(linked(without_layout(0, heap), without_layout(SHADER_SUBSETS, heap)), "");
    EXPECT_DRAFT(linked(without_layout(0, heap), new_draft(SUBSET_VERTEX_INPUT)),
                 "library-heap-flags-differ:11273");
    EXPECT_DRAFT(linked(without_layout(0, 0), without_layout(SHADER_SUBSETS, heap)),
                 "library-heap-flags-differ:11274");
}

TEST(graphics_layout, resources_of_a_stage) {
    Draft *draft = shader_library(ALL_SUBSETS, (LayoutSketch){0, {&two_shared, &for_fragment}});
    draft->device->limits.maxPerStageResources = 3;
    EXPECT_DRAFT(draft, "");
    draft->device->limits.maxPerStageResources = 2;
    EXPECT_DRAFT(draft, "stage-resource-limit:01688");
    draft_color(draft, VK_FORMAT_R8_UNORM);
    EXPECT_DRAFT(draft, "stage-resource-limit:01688");
    draft->device->limits.maxPerStageResources = 3;
    EXPECT_DRAFT(draft, "stage-resource-limit:01688");
    EXPECT_DRAFT_SAYS(draft, "1 colour attachment");
    draft->device->limits.maxPerStageResources = 4;
    EXPECT_DRAFT(draft, "");
}

static Draft *library_with(uint32_t subset, const char *stage, const char *source) {
    Draft *draft = new_draft(subset);
    draft_glsl(draft, stage, source);
    return draft;
}

TEST(library_link, each_interface_is_checked_once_where_it_closes) {
    Draft *vertex = library_with(SUBSET_PRE_RASTERIZATION, "vert",
                                 "layout(location = 0) in vec4 p; void main() { gl_Position = p; }");
    Draft *fragment =
        library_with(SUBSET_FRAGMENT_SHADER, "frag",
                     "layout(location = 0) in float depth; void main() { gl_FragDepth = depth; }");
    Draft *output = new_draft(SUBSET_FRAGMENT_OUTPUT);
    draft_color(output, VK_FORMAT_R8_UNORM);

    Draft *front = linked(new_draft(SUBSET_VERTEX_INPUT), vertex);
    EXPECT_DRAFT(front, "vertex-attribute-missing");
    Draft *back = linked(output, fragment);
    EXPECT_DRAFT(back, "fragment-output-undeclared");

    Draft *whole = new_draft(0);
    draft_link(whole, front);
    draft_link(whole, back);
    const Findings *findings = check_draft(whole);
    REQUIRE(CHECK_EQUAL(findings->list.count, 1));
    CHECK_CONTAINS(rendered(findings), "08743");
}
