// One command that runs shaders, while it is checked.
#pragma once

#include "interface_match/draw/descriptors.h"
#include "layer/commands/command_buffer.h"

// None is zero, so that a new bind point has been checked for none.
typedef enum DrawKind { DRAW_VERTICES = 1, DRAW_MESHES, DRAW_CLUSTERS, DRAW_WORKGROUPS, DRAW_RAYS } DrawKind;

typedef struct DrawCommand {
    CommandName names;
    DrawKind kind;
    PointIndex point;
    bool starts_at_zero; // see Invocation
} DrawCommand;

typedef struct Draw {
    CommandBuffer *commands;
    BindPoint *point;
    const DrawCommand *command;
    Invocation invocation;
    // What the next draw must look at again: whatever has a fault, so that it is counted.
    uint32_t stays_dirty, sets_stay_dirty;
    uint32_t unfit_sets; // those that are not bound as they must be
    bool has_call;
    Call call; // use draw_call
} Draw;

// For judge_call. It is filled in only when something has to be said.
Call *draw_call(Draw *draw);
// A hash of the shaders and layouts that are bound.
uint64_t programs_key(const BindPoint *point);

// A use of an update-after-bind descriptor, to be judged at submission.
typedef struct LateUse {
    const DescriptorNeed *need;
    const DrawCommand *command;
    uint64_t set_handle;
    uint32_t set_serial, element, bytes, asked_by_sampler, label;
    Certainty certainty;
} LateUse;

static inline atomic_uint_least64_t *verdict_slot(DescriptorSet *set, const SetNeeds *needs) {
    return &set->verdicts[(needs->key >> 1) % VERDICT_COUNT];
}

// draw_descriptors.c
// Judges the set's needs one by one.
void judge_set(Draw *draw, const DrawNeeds *needs, uint32_t number, uint64_t verdict);
void judge_varying_needs(Draw *draw, const DrawNeeds *needs, uint32_t dirty_sets, bool is_push_dirty);
// `programs` is a key of all the shaders that may run into the same fault. `set` is in a TrackedSet unless it
// is pushed.
void report_descriptor(Call *call, uint64_t programs, DescriptorFault fault) COLD;

// draw_addresses.c
void judge_addresses(Draw *draw, const DrawNeeds *needs);
