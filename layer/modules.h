// SPIR-V code however it is given: validated once for each device, and remembered while something uses it.
#pragma once

#include "interface_match/stage.h"
#include "layer/check.h"

// All that is kept of the code. A shader module is tracked as one of these.
typedef struct KnownCode {
    uint64_t hash[2];
    const Reflection *reflection; // NULL if the code is damaged
    PreparedModule prepared;      // if there is a reflection
    Findings findings;
    const Findings *entry_point_findings; // of check_sole_entry_point; NULL if there are none
} KnownCode;

// Checks the code against the specification and the device, and keeps it known for as long as the new object
// lives. `stage` is 0 for a shader module. NULL if it is not SPIR-V.
const KnownCode *read_code(Check *check, const void *code, size_t size, VkShaderStageFlagBits stage);
// `form` is what the driver gets in place of SPIR-V.
void note_missing_code(Check *check, const char *form);

// `code` may be NULL.
static inline void use_code(Stage *stage, const KnownCode *code) {
    stage->reflection = code ? code->reflection : NULL;
    stage->prepared = stage->reflection ? &code->prepared : NULL;
}
