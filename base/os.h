// Every operating-system call of the layer, the library and the command line. Each system has its own
// os_*.c files. Strings are UTF-8, and a function that fails leaves the cause in errno.
#pragma once

#include "base/arena.h"
#include "base/os_lock.h"

#include <stdio.h>

#ifdef _WIN32
#define OS_FOLDER_SEPARATORS "/\\"
#define OS_LIST_SEPARATOR ";" // of the Vulkan loader's variables, as of PATH
#define OS_LIBRARY_FILE(name) name ".dll"
#else
#define OS_FOLDER_SEPARATORS "/"
#define OS_LIST_SEPARATOR ":"
#ifdef __APPLE__
#define OS_LIBRARY_FILE(name) "lib" name ".dylib"
#else
#define OS_LIBRARY_FILE(name) "lib" name ".so"
#endif
#endif

#if defined _WIN32 || defined __ANDROID__
#define OS_HAS_DEBUG_OUTPUT true
#else
#define OS_HAS_DEBUG_OUTPUT false
#endif

// Call it first in `main`. Afterwards the arguments are UTF-8, and so may be what is printed.
bool os_enter_program(int *count, char ***arguments);

// The one source of heap memory, so that tests can fail each allocation in turn. Release with free.
void *os_allocate(size_t size);

// Runs work(context) on `count` threads, the caller's among them, and waits. Fewer run if threads run out.
void os_run_threads(uint32_t count, void (*work)(void *context), void *context);
uint32_t os_core_count(void);
double os_seconds(void);
uint32_t os_process_id(void);
// NULL if the variable is unset or empty.
const char *os_environment(const char *name);
// NAME=VALUE for each, then NULL.
const char *const *os_environment_variables(void);
void os_set_environment(const char *name, const char *value);
void os_break_into_debugger(void);
// To the debugger on Windows, and to logcat on Android. Other systems have no such place.
void os_write_debug_output(const char *text);

typedef int OsFile;
enum { OS_NO_FILE = -1, OS_STDOUT = 1, OS_STDERR = 2 };

// Each write goes to the end of the file in one piece, so that processes can share it.
OsFile os_open_for_append(const char *path);
bool os_write(OsFile file, const void *bytes, size_t size);
void os_close(OsFile file);
bool os_is_terminal(OsFile file);
// On a terminal, unless NO_COLOR is set.
bool os_wants_colour(OsFile file);

// Tells one open file from another that has taken its descriptor.
typedef struct OsFileIdentity {
    uint64_t device, number;
} OsFileIdentity;

// A file or standard stream that the layer appends to, from any thread, inside an application that may close
// any descriptor and reuse its number. Zero is a closed one.
typedef struct OsLog {
    bool is_open;
    OsFile held;   // the file; for a stream, one whose loss shows that the application closed all descriptors
    OsFile stream; // OS_NO_FILE for a file
    OsFileIdentity held_identity, stream_identity;
    char *path; // absolute, for a file
} OsLog;

bool os_log_open(OsLog *log, const char *path);
// OS_STDOUT or OS_STDERR. The log follows the stream if the application redirects it.
bool os_log_open_stream(OsLog *log, OsFile stream);
// Never writes to a descriptor that has become the application's: a file is opened again, and a stream fails.
bool os_log_write(const OsLog *log, const void *bytes, size_t size);
void os_log_close(OsLog *log);

typedef struct FileContents {
    char *bytes; // aligned for words, and followed by a zero byte
    size_t size;
} FileContents;

// A NULL path is standard input. Fails with EFBIG past `limit` bytes.
bool os_read_file(Arena *arena, const char *path, size_t limit, FileContents *contents);
// Readers see all of the file or none of it.
bool os_write_file(const char *path, const void *bytes, size_t size);
// For writing bytes as they are, from the start. Child processes do not inherit it.
FILE *os_create_stream(const char *path);
bool os_remove_file(const char *path);
bool os_exists(const char *path);
bool os_is_directory(const char *path);
// With its parents.
bool os_make_directory(const char *path);
// NULL on failure.
const char *os_make_temporary_file(Arena *arena);

typedef struct DirectoryEntry {
    const char *name;
    bool is_directory; // and not a link to one
} DirectoryEntry;

typedef ARRAY(DirectoryEntry) DirectoryEntries;
// Appends all but `.` and `..`, in any order.
bool os_list_directory(Arena *arena, const char *directory, DirectoryEntries *entries);

typedef ARRAY(const char *) PathArray;
// Appends the files below `directory` whose names end in `suffix` (any letter case), sorted by name.
// Links to directories are not followed. Defined in file_walk.c, for every system.
bool os_find_files(Arena *arena, const char *directory, const char *suffix, PathArray *paths);
// Appends the argument or, where the shell leaves `*` and `?` to programs, the paths that it matches.
void os_expand_wildcards(Arena *arena, const char *argument, PathArray *expanded);
// With `/` between its parts. NULL on failure.
const char *os_working_directory(Arena *arena);
// The folder of the running program, or NULL.
const char *os_program_directory(Arena *arena);

void *os_load_library(const char *name);
void (*os_library_function(void *library, const char *name))(void);
void os_unload_library(void *library);

typedef struct ProgramEnd {
    int status;              // as a shell has it
    int signal;              // on Windows, the code of an exception
    bool has_left_processes; // that were still running when the wait for them ended
} ProgramEnd;

// As in "signal 9 (Killed)".
const char *os_describe_signal(Arena *arena, int signal);

// Searches PATH, runs the program with this one's streams and environment, and waits.
bool os_run_program(char *const arguments[], ProgramEnd *end);

enum { OS_MESSAGE_LIMIT = 60 << 10 };

typedef struct Supervision {
    char *const *arguments;
    const char *address_variable; // the program gets the address for os_send_to_supervisor in it
    uint32_t patience;            // seconds to wait for the processes that outlive the program
    // Gets each message whole, followed by a zero byte.
    void (*hear)(void *context, const char *message, size_t size);
    // Called once if that wait lasts a second.
    void (*note_wait)(void *context);
    void *context;
} Supervision;

// Like os_run_program, but it also waits for all that the program starts, and hears their messages. A request
// to end this process is passed on to them instead, so that the caller lives to report. Call it once.
bool os_supervise_program(const Supervision *supervision, ProgramEnd *end);
// At most OS_MESSAGE_LIMIT bytes. Works from any thread, user or working directory, and needs no disk space
// and no heap. Once it has returned true, the message is heard even if the sender crashes.
bool os_send_to_supervisor(const char *address, const void *message, size_t size);
