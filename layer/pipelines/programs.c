#include "layer/pipelines/programs.h"

#include "interface_match/profile/checks.h"

typedef struct RecordStore {
    ProgramStore store;
    Check *check;
} RecordStore;

static Check *check_of(ProgramStore *store) {
    return ((RecordStore *)store)->check;
}

static const Program *find_program(ProgramStore *store, uint64_t key) {
    Check *check = check_of(store);
    Record **slot = borrow_slot(check);
    *slot = tracker_find_shared(&check->device->tracker, key);
    if (*slot) return (*slot)->value;
    check->borrowed.count--;
    return NULL;
}

static Arena *begin_program(ProgramStore *store, size_t size) {
    Check *check = check_of(store);
    size_t held_size = (check->borrowed.count + check->objects.count) * sizeof(Record *);
    if (!check->record) check->record = record_create_for(check->arena, sizeof(Record) + size + held_size);
    return &check->record->arena;
}

static void finish_program(ProgramStore *store, uint64_t key, const Program *program, const Program *base) {
    Check *check = check_of(store);
    seal_record(check, program, base);
    Record **slot = borrow_slot(check);
    *slot = check->record;
    check->record = NULL;
    if (key) tracker_share(&check->device->tracker, key, *slot);
}

void keep_program(Check *check, const ProgramInfo *info) {
    RecordStore records = {{.find = find_program, .begin = begin_program, .finish = finish_program}, check};
    const Program *program = check_program(&check->match, info, &records.store);
    check_program_on_profiles(&check->match, info);
    // Of a pipeline's shader groups, the first is the pipeline's own.
    if (!check->kept) check->kept = program;
}
