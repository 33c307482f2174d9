// One text as a settings file, and its lines as environment variables and as chained settings.
#include "layer/settings.h"

#include "tests/fuzz/targets/targets.h"

// From `name=value`; the value's bytes are of any type.
static VkLayerSettingEXT chained_setting(Arena *arena, Choices *choices, const char *line) {
    size_t name_length = strcspn(line, "=");
    const char *value = arena_string(arena, line + name_length + (line[name_length] != '\0'));
    VkLayerSettingEXT setting = {LAYER_NAME, arena_printf(arena, "%.*s", (int)name_length, line),
                                 VK_LAYER_SETTING_TYPE_STRING_EXT -
                                     choose_below(choices, VK_LAYER_SETTING_TYPE_STRING_EXT + 1),
                                 strlen(value) / sizeof(uint64_t), value};
    if (setting.type == VK_LAYER_SETTING_TYPE_STRING_EXT) {
        setting.valueCount = 1;
        setting.pValues = ARENA_COPY(arena, &value, 1);
    }
    return setting;
}

void fuzz_settings(Arena *arena, Choices *choices, Input payload) {
    Settings settings = default_settings();
    Findings problems = {.arena = arena};
    read_settings_text(&settings, &problems, "file", (const char *)payload.bytes, payload.size);

    Text text = {.arena = arena};
    text_append_bytes(&text, (const char *)payload.bytes, payload.size);
    ARRAY(const char *) variables = {0};
    ARRAY(VkLayerSettingEXT) chained = {0};
    for (char *line = strtok(text.bytes, "\n"); line; line = strtok(NULL, "\n")) {
        ARRAY_PUSH(arena, variables, arena_string(arena, line));
        ARRAY_PUSH(arena, chained, chained_setting(arena, choices, line));
    }
    ARRAY_PUSH(arena, variables, NULL);
    read_settings_variables(&settings, &problems, variables.items);
    read_chained_settings(&settings, &problems,
                          &(VkLayerSettingsCreateInfoEXT){VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                                          NULL, chained.count, chained.items});

    inspect_findings(&problems);
    PROMISE(settings.log_format == LOG_TEXT || settings.log_format == LOG_JSON);
    Findings filtered = {.arena = arena, .policy = settings.policy};
    findings_wants(&filtered, &(Rule){"rule", "TENON-rule", RULE_OPT_IN});
    ARRAY_EACH (const Finding *const, problem, problems.list) is_muted(&settings, *problem);
}
