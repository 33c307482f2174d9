// Running other programs.
#include "base/os_posix.h"
#include "base/os_posix_channel.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { MOST_LISTED_CHILDREN = 1024, EXIT_NOT_STARTED = 127, POLL_MILLISECONDS = 100 };

static const int caught_signals[] = {SIGCHLD, SIGTERM, SIGHUP, SIGINT, SIGQUIT};

static void describe_end(int status, ProgramEnd *end) {
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    *end = (ProgramEnd){.status = signal ? 128 + signal : WEXITSTATUS(status), .signal = signal};
}

const char *os_describe_signal(Arena *arena, int signal) {
    return arena_printf(arena, "signal %d (%s)", signal, strsignal(signal));
}

bool os_run_program(char *const arguments[], ProgramEnd *end) {
    pid_t child;
    int status = 0;
    errno = posix_spawnp(&child, arguments[0], NULL, NULL, arguments, ENVIRONMENT);
    if (errno) return false;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return false;
    describe_end(status, end);
    return true;
}

typedef struct Children {
    uint32_t count;
    pid_t ids[MOST_LISTED_CHILDREN];
} Children;

// False where the system does not list them.
static bool list_children(Children *children) {
    char text[MOST_LISTED_CHILDREN * sizeof "4194304"];
    snprintf(text, sizeof text, "/proc/self/task/%d/children", (int)getpid());
    children->count = 0;
    FILE *file = fopen(text, "re");
    if (!file) return false;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    // Each id ends in a space, unless it was cut short.
    for (char *rest = text; strchr(rest, ' ') && children->count < MOST_LISTED_CHILDREN; rest++)
        children->ids[children->count++] = (pid_t)strtol(rest, &rest, 10);
    return true;
}

static bool is_among(const Children *children, pid_t id) {
    EACH (const pid_t, child, children->ids, children->count)
        if (*child == id) return true;
    return false;
}

typedef struct Supervisor {
    const Supervision *supervision;
    Channel channel;
    int signals;   // the pipe that the handler writes to
    pid_t program; // zero once it has ended
    // Children from before this process became Tenon, such as the reader in `2> >(tee log)`.
    Children strangers;
    int request;    // the latest signal to pass on, or zero
    Children asked; // those that have had it
    struct sigaction inherited_actions[COUNT_OF(caught_signals)];
} Supervisor;

static volatile sig_atomic_t signal_pipe = -1;

static void note_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    int cause = errno;
    // The terminal sends its interrupts to the children as well.
    bool is_from_terminal = (number == SIGINT || number == SIGQUIT) && !info->si_pid;
    signed char note = (signed char)(is_from_terminal ? -number : number);
    if (signal_pipe >= 0) os_write(signal_pipe, &note, 1);
    errno = cause;
}

static bool open_pipe(int ends[2], int flags) {
    if (pipe(ends) != 0) return false;
    for (int i = 0; i < 2; i++) {
        int moved = fcntl(ends[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        os_close(ends[i]);
        ends[i] = moved;
        if (moved < 0 || fcntl(moved, F_SETFL, flags) != 0) return false;
    }
    return true;
}

// The handlers stay, so that a late signal cannot cut the caller's report short.
static bool catch_signals(Supervisor *supervisor) {
    int ends[2];
    if (!open_pipe(ends, O_NONBLOCK)) return false;
    supervisor->signals = ends[0];
    signal_pipe = ends[1];
    struct sigaction action = {.sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP};
    action.sa_sigaction = note_signal;
    for (size_t i = 0; i < COUNT_OF(caught_signals); i++) {
        struct sigaction *inherited = &supervisor->inherited_actions[i];
        sigaction(caught_signals[i], NULL, inherited);
        // What `nohup` ignores stays ignored, but ignoring SIGCHLD would throw the exit status away.
        if (inherited->sa_handler != SIG_IGN || caught_signals[i] == SIGCHLD)
            sigaction(caught_signals[i], &action, NULL);
    }
    return true;
}

// Unlike posix_spawnp, execvp hands a script with no `#!` line to the shell.
static _Noreturn void become_program(const Supervisor *supervisor, const sigset_t *mask, int failure_pipe) {
    for (size_t i = 0; i < COUNT_OF(caught_signals); i++)
        sigaction(caught_signals[i], &supervisor->inherited_actions[i], NULL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(supervisor->supervision->arguments[0], supervisor->supervision->arguments);
    int cause = errno;
    os_write(failure_pipe, &cause, sizeof cause);
    _exit(EXIT_NOT_STARTED);
}

static bool start_program(Supervisor *supervisor) {
    int failure[2];
    if (!open_pipe(failure, 0)) return false;
    sigset_t caught, inherited_mask;
    sigemptyset(&caught);
    EACH (const int, number, caught_signals, COUNT_OF(caught_signals)) sigaddset(&caught, *number);
    sigprocmask(SIG_BLOCK, &caught, &inherited_mask);
    supervisor->program = fork();
    if (!supervisor->program) become_program(supervisor, &inherited_mask, failure[1]);
    int cause = errno;
    sigprocmask(SIG_UNBLOCK, &caught, NULL);
    close(failure[1]);
    bool has_failed = supervisor->program < 0 || read(failure[0], &cause, sizeof cause) > 0;
    close(failure[0]);
    errno = cause;
    return !has_failed;
}

// Whether a signal came that asks for an end.
static bool read_signals(Supervisor *supervisor) {
    bool is_asked = false;
    for (signed char note; read(supervisor->signals, &note, 1) == 1;) {
        if (note == SIGCHLD) continue;
        is_asked = true;
        if (note < 0) continue;
        supervisor->request = (unsigned char)note;
        supervisor->asked.count = 0;
        if (supervisor->program) kill(supervisor->program, supervisor->request);
    }
    return is_asked;
}

// Whether any child is left.
static bool reap_children(Supervisor *supervisor, ProgramEnd *end) {
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
        EACH (pid_t, stranger, supervisor->strangers.ids, supervisor->strangers.count)
            if (*stranger == child) *stranger = 0;
        if (child != supervisor->program) continue;
        describe_end(status, end);
        supervisor->program = 0;
    }
    return child == 0;
}

// Orphans of the program have become children of this process. Passes a request to end on to each once.
static bool tend_orphans(Supervisor *supervisor) {
    Children children;
    bool has_orphans = !list_children(&children);
    EACH (const pid_t, child, children.ids, children.count) {
        if (is_among(&supervisor->strangers, *child)) continue;
        has_orphans = true;
        if (supervisor->request && !is_among(&supervisor->asked, *child)) kill(*child, supervisor->request);
    }
    supervisor->asked = children;
    return has_orphans;
}

static void await_news(const Supervisor *supervisor) {
    struct pollfd sources[WAY_COUNT + 1] = {[WAY_COUNT] = {.fd = supervisor->signals, .events = POLLIN}};
    for (int way = 0; way < WAY_COUNT; way++)
        sources[way] = (struct pollfd){.fd = supervisor->channel.receivers[way], .events = POLLIN};
    poll(sources, COUNT_OF(sources), supervisor->program ? -1 : POLL_MILLISECONDS);
    channel_receive(&supervisor->channel, supervisor->supervision, false);
}

static void await_orphans(Supervisor *supervisor, ProgramEnd *end) {
    const Supervision *supervision = supervisor->supervision;
    double start = os_seconds(), deadline = start + supervision->patience;
    bool has_noted = false;
    while (reap_children(supervisor, end) && tend_orphans(supervisor)) {
        double now = os_seconds();
        end->has_left_processes = now >= deadline;
        if (end->has_left_processes) return;
        if (!has_noted && now > start + 1) {
            has_noted = true;
            supervision->note_wait(supervision->context);
        }
        await_news(supervisor);
        if (read_signals(supervisor)) deadline = MIN(deadline, os_seconds() + 1);
    }
}

bool os_supervise_program(const Supervision *supervision, ProgramEnd *end) {
    Supervisor supervisor = {.supervision = supervision};
    if (!catch_signals(&supervisor) || !channel_open(&supervisor.channel)) return false;
    os_set_environment(supervision->address_variable, supervisor.channel.address);
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    list_children(&supervisor.strangers);
    bool has_started = start_program(&supervisor);
    if (has_started) {
        while (supervisor.program) {
            await_news(&supervisor);
            read_signals(&supervisor);
            reap_children(&supervisor, end);
        }
        await_orphans(&supervisor, end);
        channel_receive(&supervisor.channel, supervision, true);
    }
    channel_close(&supervisor.channel);
    return has_started;
}
