// `tenon run`: an application under the layer, and a summary of what the layer found.
#include "base/render.h"
#include "cli/command.h"
#include "cli/layer_report.h"
#include "cli/module.h"
#include "cli/output.h"

#include <errno.h>
#include <inttypes.h>

#define SETTING(KEY) "VK_TENON_VALIDATION_" #KEY

typedef struct Request {
    Output output;
    FindingPolicy policy;
    const char *output_path;
} Request;

static void prepend(Arena *arena, const char *variable, const char *item, const char *separator) {
    const char *others = os_environment(variable);
    os_set_environment(variable, others ? arena_printf(arena, "%s%s%s", item, separator, others) : item);
}

// The explicit manifest serves every loader, and leaves the application's other search paths alone.
static void enable_layer(Arena *arena) {
    const char *folder = os_program_directory(arena);
    // The loader ignores the second variable if the first is set.
    if (folder)
        prepend(arena, os_environment("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH",
                arena_printf(arena, "%s/../share/vulkan/explicit_layer.d", folder), ":");
    prepend(arena, "VK_INSTANCE_LAYERS", "VK_LAYER_TENON_validation", ":");
    os_set_environment(SETTING(DISABLE), NULL);
}

static void pass_settings(Arena *arena, const Request *request, const char *report_path) {
    os_set_environment(SETTING(REPORT_FILE), report_path);
    // A named log is written even if the application has a callback that swallows messages.
    if (!os_environment(SETTING(LOG_FILENAME))) os_set_environment(SETTING(LOG_FILENAME), "stderr");
    if (request->policy.strict) os_set_environment(SETTING(STRICT), "true");
    if (request->policy.enabled) prepend(arena, SETTING(ENABLE_RULES), request->policy.enabled, ",");
    if (request->output.ignored) prepend(arena, SETTING(MESSAGE_ID_FILTER), request->output.ignored, ",");
}

static void print_summary(Arena *arena, const LayerReport *report) {
    uint64_t counts[SEVERITY_ERROR + 1] = {0};
    Table table = {.arena = arena, .columns = 4};
    ARRAY_EACH (const Tally, tally, report->tallies) {
        counts[tally->first->severity] += tally->count;
        table_add_row(&table, arena_printf(arena, "%7" PRIu64, tally->count),
                      severity_name(tally->first->severity), tally->id,
                      tally->first->vuid ? tally->first->rule->name : "");
    }
    complain("%" PRIu64 " error%s, %" PRIu64 " warning%s", counts[SEVERITY_ERROR],
             plural(counts[SEVERITY_ERROR]), counts[SEVERITY_WARNING], plural(counts[SEVERITY_WARNING]));
    fputs(table_render(&table), stderr);
}

// NULL if the report tells the whole story.
static const char *doubt_about(const LayerReport *report) {
    if (!report->was_loaded)
        return "the layer never loaded, so nothing was checked. Either the program created no Vulkan "
               "instance, or "
               "the loader did not find the layer; VK_LOADER_DEBUG=layer shows its search";
    return report->damaged_line_count && !report->has_errors
               ? "the layer's report is damaged, as by a full disk or another version of the layer"
               : NULL;
}

static void write_results(Request *request, const char *program, const LayerReport *report,
                          const char *doubt) {
    Output *output = &request->output;
    output->subject_is_program = true;
    output_begin(output);
    if (doubt)
        output_trouble(output, program, doubt);
    else if (output->format != FORMAT_TEXT || request->output_path)
        output_findings(output, program, &report->findings);
    output_end(output);
    if (request->output_path && (ferror(output->stream) | fclose(output->stream)))
        give_up("cannot write `%s`: %s", request->output_path, strerror(errno));
}

static PathArray read_request(Arena *arena, Request *request, int argument_count, char **arguments) {
    CommandLine line = {
        .arena = arena,
        .usage =
            "run [OPTIONS] [--] COMMAND...\n\n"
            "Runs an application under the layer, and ends with a summary by id. The exit status is 1 if\n"
            "there were errors, otherwise the application's, and never 0 if the layer did not load.",
        .operands_end_options = true,
    };
    const Option options[] = {
        {"output", "FILE", set_string, &request->output_path, "write the findings to this file",
         .letter = 'o'},
    };
    add_options(&line, options, COUNT_OF(options));
    add_output_options(&line, &request->output);
    add_policy_options(&line, &request->policy);
    PathArray command = parse_command_line(&line, argument_count, arguments);
    if (!command.count) give_up("name the application to run, as in `tenon run -- vkcube`");
    return command;
}

int run_command(Arena *arena, int argument_count, char **arguments) {
    Request request = {0};
    PathArray command = read_request(arena, &request, argument_count, arguments);
    const char *program = command.items[0];
    // Opened first, so that a long run does not end in a path that cannot be written.
    if (request.output_path && !(request.output.stream = fopen(request.output_path, "we")))
        give_up("cannot write `%s`: %s", request.output_path, strerror(errno));
    const char *report_path = os_make_temporary_file(arena);
    FILE *report_file = report_path ? fopen(report_path, "re") : NULL;
    if (!report_file) give_up("cannot make a temporary file: %s", strerror(errno));
    enable_layer(arena);
    pass_settings(arena, &request, report_path);

    ProgramEnd end = {0};
    bool has_run = os_run_program((char *const *)command.items, &end);
    const char *doubt = has_run ? NULL : arena_printf(arena, "it cannot be run: %s", strerror(errno));
    remove(report_path);
    LayerReport report = read_layer_report(arena, report_file);
    fclose(report_file);
    if (!doubt) doubt = doubt_about(&report);

    if (end.signal) complain("`%s` was ended by signal %d (%s)", program, end.signal, strsignal(end.signal));
    write_results(&request, program, &report, doubt);
    if (report.was_loaded) print_summary(arena, &report);
    if (report.has_errors) return EXIT_FINDINGS;
    return end.status || !doubt ? end.status : EXIT_TROUBLE;
}
