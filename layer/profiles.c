#include "layer/profiles.h"

#include "interface_match/profile/tables.h"
#include "notices_rules.h"

enum { LISTED_NAME_LIMIT = 12 };

// The names that vulkaninfo gives to its files and profiles have commas within parentheses.
static PathArray split_list(Arena *arena, const char *list) {
    PathArray items = {0};
    for (const char *start = list, *end; start && *(start += strspn(start, ",; ")); start = end) {
        int depth = 0;
        for (end = start; *end && (depth > 0 || !strchr(",;", *end)); end++)
            depth += (*end == '(') - (*end == ')');
        int length = (int)(end - start);
        while (start[length - 1] == ' ') length--;
        ARRAY_PUSH(arena, items, arena_printf(arena, "%.*s", length, start));
    }
    return items;
}

ProfileArray load_instance_profiles(const Settings *settings, Findings *notices) {
    Arena *arena = notices->arena;
    ProfileRequest request = {.paths = split_list(arena, settings->profile),
                              .names = split_list(arena, settings->profile_name),
                              .name_option = "the setting profile_name"};
    if (request.paths.count > 1 && os_exists(settings->profile)) {
        request.paths.items[0] = settings->profile;
        request.paths.count = 1;
    }
    ProfileArray profiles = {0};
    const char *trouble = request.paths.count   ? load_profiles(arena, &request, &profiles)
                          : request.names.count ? "the setting profile_name needs the setting profile"
                                                : NULL;
    if (!trouble) return profiles;
    findings_add(notices, &(Finding){.rule = &rule_profile_unusable}, "no profile is checked: %s",
                 printable(arena, trouble));
    return (ProfileArray){0};
}

typedef struct NameList {
    Text text;
    uint32_t count;
} NameList;

static void add_name(NameList *list, const char *name) {
    if (++list->count > LISTED_NAME_LIMIT) return;
    text_separate(&list->text, ", ");
    text_append(&list->text, name);
}

static void note_unpromised(const Device *device, const Device *profile, Findings *notices) {
    NameList list = {.text.arena = notices->arena};
    Device unpromised = *device;
    EACH (const ProfileStruct, group, profile_structs, profile_struct_count) {
        EACH (const ProfileMember, member, profile_members + group->first_member,
              group->holds_features ? group->member_count : 0) {
            uint32_t offset = device_traits[member->trait].offset;
            if (((bool *)&unpromised)[offset] && !((const bool *)profile)[offset])
                add_name(&list, member->name);
            ((bool *)&unpromised)[offset] = false;
        }
    }
    for (size_t i = 0; i < vulkan_extension_count; i++)
        if (((const bool *)&device->requested_extensions)[i] && !((const bool *)&profile->extensions)[i])
            add_name(&list, vulkan_extensions[i].name);
    if (list.count > LISTED_NAME_LIMIT)
        text_printf(&list.text, " and %u more", list.count - LISTED_NAME_LIMIT);
    if (list.count)
        findings_add(notices, &(Finding){.rule = &rule_profile_lacks_enabled},
                     "the device enables what profile %s does not guarantee: %s", profile->profile_name,
                     text_string(&list.text));
}

void attach_device_profiles(Device *device, ProfileArray profiles, Findings *notices) {
    Device *narrowed = ARENA_RAW(notices->arena, Device, profiles.count);
    for (uint32_t i = 0; i < profiles.count; i++) {
        narrowed[i] = profile_device_for(&profiles.items[i], device);
        note_unpromised(device, &profiles.items[i], notices);
    }
    device->profiles = narrowed;
    device->profile_count = profiles.count;
}
