// The test driver has every feature and high limits, so all that is heard comes from the profile.
#include "base/os.h"
#include "base/text.h"
#include "tests/layer/cases/setup.h"

#include <stdio.h>

static const char phone[] =
    "{\"profiles\": {\"phone\": {\"api-version\": \"1.3.204\", \"capabilities\": []}}}";

static VKAPI_ATTR VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT types,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data, void *heard) {
    (void)severity, (void)types;
    text_printf(heard, "%s\n", data->pMessage);
    return VK_FALSE;
}

static bool open_with_profile(Context *vk, Text *heard, const char *profile) {
    const char *path = os_make_temporary_file(test_arena());
    CHECK(os_write_file(path, profile, strlen(profile)));
    VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = hear,
        .pUserData = heard};
    const VkLayerSettingEXT setting = {TENON_LAYER, "profile", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &path};
    VkLayerSettingsCreateInfoEXT settings = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, &listener, 1,
                                             &setting};
    bool is_open = open_by_hand(vk, &settings) == VK_SUCCESS;
    remove(path);
    if (is_open)
        INSTANCE_FUNCTION(vk, vkCreateDebugUtilsMessengerEXT)(vk->instance, &listener, NULL, &vk->messenger);
    return is_open;
}

// Forgets what has been heard.
static void expect_heard(Text *heard, const char *rule, const char *words) {
    if (CHECK_CONTAINS(text_string(heard), rule) && CHECK_CONTAINS(text_string(heard), words))
        test_note_fired(rule, "");
    *heard = (Text){.arena = heard->arena};
}

TEST(profiles, what_would_fail_is_reported_and_still_goes_down) {
    Context context, *vk = &context;
    Text heard = {.arena = test_arena()};
    REQUIRE(open_with_profile(vk, &heard, phone));
    CHECK(create_compute(vk, clean_compute(vk)));
    CHECK(!strstr(text_string(&heard), "phone"));

    Shader wide = GLSL(comp, "layout(local_size_x = 256) in; void main() {}");
    for (uint32_t again = 0; again < 2; again++)
        CHECK(create_compute(vk, compute_info(stage_of(vk, wide), EMPTY_LAYOUT(vk))));
    expect_heard(&heard, "workgroup-size-limit",
                 "is 256, but `maxComputeWorkGroupSize[0]` is 128 (profile phone)");

    Shader table =
        GLSL(comp, "layout(binding = 0) uniform T { vec4 v[1025]; }; void main() { vec4 last = v[1024]; }");
    create_compute(vk, compute_info(stage_of(vk, table),
                                    BINDINGS_LAYOUT(vk, BINDING(0, UNIFORM_BUFFER, 1, COMPUTE_BIT))));
    expect_heard(&heard, "block-past-range-limit", "is 16400, but `maxUniformBufferRange` is 16384");

    BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 5, COMPUTE_BIT));
    expect_heard(&heard, "stage-descriptor-limit", "is 4 (profile phone)");

    create_compute(vk, faulty_compute(vk));
    CHECK(heard.length && !strstr(text_string(&heard), "phone"));
    context_close(vk);
}

TEST(profiles, what_the_device_enables_beyond_one_is_noted) {
    Context vk;
    Text heard = {.arena = test_arena()};
    REQUIRE(open_with_profile(&vk, &heard, phone));
    vkDestroyDevice(vk.device, NULL);
    CHECK_EQUAL(open_device_by_hand(&vk, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME), VK_SUCCESS);
    expect_heard(&heard, "profile-lacks-enabled", VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
    context_close(&vk);
}

TEST(profiles, a_damaged_file_is_an_error_with_its_line) {
    Context vk;
    Text heard = {.arena = test_arena()};
    REQUIRE(open_with_profile(&vk, &heard, "{\n\"profiles\": }"));
    expect_heard(&heard, "profile-unusable", ":2: not valid JSON");
    context_close(&vk);
}
