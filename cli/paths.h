// Paths as text, without asking the system. Those from debug information may be another system's.
#pragma once

#include "base/text.h"

// Whether it starts with a slash of either kind, or with a drive.
bool is_absolute_path(const char *path);
// `path` as seen from `folder`, with `/` between its parts and no `.` or `..` that can be left out.
const char *joined_path(Arena *arena, const char *folder, const char *path);
// What follows the last slash of either kind.
const char *file_name_of(const char *path);
// What precedes the file name, with its slash; may be empty.
const char *folder_of(Arena *arena, const char *path);
// Of the first `length` bytes, in any letter case.
bool has_ending(const char *path, size_t length, const char *ending);
