#include "layer/call.h"

typedef struct Run {
    const Call *call;
    uint64_t key;
    CheckFunction *function;
    const void *context;
    bool *is_clean;
} Run;

const char *mention(Check *check, VkObjectType type, const char *noun, const Named *object) {
    const char *name = name_of(&check->device->objects, object, check->arena);
    ARRAY_PUSH(check->arena, check->objects,
               (CheckedObject){.type = type, .handle = object->handle, .name = name, .noun = noun});
    return name;
}

static void run_with_objects(Check *check, const void *context) {
    const Run *run = context;
    const Call *call = run->call;
    Report *report = check->reports.items[0];
    check->match.command = call->command->subject;
    if (call->submitted_by)
        report->part = arena_printf(check->arena, "as submitted by %s", call->submitted_by);
    if (call->mention_context) call->mention_context(check, call);
    run->function(check, run->context);
    report->repeat_key = run->key;
    *run->is_clean = has_found_nothing(&check->match);
}

bool judge_call(Call *call, uint64_t key, CheckFunction *function, const void *context) {
    LayerDevice *device = call->device;
    if (call->is_lost && *call->is_lost) return true;
    // The ids are the command's, so the user's filter may let a fault pass in one command and not in another.
    uint64_t own_key = (key + (uintptr_t)call->command->subject + ((uint64_t)(uintptr_t)device << 16)) | 1;
    const Match memory = {.findings = &(Findings){0}, .passed = &device->passed};
    if (has_passed(&memory, own_key)) return true;
    if (count_repeat(&device->instance->messenger, own_key, &call->is_withheld)) return false;
    bool is_clean = false;
    Outcome outcome = {0};
    run_check(device, call->command->name, ABSENT, run_with_objects,
              &(Run){call, own_key, function, context, &is_clean}, &outcome);
    record_release(&device->tracker, outcome.record);
    call->is_withheld |= outcome.is_withheld;
    if (is_clean) note_pass(&memory, own_key);
    return is_clean;
}

bool is_first_in_call(Call *call, uint64_t key) {
    EACH (const uint64_t, cause, call->causes, call->cause_count)
        if (*cause == key) return false;
    if (call->cause_count < CAUSE_LIMIT) call->cause_count++;
    call->causes[call->cause_count - 1] = key;
    return true;
}
