#include "cli/batch.h"

#include "cli/command.h"

// A thread takes up to this many jobs at once, so that small ones do not queue for the lock.
enum { LONGEST_RUN = 32 };

static const double progress_delay = 0.5, progress_interval = 0.1;

struct Verdicts {
    Arena arena; // holds them until their turn in the output
    ARRAY(Verdict) list;
};

typedef struct Run {
    struct Run *next;
    const Job *jobs;
    uint32_t job_count;
    bool is_done;
    Verdicts verdicts;
} Run;

typedef enum Listing { LISTING_PAUSED, LISTING_UNDER_WAY, LISTING_OVER } Listing;

typedef struct Queue {
    const Batch *batch;
    uint32_t thread_count;
    bool wants_progress;

    OsLock lister_lock; // held by the one who lists, so that others can wait for more jobs
    Arena lasting;

    OsLock lock; // guards the rest, and each run's `next` and `is_done`
    Listing listing;
    Run *undelivered, *untaken, *last;
    uint32_t listed_count, done_count;
    bool shows_progress;
    double next_progress;
} Queue;

void add_jobs_option(CommandLine *line, Batch *batch) {
    batch->thread_count = 1;
    Option jobs = {"jobs",       "N", set_number, &batch->thread_count, "use N threads; 0 is one a core",
                   .letter = 'j'};
    add_options(line, &jobs, 1);
}

void add_verdict(Verdicts *verdicts, const char *path, const char *trouble, const Findings *findings) {
    static const Findings none;
    Arena *arena = &verdicts->arena;
    Verdict verdict = {
        .path = path, .trouble = trouble ? arena_string(arena, trouble) : NULL, .findings = &none};
    if (findings && findings->list.count) {
        Findings copy = findings_copy(arena, findings);
        verdict.findings = ARENA_COPY(arena, &copy, 1);
    }
    ARRAY_PUSH(arena, verdicts->list, verdict);
}

static void list_jobs(void *context) {
    Queue *queue = context;
    Jobs jobs = {0};
    bool has_more = queue->batch->list(queue->batch->context, &queue->lasting, &jobs);
    uint32_t length =
        MIN((queue->listed_count + jobs.count) / queue->thread_count / LONGEST_RUN + 1, LONGEST_RUN);
    uint32_t count = (jobs.count + length - 1) / length;
    Run *runs = ARENA_NEW(&queue->lasting, Run, count);
    for (uint32_t i = 0; i < count; i++)
        runs[i] = (Run){.next = i + 1 < count ? &runs[i + 1] : NULL,
                        .jobs = jobs.items + (size_t)i * length,
                        .job_count = MIN(length, jobs.count - i * length)};
    os_lock(&queue->lock);
    if (count) {
        if (queue->last) queue->last->next = runs;
        if (!queue->untaken) queue->untaken = runs;
        if (!queue->undelivered) queue->undelivered = runs;
        queue->last = &runs[count - 1];
    }
    queue->listed_count += jobs.count;
    queue->listing = has_more ? LISTING_PAUSED : LISTING_OVER;
    os_unlock(&queue->lock);
}

static void list_more(Queue *queue) {
    os_lock(&queue->lister_lock);
    if (!arena_try(&queue->lasting, list_jobs, queue)) give_up("out of memory");
    os_unlock(&queue->lister_lock);
}

// NULL once all are taken. Listing comes first, so that the other threads never run dry.
static Run *take_run(Queue *queue) {
    for (;;) {
        os_lock(&queue->lock);
        Listing listing = queue->listing;
        Run *run = listing == LISTING_PAUSED ? NULL : queue->untaken;
        if (listing == LISTING_PAUSED) queue->listing = LISTING_UNDER_WAY;
        if (run) queue->untaken = run->next;
        os_unlock(&queue->lock);
        if (run || listing == LISTING_OVER) return run;
        if (listing == LISTING_PAUSED) {
            list_more(queue);
        } else {
            os_lock_shared(&queue->lister_lock);
            os_unlock_shared(&queue->lister_lock);
        }
    }
}

static void hide_progress(Queue *queue) {
    if (queue->shows_progress) fputs("\r\033[K", stderr);
    queue->shows_progress = false;
}

static void show_progress(Queue *queue) {
    double now = os_seconds();
    if (now < queue->next_progress) return;
    fprintf(stderr, "\rchecked %u of %u %s", queue->done_count, queue->listed_count, queue->batch->noun);
    queue->shows_progress = true;
    queue->next_progress = now + progress_interval;
}

static void finish_run(Queue *queue, Run *run) {
    os_lock(&queue->lock);
    run->is_done = true;
    queue->done_count += run->job_count;
    for (; (run = queue->undelivered) && run->is_done; queue->undelivered = run->next) {
        ARRAY_EACH (const Verdict, verdict, run->verdicts.list) {
            if (verdict->trouble || verdict->findings->list.count) hide_progress(queue);
            queue->batch->deliver(queue->batch->context, verdict);
        }
        arena_free(&run->verdicts.arena);
    }
    if (queue->wants_progress) show_progress(queue);
    os_unlock(&queue->lock);
}

typedef struct Worker {
    const Batch *batch;
    Arena scratch;
    Job job;
    Verdicts *verdicts;
} Worker;

static void check_job(void *context) {
    Worker *worker = context;
    if (worker->job.trouble)
        add_verdict(worker->verdicts, worker->job.path, worker->job.trouble, NULL);
    else
        worker->batch->check(worker->batch->context, &worker->scratch, &worker->job, worker->verdicts);
}

static void work(void *context) {
    Queue *queue = context;
    Worker worker = {.batch = queue->batch};
    for (Run *run; (run = take_run(queue));) {
        // Apart from the runs of other threads, which share its cache line.
        Verdicts verdicts = {.arena.parent = &worker.scratch};
        worker.verdicts = &verdicts;
        EACH (const Job, job, run->jobs, run->job_count) {
            worker.job = *job;
            if (!arena_try(&worker.scratch, check_job, &worker)) {
                arena_free(&worker.scratch);
                worker.job.trouble = "out of memory";
                if (!arena_try(&worker.scratch, check_job, &worker)) give_up("out of memory");
            }
            arena_reset(&worker.scratch);
        }
        run->verdicts = verdicts;
        finish_run(queue, run);
    }
    arena_free(&worker.scratch);
}

void run_batch(const Batch *batch) {
    Queue queue = {
        .batch = batch,
        .thread_count = batch->thread_count ? batch->thread_count : os_core_count(),
        .wants_progress = os_is_terminal(OS_STDERR) &&
                          (is_for_reading(batch->output->format) || !os_is_terminal(OS_STDOUT)),
        .next_progress = os_seconds() + progress_delay,
    };
    list_more(&queue);
    os_run_threads(queue.listing == LISTING_OVER ? MIN(queue.thread_count, queue.listed_count)
                                                 : queue.thread_count,
                   work, &queue);
    hide_progress(&queue);
    arena_free(&queue.lasting);
}
