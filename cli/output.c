#include "cli/output.h"

#include "base/letter_case.h"
#include "base/render.h"
#include "cli/catalog.h"
#include "cli/command.h"

typedef struct Subject {
    Output *output;
    const char *path;
    Findings findings;
    const char *trouble;
} Subject;

void set_format(Arena *arena, const Option *option, const char *value) {
    (void)arena;
    static const char *const names[] = {"text", "json", "sarif"};
    for (size_t format = 0; format < COUNT_OF(names); format++) {
        if (compare_ignoring_case(value, names[format]) != 0) continue;
        *(Format *)option->target = (Format)format;
        return;
    }
    give_up("--%s takes `text`, `json` or `sarif`, not `%s`", option->name, value);
}

void add_output_options(CommandLine *line, Output *output) {
    const Option options[] = {
        {"format", "FORMAT", set_format, &output->format, "text (the default), json or sarif"},
        {"ignore", "IDS", append_ignored_rules, &output->ignored, "leave out these rules or VUIDs"},
    };
    add_options(line, options, COUNT_OF(options));
}

static bool is_listed(const void *list, const Finding *finding) {
    return list_names_finding(list, finding->rule, finding->id);
}

void apply_ignored(FindingPolicy *policy, const Output *output) {
    policy->ignores = output->ignored ? is_listed : NULL;
    policy->filter = output->ignored;
}

static void render_text(Text *out, const Subject *subject) {
    const Findings *findings = &subject->findings;
    const char *place =
        strcmp(subject->path, "-") == 0 ? "standard input" : printable(out->arena, subject->path);
    RenderContext context = {subject->output->umbrella, place, subject->output->colour};
    ARRAY_EACH (const Finding *const, finding, findings->list) {
        render_finding(out, *finding, &context);
        text_append(out, "\n");
    }
    if (findings->dropped_count)
        text_printf(out, "%s: %u further finding%s not shown\n\n", place, findings->dropped_count,
                    plural(findings->dropped_count));
}

static void render_json(Text *out, const Subject *subject) {
    const Findings *findings = &subject->findings;
    text_append(out, "{\"path\": ");
    text_append_json_string(out, subject->path);
    text_printf(out, ", \"valid\": %s, \"diagnostics\": [",
                findings->error_count || subject->trouble ? "false" : "true");
    for (uint32_t i = 0; i < findings->list.count; i++) {
        text_append(out, i ? ", {" : "{");
        render_finding_json(out, findings->list.items[i], subject->output->umbrella);
        text_append(out, "}");
    }
    text_append(out, "]");
    if (findings->dropped_count) text_printf(out, ", \"omitted\": %u", findings->dropped_count);
    if (subject->trouble) {
        text_append(out, ", \"error\": ");
        text_append_json_string(out, subject->trouble);
    }
    text_append(out, "}\n");
}

static void render_sarif(Text *out, const Subject *subject) {
    Output *output = subject->output;
    if (subject->trouble) sarif_note_failure(&output->sarif, subject->path, subject->trouble);
    ARRAY_EACH (const Finding *const, finding, subject->findings.list) {
        Finding shown = **finding;
        if (output->subject_is_program) shown.word_offset = ABSENT;
        sarif_result(out, &output->sarif, subject->path, &shown, output->umbrella);
    }
}

static void emit(const Output *output, const Text *text) {
    if (text->length) fwrite(text->bytes, 1, text->length, output->stream);
}

static void write_subject(void *context) {
    Subject *subject = context;
    Output *output = subject->output;
    Text text = {.arena = &output->scratch};

    switch (output->format) {
    case FORMAT_TEXT: render_text(&text, subject); break;
    case FORMAT_JSON: render_json(&text, subject); break;
    case FORMAT_SARIF: render_sarif(&text, subject); break;
    }
    emit(output, &text);
    ARRAY_EACH (const Finding *const, finding, subject->findings.list)
        output->warning_count += (*finding)->severity == SEVERITY_WARNING;
    output->subject_count++;
    output->error_count += subject->findings.error_count;
    output->invalid_count += subject->findings.error_count != 0;
    output->trouble_count += subject->trouble != NULL;
}

// The caller may be any thread, so the output cannot lean on the command's arena_try.
static void with_scratch(Output *output, void (*work)(void *context), void *context) {
    if (!arena_try(&output->scratch, work, context)) give_up("out of memory");
    arena_reset(&output->scratch);
}

void output_begin(Output *output) {
    if (!output->stream) output->stream = output->format == FORMAT_TEXT ? stderr : stdout;
    output->colour = (output->stream == stdout && os_wants_colour(OS_STDOUT)) ||
                     (output->stream == stderr && os_wants_colour(OS_STDERR));
    output->sarif.arena.parent = &output->scratch;
    if (output->format == FORMAT_SARIF) fputs(sarif_opening, output->stream);
}

void output_findings(Output *output, const char *path, const Findings *findings) {
    with_scratch(output, write_subject, &(Subject){output, path, *findings});
}

void output_trouble(Output *output, const char *path, const char *cause) {
    complain("cannot check `%s`: %s", path, cause);
    with_scratch(output, write_subject, &(Subject){output, path, .trouble = cause});
}

static void close_sarif(void *context) {
    Output *output = context;
    Text text = {.arena = &output->scratch};
    sarif_closing(&text, &output->sarif);
    emit(output, &text);
}

int output_end(Output *output) {
    if (output->format == FORMAT_SARIF) with_scratch(output, close_sarif, output);
    arena_free(&output->sarif.arena);
    arena_free(&output->scratch);
    return output->trouble_count ? EXIT_TROUBLE : output->invalid_count ? EXIT_FINDINGS : EXIT_VALID;
}
