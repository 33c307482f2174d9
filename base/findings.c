#include "base/findings.h"

#include <strings.h>

bool findings_wants(const Findings *findings, const Rule *rule) {
    if (rule->kind != RULE_OPT_IN && rule->kind != RULE_PERFORMANCE) return true;
    for (const char *word = findings->policy.enabled; word && *word;) {
        size_t length = strcspn(word, ", ");
        if (length == strlen("all") && strncasecmp(word, "all", length) == 0) return true;
        if (length == strlen("performance") && strncasecmp(word, "performance", length) == 0 &&
            rule->kind == RULE_PERFORMANCE)
            return true;
        if (rule_is_named(rule, word, length)) return true;
        word += length + (word[length] != '\0');
    }
    return false;
}

static Severity severity_of(const Findings *findings, const Rule *rule) {
    switch (rule->kind) {
    case RULE_ERROR: return SEVERITY_ERROR;
    case RULE_STRICT: return findings->policy.strict ? SEVERITY_ERROR : SEVERITY_WARNING;
    case RULE_PERFORMANCE: return SEVERITY_PERFORMANCE;
    case RULE_INFO: return SEVERITY_INFO;
    default: return SEVERITY_WARNING;
    }
}

bool findings_would_drop(const Findings *findings, const Rule *rule) {
    // Errors have their own allowance, so that warnings cannot hide them.
    bool is_error = severity_of(findings, rule) == SEVERITY_ERROR;
    uint32_t held = is_error ? findings->error_count : findings->list.count - findings->error_count;
    return held >= FINDINGS_LIMIT || !findings_wants(findings, rule);
}

Finding *findings_vadd(Findings *findings, const Rule *rule, const char *format, va_list arguments) {
    Finding finding = {
        .rule = rule,
        .vuid = rule->vuid_count == 1 ? rule->vuids[0] : NULL,
        .severity = severity_of(findings, rule),
        .is_strict = rule->kind == RULE_STRICT,
        .word_offset = ABSENT,
        .message = "",
    };
    if (findings_would_drop(findings, rule)) {
        findings->dropped_count += findings_wants(findings, rule);
        findings->discarded = finding;
        return &findings->discarded;
    }
    Text message = {.arena = findings->arena};
    text_vprintf(&message, format, arguments);
    finding.message = text_string(&message);
    Finding *kept = ARENA_COPY(findings->arena, &finding, 1);
    ARRAY_PUSH(findings->arena, findings->list, kept);
    findings->error_count += finding.severity == SEVERITY_ERROR;
    return kept;
}

Finding *findings_add(Findings *findings, const Rule *rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = findings_vadd(findings, rule, format, arguments);
    va_end(arguments);
    return finding;
}

void findings_make_strict(Findings *findings, Finding *latest) {
    if (latest == &findings->discarded || latest->is_strict || latest->rule->kind != RULE_ERROR) return;
    latest->is_strict = true;
    if (findings->policy.strict) return;
    latest->severity = SEVERITY_WARNING;
    findings->error_count--;
    if (findings->list.count - findings->error_count <= FINDINGS_LIMIT) return;
    findings->list.count--;
    findings->dropped_count++;
}

Finding *finding_cite(Finding *finding, uint32_t number) {
    finding->vuid = number ? rule_vuid_numbered(finding->rule, number) : NULL;
    return finding;
}

Finding *finding_cite_for(Finding *finding, const char *subject) {
    finding->vuid = rule_vuid_for(finding->rule, subject);
    return finding;
}

const char *finding_id(const Finding *finding, const char *umbrella) {
    if (finding->vuid) return finding->vuid;
    bool breaks_specification = finding->rule->kind == RULE_ERROR || finding->rule->kind == RULE_STRICT;
    return umbrella && breaks_specification ? umbrella : finding->rule->own_id;
}

void findings_sort(Findings *findings) {
    Finding **items = findings->list.items;
    for (uint32_t sorted = 1; sorted < findings->list.count; sorted++) {
        Finding *moving = items[sorted];
        uint32_t at = sorted;
        for (; at > 0 && items[at - 1]->word_offset > moving->word_offset; at--) items[at] = items[at - 1];
        items[at] = moving;
    }
}

Finding finding_copy(Arena *arena, const Finding *finding) {
    Finding copy = *finding;
    const char **strings[] = {&copy.message,     &copy.source.file, &copy.source.text,
                              &copy.instruction, &copy.detail,      &copy.help};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        if (*strings[i]) *strings[i] = arena_string(arena, *strings[i]);
    return copy;
}
