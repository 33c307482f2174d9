// Checking one create info: scratch memory, the objects that it refers to, and what is kept of it.
#pragma once

#include "layer/chain.h"
#include "layer/state.h"

// Findings that are delivered with one place. A module's have a general VUID, and share a message for each
// id.
typedef struct Report {
    Findings findings;
    uint32_t stages;     // for findings that name none
    uint64_t code_hash;  // likewise
    uint64_t repeat_key; // see count_repeat; 0 unless the fault can recur at every draw
    const char *part;    // of the create info, for the place; may be NULL
} Report;

typedef struct CheckedObject {
    VkObjectType type;
    uint64_t handle;
    VkShaderStageFlags stages; // 0 if it concerns every finding
    const char *name;          // NULL for the name that the application gave the handle
    const char *noun;          // NULL for what an object of its type is in a create info
    const char *label;         // of a command buffer; may be NULL
    Record *record;            // no reference; may be NULL
} CheckedObject;

typedef struct Check {
    LayerDevice *device;
    Arena *arena; // scratch
    Match match;  // its kind is PROGRAM_GRAPHICS until a check sets it
    // Set it to what find_tracked should give for the new object. It lives in keep_arena, and may point
    // into anything that this check got from find_tracked or read_code.
    const void *kept;
    bool is_malformed; // see given_count

    const char *command;
    const void *batch_context; // what the hook knows of the whole call; may be NULL
    uint32_t element;          // in the call's create infos; ABSENT if it takes only one
    Record *record;
    ARRAY(Record *) borrowed;
    ARRAY(CheckedObject) objects;
    ARRAY(Report *) reports;
} Check;

// Runs under arena_try with no lock held, and adds what it finds to check->match.findings.
typedef void CheckFunction(Check *check, const void *info);

// The count of an array that the specification requires. If the array is null, that is 0: the create info is
// then malformed, which is for other layers to report, so the call goes down unchecked and nothing is kept.
static inline uint32_t given_count(Check *check, const void *array, uint32_t count) {
    if (array || !count) return count;
    check->is_malformed = true;
    return 0;
}

// Memory that lasts as long as the new object, or anything that has kept it.
Arena *keep_arena(Check *check);

// Makes that memory the record of `value`. It holds all that the check has found and borrowed so far; or,
// unless `base` is NULL, only the borrowed record of that value.
void seal_record(Check *check, const void *value, const void *base);

// What was kept for a handle. NULL if the handle is null or unknown, and then checks that need it are
// skipped. Messages name the object.
const void *find_tracked(Check *check, VkObjectType type, uint64_t handle);
// The same for an object that concerns only some stages.
const void *find_tracked_for(Check *check, VkObjectType type, uint64_t handle, VkShaderStageFlags stages);

// A place for a reference, which is released with the check. Fill it at once.
Record **borrow_slot(Check *check);
// A further list of findings.
Report *add_report(Check *check);

// Scratch arenas are reused, so that most checks allocate nothing.
Arena take_scratch(LayerDevice *device);
void return_scratch(LayerDevice *device, Arena *scratch);

typedef struct Outcome {
    Record *record; // a reference, or NULL
    bool is_withheld;
} Outcome;

// Checks and delivers.
void run_check(LayerDevice *device, const char *command, uint32_t element, CheckFunction *function,
               const void *info, Outcome *outcome);
// Tracks the non-dispatchable handle at `created`, or releases the record if that is null.
void track_outcome(LayerDevice *device, Outcome outcome, VkObjectType type, const void *created);
