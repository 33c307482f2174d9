// The fragment shader against attachments, blending and the tests around it.
#include "interface_match/bound_graphics/checks.h"
#include "tests/interface_match/graphics/draft.h"

#define RGBA VK_FORMAT_R8G8B8A8_UNORM
#define OUTPUT(location, declaration) "layout(location = " #location ") out " declaration ";"

static const struct OutputCase {
    const char *name, *source;
    VkFormat colors[2];
    const char *expected, *says;
} output_cases[] = {
    {"stored", FRAGMENT_SOURCE, {RGBA}, ""},
    {"no_attachment", FRAGMENT_SOURCE, {0}, ""},
    {"narrow", OUTPUT(0, "vec2 c") "void main() { c = vec2(1); }", {RGBA}, ""},
    {"stored_by_a_callee",
     OUTPUT(0, "vec4 c") "void fill(out vec4 v) { v = vec4(1); } void main() { fill(c); }",
     {RGBA},
     ""},
    {"stored_on_one_path",
     OUTPUT(0, "vec4 c") "void main() { if (gl_FrontFacing) c = vec4(1); }",
     {RGBA},
     "output-sometimes-unwritten",
     "colour attachment 0"},
    {"stored_or_discarded",
     OUTPUT(0, "vec4 c") "void main() { if (gl_FrontFacing) c = vec4(1); else discard; }",
     {RGBA},
     ""},
    {"never_stored",
     OUTPUT(1, "vec2 motion") FRAGMENT_SOURCE,
     {RGBA, RGBA},
     "fragment-output-never-stored",
     "`motion` at location 1 is never stored"},
    {"element_never_stored",
     OUTPUT(0, "vec4 c[2]") "void main() { c[0] = vec4(1); }",
     {RGBA, RGBA},
     "fragment-output-never-stored",
     "colour attachment 1"},
    {"elements_in_a_loop",
     OUTPUT(0, "vec4 c[2]") "void main() { for (int i = 0; i < 2; i++) c[i] = vec4(1); }",
     {RGBA, RGBA},
     ""},
    {"undeclared",
     FRAGMENT_SOURCE,
     {RGBA, RGBA},
     "fragment-output-undeclared",
     "pAttachments[1].colorWriteMask"},
    {"float_for_integer",
     FRAGMENT_SOURCE,
     {VK_FORMAT_R32_UINT},
     "fragment-output-type",
     "VK_FORMAT_R32_UINT"},
    {"signed_for_unsigned",
     OUTPUT(0, "int c") "void main() { c = 1; }",
     {VK_FORMAT_R32_UINT},
     "fragment-output-type"},
    {"unsigned", OUTPUT(0, "uint c") "void main() { c = 1; }", {VK_FORMAT_R32_UINT}, ""},
};

static void run_output_case(const void *data) {
    const struct OutputCase *row = data;
    Draft *draft = fragment_draft(row->source);
    EACH (const VkFormat, format, row->colors, COUNT_OF(row->colors)) draft_color(draft, *format);
    EXPECT_DRAFT(draft, row->expected);
    if (row->says) EXPECT_DRAFT_SAYS(draft, row->says);
}

TEST_REGISTRATION {
    EACH (const struct OutputCase, row, output_cases, COUNT_OF(output_cases))
        test_register("fragment_output", row->name, __FILE__, __LINE__, run_output_case, row);
}

TEST(fragment_output, attachments_that_keep_their_values) {
    Draft *draft = fragment_draft("void main() {}");
    VkPipelineColorBlendAttachmentState *blend = draft_color(draft, VK_FORMAT_R8G8_UNORM);
    blend->colorWriteMask = VK_COLOR_COMPONENT_A_BIT;
    EXPECT_DRAFT(draft, "");
    *blend = (VkPipelineColorBlendAttachmentState){
        .blendEnable = true, .dstColorBlendFactor = VK_BLEND_FACTOR_ONE, .colorWriteMask = 0xf};
    EXPECT_DRAFT(draft, "");
    blend->blendEnable = false;
    EXPECT_DRAFT(draft, "fragment-output-undeclared");
    draft->pipeline.pre_rasterization.discards = true;
    draft->pipeline.stage_count = 1;
    EXPECT_DRAFT(draft, "");
}

TEST(fragment_output, remapped_locations) {
    Draft *draft = fragment_draft(OUTPUT(3, "uint id") "void main() { id = 1; }");
    draft_color(draft, RGBA);
    draft_color(draft, VK_FORMAT_R32_UINT);
    uint32_t locations[] = {VK_ATTACHMENT_UNUSED, 3};
    draft->pipeline.fragment_output.locations = locations;
    draft->pipeline.fragment_output.location_count = 2;
    EXPECT_DRAFT(draft, "");
    locations[0] = 3;
    locations[1] = VK_ATTACHMENT_UNUSED;
    EXPECT_DRAFT(draft, "fragment-output-type");
}

TEST(fragment_output, opt_in_findings) {
    Draft *draft = fragment_draft(
        OUTPUT(0, "vec3 c") OUTPUT(1, "vec4 spare") "void main() { c = vec3(1); spare = vec4(1); }");
    draft->match->findings->policy.enabled = "fragment-output-too-narrow,fragment-output-unread";
    draft_color(draft, RGBA);
    EXPECT_DRAFT(draft, "fragment-output-too-narrow fragment-output-unread");
    EXPECT_DRAFT_SAYS(draft, "no value for A of colour attachment 0");
    draft->blends[0].colorWriteMask = 0x7;
    draft_color(draft, RGBA);
    EXPECT_DRAFT(draft, "");
}

static Draft *dual_source_draft(const char *source) {
    Draft *draft = fragment_draft(source);
    draft->device->limits.maxFragmentDualSrcAttachments = 1;
    *draft_color(draft, RGBA) = (VkPipelineColorBlendAttachmentState){
        .blendEnable = true, .dstColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR, .colorWriteMask = 0xf};
    return draft;
}

#define TWO_SOURCES OUTPUT(0, "vec4 c") "layout(location = 0, index = 1) out vec4 weight;"

TEST(fragment_output, dual_source) {
    EXPECT_DRAFT(dual_source_draft(TWO_SOURCES "void main() { c = weight = vec4(1); }"), "");
    EXPECT_DRAFT(dual_source_draft(TWO_SOURCES "void main() { weight = vec4(1); }"),
                 "fragment-output-never-stored");
    EXPECT_DRAFT(
        dual_source_draft(TWO_SOURCES OUTPUT(1, "vec4 more") "void main() { c = weight = more = vec4(1); }"),
        "blend-second-source-limit");
    Draft *draft = dual_source_draft(FRAGMENT_SOURCE);
    EXPECT_DRAFT(draft, "blend-second-source-missing");
    draft->pipeline.fragment_output.has_dynamic_blending = true;
    EXPECT_DRAFT(draft, "");
}

TEST(fragment_output, alpha_to_coverage) {
    static const struct Coverage {
        const char *source, *expected;
    } rows[] = {
        {FRAGMENT_SOURCE, ""},
        {"layout(location = 0, component = 3) out float a; void main() { a = 1; }", ""},
        {OUTPUT(0, "vec3 c") "void main() { c = vec3(1); }", "alpha-to-coverage-without-alpha"},
        {OUTPUT(1, "vec4 c") "void main() { c = vec4(1); }", "alpha-to-coverage-without-alpha"},
        {"layout(location = 0, index = 1) out vec4 c; void main() { c = vec4(1); }",
         "alpha-to-coverage-without-alpha"},
    };
    EACH (const struct Coverage, row, rows, COUNT_OF(rows)) {
        Draft *draft = fragment_draft(row->source);
        draft->pipeline.fragment_output.has_alpha_to_coverage = true;
        EXPECT_DRAFT(draft, row->expected);
    }
}

#define TILE_IMAGES "#extension GL_EXT_shader_tile_image : require\n"
#define EARLY "layout(early_fragment_tests) in;"
#define READS_TILE(value) OUTPUT(0, "vec4 c") "void main() { c = vec4(" value "); }"

static Draft *tile_draft(const char *source, FragmentShaderState state) {
    Draft *draft = fragment_draft(source);
    draft->subpass.is_dynamic_rendering = true;
    draft->pipeline.fragment_shader = state;
    return draft;
}

TEST(fragment_state, early_tests) {
    FragmentShaderState ordered = {
        VK_PIPELINE_DEPTH_STENCIL_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_DEPTH_ACCESS_BIT_EXT};
    EXPECT_DRAFT(tile_draft(FRAGMENT_SOURCE, ordered), "");
    EXPECT_DRAFT(tile_draft(EARLY FRAGMENT_SOURCE, ordered), "early-tests-with-ordered-access");

    FragmentShaderState depth = {.writes_depth = true}, stencil = {.writes_stencil = true};
    EXPECT_DRAFT(tile_draft(TILE_IMAGES READS_TILE("depthAttachmentReadEXT()"), depth), "");
    EXPECT_DRAFT(tile_draft(TILE_IMAGES EARLY READS_TILE("depthAttachmentReadEXT()"), stencil), "");
    EXPECT_DRAFT(tile_draft(TILE_IMAGES EARLY READS_TILE("depthAttachmentReadEXT()"), depth),
                 "early-tests-read-written-aspect:08711");
    EXPECT_DRAFT(tile_draft(TILE_IMAGES EARLY READS_TILE("stencilAttachmentReadEXT()"), stencil),
                 "early-tests-read-written-aspect:08712");
}

static const Findings *draw_with_switches(const char *source, DynamicSwitches switches) {
    Draft *draft = tile_draft(source, (FragmentShaderState){0});
    draft->pipeline.dynamic_states = FRAGMENT_SHADER_STATES;
    EXPECT_DRAFT(draft, "");
    GraphicsState state = {
        .is_set = FRAGMENT_SHADER_STATES, .switches = switches, .rendering.kind = RENDERING_DYNAMIC};
    GraphicsDraw draw = {.state = &state, .pipeline = draft->program->graphics};
    draft->match->command = "vkCmdDraw";
    fragment_check.run(draft->match, &draw);
    return draft->match->findings;
}

TEST(fragment_state, early_tests_with_dynamic_writes) {
    DynamicSwitches depth = {.writes_depth = true},
                    stencil = {.stencil_faces_written = VK_STENCIL_FACE_BACK_BIT};
    EXPECT_FINDINGS(draw_with_switches(TILE_IMAGES EARLY READS_TILE("depthAttachmentReadEXT()"), stencil),
                    "");
    EXPECT_FINDINGS(draw_with_switches(TILE_IMAGES EARLY READS_TILE("depthAttachmentReadEXT()"), depth),
                    "early-tests-read-written-aspect:08715");
    EXPECT_FINDINGS(draw_with_switches(TILE_IMAGES EARLY READS_TILE("stencilAttachmentReadEXT()"), stencil),
                    "early-tests-read-written-aspect:08716");
}

TEST(fragment_state, tile_images) {
    Draft *draft = tile_draft(TILE_IMAGES READS_TILE("depthAttachmentReadEXT()"),
                              (FragmentShaderState){.has_sample_shading = true, .min_sample_shading = 0.5F});
    EXPECT_DRAFT(draft, "tile-image-partial-sample-shading");
    draft->pipeline.fragment_shader.min_sample_shading = 1;
    EXPECT_DRAFT(draft, "");
    draft->subpass.is_dynamic_rendering = false;
    EXPECT_DRAFT(draft, "tile-image-in-render-pass");
}

TEST(fragment_state, fragment_region) {
    Draft *draft = fragment_draft("void main() { gl_FragDepth = gl_SampleID; }");
    EXPECT_DRAFT(draft, "");
    draft->subpass.flags = VK_SUBPASS_DESCRIPTION_FRAGMENT_REGION_BIT_EXT;
    EXPECT_DRAFT(draft, "fragment-region-with-sample-shading");
}
