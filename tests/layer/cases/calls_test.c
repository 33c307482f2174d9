// What reaches the driver, and what the layer remembers of it.
#include "tests/layer/cases/setup.h"

CASE(calls, go_down_unchanged, "") {
    vk->lets_errors_through = true;
    const VkComputePipelineCreateInfo infos[] = {faulty_compute(vk), clean_compute(vk)};
    VkPipeline pipelines[2];
    uint64_t first_handle = driver_log(vk)->next_handle;
    CHECK_EQUAL(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 2, infos, NULL, pipelines), VK_SUCCESS);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
    CHECK(driver_log(vk)->last_compute_infos == infos);
    CHECK_EQUAL((uint64_t)pipelines[0], first_handle);
}

CASE(calls, unchecked_draws_are_the_drivers_own_functions, "check_draws=false") {
    static const char *const names[] = {
        "vkCmdDraw",         "vkCmdDrawIndexed",  "vkCmdDrawMeshTasksEXT",   "vkCmdDispatch",
        "vkCmdTraceRaysKHR", "vkCmdBindPipeline", "vkCmdBindDescriptorSets", "vkCmdPushConstants",
        "vkQueueSubmit"};
    EACH (const char *const, name, names, COUNT_OF(names))
        CHECK(vkGetDeviceProcAddr(vk->device, *name) == driver_log(vk)->command);
    // The layer hooks this one, but the driver lacks it.
    CHECK(!vkGetDeviceProcAddr(vk->device, "vkCreateRenderPass2KHR"));
}

// Each letter is an element: c is clean, f faulty, r faulty and asks for an early return, d derives from the
// one before. The result has + for each that was created, and - for each null handle.
static const char *create_batch(Context *vk, const char *kinds) {
    uint32_t count = strlen(kinds);
    VkComputePipelineCreateInfo *infos = ARENA_NEW(&vk->arena, VkComputePipelineCreateInfo, count);
    VkPipeline *pipelines = ARENA_NEW(&vk->arena, VkPipeline, count);
    for (uint32_t i = 0; i < count; i++) {
        infos[i] = strchr("fr", kinds[i]) ? faulty_compute(vk) : clean_compute(vk);
        infos[i].flags = kinds[i] == 'r'   ? VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT
                         : kinds[i] == 'd' ? VK_PIPELINE_CREATE_DERIVATIVE_BIT
                                           : VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT;
        infos[i].basePipelineIndex = (int32_t)i - 1;
        pipelines[i] = GARBAGE;
    }
    CHECK_EQUAL(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, count, infos, NULL, pipelines),
                VK_ERROR_VALIDATION_FAILED_EXT);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
    char *result = arena_string(&vk->arena, kinds);
    for (uint32_t i = 0; i < count; i++) result[i] = pipelines[i] == GARBAGE ? '?' : pipelines[i] ? '+' : '-';
    return result;
}

CASE(withheld, pipelines_fail_as_the_specification_says, "") {
    uint32_t before = driver_log(vk)->pipeline_count;
    CHECK_TEXT(create_batch(vk, "cfc"), "+-+");
    EXPECT_WORDS(vk, "pCreateInfos[1]");
    CHECK_EQUAL(driver_log(vk)->pipeline_count - before, 2);
    CHECK_TEXT(create_batch(vk, "crc"), "+--");
    CHECK_TEXT(create_batch(vk, "fdcd"), "--++");
    CHECK_EQUAL(driver_log(vk)->last_base_index, 0);
    CHECK_TEXT(create_batch(vk, "ccccccccccccccccccfc"), "++++++++++++++++++-+");
}

CASE(withheld, linked_shaders_fail_together, "") {
    VkShaderCreateInfoEXT infos[] = {shader_object_of(PLAIN_VERTEX), shader_object_of(PLAIN_COMPUTE),
                                     shader_object_of(PLAIN_FRAGMENT)};
    infos[0].flags = infos[2].flags = VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
    infos[0].nextStage = VK_SHADER_STAGE_FRAGMENT_BIT;
    infos[2].pName = "absent";
    VkShaderEXT shaders[] = {GARBAGE, GARBAGE, GARBAGE};
    CHECK_EQUAL(create_shader_objects(vk, 3, infos, shaders), VK_ERROR_VALIDATION_FAILED_EXT);
    EXPECT_MESSAGES(vk, "entry-point-not-found");
    CHECK(!shaders[0] && shaders[1] && shaders[1] != GARBAGE && !shaders[2]);
}

CASE(withheld, by_fail_on_error_even_past_the_limit, "fail_on_error=true duplicate_message_limit=1") {
    vk->lets_errors_through = true;
    CHECK(!create_compute(vk, faulty_compute(vk)) && !create_compute(vk, faulty_compute(vk)));
    CHECK(!create_module(vk, &(uint32_t){1}, 4));
    EXPECT_MESSAGES(vk, SUMS_MISSING " code-not-spirv");
    CHECK_EQUAL(asserted_messages().count, 2);
    CHECK_EQUAL(driver_log(vk)->pipeline_count, 0);
    CHECK_EQUAL(driver_log(vk)->module_count, 2);
}

CASE(handles, one_value_lives_until_it_is_destroyed_as_often_as_created, "") {
    VkComputePipelineCreateInfo info = faulty_compute(vk);
    REQUIRE(module_of(vk, SUMMING) == info.stage.module);
    DESTROY(vk, SHADER_MODULE, info.stage.module);
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
}

CASE(handles, a_value_may_come_again_and_in_two_types, "") {
    VkComputePipelineCreateInfo info = faulty_compute(vk);
    NAME(vk, PIPELINE_LAYOUT, info.layout, "old");
    DESTROY(vk, PIPELINE_LAYOUT, info.layout);
    driver_log(vk)->next_handle = (uint64_t)info.layout;
    VkDescriptorSetLayout set = SET_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, COMPUTE_BIT));
    driver_log(vk)->next_handle = (uint64_t)info.layout;
    REQUIRE(SETS_LAYOUT(vk, set) == info.layout);
    DESTROY(vk, DESCRIPTOR_SET_LAYOUT, set);
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, ":07990");
    CHECK(!strstr(asserted_messages().items[0].text, "\"old\""));
}

CASE(handles, devices_do_not_share_them, "") {
    Context other;
    if (CHECK(!context_open(&other, &(ContextOptions){TENON_LAYER}))) {
        VkComputePipelineCreateInfo clean = clean_compute(vk);
        driver_log(&other)->next_handle = (uint64_t)clean.layout;
        create_compute(&other, faulty_compute(&other));
        create_compute(vk, clean);
        EXPECT_CLEAN(vk);
        EXPECT_MESSAGES(&other, SUMS_MISSING);
    }
    context_close(&other);
}

CASE(handles, devices_of_one_instance_have_their_own_features_and_lives, "") {
    Shader wide = GLSL(comp, "layout(binding = 0) buffer Sums { double sum; }; void main() { sum = 1; }");
    Context bare = {.instance = vk->instance, .physical_device = vk->physical_device};
    REQUIRE(open_device_by_hand(&bare, NULL) == VK_SUCCESS);
    module_of(vk, wide);
    EXPECT_CLEAN(vk);
    CHECK(!module_of(&bare, wide));
    EXPECT_MESSAGES(vk, "capability-not-enabled");
    context_clear(&bare);
    vkDestroyDevice(bare.device, NULL);
    create_compute(vk, faulty_compute(vk));
    EXPECT_MESSAGES(vk, SUMS_MISSING);
}

// A library needs none of what it was made from, and its faults still show when it is linked.
static void destroy_in_order_and_link(Context *vk, uint32_t order) {
    VkSampler sampler = make_sampler(vk);
    VkDescriptorSetLayout set =
        SET_LAYOUT(vk, {0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_ALL, &sampler});
    Graphics *first = GRAPHICS(vk, PLAIN_VERTEX);
    Graphics *second = GRAPHICS(vk, GLSL(frag, "layout(location = 0) in vec4 tint; layout(location = 0) out "
                                               "vec4 color; void main() { color = tint; }"));
    first->info.layout = second->info.layout = SETS_LAYOUT(vk, set);
    use_render_pass(vk, first, (Subpass){.colors = {VK_FORMAT_R8G8B8A8_UNORM}});
    second->info.renderPass = first->info.renderPass;
    make_library(vk, first, 0x3);
    make_library(vk, second, 0xc);
    Graphics *linking =
        LINKING(vk, SETS_LAYOUT(vk, set), create_graphics(vk, first), create_graphics(vk, second));
    EXPECT_CLEAN(vk);
    OwnedObject parts[] = {{VK_OBJECT_TYPE_SAMPLER, (uint64_t)sampler},
                           {VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, (uint64_t)set},
                           {VK_OBJECT_TYPE_PIPELINE_LAYOUT, (uint64_t)first->info.layout},
                           {VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)first->info.renderPass},
                           {VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)second->stages->module}};
    for (uint32_t left = COUNT_OF(parts); left; order /= left--) {
        destroy_object(vk, parts[order % left].type, parts[order % left].handle);
        parts[order % left] = parts[left - 1];
    }
    create_graphics(vk, linking);
    EXPECT_MESSAGES(vk, ":08743");
    EXPECT_WORDS(vk, "`tint`");
    context_clear(vk);
}

CASE(handles, may_be_destroyed_in_any_order, "") {
    enum { ORDER_COUNT = 5 * 4 * 3 * 2 };
    for (uint32_t order = 0; order < ORDER_COUNT && !test_has_failed(); order++)
        destroy_in_order_and_link(vk, order);
}

CASE(handles, known_code_is_reported_each_time, "") {
    vk->lets_errors_through = true;
    Code code = shader_code(PLAIN_COMPUTE);
    for (int round = 0; round < 2; round++) {
        create_module(vk, code.words, code.size - 4);
        EXPECT_MESSAGES(vk, "code-invalid");
    }
}

CASE(tools, the_layer_lists_itself, "") {
    PFN_vkGetPhysicalDeviceToolProperties spellings[] = {
        vkGetPhysicalDeviceToolProperties, INSTANCE_FUNCTION(vk, vkGetPhysicalDeviceToolPropertiesEXT)};
    EACH (PFN_vkGetPhysicalDeviceToolProperties, list, spellings, COUNT_OF(spellings)) {
        VkPhysicalDeviceToolProperties tool = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES};
        uint32_t count = 0;
        CHECK_EQUAL((*list)(vk->physical_device, &count, &tool), VK_INCOMPLETE);
        CHECK((*list)(vk->physical_device, &count, NULL) == VK_SUCCESS && count == 1);
        CHECK_EQUAL((*list)(vk->physical_device, &count, &tool), VK_SUCCESS);
        CHECK_TEXT(tool.layer, TENON_LAYER);
        CHECK(tool.purposes & VK_TOOL_PURPOSE_VALIDATION_BIT);
    }
}
