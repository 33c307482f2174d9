// What the os_windows*.c files share. Tenon's strings are UTF-8 and Windows' are UTF-16.
#pragma once

#include "base/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// These three return NULL and set errno on failure. Their results are not from os_allocate, so that no
// arena_try is needed; give them to release_text, which keeps errno and the last error.
wchar_t *to_utf16(const char *text);
// Absolute, and in the form that may be longer than MAX_PATH if it needs to be.
wchar_t *to_system_path(const char *path);
// Of `length` characters, or up to and with the terminator if that is -1.
char *to_utf8(const wchar_t *text, int length);
void release_text(void *text);
const char *arena_utf8(Arena *arena, const wchar_t *text);

// Returns `has_succeeded`, and if that is false sets errno from GetLastError.
bool translate_error(bool has_succeeded);
HANDLE handle_of(OsFile file);
// Gives the console back the code page that os_enter_program found, or takes UTF-8 again.
void use_utf8_console(bool is_wanted);
