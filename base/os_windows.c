// Memory, threads, locks, the environment, the debugger and libraries.
#include "base/os_windows.h"

#include "base/letter_case.h"

#include <process.h>
#include <stdlib.h>
#include <wchar.h>

enum { MOST_THREADS = 256 };

_Static_assert(sizeof(SRWLOCK) == sizeof(OsLock), "an OsLock is an SRWLOCK");

void *os_allocate(size_t size) {
    return malloc(size);
}

void os_lock(OsLock *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void os_unlock(OsLock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void os_lock_shared(OsLock *lock) {
    AcquireSRWLockShared((SRWLOCK *)lock);
}

void os_unlock_shared(OsLock *lock) {
    ReleaseSRWLockShared((SRWLOCK *)lock);
}

void os_guard_locks_across_fork(void) {}

typedef struct ThreadWork {
    void (*work)(void *context);
    void *context;
} ThreadWork;

static unsigned WINAPI run_thread(void *argument) {
    const ThreadWork *thread = argument;
    thread->work(thread->context);
    return 0;
}

void os_run_threads(uint32_t count, void (*work)(void *context), void *context) {
    ThreadWork shared = {.work = work, .context = context};
    HANDLE threads[MOST_THREADS];
    uint32_t started = 0;
    while (started + 1 < MIN(count, MOST_THREADS) &&
           (threads[started] = (HANDLE)_beginthreadex(NULL, 0, run_thread, &shared, 0, NULL)))
        started++;
    work(context);
    EACH (HANDLE, thread, threads, started) {
        WaitForSingleObject(*thread, INFINITE);
        CloseHandle(*thread);
    }
}

uint32_t os_core_count(void) {
    return MAX(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

double os_seconds(void) {
    LARGE_INTEGER ticks, ticks_per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart / (double)ticks_per_second.QuadPart;
}

uint32_t os_process_id(void) {
    return GetCurrentProcessId();
}

// The environment in UTF-8. Callers keep pointers into it, so a copy that a change has outdated stays until
// the program ends or the layer is unloaded.
typedef struct EnvironmentCopy {
    struct EnvironmentCopy *older;
    wchar_t *original;
    size_t length; // of the original
    char *text;
    const char *variables[];
} EnvironmentCopy;

static OsLock environment_lock;
static EnvironmentCopy *newest_copy;

static void release_environment_copies(void) {
    while (newest_copy) {
        EnvironmentCopy *copy = newest_copy;
        newest_copy = copy->older;
        FreeEnvironmentStringsW(copy->original);
        release_text(copy->text);
        HeapFree(GetProcessHeap(), 0, copy);
    }
}

// Whether the new copy has taken `block` over.
static bool copy_environment_if_changed(wchar_t *block) {
    size_t length = 0, count = 0;
    for (; block[length]; count++) length += wcslen(block + length) + 1;
    if (newest_copy && newest_copy->length == length && !wmemcmp(newest_copy->original, block, length))
        return false;
    char *text = to_utf8(block, (int)length + 1);
    EnvironmentCopy *copy =
        text ? HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, sizeof *copy + (count + 1) * sizeof text) : NULL;
    if (!copy) {
        release_text(text);
        return false;
    }
    copy->older = newest_copy;
    copy->original = block;
    copy->length = length;
    copy->text = text;
    for (size_t i = 0; i < count; i++, text += strlen(text) + 1) copy->variables[i] = text;
    if (!newest_copy) atexit(release_environment_copies);
    newest_copy = copy;
    return true;
}

const char *const *os_environment_variables(void) {
    static const char *const none[] = {NULL};
    wchar_t *block = GetEnvironmentStringsW();
    os_lock(&environment_lock);
    if (block && !copy_environment_if_changed(block)) FreeEnvironmentStringsW(block);
    const char *const *variables = newest_copy ? newest_copy->variables : none;
    os_unlock(&environment_lock);
    return variables;
}

const char *os_environment(const char *name) {
    size_t length = strlen(name);
    for (const char *const *variable = os_environment_variables(); *variable; variable++)
        if (compare_start_ignoring_case(*variable, name, length) == 0 && (*variable)[length] == '=')
            return (*variable)[length + 1] ? *variable + length + 1 : NULL;
    return NULL;
}

void os_set_environment(const char *name, const char *value) {
    wchar_t *wide_name = to_utf16(name), *wide_value = value ? to_utf16(value) : NULL;
    if (wide_name) SetEnvironmentVariableW(wide_name, wide_value);
    release_text(wide_name);
    release_text(wide_value);
}

void os_break_into_debugger(void) {
    DebugBreak();
}

void os_write_debug_output(const char *text) {
    wchar_t *wide = to_utf16(text);
    if (wide) OutputDebugStringW(wide);
    release_text(wide);
}

void *os_load_library(const char *name) {
    // A bare name is searched for.
    wchar_t *wide = strpbrk(name, OS_FOLDER_SEPARATORS) ? to_system_path(name) : to_utf16(name);
    HMODULE library = wide ? LoadLibraryW(wide) : NULL;
    release_text(wide);
    return library;
}

void (*os_library_function(void *library, const char *name))(void) {
    return (void (*)(void))GetProcAddress(library, name);
}

void os_unload_library(void *library) {
    FreeLibrary(library);
}
