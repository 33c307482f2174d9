// How findings reach the application.
#include "base/findings.h"
#include "base/os.h"
#include "tests/layer/cases/setup.h"

#include <stdio.h>

CASE(messages, carry_objects_and_their_names, "") {
    VkComputePipelineCreateInfo info = faulty_compute(vk);
    NAME(vk, SHADER_MODULE, info.stage.module, "sum\033[0m %s\xff");
    NAME(vk, PIPELINE_LAYOUT, info.layout, "bare");
    create_compute(vk, info);
    REQUIRE(EXPECT_MESSAGES(vk, SUMS_MISSING));
    EXPECT_WORDS(vk, "compute module \"sum\\x1b[0m %s\\xff\", layout \"bare\"");
    const Message *message = asserted_messages().items;
    REQUIRE(message->object_count == 2);
    CHECK_EQUAL(message->objects[0].objectHandle, (uint64_t)info.stage.module);
    CHECK_EQUAL(message->objects[1].objectType, VK_OBJECT_TYPE_PIPELINE_LAYOUT);
    CHECK_TEXT(message->objects[1].pObjectName, "bare");
}

CASE(messages, use_a_name_that_is_chained_to_the_stage, "") {
    VkComputePipelineCreateInfo info = compute_info(inline_stage_of(vk, SUMMING), EMPTY_LAYOUT(vk));
    chain(&info.stage, &(VkDebugUtilsObjectNameInfoEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                        .pObjectName = "sum.comp"});
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
    EXPECT_WORDS(vk, "\"sum.comp\"");
}

static uint32_t count_of_three_faults(Context *vk) {
    for (int round = 0; round < 3; round++) create_compute(vk, faulty_compute(vk));
    EXPECT_MESSAGES(vk, vk->messages.count ? SUMS_MISSING : "");
    return asserted_messages().count;
}

CASE(messages, stop_at_the_limit, "duplicate_message_limit=2") {
    CHECK_EQUAL(count_of_three_faults(vk), 2);
    EXPECT_WORDS(vk, "is not shown again");
    CHECK_EQUAL(vk->result, VK_SUCCESS);
}

CASE(messages, go_on_without_the_limit, "duplicate_message_limit=2 enable_message_limit=false") {
    CHECK_EQUAL(count_of_three_faults(vk), 3);
}

CASE(messages, muted_by_id_withhold_nothing,
     "fail_on_error=1 message_id_filter=VUID-VkComputePipelineCreateInfo-layout-07988") {
    CHECK_EQUAL(count_of_three_faults(vk), 0);
    CHECK_EQUAL(vk->result, VK_SUCCESS);
}

CASE(messages, muted_by_severity, "report_flags=warn") {
    CHECK_EQUAL(count_of_three_faults(vk), 0);
}

CASE(messages, past_the_limit_of_findings_are_counted, "") {
    enum { COUNT = FINDINGS_LIMIT + 2 };
    VkComputePipelineCreateInfo info = clean_compute(vk);
    VkSpecializationMapEntry *entries = ARENA_NEW(&vk->arena, VkSpecializationMapEntry, COUNT);
    info.stage.pSpecializationInfo = &(VkSpecializationInfo){COUNT, entries, 1, ""};
    create_compute(vk, info);
    EXPECT_MESSAGES(vk, "specialization-id-repeated findings-not-shown");
}

#ifdef SPIRV_TOOLS_LIBRARY
static void open_cross_checking(Context *vk, const char *library) {
    os_set_environment("VK_TENON_VALIDATION_CROSS_CHECK_LIBRARY", library);
    CHECK(!context_open(vk, &(ContextOptions){TENON_LAYER, .needs = "cross_check=true"}));
    os_set_environment("VK_TENON_VALIDATION_CROSS_CHECK_LIBRARY", NULL);
}

TEST(cross_check, is_silent_where_the_verdicts_agree) {
    Context vk;
    open_cross_checking(&vk, SPIRV_TOOLS_LIBRARY);
    module_of(&vk, GLSL(comp, "#extension GL_EXT_scalar_block_layout : require\n"
                              "layout(binding = 0, scalar) buffer Points { vec3 points[4]; }; void main() { "
                              "points[1].x = 1; }"));
    EXPECT_CLEAN(&vk);
    Code code = shader_code(PLAIN_COMPUTE);
    create_module(&vk, code.words, code.size - 4);
    EXPECT_MESSAGES(&vk, "code-invalid");
    context_close(&vk);
}

TEST(cross_check, reports_another_verdict) {
    Context vk;
    open_cross_checking(&vk, CONTRARY_LIBRARY);
    module_of(&vk, PLAIN_COMPUTE);
    EXPECT_MESSAGES(&vk, "cross-check-disagrees");
    EXPECT_WORDS(&vk, "SPIRV-Tools rejects a module that Tenon accepts");
    context_close(&vk);
}
#endif

typedef struct Heard {
    uint32_t count;
    int32_t number;
    char text[1024];
} Heard;

static VkBool32 hear(Heard *heard, int32_t number, const char *text) {
    heard->count++;
    heard->number = number;
    snprintf(heard->text, sizeof heard->text, "%s", text);
    return VK_TRUE;
}

static VkBool32 VKAPI_PTR hear_report(VkDebugReportFlagsEXT flags, VkDebugReportObjectTypeEXT type,
                                      uint64_t object, size_t location, int32_t number, const char *prefix,
                                      const char *text, void *heard) {
    (void)flags, (void)location;
    if (strcmp(prefix, "Tenon") != 0) return VK_FALSE;
    CHECK(type == VK_DEBUG_REPORT_OBJECT_TYPE_SHADER_MODULE_EXT && object);
    return hear(heard, number, text);
}

static VkBool32 VKAPI_PTR hear_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                       VkDebugUtilsMessageTypeFlagsEXT types,
                                       const VkDebugUtilsMessengerCallbackDataEXT *data, void *heard) {
    (void)severity, (void)types;
    return hear(heard, data->messageIdNumber, data->pMessage);
}

static VkDebugUtilsMessengerCreateInfoEXT listener(Heard *heard,
                                                   VkDebugUtilsMessageSeverityFlagsEXT severities) {
    return (VkDebugUtilsMessengerCreateInfoEXT){
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT, NULL,         0,    severities,
        VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,          hear_message, heard};
}

static void expect_heard(const Heard *heard, const char *rule) {
    if (CHECK_EQUAL(heard->count, 1) && CHECK_CONTAINS(heard->text, rule)) test_note_fired(rule, "");
}

TEST(callbacks, each_hears_what_it_asked_for_while_it_exists) {
    Context vk;
    REQUIRE(open_by_hand(&vk, NULL) == VK_SUCCESS);
    Heard reported = {0}, warned = {0};
    VkDebugReportCallbackCreateInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_REPORT_CALLBACK_CREATE_INFO_EXT, NULL,
                                               VK_DEBUG_REPORT_ERROR_BIT_EXT, hear_report, &reported};
    VkDebugReportCallbackEXT callback;
    INSTANCE_FUNCTION(&vk, vkCreateDebugReportCallbackEXT)(vk.instance, &info, NULL, &callback);
    VkDebugUtilsMessengerCreateInfoEXT warnings =
        listener(&warned, VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT);
    INSTANCE_FUNCTION(&vk, vkCreateDebugUtilsMessengerEXT)(vk.instance, &warnings, NULL, &vk.messenger);
    CHECK(!create_compute(&vk, faulty_compute(&vk)));
    INSTANCE_FUNCTION(&vk, vkDestroyDebugReportCallbackEXT)(vk.instance, callback, NULL);
    CHECK(create_compute(&vk, faulty_compute(&vk)));
    CHECK(reported.count == 1 && reported.number && !warned.count);
    CHECK_CONTAINS(reported.text, "error[VUID-VkComputePipelineCreateInfo-layout-07988]");
    context_close(&vk);
}

TEST(callbacks, in_the_create_info_hear_of_settings_and_nothing_later) {
    static const struct {
        const char *key, *value, *rule;
    } mistakes[] = {{"stritc", "true", "setting-unknown"},
                    {"report_file", "/dev/null/report", "output-unwritable"},
                    {"cross_check", "true", "cross-check-unavailable"}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const VkLayerSettingEXT values[] = {
            {TENON_LAYER, mistakes[i].key, VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &mistakes[i].value},
            {TENON_LAYER, "cross_check_library", VK_LAYER_SETTING_TYPE_STRING_EXT,
             LIST(const char *, "absent.so")},
            {TENON_LAYER, "debug_action", VK_LAYER_SETTING_TYPE_STRING_EXT,
             LIST(const char *, "VK_DBG_LAYER_ACTION_CALLBACK")}};
        Heard heard = {0};
        VkDebugUtilsMessengerCreateInfoEXT info =
            listener(&heard, VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                 VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT);
        VkLayerSettingsCreateInfoEXT settings = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, &info,
                                                 COUNT_OF(values), values};
        Context vk;
        REQUIRE(open_by_hand(&vk, &settings) == VK_SUCCESS);
        CHECK(create_compute(&vk, faulty_compute(&vk)));
        expect_heard(&heard, mistakes[i].rule);
        context_close(&vk);
    }
}

TEST(callbacks, hear_once_of_an_extension_newer_than_the_tables) {
    Context vk;
    REQUIRE(open_by_hand(&vk, NULL) == VK_SUCCESS);
    Heard heard = {0};
    VkDebugUtilsMessengerCreateInfoEXT info = listener(&heard, VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT);
    INSTANCE_FUNCTION(&vk, vkCreateDebugUtilsMessengerEXT)(vk.instance, &info, NULL, &vk.messenger);
    for (int round = 0; round < 2; round++) {
        vkDestroyDevice(vk.device, NULL);
        CHECK_EQUAL(open_device_by_hand(&vk, FUTURE_EXTENSION), VK_SUCCESS);
    }
    expect_heard(&heard, "device-extension-unknown");
    CHECK_CONTAINS(heard.text, FUTURE_EXTENSION);
    context_close(&vk);
}

TEST(callbacks, hear_the_names_of_the_debug_marker_extension) {
    Context vk;
    REQUIRE(open_by_hand(&vk, NULL) == VK_SUCCESS);
    vkDestroyDevice(vk.device, NULL);
    REQUIRE(open_device_by_hand(&vk, VK_EXT_DEBUG_MARKER_EXTENSION_NAME) == VK_SUCCESS);
    Heard heard = {0};
    VkDebugUtilsMessengerCreateInfoEXT errors =
        listener(&heard, VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT);
    INSTANCE_FUNCTION(&vk, vkCreateDebugUtilsMessengerEXT)(vk.instance, &errors, NULL, &vk.messenger);
    VkComputePipelineCreateInfo info = faulty_compute(&vk);
    VkDebugMarkerObjectNameInfoEXT marker = {VK_STRUCTURE_TYPE_DEBUG_MARKER_OBJECT_NAME_INFO_EXT, NULL,
                                             VK_DEBUG_REPORT_OBJECT_TYPE_PIPELINE_LAYOUT_EXT,
                                             (uint64_t)info.layout, "bare"};
    DEVICE_FUNCTION(&vk, vkDebugMarkerSetObjectNameEXT)(vk.device, &marker);
    create_compute(&vk, info);
    CHECK_CONTAINS(heard.text, "layout \"bare\"");
    context_close(&vk);
}
