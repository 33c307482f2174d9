#include "layer/settings_reading.h"

#include "base/letter_case.h"
#include "notices_rules.h"

#include <errno.h>
#include <stdlib.h>
#include <xxhash.h>

#define LIST_SEPARATORS ",:;" BLANKS

typedef enum ValueKind {
    VALUE_TEXT,
    VALUE_PATH,
    VALUE_FILTER,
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
                                    {"warning", 1 << SEVERITY_WARNING},
                                    {"perf", 1 << SEVERITY_PERFORMANCE},
                                    {"performance", 1 << SEVERITY_PERFORMANCE},
                                    {"info", 1 << SEVERITY_INFO},
                                    {"debug", 0},
                                    {0}};
static const Choice actions[] = {{"VK_DBG_LAYER_ACTION_LOG_MSG", ACTION_LOG},
                                 {"VK_DBG_LAYER_ACTION_CALLBACK", 0},
                                 {"VK_DBG_LAYER_ACTION_BREAK", ACTION_BREAK},
                                 {"VK_DBG_LAYER_ACTION_DEBUG_OUTPUT", ACTION_DEBUG_OUTPUT},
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
    {MEMBER(log_filename), VALUE_PATH},
    {MEMBER(log_format), VALUE_CHOICE, log_formats},
    {MEMBER(debug_action), VALUE_FLAGS, actions},
    {MEMBER(report_flags), VALUE_FLAGS, severities},
    {MEMBER(message_id_filter), VALUE_FILTER},
    {MEMBER(enable_message_limit), VALUE_BOOL, truths},
    {MEMBER(duplicate_message_limit), VALUE_NUMBER},
    {MEMBER(check_draws), VALUE_BOOL, truths},
    {MEMBER(fail_on_error), VALUE_BOOL, truths},
    {"strict", offsetof(Settings, policy.strict), VALUE_BOOL, truths},
    {"enable_rules", offsetof(Settings, policy.enabled), VALUE_RULES},
    {MEMBER(profile), VALUE_PATH},
    {MEMBER(profile_name), VALUE_TEXT},
    {MEMBER(dump_dir), VALUE_PATH},
    {MEMBER(report_file), VALUE_PATH},
    {MEMBER(cross_check), VALUE_BOOL, truths},
    {MEMBER(cross_check_library), VALUE_PATH},
};

Settings default_settings(void) {
    return (Settings){.report_flags = ~0U,
                      .debug_action = ACTION_LOG_WITHOUT_CALLBACK,
                      .duplicate_message_limit = 10,
                      .enable_message_limit = true,
                      .check_draws = true};
}

Span span_of(const char *string) {
    return (Span){string, strlen(string)};
}

Span span_trimmed(Span span) {
    while (span.length && strchr(BLANKS, span.start[0])) span.start++, span.length--;
    while (span.length && strchr(BLANKS, span.start[span.length - 1])) span.length--;
    return span;
}

bool span_is(Span span, const char *word) {
    return strlen(word) == span.length && compare_start_ignoring_case(span.start, word, span.length) == 0;
}

const char *span_printable(Arena *arena, Span span) {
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
        if (span_is(word, choices->word)) return choices;
    return NULL;
}

static bool is_rule(Span word) {
    EACH (const Rule, rule, rule_catalog, rule_catalog_count)
        if (rule_is_named(rule, word.start, word.length)) return true;
    return false;
}

// Signed, as callbacks get it, or unsigned.
static bool read_message_number(Span span, uint32_t *number) {
    long long wide;
    if (!read_number(span, &wide) || wide < INT32_MIN || wide > UINT32_MAX) return false;
    *number = (uint32_t)wide;
    return true;
}

// Filters are carried over from the Khronos layer, so its kinds of id pass too.
static bool is_filter_item(Span word) {
    static const char *const prefixes[] = {"VUID-",    "UNASSIGNED-", "BestPractices-", "SYNC-",
                                           "WARNING-", "INFO-",       "Undefined-"};
    EACH (const char *const, prefix, prefixes, COUNT_OF(prefixes))
        if (word.length > strlen(*prefix) &&
            span_is((Span){.start = word.start, .length = strlen(*prefix)}, *prefix))
            return true;
    uint32_t number;
    return is_rule(word) || read_message_number(word, &number);
}

static const char *help_for(Arena *arena, const Key *key) {
    Text words = {.arena = arena};
    for (const Choice *choice = key->choices; choice && choice->word; choice++) {
        text_separate(&words, ", ");
        text_append(&words, choice->word);
    }
    switch (key->kind) {
    case VALUE_PATH:
        return "write the path out: of what a shell expands, Tenon knows only `~/` with HOME set";
    case VALUE_FILTER:
        return "it takes VUIDs, message numbers, and the rules that `tenon explain --list` names";
    case VALUE_RULES: return "it takes the names of rules, `performance` or `all`";
    case VALUE_NUMBER: return "it takes a whole number from 0 to 4294967295";
    default: return arena_printf(arena, "its values are %s", text_string(&words));
    }
}

static void report_bad_value(const Reading *reading, const Key *key, Span value) {
    Arena *arena = reading->problems->arena;
    findings_add(
        reading->problems, &(Finding){.rule = &rule_setting_value_invalid, .help = help_for(arena, key)},
        "`%s` is not a value of the setting `%s`, %s ignored (%s)", span_printable(arena, value), key->name,
        key->kind == VALUE_FLAGS || key->kind == VALUE_FILTER ? "so the whole list is" : "and is",
        reading->source);
}

// Its good items count even if others are bad, since they only add messages.
static void set_enabled_rules(const Reading *reading, const Key *key, const char *list, const char **member) {
    Text rules = {.arena = reading->problems->arena};
    for (Span item = {.start = list}; next_item(&item);) {
        if (is_rule(item) || span_is(item, "all") || span_is(item, "performance")) {
            text_separate(&rules, ",");
            text_append_bytes(&rules, item.start, item.length);
        } else {
            report_bad_value(reading, key, item);
        }
    }
    if (rules.length) *member = rules.bytes;
}

// Such a list can silence messages, so it counts only if all of it is understood.
static void set_list(const Reading *reading, const Key *key, const char *list, void *member) {
    uint32_t flags = 0, count = 0;
    for (Span item = {.start = list}; next_item(&item); count++) {
        const Choice *choice = key->choices ? find_choice(key->choices, item) : NULL;
        if (key->choices ? !choice : !is_filter_item(item)) {
            report_bad_value(reading, key, item);
            return;
        }
        if (choice) flags |= choice->value;
    }
    if (count && key->choices) *(uint32_t *)member = flags;
    if (count && !key->choices) *(const char **)member = list;
}

static void set_path(const Reading *reading, const Key *key, const char *path, const char **member) {
    const char *home = reading->settings->home_folder;
    if (path[0] == '~' && home && (!path[1] || path[1] == '/' || path[1] == '\\'))
        *member = arena_printf(reading->problems->arena, "%s%s", home, path + 1);
    else if (strchr("~$\"'", path[0]) || strstr(path, "${") || (path[0] == '%' && strchr(path + 1, '%')))
        report_bad_value(reading, key, span_of(path));
    else
        *member = path;
}

static void set_value(const Reading *reading, const Key *key, const char *value) {
    void *member = (char *)reading->settings + key->offset;
    const Choice *choice = key->choices ? find_choice(key->choices, span_of(value)) : NULL;
    long long number;
    bool is_number = read_number(span_of(value), &number);
    if (key->kind == VALUE_TEXT)
        *(const char **)member = value;
    else if (key->kind == VALUE_PATH)
        set_path(reading, key, value, member);
    else if (key->kind == VALUE_RULES)
        set_enabled_rules(reading, key, value, member);
    else if (key->kind == VALUE_FLAGS || key->kind == VALUE_FILTER)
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
                 "there is no setting `%s` (%s)", span_printable(arena, name), reading->source);
}

static const Key *find_key(Span name) {
    EACH (const Key, key, keys, COUNT_OF(keys))
        if (span_is(name, key->name)) return key;
    return NULL;
}

bool is_path_setting(Span name) {
    const Key *key = find_key(name);
    return key && key->kind == VALUE_PATH;
}

void set_setting(const Reading *reading, Span name, Span value) {
    const Key *key = find_key(name);
    value = span_trimmed(value);
    if (value.length >= 2 && (*value.start == '"' || *value.start == '\'') &&
        value.start[value.length - 1] == *value.start)
        value = (Span){.start = value.start + 1, .length = value.length - 2};
    Text copy = {.arena = reading->problems->arena};
    text_append_bytes(&copy, value.start, value.length);
    if (!key)
        report_unknown_key(reading, name);
    else if (value.length)
        set_value(reading, key, copy.bytes);
}

uint32_t message_id_number(const char *id) {
    return XXH32(id, strlen(id), 8);
}

bool is_about_settings(const Rule *rule) {
    return rule == &rule_setting_unknown || rule == &rule_setting_value_invalid ||
           rule == &rule_settings_file_unreadable || rule == &rule_settings_file_passed_over ||
           rule == &rule_output_unwritable || rule == &rule_cross_check_unavailable ||
           rule == &rule_profile_unusable;
}

bool is_shown(const Settings *settings, const Finding *finding) {
    return settings->report_flags & 1U << finding->severity || is_about_settings(finding->rule);
}

bool is_muted(const void *settings, const Finding *finding) {
    const Settings *own = settings;
    // `tenon run` must hear of what was not checked, unless the user names it.
    if (!is_shown(own, finding) && finding->rule->kind != RULE_UNCHECKED) return true;
    for (Span item = {.start = own->message_id_filter}; item.start && next_item(&item);) {
        uint32_t number;
        if (span_is(item, finding->id) || rule_is_named(finding->rule, item.start, item.length)) return true;
        if (read_message_number(item, &number) && number == message_id_number(finding->id)) return true;
    }
    return list_names_finding(own->run.ignored, finding);
}
