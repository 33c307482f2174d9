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
    // Set by the list: the VUID; without one, the list's general VUID for an error, else TENON-<name>.
    const char *id;
    Severity severity;       // set by the list
    bool is_strict;          // it breaks the specification in a way that spirv-val lets pass
    uint32_t word_offset;    // in the module concerned; ABSENT if there is none
    uint32_t stages;         // VkShaderStageFlags of the stages concerned, so that their objects can be named
    uint64_t code_hash;      // tells the module concerned from others, where one list has several; may be 0
    const char *message;     // one line, in lower case, with no full stop
    const char *subject;     // the name of the variable or function concerned; may be NULL
    const char *linked_with; // the file of the other stage or of the layout, for `tenon link`; may be NULL
    SourceLine source;
    const char *instruction; // disassembled; may be NULL
    const char *detail;      // further lines, such as a table, each ending in a newline; may be NULL
    const char *help;        // one line; may be NULL
} Finding;

typedef struct FindingPolicy {
    bool strict;
    // Opt-in rules to run, separated by commas: names, ids, "performance" or "all". May be NULL.
    const char *enabled;
    // Whether the user leaves this finding out, judged by its rule, id and severity. May be NULL.
    bool (*ignores)(const void *filter, const Finding *finding);
    const void *filter;
} FindingPolicy;

// Start one as `Findings findings = {.arena = arena, .policy = policy};`. Only the functions below change it.
typedef struct Findings {
    Arena *arena;
    FindingPolicy policy;
    const char *general_vuid; // the calling command's, for errors with none of their own; may be NULL
    uint32_t limit;           // in place of FINDINGS_LIMIT, unless it is 0
    ARRAY(const Finding *) list;
    uint32_t error_count;    // in the list
    uint32_t dropped_count;  // for want of room; what is ignored takes none
    const Rule *rejected_by; // of the first error that spirv-val would give too, even if it is ignored
    bool is_cut_short;       // the module was not read to its end, or too damaged for the checks of pipelines
} Findings;

// False for an opt-in rule that is off, so that a costly analysis can be skipped.
bool findings_wants(const Findings *findings, const Rule *rule);
// Whether a finding of this rule would be dropped: it is off, or the list is full.
bool findings_would_drop(const Findings *findings, const Rule *rule);
// What the list would make of a draft: the same, with its id and severity.
Finding findings_classify(const Findings *findings, const Finding *draft);
bool findings_ignores(const Findings *findings, const Finding *finding);
// For FindingPolicy.ignores: whether a list, with commas or spaces between, holds the rule's name or the id.
bool list_names_finding(const void *list, const Finding *finding);
// The first that keeps the subject from counting as checked, or NULL.
const Finding *findings_unchecked(const Findings *findings);

// `draft` has all but the id, the severity and the message; a word offset of 0 stands for none, and a message
// in it opens the formatted one. Returns what the list keeps, or NULL.
const Finding *findings_add(Findings *findings, const Finding *draft, const char *format, ...)
    PRINTF_LIKE(3) COLD;
const Finding *findings_vadd(Findings *findings, const Finding *draft, const char *format, va_list arguments);

// These borrow findings of another list, subject to this list's filter and limits.
void findings_append(Findings *findings, const Finding *finding);
void findings_append_all(Findings *findings, const Findings *other);
// For findings that there was no room for before they reached this list.
void findings_count_dropped(Findings *findings, uint32_t count);
// Asks of each finding from position `first` on.
void findings_remove_if(Findings *findings, uint32_t first,
                        bool (*is_unwanted)(const void *context, const Finding *finding),
                        const void *context);

// A stable sort by word offset.
void findings_sort(Findings *findings);
// Deep copies, for findings that are kept.
Finding finding_copy(Arena *arena, const Finding *finding);
Findings findings_copy(Arena *arena, const Findings *findings);
