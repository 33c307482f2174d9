// Files, folders and the standard streams.
#include "base/os_files.h"
#include "base/os_windows.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

enum { STANDARD_INPUT = 0, LARGEST_TRANSFER = 1 << 30, LONGEST_PATH = 32768 };

// A handle is a multiple of four that fits 32 bits, so none is taken for a standard stream.
HANDLE handle_of(OsFile file) {
    switch (file) {
    case STANDARD_INPUT: return GetStdHandle(STD_INPUT_HANDLE);
    case OS_STDOUT: return GetStdHandle(STD_OUTPUT_HANDLE);
    case OS_STDERR: return GetStdHandle(STD_ERROR_HANDLE);
    default: return LongToHandle(file);
    }
}

static DWORD attributes_of(const char *path) {
    wchar_t *wide = to_system_path(path);
    DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    release_text(wide);
    translate_error(attributes != INVALID_FILE_ATTRIBUTES);
    return attributes;
}

bool os_exists(const char *path) {
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool os_is_directory(const char *path) {
    DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

static OsFile open_file(const char *path, DWORD access, DWORD disposition) {
    wchar_t *wide = to_system_path(path);
    if (!wide) return OS_NO_FILE;
    HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              disposition, FILE_ATTRIBUTE_NORMAL, NULL);
    release_text(wide);
    if (translate_error(file != INVALID_HANDLE_VALUE)) return HandleToLong(file);
    // Windows calls this a denied access.
    int cause = errno;
    errno = os_is_directory(path) ? EISDIR : cause;
    return OS_NO_FILE;
}

OsFile os_open_for_reading(const char *path) {
    return path ? open_file(path, GENERIC_READ, OPEN_EXISTING) : STANDARD_INPUT;
}

OsFile os_open_for_writing(const char *path) {
    return open_file(path, GENERIC_WRITE, CREATE_ALWAYS);
}

OsFile os_open_for_append(const char *path) {
    return open_file(path, FILE_APPEND_DATA | SYNCHRONIZE, OPEN_ALWAYS);
}

FILE *os_create_stream(const char *path) {
    wchar_t *wide = to_system_path(path);
    FILE *stream = wide ? _wfopen(wide, L"wbN") : NULL;
    release_text(wide);
    return stream;
}

void os_close(OsFile file) {
    CloseHandle(handle_of(file));
}

uint64_t os_file_size(OsFile file) {
    LARGE_INTEGER size;
    bool is_known = GetFileType(handle_of(file)) == FILE_TYPE_DISK && GetFileSizeEx(handle_of(file), &size);
    return is_known ? (uint64_t)size.QuadPart : 0;
}

ptrdiff_t os_read(OsFile file, void *bytes, size_t capacity) {
    DWORD count = 0;
    bool is_read = ReadFile(handle_of(file), bytes, (DWORD)MIN(capacity, LARGEST_TRANSFER), &count, NULL);
    DWORD error = GetLastError();
    bool is_at_end = error == ERROR_BROKEN_PIPE || error == ERROR_HANDLE_EOF;
    return translate_error(is_read || is_at_end) ? (ptrdiff_t)count : -1;
}

// As UTF-16, because the console's code page is the application's to choose.
static bool write_to_console(HANDLE console, const char *bytes, size_t size) {
    int capacity = (int)MIN(size, LARGEST_TRANSFER / sizeof(wchar_t));
    wchar_t *wide = HeapAlloc(GetProcessHeap(), 0, (size_t)capacity * sizeof *wide);
    DWORD length = wide ? (DWORD)MultiByteToWideChar(CP_UTF8, 0, bytes, capacity, wide, capacity) : 0;
    bool is_written = wide && WriteConsoleW(console, wide, length, &length, NULL);
    release_text(wide);
    return translate_error(is_written);
}

bool os_write(OsFile file, const void *bytes, size_t size) {
    HANDLE handle = handle_of(file);
    DWORD mode, count;
    if (GetConsoleMode(handle, &mode)) return write_to_console(handle, bytes, size);
    for (size_t done = 0; done < size; done += count) {
        DWORD wanted = (DWORD)MIN(size - done, LARGEST_TRANSFER);
        if (!translate_error(WriteFile(handle, (const char *)bytes + done, wanted, &count, NULL)))
            return false;
    }
    return true;
}

// A console understands escape sequences only once it is asked to.
bool os_is_terminal(OsFile file) {
    DWORD mode;
    return GetConsoleMode(handle_of(file), &mode) &&
           SetConsoleMode(handle_of(file), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// Windows programs do not close handles that they did not open, so a log needs no guard.
bool os_log_open(OsLog *log, const char *path) {
    *log = (OsLog){.held = os_open_for_append(path), .stream = OS_NO_FILE};
    log->is_open = log->held != OS_NO_FILE;
    return log->is_open;
}

bool os_log_open_stream(OsLog *log, OsFile stream) {
    *log = (OsLog){.is_open = true, .held = OS_NO_FILE, .stream = stream};
    return true;
}

bool os_log_write(const OsLog *log, const void *bytes, size_t size) {
    if (log->is_open) return os_write(log->stream == OS_NO_FILE ? log->held : log->stream, bytes, size);
    errno = EBADF;
    return false;
}

void os_log_close(OsLog *log) {
    if (log->is_open && log->held != OS_NO_FILE) os_close(log->held);
    *log = (OsLog){0};
}

bool os_replace_file(const char *replacement, const char *path) {
    wchar_t *from = to_system_path(replacement), *to = to_system_path(path);
    bool is_replaced = from && to && translate_error(MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING));
    release_text(from);
    release_text(to);
    return is_replaced;
}

bool os_remove_file(const char *path) {
    wchar_t *wide = to_system_path(path);
    bool is_removed = wide && translate_error(DeleteFileW(wide));
    release_text(wide);
    return is_removed;
}

bool os_make_last_directory(const char *path) {
    wchar_t *wide = to_system_path(path);
    bool is_made = wide && translate_error(CreateDirectoryW(wide, NULL));
    release_text(wide);
    return is_made;
}

const char *os_make_temporary_file(Arena *arena) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    bool is_made = GetTempPathW(COUNT_OF(folder), folder) && GetTempFileNameW(folder, L"tnn", 0, path);
    return translate_error(is_made) ? arena_utf8(arena, path) : NULL;
}

typedef struct Listing {
    Arena *arena;
    HANDLE search;
    WIN32_FIND_DATAW found;
    DirectoryEntries *entries;
    bool is_complete;
} Listing;

static void read_entries(void *context) {
    Listing *listing = context;
    const WIN32_FIND_DATAW *found = &listing->found;
    do {
        if (wcscmp(found->cFileName, L".") == 0 || wcscmp(found->cFileName, L"..") == 0) continue;
        // Other reparse points, such as the folders of a cloud drive, are no links.
        bool is_link = found->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
                       IsReparseTagNameSurrogate(found->dwReserved0);
        ARRAY_PUSH(
            listing->arena, *listing->entries,
            (DirectoryEntry){.name = arena_utf8(listing->arena, found->cFileName),
                             .is_directory = found->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY && !is_link});
    } while (FindNextFileW(listing->search, &listing->found));
    listing->is_complete = translate_error(GetLastError() == ERROR_NO_MORE_FILES);
}

static bool list_matches(Arena *arena, const char *pattern, DirectoryEntries *entries) {
    Listing listing = {.arena = arena, .entries = entries};
    wchar_t *wide = to_system_path(pattern);
    if (!wide) return false;
    listing.search = FindFirstFileW(wide, &listing.found);
    release_text(wide);
    if (listing.search == INVALID_HANDLE_VALUE)
        return translate_error(GetLastError() == ERROR_FILE_NOT_FOUND);
    if (!arena_try(arena, read_entries, &listing)) errno = ENOMEM;
    FindClose(listing.search);
    return listing.is_complete;
}

bool os_list_directory(Arena *arena, const char *directory, DirectoryEntries *entries) {
    return list_matches(arena, arena_printf(arena, "%s/*", directory), entries);
}

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const DirectoryEntry *)left)->name, ((const DirectoryEntry *)right)->name);
}

void os_expand_wildcards(Arena *arena, const char *argument, PathArray *expanded) {
    const char *name = argument;
    for (const char *at = argument; *at; at++)
        if (strchr(OS_FOLDER_SEPARATORS ":", *at)) name = at + 1;
    DirectoryEntries matches = {0};
    if (!strpbrk(name, "*?") || !list_matches(arena, argument, &matches) || !matches.count) {
        ARRAY_PUSH(arena, *expanded, argument);
        return;
    }
    qsort(matches.items, matches.count, sizeof *matches.items, compare_entries);
    ARRAY_EACH (const DirectoryEntry, match, matches)
        ARRAY_PUSH(arena, *expanded,
                   arena_printf(arena, "%.*s%s", (int)(name - argument), argument, match->name));
}

const char *os_working_directory(Arena *arena) {
    wchar_t *path = ARENA_RAW(arena, wchar_t, LONGEST_PATH);
    DWORD length = GetCurrentDirectoryW(LONGEST_PATH, path);
    if (!translate_error(length)) return NULL;
    EACH (wchar_t, character, path, length)
        if (*character == L'\\') *character = L'/';
    if (path[1] == L':') path[0] = towupper(path[0]);
    return arena_utf8(arena, path);
}

const char *os_program_directory(Arena *arena) {
    wchar_t *path = ARENA_RAW(arena, wchar_t, LONGEST_PATH);
    if (!translate_error(GetModuleFileNameW(NULL, path, LONGEST_PATH))) return NULL;
    *wcsrchr(path, L'\\') = L'\0';
    return arena_utf8(arena, path);
}
