#include "base/os_files.h"

#include <errno.h>
#include <stdatomic.h>

bool os_wants_colour(OsFile file) {
    return !os_environment("NO_COLOR") && os_is_terminal(file);
}

typedef struct Reading {
    Arena *arena;
    OsFile file;
    size_t limit;
    FileContents *contents;
    int cause;
} Reading;

static void read_all(void *context) {
    Reading *reading = context;
    uint64_t expected = os_file_size(reading->file);
    size_t size = 0, capacity = (size_t)expected + 4096;
    char *bytes = expected > reading->limit ? NULL : arena_uninitialized(reading->arena, capacity);
    while (bytes && size <= reading->limit) {
        if (size + 1 == capacity) {
            capacity = MIN(capacity * 2, reading->limit + 2);
            bytes = memcpy(arena_uninitialized(reading->arena, capacity), bytes, size);
        }
        ptrdiff_t count = os_read(reading->file, bytes + size, capacity - size - 1);
        if (count > 0) size += (size_t)count;
        // There was room for more, so a read that stops at the expected size has met the end.
        if (count <= 0 || size == expected) {
            bytes[size] = '\0';
            *reading->contents = (FileContents){.bytes = bytes, .size = size};
            reading->cause = count < 0 ? errno : 0;
            return;
        }
    }
    reading->cause = EFBIG;
}

bool os_read_file(Arena *arena, const char *path, size_t limit, FileContents *contents) {
    Reading reading = {.arena = arena, .limit = limit, .contents = contents, .cause = ENOMEM};
    reading.file = os_open_for_reading(path);
    if (reading.file == OS_NO_FILE) return false;
    arena_try(arena, read_all, &reading);
    if (path) os_close(reading.file);
    errno = reading.cause;
    return !reading.cause;
}

bool os_write_file(const char *path, const void *bytes, size_t size) {
    static atomic_uint started_count;
    char partial[OS_PATH_CAPACITY];
    if (snprintf(partial, sizeof partial, "%s.%u-%u.part", path, os_process_id(),
                 atomic_fetch_add(&started_count, 1)) >= (int)sizeof partial) {
        errno = ENAMETOOLONG;
        return false;
    }
    OsFile file = os_open_for_writing(partial);
    if (file == OS_NO_FILE) return false;
    bool is_written = os_write(file, bytes, size);
    os_close(file);
    if (is_written && os_replace_file(partial, path)) return true;
    int cause = errno;
    os_remove_file(partial);
    errno = cause;
    return false;
}

bool os_make_directory(const char *path) {
    char parent[OS_PATH_CAPACITY];
    for (size_t end = 1, length = strlen(path); end < MIN(length, sizeof parent); end++) {
        if (!strchr(OS_FOLDER_SEPARATORS, path[end])) continue;
        snprintf(parent, sizeof parent, "%.*s", (int)end, path);
        os_make_last_directory(parent);
    }
    return os_is_directory(path) || os_make_last_directory(path);
}
