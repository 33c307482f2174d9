// What a check found. All strings are printable already, and live in the list's arena.
#pragma once

#include "base/rule.h"
#include "base/text.h"

// A list takes this many errors and as many lesser findings; further ones are only counted.
enum { FINDINGS_LIMIT = 1000 };

typedef enum Severity { SEVERITY_INFO, SEVERITY_PERFORMANCE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// A place in the user's source. `file` is NULL without debug information, `text` without the source.
typedef struct SourceLine {
    const char *file;
    const char *text;
    uint32_t line;
} SourceLine;

typedef struct Finding {
    const Rule *rule;
    const char *vuid; // NULL if none applies
    Severity severity;
    bool is_strict;       // it breaks the specification in a way that spirv-val lets pass
    uint32_t word_offset; // in the module concerned; ABSENT if there is none
    uint32_t stages;      // VkShaderStageFlags of the stages concerned, so that their objects can be named
    const char *message;  // one line, in lower case, with no full stop
    SourceLine source;
    const char *instruction; // disassembled; may be NULL
    const char *detail;      // further lines, such as a table, each ending in a newline; may be NULL
    const char *help;        // one line; may be NULL
} Finding;

typedef struct FindingPolicy {
    bool strict;
    // Opt-in rules to run, separated by commas: names, ids, "performance" or "all". May be NULL.
    const char *enabled;
} FindingPolicy;

// Start one as `Findings findings = {.arena = arena, .policy = policy};`.
typedef struct Findings {
    Arena *arena;
    FindingPolicy policy;
    ARRAY(Finding *) list;
    uint32_t error_count;
    uint32_t dropped_count;
    Finding discarded;
} Findings;

// False for an opt-in rule that is off, so that a costly analysis can be skipped.
bool findings_wants(const Findings *findings, const Rule *rule);
// Whether a finding of this rule would be dropped: it is off, or the list is full.
bool findings_would_drop(const Findings *findings, const Rule *rule);

// Never NULL, even if the finding is dropped. A rule with exactly one VUID cites it; with several, pick
// one by finding_cite or finding_cite_for.
Finding *findings_add(Findings *findings, const Rule *rule, const char *format, ...) PRINTF_LIKE(3) COLD;
Finding *findings_vadd(Findings *findings, const Rule *rule, const char *format, va_list arguments);

// Treats the finding that was added last as if its rule were of kind strict.
void findings_make_strict(Findings *findings, Finding *latest);

// Cites the rule's VUID with this number (write 4210, not 04210); 0 cites none.
Finding *finding_cite(Finding *finding, uint32_t number);
// Cites the rule's VUID-<subject>-..., or none.
Finding *finding_cite_for(Finding *finding, const char *subject);

// The VUID. Without one, an error takes `umbrella` if that is not NULL, and the rest take TENON-<name>.
const char *finding_id(const Finding *finding, const char *umbrella);

// A stable sort by word offset.
void findings_sort(Findings *findings);
// A deep copy, for findings that are kept.
Finding finding_copy(Arena *arena, const Finding *finding);
