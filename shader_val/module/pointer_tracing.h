// From a pointer, or from a descriptor that was loaded, back to its variable. The trail ends at a parameter,
// a phi, a selection or a loaded pointer. All of it is safe on a module with errors.
#pragma once

#include "shader_val/module/module.h"

// The global variable that a pointer was derived from by access chains and copies, or NULL. One look-up.
static inline const Variable *root_variable(const Module *m, uint32_t pointer) {
    return global_variable(m, m->ids[pointer].root);
}

// One step back: the base of an access chain, the original of a copy, the pointer that a value other than a
// pointer was loaded through, or the image of an OpSampledImage, an OpImage or a texel pointer. Otherwise 0.
uint32_t derived_from(const Module *m, uint32_t id);

// No compiler makes a longer trail, and stopping keeps the work linear.
enum { TRAIL_LIMIT = 16 };

// `step` is the id, and then each that it is derived from.
#define EACH_TRAIL_STEP(step, m, id)                                                                         \
    for (uint32_t step = (id), step##_left = TRAIL_LIMIT; step && step##_left;                               \
         step = derived_from(m, step), step##_left--)

// The global variable at the end of the trail, or NULL. For a sampler, start at that operand of
// OpSampledImage.
const Variable *traced_variable(const Module *m, uint32_t id);

enum { PATH_INDEX_LIMIT = 16 };

typedef struct AccessPath {
    uint32_t root; // where the trail ends
    // False if it has an untyped or stepping chain, or is past a limit. There are no indexes then.
    bool is_exact;
    uint32_t index_count;
    uint32_t indexes[PATH_INDEX_LIMIT]; // ids, from the root's type inwards, of all chains on the trail
} AccessPath;

AccessPath access_path(const Module *m, uint32_t id);
