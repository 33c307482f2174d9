#include "cli/layer_report.h"

#include "base/json/json.h"
#include "base/render.h"
#include "base/word_map.h"
#include "cli/catalog.h"

#include <stdlib.h>
#include <xxhash.h>

// Further distinct findings are only counted.
enum { KEPT_FINDING_LIMIT = 20000 };

typedef struct Reader {
    Arena *arena;
    Arena scratch; // for one line
    LayerReport report;
    WordMap seen, tally_positions; // by hash; positions count from 1
} Reader;

static uint64_t key_of(const char *text) {
    return XXH3_64bits(text, strlen(text)) | 1;
}

// "" if there is none.
static const char *member(const Json *event, const char *key) {
    return json_string_or(json_member(event, key), "");
}

static const char *kept_member(Arena *arena, const Json *event, const char *key) {
    return *member(event, key) ? arena_string(arena, member(event, key)) : NULL;
}

static Finding *keep_finding(Arena *arena, const Json *event, const Rule *rule, Severity severity) {
    const char *place = member(event, "place");
    Finding finding = {
        .rule = rule,
        .vuid = strcmp(member(event, "id"), rule->own_id) != 0 ? kept_member(arena, event, "id") : NULL,
        .id = kept_member(arena, event, "id"),
        .severity = severity,
        .word_offset = (uint32_t)json_unsigned_or(json_member(event, "word_offset"), ABSENT),
        .message = printable(arena, member(event, "message")),
        .source = {kept_member(arena, event, "file"), kept_member(arena, event, "source"),
                   (uint32_t)json_unsigned_or(json_member(event, "line"), 0)},
        .instruction = kept_member(arena, event, "instruction"),
        .detail = *place ? arena_printf(arena, "in %s\n%s", place, member(event, "detail")) : NULL,
        .help = kept_member(arena, event, "help"),
    };
    return ARENA_COPY(arena, &finding, 1);
}

static bool is_id(const char *id) {
    return *id && !id[strspn(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-")];
}

// False if it is no finding of this version of the layer.
static bool add_finding(Reader *reader, const Json *event) {
    LayerReport *report = &reader->report;
    const char *id = member(event, "id"), *rule_name = member(event, "rule");
    const Rule *rule = find_rule(rule_name, strlen(rule_name));
    Severity severity = SEVERITY_ERROR;
    while (severity > SEVERITY_INFO && strcmp(member(event, "severity"), severity_name(severity)) != 0)
        severity--;
    report->has_errors |= severity == SEVERITY_ERROR;
    if (!rule || !is_id(id)) return false;

    // Handles differ each time that the application repeats a fault.
    Text identity = {.arena = &reader->scratch};
    JSON_EACH (field, event)
        if (strcmp(field->key, "objects") != 0) text_append_json(&identity, field);
    uint64_t key = key_of(text_string(&identity));
    bool is_new = !word_map_get(&reader->seen, key);
    bool has_room = report->findings.list.count < KEPT_FINDING_LIMIT;
    uint32_t *position = word_map_at(reader->arena, &reader->tally_positions, key_of(id));
    if (is_new && (has_room || !*position)) {
        *word_map_at(reader->arena, &reader->seen, key) = 1;
        Finding *finding = keep_finding(reader->arena, event, rule, severity);
        findings_append(&report->findings, finding);
        if (!*position) {
            ARRAY_PUSH(reader->arena, report->tallies, (Tally){finding_id(finding, NULL), finding});
            *position = report->tallies.count;
        }
    } else if (is_new) {
        findings_count_dropped(&report->findings, 1);
    }
    report->tallies.items[*position - 1].count++;
    return true;
}

static int compare_tallies(const void *left, const void *right) {
    const Tally *a = left, *b = right;
    if (a->first->severity != b->first->severity) return a->first->severity > b->first->severity ? -1 : 1;
    if (a->count != b->count) return a->count > b->count ? -1 : 1;
    return strcmp(a->id, b->id);
}

LayerReport read_layer_report(Arena *arena, FILE *file) {
    Reader reader = {.arena = arena,
                     .scratch.parent = arena,
                     .report.findings = {.arena = arena, .limit = KEPT_FINDING_LIMIT + FINDINGS_LIMIT}};
    LayerReport *report = &reader.report;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        const Json *event = json_parse(&reader.scratch, line, strlen(line), NULL, NULL);
        if (strcmp(member(event, "event"), "loaded") == 0)
            report->was_loaded = true;
        else if (!event || !add_finding(&reader, event))
            report->damaged_line_count++;
        arena_reset(&reader.scratch);
    }
    free(line);
    arena_free(&reader.scratch);
    if (report->tallies.count)
        qsort(report->tallies.items, report->tallies.count, sizeof(Tally), compare_tallies);
    return *report;
}
