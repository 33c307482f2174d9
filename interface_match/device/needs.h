// What a device must offer for a module, found by the rules that judge a module on a device.
#pragma once

#include "interface_match/device/tables.h"

// Any one of the choices meets it.
typedef struct DeviceNeed {
    const char *reason;
    uint32_t choice_count;
    const Enabler *choices; // only their kinds and names count; they live as long as the program or the need
} DeviceNeed;

struct DeviceNeeds {
    Arena *arena;
    ARRAY(DeviceNeed) list;
};

// Beyond Vulkan 1.0, with the default specialization. The result lives in `keep`.
DeviceNeeds gather_device_needs(Arena *scratch, Arena *keep, const void *code, size_t size,
                                const Reflection *reflection);
// `feature` is a literal.
void note_needed_feature(DeviceNeeds *needs, const char *reason, const char *feature);
