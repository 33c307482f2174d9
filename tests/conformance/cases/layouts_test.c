// Creating set layouts and pipeline layouts, descriptor buffers included.
#include "tests/conformance/harness/case.h"

#define SET_FLAG(NAME) VK_DESCRIPTOR_SET_LAYOUT_CREATE_##NAME
#define FLAGGED_SET(vk, flags, ...)                                                                          \
    make_set_layout(vk, flags, LIST(VkDescriptorSetLayoutBinding, __VA_ARGS__))
#define WITH_SAMPLERS(TYPE, ...)                                                                             \
    {                                                                                                        \
        0, VK_DESCRIPTOR_TYPE_##TYPE, COUNT_OF(((VkSampler[]){__VA_ARGS__})), VK_SHADER_STAGE_ALL,           \
            (VkSampler[]) {                                                                                  \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

static const struct SetCase {
    const char *name, *needs;
    VkDescriptorSetLayoutCreateFlags flags;
    VkDescriptorSetLayoutBinding bindings[2]; // the second is left out if it has no stage
    const char *expected;
    VkDescriptorBindingFlags binding_flags[2];
} set_cases[] = {
    {"sparse", "", 0, {BINDING(90, SAMPLER, 0, ALL), BINDING(3, UNIFORM_BUFFER, 2, VERTEX_BIT)}, ""},
    {"ignored_samplers",
     "",
     0,
     {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, GARBAGE},
      {1, VK_DESCRIPTOR_TYPE_SAMPLER, 0, VK_SHADER_STAGE_ALL, GARBAGE}},
     ""},
    {"repeated",
     "",
     0,
     {BINDING(1, UNIFORM_BUFFER, 1, VERTEX_BIT), BINDING(1, SAMPLER, 1, FRAGMENT_BIT)},
     "binding-number-repeated:00279"},
    {"vertex_attachment",
     "",
     0,
     {BINDING(0, INPUT_ATTACHMENT, 1, VERTEX_BIT)},
     "binding-stages-invalid:01510"},
    {"inline_block", "inlineUniformBlock", 0, {BINDING(0, INLINE_UNIFORM_BLOCK, 64, ALL)}, ""},
    {"inline_odd",
     "inlineUniformBlock",
     0,
     {BINDING(0, INLINE_UNIFORM_BLOCK, 6, ALL)},
     "inline-block-size:02209"},
    {"inline_huge",
     "inlineUniformBlock",
     0,
     {BINDING(0, INLINE_UNIFORM_BLOCK, UINT32_MAX - 3, ALL)},
     "inline-block-size:08004"},
    {"inline_off",
     "-inlineUniformBlock",
     0,
     {BINDING(0, INLINE_UNIFORM_BLOCK, 4, ALL)},
     "descriptor-type-feature-off:04604"},
    {"pushed", "VK_KHR_push_descriptor", SET_FLAG(PUSH_DESCRIPTOR_BIT), {BINDING(0, SAMPLER, 32, ALL)}, ""},
    {"pushed_dynamic",
     "VK_KHR_push_descriptor",
     SET_FLAG(PUSH_DESCRIPTOR_BIT),
     {BINDING(0, UNIFORM_BUFFER_DYNAMIC, 1, ALL)},
     "descriptor-type-not-for-set:00280"},
    {"pushed_too_many",
     "VK_KHR_push_descriptor",
     SET_FLAG(PUSH_DESCRIPTOR_BIT),
     {BINDING(0, SAMPLER, 1 << 24, ALL)},
     "push-descriptor-limit"},
    {"buffer_dynamic",
     "descriptorBuffer",
     SET_FLAG(DESCRIPTOR_BUFFER_BIT_EXT),
     {BINDING(0, STORAGE_BUFFER_DYNAMIC, 1, ALL)},
     "descriptor-type-not-for-set:08000"},
    {"buffer_and_pool",
     "descriptorBuffer",
     SET_FLAG(DESCRIPTOR_BUFFER_BIT_EXT) | SET_FLAG(UPDATE_AFTER_BIND_POOL_BIT),
     {BINDING(0, SAMPLER, 1, ALL)},
     "set-layout-flags-conflict:08002"},
    {"embedded_nothing",
     "descriptorBuffer",
     SET_FLAG(DESCRIPTOR_BUFFER_BIT_EXT) | SET_FLAG(EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT),
     {BINDING(0, SAMPLER, 1, ALL)},
     "embedded-sampler-binding:08007"},
    {"mutable_without_list",
     "mutableDescriptorType",
     0,
     {BINDING(0, MUTABLE_EXT, 1, ALL)},
     "mutable-type-list-presence:07303"},
    {"variable_count",
     "descriptorBindingVariableDescriptorCount",
     0,
     {BINDING(5, SAMPLED_IMAGE, 16, ALL), BINDING(1, SAMPLER, 1, ALL)},
     "",
     {VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT}},
    {"variable_count_first",
     "descriptorBindingVariableDescriptorCount",
     0,
     {BINDING(5, SAMPLED_IMAGE, 16, ALL), BINDING(1, SAMPLER, 1, ALL)},
     "variable-count-not-last",
     {0, VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT}},
    {"updated_without_pool",
     "descriptorBindingSampledImageUpdateAfterBind",
     0,
     {BINDING(0, SAMPLER, 1, ALL)},
     "binding-flag-not-for-set:03000",
     {VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT}},
    {"partially_bound_off",
     "-descriptorBindingPartiallyBound",
     0,
     {BINDING(0, SAMPLER, 1, ALL)},
     "binding-flag-feature-off:03013",
     {VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT}},
};

static void run_set_case(Context *vk, const void *data) {
    const struct SetCase *row = data;
    uint32_t count = row->bindings[1].stageFlags ? 2 : 1;
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL, count, row->binding_flags};
    create_set_layout(vk,
                      &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                         &flags, row->flags, count, row->bindings});
    EXPECT_MESSAGES(vk, row->expected);
    CHECK_EQUAL(vk->result, *row->expected ? VK_ERROR_VALIDATION_FAILED_EXT : VK_SUCCESS);
}

TEST_REGISTRATION {
    EACH (const struct SetCase, row, set_cases, COUNT_OF(set_cases))
        case_register("set_layouts", row->name, __FILE__, __LINE__, row->needs, run_set_case, row);
}

CASE(set_layouts, mutable_lists_follow_the_array, "mutableDescriptorType") {
    VkMutableDescriptorTypeListEXT lists[] = {
        {0, GARBAGE},
        {LIST(VkDescriptorType, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)}};
    VkDescriptorSetLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        &(VkMutableDescriptorTypeCreateInfoEXT){VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT,
                                                NULL, 2, lists},
        0, LIST(VkDescriptorSetLayoutBinding, BINDING(1, SAMPLER, 1, ALL), BINDING(0, MUTABLE_EXT, 4, ALL))};
    create_set_layout(vk, &info);
    EXPECT_CLEAN(vk);
    lists[1].pDescriptorTypes =
        (VkDescriptorType[]){VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC};
    create_set_layout(vk, &info);
    EXPECT_MESSAGES(vk, "mutable-type-not-allowed:04602");
}

CASE(set_layouts, flags_behind_an_unknown_structure, "descriptorBindingSampledImageUpdateAfterBind") {
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL,
        LIST(VkDescriptorBindingFlags, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT)};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &flags,
                                            SET_FLAG(UPDATE_AFTER_BIND_POOL_BIT),
                                            LIST(VkDescriptorSetLayoutBinding, BINDING(0, SAMPLER, 1, ALL))};
    KHRONOS_DIFFERS("it rejects a structure that it does not know, which a later extension may allow");
    chain(&info, &(VkBaseInStructure){VK_STRUCTURE_TYPE_MAX_ENUM - 1});
    create_set_layout(vk, &info);
    EXPECT_CLEAN(vk);
    info.flags = 0;
    create_set_layout(vk, &info);
    EXPECT_MESSAGES(vk, "binding-flag-not-for-set:03000");
}

CASE(set_layouts, destroyed_sampler, "") {
    VkSampler sampler = make_sampler(vk);
    SET_LAYOUT(vk, WITH_SAMPLERS(SAMPLER, sampler));
    EXPECT_CLEAN(vk);
    DESTROY(vk, SAMPLER, sampler);
    SET_LAYOUT(vk, WITH_SAMPLERS(SAMPLER, sampler));
    EXPECT_MESSAGES(vk, "immutable-sampler-invalid");
}

CASE(set_layouts, custom_border, "customBorderColors") {
    VkSamplerCustomBorderColorCreateInfoEXT color = {
        VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT, .format = VK_FORMAT_R8G8B8A8_UNORM};
    VkSampler sampler =
        create_sampler(vk, &(VkSamplerCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, &color,
                                                  .borderColor = VK_BORDER_COLOR_FLOAT_CUSTOM_EXT});
    SET_LAYOUT(vk, WITH_SAMPLERS(SAMPLER, sampler));
    EXPECT_MESSAGES(vk, "immutable-sampler-custom-border");
}

CASE(set_layouts, ycbcr_samplers, "samplerYcbcrConversion") {
    VkSampler video = make_ycbcr_sampler(vk), plain = make_sampler(vk);
    SET_LAYOUT(vk, WITH_SAMPLERS(COMBINED_IMAGE_SAMPLER, video, video));
    EXPECT_CLEAN(vk);
    SET_LAYOUT(vk, WITH_SAMPLERS(COMBINED_IMAGE_SAMPLER, video, plain));
    EXPECT_MESSAGES(vk, "immutable-sampler-ycbcr:12200");
    SET_LAYOUT(vk, WITH_SAMPLERS(SAMPLER, video));
    EXPECT_MESSAGES(vk, "immutable-sampler-ycbcr:12215");
}

CASE(pipeline_layouts, push_ranges, "") {
    uint32_t limit = vk->properties.limits.maxPushConstantsSize;
    PUSH_LAYOUT(vk, PUSH_RANGE(VERTEX_BIT, 0, limit), PUSH_RANGE(FRAGMENT_BIT, limit - 4, 4));
    EXPECT_CLEAN(vk);
    PUSH_LAYOUT(vk, PUSH_RANGE(VERTEX_BIT, 4, limit));
    EXPECT_MESSAGES(vk, "push-range-limit:00298");
    PUSH_LAYOUT(vk, PUSH_RANGE(VERTEX_BIT, 2, 4));
    EXPECT_MESSAGES(vk, "push-range-misaligned:00295");
    PUSH_LAYOUT(vk, PUSH_RANGE(VERTEX_BIT, 0, 4), PUSH_RANGE(ALL_GRAPHICS, 16, 4));
    EXPECT_MESSAGES(vk, "push-ranges-share-stage:00292");
    EXPECT_WORDS(vk, "ranges 0 and 1", "vertex");
}

CASE(pipeline_layouts, set_count, "") {
    uint32_t limit = vk->properties.limits.maxBoundDescriptorSets;
    VkDescriptorSetLayout empty = make_set_layout(vk, 0, EMPTY_LIST),
                          *sets = ARENA_RAW(&vk->arena, VkDescriptorSetLayout, limit + 1);
    EACH (VkDescriptorSetLayout, set, sets, limit + 1) *set = empty;
    make_layout(vk, 0, limit, sets, EMPTY_LIST);
    EXPECT_CLEAN(vk);
    make_layout(vk, 0, limit + 1, sets, EMPTY_LIST);
    EXPECT_MESSAGES(vk, "set-count-limit:00286");
}

CASE(pipeline_layouts, dynamic_buffers_add_up, "-maintenance7 -VK_KHR_maintenance7") {
    const VkPhysicalDeviceLimits *limits = &vk->properties.limits;
    uint32_t each = limits->maxDescriptorSetUniformBuffersDynamic / 2 + 1;
    if (each > limits->maxPerStageDescriptorUniformBuffers) {
        test_skip("the limit for one stage is reached first");
        return;
    }
    SETS_LAYOUT(vk, SET_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER_DYNAMIC, each, VERTEX_BIT)),
                SET_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER_DYNAMIC, each, FRAGMENT_BIT)));
    EXPECT_MESSAGES(vk, "layout-descriptor-limit:03030");
}

CASE(pipeline_layouts, null_set, "-graphicsPipelineLibrary") {
    SETS_LAYOUT(vk, VK_NULL_HANDLE);
    EXPECT_MESSAGES(vk, "null-set-layout");
}

CASE(pipeline_layouts, two_pushed_sets, "VK_KHR_push_descriptor") {
    VkDescriptorSetLayout set = FLAGGED_SET(vk, SET_FLAG(PUSH_DESCRIPTOR_BIT), BINDING(0, SAMPLER, 1, ALL));
    SETS_LAYOUT(vk, set, set);
    EXPECT_MESSAGES(vk, "push-descriptor-sets");
}

#define SUM GLSL(comp, "layout(binding = 2) buffer Sums { uint total; } sums; void main() { sums.total++; }")
#define SUMS BINDING(2, STORAGE_BUFFER, 1, COMPUTE_BIT)

static void sum_through_buffer(Context *vk, VkPipelineLayout layout) {
    VkComputePipelineCreateInfo info = compute_info(stage_of(vk, SUM), layout);
    info.flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
    create_compute(vk, info);
}

CASE(descriptor_buffers, keep_their_layouts, "descriptorBuffer") {
    const VkDescriptorSetLayoutCreateFlags buffer = SET_FLAG(DESCRIPTOR_BUFFER_BIT_EXT);
    VkDescriptorSetLayout storage = FLAGGED_SET(vk, buffer, SUMS);
    VkSampler sampler = make_sampler(vk);
    VkDescriptorSetLayout embedded = FLAGGED_SET(vk, buffer | SET_FLAG(EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT),
                                                 WITH_SAMPLERS(SAMPLER, sampler));
    sum_through_buffer(vk, SETS_LAYOUT(vk, storage, embedded));
    EXPECT_CLEAN(vk);
    sum_through_buffer(vk, SETS_LAYOUT(vk, embedded, storage));
    EXPECT_MESSAGES(vk, ":07988");
    SETS_LAYOUT(vk, storage, make_set_layout(vk, 0, EMPTY_LIST));
    EXPECT_MESSAGES(vk, "descriptor-buffer-sets-mixed");
}

CASE(descriptor_buffers, need_the_flag_on_both_sides, "descriptorBuffer shaderObject") {
    VkDescriptorSetLayout set = FLAGGED_SET(vk, SET_FLAG(DESCRIPTOR_BUFFER_BIT_EXT), SUMS);
    VkComputePipelineCreateInfo info = compute_info(stage_of(vk, SUM), SETS_LAYOUT(vk, set));
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, "descriptor-buffer-flag-differs");
    EXPECT_WORDS(vk, "`sums`", "the pipeline lacks");
    sum_through_buffer(vk, BINDINGS_LAYOUT(vk, SUMS));
    EXPECT_MESSAGES(vk, "descriptor-buffer-flag-differs");
    EXPECT_WORDS(vk, "not for a descriptor buffer");

    create_compute(vk, compute_info(stage_of(vk, PLAIN_COMPUTE), info.layout));
    use_flags2(vk, &info, VK_PIPELINE_CREATE_2_DESCRIPTOR_BUFFER_BIT_EXT);
    create_compute(vk, info);
    VkShaderCreateInfoEXT object = shader_object_of(SUM);
    object.setLayoutCount = 1;
    object.pSetLayouts = &set;
    create_shader_objects(vk, 1, &object, NULL);
    EXPECT_CLEAN(vk);
}
