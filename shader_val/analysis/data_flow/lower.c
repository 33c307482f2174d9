// Sets up the lowering of a module, and of each of its entry points.
#include "shader_val/analysis/call_graph.h"
#include "shader_val/analysis/data_flow/lowering.h"
#include "shader_val/analysis/step_budget.h"

// The opaque ones at the start of Lowering.scalars can stand for any value.
enum { OPAQUE_SCALARS = 1 + MOST_SCALARS };

#define RESERVE(arena, array, size)                                                                          \
    ((array).capacity = (size),                                                                              \
     (array).items = arena_uninitialized(arena, sizeof *(array).items * (array).capacity))

Lowering *start_lowering(Module *m, uint32_t concerns) {
    Arena *arena = m->arena;
    Lowering *l = ARENA_NEW(arena, Lowering, 1);
    l->m = m;
    l->concerns = concerns;
    l->budget = step_budget(m);
    l->values = ARENA_NEW(arena, uint32_t, m->bound);
    l->blocks = ARENA_NEW(arena, BlockState, m->blocks.count);
    l->orders = ARENA_NEW(arena, WordArray, m->functions.count);
    l->quietness = ARENA_NEW(arena, uint8_t, m->functions.count);
    l->output_indexes = ARENA_RAW(arena, uint32_t, m->variables.count);
    l->shapes = measure_shapes(m);
    // Guesses that spare most modules the growing of these arrays.
    uint32_t ids = MIN(m->bound, 1U << 14) + 16, blocks = MIN(m->blocks.count, 1U << 12) + 4;
    RESERVE(arena, l->terms, 2 * ids);
    RESERVE(arena, l->scalars, 3 * ids + OPAQUE_SCALARS);
    RESERVE(arena, l->locations, ids / 2);
    RESERVE(arena, l->changes, ids);
    RESERVE(arena, l->slots, ids / 2);
    RESERVE(arena, l->joined, ids);
    RESERVE(arena, l->global_ids, ids / 2);
    RESERVE(arena, l->regions, 2 * blocks);
    RESERVE(arena, l->edges, 2 * blocks);
    RESERVE(arena, l->departures, 2 * blocks);
    memset(l->scalars.items, 0, OPAQUE_SCALARS * sizeof(uint32_t));
    return l;
}

bool is_budget_spent(const Lowering *l) {
    return l->budget <= 0;
}

static void start_entry(Lowering *l, const Entry *entry) {
    Arena *arena = l->m->arena;
    ARRAY_EACH (const uint32_t, id, l->global_ids) l->values[*id] = 0;
    l->global_ids.count = l->locations.count = l->steps.count = l->outputs.count = l->slots.count = 0;
    l->changes.count = l->departures.count = l->pending.count = 0;
    l->terms.count = l->regions.count = l->edges.count = l->joined.count = l->sites.count = 0;
    l->scalars.count = OPAQUE_SCALARS;
    l->entry = entry;
    l->offset = entry->function->end_offset;
    l->has_failed = false;
    l->nesting = l->version = 0;
    l->first_open_change = 1;
    // Value 1 is opaque both as scalars and as a location.
    for (int i = 0; i < 2; i++)
        ARRAY_PUSH(arena, l->locations, (Location){.storage_class = ABSENT, .scalar = ABSENT});
    ARRAY_PUSH(arena, l->steps, (IndexStep){0});
    ARRAY_PUSH(arena, l->changes, (Change){0});
    ARRAY_PUSH(arena, l->departures, (Departure){0});
    ARRAY_PUSH(arena, l->sites, (Site){0});
    ARRAY_PUSH(arena, l->terms, (Term){.kind = TERM_OPAQUE, .traits = TRAIT_UNKNOWN});
    ARRAY_PUSH(arena, l->regions, (Region){0});
    ARRAY_PUSH(arena, l->regions, (Region){.first_term = 1});
}

// The invocations of a patch or of a primitive are numbered like those of a workgroup.
static void lower_workgroup_size(Lowering *l, uint32_t size[3]) {
    const Module *m = l->m;
    const Entry *entry = l->entry;
    if (entry->stage & (STAGE_CONTROL | STAGE_GEOMETRY)) {
        const uint32_t *mode = entry_mode(m, entry,
                                          entry->stage == STAGE_CONTROL ? SpvExecutionModeOutputVertices
                                                                        : SpvExecutionModeInvocations);
        for (uint32_t axis = 0; mode && axis < 3; axis++)
            size[axis] = add_constant(l, 32, axis ? 1 : mode[ModeOutputVertices_VertexCount]);
    }
    if (!(entry->stage & STAGES_WORKGROUP)) return;
    const uint32_t *literals = entry_mode(m, entry, SpvExecutionModeLocalSize),
                   *ids = entry_mode(m, entry, SpvExecutionModeLocalSizeId);
    for (uint32_t axis = 0; axis < 3; axis++)
        size[axis] =
            size_of(l, m->ids[m->workgroup_size].type) == 3 && m->ids[m->workgroup_size].flags & ID_CONSTANT
                ? scalar_of_id(l, m->workgroup_size, axis)
            : literals ? add_constant(l, 32, literals[ModeLocalSize_XSize + axis])
            : ids      ? scalar_of_id(l, ids[ModeLocalSizeId_XSize + axis], 0)
                       : 0;
}

LoweredEntry lower_entry(Lowering *l, const Entry *entry, bool may_skip) {
    Module *m = l->m;
    if (is_budget_spent(l)) return (LoweredEntry){0};

    start_entry(l, entry);
    l->skips_quiet_calls = may_skip && !follows_undefined(l) && !(l->concerns & CONCERN_INPUT_ELEMENTS);
    // A loop must find the slots of all that its callees store.
    ARRAY_EACH (const Reference, use, entry->uses) {
        const Variable *variable = &m->variables.items[use->index];
        if (can_go_on(l) && (variable->storage_class == SpvStorageClassPrivate ||
                             variable->storage_class == SpvStorageClassOutput))
            value_of(l, variable->id);
    }
    l->budget -= entry->uses.count + entry->modes.count;
    l->global_slot_count = l->slots.count;
    if (lower_function(l, entry->function) && entry->stage != STAGE_GEOMETRY) finish_outputs(l);
    LoweredEntry lowered = {.outputs = l->outputs.items, .output_count = l->outputs.count};
    ScalarCode *code = &lowered.code;
    lower_workgroup_size(l, code->workgroup_size);
    if (!can_go_on(l)) return (LoweredEntry){0};
    code->region_count = l->regions.count;
    ARRAY_PUSH(m->arena, l->regions, (Region){.first_term = l->terms.count});
    code->term_count = l->terms.count;
    code->edge_count = l->edges.count;
    code->joined_count = l->joined.count;
    code->site_count = l->sites.count;
    code->terms = l->terms.items;
    code->regions = l->regions.items;
    code->edges = l->edges.items;
    code->joined = l->joined.items;
    code->sites = l->sites.items;
    return lowered;
}
