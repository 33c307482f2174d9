// Runs what the `.signatures` tables say about an instruction. scripts/generate_signatures.py writes the
// tables.
#pragma once

#include "shader_val/checks/checks.h"

typedef bool Hook(Module *m, const Instruction *instruction);

typedef struct OpcodeCheck {
    Hook *run; // NULL if there is nothing to check
    uint32_t watched_flags;
} OpcodeCheck;

typedef struct ExtendedChecks {
    Hook *const *checks;
    uint32_t count;
} ExtendedChecks;

#pragma GCC visibility push(hidden)
extern const OpcodeCheck opcode_checks[OPCODE_COUNT];
extern const ExtendedChecks extended_checks[SET_COUNT];
#pragma GCC visibility pop

// Always true: what these rows find does not make the module invalid.
bool run_strict_rows(Module *m, const Instruction *instruction, Hook *rows);
bool run_watches(Module *m, const Instruction *instruction, uint32_t flags);
void run_final_hooks(Module *m);
// The watches, and then the opcode's check.
bool run_watched_check(Module *m, const Instruction *instruction, uint32_t flags);
void poison_after_failed_check(Module *m, const Instruction *instruction) COLD;

// `flags` are those of its operands and of the values of its result type. False if it has failed.
static ALWAYS_INLINE bool run_check(Module *m, const Instruction *instruction, OpcodeCheck check,
                                    uint32_t flags) {
    if (UNLIKELY(flags & check.watched_flags))
        return run_watched_check(m, instruction, flags & check.watched_flags);
    if (!check.run) return true;
    return check.run(m, instruction);
}

static inline void check_instruction(Module *m, const Instruction *instruction, uint32_t index,
                                     uint32_t flags) {
    if (UNLIKELY(!run_check(m, instruction, opcode_checks[index], flags)))
        poison_after_failed_check(m, instruction);
}
