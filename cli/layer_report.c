#include "cli/layer_report.h"

#include "base/json/json.h"
#include "base/render.h"
#include "cli/catalog.h"

#include <stdlib.h>
#include <xxhash.h>

// Further distinct findings are only counted.
enum { KEPT_FINDING_LIMIT = 20000 };
enum { UNHEARD, HEARD_AS_NEW, HEARD_AS_KNOWN };

static uint64_t key_of(const char *text, uint64_t seed) {
    return XXH3_64bits_withSeed(text, strlen(text), seed) | 1;
}

// NULL if there is none.
static const char *member(const Json *event, const char *key) {
    return json_string_or(json_member(event, key), NULL);
}

static bool is_id(const char *id) {
    return id && *id && !id[strspn(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-")];
}

// False if it is no finding of this version of the layer. The strings stay in the event.
static bool read_finding(const Json *event, Finding *finding) {
    const char *rule = member(event, "rule"), *severity = member(event, "severity");
    *finding = (Finding){
        .rule = rule ? find_rule(rule, strlen(rule)) : NULL,
        .id = member(event, "id"),
        .severity = SEVERITY_ERROR,
        .word_offset = (uint32_t)json_unsigned_or(json_member(event, "word_offset"), ABSENT),
        .message = member(event, "message"),
        .subject = member(event, "subject"),
        .source = {.file = member(event, "file"),
                   .text = member(event, "source"),
                   .line = (uint32_t)json_unsigned_or(json_member(event, "line"), 0)},
        .instruction = member(event, "instruction"),
        .detail = member(event, "detail"),
        .help = member(event, "help"),
    };
    if (!finding->rule || !is_id(finding->id) || !finding->message || !severity || !member(event, "fault"))
        return false;
    while (finding->severity > SEVERITY_INFO && strcmp(severity, severity_name(finding->severity)) != 0)
        finding->severity--;
    return true;
}

static const Finding *keep_finding(LayerReport *report, Finding finding, const char *place) {
    if (place)
        finding.detail =
            arena_printf(&report->scratch, "in %s\n%s", place, finding.detail ? finding.detail : "");
    finding = finding_copy(report->arena, &finding);
    finding.id = arena_string(report->arena, finding.id);
    return ARENA_COPY(report->arena, &finding, 1);
}

static void print_finding(LayerReport *report, const Finding *finding, const char *place) {
    Text text = {.arena = &report->scratch};
    RenderContext context = {.place = place, .colour = os_wants_colour(OS_STDERR)};
    if (report->output->format == FORMAT_SHORT) {
        context.place = report->program;
        render_finding_short(&text, finding, &context);
    } else {
        render_finding(&text, finding, &context);
        text_append(&text, "\n");
    }
    fputs(text.bytes, stderr);
}

// The baseline judges each fault once, however often the application repeats it.
static bool is_new_fault(LayerReport *report, const Json *event, const Finding *finding) {
    uint32_t *novelty = word_map_at(report->arena, &report->novelties, key_of(member(event, "fault"), 0));
    if (*novelty != UNHEARD) return *novelty == HEARD_AS_NEW;
    const char *shader = finding->source.file ? finding->source.file : member(event, "shader");
    const Finding *shown = output_unless_known(report->output, &report->scratch, shader ? shader : "",
                                               finding, json_member(event, "stops_checks"));
    *novelty = shown ? HEARD_AS_NEW : HEARD_AS_KNOWN;
    if (shown && report->prints_findings) print_finding(report, shown, member(event, "place"));
    return shown;
}

static void join_series(LayerReport *report, const char *series, uint32_t tally) {
    // Threads may each have said the fault before either saw the other's.
    if ((*word_map_at(report->arena, &report->listed, key_of(series, tally)))++) return;
    uint32_t *chain = word_map_at(report->arena, &report->series_chains, key_of(series, 0));
    ARRAY_PUSH(report->arena, report->series_links, (SeriesLink){.tally = tally, .next = *chain});
    *chain = report->series_links.count;
}

static void add_finding(LayerReport *report, const Json *event, const Finding *finding) {
    if (!is_new_fault(report, event, finding)) return;
    const char *place = member(event, "place");
    uint64_t listing = key_of(member(event, "fault"), key_of(place ? place : "", 0));
    bool is_listed = (*word_map_at(report->arena, &report->listed, listing))++;
    uint32_t *position = word_map_at(report->arena, &report->tally_positions,
                                     key_of(finding->id, key_of(finding->rule->name, finding->severity)));
    if (!*position || (!is_listed && report->findings.list.count < KEPT_FINDING_LIMIT)) {
        const Finding *kept = keep_finding(report, *finding, place);
        findings_append(&report->findings, kept);
        if (!*position) {
            ARRAY_PUSH(report->arena, report->tallies, (Tally){.first = kept});
            *position = report->tallies.count;
        }
    } else if (!is_listed) {
        findings_count_dropped(&report->findings, 1);
    }
    report->tallies.items[*position - 1].count++;
    if (member(event, "series")) join_series(report, member(event, "series"), *position);
    if (baseline_is_used(&report->output->baseline) && strcmp(finding->rule->name, "findings-not-shown") == 0)
        report->trouble = TOO_MANY_FOR_A_BASELINE;
}

static void add_repeats(LayerReport *report, const char *series, uint64_t count) {
    for (uint32_t at = word_map_get(&report->series_chains, key_of(series, 0)); at;) {
        const SeriesLink *link = &report->series_links.items[at - 1];
        report->tallies.items[link->tally - 1].count += count;
        at = link->next;
    }
}

typedef struct Hearing {
    LayerReport *report;
    const char *message;
    size_t size;
} Hearing;

static void read_event(void *context) {
    const Hearing *hearing = context;
    LayerReport *report = hearing->report;
    const Json *event = json_parse(&report->scratch, hearing->message, hearing->size, NULL, NULL);
    const char *kind = json_string_or(json_member(event, "event"), "");
    Finding finding;
    if (strcmp(kind, "loaded") == 0)
        report->was_loaded = true;
    else if (strcmp(kind, "repeats") == 0 && member(event, "series"))
        add_repeats(report, member(event, "series"), json_unsigned_or(json_member(event, "count"), 0));
    else if (read_finding(event, &finding))
        add_finding(report, event, &finding);
    else
        report->trouble = "the layer's report is damaged, as by another version of the layer";
}

void hear_layer(void *report, const char *message, size_t size) {
    LayerReport *own = report;
    own->scratch.parent = own->output->scratch.parent = own->findings.arena = own->arena;
    own->findings.limit = UINT32_MAX;
    if (!arena_try(own->arena, read_event, &(Hearing){.report = own, .message = message, .size = size}))
        own->trouble = "memory ran out while its findings were gathered";
    arena_reset(&own->scratch);
}

static int compare_tallies(const void *left, const void *right) {
    const Tally *a = left, *b = right;
    if (a->first->severity != b->first->severity) return a->first->severity > b->first->severity ? -1 : 1;
    if (a->count != b->count) return a->count > b->count ? -1 : 1;
    int order = strcmp(a->first->id, b->first->id);
    return order ? order : strcmp(a->first->rule->name, b->first->rule->name);
}

void finish_layer_report(LayerReport *report) {
    arena_free(&report->scratch);
    if (report->tallies.count)
        qsort(report->tallies.items, report->tallies.count, sizeof(Tally), compare_tallies);
}
