// The three forms that settings come in: a file's lines, variables and a chained struct.
#include "base/letter_case.h"
#include "base/run_variables.h"
#include "layer/chain.h"
#include "layer/settings_reading.h"
#include "notices_rules.h"

#include <inttypes.h>

#define FILE_PREFIX "tenon_validation."
#define VARIABLE_PREFIX "VK_TENON_VALIDATION_"

static Span span_after(Span span, size_t count) {
    count = MIN(count, span.length);
    return (Span){.start = span.start + count, .length = span.length - count};
}

static Span span_before(Span span, const char *marks) {
    size_t length = 0;
    while (length < span.length && !strchr(marks, span.start[length])) length++;
    return (Span){.start = span.start, .length = length};
}

static bool skip_prefix(Span *span, const char *prefix) {
    size_t length = strlen(prefix);
    if (span->length < length || compare_start_ignoring_case(span->start, prefix, length) != 0) return false;
    *span = span_after(*span, length);
    return true;
}

static bool mentions_tenon(Span span) {
    for (; span.length; span = span_after(span, 1))
        if (skip_prefix(&span, "tenon")) return true;
    return false;
}

static void report_misaddressed(const Reading *reading, Span name, const char *help) {
    findings_add(reading->problems, &(Finding){.rule = &rule_setting_unknown, .help = help},
                 "there is no setting `%s` (%s)", span_printable(reading->problems->arena, name),
                 reading->source);
}

static void report_bad_line(const Reading *reading, Span line, const char *cause, const char *help) {
    findings_add(reading->problems, &(Finding){.rule = &rule_setting_value_invalid, .help = help},
                 "`%s` %s, and is ignored (%s)", span_printable(reading->problems->arena, line), cause,
                 reading->source);
}

// False if it is unclear where the value ends. A `#` within quotes, or within a word of a path, is no
// comment.
static bool cut_comment(Span *value, bool is_path) {
    size_t end = 0;
    if (value->length && (*value->start == '"' || *value->start == '\'')) {
        end = span_before(span_after(*value, 1), *value->start == '"' ? "\"" : "'").length + 2;
        if (end > value->length || span_trimmed(span_before(span_after(*value, end), "#")).length)
            return false;
    } else {
        while (end < value->length &&
               (value->start[end] != '#' || (is_path && end && !strchr(BLANKS, value->start[end - 1]))))
            end++;
        // As in `Project #2/tenon.log`.
        Span word = span_before(span_after(*value, end), BLANKS);
        if (is_path && end && span_before(word, "/\\").length < word.length) return false;
    }
    value->length = end;
    return true;
}

static Span next_line(Span *rest) {
    skip_prefix(rest, "\xef\xbb\xbf");
    Span line = span_before(*rest, "\r\n");
    *rest = span_after(*rest, line.length);
    if (!skip_prefix(rest, "\r\n")) *rest = span_after(*rest, 1);
    return span_trimmed(line);
}

static bool is_addressed_to_tenon(Span line) {
    return mentions_tenon(span_before(line, "#.=;/" BLANKS));
}

static void read_line(const Reading *reading, Span line) {
    Span name = span_before(line, "=#"), value = span_trimmed(span_after(line, name.length + 1));
    bool has_value = name.length < line.length && line.start[name.length] == '=';
    name = span_trimmed(name);
    if (!skip_prefix(&name, FILE_PREFIX))
        report_misaddressed(reading, name, "Tenon's keys start with `" FILE_PREFIX "`");
    else if (!has_value)
        report_bad_line(reading, line, "has no `=` and value", NULL);
    else if (!cut_comment(&value, is_path_setting(name)))
        report_bad_line(reading, line, "has a value whose end is unclear",
                        "put the whole value in one pair of quotes");
    else
        set_setting(reading, name, value);
}

bool has_own_settings(const char *text, size_t size) {
    for (Span rest = {.start = text, .length = size}; rest.length;)
        if (is_addressed_to_tenon(next_line(&rest))) return true;
    return false;
}

void read_settings_text(Settings *settings, Findings *problems, const char *path, const char *text,
                        size_t size) {
    path = printable(problems->arena, path);
    if (memchr(text, '\0', size)) {
        findings_add(problems, &(Finding){.rule = &rule_settings_file_unreadable, .help = "save it as UTF-8"},
                     "`%s` has zero bytes, as UTF-16 does, and is ignored", path);
        return;
    }
    Span rest = {.start = text, .length = size};
    for (uint32_t number = 1; rest.length; number++) {
        Span line = next_line(&rest);
        if (!is_addressed_to_tenon(line)) continue;
        const char *source = arena_printf(problems->arena, "%s:%u", path, number);
        read_line(&(Reading){.settings = settings, .problems = problems, .source = source}, line);
    }
}

void read_settings_variables(Settings *settings, Findings *problems, const char *const *variables) {
    for (; *variables; variables++) {
        Span whole = span_of(*variables), name = span_before(whole, "="), key = name;
        if (!skip_prefix(&(Span){.start = name.start, .length = name.length}, "VK_TENON") ||
            skip_prefix(&key, RUN_VARIABLE_PREFIX))
            continue;
        Reading reading = {
            .settings = settings, .problems = problems, .source = span_printable(problems->arena, name)};
        if (!skip_prefix(&key, VARIABLE_PREFIX))
            report_misaddressed(&reading, name, "Tenon's variables start with `" VARIABLE_PREFIX "`");
        else if (!span_is(key, "ENABLE") && !span_is(key, "DISABLE")) // the loader reads these two
            set_setting(&reading, key, span_after(whole, name.length + 1));
    }
}

static void append_chained_value(Text *text, VkLayerSettingTypeEXT type, const void *values, uint32_t index) {
    switch (type) {
    case VK_LAYER_SETTING_TYPE_BOOL32_EXT:
    case VK_LAYER_SETTING_TYPE_UINT32_EXT: text_printf(text, "%u", ((const uint32_t *)values)[index]); break;
    case VK_LAYER_SETTING_TYPE_INT32_EXT: text_printf(text, "%d", ((const int32_t *)values)[index]); break;
    case VK_LAYER_SETTING_TYPE_INT64_EXT:
        text_printf(text, "%" PRId64, ((const int64_t *)values)[index]);
        break;
    case VK_LAYER_SETTING_TYPE_UINT64_EXT:
        text_printf(text, "%" PRIu64, ((const uint64_t *)values)[index]);
        break;
    case VK_LAYER_SETTING_TYPE_FLOAT32_EXT: text_printf(text, "%g", ((const float *)values)[index]); break;
    case VK_LAYER_SETTING_TYPE_FLOAT64_EXT: text_printf(text, "%g", ((const double *)values)[index]); break;
    case VK_LAYER_SETTING_TYPE_STRING_EXT:
        if (((const char *const *)values)[index]) text_append(text, ((const char *const *)values)[index]);
        break;
    default: break;
    }
}

void read_chained_settings(Settings *settings, Findings *problems, const void *next) {
    ARRAY(const VkLayerSettingEXT *) ours = {0};
    for (const VkLayerSettingsCreateInfoEXT *info;
         (info = find_chained(next, VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT)); next = info->pNext)
        EACH (const VkLayerSettingEXT, setting, info->pSettings, info->settingCount)
            if (setting->pLayerName && setting->pSettingName && mentions_tenon(span_of(setting->pLayerName)))
                ARRAY_PUSH(problems->arena, ours, setting);
    // Backwards, because the first of a name wins.
    while (ours.count) {
        const VkLayerSettingEXT *setting = ours.items[--ours.count];
        Text value = {.arena = problems->arena};
        for (uint32_t i = 0; setting->pValues && i < setting->valueCount; i++) {
            text_separate(&value, ",");
            append_chained_value(&value, setting->type, setting->pValues, i);
        }
        Reading reading = {
            .settings = settings, .problems = problems, .source = "VkLayerSettingsCreateInfoEXT"};
        if (span_is(span_of(setting->pLayerName), LAYER_NAME))
            set_setting(&reading, span_of(setting->pSettingName), span_of(text_string(&value)));
        else
            report_misaddressed(
                &reading,
                span_of(arena_printf(problems->arena, "%s.%s", setting->pLayerName, setting->pSettingName)),
                "the layer is called " LAYER_NAME);
    }
}
