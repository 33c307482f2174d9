#include "shader_val/reflect/varying_scalars.h"

#include "shader_val/checks/bugs/bugs.h"
#include "shader_val/module/debug_info.h"

enum { STAGES_WITH_VARYING_INPUTS = STAGE_CONTROL | STAGE_EVALUATION | STAGE_GEOMETRY | STAGE_FRAGMENT };

// Its type for one vertex, or NULL if it is no varying, or the scalars of that cannot be told apart.
static const Type *varying_type(const Liveness *live, const Entry *entry, const VariableUse *totals,
                                uint32_t index) {
    const Variable *variable = &live->m->variables.items[index];
    if (is_builtin_variable(variable) || variable->qualifiers.flags & QUALIFIER_PER_VIEW) return NULL;
    bool is_per_vertex =
        variable->type->kind & KIND_ARRAY && totals[index].variable->arrayed_stages & entry->stage;
    const Type *type = is_per_vertex ? variable->type->element : variable->type;
    return type->kind && live->shapes[type->index].is_exact && scalar_count(live->shapes, type) <= 64 ? type
                                                                                                      : NULL;
}

// The scalars that are set for any vertex.
static uint64_t for_one_vertex(uint64_t scalars, uint32_t size) {
    if (size == 64) return scalars;
    uint64_t folded = 0;
    for (; scalars; scalars >>= size) folded |= scalars & (((uint64_t)1 << size) - 1);
    return folded;
}

static void reflect_inputs(Liveness *live, const Entry *entry, VariableUse *totals) {
    const Module *m = live->m;
    find_used_inputs(live, entry,
                     m->pending_bugs ? &m->pending_bugs[entry - m->entries.items].choices : NULL);
    ARRAY_EACH (const Reference, use, entry->uses) {
        const Variable *variable = &m->variables.items[use->index];
        const Type *type = variable->storage_class == SpvStorageClassInput
                               ? varying_type(live, entry, totals, use->index)
                               : NULL;
        if (type)
            totals[use->index].scalars_used =
                for_one_vertex(live->scalars[variable->id], scalar_count(live->shapes, type));
        live->scalars[variable->id] = 0;
    }
}

static void reflect_output(Builder *builder, const Liveness *live, const Entry *entry,
                           const StoredOutput *output, VariableUse *totals) {
    Module *m = builder->m;
    const Type *type = varying_type(live, entry, totals, m->ids[output->variable].index);
    if (!type) return;
    uint32_t size = scalar_count(live->shapes, type);
    UnstoredScalars unstored = {.scalars =
                                    ~for_one_vertex(output->scalars, size) & UINT64_MAX >> (64 - size)};
    if (!unstored.scalars) return;
    if (output->origin) unstored.source = reflect_name(builder, debug_name(m, output->origin));
    totals[m->ids[output->variable].index].unstored = ARENA_COPY(builder->keep, &unstored, 1);
}

void reflect_varying_scalars(Builder *builder, Liveness *live, const Entry *entry, VariableUse *totals) {
    Module *m = builder->m;
    if (m->options->purpose != MODULE_FOR_PIPELINES || !can_search_for_bugs(m)) return;
    const PendingBugs *pending = m->pending_bugs ? &m->pending_bugs[entry - m->entries.items] : NULL;
    bool has_outputs = pending && pending->output_count && entry->stage != STAGE_FRAGMENT;
    if (!has_outputs && !(entry->stage & STAGES_WITH_VARYING_INPUTS)) return;
    if (!live->m) *live = start_liveness(m, measure_shapes(m));
    if (entry->stage & STAGES_WITH_VARYING_INPUTS) reflect_inputs(live, entry, totals);
    if (!has_outputs) return;
    EACH (const StoredOutput, output, pending->outputs, pending->output_count)
        reflect_output(builder, live, entry, output, totals);
}
