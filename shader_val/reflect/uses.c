// Gathers, for each entry point, the accesses of all the functions that it reaches.
#include "shader_val/reflect/accesses.h"
#include "shader_val/reflect/skipped_outputs.h"
#include "shader_val/reflect/varying_scalars.h"

#include <stdlib.h>

typedef struct Gatherer {
    Builder *builder;
    VariableUse *totals; // by the index in Module.variables; zero between entry points
    WordArray listed;
} Gatherer;

static VariableUse *total_of(Gatherer *gatherer, uint32_t index) {
    VariableUse *total = &gatherer->totals[index];
    const ShaderVariable *variable = gatherer->builder->variables[index];
    if (!total->variable && variable) {
        *total = (VariableUse){variable};
        if (variable->has_initializer) total->members_written = total->elements_used = UINT64_MAX;
        ARRAY_PUSH(gatherer->builder->m->arena, gatherer->listed, index);
    }
    return total;
}

static int compare_words(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void gather(Gatherer *gatherer, const Entry *entry, const VariableUse *accesses) {
    const Module *m = gatherer->builder->m;
    EACH (const uint32_t, id, entry->interface_ids, entry->interface_count)
        if (global_variable(m, *id)) total_of(gatherer, m->ids[*id].index);
    ARRAY_EACH (const uint32_t, index, entry->functions) {
        const Function *function = &m->functions.items[*index];
        for (uint32_t use = function->first_use; use < function->first_use + function->use_count; use++) {
            VariableUse *total = total_of(gatherer, m->global_uses.items[use].index);
            total->access |= ACCESS_USED | accesses[use].access;
            total->members_read |= accesses[use].members_read;
            total->members_written |= accesses[use].members_written;
            total->elements_used |= accesses[use].elements_used;
        }
    }
}

void reflect_uses(Builder *builder, EntryPoint *entry_points) {
    Module *m = builder->m;
    const VariableUse *accesses = find_accesses(m);
    struct OutputFlow *flow = follow_outputs(m);
    Gatherer gatherer = {builder, ARENA_NEW(m->arena, VariableUse, m->variables.count)};
    Liveness live = {0};
    for (uint32_t i = 0; i < m->entries.count; i++) {
        gatherer.listed.count = 0;
        gather(&gatherer, &m->entries.items[i], accesses);
        reflect_varying_scalars(builder, &live, &m->entries.items[i], gatherer.totals);
        if (gatherer.listed.count > 1)
            qsort(gatherer.listed.items, gatherer.listed.count, sizeof(uint32_t), compare_words);
        VariableUse *uses = ARENA_RAW(builder->keep, VariableUse, gatherer.listed.count);
        entry_points[i].uses = uses;
        entry_points[i].use_count = gatherer.listed.count;
        ARRAY_EACH (const uint32_t, index, gatherer.listed) {
            gatherer.totals[*index].skipped = skipped_output(builder, flow, &m->entries.items[i], *index);
            const Variable *variable = &m->variables.items[*index];
            if (variable->feeds_descriptor_index)
                gatherer.totals[*index].access |= ACCESS_INDEXES_DESCRIPTORS;
            if (variable->is_dynamically_uniform) gatherer.totals[*index].access |= ACCESS_UNIFORM_VALUE;
            *uses++ = gatherer.totals[*index];
            gatherer.totals[*index].variable = NULL;
        }
    }
}
