#include "layer/check.h"

#include "layer/delivery.h"
#include "layer/withheld.h"

// More than this is given back after each check, so that one huge module leaves nothing behind.
enum { LARGEST_SPARE_SCRATCH = 1 << 20 };

enum { USUAL_COUNT = 8 };

Arena take_scratch(LayerDevice *device) {
    ArenaChunk *chunk = NULL;
    for (uint32_t i = 0; !chunk && i < SPARE_SCRATCH_COUNT; i++)
        if (atomic_load(&device->spare_scratch[i])) chunk = atomic_exchange(&device->spare_scratch[i], NULL);
    return arena_from_chunk(chunk);
}

void return_scratch(LayerDevice *device, Arena *scratch) {
    if (scratch->reserved <= LARGEST_SPARE_SCRATCH) {
        arena_reset(scratch);
        for (uint32_t i = 0; i < SPARE_SCRATCH_COUNT; i++) {
            ArenaChunk *none = NULL;
            if (atomic_compare_exchange_strong(&device->spare_scratch[i], &none, scratch->chunks)) return;
        }
    }
    arena_free(scratch);
}

Arena *keep_arena(Check *check) {
    if (!check->record) check->record = record_create(check->arena);
    return &check->record->arena;
}

Record **borrow_slot(Check *check) {
    ARRAY_PUSH(check->arena, check->borrowed, NULL);
    return &check->borrowed.items[check->borrowed.count - 1];
}

const void *find_tracked_for(Check *check, VkObjectType type, uint64_t handle, VkShaderStageFlags stages) {
    if (!handle) return NULL;
    Record *record = tracker_peek(&check->device->tracker, type, handle);
    ARRAY_PUSH(check->arena, check->objects,
               (CheckedObject){.type = type, .handle = handle, .stages = stages, .record = record});
    return record ? record->value : NULL;
}

const void *find_tracked(Check *check, VkObjectType type, uint64_t handle) {
    return find_tracked_for(check, type, handle, 0);
}

Report *add_report(Check *check) {
    Report *report = ARENA_NEW(check->arena, Report, 1);
    report->findings.arena = check->arena;
    report->findings.policy = check->device->instance->settings.policy;
    ARRAY_PUSH(check->arena, check->reports, report);
    return report;
}

static void hold(Record *record, Record *other) {
    if (!other) return;
    record_retain(other);
    record->held[record->held_count++] = other;
}

void seal_record(Check *check, const void *value, const void *base) {
    Record **held =
        ARENA_RAW(keep_arena(check), Record *, base ? 1 : check->borrowed.count + check->objects.count);
    Record *record = check->record;
    record->value = value;
    record->held = held;
    ARRAY_EACH (Record *, other, check->borrowed)
        if (!base || (*other && (*other)->value == base && !record->held_count)) hold(record, *other);
    if (base) return;
    ARRAY_EACH (const CheckedObject, object, check->objects) hold(record, object->record);
}

// An object may be another name for what it borrowed, as a shader module is for its code.
static void settle_record(Check *check) {
    if (!check->kept) return;
    if (!check->record) {
        ARRAY_EACH (Record *, record, check->borrowed) {
            if (!*record || (*record)->value != check->kept) continue;
            check->record = *record;
            *record = NULL;
            return;
        }
    }
    seal_record(check, check->kept, NULL);
}

typedef struct Run {
    Check check;
    CheckFunction *function;
    const void *info;
    Outcome *outcome;
} Run;

static void check_and_deliver(void *context) {
    Run *run = context;
    Check *check = &run->check;
    check->match = (Match){.arena = check->arena,
                           .findings = &add_report(check)->findings,
                           .device = check->device->description,
                           .passed = &check->device->passed};
    run->function(check, run->info);
    if (check->is_malformed) {
        record_release(&check->device->tracker, check->record);
        check->record = NULL;
        return;
    }
    settle_record(check);
    ARRAY_EACH (Report *, report, check->reports) {
        if (!(*report)->findings.list.count) continue;
        if (drop_follow_on_findings(check->device, &(*report)->findings)) run->outcome->is_withheld = true;
        if (deliver_report(check, *report)) run->outcome->is_withheld = true;
    }
}

void run_check(LayerDevice *device, const char *command, uint32_t element, CheckFunction *function,
               const void *info, Outcome *outcome) {
    if (!device->description || !info) return;
    Arena scratch = take_scratch(device);
    Run run = {.check = {.device = device, .arena = &scratch, .command = command, .element = element},
               .function = function,
               .info = info,
               .outcome = outcome};
    // Room for what most checks need, so that the arrays seldom grow.
    Record *borrowed[USUAL_COUNT];
    CheckedObject objects[USUAL_COUNT];
    Report *reports[USUAL_COUNT];
    run.check.borrowed.items = borrowed;
    run.check.objects.items = objects;
    run.check.reports.items = reports;
    run.check.borrowed.capacity = run.check.objects.capacity = run.check.reports.capacity = USUAL_COUNT;
    if (arena_try(&scratch, check_and_deliver, &run)) {
        outcome->record = run.check.record;
    } else {
        record_release(&device->tracker, run.check.record);
        report_lack_of_memory(&device->instance->messenger, command);
    }
    ARRAY_EACH (Record *, record, run.check.borrowed)
        if (*record) record_release(&device->tracker, *record);
    return_scratch(device, &scratch);
}

void track_outcome(LayerDevice *device, Outcome outcome, VkObjectType type, const void *created) {
    uint64_t handle = 0;
    if (created) memcpy(&handle, created, sizeof handle);
    if (!handle)
        record_release(&device->tracker, outcome.record);
    else if (!tracker_add(&device->tracker, type, handle, outcome.record))
        report_lack_of_memory(&device->instance->messenger, "later uses of a new object");
}
