#include "base/findings.h"

#include "base/letter_case.h"

enum { LONGEST_DETAIL = 8 << 10 };

bool findings_wants(const Findings *findings, const Rule *rule) {
    if (rule->kind != RULE_OPT_IN && rule->kind != RULE_PERFORMANCE) return true;
    for (const char *word = findings->policy.enabled; word && *word;) {
        size_t length = strcspn(word, ", ");
        if (length == strlen("all") && compare_start_ignoring_case(word, "all", length) == 0) return true;
        if (length == strlen("performance") &&
            compare_start_ignoring_case(word, "performance", length) == 0 && rule->kind == RULE_PERFORMANCE)
            return true;
        if (rule_is_named(rule, word, length)) return true;
        word += length + (word[length] != '\0');
    }
    return false;
}

static Severity severity_of(const Findings *findings, const Rule *rule, bool is_strict) {
    if (is_strict) return findings->policy.strict ? SEVERITY_ERROR : SEVERITY_WARNING;
    switch (rule->kind) {
    case RULE_ERROR:
    case RULE_PORTABILITY: return SEVERITY_ERROR;
    case RULE_PERFORMANCE: return SEVERITY_PERFORMANCE;
    case RULE_INFO:
    case RULE_UNCHECKED: return SEVERITY_INFO;
    default: return SEVERITY_WARNING;
    }
}

// Errors have their own allowance, so that warnings cannot hide them.
static bool has_room(const Findings *findings, Severity severity) {
    uint32_t errors = findings->error_count, limit = findings->limit ? findings->limit : FINDINGS_LIMIT;
    return (severity == SEVERITY_ERROR ? errors : findings->list.count - errors) < limit;
}

bool findings_would_drop(const Findings *findings, const Rule *rule) {
    return !has_room(findings, severity_of(findings, rule, rule->kind == RULE_STRICT)) ||
           !findings_wants(findings, rule);
}

Finding findings_classify(const Findings *findings, const Finding *draft) {
    Finding finding = *draft;
    RuleKind kind = draft->rule->kind;
    finding.is_strict = kind == RULE_STRICT || (kind == RULE_ERROR && draft->is_strict);
    finding.severity = severity_of(findings, draft->rule, finding.is_strict);
    bool takes_general_vuid = findings->general_vuid && (kind == RULE_ERROR || kind == RULE_STRICT);
    finding.id = draft->vuid          ? draft->vuid
                 : takes_general_vuid ? findings->general_vuid
                                      : draft->rule->own_id;
    if (!finding.word_offset) finding.word_offset = ABSENT;
    return finding;
}

bool findings_ignores(const Findings *findings, const Finding *finding) {
    return findings->policy.ignores && findings->policy.ignores(findings->policy.filter, finding);
}

bool list_names_finding(const void *list, const Finding *finding) {
    for (const char *word = list; word && *word;) {
        size_t length = strcspn(word, ", ");
        if (rule_is_named(finding->rule, word, length)) return true;
        if (compare_start_ignoring_case(word, finding->id, length) == 0 && !finding->id[length]) return true;
        word += length + (word[length] != '\0');
    }
    return false;
}

const Finding *findings_unchecked(const Findings *findings) {
    ARRAY_EACH (const Finding *const, finding, findings->list)
        if ((*finding)->rule->kind == RULE_UNCHECKED) return *finding;
    return NULL;
}

static bool admit(Findings *findings, const Finding *finding) {
    if (!findings->rejected_by && finding->rule->kind == RULE_ERROR && !finding->is_strict)
        findings->rejected_by = finding->rule;
    if (findings_ignores(findings, finding)) return false;
    if (has_room(findings, finding->severity)) return true;
    if (finding->rule->kind == RULE_UNCHECKED && !findings_unchecked(findings)) return true;
    findings->dropped_count++;
    return false;
}

static void push(Findings *findings, const Finding *finding) {
    ARRAY_PUSH(findings->arena, findings->list, finding);
    findings->error_count += finding->severity == SEVERITY_ERROR;
}

// A module can hold a name of 256 KB, which each of a thousand findings would repeat.
static void shorten_strings(Arena *arena, Finding *finding) {
    const char **lines[] = {&finding->message,     &finding->subject,     &finding->source.file,
                            &finding->source.text, &finding->instruction, &finding->help};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (*lines[i]) *lines[i] = shortened(arena, *lines[i], LONGEST_LINE);
    if (!finding->detail || strlen(finding->detail) <= LONGEST_LINE) return;
    Text detail = {.arena = arena};
    const char *line = finding->detail;
    while (*line && detail.length < LONGEST_DETAIL) {
        size_t length = strcspn(line, "\n");
        text_append_shortened(&detail, line, length, LONGEST_LINE);
        text_append(&detail, "\n");
        line += length + (line[length] != '\0');
    }
    if (*line) text_append(&detail, "...\n");
    finding->detail = detail.bytes;
}

const Finding *findings_vadd(Findings *findings, const Finding *draft, const char *format,
                             va_list arguments) {
    Finding finding = findings_classify(findings, draft);
    if (!findings_wants(findings, draft->rule) || !admit(findings, &finding)) return NULL;
    Text message = {.arena = findings->arena};
    if (draft->message) text_append(&message, draft->message);
    text_vprintf(&message, format, arguments);
    finding.message = text_string(&message);
    shorten_strings(findings->arena, &finding);
    const Finding *kept = ARENA_COPY(findings->arena, &finding, 1);
    push(findings, kept);
    return kept;
}

const Finding *findings_add(Findings *findings, const Finding *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const Finding *finding = findings_vadd(findings, draft, format, arguments);
    va_end(arguments);
    return finding;
}

void findings_append(Findings *findings, const Finding *finding) {
    if (admit(findings, finding)) push(findings, finding);
}

void findings_append_all(Findings *findings, const Findings *other) {
    ARRAY_EACH (const Finding *const, finding, other->list) findings_append(findings, *finding);
    findings_count_dropped(findings, other->dropped_count);
    findings->is_cut_short |= other->is_cut_short;
}

void findings_count_dropped(Findings *findings, uint32_t count) {
    findings->dropped_count = saturate((uint64_t)findings->dropped_count + count);
}

void findings_remove_if(Findings *findings, uint32_t first,
                        bool (*is_unwanted)(const void *context, const Finding *finding),
                        const void *context) {
    uint32_t kept = first;
    for (uint32_t i = first; i < findings->list.count; i++) {
        const Finding *finding = findings->list.items[i];
        if (is_unwanted(context, finding))
            findings->error_count -= finding->severity == SEVERITY_ERROR;
        else
            findings->list.items[kept++] = finding;
    }
    findings->list.count = kept;
}

void findings_sort(Findings *findings) {
    const Finding **items = findings->list.items;
    for (uint32_t sorted = 1; sorted < findings->list.count; sorted++) {
        const Finding *moving = items[sorted];
        uint32_t at = sorted;
        for (; at > 0 && items[at - 1]->word_offset > moving->word_offset; at--) items[at] = items[at - 1];
        items[at] = moving;
    }
}

Finding finding_copy(Arena *arena, const Finding *finding) {
    Finding copy = *finding;
    const char **strings[] = {&copy.message,     &copy.subject, &copy.source.file, &copy.source.text,
                              &copy.instruction, &copy.detail,  &copy.help,        &copy.linked_with};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        if (*strings[i]) *strings[i] = arena_string(arena, *strings[i]);
    return copy;
}

Findings findings_copy(Arena *arena, const Findings *findings) {
    Findings copy = *findings;
    copy.arena = arena;
    copy.list.capacity = findings->list.count;
    copy.list.items = copy.list.capacity ? ARENA_RAW(arena, const Finding *, copy.list.capacity) : NULL;
    for (uint32_t i = 0; i < findings->list.count; i++) {
        Finding finding = finding_copy(arena, findings->list.items[i]);
        copy.list.items[i] = ARENA_COPY(arena, &finding, 1);
    }
    return copy;
}
