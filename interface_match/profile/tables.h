// What scripts/generate_profile.py takes from vk.xml.
#pragma once

#include "interface_match/device/tables.h"

typedef enum TraitStorage {
    STORED_AS_BOOL,
    STORED_AS_BOOL32,
    STORED_AS_FLAGS,
    STORED_AS_ENUM,
    STORED_AS_UINT32,
    STORED_AS_INT32,
    STORED_AS_UINT64,
    STORED_AS_FLOAT
} TraitStorage;

typedef enum Better { BETTER_HIGHER, BETTER_LOWER, BETTER_NEITHER } Better;

// A feature, limit or property, however many structs have it.
typedef struct DeviceTrait {
    uint32_t offset; // in Device
    uint8_t storage; // TraitStorage
    uint8_t count;   // of its numbers
    uint8_t better;  // Better
} DeviceTrait;

enum { NO_TRAIT = UINT16_MAX };

typedef struct ProfileMember {
    const char *name;
    uint16_t trait;
} ProfileMember;

typedef struct ProfileStruct {
    const char *name;
    bool holds_features;
    uint16_t first_member, member_count;
    Availability availability;
} ProfileStruct;

typedef struct ProfileEnumerant {
    const char *name;
    uint32_t value;
} ProfileEnumerant;

extern const DeviceTrait device_traits[];
extern const ProfileMember profile_members[];
// Both are sorted by name, and have a row for each alias.
extern const ProfileStruct profile_structs[];
extern const ProfileEnumerant profile_enumerants[];
extern const size_t device_trait_count, profile_struct_count, profile_enumerant_count;

// Those that the device's version, extensions and other features make mandatory.
void add_required_features(const Device *device, DeviceFeatures *required);
