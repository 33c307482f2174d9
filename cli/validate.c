// `tenon validate`, and the same under the name of spirv-val.
#include "base/file_walk.h"
#include "base/letter_case.h"
#include "cli/batch.h"
#include "cli/command.h"
#include "cli/module.h"
#include "cli/profiles.h"
#include "interface_match/profile/checks.h"

#include <errno.h>

enum { PATHS_IN_A_STEP = 256 };

typedef struct Validation {
    ModuleOptions options;
    Device device; // for its profiles
    Output output;
    Batch batch;
    bool accepts_empty_folder;
    PathArray paths;
    // Where the listing stands.
    uint32_t next_path;
    FileWalk walk;
    bool has_walk_found_any;
} Validation;

static void list_folder(Validation *validation, Arena *arena, Jobs *jobs) {
    PathArray files = {0};
    const char *unlisted = file_walk_step(&validation->walk, &files);
    if (unlisted) {
        const char *cause = arena_printf(arena, "the folder cannot be listed: %s", strerror(errno));
        ARRAY_PUSH(arena, *jobs, (Job){.path = unlisted, .trouble = cause});
    } else {
        *jobs = (Jobs){.items = ARENA_RAW(arena, Job, files.count), .capacity = files.count};
        ARRAY_EACH (const char *, file, files) ARRAY_PUSH(arena, *jobs, (Job){.path = *file});
    }
    validation->has_walk_found_any |= jobs->count != 0;
    if (validation->walk.pending.count || validation->has_walk_found_any || validation->accepts_empty_folder)
        return;
    const char *folder = validation->paths.items[validation->next_path - 1];
    ARRAY_PUSH(arena, *jobs, (Job){.path = folder, .trouble = "the folder holds no .spv file"});
}

static bool list_modules(void *context, Arena *arena, Jobs *jobs) {
    Validation *validation = context;
    if (validation->walk.pending.count) list_folder(validation, arena, jobs);
    while (!validation->walk.pending.count && validation->next_path < validation->paths.count &&
           jobs->count < PATHS_IN_A_STEP) {
        const char *path = validation->paths.items[validation->next_path++];
        if (strcmp(path, "-") != 0 && os_is_directory(path)) {
            validation->walk = file_walk_start(arena, path, ".spv");
            validation->has_walk_found_any = false;
        } else {
            ARRAY_PUSH(arena, *jobs, (Job){.path = path});
        }
    }
    return validation->walk.pending.count || validation->next_path < validation->paths.count;
}

static void check_module(void *context, Arena *scratch, const Job *job, Verdicts *verdicts) {
    const Validation *validation = context;
    const ValidatorOptions *options = &validation->options.validator;
    const Device *device = &validation->device;
    Findings findings = {.arena = scratch, .policy = validation->options.policy};
    LoadedModule module = load_module(job->path, options, &findings, device->profile_count ? scratch : NULL);
    if (module.reflection) {
        check_file_on_profiles(device, &module, options, &findings);
        check_entry_points_on_profiles(&(Match){.arena = scratch, .findings = &findings, .device = device},
                                       module.reflection);
        findings_sort(&findings);
    }
    add_verdict(verdicts, job->path, module.trouble, &findings);
}

static void write_verdict(void *context, const Verdict *verdict) {
    Validation *validation = context;
    output_partial_findings(&validation->output, verdict->path, verdict->findings, verdict->trouble);
}

static void read_request(Validation *validation, CommandLine *line, int argument_count, char **arguments) {
    validation->device = device_unlimited();
    validation->batch = (Batch){.noun = "modules",
                                .output = &validation->output,
                                .context = validation,
                                .list = list_modules,
                                .check = check_module,
                                .deliver = write_verdict};
    add_jobs_option(line, &validation->batch);
    add_output_options(line, &validation->output);
    add_module_options(line, &validation->options);
    ProfileRequest profiles = {0};
    add_profile_options(line, &profiles);
    validation->paths = parse_command_line(line, argument_count, arguments);
    attach_profiles(line->arena, &profiles, &validation->device);
    if (!validation->paths.count) ARRAY_PUSH(line->arena, validation->paths, "-");
    apply_ignored(&validation->options.policy, &validation->output);
}

static int validate_all(Validation *validation) {
    output_begin(&validation->output);
    run_batch(&validation->batch);
    output_totals(&validation->output, "modules");
    return output_end(&validation->output);
}

int validate_command(Arena *arena, int argument_count, char **arguments) {
    Validation validation = {.options.validator = most_capable_validator_options()};
    CommandLine line = {
        .arena = arena,
        .usage = "validate [OPTIONS] [PATH...]\n\n"
                 "Checks SPIR-V modules. A folder stands for every .spv file below it; `-` or no path is\n"
                 "standard input. Without --target-env, Vulkan's rules apply as on the most capable device.",
    };
    read_request(&validation, &line, argument_count, arguments);
    return validate_all(&validation);
}

// Builds take any word from spirv-val for a failure.
static bool is_beyond_spirv_val(const void *ignored, const Finding *finding) {
    return (finding->severity != SEVERITY_ERROR && finding->rule->kind != RULE_UNCHECKED) ||
           list_names_finding(ignored, finding);
}

// These add no rule for a shader to those of their version of SPIR-V.
static void replace_foreign_environment(char **name) {
    static const struct Environment {
        const char *prefix;
        char *stand_in;
    } environments[] = {{"opengl4.", "spv1.0"}, {"opencl2.2", "spv1.2"}, {"opencl", "spv1.0"}};
    EACH (const struct Environment, environment, environments, COUNT_OF(environments))
        if (compare_start_ignoring_case(*name, environment->prefix, strlen(environment->prefix)) == 0)
            *name = environment->stand_in;
}

int spirv_val_command(Arena *arena, int argument_count, char **arguments) {
    exit_status_of_trouble = EXIT_FINDINGS;
    for (int i = 1; i + 1 < argument_count; i++)
        if (strcmp(arguments[i], "--target-env") == 0) replace_foreign_environment(&arguments[i + 1]);
    Validation validation = {.options.validator = validator_options(NOT_VULKAN),
                             .accepts_empty_folder = true};
    CommandLine line = {
        .arena = arena,
        .program = "spirv-val",
        .usage = "[OPTIONS] [PATH]\n\n"
                 "This is Tenon, with the arguments, defaults and exit statuses of spirv-val. The path is a\n"
                 "module or a folder; `-` or no path is standard input. The default environment is spv1.6.",
    };
    read_request(&validation, &line, argument_count, arguments);
    if (validation.paths.count > 1) give_up("spirv-val takes one path; `tenon validate` takes many");
    FindingPolicy *policy = &validation.options.policy;
    if (!validation.output.fails_on_warnings && !policy->enabled) policy->ignores = is_beyond_spirv_val;
    return validate_all(&validation) == EXIT_VALID ? EXIT_VALID : EXIT_FINDINGS;
}
