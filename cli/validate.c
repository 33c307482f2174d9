#include "cli/command.h"
#include "cli/module.h"
#include "cli/output.h"
#include "cli/profiles.h"
#include "interface_match/profile/checks.h"

#include <errno.h>
#include <stdatomic.h>

// A thread takes up to this many modules at once, so that small ones do not queue for the lock.
enum { LONGEST_RUN = 32 };

static const double progress_delay = 0.5, progress_interval = 0.1;

typedef struct Job {
    const char *path;
    const char *trouble;
    Findings *findings; // NULL if there are none
    Arena kept;         // holds both until the job's turn in the output
    bool is_done;
} Job;

typedef struct Batch {
    ModuleOptions options;
    Device device; // for its profiles
    ARRAY(Job) jobs;
    uint32_t run_length;
    atomic_size_t next_job;
    OsLock lock; // guards the rest, and each job's is_done
    Output output;
    uint32_t done_count, written_count;
    bool wants_progress, shows_progress;
    double next_progress;
} Batch;

typedef struct Worker {
    const ModuleOptions *options;
    const Device *device;
    Arena arena;
    Job *job;
} Worker;

static void check_job(void *context) {
    Worker *worker = context;
    Job *job = worker->job;
    Findings findings = {.arena = &worker->arena, .policy = worker->options->policy};
    LoadedModule module = load_module(job->path, &worker->options->validator, &findings,
                                      worker->device->profile_count ? &worker->arena : NULL);
    if (module.reflection) {
        check_file_on_profiles(worker->device, &module, &worker->options->validator, &findings);
        check_entry_points_on_profiles(
            &(Match){.arena = &worker->arena, .findings = &findings, .device = worker->device},
            module.reflection);
        findings_sort(&findings);
    }
    job->kept.parent = &worker->arena;
    if (module.trouble) job->trouble = arena_string(&job->kept, module.trouble);
    if (!findings.list.count) return;
    Findings kept = findings_copy(&job->kept, &findings);
    job->findings = ARENA_COPY(&job->kept, &kept, 1);
}

static void hide_progress(Batch *batch) {
    if (batch->shows_progress) fputs("\r\033[K", stderr);
    batch->shows_progress = false;
}

static void show_progress(Batch *batch) {
    double now = os_seconds();
    if (now < batch->next_progress) return;
    fprintf(stderr, "\rvalidated %u of %u modules", batch->done_count, batch->jobs.count);
    batch->shows_progress = true;
    batch->next_progress = now + progress_interval;
}

static void write_finished_jobs(Batch *batch) {
    static const Findings none;
    while (batch->written_count < batch->jobs.count && batch->jobs.items[batch->written_count].is_done) {
        Job *job = &batch->jobs.items[batch->written_count++];
        if (job->trouble || (job->findings && batch->output.format != FORMAT_SARIF)) hide_progress(batch);
        if (job->trouble)
            output_trouble(&batch->output, job->path, job->trouble);
        else
            output_findings(&batch->output, job->path, job->findings ? job->findings : &none);
        arena_free(&job->kept);
    }
    if (batch->wants_progress) show_progress(batch);
}

static void work(void *context) {
    Batch *batch = context;
    Worker worker = {.options = &batch->options, .device = &batch->device};
    for (size_t first; (first = atomic_fetch_add(&batch->next_job, batch->run_length)) < batch->jobs.count;) {
        uint32_t count = MIN(batch->run_length, batch->jobs.count - (uint32_t)first);
        EACH (Job, job, batch->jobs.items + first, count) {
            worker.job = job;
            if (!job->trouble && !arena_try(&worker.arena, check_job, &worker))
                job->trouble = "out of memory";
            arena_reset(&worker.arena);
        }
        os_lock(&batch->lock);
        EACH (Job, job, batch->jobs.items + first, count) job->is_done = true;
        batch->done_count += count;
        write_finished_jobs(batch);
        os_unlock(&batch->lock);
    }
    arena_free(&worker.arena);
}

static void add_jobs(Arena *arena, Batch *batch, const char *path) {
    if (strcmp(path, "-") == 0 || !os_is_directory(path)) {
        ARRAY_PUSH(arena, batch->jobs, (Job){path});
        return;
    }
    PathArray files = {0};
    if (!os_find_files(arena, path, ".spv", &files)) {
        const char *cause =
            arena_printf(arena, "it or a folder below it cannot be listed: %s", strerror(errno));
        ARRAY_PUSH(arena, batch->jobs, (Job){path, cause});
    } else if (!files.count) {
        ARRAY_PUSH(arena, batch->jobs, (Job){path, "the folder holds no .spv file"});
    }
    ARRAY_EACH (const char *, file, files) ARRAY_PUSH(arena, batch->jobs, (Job){*file});
}

int validate_command(Arena *arena, int argument_count, char **arguments) {
    Batch batch = {.options.validator = most_capable_validator_options(), .device = device_unlimited()};
    uint32_t thread_count = 1;
    CommandLine line = {
        .arena = arena,
        .usage = "validate [OPTIONS] [PATH...]\n\n"
                 "Checks SPIR-V modules. A folder stands for every .spv file below it; `-` or no path is\n"
                 "standard input. Without --target-env, Vulkan's rules apply as on the most capable device.",
    };
    Option jobs = {"jobs", "N", set_number, &thread_count, "use N threads; 0 is one a core", .letter = 'j'};
    add_options(&line, &jobs, 1);
    add_output_options(&line, &batch.output);
    add_module_options(&line, &batch.options);
    ProfileRequest profiles = {0};
    add_profile_options(&line, &profiles);
    PathArray paths = parse_command_line(&line, argument_count, arguments);
    attach_profiles(arena, &profiles, &batch.device);
    if (!paths.count) ARRAY_PUSH(arena, paths, "-");
    ARRAY_EACH (const char *, path, paths) add_jobs(arena, &batch, *path);

    thread_count = MIN(thread_count ? thread_count : os_core_count(), batch.jobs.count);
    batch.run_length = MIN(batch.jobs.count / thread_count / LONGEST_RUN + 1, LONGEST_RUN);
    batch.wants_progress =
        os_is_terminal(OS_STDERR) && (batch.output.format == FORMAT_TEXT || !os_is_terminal(OS_STDOUT));
    batch.next_progress = os_seconds() + progress_delay;
    apply_ignored(&batch.options.policy, &batch.output);
    output_begin(&batch.output);
    os_run_threads(thread_count, work, &batch);
    hide_progress(&batch);
    output_totals(&batch.output, "modules");
    return output_end(&batch.output);
}
