// What Android's loader would ask of the layer.
#include "layer/settings.h"
#include "tests/support/test.h"

TEST(android, lists_the_layer_for_instances_and_devices) {
    VkLayerProperties layers[2] = {0};
    uint32_t count = 0;
    CHECK_EQUAL(vkEnumerateInstanceLayerProperties(&count, layers), VK_INCOMPLETE);
    CHECK_EQUAL(vkEnumerateInstanceLayerProperties(&count, NULL), VK_SUCCESS);
    CHECK_EQUAL(count, 1);
    count = COUNT_OF(layers);
    CHECK_EQUAL(vkEnumerateDeviceLayerProperties(NULL, &count, layers), VK_SUCCESS);
    CHECK_EQUAL(count, 1);
    CHECK_TEXT(layers[0].layerName, "VK_LAYER_TENON_validation");
}

TEST(android, lists_extensions_under_its_own_name_alone) {
    VkExtensionProperties extension = {0};
    uint32_t count = 1;
    CHECK_EQUAL(vkEnumerateInstanceExtensionProperties(LAYER_NAME, &count, &extension), VK_SUCCESS);
    CHECK_TEXT(extension.extensionName, "VK_EXT_layer_settings");
    CHECK_EQUAL(vkEnumerateDeviceExtensionProperties(NULL, LAYER_NAME, &count, &extension), VK_SUCCESS);
    CHECK_TEXT(extension.extensionName, "VK_EXT_tooling_info");
    CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, NULL) == VK_ERROR_LAYER_NOT_PRESENT);
    CHECK(vkEnumerateInstanceExtensionProperties("VK_LAYER_other", &count, NULL) ==
          VK_ERROR_LAYER_NOT_PRESENT);
}

TEST(android, finds_the_hooks_without_negotiating) {
    CHECK(vkGetInstanceProcAddr(NULL, "vkCreateInstance"));
    CHECK(!vkGetInstanceProcAddr(NULL, "vkNoSuchCommand"));
}

TEST(android, properties_read_as_a_settings_file) {
    const char *lines = "layers=VK_LAYER_TENON_validation\nkhronos_validation.fail_on_error=true\n"
                        "tenon_validation.strict=true\ntenon_validation.log_format=\n";
    Settings settings = default_settings();
    Findings problems = {.arena = test_arena()};
    read_settings_text(&settings, &problems, "properties", lines, strlen(lines));
    CHECK(settings.policy.strict && !settings.fail_on_error);
    CHECK_EQUAL(problems.list.count, 0);
}
