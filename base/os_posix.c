#include "base/os_posix.h"

#include "base/os_files.h"
#include "base/text.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

enum { MOST_THREADS = 256 };

bool os_enter_program(int *count, char ***arguments) {
    (void)count, (void)arguments;
    return true;
}

void *os_allocate(size_t size) {
    return malloc(size);
}

typedef struct ThreadWork {
    void (*work)(void *context);
    void *context;
} ThreadWork;

static void *run_thread(void *argument) {
    const ThreadWork *thread = argument;
    thread->work(thread->context);
    return NULL;
}

void os_run_threads(uint32_t count, void (*work)(void *context), void *context) {
    ThreadWork shared = {work, context};
    pthread_t threads[MOST_THREADS];
    uint32_t started = 0;
    while (started + 1 < MIN(count, MOST_THREADS) &&
           !pthread_create(&threads[started], NULL, run_thread, &shared))
        started++;
    work(context);
    while (started) pthread_join(threads[--started], NULL);
}

uint32_t os_core_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

double os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

uint32_t os_process_id(void) {
    return (uint32_t)getpid();
}

const char *os_environment(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *const *os_environment_variables(void) {
    static const char *const none[] = {NULL};
    return ENVIRONMENT ? (const char *const *)ENVIRONMENT : none;
}

void os_set_environment(const char *name, const char *value) {
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

void os_break_into_debugger(void) {
    raise(SIGTRAP);
}

#ifndef __ANDROID__
void os_write_debug_output(const char *text) {
    (void)text;
}
#endif

OsFile os_open_for_reading(const char *path) {
    return path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
}

OsFile os_open_for_writing(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

FILE *os_create_stream(const char *path) {
    return fopen(path, "we");
}

OsFile os_open_for_append(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
}

bool os_write(OsFile file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

void os_close(OsFile file) {
    int cause = errno;
    close(file);
    errno = cause;
}

bool os_is_terminal(OsFile file) {
    return isatty(file);
}

uint64_t os_file_size(OsFile file) {
    struct stat status;
    return fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

ptrdiff_t os_read(OsFile file, void *bytes, size_t capacity) {
    ssize_t count;
    do count = read(file, bytes, capacity);
    while (count < 0 && errno == EINTR);
    return count;
}

bool os_replace_file(const char *replacement, const char *path) {
    return rename(replacement, path) == 0;
}

bool os_remove_file(const char *path) {
    return unlink(path) == 0;
}

bool os_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool os_is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool os_make_last_directory(const char *path) {
    return mkdir(path, 0777) == 0;
}

const char *os_make_temporary_file(Arena *arena) {
    const char *folder = os_environment("TMPDIR");
    char *path = arena_string(arena, arena_printf(arena, "%s/tenon-XXXXXX", folder ? folder : "/tmp"));
    OsFile file = mkstemp(path);
    if (file < 0) return NULL;
    close(file);
    return path;
}

typedef struct Listing {
    Arena *arena;
    DIR *stream;
    DirectoryEntries *entries;
    int cause;
} Listing;

static void read_entries(void *context) {
    Listing *listing = context;
    for (const struct dirent *entry; errno = 0, (entry = readdir(listing->stream));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        struct stat status;
        bool is_directory = entry->d_type == DT_DIR || (entry->d_type == DT_UNKNOWN &&
                                                        fstatat(dirfd(listing->stream), entry->d_name,
                                                                &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                                                        S_ISDIR(status.st_mode));
        ARRAY_PUSH(listing->arena, *listing->entries,
                   (DirectoryEntry){.name = arena_string(listing->arena, entry->d_name),
                                    .is_directory = is_directory});
    }
    listing->cause = errno;
}

bool os_list_directory(Arena *arena, const char *directory, DirectoryEntries *entries) {
    Listing listing = {.arena = arena, .stream = opendir(directory), .entries = entries, .cause = ENOMEM};
    if (!listing.stream) return false;
    arena_try(arena, read_entries, &listing);
    closedir(listing.stream);
    errno = listing.cause;
    return !listing.cause;
}

const char *os_working_directory(Arena *arena) {
    return getcwd(ARENA_NEW(arena, char, PATH_MAX), PATH_MAX);
}

void os_expand_wildcards(Arena *arena, const char *argument, PathArray *expanded) {
    ARRAY_PUSH(arena, *expanded, argument);
}

const char *os_program_directory(Arena *arena) {
    char *path = ARENA_NEW(arena, char, PATH_MAX);
#ifdef __APPLE__
    char started_as[PATH_MAX];
    if (_NSGetExecutablePath(started_as, &(uint32_t){PATH_MAX}) != 0 || !realpath(started_as, path))
        return NULL;
#else
    if (readlink("/proc/self/exe", path, PATH_MAX - 1) <= 0) return NULL;
#endif
    *strrchr(path, '/') = '\0';
    return path;
}

void *os_load_library(const char *name) {
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

void (*os_library_function(void *library, const char *name))(void) {
    void *address = dlsym(library, name);
    void (*function)(void);
    memcpy(&function, &address, sizeof function);
    return function;
}

void os_unload_library(void *library) {
    dlclose(library);
}
