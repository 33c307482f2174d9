// Layouts and heap mappings that need a feature or a limit which lavapipe does not have.
#include "tests/layer/cases/setup.h"
#include "tests/support/heap_mappings.h"

static VkDescriptorSetLayout set_with_sampler(Context *vk, VkSamplerCreateFlags flags) {
    VkSampler sampler =
        create_sampler(vk, &(VkSamplerCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .flags = flags});
    VkDescriptorSetLayout set =
        SET_LAYOUT(vk, {0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, &sampler});
    DESTROY(vk, SAMPLER, sampler);
    return set;
}

CASE(layouts, subsampled_samplers_count_over_all_sets,
     "VK_EXT_fragment_density_map VK_EXT_fragment_density_map2") {
    _Static_assert(DRIVER_SUBSAMPLED_SAMPLERS == 2, "the layouts below are at the limit and past it");
    VkDescriptorSetLayout subsampled = set_with_sampler(vk, VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT);
    SETS_LAYOUT(vk, subsampled, subsampled, set_with_sampler(vk, 0));
    EXPECT_CLEAN(vk);
    SETS_LAYOUT(vk, subsampled, subsampled, subsampled);
    EXPECT_MESSAGES(vk, "layout-descriptor-limit:03566");
}

static void sum_with_bindings(Context *vk, VkDescriptorType for_vertex, VkDescriptorType for_compute) {
    VkDescriptorSetLayout set =
        make_set_layout(vk, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PER_STAGE_BIT_NV,
                        LIST(VkDescriptorSetLayoutBinding, {0, for_vertex, 1, VK_SHADER_STAGE_VERTEX_BIT},
                             {0, for_compute, 1, VK_SHADER_STAGE_COMPUTE_BIT}));
    create_compute(vk, compute_info(stage_of(vk, SUMMING), SETS_LAYOUT(vk, set)));
}

CASE(layouts, each_stage_has_its_own_binding_in_a_per_stage_set, "perStageDescriptorSet") {
    sum_with_bindings(vk, VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    EXPECT_CLEAN(vk);
    sum_with_bindings(vk, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_SAMPLER);
    EXPECT_MESSAGES(vk, ":07990");
}

CASE(heaps, embedded_samplers_need_room_beside_live_samplers, "descriptorHeap") {
    VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VkComputePipelineCreateInfo info = compute_info(stage_of(vk, PLAIN_COMPUTE), VK_NULL_HANDLE);
    info.stage.pNext = MAPPINGS(EMBEDDING(&sampler));
    use_flags2(vk, &info, VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT);
    VkSampler samplers[DRIVER_SAMPLERS];
    EACH (VkSampler, handle, samplers, DRIVER_SAMPLERS) *handle = make_sampler(vk);
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, "heap-samplers-no-room:11414");
    EACH (VkSampler, handle, samplers, DRIVER_SAMPLERS / 2) DESTROY(vk, SAMPLER, *handle);
    create_compute(vk, info);
    EXPECT_CLEAN(vk);
}
