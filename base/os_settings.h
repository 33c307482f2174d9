// The places for settings that one system alone has: Windows' registry and Android's properties. Elsewhere
// they are empty.
#pragma once

#include "base/os.h"

// A file is listed under a registry key as a value that has its path for a name and zero for data.
#ifdef _WIN32

// The first file that exists of those that the machine lists under `key`, and then the user. NULL if there is
// none. As for the Vulkan loader, the user's list does not count in an elevated process.
const char *os_registered_file(Arena *arena, const char *key);
// An elevated process, and no other, lists the file for the machine under a name of its own, which is
// returned for os_unregister_file. Otherwise NULL.
const char *os_register_file_if_elevated(Arena *arena, const char *key, const char *folder, const char *name);
void os_unregister_file(const char *key, const char *registered);

#else

static inline const char *os_registered_file(Arena *arena, const char *key) {
    (void)arena, (void)key;
    return NULL;
}

static inline const char *os_register_file_if_elevated(Arena *arena, const char *key, const char *folder,
                                                       const char *name) {
    (void)arena, (void)key, (void)folder, (void)name;
    return NULL;
}

static inline void os_unregister_file(const char *key, const char *registered) {
    (void)key, (void)registered;
}

#endif

// A line NAME=VALUE for each system property whose name starts with `prefix`, which is left out.
#ifdef __ANDROID__
const char *os_properties(Arena *arena, const char *prefix);
#else
static inline const char *os_properties(Arena *arena, const char *prefix) {
    (void)arena, (void)prefix;
    return "";
}
#endif
