// Windows' strings and error codes, to and from Tenon's.
#include "base/os_windows.h"

#include <errno.h>
#include <wchar.h>

static void *allocate_text(size_t size) {
    void *text = size ? HeapAlloc(GetProcessHeap(), 0, size) : NULL;
    if (!text) errno = size ? ENOMEM : EINVAL;
    return text;
}

void release_text(void *text) {
    DWORD error = GetLastError();
    if (text) HeapFree(GetProcessHeap(), 0, text);
    SetLastError(error);
}

wchar_t *to_utf16(const char *text) {
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = allocate_text((size_t)length * sizeof *wide);
    if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *to_utf8(const wchar_t *text, int length) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, length, NULL, 0, NULL, NULL);
    char *narrow = allocate_text((size_t)size);
    if (narrow) WideCharToMultiByte(CP_UTF8, 0, text, length, narrow, size, NULL, NULL);
    return narrow;
}

const char *arena_utf8(Arena *arena, const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = ARENA_NEW(arena, char, size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

// `full` has room before it for the longer prefix. C:\a becomes \\?\C:\a, and \\host\a \\?\UNC\host\a.
static wchar_t *mark_as_long(wchar_t *full) {
    if (full[0] != L'\\') return wmemcpy(full - 4, L"\\\\?\\", 4);
    bool is_marked = full[2] == L'?' || full[2] == L'.';
    return is_marked ? full : wmemcpy(full - 6, L"\\\\?\\UNC", 7);
}

wchar_t *to_system_path(const char *path) {
    // A folder must leave room for a name of the 8.3 form.
    enum { LONGEST_PREFIX = 6, LONGEST_PLAIN_PATH = MAX_PATH - 13 };
    wchar_t *given = to_utf16(path);
    DWORD capacity = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    if (!capacity) return given;
    wchar_t *result = allocate_text((LONGEST_PREFIX + (size_t)capacity) * sizeof *result);
    DWORD length = result ? GetFullPathNameW(given, capacity, result + LONGEST_PREFIX, NULL) : 0;
    // Another thread may have changed the working directory in between.
    if (!length || length >= capacity) {
        release_text(result);
        return given;
    }
    release_text(given);
    wchar_t *full = result + LONGEST_PREFIX, *start = length > LONGEST_PLAIN_PATH ? mark_as_long(full) : full;
    return wmemmove(result, start, wcslen(start) + 1);
}

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EBUSY;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS: return EEXIST;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return EPIPE;
    case ERROR_INVALID_HANDLE: return EBADF;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH: return ENOEXEC;
    default: return EIO;
    }
}

bool translate_error(bool has_succeeded) {
    if (!has_succeeded) errno = errno_of(GetLastError());
    return has_succeeded;
}
