#include "cli/sarif.h"

#include <ctype.h>
#include <xxhash.h>

const char sarif_opening[] =
    "{\"$schema\": "
    "\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json\","
    " \"version\": \"2.1.0\", \"runs\": [{\"results\": [";

static void append_message(Text *out, const char *key, const char *message) {
    text_printf(out, "\"%s\": {\"text\": ", key);
    // SARIF reads {0} as a placeholder and [text](target) as a link, which a name must not become.
    Text escaped = {.arena = out->arena};
    for (const char *at = message; *at; at++) {
        if (at[0] == ']' && at[1] == '(') text_append(&escaped, "\\");
        if (*at == '{' || *at == '}') text_append_bytes(&escaped, at, 1);
        text_append_bytes(&escaped, at, 1);
    }
    text_append_json_string(out, text_string(&escaped));
    text_append(out, "}");
}

// Leaves the object of the physical location open, for a region.
static void open_location(Text *out, const char *path) {
    text_printf(out, "{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"%s",
                *path == '/' ? "file://" : "");
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        text_printf(out, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    text_append(out, "\"}");
}

static void append_module_location(Text *out, const char *path, uint32_t word_offset) {
    open_location(out, path);
    if (word_offset != ABSENT)
        text_printf(out, ", \"region\": {\"byteOffset\": %zu, \"byteLength\": 4}", (size_t)word_offset * 4);
    text_append(out, "}}");
}

// The user's source comes first where the module names it, since that is what a code review shows.
static void append_locations(Text *out, const char *path, const Finding *finding) {
    text_append(out, "\"locations\": [");
    if (finding->source.file && *finding->source.file && finding->source.line) {
        open_location(out, finding->source.file);
        text_printf(out, ", \"region\": {\"startLine\": %u}}}], \"relatedLocations\": [",
                    finding->source.line);
    }
    append_module_location(out, path, finding->word_offset);
    text_append(out, "]");
}

static uint32_t rule_index(SarifLog *log, const Finding *finding, const char *id) {
    uint32_t *position = word_map_at(&log->arena, &log->rule_positions, XXH3_64bits(id, strlen(id)) | 1);
    if (*position) return *position - 1;
    *position = ++log->rule_count;
    const Rule *rule = finding->rule;
    bool is_umbrella = !finding->vuid && id != rule->own_id;
    Text *out = &log->rules;
    out->arena = &log->arena;
    text_separate(out, ",");
    text_printf(out, "\n{\"id\": \"%s\", ", id);
    append_message(out, "shortDescription",
                   is_umbrella ? "The code must follow the SPIR-V specification." : rule->explanation);
    if (rule->fix && !is_umbrella) {
        text_append(out, ", ");
        append_message(out, "help", rule->fix);
    }
    text_append(out, "}");
    return log->rule_count - 1;
}

static const char *full_message(Arena *arena, const Finding *finding) {
    Text text = {.arena = arena};
    text_append(&text, finding->message);
    if (finding->instruction) text_printf(&text, "\n%s", finding->instruction);
    if (finding->detail) text_printf(&text, "\n%s", finding->detail);
    if (finding->help) text_printf(&text, "\nhelp: %s", finding->help);
    return text_string(&text);
}

void sarif_result(Text *out, SarifLog *log, const char *path, const Finding *finding, const char *umbrella) {
    static const char *const levels[] = {"note", "note", "warning", "error"};
    const char *id = finding_id(finding, umbrella);
    if (log->rule_count) text_append(out, ",");
    text_printf(out, "\n{\"ruleId\": \"%s\", \"ruleIndex\": %u, \"level\": \"%s\", ", id,
                rule_index(log, finding, id), levels[finding->severity]);
    append_message(out, "message", full_message(out->arena, finding));
    text_append(out, ", ");
    append_locations(out, path, finding);
    text_printf(out, ", \"properties\": {\"rule\": \"%s\"}}", finding->rule->name);
}

void sarif_note_failure(SarifLog *log, const char *path, const char *cause) {
    Text *out = &log->failures;
    out->arena = &log->arena;
    text_separate(out, ",");
    text_append(out, "\n{\"level\": \"error\", ");
    append_message(out, "message", cause);
    text_append(out, ", \"locations\": [");
    append_module_location(out, path, ABSENT);
    text_append(out, "]}");
}

void sarif_closing(Text *out, const SarifLog *log) {
    text_printf(out,
                "],\n\"tool\": {\"driver\": {\"name\": \"Tenon\", \"version\": \"" TENON_VERSION
                "\", \"rules\": [%s]}},\n\"invocations\": [{\"executionSuccessful\": %s, "
                "\"toolExecutionNotifications\": [%s]}]}]}\n",
                text_string(&log->rules), log->failures.length ? "false" : "true",
                text_string(&log->failures));
}
