#include "base/file_walk.h"

#include "base/letter_case.h"
#include "base/text.h"

#include <stdlib.h>

static bool is_folder(const char *path) {
    return *path && strchr(OS_FOLDER_SEPARATORS, path[strlen(path) - 1]);
}

FileWalk file_walk_start(Arena *arena, const char *folder, const char *suffix) {
    FileWalk walk = {.arena = arena, .suffix = suffix};
    ARRAY_PUSH(arena, walk.pending, is_folder(folder) ? folder : arena_printf(arena, "%s/", folder));
    return walk;
}

static int compare_backwards(const void *left, const void *right) {
    return strcmp(*(const char *const *)right, *(const char *const *)left);
}

static void add_entries(FileWalk *walk, const char *folder, const DirectoryEntries *entries) {
    size_t folder_length = strlen(folder), suffix_length = strlen(walk->suffix);
    uint32_t first = walk->pending.count;
    ARRAY_EACH (const DirectoryEntry, entry, *entries) {
        size_t length = strlen(entry->name);
        if (!entry->is_directory &&
            (length < suffix_length ||
             compare_ignoring_case(entry->name + length - suffix_length, walk->suffix) != 0))
            continue;
        char *path = ARENA_NEW(walk->arena, char, folder_length + length + sizeof "/");
        memcpy(path, folder, folder_length + 1);
        memcpy(path + folder_length, entry->name, length + 1);
        if (entry->is_directory) path[folder_length + length] = '/';
        ARRAY_PUSH(walk->arena, walk->pending, path);
    }
    qsort(walk->pending.items + first, walk->pending.count - first, sizeof *walk->pending.items,
          compare_backwards);
}

const char *file_walk_step(FileWalk *walk, PathArray *files) {
    PathArray *pending = &walk->pending;
    if (is_folder(pending->items[pending->count - 1])) {
        const char *folder = pending->items[--pending->count];
        DirectoryEntries entries = {0};
        if (!os_list_directory(walk->arena, folder, &entries)) return folder;
        add_entries(walk, folder, &entries);
    }
    while (pending->count && !is_folder(pending->items[pending->count - 1]))
        ARRAY_PUSH(walk->arena, *files, pending->items[--pending->count]);
    return NULL;
}

bool os_find_files(Arena *arena, const char *directory, const char *suffix, PathArray *paths) {
    for (FileWalk walk = file_walk_start(arena, directory, suffix); walk.pending.count;)
        if (file_walk_step(&walk, paths)) return false;
    return true;
}
