// What each system gives os_files.c, the part of os.h's file functions that is the same everywhere.
#pragma once

#include "base/os.h"

enum { OS_PATH_CAPACITY = 4096 };

// A NULL path is standard input, which is not to be closed.
OsFile os_open_for_reading(const char *path);
// Empties the file if it exists.
OsFile os_open_for_writing(const char *path);
// Zero unless it is a regular file.
uint64_t os_file_size(OsFile file);
// The number of bytes read, zero at the end, or -1.
ptrdiff_t os_read(OsFile file, void *bytes, size_t capacity);
bool os_replace_file(const char *replacement, const char *path);
bool os_make_last_directory(const char *path);
