// Logs that survive an application that closes descriptors behind the layer's back.
#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool identify(OsFile file, OsFileIdentity *identity) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    *identity = (OsFileIdentity){.device = status.st_dev, .number = status.st_ino};
    return true;
}

static bool has_identity(OsFile file, OsFileIdentity expected) {
    OsFileIdentity identity;
    return identify(file, &identity) && identity.device == expected.device &&
           identity.number == expected.number;
}

// The flags tell it from the same file opened by the application, or from a new one with a reused number.
static bool is_still_held(const OsLog *log) {
    return has_identity(log->held, log->held_identity) && fcntl(log->held, F_GETFD) == FD_CLOEXEC &&
           (fcntl(log->held, F_GETFL) & (O_ACCMODE | O_APPEND)) == (O_WRONLY | O_APPEND);
}

// In the place of a closed standard stream, the file would get what the application prints.
static OsFile open_above_streams(const char *path) {
    OsFile file = os_open_for_append(path);
    if (file == OS_NO_FILE || file > STDERR_FILENO) return file;
    OsFile moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    os_close(file);
    return moved;
}

static bool hold(OsLog *log, const char *path) {
    log->held = open_above_streams(path);
    return log->held != OS_NO_FILE && identify(log->held, &log->held_identity);
}

// NULL if it cannot be had, and then the file cannot be opened again.
static char *absolute_path(const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) return NULL;
    char *copy = os_allocate(strlen(resolved) + 1);
    return copy ? memcpy(copy, resolved, strlen(resolved) + 1) : NULL;
}

bool os_log_open(OsLog *log, const char *path) {
    *log = (OsLog){.stream = OS_NO_FILE};
    log->is_open = hold(log, path);
    if (log->is_open) log->path = absolute_path(path);
    return log->is_open;
}

bool os_log_open_stream(OsLog *log, OsFile stream) {
    *log = (OsLog){.stream = stream};
    log->is_open = identify(stream, &log->stream_identity);
    if (log->is_open) hold(log, "/dev/null");
    return log->is_open;
}

bool os_log_write(const OsLog *log, const void *bytes, size_t size) {
    if (log->is_open && log->stream != OS_NO_FILE) {
        if (has_identity(log->stream, log->stream_identity) || is_still_held(log))
            return os_write(log->stream, bytes, size);
    } else if (log->is_open && is_still_held(log)) {
        return os_write(log->held, bytes, size);
    } else if (log->path) {
        OsFile file = open_above_streams(log->path);
        if (file == OS_NO_FILE) return false;
        bool is_written = os_write(file, bytes, size);
        os_close(file);
        return is_written;
    }
    errno = EBADF;
    return false;
}

void os_log_close(OsLog *log) {
    if (log->is_open && is_still_held(log)) os_close(log->held);
    free(log->path);
    *log = (OsLog){0};
}
