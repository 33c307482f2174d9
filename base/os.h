// Every operating-system call of the layer, the library and the command line. A port replaces os_posix.c.
// A function that fails leaves the cause in errno.
#pragma once

#include "base/arena.h"
#include "base/os_lock.h"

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

typedef int OsFile;
enum { OS_NO_FILE = -1, OS_STDOUT = 1, OS_STDERR = 2 };

// Each write goes to the end of the file in one piece, so that processes can share it.
OsFile os_open_for_append(const char *path);
bool os_write(OsFile file, const void *bytes, size_t size);
void os_close(OsFile file);
bool os_is_terminal(OsFile file);
// On a terminal, unless NO_COLOR is set.
bool os_wants_colour(OsFile file);

typedef struct FileContents {
    char *bytes; // aligned for words, and followed by a zero byte
    size_t size;
} FileContents;

// A NULL path is standard input. Fails with EFBIG past `limit` bytes.
bool os_read_file(Arena *arena, const char *path, size_t limit, FileContents *contents);
// Readers see all of the file or none of it.
bool os_write_file(const char *path, const void *bytes, size_t size);
bool os_exists(const char *path);
bool os_is_directory(const char *path);
// With its parents.
bool os_make_directory(const char *path);
// NULL on failure.
const char *os_make_temporary_file(Arena *arena);

typedef ARRAY(const char *) PathArray;
// Appends the files below `directory` whose names end in `suffix` (any letter case), sorted by name.
// Links to directories are not followed.
bool os_find_files(Arena *arena, const char *directory, const char *suffix, PathArray *paths);
// The folder of the running program, or NULL.
const char *os_program_directory(Arena *arena);

void *os_load_library(const char *name);
void (*os_library_function(void *library, const char *name))(void);
void os_unload_library(void *library);

typedef struct ProgramEnd {
    int status; // 128 plus the signal if one ended it
    int signal;
} ProgramEnd;

// Searches PATH, runs the program with this one's streams and environment, and waits. An interrupt
// from the terminal ends only the child.
bool os_run_program(char *const arguments[], ProgramEnd *end);
