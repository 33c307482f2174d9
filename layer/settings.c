#include "layer/settings.h"

#include "base/letter_case.h"
#include "layer/chain.h"
#include "notices_rules.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

#define FILE_PREFIX "tenon_validation."
#define VARIABLE_PREFIX "VK_TENON_VALIDATION_"
#define BLANKS " \t\r\n\v\f"
#define LIST_SEPARATORS ",:;" BLANKS

typedef enum ValueKind {
    VALUE_TEXT,
    VALUE_RULES,
    VALUE_BOOL,
    VALUE_NUMBER,
    VALUE_CHOICE,
    VALUE_FLAGS
} ValueKind;

typedef struct Choice {
    const char *word;
    uint32_t value;
} Choice;

static const Choice truths[] = {{"true", 1}, {"false", 0}, {"on", 1}, {"off", 0}, {"yes", 1}, {"no", 0}, {0}};
static const Choice log_formats[] = {{"text", LOG_TEXT}, {"json", LOG_JSON}, {0}};
static const Choice severities[] = {{"error", 1 << SEVERITY_ERROR},
                                    {"warn", 1 << SEVERITY_WARNING},
                                    {"perf", 1 << SEVERITY_PERFORMANCE},
                                    {"info", 1 << SEVERITY_INFO},
                                    {"debug", 0},
                                    {0}};
static const Choice actions[] = {{"VK_DBG_LAYER_ACTION_LOG_MSG", ACTION_LOG},
                                 {"VK_DBG_LAYER_ACTION_CALLBACK", 0},
                                 {"VK_DBG_LAYER_ACTION_BREAK", ACTION_BREAK},
                                 {"VK_DBG_LAYER_ACTION_DEBUG_OUTPUT", 0},
                                 {"VK_DBG_LAYER_ACTION_DEFAULT", ACTION_LOG_WITHOUT_CALLBACK},
                                 {"VK_DBG_LAYER_ACTION_IGNORE", 0},
                                 {0}};

typedef struct Key {
    const char *name;
    size_t offset;
    ValueKind kind;
    const Choice *choices;
} Key;

#define MEMBER(name) #name, offsetof(Settings, name)

static const Key keys[] = {
    {MEMBER(log_filename), VALUE_TEXT},
    {MEMBER(log_format), VALUE_CHOICE, log_formats},
    {MEMBER(debug_action), VALUE_FLAGS, actions},
    {MEMBER(report_flags), VALUE_FLAGS, severities},
    {MEMBER(message_id_filter), VALUE_TEXT},
    {MEMBER(enable_message_limit), VALUE_BOOL, truths},
    {MEMBER(duplicate_message_limit), VALUE_NUMBER},
    {MEMBER(fail_on_error), VALUE_BOOL, truths},
    {"strict", offsetof(Settings, policy.strict), VALUE_BOOL, truths},
    {"enable_rules", offsetof(Settings, policy.enabled), VALUE_RULES},
    {MEMBER(profile), VALUE_TEXT},
    {MEMBER(profile_name), VALUE_TEXT},
    {MEMBER(dump_dir), VALUE_TEXT},
    {MEMBER(report_file), VALUE_TEXT},
    {MEMBER(cross_check), VALUE_BOOL, truths},
    {MEMBER(cross_check_library), VALUE_TEXT},
};

Settings default_settings(void) {
    return (Settings){.report_flags = ~0U,
                      .debug_action = ACTION_LOG_WITHOUT_CALLBACK,
                      .duplicate_message_limit = 10,
                      .enable_message_limit = true};
}

typedef struct Span {
    const char *start;
    size_t length;
} Span;

static Span span_of(const char *string) {
    return (Span){string, strlen(string)};
}

static Span trimmed(Span span) {
    while (span.length && strchr(BLANKS, span.start[0])) span.start++, span.length--;
    while (span.length && strchr(BLANKS, span.start[span.length - 1])) span.length--;
    return span;
}

static bool is_word(Span span, const char *word) {
    return strlen(word) == span.length && compare_start_ignoring_case(span.start, word, span.length) == 0;
}

static const char *shown(Arena *arena, Span span) {
    Text text = {.arena = arena};
    text_append_printable(&text, span.start, span.length);
    return text_string(&text);
}

// Steps to the next item of a list. Start with an empty span at its beginning.
static bool next_item(Span *item) {
    item->start += item->length;
    item->start += strspn(item->start, LIST_SEPARATORS);
    item->length = strcspn(item->start, LIST_SEPARATORS);
    return item->length;
}

// Decimal or hexadecimal. The span is followed by something that is no digit.
static bool read_number(Span span, long long *number) {
    char *end;
    errno = 0;
    *number = strtoll(span.start, &end, compare_start_ignoring_case(span.start, "0x", 2) == 0 ? 16 : 10);
    return !errno && end == span.start + span.length;
}

static const Choice *find_choice(const Choice *choices, Span word) {
    for (; choices->word; choices++)
        if (is_word(word, choices->word)) return choices;
    return NULL;
}

static bool names_rules(Span word) {
    EACH (const Rule, rule, rule_catalog, rule_catalog_count)
        if (rule_is_named(rule, word.start, word.length)) return true;
    return is_word(word, "all") || is_word(word, "performance");
}

typedef struct Reading {
    Settings *settings;
    Findings *problems;
    const char *source; // printable
} Reading;

static void report_bad_value(const Reading *reading, const Key *key, Span value) {
    Arena *arena = reading->problems->arena;
    Text words = {.arena = arena};
    for (const Choice *choice = key->choices; choice && choice->word; choice++) {
        text_separate(&words, ", ");
        text_append(&words, choice->word);
    }
    findings_add(
        reading->problems,
        &(Finding){.rule = &rule_setting_value_invalid,
                   .help = key->choices ? arena_printf(arena, "its values are %s", text_string(&words))
                           : key->kind == VALUE_RULES ? "it takes the names of rules, `performance` or `all`"
                                                      : "it takes a whole number from 0 to 4294967295"},
        "`%s` is not a value of the setting `%s`, and is ignored (%s)", shown(arena, value), key->name,
        reading->source);
}

// The good items of a list count even if others are bad.
static void set_list(const Reading *reading, const Key *key, const char *list, void *member) {
    Text rules = {.arena = reading->problems->arena};
    uint32_t flags = 0;
    bool has_good_item = false;
    for (Span item = {list, 0}; next_item(&item);) {
        const Choice *choice = key->choices ? find_choice(key->choices, item) : NULL;
        if (choice) {
            flags |= choice->value;
        } else if (!key->choices && names_rules(item)) {
            text_separate(&rules, ",");
            text_append_bytes(&rules, item.start, item.length);
        } else {
            report_bad_value(reading, key, item);
            continue;
        }
        has_good_item = true;
    }
    if (has_good_item && key->choices) *(uint32_t *)member = flags;
    if (has_good_item && !key->choices) *(const char **)member = rules.bytes;
}

static void set_value(const Reading *reading, const Key *key, const char *value) {
    void *member = (char *)reading->settings + key->offset;
    const Choice *choice = key->choices ? find_choice(key->choices, span_of(value)) : NULL;
    long long number;
    bool is_number = read_number(span_of(value), &number);
    if (key->kind == VALUE_TEXT)
        *(const char **)member = value;
    else if (key->kind == VALUE_FLAGS || key->kind == VALUE_RULES)
        set_list(reading, key, value, member);
    else if (key->kind == VALUE_BOOL && (choice || is_number))
        *(bool *)member = choice ? choice->value : number != 0;
    else if (key->kind == VALUE_CHOICE && choice)
        *(uint32_t *)member = choice->value;
    else if (key->kind == VALUE_NUMBER && is_number && number >= 0 && number <= UINT32_MAX)
        *(uint32_t *)member = (uint32_t)number;
    else
        report_bad_value(reading, key, span_of(value));
}

static void report_unknown_key(const Reading *reading, Span name) {
    Arena *arena = reading->problems->arena;
    Text names = {.arena = arena};
    EACH (const Key, key, keys, COUNT_OF(keys)) {
        text_separate(&names, ", ");
        text_append(&names, key->name);
    }
    findings_add(reading->problems,
                 &(Finding){.rule = &rule_setting_unknown,
                            .help = arena_printf(arena, "the settings are %s", text_string(&names))},
                 "there is no setting `%s` (%s)", shown(arena, name), reading->source);
}

static void set(const Reading *reading, Span name, Span value) {
    value = trimmed(value);
    if (value.length >= 2 && value.start[0] == '"' && value.start[value.length - 1] == '"')
        value = (Span){value.start + 1, value.length - 2};
    EACH (const Key, key, keys, COUNT_OF(keys)) {
        if (!is_word(name, key->name)) continue;
        Text copy = {.arena = reading->problems->arena};
        text_append_bytes(&copy, value.start, value.length);
        if (value.length) set_value(reading, key, copy.bytes);
        return;
    }
    report_unknown_key(reading, name);
}

// Takes `key = value`, after its prefix.
static void assign(const Reading *reading, Span assignment) {
    const char *equals = memchr(assignment.start, '=', assignment.length);
    if (!equals) {
        findings_add(reading->problems, &(Finding){.rule = &rule_setting_value_invalid},
                     "`%s` has no `=` and value (%s)", shown(reading->problems->arena, assignment),
                     reading->source);
        return;
    }
    size_t name_length = (size_t)(equals - assignment.start);
    set(reading, trimmed((Span){assignment.start, name_length}),
        (Span){equals + 1, assignment.length - name_length - 1});
}

static bool skip_prefix(Span *span, const char *prefix) {
    size_t length = strlen(prefix);
    if (span->length < length || compare_start_ignoring_case(span->start, prefix, length) != 0) return false;
    *span = (Span){span->start + length, span->length - length};
    return true;
}

static Span before(Span span, char mark) {
    const char *found = memchr(span.start, mark, span.length);
    return (Span){span.start, found ? (size_t)(found - span.start) : span.length};
}

void read_settings_text(Settings *settings, Findings *problems, const char *path, const char *text,
                        size_t size) {
    path = printable(problems->arena, path);
    if (memchr(text, '\0', size)) {
        findings_add(problems, &(Finding){.rule = &rule_settings_file_unreadable, .help = "save it as UTF-8"},
                     "`%s` has zero bytes, as UTF-16 does, and is ignored", path);
        return;
    }
    Span rest = {text, size};
    skip_prefix(&rest, "\xef\xbb\xbf");
    for (uint32_t number = 1; rest.length; number++) {
        Span line = before(rest, '\n');
        size_t step = MIN(line.length + 1, rest.length);
        rest = (Span){rest.start + step, rest.length - step};
        line = trimmed(before(line, '#'));
        if (skip_prefix(&line, FILE_PREFIX))
            assign(&(Reading){settings, problems, arena_printf(problems->arena, "%s:%u", path, number)},
                   line);
    }
}

void read_settings_variables(Settings *settings, Findings *problems, const char *const *variables) {
    for (; *variables; variables++) {
        Span rest = span_of(*variables), name = before(rest, '=');
        // The loader reads these two.
        if (is_word(name, VARIABLE_PREFIX "ENABLE") || is_word(name, VARIABLE_PREFIX "DISABLE")) continue;
        if (skip_prefix(&rest, VARIABLE_PREFIX))
            assign(&(Reading){settings, problems, shown(problems->arena, name)}, rest);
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
            if (setting->pLayerName && setting->pSettingName && strcmp(setting->pLayerName, LAYER_NAME) == 0)
                ARRAY_PUSH(problems->arena, ours, setting);
    // Backwards, because the first of a name wins.
    while (ours.count) {
        const VkLayerSettingEXT *setting = ours.items[--ours.count];
        Text value = {.arena = problems->arena};
        for (uint32_t i = 0; setting->pValues && i < setting->valueCount; i++) {
            text_separate(&value, ",");
            append_chained_value(&value, setting->type, setting->pValues, i);
        }
        set(&(Reading){settings, problems, "VkLayerSettingsCreateInfoEXT"}, span_of(setting->pSettingName),
            span_of(text_string(&value)));
    }
}

uint32_t message_id_number(const char *id) {
    return XXH32(id, strlen(id), 8);
}

bool is_muted(const Settings *settings, const Finding *finding, const char *id) {
    if (!(settings->report_flags & 1U << finding->severity)) return true;
    for (Span item = {settings->message_id_filter, 0}; item.start && next_item(&item);) {
        long long number;
        if (is_word(item, id) || rule_is_named(finding->rule, item.start, item.length)) return true;
        if (read_number(item, &number) && (uint32_t)number == message_id_number(id)) return true;
    }
    return false;
}
