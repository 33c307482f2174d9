#include "base/rule.h"

#include "base/letter_case.h"

#include <stdlib.h>
#include <string.h>

const char *rule_vuid_for(const Rule *rule, const char *subject) {
    size_t length = strlen(subject);
    EACH (const char *const, vuid, rule->vuids, rule->vuid_count) {
        const char *its_subject = *vuid + strlen("VUID-");
        if (strncmp(its_subject, subject, length) == 0 && its_subject[length] == '-') return *vuid;
    }
    return NULL;
}

const char *rule_vuid_numbered(const Rule *rule, uint32_t number) {
    if (!number) return rule->vuid_count == 1 ? rule->vuids[0] : NULL;
    EACH (const char *const, vuid, rule->vuids, rule->vuid_count)
        if (strtoul(strrchr(*vuid, '-') + 1, NULL, 10) == number) return *vuid;
    return NULL;
}

static bool is_word(const char *name, const char *word, size_t length) {
    return compare_start_ignoring_case(name, word, length) == 0 && !name[length];
}

bool rule_is_named(const Rule *rule, const char *word, size_t length) {
    return is_word(rule->name, word, length) || is_word(rule->own_id, word, length);
}
