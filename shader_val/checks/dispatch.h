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

// `flags` are those of its operands and of the values of its result type.
static ALWAYS_INLINE void run_check(Module *m, const Instruction *instruction, OpcodeCheck check,
                                    Section section, uint32_t flags) {
    uint32_t watched = flags & check.watched_flags;
    if (LIKELY((LIKELY(!watched) || run_watches(m, instruction, watched)) &&
               (!check.run || check.run(m, instruction))))
        return;
    // Checks trust the words of a declaration that is not poisoned, even one that has strayed into a
    // function.
    if (!m->block || instruction->type->kind & KIND_POINTER || section == SECTION_GLOBAL)
        poison_result(m, instruction);
}

static inline void check_instruction(Module *m, const Instruction *instruction, uint32_t index,
                                     uint32_t flags) {
    run_check(m, instruction, opcode_checks[index], opcode_infos[index].section, flags);
}
