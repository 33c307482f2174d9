// One block of a profile file's "capabilities".
#pragma once

#include "base/json/json.h"
#include "interface_match/profile/promises.h"

typedef struct ProfileReader {
    Arena *arena;
    const char *path;
    const char **trouble; // the first mistake stays
    uint32_t api_version; // of the profile that is being read
} ProfileReader;

// Notes a mistake at the line of `place`, and returns false.
bool refuse_profile(const ProfileReader *reader, const Json *place, const char *format, ...) PRINTF_LIKE(3);
// `what` is such as "an object".
bool require_kind(const ProfileReader *reader, const Json *value, JsonKind kind, const char *what);

// False after a mistake.
bool read_capability(const ProfileReader *reader, const Json *block, Promises *promises);
