// The --profile and --profile-name options.
#pragma once

#include "cli/module.h"
#include "interface_match/profile/profile.h"

void add_profile_options(CommandLine *line, ProfileRequest *request);
// Sets device->profiles, or gives up.
void attach_profiles(Arena *arena, const ProfileRequest *request, Device *device);
// The module by itself, and not yet its entry points.
void check_file_on_profiles(const Device *device, const LoadedModule *module, const ValidatorOptions *options,
                            Findings *findings);
