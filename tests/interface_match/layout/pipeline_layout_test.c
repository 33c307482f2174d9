// Pipeline layouts, and their like in shader objects, against a described device.
#include "interface_match/layout/checks.h"
#include "tests/interface_match/fixture.h"

#define SET_FLAG(NAME) VK_DESCRIPTOR_SET_LAYOUT_CREATE_##NAME
#define SET(NAME) (&(const SetLayout){SET_FLAG(NAME)})
#define PLAIN (&(const SetLayout){0})

enum { VERTEX = VK_SHADER_STAGE_VERTEX_BIT, FRAGMENT = VK_SHADER_STAGE_FRAGMENT_BIT };

static const struct LayoutCase {
    const char *name;
    uint32_t set_count, range_count;
    const SetLayout *sets[3];
    VkPushConstantRange ranges[3];
    const char *expected, *as_shader_object, *says;
} layout_cases[] = {
    {"empty", .expected = "", ""},
    {"most_sets", 2, 0, {PLAIN, SET(PUSH_DESCRIPTOR_BIT)}, .expected = "", ""},
    {"too_many_sets",
     3,
     0,
     {PLAIN, PLAIN, PLAIN},
     .expected = "set-count-limit:00286",
     "set-count-limit:12257"},
    {"two_pushed",
     2,
     0,
     {SET(PUSH_DESCRIPTOR_BIT), SET(PUSH_DESCRIPTOR_BIT)},
     .expected = "push-descriptor-sets"},
    {"buffers", 2, 0, {SET(DESCRIPTOR_BUFFER_BIT_EXT), SET(DESCRIPTOR_BUFFER_BIT_EXT)}, .expected = ""},
    {"buffer_and_hole", 2, 0, {NULL, SET(DESCRIPTOR_BUFFER_BIT_EXT)}, .expected = ""},
    {"buffer_and_plain",
     2,
     0,
     {PLAIN, SET(DESCRIPTOR_BUFFER_BIT_EXT)},
     .expected = "descriptor-buffer-sets-mixed",
     .says = "set 0 does not"},
    {"host_only", 1, 0, {SET(HOST_ONLY_POOL_BIT_EXT)}, .expected = "host-only-set-in-layout"},
    {"overlapping_ranges", 0, 2, {0}, {{VERTEX, 0, 128}, {FRAGMENT, 124, 4}}, "", ""},
    {"odd_offset", 0, 1, {0}, {{VERTEX, 2, 4}}, "push-range-misaligned:00295", "push-range-misaligned:00295"},
    {"odd_size", 0, 1, {0}, {{VERTEX, 0, 6}}, "push-range-misaligned:00297"},
    {"empty_range", 0, 1, {0}, {{VERTEX, 0, 0}}, "push-range-empty"},
    {"late_start", 0, 1, {0}, {{VERTEX, 128, 4}}, "push-range-limit:00294"},
    {"late_end", 0, 1, {0}, {{VERTEX, 64, 68}}, "push-range-limit:00298"},
    {"wrapping_end", 0, 1, {0}, {{VERTEX, 8, UINT32_MAX - 3}}, "push-range-limit:00298"},
    {"shared_stage",
     0,
     3,
     {0},
     {{FRAGMENT, 0, 4}, {VERTEX, 16, 4}, {VERTEX, 32, 8}},
     "push-ranges-share-stage:00292",
     "push-ranges-share-stage:10063",
     "offset 16 and size 24"},
};

static Findings *check_case(const struct LayoutCase *row,
                            void (*check)(const Match *, const PipelineLayout *)) {
    Match *match = test_match(PROGRAM_GRAPHICS);
    test_device(match)->limits.maxBoundDescriptorSets = 2;
    test_device(match)->limits.maxPushConstantsSize = 128;
    check(match, &(PipelineLayout){0, row->set_count, row->range_count, row->sets, row->ranges});
    return match->findings;
}

static void run_layout_case(const void *data) {
    const struct LayoutCase *row = data;
    Findings *findings = check_case(row, check_pipeline_layout);
    EXPECT_FINDINGS(findings, row->expected);
    if (row->says) CHECK_CONTAINS(rendered(findings), row->says);
    if (row->as_shader_object) EXPECT_FINDINGS(check_case(row, check_shader_layout), row->as_shader_object);
}

TEST(pipeline_layout, null_set) {
    Match *match = test_match(PROGRAM_GRAPHICS);
    test_device(match)->features.graphicsPipelineLibrary = false;
    check_pipeline_layout(match, &(PipelineLayout){0, 2, 0, (const SetLayout *[]){NULL, PLAIN}});
    EXPECT_FINDINGS(match->findings, "null-set-layout");
}

#define CORE(name) offsetof(Device, limits.name)
#define MORE(name) offsetof(Device, properties.name)
#define STAGE_ROW(TYPE, PLACE, Name, ...)                                                                    \
    {                                                                                                        \
        "stage_" #TYPE, true, VK_DESCRIPTOR_TYPE_##TYPE, PLACE(maxPerStageDescriptor##Name),                 \
            MORE(maxPerStageDescriptorUpdateAfterBind##Name), __VA_ARGS__                                    \
    }
#define WHOLE_ROW(TYPE, PLACE, Name, ...)                                                                    \
    {                                                                                                        \
#Name "_" #TYPE, false, VK_DESCRIPTOR_TYPE_##TYPE, PLACE(maxDescriptorSet##Name),                    \
            MORE(maxDescriptorSetUpdateAfterBind##Name), __VA_ARGS__                                         \
    }

static const struct LimitCase {
    const char *name;
    bool is_per_stage;
    VkDescriptorType type;
    size_t ordinary, overall; // where the limits are
    const char *ordinary_vuid, *overall_vuid;
    bool has_maintenance7;
} limit_cases[] = {
    STAGE_ROW(SAMPLER, CORE, Samplers, "03016", "03022"),
    STAGE_ROW(COMBINED_IMAGE_SAMPLER, CORE, Samplers, "03016", "03022"),
    STAGE_ROW(UNIFORM_BUFFER_DYNAMIC, CORE, UniformBuffers, "03017", "03023"),
    STAGE_ROW(STORAGE_BUFFER, CORE, StorageBuffers, "03018", "03024"),
    STAGE_ROW(UNIFORM_TEXEL_BUFFER, CORE, SampledImages, "06939", "03025"),
    STAGE_ROW(STORAGE_TEXEL_BUFFER, CORE, StorageImages, "03020", "03026"),
    STAGE_ROW(INPUT_ATTACHMENT, CORE, InputAttachments, "03021", "03027"),
    STAGE_ROW(INLINE_UNIFORM_BLOCK, MORE, InlineUniformBlocks, "02214", "02215"),
    STAGE_ROW(ACCELERATION_STRUCTURE_KHR, MORE, AccelerationStructures, "03571", "03572"),
    {"stage_TENSOR", true, VK_DESCRIPTOR_TYPE_TENSOR_ARM, MORE(maxPerStageDescriptorSetStorageTensors),
     MORE(maxPerStageDescriptorUpdateAfterBindStorageTensors), "09698", "09879"},
    WHOLE_ROW(SAMPLER, CORE, Samplers, "03028", "03036"),
    WHOLE_ROW(UNIFORM_BUFFER, CORE, UniformBuffers, "03029", "03037"),
    WHOLE_ROW(UNIFORM_BUFFER_DYNAMIC, CORE, UniformBuffersDynamic, "03030", "03038"),
    WHOLE_ROW(STORAGE_BUFFER, CORE, StorageBuffers, "03031", "03039"),
    WHOLE_ROW(STORAGE_BUFFER_DYNAMIC, CORE, StorageBuffersDynamic, "03032", "03040"),
    WHOLE_ROW(COMBINED_IMAGE_SAMPLER, CORE, SampledImages, "03033", "03041"),
    WHOLE_ROW(STORAGE_IMAGE, CORE, StorageImages, "03034", "03042"),
    WHOLE_ROW(INPUT_ATTACHMENT, CORE, InputAttachments, "03035", "03043"),
    WHOLE_ROW(INLINE_UNIFORM_BLOCK, MORE, InlineUniformBlocks, "02216", "02217"),
    WHOLE_ROW(ACCELERATION_STRUCTURE_KHR, MORE, AccelerationStructures, "03573", "03574"),
    WHOLE_ROW(TENSOR_ARM, MORE, StorageTensors, "09699", "09878"),
    WHOLE_ROW(UNIFORM_BUFFER_DYNAMIC, MORE, TotalUniformBuffersDynamic, "10003", "10007", true),
    WHOLE_ROW(STORAGE_BUFFER_DYNAMIC, MORE, TotalStorageBuffersDynamic, "10004", "10008", true),
    WHOLE_ROW(STORAGE_BUFFER_DYNAMIC, MORE, TotalBuffersDynamic, "10005", "10006", true),
};

// A set for each letter: v or f has one descriptor for the vertex or the fragment stage, and V or F the same
// in a set that is updated after binding.
static const PipelineLayout *layout_of(LayoutBinding binding, const char *letters) {
    uint32_t count = strlen(letters);
    const SetLayout **sets = ARENA_NEW(test_arena(), const SetLayout *, count);
    for (uint32_t i = 0; i < count; i++) {
        binding.stages = strchr("vV", letters[i]) ? VERTEX : FRAGMENT;
        SetLayout set = {strchr("VF", letters[i]) ? SET_FLAG(UPDATE_AFTER_BIND_POOL_BIT) : 0, 1,
                         ARENA_COPY(test_arena(), &binding, 1)};
        sets[i] = ARENA_COPY(test_arena(), &set, 1);
    }
    PipelineLayout layout = {0, count, 0, sets};
    return ARENA_COPY(test_arena(), &layout, 1);
}

static void expect_limit(const struct LimitCase *row, uint32_t overall, const char *letters,
                         const char *vuid) {
    Match *match = test_match(PROGRAM_GRAPHICS);
    Device *device = test_device(match);
    *(uint32_t *)((char *)device + row->ordinary) = 2;
    *(uint32_t *)((char *)device + row->overall) = overall;
    device->features.maintenance7 = row->has_maintenance7;
    check_pipeline_layout(
        match, layout_of((LayoutBinding){0, row->type,
                                         row->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 16 : 1},
                         letters));
    EXPECT_FINDINGS(match->findings, vuid ? arena_printf(test_arena(), "%s-descriptor-limit:%s",
                                                         row->is_per_stage ? "stage" : "layout", vuid)
                                          : "");
}

static void run_limit_case(const void *data) {
    const struct LimitCase *row = data;
    expect_limit(row, 3, "ffF", NULL);
    expect_limit(row, 3, "fff", row->ordinary_vuid);
    expect_limit(row, 3, "ffFF", row->overall_vuid);
    expect_limit(row, 3, "ffv", row->is_per_stage ? NULL : row->ordinary_vuid);
    // As on a device that cannot update this type after binding.
    expect_limit(row, 0, "fF", NULL);
}

TEST_REGISTRATION {
    EACH (const struct LayoutCase, row, layout_cases, COUNT_OF(layout_cases))
        test_register("pipeline_layout", row->name, __FILE__, __LINE__, run_layout_case, row);
    EACH (const struct LimitCase, row, limit_cases, COUNT_OF(limit_cases))
        test_register("descriptor_limits", row->name, __FILE__, __LINE__, run_limit_case, row);
}

TEST(descriptor_limits, over_every_set) {
    static const struct Total {
        LayoutBinding binding;
        size_t limit;
        const char *expected;
    } totals[] = {
        {{0, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 4},
         MORE(maxInlineUniformTotalSize),
         "layout-descriptor-limit:06531"},
        {{0, VK_DESCRIPTOR_TYPE_SAMPLER, 9, .subsampled_sampler_count = 4},
         MORE(maxDescriptorSetSubsampledSamplers),
         "layout-descriptor-limit:03566"},
        {{0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_NV, 4},
         MORE(maxDescriptorSetAccelerationStructuresNV),
         "layout-descriptor-limit:02381"},
    };
    EACH (const struct Total, total, totals, COUNT_OF(totals))
        for (uint32_t limit = 7; limit <= 8; limit++) {
            Match *match = test_match(PROGRAM_GRAPHICS);
            *(uint32_t *)((char *)test_device(match) + total->limit) = limit;
            check_pipeline_layout(match, layout_of(total->binding, "vF"));
            EXPECT_FINDINGS(match->findings, limit == 8 ? "" : total->expected);
        }
}

TEST(descriptor_limits, resources_of_a_stage) {
    static const char *const expected[] = {"stage-resource-limit:01688", "stage-resource-limit:01687",
                                           "stage-resource-limit:03428"};
    const LayoutBinding images = {3, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 5};
    for (ProgramKind kind = PROGRAM_GRAPHICS; kind <= PROGRAM_RAY_TRACING; kind++) {
        Match *match = test_match(kind);
        test_device(match)->limits.maxPerStageResources = 10;
        check_stage_resource_count(match, layout_of(images, "vvffF"), VERTEX | FRAGMENT);
        check_stage_resource_count(match, layout_of(images, "fff"), VERTEX);
        check_stage_resource_count(match, layout_of((LayoutBinding){0, VK_DESCRIPTOR_TYPE_SAMPLER, 11}, "f"),
                                   FRAGMENT);
        EXPECT_FINDINGS(match->findings, "");
        check_stage_resource_count(match, layout_of(images, "vfff"), VERTEX | FRAGMENT);
        EXPECT_FINDINGS(match->findings, expected[kind]);
        CHECK_CONTAINS(rendered(match->findings), "15 resources for the fragment stage");
    }
}
