// `tenon run`: an application under the layer, and a summary of what the layer found.
#include "base/os_settings.h"
#include "base/render.h"
#include "base/run_variables.h"
#include "cli/command.h"
#include "cli/layer_report.h"
#include "cli/module.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "cli/profiles.h"

#include <errno.h>
#include <inttypes.h>

#define LAYER_NAME "VK_LAYER_TENON_validation"
#define LAYERS_KEY "SOFTWARE\\Khronos\\Vulkan\\ExplicitLayers"
#define SETTING(KEY) "VK_TENON_VALIDATION_" #KEY

enum { DEFAULT_WAIT_SECONDS = 10 };

typedef struct Request {
    Output output;
    FindingPolicy policy;
    ProfileRequest profiles;
    const char *output_path;
    uint32_t wait_seconds;
} Request;

static void prepend(Arena *arena, const char *variable, const char *item, const char *separator) {
    const char *others = os_environment(variable);
    os_set_environment(variable, others ? arena_printf(arena, "%s%s%s", item, separator, others) : item);
}

// The explicit manifest serves every loader, and leaves the application's other search paths alone.
// Returns what it has put in Windows' registry, or NULL.
static const char *offer_manifest(Arena *arena) {
    const char *programs = os_program_directory(arena);
    if (!programs) return NULL;
    const char *folder = arena_printf(arena, "%s/../share/vulkan/explicit_layer.d", programs);
    // The loader ignores the second variable if the first is set, and both in an elevated process.
    prepend(arena, os_environment("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH", folder,
            OS_LIST_SEPARATOR);
    return os_register_file_if_elevated(arena, LAYERS_KEY, folder, "VkLayer_tenon_validation.json");
}

static void enable_layer(Arena *arena) {
    prepend(arena, "VK_INSTANCE_LAYERS", LAYER_NAME, OS_LIST_SEPARATOR);
    // For a child that sets the former for itself, or disables layers.
    prepend(arena, "VK_LOADER_LAYERS_ENABLE", LAYER_NAME, ",");
    os_set_environment(SETTING(DISABLE), NULL);
}

// Read here first, so that a mistake ends the run before it starts.
static void pass_profiles(Arena *arena, const ProfileRequest *profiles) {
    attach_profiles(arena, profiles, ARENA_NEW(arena, Device, 1));
    if (!profiles->paths.count) return;
    const char *folder = os_working_directory(arena);
    Text paths = {.arena = arena}, names = {.arena = arena};
    ARRAY_EACH (const char *, path, profiles->paths) {
        text_separate(&paths, ";");
        text_append(&paths,
                    folder && !is_absolute_path(*path) ? arena_printf(arena, "%s/%s", folder, *path) : *path);
    }
    ARRAY_EACH (const char *, name, profiles->names) {
        text_separate(&names, ";");
        text_append(&names, *name);
    }
    os_set_environment(SETTING(PROFILE), paths.bytes);
    os_set_environment(SETTING(PROFILE_NAME), names.bytes);
}

static void pass_settings(Arena *arena, const Request *request, const LayerReport *report) {
    // A named log is written even if the application has a callback that swallows messages.
    if (!os_environment(SETTING(LOG_FILENAME))) os_set_environment(SETTING(LOG_FILENAME), "stderr");
    if (request->policy.strict) os_set_environment(SETTING(STRICT), "true");
    if (request->policy.enabled) prepend(arena, RUN_ENABLE_VARIABLE, request->policy.enabled, ",");
    if (request->output.ignored) prepend(arena, RUN_IGNORE_VARIABLE, request->output.ignored, ",");
    os_set_environment(RUN_PRINTS_VARIABLE, report->prints_findings ? "1" : NULL);
}

static void print_summary(Arena *arena, const LayerReport *report) {
    uint64_t counts[SEVERITY_ERROR + 1] = {0};
    Table table = {.arena = arena, .columns = 4};
    ARRAY_EACH (const Tally, tally, report->tallies) {
        const Finding *first = tally->first;
        counts[first->severity] += tally->count;
        table_add_row(&table, arena_printf(arena, "%7" PRIu64, tally->count), severity_name(first->severity),
                      first->id, strcmp(first->id, first->rule->own_id) != 0 ? first->rule->name : "");
    }
    complain("%" PRIu64 " error%s, %" PRIu64 " warning%s", counts[SEVERITY_ERROR],
             plural(counts[SEVERITY_ERROR]), counts[SEVERITY_WARNING], plural(counts[SEVERITY_WARNING]));
    fputs(table_render(&table), stderr);
}

// NULL if the report tells the whole story.
static const char *doubt_about(Arena *arena, const Request *request, const LayerReport *report,
                               const ProgramEnd *end) {
    if (end->has_left_processes)
        return arena_printf(arena,
                            "the run is incomplete, as processes that it started are still running; end them "
                            "in the command, or give --wait more than %u seconds",
                            request->wait_seconds);
    if (!report->was_loaded)
        return "the layer never loaded, so nothing was checked. Either the program created no Vulkan "
               "instance, "
               "or the loader did not find the layer; VK_LOADER_DEBUG=layer shows its search";
    if (end->signal && request->output.baseline.write_path) return "it did not run to its end";
    return report->trouble;
}

// Returns the status that the findings and the doubt call for.
static int write_results(Request *request, const char *program, const LayerReport *report,
                         const char *doubt) {
    Output *output = &request->output;
    output_partial_findings(output, program, &report->findings, doubt);
    bool has_failed = output->error_count || (output->fails_on_warnings && output->warning_count);
    int status = output_end(output);
    if (request->output_path && (ferror(output->stream) | fclose(output->stream)))
        give_up("cannot write `%s`: %s", request->output_path, strerror(errno));
    return has_failed ? EXIT_FINDINGS : status;
}

static void note_wait(void *report) {
    (void)report;
    complain("waiting for the processes that the command left running");
}

static PathArray read_request(Arena *arena, Request *request, int argument_count, char **arguments) {
    CommandLine line = {
        .arena = arena,
        .usage =
            "run [OPTIONS] [--] COMMAND...\n\n"
            "Runs an application under the layer, and ends with a summary by rule. The exit status is 1 if\n"
            "there were errors, otherwise the application's, and never 0 if something went unchecked.",
        .operands_end_options = true,
    };
    const Option options[] = {
        {"output", "FILE", set_string, &request->output_path, "write the findings to this file",
         .letter = 'o'},
        {"wait", "SECONDS", set_number, &request->wait_seconds,
         "for processes that outlive the command; the default is 10"},
    };
    add_options(&line, options, COUNT_OF(options));
    add_output_options(&line, &request->output);
    add_policy_options(&line, &request->policy);
    add_profile_options(&line, &request->profiles);
    PathArray command = parse_command_line(&line, argument_count, arguments);
    if (!command.count) give_up("name the application to run, as in `tenon run -- vkcube`");
    return command;
}

int run_command(Arena *arena, int argument_count, char **arguments) {
    Request request = {.output.subject_is_program = true, .wait_seconds = DEFAULT_WAIT_SECONDS};
    PathArray command = read_request(arena, &request, argument_count, arguments);
    const char *program = command.items[0];
    Output *output = &request.output;
    // Opened first, so that a long run does not end in a path that cannot be written.
    if (request.output_path && !(output->stream = os_create_stream(request.output_path)))
        give_up("cannot write `%s`: %s", request.output_path, strerror(errno));
    output->were_findings_shown = !request.output_path && is_for_reading(output->format);
    output_begin(output);
    LayerReport report = {.arena = arena,
                          .output = output,
                          .prints_findings =
                              baseline_is_used(&output->baseline) || output->format == FORMAT_SHORT,
                          .program = printable(arena, program)};
    enable_layer(arena);
    pass_profiles(arena, &request.profiles);
    pass_settings(arena, &request, &report);

    Supervision supervision = {.arguments = (char *const *)command.items,
                               .address_variable = RUN_ADDRESS_VARIABLE,
                               .patience = request.wait_seconds,
                               .hear = hear_layer,
                               .note_wait = note_wait,
                               .context = &report};
    ProgramEnd end = {0};
    const char *registered = offer_manifest(arena);
    const char *doubt = os_supervise_program(&supervision, &end)
                            ? doubt_about(arena, &request, &report, &end)
                            : arena_printf(arena, "it cannot be run: %s", strerror(errno));
    if (registered) os_unregister_file(LAYERS_KEY, registered);
    finish_layer_report(&report);

    if (end.signal) complain("`%s` was ended by %s", program, os_describe_signal(arena, end.signal));
    int status = write_results(&request, program, &report, doubt);
    if (report.was_loaded) print_summary(arena, &report);
    if (findings_unchecked(&report.findings)) return EXIT_TROUBLE;
    return status == EXIT_FINDINGS || !end.status ? status : end.status;
}
