// Runs one check on each profile, and reports each failure once with the profiles that share it.
#include "base/word_map.h"
#include "interface_match/profile/checks.h"

#include <xxhash.h>

// The profiles whose message ends in the same number, which is their limit.
typedef struct Verdict {
    const char *number;
    Text names;
    uint32_t name_count;
    const Device *latest;
} Verdict;

typedef struct Failure {
    const Finding *finding; // NULL if the device itself fails too
    ARRAY(Verdict) verdicts;
} Failure;

typedef struct Failures {
    Arena *arena;
    ARRAY(Failure) list;
    WordMap positions; // by cause_of; they count from 1
} Failures;

static size_t length_before_number(const char *message) {
    size_t length = strlen(message), before = length;
    while (before && strchr("0123456789", message[before - 1])) before--;
    return before > 4 && strncmp(message + before - 4, " is ", 4) == 0 ? before : length;
}

static uint64_t cause_of(const Finding *finding) {
    uint64_t seed = (uintptr_t)finding->rule ^ (uint64_t)finding->word_offset << 32;
    return XXH3_64bits_withSeed(finding->message, length_before_number(finding->message), seed) | 1;
}

static void add_failure(Failures *failures, const Finding *finding, const Device *profile) {
    Arena *arena = failures->arena;
    uint32_t *position = word_map_at(arena, &failures->positions, cause_of(finding));
    if (!*position) {
        ARRAY_PUSH(arena, failures->list, (Failure){.finding = finding});
        *position = failures->list.count;
    }
    Failure *failure = &failures->list.items[*position - 1];
    const char *number = finding->message + length_before_number(finding->message);
    uint32_t index = 0;
    while (index < failure->verdicts.count && strcmp(failure->verdicts.items[index].number, number) != 0)
        index++;
    if (index == failure->verdicts.count)
        ARRAY_PUSH(arena, failure->verdicts, (Verdict){.number = number, .names.arena = arena});
    Verdict *verdict = &failure->verdicts.items[index];
    if (verdict->latest == profile) return;
    verdict->latest = profile;
    verdict->name_count++;
    text_separate(&verdict->names, ", ");
    text_append(&verdict->names, profile->profile_name);
}

static void report_failure(Findings *findings, const Failure *failure) {
    Text ending = {.arena = findings->arena};
    ARRAY_EACH (const Verdict, verdict, failure->verdicts) {
        text_separate(&ending, " or ");
        text_printf(&ending, "%s (profile%s %s)", verdict->number, plural(verdict->name_count),
                    text_string(&verdict->names));
    }
    Finding draft = *failure->finding;
    const char *message = draft.message;
    draft.message = NULL;
    findings_add(findings, &draft, "%.*s%s", (int)length_before_number(message), message,
                 text_string(&ending));
}

static Findings check_on(const Match *match, const Device *device, DeviceCheck *check, const void *subject) {
    Findings findings = {.arena = match->findings->arena,
                         .policy = match->findings->policy,
                         .general_vuid = match->findings->general_vuid};
    Match own = *match;
    own.findings = &findings;
    own.device = device;
    own.passed = NULL;
    check(&own, subject);
    return findings;
}

void check_on_profiles(const Match *match, DeviceCheck *check, const void *subject) {
    if (!match->device->profile_count) return;
    Failures failures = {.arena = match->findings->arena};
    uint32_t dropped_count = 0;
    EACH (const Device, profile, match->device->profiles, match->device->profile_count) {
        Findings findings = check_on(match, profile, check, subject);
        dropped_count = MAX(dropped_count, findings.dropped_count);
        ARRAY_EACH (const Finding *const, finding, findings.list) add_failure(&failures, *finding, profile);
    }
    if (!failures.list.count) return;
    Findings own = check_on(match, match->device, check, subject);
    ARRAY_EACH (const Finding *const, finding, own.list) {
        uint32_t position = word_map_get(&failures.positions, cause_of(*finding));
        if (position) failures.list.items[position - 1].finding = NULL;
    }
    ARRAY_EACH (const Failure, failure, failures.list)
        if (failure->finding) report_failure(match->findings, failure);
    findings_count_dropped(match->findings, dropped_count - MIN(dropped_count, own.dropped_count));
}
