// `tenon link`: one pipeline, or many from folders and list files.
#include "cli/command.h"
#include "cli/link/gathering.h"
#include "cli/link/plan.h"
#include "cli/link/stages.h"
#include "cli/paths.h"
#include "cli/pipeline/layout_file.h"
#include "cli/profiles.h"
#include "interface_match/layout/checks.h"
#include "interface_match/profile/checks.h"

#include <xxhash.h>

typedef struct LinkJob {
    const PlannedPipeline *planned;
    LayoutFile layout;
} LinkJob;

typedef struct Linking {
    Shaders *pattern; // the options, with no files
    Jobs jobs;
    ARRAY(LayoutFile) layouts;
    WordMap layout_positions; // by a hash of the path, counted from 1
    Gathering gathering;
    OsLock lock;     // guards the rest, and the pattern's choices
    bool has_unread; // a module that might have used a choice
} Linking;

static LayoutFile load_layout(Linking *linking, const char *path) {
    if (!path) return (LayoutFile){0};
    Arena *arena = linking->pattern->arena;
    uint32_t *position = word_map_at(arena, &linking->layout_positions, XXH3_64bits(path, strlen(path)) | 1);
    if (!*position) {
        ARRAY_PUSH(arena, linking->layouts,
                   (LayoutFile){.path = path, .layout = read_layout_file(arena, path)});
        *position = linking->layouts.count;
    }
    return linking->layouts.items[*position - 1];
}

static void gather_layout_findings(Linking *linking, const LayoutFile *file) {
    Shaders *pattern = linking->pattern;
    Findings findings = {.arena = pattern->arena, .policy = pattern->options.policy};
    Match match = {.arena = pattern->arena, .findings = &findings, .device = &pattern->device};
    check_pipeline_layout(&match, file->layout);
    check_pipeline_layout_on_profiles(&match, file->layout);
    if (findings.list.count)
        gather_verdict(&linking->gathering, &(Verdict){.path = file->path, .findings = &findings});
}

static bool list_pipelines(void *context, Arena *arena, Jobs *jobs) {
    (void)arena;
    *jobs = ((Linking *)context)->jobs;
    return false;
}

static void note_used_choices(ChoiceArray *all, const ChoiceArray *own) {
    for (uint32_t i = 0; i < own->count; i++) all->items[i].is_used |= own->items[i].is_used;
}

static ChoiceArray unused_copy(Arena *arena, const ChoiceArray *choices) {
    ChoiceArray copy = {0};
    ARRAY_EACH (const Choice, choice, *choices)
        ARRAY_PUSH(arena, copy,
                   (Choice){.given = choice->given,
                            .stages = choice->stages,
                            .name = choice->name,
                            .value = choice->value});
    return copy;
}

static Shaders *link_modules(const Linking *linking, Arena *scratch, PathArray modules, LayoutFile layout) {
    const Choices *all = &linking->pattern->choices;
    Shaders *shaders = ARENA_COPY(scratch, linking->pattern, 1);
    shaders->arena = scratch;
    shaders->choices = (Choices){.entries = unused_copy(scratch, &all->entries),
                                 .constants = unused_copy(scratch, &all->constants)};
    load_shaders(shaders, modules);
    // The stage of an unread module is unknown, and with it which stages are neighbours.
    if (shaders->is_complete) check_pipelines(shaders, layout);
    return shaders;
}

static bool do_stages_fit(const Shaders *shaders, LayoutFile layout) {
    ARRAY_EACH (const ShaderFile, file, shaders->files) {
        if (file->trouble) return false;
        ARRAY_EACH (const Finding *const, finding, file->findings.list) {
            const char *partner = (*finding)->linked_with;
            if ((*finding)->severity == SEVERITY_ERROR && partner &&
                (!layout.path || strcmp(partner, layout.path) != 0))
                return false;
        }
    }
    return shaders->is_complete;
}

// Stages that do not fit each other may be meant to have loose ones between them.
static Shaders *link_best_guess(const Linking *linking, Arena *scratch, const LinkJob *job) {
    Shaders *direct = link_modules(linking, scratch, job->planned->modules, job->layout);
    if (!direct->is_complete || do_stages_fit(direct, job->layout)) return direct;
    ARRAY_EACH (const PathArray, loose, job->planned->loose_stages) {
        PathArray modules = {0};
        ARRAY_EACH (const char *const, path, job->planned->modules) ARRAY_PUSH(scratch, modules, *path);
        ARRAY_EACH (const char *const, path, *loose) ARRAY_PUSH(scratch, modules, *path);
        Shaders *joined = link_modules(linking, scratch, modules, job->layout);
        if (do_stages_fit(joined, job->layout)) return joined;
    }
    return direct;
}

static void link_pipeline(void *context, Arena *scratch, const Job *job, Verdicts *verdicts) {
    Linking *linking = context;
    const Shaders *shaders = link_best_guess(linking, scratch, job->detail);
    ARRAY_EACH (const ShaderFile, file, shaders->files)
        add_verdict(verdicts, file->path, file->trouble, &file->findings);

    Choices *all = &linking->pattern->choices;
    os_lock(&linking->lock);
    linking->has_unread |= !shaders->is_complete;
    note_used_choices(&all->entries, &shaders->choices.entries);
    note_used_choices(&all->constants, &shaders->choices.constants);
    os_unlock(&linking->lock);
}

static void gather(void *context, const Verdict *verdict) {
    gather_verdict(&((Linking *)context)->gathering, verdict);
}

typedef struct Request {
    PathArray paths, lists;
    const char *layout_path;
    bool groups_by_name;
} Request;

static Plan make_plan(Arena *arena, const Request *request) {
    Plan plan = {0};
    PathArray named = {0};
    PlannedPipeline single = {0};
    ARRAY_EACH (const char *, list, request->lists) plan_from_list(arena, *list, &plan);
    ARRAY_EACH (const char *, path, request->paths) {
        if (strcmp(*path, "-") != 0 && os_is_directory(*path))
            find_pipeline_files(arena, *path, &named);
        else if (has_ending(*path, strlen(*path), ".txt"))
            plan_from_list(arena, *path, &plan);
        else
            ARRAY_PUSH(arena, single.modules, *path);
    }
    if (single.modules.count) ARRAY_PUSH(arena, plan, single);
    if (request->groups_by_name) {
        ARRAY_EACH (const PlannedPipeline, pipeline, plan) {
            ARRAY_EACH (const char *, path, pipeline->modules) ARRAY_PUSH(arena, named, *path);
            if (pipeline->layout_path) ARRAY_PUSH(arena, named, pipeline->layout_path);
        }
        plan.count = 0;
    }
    plan_by_name(arena, named, &plan);
    if (!plan.count) give_up("no module was given; --help shows the usage");
    return plan;
}

static void add_jobs(Arena *arena, Linking *linking, const Request *request) {
    Plan plan = make_plan(arena, request);
    ARRAY_EACH (const PlannedPipeline, pipeline, plan) {
        if (!pipeline->modules.count)
            give_up("the layout `%s` is listed with no module", pipeline->layout_path);
        LinkJob job = {.planned = pipeline,
                       .layout = load_layout(linking, pipeline->layout_path ? pipeline->layout_path
                                                                            : request->layout_path)};
        ARRAY_PUSH(arena, linking->jobs,
                   (Job){.path = *pipeline->modules.items, .detail = ARENA_COPY(arena, &job, 1)});
    }
}

int link_command(Arena *arena, int argument_count, char **arguments) {
    CommandLine line = {
        .arena = arena,
        .usage =
            "link [OPTIONS] MODULE... | FOLDER... | --list FILE\n\n"
            "Checks the stages of a pipeline against each other, and against a layout. They may come in\n"
            "any order. In a folder, a.vert.spv, a.frag.spv and a.layout.json are one pipeline.\n"
            "Without --target-env, modules may use all that Vulkan 1.4 and its extensions allow.",
    };
    Request request = {0};
    bool lacks_maintenance4 = false;
    const Option options[] = {
        {"layout", "FILE", set_string, &request.layout_path, "a layout file, as `tenon reflect` writes"},
        {"list", "FILE", append_to_array, &request.lists,
         "a file with the paths of one pipeline on each line"},
        {"by-name", NULL, set_flag, &request.groups_by_name,
         "group all files by their names, as in a folder"},
        {"no-maintenance4", NULL, set_flag, &lacks_maintenance4, "an output may not be wider than its input"},
    };
    add_options(&line, options, COUNT_OF(options));
    Output output = {0};
    Linking linking = {0};
    Batch batch = {.noun = "pipelines",
                   .output = &output,
                   .context = &linking,
                   .list = list_pipelines,
                   .check = link_pipeline,
                   .deliver = gather};
    add_jobs_option(&line, &batch);
    add_output_options(&line, &output);
    Shaders *pattern = linking.pattern = new_shaders(&line);
    ProfileRequest profiles = {0};
    add_profile_options(&line, &profiles);
    request.paths = parse_command_line(&line, argument_count, arguments);
    attach_profiles(arena, &profiles, &pattern->device);
    apply_ignored(&pattern->options.policy, &output);
    pattern->device.features.maintenance4 = !lacks_maintenance4;
    pattern->options.validator.purpose = MODULE_FOR_PIPELINES;

    add_jobs(arena, &linking, &request);
    output_begin(&output);
    run_batch(&batch);
    if (!linking.has_unread) require_choices_used(&pattern->choices);
    ARRAY_EACH (const LayoutFile, layout, linking.layouts) gather_layout_findings(&linking, layout);
    output_gathering(&linking.gathering, &output);
    if (linking.jobs.count > 1)
        output_totals(&output, arena_printf(arena, "files of %u pipelines", linking.jobs.count));
    return output_end(&output);
}
