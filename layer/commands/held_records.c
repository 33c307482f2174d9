#include "layer/commands/held_records.h"

#include "interface_match/draw/needs.h"
#include "layer/check.h"
#include "layer/heap_array.h"

#include <stdlib.h>

enum { FIRST_SLOT_COUNT = 32 };

typedef struct Gathering {
    Arena scratch;
    const Program *program;
    Record *record;
} Gathering;

static void gather(void *context) {
    Gathering *gathering = context;
    Record *record = gathering->record = record_create(&gathering->scratch);
    record->value = gather_draw_needs(&gathering->scratch, &record->arena, gathering->program);
}

// They are worked out when the program is first bound, so that creating one costs nothing more.
static const DrawNeeds *needs_of(LayerDevice *device, Record *program) {
    Record *derived = atomic_load(&program->derived);
    if (derived) return derived->value;
    Gathering gathering = {.scratch = take_scratch(device), .program = program->value};
    bool is_complete = arena_try(&gathering.scratch, gather, &gathering);
    return_scratch(device, &gathering.scratch);
    if (is_complete && atomic_compare_exchange_strong(&program->derived, &derived, gathering.record))
        return gathering.record->value;
    record_release(&device->tracker, gathering.record);
    return derived ? derived->value : NULL;
}

static HeldRecord *slot_for(const HeldRecords *held, VkObjectType type, uint64_t handle) {
    size_t at = hash_of_handle(handle) & held->mask;
    while (held->slots[at].handle && (held->slots[at].handle != handle || held->slots[at].type != type))
        at = (at + 1) & held->mask;
    return &held->slots[at];
}

static bool make_room(HeldRecords *held) {
    if (held->slots && held->count <= held->mask / 2) return true;
    HeldRecords old = *held;
    uint32_t count = old.slots ? 2 * (old.mask + 1) : FIRST_SLOT_COUNT;
    HeldRecord *slots = os_allocate(array_size(count, sizeof *slots));
    if (!slots) return false;
    held->slots = memset(slots, 0, count * sizeof *slots);
    held->mask = count - 1;
    EACH (const HeldRecord, slot, old.slots, old.mask + 1)
        if (slot->handle) *slot_for(held, slot->type, slot->handle) = *slot;
    free(old.slots);
    return true;
}

const void *hold_anew(HeldRecords *held, LayerDevice *device, VkObjectType type, uint64_t handle,
                      bool *is_lost) {
    Tracker *tracker = &device->tracker;
    uint32_t removal_count = tracker_removal_count(tracker);
    Record *record = handle ? tracker_find(tracker, type, handle) : NULL;
    if (!record || !record->value) {
        record_release(tracker, record);
        return NULL;
    }
    bool is_program = type == VK_OBJECT_TYPE_PIPELINE || type == VK_OBJECT_TYPE_SHADER_EXT;
    const void *value = is_program ? needs_of(device, record) : record->value;
    HeldRecord *slot = value && make_room(held) ? slot_for(held, type, handle) : NULL;
    bool supersedes = slot && slot->handle && slot->record != record;
    if (!slot || (supersedes && !HEAP_ARRAY_RESERVE(held->superseded, 1))) {
        record_release(tracker, record);
        if (!*is_lost) report_lack_of_memory(&device->instance->messenger, "the rest of a command buffer");
        *is_lost = true;
        return NULL;
    }
    if (supersedes)
        held->superseded.items[held->superseded.count++] = slot->record;
    else
        record_release(tracker, slot->record);
    if (!held->count) held->removal_count = removal_count;
    held->count += !slot->handle;
    *slot = (HeldRecord){handle, type, removal_count, value, record};
    return value;
}

static void release_all(HeldRecords *held, Tracker *tracker) {
    EACH (HeldRecord, slot, held->slots, held->mask + 1) {
        if (slot->handle) record_release(tracker, slot->record);
        *slot = (HeldRecord){0};
    }
    ARRAY_EACH (Record *, record, held->superseded) record_release(tracker, *record);
    held->count = held->superseded.count = 0;
}

void refresh_held(HeldRecords *held, Tracker *tracker) {
    if (held->count && held->removal_count != tracker_removal_count(tracker)) release_all(held, tracker);
}

void release_held(HeldRecords *held, Tracker *tracker) {
    release_all(held, tracker);
    free(held->slots);
    free((void *)held->superseded.items);
    *held = (HeldRecords){0};
}
