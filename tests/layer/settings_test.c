#include "base/os.h"
#include "layer/settings_sources.h"
#include "notices_rules.h"
#include "tests/support/expect.h"

#include <stdio.h>

static Findings *problems;

static Settings from_text(const char *text) {
    Settings settings = default_settings();
    problems = test_findings();
    read_settings_text(&settings, problems, "file", text, strlen(text));
    return settings;
}

TEST(settings, file_as_people_save_it) {
    Settings settings = from_text("\xef\xbb\xbf"
                                  "tenon_validation.strict=On\r\n\r\n"
                                  "# tenon_validation.fail_on_error = true\r\n"
                                  "khronos_validation.anything = 3\n"
                                  "\t TENON_VALIDATION.Dump_Dir\t=  \"my shaders\"  # a comment\n"
                                  "tenon_validation.log_filename =\n"
                                  "tenon_validation.duplicate_message_limit = 3\n"
                                  "tenon_validation.report_flags = Error, warn\n"
                                  "tenon_validation.duplicate_message_limit = 0x10");
    EXPECT_FINDINGS(problems, "");
    CHECK(settings.policy.strict && !settings.fail_on_error && !settings.log_filename);
    CHECK_TEXT(settings.dump_dir, "my shaders");
    CHECK_EQUAL(settings.duplicate_message_limit, 16);
    CHECK_EQUAL(settings.report_flags, 1 << SEVERITY_ERROR | 1 << SEVERITY_WARNING);
}

TEST(settings, unknown_key_is_named_with_its_line) {
    from_text("\ntenon_validation.str\033ct = true");
    EXPECT_FINDINGS(problems, "setting-unknown");
    CHECK_CONTAINS(rendered(problems), "`str\\x1bct` (file:2)");
}

TEST(settings, bad_value_keeps_the_default) {
    static const char *const lines[] = {"strict = maybe",
                                        "strict",
                                        "log_format = xml",
                                        "report_flags = errors",
                                        "report_flags = errors,warn",
                                        "debug_action = VK_DBG_LAYER_ACTION_BREAK,LOG",
                                        "message_id_filter = recursion, recursoin",
                                        "message_id_filter = 0x1a5625282",
                                        "log_filename = \"C# proj/log",
                                        "log_filename = \"a\" b",
                                        "log_filename = Project #2/log",
                                        "log_filename = ~/log",
                                        "log_filename = ~anne/log",
                                        "log_filename = $HOME/log",
                                        "log_filename = %TEMP%\\log",
                                        "enable_rules = no-such-rule",
                                        "duplicate_message_limit = -1",
                                        "duplicate_message_limit = 4294967296",
                                        "duplicate_message_limit = 3x"};
    EACH (const char *const, line, lines, COUNT_OF(lines)) {
        Settings settings = from_text(arena_printf(test_arena(), "tenon_validation.%s", *line));
        EXPECT_FINDINGS(problems, "setting-value-invalid");
        CHECK_EQUAL(problems->list.count, 1);
        CHECK(!settings.policy.strict && !settings.policy.enabled && settings.log_format == LOG_TEXT);
        CHECK(settings.duplicate_message_limit == 10 && settings.report_flags == ~0U);
        CHECK(!settings.log_filename && !settings.message_id_filter &&
              settings.debug_action == ACTION_LOG_WITHOUT_CALLBACK);
    }
}

TEST(settings, a_hash_in_a_path_is_no_comment) {
    static const char *const values[] = {"\"C# proj/log\"", "'C# proj/log' # why", "C# proj/log",
                                         "C# proj/log #why"};
    EACH (const char *const, value, values, COUNT_OF(values)) {
        Settings settings =
            from_text(arena_printf(test_arena(), "tenon_validation.log_filename = %s", *value));
        EXPECT_FINDINGS(problems, "");
        CHECK_TEXT(settings.log_filename, "C# proj/log");
    }
    CHECK(from_text("tenon_validation.strict = true#why").policy.strict);
}

TEST(settings, lines_may_end_in_a_carriage_return) {
    Settings settings =
        from_text("# first\rtenon_validation.report_flags = error,warning\r\ntenon_validation.wrong = 1\r");
    CHECK_EQUAL(settings.report_flags, 1 << SEVERITY_ERROR | 1 << SEVERITY_WARNING);
    CHECK_CONTAINS(rendered(problems), "`wrong` (file:3)");
}

TEST(settings, a_misspelt_address_is_said) {
    Settings settings =
        from_text("tenon_validaton.strict = 1\ntenon.strict = 1\nother.log = tenon.log\n; tenon");
    read_settings_variables(&settings, problems, (const char *[]){"VK_TENON_STRICT=1", NULL});
    VkLayerSettingEXT value = {.pLayerName = "VK_LAYER_TENON", .pSettingName = "strict"};
    read_chained_settings(
        &settings, problems,
        &(VkLayerSettingsCreateInfoEXT){.sType = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                        .settingCount = 1,
                                        .pSettings = &value});
    EXPECT_FINDINGS(problems, "setting-unknown");
    CHECK_EQUAL(problems->list.count, 4);
}

TEST(settings, a_file_that_loses_to_vkconfig_is_named) {
    const char *own = os_make_temporary_file(test_arena()),
               *home = arena_printf(test_arena(), "%s.data", own);
    const char *folder = arena_printf(test_arena(), "%s/vulkan/settings.d", home);
    const char *winner = arena_printf(test_arena(), "%s/vk_layer_settings.txt", folder);
    REQUIRE(os_make_directory(folder) && os_write_file(winner, "\n", 1));
    os_set_environment("XDG_DATA_HOME", home);
    os_set_environment("VK_LAYER_SETTINGS_PATH", own);
    Settings settings = from_text("");
    load_settings(&settings, problems, &(VkInstanceCreateInfo){0});
    const char *const made[] = {own, winner, folder, arena_printf(test_arena(), "%s/vulkan", home), home};
    EACH (const char *const, path, made, COUNT_OF(made)) remove(*path);
    EXPECT_FINDINGS(problems, "settings-file-passed-over");
}

TEST(settings, good_items_of_a_list_count) {
    Settings settings = from_text("tenon_validation.enable_rules = performance:nonsense; ALL");
    EXPECT_FINDINGS(problems, "setting-value-invalid");
    CHECK_TEXT(settings.policy.enabled, "performance,ALL");
}

TEST(settings, wide_text_is_refused) {
    Settings settings = from_text("");
    read_settings_text(&settings, problems, "file", "\xff\xfet\0e\0", 6);
    EXPECT_FINDINGS(problems, "settings-file-unreadable");
}

TEST(settings, variables) {
    Settings settings = from_text("tenon_validation.strict = 1\ntenon_validation.dump_dir = kept");
    const char *const variables[] = {"VK_TENON_VALIDATION_STRICT=0",
                                     "VK_TENON_VALIDATION_DUMP_DIR=",
                                     "VK_TENON_VALIDATION_ENABLE=1",
                                     "VK_TENON_VALIDATION_LOG_FILENAME=a#b=c",
                                     "VK_STRICT=1",
                                     NULL};
    read_settings_variables(&settings, problems, variables);
    EXPECT_FINDINGS(problems, "");
    CHECK(!settings.policy.strict);
    CHECK_TEXT(settings.dump_dir, "kept");
    CHECK_TEXT(settings.log_filename, "a#b=c");
}

TEST(settings, chain_of_typed_values) {
    const VkLayerSettingEXT first[] = {
        {"VK_LAYER_other", "unknown", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &(VkBool32){VK_TRUE}},
        {LAYER_NAME, "duplicate_message_limit", VK_LAYER_SETTING_TYPE_UINT64_EXT, 1, &(uint64_t){4}},
        {LAYER_NAME, "report_flags", VK_LAYER_SETTING_TYPE_STRING_EXT, 2, (const char *[]){"error", "info"}}};
    const VkLayerSettingEXT second[] = {
        {LAYER_NAME, "duplicate_message_limit", VK_LAYER_SETTING_TYPE_INT32_EXT, 1, &(int32_t){5}},
        {LAYER_NAME, "strict", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &(VkBool32){VK_TRUE}}};
    VkLayerSettingsCreateInfoEXT tail = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, NULL,
                                         COUNT_OF(second), second};
    VkLayerSettingsCreateInfoEXT head = {tail.sType, &tail, COUNT_OF(first), first};
    Settings settings = from_text("");
    read_chained_settings(&settings, problems, &head);
    EXPECT_FINDINGS(problems, "");
    CHECK(settings.policy.strict);
    CHECK_EQUAL(settings.duplicate_message_limit, 4);
    CHECK_EQUAL(settings.report_flags, 1 << SEVERITY_ERROR | 1 << SEVERITY_INFO);
}

TEST(settings, filter_takes_ids_names_and_the_numbers_of_the_khronos_layer) {
    const char *id = "VUID-VkShaderModuleCreateInfo-pCode-08737";
    Finding finding = {&rule_setting_unknown, .id = id, .severity = SEVERITY_ERROR};
    const char *const muting[] = {id, "0xa5625282", "2774684290", "-1520283006", "other, Setting-Unknown"};
    Settings settings = default_settings();
    EACH (const char *const, filter, muting, COUNT_OF(muting)) {
        settings.message_id_filter = *filter;
        CHECK(is_muted(&settings, &finding));
    }
    settings.message_id_filter = "VUID-VkShaderModuleCreateInfo-pCode-0873,setting,0xa5625283";
    CHECK(!is_muted(&settings, &finding));
}

// A value that is not the default for each key.
static const struct Assignment {
    const char *key, *value;
} assignments[] = {{"log_filename", "the log"},
                   {"log_format", "json"},
                   {"debug_action", "VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK"},
                   {"report_flags", "perf"},
                   {"message_id_filter", "VUID-a,recursion"},
                   {"enable_message_limit", "false"},
                   {"duplicate_message_limit", "3"},
                   {"fail_on_error", "true"},
                   {"strict", "true"},
                   {"enable_rules", "all"},
                   {"dump_dir", "the dump"},
                   {"report_file", "the report"},
                   {"cross_check", "true"},
                   {"cross_check_library", "the library"}};

static void expect_assigned(const Settings *settings) {
    EXPECT_FINDINGS(problems, "");
    CHECK_TEXT(arena_printf(test_arena(), "%s|%s|%s|%s|%s|%s", settings->log_filename,
                            settings->message_id_filter, settings->policy.enabled, settings->dump_dir,
                            settings->report_file, settings->cross_check_library),
               "the log|VUID-a,recursion|all|the dump|the report|the library");
    CHECK(settings->log_format == LOG_JSON && settings->debug_action == (ACTION_LOG | ACTION_BREAK));
    CHECK(settings->report_flags == 1 << SEVERITY_PERFORMANCE && settings->duplicate_message_limit == 3);
    CHECK(!settings->enable_message_limit && settings->fail_on_error && settings->policy.strict &&
          settings->cross_check);
}

TEST(settings, every_key_comes_from_every_source) {
    enum { COUNT = COUNT_OF(assignments) };
    Text file = {.arena = test_arena()};
    const char *variables[COUNT + 1] = {0};
    VkLayerSettingEXT chained[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const struct Assignment *assignment = &assignments[i];
        text_printf(&file, "tenon_validation.%s = %s\n", assignment->key, assignment->value);
        variables[i] =
            arena_printf(test_arena(), "VK_TENON_VALIDATION_%s=%s", assignment->key, assignment->value);
        chained[i] = (VkLayerSettingEXT){LAYER_NAME, assignment->key, VK_LAYER_SETTING_TYPE_STRING_EXT, 1,
                                         &assignment->value};
    }
    Settings settings = from_text(file.bytes);
    expect_assigned(&settings);
    settings = from_text("");
    read_settings_variables(&settings, problems, variables);
    expect_assigned(&settings);
    settings = from_text("");
    read_chained_settings(&settings, problems,
                          &(VkLayerSettingsCreateInfoEXT){VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                                          NULL, COUNT, chained});
    expect_assigned(&settings);
}

TEST(settings, variables_beat_the_file_which_beats_the_chain) {
    const char *path = os_make_temporary_file(test_arena()), *chain = "chain";
    const char *text = "tenon_validation.dump_dir = file\ntenon_validation.report_file = file";
    REQUIRE(path && os_write_file(path, text, strlen(text)));
    os_set_environment("XDG_DATA_HOME", path);
    os_set_environment("VK_LAYER_SETTINGS_PATH", path);
    os_set_environment("VK_TENON_VALIDATION_REPORT_FILE", "variable");
    const VkLayerSettingEXT values[] = {
        {LAYER_NAME, "log_filename", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &chain},
        {LAYER_NAME, "dump_dir", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &chain},
        {LAYER_NAME, "report_file", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, &chain}};
    VkLayerSettingsCreateInfoEXT chained = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, NULL,
                                            COUNT_OF(values), values};
    Settings settings = from_text("");
    load_settings(&settings, problems, &(VkInstanceCreateInfo){.pNext = &chained});
    remove(path);
    CHECK_TEXT(settings.log_filename, "chain");
    CHECK_TEXT(settings.dump_dir, "file");
    CHECK_TEXT(settings.report_file, "variable");
}
