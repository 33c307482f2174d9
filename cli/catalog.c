#include "cli/catalog.h"

#include "base/letter_case.h"
#include "cli/command.h"

static const char separators[] = ", ";

// Steps over the item of `*length` characters. NULL behind the last item.
static const char *next_item(const char *item, size_t *length) {
    if (!item) return NULL;
    item += *length;
    item += strspn(item, separators);
    *length = strcspn(item, separators);
    return *length ? item : NULL;
}

static bool is_item(const char *word, const char *item, size_t length) {
    return compare_start_ignoring_case(word, item, length) == 0 && !word[length];
}

const Rule *find_rule(const char *word, size_t length) {
    EACH (const Rule, rule, &rule_catalog[0], rule_catalog_count)
        if (rule_is_named(rule, word, length)) return rule;
    return NULL;
}

// A rule about a command is listed under one of its family, whose members share the rest of the VUID.
static bool is_sibling(const char *checked, const char *vuid, size_t length) {
    static const char prefix[] = "VUID-vkCmd";
    if (strncmp(checked, prefix, strlen(prefix)) != 0) return false;
    const char *ending = strchr(checked + strlen(prefix), '-');
    return length > strlen(ending) && is_item(ending, vuid + length - strlen(ending), strlen(ending));
}

bool rule_checks_vuid(const Rule *rule, const char *vuid, size_t length) {
    EACH (const char *const, checked, rule->vuids, rule->vuid_count)
        if (is_item(*checked, vuid, length) || is_sibling(*checked, vuid, length)) return true;
    return false;
}

bool is_general_vuid(const char *vuid, size_t length) {
    static const char *const endings[] = {"-08736", "-08737", "-08460", "-06849"};
    EACH (const char *const, ending, endings, COUNT_OF(endings))
        if (length > strlen(*ending) && is_item(*ending, vuid + length - strlen(*ending), strlen(*ending)))
            return true;
    return false;
}

static void require_rule(const Option *option, const char *item, size_t length) {
    if (!find_rule(item, length))
        give_up("--%s: no rule is called `%.*s`; `tenon explain --list` names them all", option->name,
                (int)length, item);
}

void append_enabled_rules(Arena *arena, const Option *option, const char *value) {
    size_t length = 0;
    for (const char *item = value; (item = next_item(item, &length));)
        if (!is_item("all", item, length) && !is_item("performance", item, length))
            require_rule(option, item, length);
    append_to_list(arena, option, value);
}

void append_ignored_rules(Arena *arena, const Option *option, const char *value) {
    size_t length = 0;
    for (const char *item = value; (item = next_item(item, &length));)
        if (compare_start_ignoring_case(item, "VUID-", strlen("VUID-")) != 0)
            require_rule(option, item, length);
    append_to_list(arena, option, value);
}
