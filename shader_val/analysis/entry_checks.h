// Rules that depend on which entry points reach an instruction. They are noted while a function is read,
// and judged once the call graph is known.
#pragma once

#include "shader_val/module/module.h"

// Whether a rule about these stages can concern the instruction at all.
static inline bool may_run_in(const Module *m, uint32_t stages) {
    return m->entry_stages & stages && m->function;
}

typedef struct StageRule {
    const Rule *rule;
    uint32_t allowed;     // STAGE_ bits
    uint32_t vuid_number; // see rule_vuid_numbered
    const char *what;     // a literal, as in "a Workgroup scope"; NULL for the instruction's name
} StageRule;

void note_stage_rule(Module *m, const Instruction *instruction, StageRule rule);

// Reports the instruction if an entry point of another stage reaches it.
static inline void restrict_to_stages(Module *m, const Instruction *instruction, StageRule rule) {
    if (UNLIKELY(may_run_in(m, ~rule.allowed))) note_stage_rule(m, instruction, rule);
}

// Returns false after a report, and is then not called again for that instruction.
typedef bool EntryCheck(Module *m, const Entry *entry, const Instruction *instruction);

// Calls `check` for each entry point of those stages that reaches the instruction. Of a function's
// instructions with one opcode and one check, only the first is judged.
void require_of_entry_points(Module *m, const Instruction *instruction, uint32_t stages, EntryCheck *check);

struct PendingEntryCheck {
    StageRule rule; // with a check, `allowed` holds the stages that it is for
    EntryCheck *check;
    uint32_t offset, function;
    uint32_t next; // the function's previous check, counted from 1
};

void run_entry_checks(Module *m);
