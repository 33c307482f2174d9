#include "shader_val/reflect/pending_bugs.h"

#include "shader_val/checks/bugs/bugs.h"

void reflect_pending_bugs(Builder *builder, EntryPoint *entry_points) {
    const Module *m = builder->m;
    for (uint32_t i = 0; m->pending_bugs && i < m->entries.count; i++) {
        const PendingBugs *pending = &m->pending_bugs[i];
        if (!pending->slice_count) continue;
        ScalarCode *slices = ARENA_RAW(builder->keep, ScalarCode, pending->slice_count);
        for (uint32_t k = 0; k < pending->slice_count; k++)
            slices[k] = copy_code(builder->keep, &pending->slices[k]);
        entry_points[i].slices = slices;
        entry_points[i].slice_count = pending->slice_count;
    }
}
