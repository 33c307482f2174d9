// Descriptor set layouts against a described device.
#include "interface_match/layout/checks.h"
#include "tests/interface_match/fixture.h"

#define TYPE(NAME) VK_DESCRIPTOR_TYPE_##NAME
#define STAGE(NAME) VK_SHADER_STAGE_##NAME##_BIT
#define OF(number, NAME, count, ...)                                                                         \
    { number, TYPE(NAME), count, STAGE(FRAGMENT), __VA_ARGS__ }
#define ONE(NAME, ...)                                                                                       \
    { OF(0, NAME, 1, __VA_ARGS__) }
#define MUTABLE(...)                                                                                         \
    {                                                                                                        \
        OF(0, MUTABLE_EXT, 1, .mutable_type_count = COUNT_OF(((VkDescriptorType[]){__VA_ARGS__})),           \
           .mutable_types = (const VkDescriptorType[]){__VA_ARGS__}),                                        \
            .has_type_list = true, .listed_type_count = COUNT_OF(((VkDescriptorType[]){__VA_ARGS__}))        \
    }
#define NEEDS(feature) .needs = #feature, .need_offset = offsetof(DeviceFeatures, feature)

enum {
    PUSH = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT,
    POOL = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
    HOST = VK_DESCRIPTOR_SET_LAYOUT_CREATE_HOST_ONLY_POOL_BIT_EXT,
    BUFFER = VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT,
    EMBEDDED = VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT,
    PER_STAGE = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PER_STAGE_BIT_NV,
    AFTER_BIND = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT,
    PENDING = VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT,
    PARTIAL = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT,
    VARIABLE = VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT,
};

#define UPDATES(NAME, Name, vuid)                                                                            \
    {                                                                                                        \
        "updates_" #NAME, POOL, {{OF(0, NAME, 4, AFTER_BIND)}}, "binding-flag-feature-off:" vuid,            \
            NEEDS(descriptorBinding##Name##UpdateAfterBind)                                                  \
    }

static const struct SetCase {
    const char *name;
    VkDescriptorSetLayoutCreateFlags flags;
    BindingRequest bindings[3]; // end at the first with no stage
    const char *expected, *says;
    const char *needs; // the case is clean with this feature, and brings `expected` without
    size_t need_offset;
    uint32_t flags_count;
} set_cases[] = {
    {"empty", 0, {{{0}}}, ""},
    {"unsorted_with_gaps", 0, {{OF(9, SAMPLER, 1)}, {OF(UINT32_MAX, SAMPLER, 0)}, {OF(2, SAMPLER, 1)}}, ""},
    {"repeated",
     0,
     {{OF(4, SAMPLER, 1)}, {OF(1, SAMPLER, 1)}, {OF(4, STORAGE_IMAGE, 2)}},
     "binding-number-repeated:00279",
     "2 x VK_DESCRIPTOR_TYPE_STORAGE_IMAGE"},
    {"repeated_for_another_stage",
     0,
     {ONE(SAMPLER), {{0, TYPE(SAMPLER), 1, STAGE(VERTEX)}}},
     "binding-number-repeated:00279",
     "give the binding once"},
    {"per_stage",
     PER_STAGE,
     {ONE(SAMPLER), {{0, TYPE(SAMPLER), 1, STAGE(VERTEX)}}},
     "set-layout-feature-off:09463",
     NEEDS(perStageDescriptorSet)},
    {"per_stage_repeated", PER_STAGE, {ONE(SAMPLER), ONE(SAMPLER)}, "binding-number-repeated:09464"},
    {"per_stage_mesh",
     PER_STAGE,
     {{{0, TYPE(SAMPLER), 1, VK_SHADER_STAGE_MESH_BIT_EXT}}},
     "binding-stages-invalid:09466"},
    {"push_and_host", PUSH | HOST, {{{0}}}, "set-layout-flags-conflict:04590"},
    {"pool_and_host", POOL | HOST, {{{0}}}, "set-layout-flags-conflict:04592"},
    {"embedded_without_buffer", EMBEDDED, {{{0}}}, "set-layout-flags-conflict:08001"},
    {"buffer_and_pool", BUFFER | POOL, {{{0}}}, "set-layout-flags-conflict:08002"},
    {"buffer_and_host", BUFFER | HOST, {{{0}}}, "set-layout-flags-conflict:08003"},
    {"buffer_and_push", BUFFER | PUSH, {ONE(UNIFORM_BUFFER)}, ""},
    {"host", HOST, {{{0}}}, "set-layout-feature-off:04596", NEEDS(mutableDescriptorType)},
    {"push",
     PUSH,
     {{OF(0, SAMPLER, 30, PARTIAL)}, {OF(1, SAMPLER, 2)}},
     "set-layout-feature-off:10354",
     NEEDS(pushDescriptor)},
    {"push_too_many", PUSH, {{OF(0, SAMPLER, 30)}, {OF(1, SAMPLER, 3)}}, "push-descriptor-limit", "33 push"},
    {"push_count_wraps", PUSH, {{OF(0, SAMPLER, UINT32_MAX)}, {OF(1, SAMPLER, 2)}}, "push-descriptor-limit"},
    {"push_dynamic", PUSH, {ONE(STORAGE_BUFFER_DYNAMIC)}, "descriptor-type-not-for-set:00280"},
    {"push_inline", PUSH, {{OF(0, INLINE_UNIFORM_BLOCK, 64)}}, "descriptor-type-not-for-set:02208"},
    {"push_mutable", PUSH, {MUTABLE(TYPE(SAMPLER))}, "descriptor-type-not-for-set:04591"},
    {"push_updated", PUSH, {ONE(SAMPLER, AFTER_BIND)}, "binding-flag-not-for-set:03003"},
    {"buffer_dynamic", BUFFER, {ONE(UNIFORM_BUFFER_DYNAMIC)}, "descriptor-type-not-for-set:08000"},
    {"embedded",
     BUFFER | EMBEDDED,
     {{OF(0, SAMPLER, 1), .has_sampler_pointer = true}, {OF(1, SAMPLER, 0)}},
     ""},
    {"embedded_image", BUFFER | EMBEDDED, {ONE(SAMPLED_IMAGE)}, "descriptor-type-not-for-set:08005"},
    {"embedded_array",
     BUFFER | EMBEDDED,
     {{OF(0, SAMPLER, 2), .has_sampler_pointer = true}},
     "embedded-sampler-binding:08006"},
    {"embedded_nothing", BUFFER | EMBEDDED, {ONE(SAMPLER)}, "embedded-sampler-binding:08007"},
    {"all_stages", 0, {{{0, TYPE(SAMPLER), 1, VK_SHADER_STAGE_ALL}}}, ""},
    {"no_such_stage", 0, {{{0, TYPE(SAMPLER), 1, 1U << 29}}}, "binding-stages-invalid:09465"},
    {"stages_of_nothing", 0, {{{0, TYPE(INPUT_ATTACHMENT), 0, 1U << 29}}}, ""},
    {"fragment_attachment", 0, {ONE(INPUT_ATTACHMENT)}, ""},
    {"vertex_attachment",
     0,
     {{{0, TYPE(INPUT_ATTACHMENT), 1, STAGE(VERTEX)}}},
     "binding-stages-invalid:01510"},
    {"inline",
     0,
     {{OF(0, INLINE_UNIFORM_BLOCK, 256)}},
     "descriptor-type-feature-off:04604",
     NEEDS(inlineUniformBlock)},
    {"inline_odd", 0, {ONE(INLINE_UNIFORM_BLOCK)}, "inline-block-size:02209", "size in bytes"},
    {"inline_large", 0, {{OF(0, INLINE_UNIFORM_BLOCK, 260)}}, "inline-block-size:08004"},
    {"inline_large_in_buffer", BUFFER, {{OF(0, INLINE_UNIFORM_BLOCK, 260)}}, ""},
    {"dead_sampler", 0, {{OF(0, SAMPLER, 2), .invalid_sampler_count = 1}}, "immutable-sampler-invalid"},
    {"custom_border", 0, {{OF(0, SAMPLER, 1), .custom_border_count = 1}}, "immutable-sampler-custom-border"},
    {"ycbcr", 0, {{OF(0, COMBINED_IMAGE_SAMPLER, 2), .ycbcr_sampler_count = 2}}, ""},
    {"ycbcr_mixed",
     0,
     {{OF(0, COMBINED_IMAGE_SAMPLER, 2), .ycbcr_sampler_count = 1, .plain_sampler_count = 1}},
     "immutable-sampler-ycbcr:12200"},
    {"ycbcr_alone", 0, {{OF(0, SAMPLER, 1), .ycbcr_sampler_count = 1}}, "immutable-sampler-ycbcr:12215"},
    {"mutable",
     0,
     {MUTABLE(TYPE(SAMPLER), TYPE(STORAGE_BUFFER))},
     "descriptor-type-feature-off:04595",
     NEEDS(mutableDescriptorType)},
    {"mutable_with_samplers",
     0,
     {{OF(0, MUTABLE_EXT, 1), .has_sampler_pointer = true}},
     "mutable-binding-has-samplers:04594 mutable-type-list-presence:07303"},
    {"empty_mutable_with_samplers",
     0,
     {{OF(0, MUTABLE_EXT, 0), .has_sampler_pointer = true, .has_type_list = true}},
     "mutable-binding-has-samplers:04605 mutable-type-list-presence:04597"},
    {"list_for_fixed_type",
     0,
     {{OF(0, SAMPLER, 1), .has_type_list = true, .listed_type_count = 1}},
     "mutable-type-list-presence:04599"},
    {"empty_list_for_fixed_type", 0, {{OF(0, SAMPLER, 1), .has_type_list = true}}, ""},
    {"lists_twice",
     0,
     {MUTABLE(TYPE(SAMPLER), TYPE(SAMPLED_IMAGE), TYPE(SAMPLER))},
     "mutable-type-not-allowed:04598"},
    {"lists_mutable", 0, {MUTABLE(TYPE(MUTABLE_EXT))}, "mutable-type-not-allowed:04600"},
    {"lists_dynamic_storage", 0, {MUTABLE(TYPE(STORAGE_BUFFER_DYNAMIC))}, "mutable-type-not-allowed:04601"},
    {"lists_dynamic_uniform", 0, {MUTABLE(TYPE(UNIFORM_BUFFER_DYNAMIC))}, "mutable-type-not-allowed:04602"},
    {"lists_inline", 0, {MUTABLE(TYPE(INLINE_UNIFORM_BLOCK))}, "mutable-type-not-allowed:04603"},
    {"lists_tensor", 0, {MUTABLE(TYPE(TENSOR_ARM))}, "mutable-type-not-allowed:09696"},
    {"flags_for_each", 0, {ONE(SAMPLER)}, "", .flags_count = 1},
    {"flags_for_more", 0, {ONE(SAMPLER)}, "binding-flags-count", .flags_count = 2},
    UPDATES(UNIFORM_BUFFER, UniformBuffer, "03005"),
    UPDATES(SAMPLER, SampledImage, "03006"),
    UPDATES(COMBINED_IMAGE_SAMPLER, SampledImage, "03006"),
    UPDATES(SAMPLED_IMAGE, SampledImage, "03006"),
    UPDATES(STORAGE_IMAGE, StorageImage, "03007"),
    UPDATES(STORAGE_BUFFER, StorageBuffer, "03008"),
    UPDATES(UNIFORM_TEXEL_BUFFER, UniformTexelBuffer, "03009"),
    UPDATES(STORAGE_TEXEL_BUFFER, StorageTexelBuffer, "03010"),
    UPDATES(INLINE_UNIFORM_BLOCK, InlineUniformBlock, "02211"),
    UPDATES(ACCELERATION_STRUCTURE_KHR, AccelerationStructure, "03570"),
    UPDATES(TENSOR_ARM, StorageTensor, "09697"),
    {"pending",
     0,
     {ONE(SAMPLER, PENDING)},
     "binding-flag-feature-off:03012",
     NEEDS(descriptorBindingUpdateUnusedWhilePending)},
    {"partial",
     0,
     {ONE(SAMPLER, PARTIAL)},
     "binding-flag-feature-off:03013",
     NEEDS(descriptorBindingPartiallyBound)},
    {"variable",
     0,
     {{OF(7, SAMPLER, 9, VARIABLE)}, ONE(SAMPLER)},
     "binding-flag-feature-off:03014",
     NEEDS(descriptorBindingVariableDescriptorCount)},
    {"variable_not_last",
     0,
     {{OF(7, SAMPLER, 1)}, ONE(SAMPLER, VARIABLE)},
     "variable-count-not-last",
     "binding 7 comes after"},
    {"variable_dynamic", 0, {ONE(UNIFORM_BUFFER_DYNAMIC, VARIABLE)}, "binding-flag-not-for-type:03015"},
    {"updated_attachment", POOL, {ONE(INPUT_ATTACHMENT, AFTER_BIND)}, "binding-flag-not-for-type:03011"},
    {"updated_without_pool", 0, {ONE(SAMPLER, AFTER_BIND)}, "binding-flag-not-for-set:03000"},
    {"updated_beside_dynamic",
     POOL,
     {ONE(SAMPLER, AFTER_BIND), {OF(1, UNIFORM_BUFFER_DYNAMIC, 1)}},
     "binding-flag-not-for-set:03001"},
    {"pool_with_dynamic", POOL, {ONE(UNIFORM_BUFFER_DYNAMIC)}, ""},
};

static Findings *check_case(const struct SetCase *row, bool has_feature) {
    Match *match = test_match(PROGRAM_GRAPHICS);
    Device *device = test_device(match);
    device->properties.maxPushDescriptors = 32;
    device->properties.maxInlineUniformBlockSize = 256;
    if (row->needs) ((bool *)&device->features)[row->need_offset] = has_feature;
    LayoutBinding sorted[COUNT_OF(row->bindings)];
    uint32_t count = 0;
    for (; count < COUNT_OF(sorted) && row->bindings[count].binding.stages; count++)
        sorted[count] = row->bindings[count].binding;
    sort_bindings(sorted, count);
    check_set_layout(
        match, &(SetLayoutRequest){&(SetLayout){row->flags, count, sorted}, row->bindings, row->flags_count});
    return match->findings;
}

static void run_case(const void *data) {
    const struct SetCase *row = data;
    if (row->needs) EXPECT_FINDINGS(check_case(row, true), "");
    Findings *findings = check_case(row, false);
    EXPECT_FINDINGS(findings, row->expected);
    if (row->says || row->needs) CHECK_CONTAINS(rendered(findings), row->says ? row->says : row->needs);
}

TEST_REGISTRATION {
    EACH (const struct SetCase, row, set_cases, COUNT_OF(set_cases))
        test_register("set_layout", row->name, __FILE__, __LINE__, run_case, row);
}

TEST(set_layout, a_stage_finds_its_own_binding) {
    const LayoutBinding bindings[] = {
        {2, TYPE(SAMPLER), 1, STAGE(VERTEX)}, OF(2, SAMPLED_IMAGE, 1), OF(5, SAMPLER, 1)};
    PipelineLayout layout = {0, 2, 0, (const SetLayout *[]){NULL, &(SetLayout){PER_STAGE, 3, bindings}}};
    CHECK(find_binding_for(&layout, 1, 2, STAGE(FRAGMENT)) == &bindings[1]);
    CHECK(find_binding_for(&layout, 1, 5, STAGE(VERTEX)) == &bindings[2]);
    CHECK(!find_binding(&layout, 1, 3) && !find_binding(&layout, 0, 2) && !find_binding(&layout, 2, 2));
}
