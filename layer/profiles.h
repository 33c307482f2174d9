// The `profile` and `profile_name` settings.
#pragma once

#include "interface_match/profile/profile.h"
#include "layer/settings.h"

// None after a mistake, which is added to `notices`. They live in its arena.
ProfileArray load_instance_profiles(const Settings *settings, Findings *notices);
// Sets device->profiles, in the arena of `notices`, and notes what the device enables that a profile lacks.
void attach_device_profiles(Device *device, ProfileArray profiles, Findings *notices);
