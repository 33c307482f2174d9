#include "cli/sarif.h"

#include "cli/catalog.h"
#include "cli/paths.h"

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

// Debug information may come from Windows, whatever this system is.
static void append_uri(Text *out, const char *path) {
    if (is_absolute_path(path)) {
        bool has_drive = path[1] == ':', has_server = path[0] == '\\' && path[1] == '\\';
        text_append(out, has_server ? "file:" : "file://");
        if (has_drive) text_printf(out, "/%c:", *path);
        if (has_drive) path += strlen("C:");
    }
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        text_printf(out, isalnum(*byte) || strchr("/\\-._~", *byte) ? "%c" : "%%%02X",
                    *byte == '\\' ? '/' : *byte);
}

// Leaves the objects of the region and of the physical location open.
static void open_location(Text *out, const char *path, uint32_t line) {
    text_append(out, "{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"");
    append_uri(out, path);
    text_printf(out, "\"}, \"region\": {\"startLine\": %u", line);
}

// GitHub refuses a location with no line, even in a binary file.
static void append_module_location(Text *out, const char *path, uint32_t word_offset) {
    open_location(out, path, 1);
    if (word_offset != ABSENT)
        text_printf(out, ", \"byteOffset\": %zu, \"byteLength\": 4", (size_t)word_offset * 4);
    text_append(out, "}}}");
}

// The user's source comes first where the module names it, since that is what a code review shows.
static void append_locations(Text *out, const char *path, const Finding *finding) {
    text_append(out, "\"locations\": [");
    if (finding->source.file && *finding->source.file && finding->source.line) {
        open_location(out, finding->source.file, finding->source.line);
        text_append(out, "}}}], \"relatedLocations\": [");
    }
    append_module_location(out, path, finding->word_offset);
    text_append(out, "]");
}

static uint32_t rule_index(SarifLog *log, const Finding *finding) {
    const char *id = finding->id;
    uint32_t *position = word_map_at(&log->arena, &log->rule_positions, XXH3_64bits(id, strlen(id)) | 1);
    if (*position) return *position - 1;
    *position = ++log->rule_count;
    const Rule *rule = finding->rule;
    bool is_general = is_general_vuid(id, strlen(id));
    const char *explanation =
        is_general ? "The code must follow the SPIR-V specification." : rule->explanation;
    const char *advice =
        arena_printf(&log->arena, "Run `tenon explain %s` for the full text.", is_general ? id : rule->name);
    Text *out = &log->rules;
    out->arena = &log->arena;
    text_separate(out, ",");
    text_printf(out, "\n{\"id\": \"%s\", ", id);
    append_message(out, "shortDescription", explanation);
    text_append(out, ", ");
    append_message(out, "fullDescription", explanation);
    text_append(out, ", ");
    append_message(out, "help", rule->fix && !is_general ? rule->fix : advice);
    text_append(out, "}");
    return log->rule_count - 1;
}

static const char *full_message(Arena *arena, const Finding *finding) {
    Text text = {.arena = arena};
    text_append(&text, finding->message);
    if (finding->linked_with) text_printf(&text, "\nlinked with %s", finding->linked_with);
    if (finding->instruction) text_printf(&text, "\n%s", finding->instruction);
    if (finding->detail) text_printf(&text, "\n%s", finding->detail);
    if (finding->help) text_printf(&text, "\nhelp: %s", finding->help);
    return text_string(&text);
}

void sarif_result(Text *out, SarifLog *log, const char *path, const Finding *finding) {
    static const char *const levels[] = {"note", "note", "warning", "error"};
    if (log->rule_count) text_append(out, ",");
    text_printf(out, "\n{\"ruleId\": \"%s\", \"ruleIndex\": %u, \"level\": \"%s\", ", finding->id,
                rule_index(log, finding), levels[finding->severity]);
    append_message(out, "message", full_message(out->arena, finding));
    text_append(out, ", ");
    append_locations(out, path, finding);
    text_printf(out, ", \"properties\": {\"rule\": \"%s\"}}", finding->rule->name);
}

static void add_notification(SarifLog *log, const char *level, const char *path, const char *message) {
    Text *out = &log->notifications;
    out->arena = &log->arena;
    text_separate(out, ",");
    text_printf(out, "\n{\"level\": \"%s\", ", level);
    append_message(out, "message", message);
    text_append(out, ", \"locations\": [");
    append_module_location(out, path, ABSENT);
    text_append(out, "]}");
}

void sarif_note_failure(SarifLog *log, const char *path, const char *cause) {
    log->has_failure = true;
    add_notification(log, "error", path, cause);
}

void sarif_note_omission(SarifLog *log, const char *path, uint32_t count) {
    add_notification(log, "warning", path,
                     arena_printf(&log->arena, "%u further finding%s not shown", count, plural(count)));
}

void sarif_closing(Text *out, const SarifLog *log) {
    text_printf(out,
                "],\n\"tool\": {\"driver\": {\"name\": \"Tenon\", \"version\": \"" TENON_VERSION
                "\", \"rules\": [%s]}},\n\"invocations\": [{\"executionSuccessful\": %s, "
                "\"toolExecutionNotifications\": [%s]}]}]}\n",
                text_string(&log->rules), log->has_failure ? "false" : "true",
                text_string(&log->notifications));
}
