// Running other programs. A job object holds a supervised program's descendants.
#include "base/os_windows_channel.h"
#include "base/text.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MESSAGES_IN_A_ROW = 64 };

// So that CommandLineToArgvW and the C runtime read the argument back. Only where needed, for cmd.exe's sake.
static void append_quoted(Text *line, const char *argument) {
    if (*argument && !strpbrk(argument, " \t\n\v\"")) {
        text_append(line, argument);
        return;
    }
    text_append(line, "\"");
    for (const char *at = argument; *at;) {
        size_t backslashes = strspn(at, "\\");
        text_append_bytes(line, at, backslashes);
        if (at[backslashes] == '"' || !at[backslashes]) text_append_bytes(line, at, backslashes);
        at += backslashes;
        if (*at == '"') text_append(line, "\\");
        if (*at) text_append_bytes(line, at++, 1);
    }
    text_append(line, "\"");
}

typedef struct CommandText {
    char *const *arguments;
    Arena arena;
    wchar_t *line;
} CommandText;

static void join_arguments(void *context) {
    CommandText *command = context;
    Text line = {.arena = &command->arena};
    append_quoted(&line, command->arguments[0]);
    // cmd.exe, which runs batch files, would take a slash for the start of an option.
    EACH (char, character, line.bytes, line.length)
        if (*character == '/') *character = '\\';
    for (char *const *argument = command->arguments + 1; *argument; argument++) {
        text_append(&line, " ");
        append_quoted(&line, *argument);
    }
    command->line = to_utf16(text_string(&line));
}

// NULL on failure. `job` may be NULL.
static HANDLE start_program(char *const *arguments, HANDLE job) {
    CommandText command = {.arguments = arguments};
    errno = ENOMEM;
    arena_try(&command.arena, join_arguments, &command);
    arena_free(&command.arena);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = handle_of(OS_STDOUT),
                            .hStdError = handle_of(OS_STDERR)};
    PROCESS_INFORMATION started;
    bool has_started =
        command.line && translate_error(CreateProcessW(NULL, command.line, NULL, NULL, TRUE, CREATE_SUSPENDED,
                                                       NULL, NULL, &startup, &started));
    release_text(command.line);
    if (!has_started) return NULL;
    // Before its first instruction, so that no child escapes.
    bool is_held = !job || translate_error(AssignProcessToJobObject(job, started.hProcess));
    if (is_held) ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    if (is_held) return started.hProcess;
    TerminateProcess(started.hProcess, EXIT_FAILURE);
    CloseHandle(started.hProcess);
    return NULL;
}

static const struct Crash {
    DWORD status;
    const char *description;
} crashes[] = {
    {STATUS_ACCESS_VIOLATION, "access violation"},
    {STATUS_BREAKPOINT, "breakpoint"},
    {STATUS_CONTROL_C_EXIT, "interrupt"},
    {STATUS_DLL_NOT_FOUND, "a DLL is missing"},
    {STATUS_ILLEGAL_INSTRUCTION, "illegal instruction"},
    {STATUS_INTEGER_DIVIDE_BY_ZERO, "division by zero"},
    {STATUS_STACK_BUFFER_OVERRUN, "abort or failed check"},
    {STATUS_STACK_OVERFLOW, "stack overflow"},
};

static const struct Crash *find_crash(DWORD status) {
    EACH (const struct Crash, crash, crashes, COUNT_OF(crashes))
        if (crash->status == status) return crash;
    return NULL;
}

const char *os_describe_signal(Arena *arena, int signal) {
    return arena_printf(arena, "exception 0x%08X (%s)", (unsigned)signal,
                        find_crash((DWORD)signal)->description);
}

static void finish_program(HANDLE program, ProgramEnd *end) {
    DWORD status = EXIT_FAILURE;
    WaitForSingleObject(program, INFINITE);
    GetExitCodeProcess(program, &status);
    CloseHandle(program);
    *end = (ProgramEnd){.status = (int)status, .signal = find_crash(status) ? (int)status : 0};
}

bool os_run_program(char *const arguments[], ProgramEnd *end) {
    HANDLE program = start_program(arguments, NULL);
    if (program) finish_program(program, end);
    return program;
}

static atomic_bool is_interrupted;

// The console sends its interrupts to the children as well.
static BOOL WINAPI note_interrupt(DWORD event) {
    atomic_store(&is_interrupted, true);
    // On any other event, the process is ended as soon as this returns.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

// A killed process cannot pass the request on, so the system does.
static void end_job_with_this_process(HANDLE job, bool is_wanted) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_BREAKAWAY_OK |
                                                       (is_wanted ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0)};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

static bool has_processes(HANDLE job) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts;
    return QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts, sizeof counts,
                                     NULL) &&
           counts.ActiveProcesses;
}

static void await_descendants(HANDLE job, HANDLE mailslot, const Supervision *supervision, ProgramEnd *end) {
    double start = os_seconds(), deadline = start + supervision->patience;
    bool has_noted = false;
    while (has_processes(job)) {
        double now = os_seconds();
        if (atomic_load(&is_interrupted)) deadline = MIN(deadline, now + 1);
        end->has_left_processes = now >= deadline;
        if (end->has_left_processes) return;
        if (!has_noted && now > start + 1) {
            has_noted = true;
            supervision->note_wait(supervision->context);
        }
        hear_messages(mailslot, supervision, MESSAGES_IN_A_ROW);
    }
}

static bool supervise_in_job(HANDLE job, HANDLE mailslot, const Supervision *supervision, ProgramEnd *end) {
    HANDLE program = start_program(supervision->arguments, job);
    if (!program) return false;
    while (WaitForSingleObject(program, 0) == WAIT_TIMEOUT)
        hear_messages(mailslot, supervision, MESSAGES_IN_A_ROW);
    finish_program(program, end);
    // The job may count the program for a moment longer.
    hear_messages(mailslot, supervision, MESSAGES_IN_A_ROW);
    await_descendants(job, mailslot, supervision, end);
    // A process that is left may never stop writing.
    DWORD waiting_count = 0;
    GetMailslotInfo(mailslot, NULL, NULL, &waiting_count, NULL);
    hear_messages(mailslot, supervision, end->has_left_processes ? waiting_count : MAXDWORD);
    return true;
}

bool os_supervise_program(const Supervision *supervision, ProgramEnd *end) {
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (!translate_error(job)) return false;
    HANDLE mailslot = open_mailslot(supervision->address_variable);
    SetConsoleCtrlHandler(note_interrupt, TRUE);
    end_job_with_this_process(job, true);
    use_utf8_console(false);
    bool has_run = mailslot && supervise_in_job(job, mailslot, supervision, end);
    use_utf8_console(true);
    end_job_with_this_process(job, false);
    if (mailslot) CloseHandle(mailslot);
    CloseHandle(job);
    return has_run;
}
