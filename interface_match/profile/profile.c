#include "interface_match/profile/profile.h"

#include "interface_match/profile/capability_reader.h"

enum { SIZE_LIMIT_MIB = 16, PROFILE_LIMIT = 256, CAPABILITY_LIMIT = 1024 };

typedef struct Entry {
    const char *path;
    const Json *root, *profile;
    bool is_chosen, is_required;
    const struct Entry *applied_to; // so that a profile which is required twice, or in a circle, is read once
} Entry;

typedef struct Loader {
    Arena *arena;
    const ProfileRequest *request;
    const char *trouble;
    uint32_t entry_count;
    Entry *entries; // never moved
    Promises *alternative, *common;
} Loader;

static ProfileReader reader_of(Loader *loader, const char *path) {
    return (ProfileReader){.arena = loader->arena, .path = path, .trouble = &loader->trouble};
}

static Entry *find_entry(Loader *loader, const char *name) {
    EACH (Entry, entry, loader->entries, loader->entry_count)
        if (strcmp(entry->profile->key, name) == 0) return entry;
    return NULL;
}

static bool add_file(Loader *loader, const char *path) {
    const Json *root = json_read_file(loader->arena, path, SIZE_LIMIT_MIB, &loader->trouble);
    if (!root) return false;
    ProfileReader reader = reader_of(loader, path);
    const Json *profiles = json_member(root, "profiles");
    if (!json_is(profiles, JSON_OBJECT) || !json_first(profiles))
        return refuse_profile(
            &reader, profiles ? profiles : root,
            "not a Vulkan profile file: it needs an object `profiles` that holds one at least");
    JSON_EACH (profile, profiles) {
        if (!require_kind(&reader, profile, JSON_OBJECT, "an object")) return false;
        if (loader->entry_count == PROFILE_LIMIT)
            return refuse_profile(&reader, profile, "there are more profiles than the limit of %d",
                                  PROFILE_LIMIT);
        loader->entries[loader->entry_count++] = (Entry){.path = path, .root = root, .profile = profile};
    }
    return true;
}

// Android publishes each profile in a file of its name, beside those that it requires.
static Entry *find_required(Loader *loader, const ProfileReader *reader, const Json *name) {
    if (!require_kind(reader, name, JSON_STRING, "the name of a profile")) return NULL;
    size_t folder = strlen(reader->path);
    while (folder && !strchr("/\\", reader->path[folder - 1])) folder--;
    const char *beside = arena_printf(loader->arena, "%.*s%s.json", (int)folder, reader->path, name->string);
    if (!find_entry(loader, name->string) && !strpbrk(name->string, "/\\") && os_exists(beside))
        add_file(loader, beside);
    Entry *entry = find_entry(loader, name->string);
    if (!entry)
        refuse_profile(reader, name,
                       "the profile `%s` is required here, but no given file has it; give its file too, "
                       "or save that as `%s`",
                       name->string, beside);
    return loader->trouble ? NULL : entry;
}

static bool read_api_version(ProfileReader *reader, const Json *profile) {
    const Json *version = json_member(profile, "api-version");
    const char *text = json_string_or(version, "");
    uint32_t minor = strncmp(text, "1.", 2) == 0 ? (uint32_t)(text[2] - '0') : ABSENT;
    if (minor > 9 || (text[3] && text[3] != '.'))
        return refuse_profile(reader, version ? version : profile,
                              "`api-version` must be a string such as \"1.3.204\"");
    reader->api_version =
        VK_MAKE_API_VERSION(0, 1, MIN(minor, VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE)), 0);
    return true;
}

static bool apply_capability(const ProfileReader *reader, const Entry *entry, const Json *name,
                             Promises *promises) {
    if (!require_kind(reader, name, JSON_STRING, "the name of a capability")) return false;
    const Json *block = json_member(json_member(entry->root, "capabilities"), name->string);
    return block ? read_capability(reader, block, promises)
                 : refuse_profile(reader, name, "the file's `capabilities` has no `%s`", name->string);
}

// A device has any one of them, so only what all of them promise is certain.
static bool apply_alternatives(Loader *loader, const ProfileReader *reader, const Entry *entry,
                               const Json *names, Promises *promises) {
    JSON_EACH (name, names) {
        Promises *target = name == json_first(names) ? loader->common : loader->alternative;
        copy_promises(target, promises);
        if (!apply_capability(reader, entry, name, target)) return false;
        keep_common_promises(loader->common, target);
    }
    if (json_first(names)) copy_promises(promises, loader->common);
    return true;
}

static uint32_t count_names(const Json *list) {
    uint32_t count = 0;
    JSON_EACH (item, list) count += 1 + count_names(item);
    return count;
}

// "optionals" and "fallback" promise nothing.
static bool apply_profile(Loader *loader, Entry *entry, const Entry *chosen, Promises *promises) {
    if (entry->applied_to == chosen) return true;
    entry->applied_to = chosen;
    ProfileReader reader = reader_of(loader, entry->path);
    if (!read_api_version(&reader, entry->profile)) return false;
    const Json *required = json_member(entry->profile, "profiles");
    if (required && !require_kind(&reader, required, JSON_ARRAY, "an array of names")) return false;
    JSON_EACH (name, required) {
        Entry *other = find_required(loader, &reader, name);
        if (!other || !apply_profile(loader, other, chosen, promises)) return false;
        other->is_required = true;
    }
    const Json *names = json_member(entry->profile, "capabilities");
    if (!json_is(names, JSON_ARRAY))
        return refuse_profile(&reader, names ? names : entry->profile,
                              "the profile needs `capabilities`, an array of names");
    if (count_names(names) > CAPABILITY_LIMIT)
        return refuse_profile(&reader, names, "the profile has more capabilities than the limit of %d",
                              CAPABILITY_LIMIT);
    JSON_EACH (name, names)
        if (name->kind == JSON_ARRAY ? !apply_alternatives(loader, &reader, entry, name, promises)
                                     : !apply_capability(&reader, entry, name, promises))
            return false;
    return true;
}

static void choose(Loader *loader, Entry *entry, ProfileArray *profiles) {
    ProfileReader reader = reader_of(loader, entry->path);
    if (entry->is_chosen || !read_api_version(&reader, entry->profile)) return;
    entry->is_chosen = true;
    Promises *promises = new_promises(loader->arena, reader.api_version);
    promises->device.profile_name = printable(loader->arena, entry->profile->key);
    if (apply_profile(loader, entry, entry, promises))
        ARRAY_PUSH(loader->arena, *profiles, weakest_device(promises));
}

static const char *list_names(Loader *loader, const Entry *first, uint32_t count) {
    Text list = {.arena = loader->arena};
    EACH (const Entry, entry, first, count) {
        text_separate(&list, ", ");
        text_append(&list, entry->profile->key);
    }
    return text_string(&list);
}

// Returns how many profiles the file has.
static uint32_t choose_in_file(Loader *loader, Entry *first, ProfileArray *profiles) {
    uint32_t count = 0;
    bool is_in_use = false;
    for (; first + count < loader->entries + loader->entry_count && first[count].root == first->root; count++)
        is_in_use |= first[count].is_chosen || (first[count].is_required && loader->request->names.count);
    if (!is_in_use && count == 1)
        choose(loader, first, profiles);
    else if (!is_in_use)
        loader->trouble =
            arena_printf(loader->arena, "%s has %u profiles; choose with %s among %s", first->path, count,
                         loader->request->name_option, list_names(loader, first, count));
    return count;
}

const char *load_profiles(Arena *arena, const ProfileRequest *request, ProfileArray *profiles) {
    Loader loader = {.arena = arena,
                     .request = request,
                     .entries = ARENA_NEW(arena, Entry, PROFILE_LIMIT),
                     .alternative = new_promises(arena, VK_API_VERSION_1_0),
                     .common = new_promises(arena, VK_API_VERSION_1_0)};
    ARRAY_EACH (const char *const, path, request->paths)
        if (!add_file(&loader, *path)) return loader.trouble;
    uint32_t given_count = loader.entry_count;
    ARRAY_EACH (const char *const, name, request->names) {
        Entry *entry = find_entry(&loader, *name);
        if (!entry)
            return arena_printf(arena, "there is no profile `%s`; choose among %s", *name,
                                list_names(&loader, loader.entries, given_count));
        choose(&loader, entry, profiles);
    }
    for (uint32_t next = 0; next < given_count && !loader.trouble;)
        next += choose_in_file(&loader, &loader.entries[next], profiles);
    return loader.trouble;
}

Device profile_device_for(const Device *profile, const Device *enabled) {
    Device device = *profile;
    device.api_version = MIN(device.api_version, enabled->api_version);
    device.unknown_extensions = enabled->unknown_extensions;
    KEEP_COMMON_FLAGS(&device.features, &enabled->features);
    KEEP_COMMON_FLAGS(&device.extensions, &enabled->extensions);
    KEEP_COMMON_FLAGS(&device.requested_extensions, &enabled->extensions);
    return device;
}
