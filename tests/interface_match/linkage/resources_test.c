// Descriptors and push constants against a layout, for every kind of program.
#include "interface_match/resources/resources.h"
#include "tests/interface_match/linkage/sources.h"

#define ALL VK_SHADER_STAGE_ALL
#define HAS(TYPE, ...) .binding = {0, VK_DESCRIPTOR_TYPE_##TYPE, __VA_ARGS__}
#define YCBCR(count) HAS(COMBINED_IMAGE_SAMPLER, count, ALL, .has_ycbcr_sampler = true)
#define MUTABLE(TYPE)                                                                                        \
    HAS(MUTABLE_EXT, 1, ALL, .mutable_type_count = 1,                                                        \
        .mutable_types = (const VkDescriptorType[]){VK_DESCRIPTOR_TYPE_##TYPE})
#define USES(declaration, value) FRAG("layout(binding = 0) " declaration ";", value)
#define BLOCK USES("uniform Fog { vec4 tint; float depth; } fog", "fog.tint * fog.depth")
#define STORAGE USES("buffer Data { vec4 tint; }", "tint")
#define TEXTURE(value) USES("uniform sampler2D map", value)
#define SAMPLED TEXTURE("texture(map, vec2(0))")
#define TEXTURES(length, index)                                                                              \
    USES("uniform sampler2D maps[" length "]", "texture(maps[" index "], vec2(0))")
#define IMAGE USES("uniform texture2D image", "texelFetch(image, ivec2(0), 0)")
#define PUSH(members, value) FRAG("layout(push_constant) uniform Draw { " members " } draw;", value)

// The layout has one set. A binding or a range with no stages is left out.
typedef struct LayoutCase {
    const char *name, *source;
    const char *expected, *says;
    LayoutBinding binding;
    VkPushConstantRange range;
} LayoutCase;

static void check_case(const Match *match, const LayoutCase *row, const VkSpecializationInfo *values) {
    StageList list =
        compile_sources(match, (const char *[SOURCE_CAPACITY]){row->source}, DEBUG_NAMES, values);
    const SetLayout *set = &(SetLayout){.binding_count = row->binding.stages != 0, .bindings = &row->binding};
    PipelineLayout layout = {0, 1, row->range.stageFlags != 0, &set, &row->range};
    check_resources(match, list.stages, 1, &layout);
    check_resource_conflicts(match, list.stages, 1);
}

static const LayoutCase cases[] = {
    {"uniform", BLOCK, "", HAS(UNIFORM_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT)},
    {"dynamic_uniform", BLOCK, "", HAS(UNIFORM_BUFFER_DYNAMIC, 1, ALL)},
    {"dynamic_storage", STORAGE, "", HAS(STORAGE_BUFFER_DYNAMIC, 1, ALL)},
    {"image_of_a_combined_descriptor", IMAGE, "", HAS(COMBINED_IMAGE_SAMPLER, 1, ALL)},
    {"storage_image", USES("layout(r32f) uniform image2D image", "imageLoad(image, ivec2(0))"), "",
     HAS(STORAGE_IMAGE, 1, ALL)},
    {"uniform_texels", USES("uniform samplerBuffer texels", "texelFetch(texels, 0)"), "",
     HAS(UNIFORM_TEXEL_BUFFER, 1, ALL)},
    {"storage_texels", USES("layout(r32f) uniform imageBuffer texels", "imageLoad(texels, 0)"), "",
     HAS(STORAGE_TEXEL_BUFFER, 1, ALL)},
    {"input_attachment",
     USES("layout(input_attachment_index = 0) uniform subpassInput last", "subpassLoad(last)"), "",
     HAS(INPUT_ATTACHMENT, 1, ALL)},
    {"unused", TEXTURE("1"), ""},
    {"set_past_the_end", USES("layout(set = 1) uniform sampler2D map", "texture(map, vec2(0))"),
     "descriptor-missing",
     "set 0, binding 0 of the layout is a COMBINED_IMAGE_SAMPLER that this stage does not use",
     HAS(COMBINED_IMAGE_SAMPLER, 1, ALL)},
    {"reserved_binding", BLOCK, "descriptor-missing", "descriptorCount is 0", HAS(SAMPLER, 0, ALL)},
    {"sampler_missing", SAMPLED, "descriptor-type-differs", NULL, HAS(SAMPLED_IMAGE, 1, ALL)},
    {"storage_for_uniform", STORAGE, "descriptor-type-differs", NULL, HAS(UNIFORM_BUFFER, 1, ALL)},
    {"collision_is_one_finding",
     USES("uniform Fog { vec4 tint; }; layout(binding = 0) uniform sampler2D map",
          "tint * texture(map, vec2(0))"),
     "descriptor-type-differs", "`Fog` (set 0, binding 0) has that binding too", HAS(UNIFORM_BUFFER, 1, ALL)},
    {"array_fits", TEXTURES("4", "0"), "", HAS(COMBINED_IMAGE_SAMPLER, 4, ALL)},
    {"array_of_open_length", TEXTURES("", "int(gl_FragCoord.x)"), "", HAS(COMBINED_IMAGE_SAMPLER, 1, ALL)},
    {"mutable", SAMPLED, "", MUTABLE(COMBINED_IMAGE_SAMPLER)},
    {"mutable_without_the_type", SAMPLED, "mutable-type-unlisted", "only hold STORAGE_IMAGE",
     MUTABLE(STORAGE_IMAGE)},
    {"inline_block", BLOCK, "", HAS(INLINE_UNIFORM_BLOCK, 20, ALL)},
    {"inline_block_short", BLOCK, "inline-block-short", "descriptorCount of 20",
     HAS(INLINE_UNIFORM_BLOCK, 16, ALL)},

    {"push_fits", PUSH("vec3 tint;", "draw.tint, 1"), "", .range = {ALL, 0, 12}},
    {"push_unused", PUSH("vec3 tint;", "1"), ""},
    {"push_at_an_offset", PUSH("layout(offset = 16) float fade;", "draw.fade"), "", .range = {ALL, 16, 4}},
    {"push_before_the_range", PUSH("float fade;", "draw.fade"), "push-block-outside-range", NULL,
     .range = {ALL, 4, 4}},
    {"push_padding", PUSH("float fade; vec4 tint;", "draw.tint"), "push-block-outside-range",
     "offset 0 and size 32", .range = {ALL, 0, 20}},
    {"push_matrix_stride", PUSH("mat3 turn;", "draw.turn[0], 1"), "push-block-outside-range", "bytes 0 to 43",
     .range = {ALL, 0, 36}},
    {"push_matrix_needs_no_last_padding", PUSH("mat3 turn;", "draw.turn[0], 1"), "", .range = {ALL, 0, 44}},
    {"push_unused_excess", PUSH("float fade; float spare;", "draw.fade"), "push-block-outside-range",
     "is unused", .range = {ALL, 0, 4}},
    {"push_for_another_stage", PUSH("float fade;", "draw.fade"), "push-range-missing",
     "add VK_SHADER_STAGE_FRAGMENT_BIT to the stageFlags", .range = {VK_SHADER_STAGE_VERTEX_BIT, 0, 4}},

    {"ycbcr_sampled", SAMPLED, "", YCBCR(1)},
    {"ycbcr_size", TEXTURE("textureSize(map, 0), 0, 0"), "", YCBCR(1)},
    {"ycbcr_constant_index", TEXTURES("2", "1"), "", YCBCR(2)},
    {"ycbcr_dynamic_index", TEXTURES("2", "int(gl_FragCoord.x)"), "ycbcr-dynamic-index:12205", NULL,
     YCBCR(2)},
    {"ycbcr_separate",
     USES("uniform texture2D image; layout(binding = 0) uniform sampler filtering",
          "texture(sampler2D(image, filtering), vec2(0))"),
     "ycbcr-not-combined:12203 ycbcr-not-combined:12204", NULL, YCBCR(1)},
    {"ycbcr_gather", TEXTURE("textureGather(map, vec2(0))"), "ycbcr-not-sampled:12206", NULL, YCBCR(1)},
    {"ycbcr_fetch", TEXTURE("texelFetch(map, ivec2(0), 0)"), "ycbcr-not-sampled:12207", NULL, YCBCR(1)},
    {"ycbcr_offset", TEXTURE("textureOffset(map, vec2(0), ivec2(1))"), "ycbcr-texel-offset:10718", NULL,
     YCBCR(1)},
};

static void run_case(const void *data) {
    const LayoutCase *row = data;
    Match *match = test_match(PROGRAM_GRAPHICS);
    check_case(match, row, NULL);
    expect_outcome(match->findings, row->expected, row->says);
}

TEST_TABLE(resources, cases, run_case)

// `expected` is a rule, and `says` is the number of its pipeline VUIDs, then that of its shader object VUID.
static const LayoutCase cases_of_every_kind[] = {
    {"missing", BLOCK, "descriptor-missing", "07988 10383"},
    {"stage", BLOCK, "descriptor-stage-missing", "07988 10383",
     HAS(UNIFORM_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT)},
    {"type", BLOCK, "descriptor-type-differs", "07990 10384", HAS(STORAGE_BUFFER, 1, ALL)},
    {"count", TEXTURES("4", "0"), "descriptor-count-short", "07991 10385",
     HAS(COMBINED_IMAGE_SAMPLER, 3, ALL)},
    {"inline_array", USES("uniform Fog { vec4 tint; } fogs[2]", "fogs[0].tint"), "inline-block-arrayed",
     "10391 10386", HAS(INLINE_UNIFORM_BLOCK, 32, ALL)},
    {"no_range", PUSH("float fade;", "draw.fade"), "push-range-missing", "07987 10064"},
    {"short_range", PUSH("vec2 shift;", "draw.shift.x"), "push-block-outside-range", "10069 10065",
     .range = {ALL, 0, 4}},
};

static void run_of_every_kind(const void *data) {
    const LayoutCase *row = data;
    for (ProgramKind kind = PROGRAM_GRAPHICS; kind <= PROGRAM_SHADER_OBJECT; kind++) {
        Match *match = test_match(kind);
        check_case(match, row, NULL);
        const char *number = row->says + (kind == PROGRAM_SHADER_OBJECT ? strlen("07988 ") : 0);
        expect_outcome(match->findings, arena_printf(test_arena(), "%s:%.5s", row->expected, number),
                       create_info_name(kind));
    }
}

TEST_TABLE(resources_of_every_kind, cases_of_every_kind, run_of_every_kind)

TEST(resources, arrays_are_specialized) {
    LayoutCase row = {.source = FRAG("layout(constant_id = 0) const int COUNT = 64; layout(binding = 0) "
                                     "uniform sampler2D maps[COUNT];",
                                     "texture(maps[0], vec2(0))"),
                      HAS(COMBINED_IMAGE_SAMPLER, 4, ALL)};
    Match *match = test_match(PROGRAM_GRAPHICS);
    check_case(match, &row, SPEC_VALUES(4));
    expect_outcome(match->findings, "", NULL);
    check_case(match, &row, SPEC_VALUES(5));
    expect_outcome(match->findings, "descriptor-count-short", "array of 5 after specialization");
}

TEST(resources, buffer_blocks_of_vulkan_1_0_are_storage_buffers) {
    Match *match = test_match(PROGRAM_COMPUTE);
    Code code =
        compile_glsl("comp", "layout(binding = 0) buffer Sums { uint sum; }; void main() { sum = 1; }",
                     (GlslOptions){VULKAN_1_0});
    Stage stage = test_stage(match, code, NULL);
    LayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, ALL};
    const SetLayout *set = &(SetLayout){.binding_count = 1, .bindings = &binding};
    PipelineLayout layout = {.set_count = 1, .sets = &set};
    check_resources(match, &stage, 1, &layout);
    EXPECT_FINDINGS(match->findings, "");
    binding.type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    check_resources(match, &stage, 1, &layout);
    EXPECT_FINDINGS(match->findings, "descriptor-type-differs:07990");
}
