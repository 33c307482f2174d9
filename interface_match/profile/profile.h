// Vulkan Profiles: the weakest device that an application means to run on.
#pragma once

#include "base/os.h"
#include "interface_match/device/device.h"

typedef ARRAY(Device) ProfileArray;

typedef struct ProfileRequest {
    PathArray paths, names;
    const char *name_option; // what the user sets to give a name, for messages
} ProfileRequest;

// Takes the named profiles, and that of each file that has only one, unless a named profile requires it.
// Returns NULL, or a message that is not yet printable.
const char *load_profiles(Arena *arena, const ProfileRequest *request, ProfileArray *profiles);

// The profile, as an application would create it that enables no more than it has on `enabled`.
Device profile_device_for(const Device *profile, const Device *enabled);
