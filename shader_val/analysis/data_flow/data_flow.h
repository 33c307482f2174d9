// From a module to the scalar code that the checks for bugs run.
#pragma once

#include "shader_val/analysis/data_flow/scalar_code.h"
#include "shader_val/module/module.h"

// What a module may have wrong.
enum {
    CONCERN_UNDEFINED = 1 << 0,
    CONCERN_RACES = 1 << 1,
    CONCERN_INDEXES = 1 << 2,
    CONCERN_ADDRESSES = 1 << 3,
    CONCERN_PARTIAL_OUTPUTS = 1 << 4,
    CONCERN_INPUT_ELEMENTS = 1 << 5, // a loop may choose among the parts of a varying
};

static inline bool is_shared_class(uint32_t storage_class) {
    return storage_class == SpvStorageClassWorkgroup ||
           storage_class == SpvStorageClassTaskPayloadWorkgroupEXT;
}

// A large module is not lowered on the mere chance that branches which may go together do not.
static inline bool takes_conditions_as_unknown(const Module *m) {
    enum { LARGE_CODE_WORDS = 8192 };
    return m->word_count - m->functions_offset > LARGE_CODE_WORDS;
}

// One quick pass, after which most modules need no more. For a module without errors.
uint32_t survey_concerns(Module *m);

// The scalars of an output, for one vertex, that get a defined value somewhere.
typedef struct StoredOutput {
    uint32_t variable;       // its id
    uint64_t scalars;        // all bits if there are too many to tell
    uint64_t defined, unset; // those that are known to be so at some point where the outputs count
    uint32_t origin;         // the id of a variable whose undefined part is copied to it, or 0
} StoredOutput;

typedef struct LoweredEntry {
    ScalarCode code; // with no terms if the entry point cannot be followed
    StoredOutput *outputs;
    uint32_t output_count;
} LoweredEntry;

typedef struct Lowering Lowering;

// The entry points of a module share one budget of steps, in proportion to its size.
Lowering *start_lowering(Module *m, uint32_t concerns);
// The result holds until the next call. With `may_skip`, calls that seem not to matter are left out.
LoweredEntry lower_entry(Lowering *lowering, const Entry *entry, bool may_skip);
bool depends_on_skipped_call(const ScalarCode *slice);
bool is_budget_spent(const Lowering *lowering);

// The events of those concerns, with only what they depend on. It has no terms if there is no such event.
ScalarCode slice_code(Arena *arena, const ScalarCode *code, uint32_t concerns);

// Looks up the names and source lines of the sites.
void describe_sites(Lowering *lowering, ScalarCode *code);
// A deep copy of code that has been described.
ScalarCode copy_code(Arena *arena, const ScalarCode *code);
