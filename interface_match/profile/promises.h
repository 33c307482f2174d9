// What the capabilities of a profile promise, and how promises combine.
#pragma once

#include "interface_match/profile/tables.h"

typedef struct Promises {
    Device device; // a trait counts only if it is stated
    // By trait: the newest API version among the profiles that state it, or 0.
    uint32_t *stated_in;
    bool vertex_formats[FORMAT_COUNT];
} Promises;

Promises *new_promises(Arena *arena, uint32_t api_version);
void copy_promises(Promises *to, const Promises *from);

// `values` has trait->count numbers. The better of these and any earlier ones holds.
void promise_trait(Promises *promises, const DeviceTrait *trait, const double *values, uint32_t api_version);
// Leaves only what `other` promises too.
void keep_common_promises(Promises *promises, const Promises *other);
// The weakest device that keeps the promises and conforms to its version of Vulkan.
Device weakest_device(const Promises *promises);

// For structs and arrays that hold nothing but Booleans.
#define KEEP_COMMON_FLAGS(ours, theirs)                                                                      \
    keep_common_flags((bool *)(ours), (const bool *)(theirs), sizeof *(ours))

static inline void keep_common_flags(bool *ours, const bool *theirs, size_t count) {
    for (size_t i = 0; i < count; i++) ours[i] &= theirs[i];
}
