#include "cli/profiles.h"

#include "cli/command.h"
#include "interface_match/profile/checks.h"

void add_profile_options(CommandLine *line, ProfileRequest *request) {
    request->name_option = "--profile-name";
    // No lists with commas, since the names that vulkaninfo gives hold some.
    const Option options[] = {
        {"profile", "FILE", append_to_array, &request->paths,
         "also check against this Vulkan Profiles JSON; may be repeated"},
        {"profile-name", "NAME", append_to_array, &request->names,
         "which of a file's profiles; may be repeated"},
    };
    add_options(line, options, COUNT_OF(options));
}

void attach_profiles(Arena *arena, const ProfileRequest *request, Device *device) {
    if (request->names.count && !request->paths.count) give_up("--profile-name needs --profile FILE");
    if (!request->paths.count) return;
    ProfileArray profiles = {0};
    const char *trouble = load_profiles(arena, request, &profiles);
    if (trouble) give_up("%s", trouble);
    device->profiles = profiles.items;
    device->profile_count = profiles.count;
}

void check_file_on_profiles(const Device *device, const LoadedModule *module, const ValidatorOptions *options,
                            Findings *findings) {
    ValidatedModule validated = {.code = module->file.bytes,
                                 .size = module->file.size,
                                 .options = options,
                                 .reflection = module->reflection,
                                 .is_device_unknown = true};
    check_module_on_profiles(&(Match){.arena = findings->arena, .findings = findings, .device = device},
                             &validated);
}
