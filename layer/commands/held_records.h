// The tracked objects that a command buffer has used. It finds them again without a lock, and keeps what it
// points to alive, whenever the application destroys them.
#pragma once

#include "layer/state.h"

typedef struct HeldRecord {
    uint64_t handle; // zero if the slot is free
    VkObjectType type;
    uint32_t removal_count; // the tracker's, when the handle was last seen to stand for this record
    const void *value;
    Record *record;
} HeldRecord;

// Zero is an empty one.
typedef struct HeldRecords {
    HeldRecord *slots;
    uint32_t mask, count;
    uint32_t removal_count;     // the tracker's when the first was found
    ARRAY(Record *) superseded; // their handles stand for something else now; on the heap
} HeldRecords;

// The slow part of find_held.
const void *hold_anew(HeldRecords *held, LayerDevice *device, VkObjectType type, uint64_t handle,
                      bool *is_lost);

// What find_tracked would give, but DrawNeeds for a pipeline or a shader object. NULL if the handle is null
// or not known. Sets `*is_lost` if memory runs out.
static ALWAYS_INLINE const void *find_held(HeldRecords *held, LayerDevice *device, VkObjectType type,
                                           uint64_t handle, bool *is_lost) {
    for (size_t at = hash_of_handle(handle); LIKELY(held->slots); at++) {
        const HeldRecord *slot = &held->slots[at & held->mask];
        if (LIKELY(slot->handle == handle && slot->type == type &&
                   slot->removal_count == tracker_removal_count(&device->tracker)))
            return slot->value;
        if (!slot->handle) break;
    }
    return hold_anew(held, device, type, handle, is_lost);
}

// For a new recording: they stay unless one may have been destroyed.
void refresh_held(HeldRecords *held, Tracker *tracker);
void release_held(HeldRecords *held, Tracker *tracker);
