#include "cli/output.h"

#include "base/letter_case.h"
#include "base/render.h"
#include "cli/catalog.h"
#include "cli/command.h"
#include "structure_rules.h"

typedef struct Subject {
    Output *output;
    const char *path;
    Findings findings;
    const char *trouble;
} Subject;

void set_format(Arena *arena, const Option *option, const char *value) {
    (void)arena;
    static const char *const names[] = {
        [FORMAT_TEXT] = "text", [FORMAT_SHORT] = "short", [FORMAT_JSON] = "json", [FORMAT_SARIF] = "sarif"};
    for (size_t format = 0; format < COUNT_OF(names); format++) {
        if (compare_ignoring_case(value, names[format]) != 0) continue;
        *(Format *)option->target = (Format)format;
        return;
    }
    give_up("--%s takes `text`, `short`, `json` or `sarif`, not `%s`", option->name, value);
}

void add_ignore_option(CommandLine *line, Output *output) {
    Option option = {"ignore", "IDS", append_ignored_rules, &output->ignored,
                     "leave out these rules or VUIDs"};
    add_options(line, &option, 1);
}

void add_output_options(CommandLine *line, Output *output) {
    const Option options[] = {
        {"format", "FORMAT", set_format, &output->format, "text (the default), short, json or sarif"},
        {"werror", NULL, set_flag, &output->fails_on_warnings, "exit with 1 on a warning too"},
        {"baseline", "FILE", set_string, &output->baseline.read_path, "leave out the findings in this file"},
        {"write-baseline", "FILE", set_string, &output->baseline.write_path,
         "accept today's findings, and write them to this file"},
    };
    add_options(line, options, COUNT_OF(options));
    add_ignore_option(line, output);
}

void apply_ignored(FindingPolicy *policy, const Output *output) {
    policy->ignores = output->ignored ? list_names_finding : NULL;
    policy->filter = output->ignored;
}

static void render_text(Text *out, const Subject *subject) {
    const Findings *findings = &subject->findings;
    if (!findings->list.count && !findings->dropped_count) return;
    bool is_short = subject->output->format == FORMAT_SHORT;
    const char *place =
        strcmp(subject->path, "-") == 0 ? "standard input" : printable(out->arena, subject->path);
    RenderContext context = {.place = place, .colour = subject->output->colour};
    ARRAY_EACH (const Finding *const, finding, findings->list) {
        (is_short ? render_finding_short : render_finding)(out, *finding, &context);
        if (!is_short) text_append(out, "\n");
    }
    if (findings->dropped_count)
        text_printf(out, "%s: %u further finding%s not shown\n%s", place, findings->dropped_count,
                    plural(findings->dropped_count), is_short ? "" : "\n");
}

static void render_json(Text *out, const Subject *subject) {
    const Findings *findings = &subject->findings;
    text_append(out, "{\"path\": ");
    text_append_json_string(out, subject->path);
    text_append(out, findings->error_count || subject->trouble ? ", \"valid\": false" : ", \"valid\": true");
    text_append(out, ", \"diagnostics\": [");
    for (uint32_t i = 0; i < findings->list.count; i++) {
        text_append(out, i ? ", {" : "{");
        render_finding_json(out, findings->list.items[i]);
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
    if (subject->findings.dropped_count)
        sarif_note_omission(&output->sarif, subject->path, subject->findings.dropped_count);
    ARRAY_EACH (const Finding *const, finding, subject->findings.list) {
        Finding shown = **finding;
        if (output->subject_is_program) shown.word_offset = ABSENT;
        sarif_result(out, &output->sarif, subject->path, &shown);
    }
}

static void emit(const Output *output, const Text *text) {
    if (text->length) fwrite(text->bytes, 1, text->length, output->stream);
}

static const Finding *with_note(Arena *scratch, const Finding *finding, const char *note) {
    Finding *noted = ARENA_COPY(scratch, finding, 1);
    noted->detail = arena_printf(scratch, "%s%s\n", finding->detail ? finding->detail : "", note);
    return noted;
}

const Finding *output_unless_known(Output *output, Arena *scratch, const char *shader, const Finding *finding,
                                   bool stops_checks) {
    if (!baseline_is_used(&output->baseline)) return finding;
    // Its entry would stand for findings that nobody has seen.
    const Rule *gap = &rule_ignored_error_stops_checks;
    if (stops_checks && !list_names_finding(output->ignored, &(Finding){.rule = gap, .id = gap->own_id}))
        return with_note(
            scratch, finding,
            arena_printf(scratch,
                         "it keeps later checks from running, so a baseline takes it only with --ignore %s",
                         gap->name));
    switch (baseline_judge(&output->baseline, scratch, shader, finding)) {
    case FINDING_IS_KNOWN: return NULL;
    case FINDING_IS_SURPLUS:
        return with_note(scratch, finding,
                         "the baseline holds fewer like this, so it or an earlier one is new");
    default: return finding;
    }
}

static void apply_baseline(Subject *subject, Arena *scratch) {
    Output *output = subject->output;
    Findings all = subject->findings;
    subject->findings = (Findings){.arena = scratch, .limit = all.limit, .dropped_count = all.dropped_count};
    baseline_note_shader(&output->baseline, scratch, subject->path);
    ARRAY_EACH (const Finding *const, finding, all.list) {
        bool stops_checks = all.is_cut_short && (*finding)->severity == SEVERITY_ERROR;
        const Finding *shown = output_unless_known(output, scratch, subject->path, *finding, stops_checks);
        if (shown) findings_append(&subject->findings, shown);
    }
    if (all.dropped_count && !subject->trouble) subject->trouble = TOO_MANY_FOR_A_BASELINE;
}

static void write_subject(void *context) {
    Subject *subject = context;
    Output *output = subject->output;
    Text text = {.arena = &output->scratch};
    const Finding *notice = findings_unchecked(&subject->findings);
    if (notice && !subject->trouble)
        subject->trouble =
            arena_printf(text.arena, "%s (--ignore %s accepts that)", notice->message, notice->rule->name);
    if (baseline_is_used(&output->baseline) && !output->subject_is_program)
        apply_baseline(subject, text.arena);

    switch (output->format) {
    case FORMAT_TEXT:
    case FORMAT_SHORT: render_text(&text, subject); break;
    case FORMAT_JSON: render_json(&text, subject); break;
    case FORMAT_SARIF: render_sarif(&text, subject); break;
    }
    if (!output->were_findings_shown) emit(output, &text);
    if (subject->trouble) complain("cannot check `%s`: %s", subject->path, subject->trouble);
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

static void open_baseline(void *baseline) {
    baseline_open(baseline);
}

void output_begin(Output *output) {
    if (!output->stream) output->stream = is_for_reading(output->format) ? stderr : stdout;
    output->colour = (output->stream == stdout && os_wants_colour(OS_STDOUT)) ||
                     (output->stream == stderr && os_wants_colour(OS_STDERR));
    output->sarif.arena.parent = output->baseline.arena.parent = &output->scratch;
    if (baseline_is_used(&output->baseline)) with_scratch(output, open_baseline, &output->baseline);
}

static void open_sarif(Output *output) {
    if (output->format == FORMAT_SARIF && !output->subject_count) fputs(sarif_opening, output->stream);
}

void output_partial_findings(Output *output, const char *path, const Findings *findings, const char *cause) {
    open_sarif(output);
    with_scratch(output, write_subject,
                 &(Subject){.output = output, .path = path, .findings = *findings, .trouble = cause});
}

void output_findings(Output *output, const char *path, const Findings *findings) {
    output_partial_findings(output, path, findings, NULL);
}

void output_trouble(Output *output, const char *path, const char *cause) {
    output_partial_findings(output, path, &(Findings){0}, cause);
}

void output_totals(const Output *output, const char *noun) {
    bool has_news = output->error_count || output->warning_count || output->trouble_count;
    if (output->format != FORMAT_TEXT || output->subject_count < 2) return;
    if (!has_news && !os_is_terminal(OS_STDERR)) return;
    fprintf(stderr, "%u %s: %u invalid, %u error%s, %u warning%s", output->subject_count, noun,
            output->invalid_count, output->error_count, plural(output->error_count), output->warning_count,
            plural(output->warning_count));
    if (output->trouble_count) fprintf(stderr, ", %u not checked", output->trouble_count);
    fputs("\n", stderr);
}

static void close_output(void *context) {
    Output *output = context;
    Text text = {.arena = &output->scratch};
    open_sarif(output);
    if (output->format == FORMAT_SARIF) sarif_closing(&text, &output->sarif);
    emit(output, &text);
    if (baseline_is_used(&output->baseline)) baseline_close(&output->baseline, !output->trouble_count);
}

int output_end(Output *output) {
    with_scratch(output, close_output, output);
    arena_free(&output->baseline.arena);
    arena_free(&output->sarif.arena);
    arena_free(&output->scratch);
    if (output->trouble_count) return EXIT_TROUBLE;
    if (output->invalid_count) return EXIT_FINDINGS;
    if (!output->fails_on_warnings || !output->warning_count) return EXIT_VALID;
    if (output->format == FORMAT_TEXT) complain("--werror makes a warning fail the check");
    return EXIT_FINDINGS;
}
