#include "cli/paths.h"

#include "base/letter_case.h"

#include <ctype.h>

#define SLASHES "/\\"

static size_t drive_length(const char *path) {
    return isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
}

static size_t root_length(const char *path) {
    size_t drive = drive_length(path);
    size_t slashes = strspn(path + drive, SLASHES);
    return slashes ? drive + slashes : 0;
}

bool is_absolute_path(const char *path) {
    return root_length(path);
}

const char *joined_path(Arena *arena, const char *folder, const char *path) {
    const char *whole =
        is_absolute_path(path) || !*folder ? path : arena_printf(arena, "%s/%s", folder, path);
    // On Windows, a path that starts with one slash is on the folder's drive.
    if (root_length(whole) == 1 && drive_length(folder)) whole = arena_printf(arena, "%.2s%s", folder, whole);
    char *joined = ARENA_NEW(arena, char, strlen(whole) + sizeof "/");
    size_t root = root_length(whole), length = 0, depth = 0;
    for (; length < root; length++) joined[length] = (char)(whole[length] == '\\' ? '/' : whole[length]);
    if (root && drive_length(joined)) joined[0] = (char)toupper((unsigned char)joined[0]);
    for (const char *part = whole + root; *part;) {
        size_t size = strcspn(part, SLASHES);
        bool is_parent = size == 2 && strncmp(part, "..", size) == 0;
        if (is_parent && depth) {
            do length--;
            while (length > root && joined[length - 1] != '/');
            depth--;
        } else if (size > 1 || (size && *part != '.')) {
            memcpy(joined + length, part, size);
            length += size;
            joined[length++] = '/';
            depth += !is_parent;
        }
        part += size + (part[size] != '\0');
    }
    joined[length - (length > root)] = '\0';
    return joined;
}

const char *file_name_of(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr(SLASHES, name[-1])) name--;
    return name;
}

const char *folder_of(Arena *arena, const char *path) {
    return arena_printf(arena, "%.*s", (int)(file_name_of(path) - path), path);
}

bool has_ending(const char *path, size_t length, const char *ending) {
    size_t size = strlen(ending);
    return length >= size && compare_start_ignoring_case(path + length - size, ending, size) == 0;
}
