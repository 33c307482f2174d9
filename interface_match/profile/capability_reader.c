#include "interface_match/profile/capability_reader.h"

#include <float.h>
#include <stdlib.h>

bool refuse_profile(const ProfileReader *reader, const Json *place, const char *format, ...) {
    if (*reader->trouble) return false;
    Text text = {.arena = reader->arena};
    text_printf(&text, "%s:%u: ", reader->path, place->line);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    *reader->trouble = text_string(&text);
    return false;
}

bool require_kind(const ProfileReader *reader, const Json *value, JsonKind kind, const char *what) {
    if (value->kind == kind) return true;
    return value->key ? refuse_profile(reader, value, "`%s` must be %s", value->key, what)
                      : refuse_profile(reader, value, "this must be %s", what);
}

// For tables whose rows start with their name.
static int compare_name(const void *name, const void *row) {
    return strcmp(name, *(const char *const *)row);
}

static const ProfileStruct *find_struct(const char *name) {
    return bsearch(name, profile_structs, profile_struct_count, sizeof *profile_structs, compare_name);
}

static const ProfileEnumerant *find_enumerant(const Json *name) {
    return bsearch(json_string_or(name, ""), profile_enumerants, profile_enumerant_count,
                   sizeof *profile_enumerants, compare_name);
}

static bool read_number(const Json *value, TraitStorage storage, double *number) {
    // The exports of gpuinfo.org put 64-bit numbers and some masks in quotes.
    const char *digits = json_string_or(value, "");
    if (*digits && !digits[strspn(digits, "0123456789")] &&
        (storage == STORED_AS_UINT64 || storage == STORED_AS_FLAGS)) {
        *number = (double)strtoull(digits, NULL, 10);
        return storage == STORED_AS_UINT64 || *number <= UINT32_MAX;
    }
    if (!json_is(value, JSON_INTEGER) && !json_is(value, JSON_REAL)) return false;
    *number =
        value->kind == JSON_REAL ? value->real : (double)value->magnitude * (value->is_negative ? -1 : 1);
    switch (storage) {
    case STORED_AS_FLOAT: return *number >= -FLT_MAX && *number <= FLT_MAX;
    case STORED_AS_INT32: return *number >= INT32_MIN && *number <= INT32_MAX && *number == (int32_t)*number;
    case STORED_AS_UINT64: return *number >= 0;
    default: return *number >= 0 && *number <= UINT32_MAX && *number == (uint32_t)*number;
    }
}

// A bit that is newer than the tables is one that no rule asks for.
static bool read_flags(const Json *value, double *flags) {
    if (value->kind != JSON_ARRAY) return read_number(value, STORED_AS_FLAGS, flags);
    uint32_t bits = 0;
    JSON_EACH (name, value) {
        if (strncmp(json_string_or(name, ""), "VK_", 3) != 0) return false;
        if (find_enumerant(name)) bits |= find_enumerant(name)->value;
    }
    *flags = bits;
    return true;
}

static bool read_numbers(const Json *value, const DeviceTrait *trait, double *numbers) {
    if (trait->count == 1) return read_number(value, trait->storage, numbers);
    if (value->kind == JSON_OBJECT)
        return trait->count == 2 && read_number(json_member(value, "width"), trait->storage, &numbers[0]) &&
               read_number(json_member(value, "height"), trait->storage, &numbers[1]);
    uint32_t count = 0;
    JSON_EACH (item, value)
        if (count == trait->count || !read_number(item, trait->storage, &numbers[count++])) return false;
    return count == trait->count;
}

// NULL, or what the value should have been.
static const char *read_values(const Json *value, const DeviceTrait *trait, double *values) {
    switch (trait->storage) {
    case STORED_AS_BOOL:
    case STORED_AS_BOOL32:
        if (value->kind != JSON_BOOLEAN) return "true or false";
        *values = value->boolean;
        return NULL;
    case STORED_AS_FLAGS: return read_flags(value, values) ? NULL : "an array of Vulkan's names for its bits";
    case STORED_AS_ENUM:
        if (!find_enumerant(value)) return "Vulkan's name for one of its values";
        *values = find_enumerant(value)->value;
        return NULL;
    default:
        if (read_numbers(value, trait, values)) return NULL;
        if (trait->count > 1) return trait->count == 2 ? "two numbers" : "three numbers";
        return trait->storage == STORED_AS_FLOAT ? "a number"
                                                 : "a whole number in the range of its type, without quotes";
    }
}

static bool read_member(const ProfileReader *reader, const ProfileStruct *group, const Json *value,
                        Promises *promises) {
    EACH (const ProfileMember, member, profile_members + group->first_member, group->member_count) {
        if (strcmp(member->name, value->key) != 0) continue;
        if (member->trait == NO_TRAIT) return true;
        double values[3] = {0};
        const char *wanted = read_values(value, &device_traits[member->trait], values);
        if (wanted) return refuse_profile(reader, value, "`%s` must be %s", value->key, wanted);
        promise_trait(promises, &device_traits[member->trait], values, reader->api_version);
        return true;
    }
    return refuse_profile(reader, value, "%s has no member `%s`", group->name, value->key);
}

// A struct that is newer than the tables holds nothing that a rule asks for.
static bool read_struct(const ProfileReader *reader, const Json *object, const char *name,
                        Promises *promises) {
    if (!require_kind(reader, object, JSON_OBJECT, "an object")) return false;
    const ProfileStruct *group = find_struct(name);
    if (!group) return true;
    JSON_EACH (value, object)
        if (!read_member(reader, group, value, promises)) return false;
    return true;
}

static bool starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

// The two structs of Vulkan 1.0 may come wrapped in those that start a chain.
static bool read_chained_struct(const ProfileReader *reader, const Json *object, Promises *promises) {
    const char *name = object->key;
    if (!starts_with(name, "Vk"))
        return refuse_profile(reader, object,
                              "`%s` is no Vulkan structure; a feature or limit belongs in one, "
                              "such as VkPhysicalDeviceFeatures",
                              name);
    if (starts_with(name, "VkPhysicalDeviceFeatures2") && json_member(object, "features"))
        return read_struct(reader, json_member(object, "features"), "VkPhysicalDeviceFeatures", promises);
    if (!starts_with(name, "VkPhysicalDeviceProperties")) return read_struct(reader, object, name, promises);
    if (json_member(object, "properties")) object = json_member(object, "properties");
    const ProfileStruct *limits = find_struct("VkPhysicalDeviceLimits");
    JSON_EACH (value, object) {
        EACH (const ProfileMember, member, profile_members + limits->first_member, limits->member_count)
            if (value->key && strcmp(member->name, value->key) == 0)
                return refuse_profile(reader, value, "`%s` belongs in `limits`", value->key);
    }
    return require_kind(reader, object, JSON_OBJECT, "an object") &&
           (!json_member(object, "limits") ||
            read_struct(reader, json_member(object, "limits"), limits->name, promises));
}

static bool read_extension(const ProfileReader *reader, const Json *extension, Promises *promises) {
    if (!starts_with(extension->key, "VK_"))
        return refuse_profile(reader, extension, "`%s` is not the name of a Vulkan extension",
                              extension->key);
    Device *device = &promises->device;
    if (!device_enable_extension(device, extension->key) && !device->unknown_extensions)
        device->unknown_extensions = printable(reader->arena, extension->key);
    return true;
}

// Of a format's features, the rules about creating a pipeline ask only for this one.
static bool read_format(const ProfileReader *reader, const Json *format, Promises *promises) {
    bool is_for_vertices = false;
    JSON_EACH (object, format) {
        const Json *wrapped = json_member(object, "formatProperties");
        JSON_EACH (bit, json_member(wrapped ? wrapped : object, "bufferFeatures"))
            is_for_vertices |= strstr(json_string_or(bit, ""), "_VERTEX_BUFFER_BIT") &&
                               !strstr(bit->string, "ACCELERATION_STRUCTURE");
    }
    for (uint32_t i = 0; is_for_vertices && i < FORMAT_COUNT; i++)
        promises->vertex_formats[i] |= strcmp(name_of_VkFormat(known_formats[i].format), format->key) == 0;
    return require_kind(reader, format, JSON_OBJECT, "an object");
}

static const struct Section {
    const char *key;
    bool (*read_item)(const ProfileReader *reader, const Json *item, Promises *promises); // may be NULL
} sections[] = {
    {"extensions", read_extension}, {"features", read_chained_struct}, {"properties", read_chained_struct},
    {"formats", read_format},       {"queueFamiliesProperties", NULL}, {"videoProfiles", NULL},
};

static bool read_section(const ProfileReader *reader, const Json *value, Promises *promises) {
    EACH (const struct Section, section, sections, COUNT_OF(sections)) {
        if (strcmp(section->key, value->key) != 0) continue;
        if (!section->read_item) return true;
        if (!require_kind(reader, value, JSON_OBJECT, "an object")) return false;
        JSON_EACH (item, value)
            if (!section->read_item(reader, item, promises)) return false;
        return true;
    }
    return refuse_profile(reader, value,
                          "`%s` is an unknown key; a capability has extensions, features, properties, "
                          "formats, queueFamiliesProperties and videoProfiles",
                          value->key);
}

bool read_capability(const ProfileReader *reader, const Json *block, Promises *promises) {
    if (!require_kind(reader, block, JSON_OBJECT, "an object")) return false;
    JSON_EACH (section, block)
        if (!read_section(reader, section, promises)) return false;
    return true;
}
