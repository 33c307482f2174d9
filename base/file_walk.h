// The files below a folder in the order of their paths, a few at a time, so that work can start early.
#pragma once

#include "base/os.h"

typedef struct FileWalk {
    Arena *arena;
    const char *suffix;
    PathArray pending; // the next comes last; a folder ends in a slash
} FileWalk;

// Of the files whose names end in `suffix`, in any letter case. Links to folders are not followed.
FileWalk file_walk_start(Arena *arena, const char *folder, const char *suffix);

// Lists one folder, and appends the files that come before the next. Returns that folder if it could not be
// listed, and then appends nothing, with the cause in errno; otherwise NULL. Call it while `pending` has
// items.
const char *file_walk_step(FileWalk *walk, PathArray *files);
