#include "interface_match/profile/promises.h"

#include "interface_match/profile/minimums.h"

static double read_trait(const Device *device, const DeviceTrait *trait, uint32_t index) {
    const void *place = (const char *)device + trait->offset;
    switch (trait->storage) {
    case STORED_AS_BOOL: return ((const bool *)place)[index];
    case STORED_AS_INT32: return ((const int32_t *)place)[index];
    case STORED_AS_UINT64: return (double)((const uint64_t *)place)[index];
    case STORED_AS_FLOAT: return ((const float *)place)[index];
    default: return ((const uint32_t *)place)[index];
    }
}

static void write_trait(Device *device, const DeviceTrait *trait, uint32_t index, double value) {
    void *place = (char *)device + trait->offset;
    switch (trait->storage) {
    case STORED_AS_BOOL: ((bool *)place)[index] = value != 0; break;
    case STORED_AS_INT32: ((int32_t *)place)[index] = (int32_t)value; break;
    case STORED_AS_UINT64: ((uint64_t *)place)[index] = value < 0x1p64 ? (uint64_t)value : UINT64_MAX; break;
    case STORED_AS_FLOAT: ((float *)place)[index] = (float)value; break;
    default: ((uint32_t *)place)[index] = (uint32_t)value;
    }
}

// `earlier` and `later` are both true of the device.
static double better_value(const DeviceTrait *trait, double earlier, double later) {
    if (trait->storage == STORED_AS_FLAGS) return (uint32_t)earlier | (uint32_t)later;
    if (trait->better == BETTER_NEITHER) return later;
    return trait->better == BETTER_HIGHER ? MAX(earlier, later) : MIN(earlier, later);
}

static double worse_value(const DeviceTrait *trait, double a, double b) {
    if (trait->storage == STORED_AS_FLAGS) return (uint32_t)a & (uint32_t)b;
    return trait->better == BETTER_HIGHER ? MIN(a, b) : MAX(a, b);
}

Promises *new_promises(Arena *arena, uint32_t api_version) {
    Promises *promises = ARENA_NEW(arena, Promises, 1);
    promises->device = device_bare(api_version);
    promises->stated_in = ARENA_NEW(arena, uint32_t, device_trait_count);
    return promises;
}

void copy_promises(Promises *to, const Promises *from) {
    uint32_t *stated_in = memcpy(to->stated_in, from->stated_in, device_trait_count * sizeof *stated_in);
    *to = *from;
    to->stated_in = stated_in;
}

void promise_trait(Promises *promises, const DeviceTrait *trait, const double *values, uint32_t api_version) {
    Device *device = &promises->device;
    uint32_t *stated_in = &promises->stated_in[trait - device_traits];
    for (uint32_t i = 0; i < trait->count; i++)
        write_trait(device, trait, i,
                    *stated_in ? better_value(trait, read_trait(device, trait, i), values[i]) : values[i]);
    *stated_in = MAX(*stated_in, api_version);
}

void keep_common_promises(Promises *promises, const Promises *other) {
    Device *device = &promises->device;
    KEEP_COMMON_FLAGS(&device->extensions, &other->device.extensions);
    KEEP_COMMON_FLAGS(&device->requested_extensions, &other->device.requested_extensions);
    KEEP_COMMON_FLAGS(&promises->vertex_formats, &other->vertex_formats);
    for (uint32_t index = 0; index < device_trait_count; index++) {
        const DeviceTrait *trait = &device_traits[index];
        promises->stated_in[index] = MIN(promises->stated_in[index], other->stated_in[index]);
        for (uint32_t i = 0; i < trait->count; i++) {
            double ours = read_trait(device, trait, i), theirs = read_trait(&other->device, trait, i);
            if (trait->better == BETTER_NEITHER && ours != theirs) promises->stated_in[index] = 0;
            write_trait(device, trait, i, worse_value(trait, ours, theirs));
        }
    }
}

// A stated value holds even below the minimum, as some real devices do not conform. That of a required
// profile for an older version gives way to the newer version's minimum. A mask only adds bits.
static void settle_trait(Device *device, const Promises *promises, const Device *minimums, uint32_t index) {
    const DeviceTrait *trait = &device_traits[index];
    uint32_t stated_in = promises->stated_in[index];
    bool has_minimum = trait->storage <= STORED_AS_ENUM || read_trait(minimums, trait, 0) != 0;
    if ((stated_in >= device->api_version && trait->storage != STORED_AS_FLAGS) || !has_minimum) return;
    for (uint32_t i = 0; i < trait->count; i++) {
        double least = read_trait(minimums, trait, i), stated = read_trait(&promises->device, trait, i);
        write_trait(device, trait, i, stated_in ? better_value(trait, least, stated) : least);
    }
}

// The properties of what the device lacks stay unlimited, so that they raise no second error.
static void settle_traits(Device *device, const Promises *promises, bool are_features) {
    Device minimums = required_minimums(device);
    EACH (const ProfileStruct, group, profile_structs, profile_struct_count) {
        if (group->holds_features != are_features) continue;
        if (!are_features && !device_offers(device, &group->availability)) continue;
        EACH (const ProfileMember, member, profile_members + group->first_member, group->member_count)
            if (member->trait != NO_TRAIT) settle_trait(device, promises, &minimums, member->trait);
    }
}

Device weakest_device(const Promises *promises) {
    Device device = promises->device;
    device.has_wide_format_features |= device.extensions.KHR_format_feature_flags2;
    // One feature can require another, which requires a third; some minimums follow other limits.
    for (uint32_t round = 0; round < 3; round++) settle_traits(&device, promises, true);
    for (uint32_t round = 0; round < 2; round++) settle_traits(&device, promises, false);
    for (uint32_t i = 0; i < FORMAT_COUNT; i++)
        if (!promises->vertex_formats[i] && !is_required_vertex_format(&known_formats[i]))
            device.format_features[i].buffer &= ~VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT;
    return device;
}
