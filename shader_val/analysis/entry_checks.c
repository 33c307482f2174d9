#include "shader_val/analysis/entry_checks.h"

#include "shader_val/module/report.h"

void note_stage_rule(Module *m, const Instruction *instruction, StageRule rule) {
    ARRAY_PUSH(
        m->arena, m->entry_checks,
        (PendingEntryCheck){.rule = rule, .offset = offset_of(m, instruction), .function = m->function});
}

void require_of_entry_points(Module *m, const Instruction *instruction, uint32_t stages, EntryCheck *check) {
    if (!may_run_in(m, stages)) return;
    Function *function = current_function(m);
    for (uint32_t at = function->entry_checks; at; at = m->entry_checks.items[at - 1].next) {
        const PendingEntryCheck *earlier = &m->entry_checks.items[at - 1];
        if (earlier->check == check && opcode_of(m->words + earlier->offset) == instruction->opcode) return;
    }
    ARRAY_PUSH(m->arena, m->entry_checks,
               (PendingEntryCheck){.rule = {.allowed = stages},
                                   .check = check,
                                   .offset = offset_of(m, instruction),
                                   .function = m->function,
                                   .next = function->entry_checks});
    function->entry_checks = m->entry_checks.count;
}

static const Entry *entry_reaching(const Module *m, uint32_t function, uint32_t stages) {
    ARRAY_EACH (const Entry, entry, m->entries)
        EACH (const uint32_t, reached, entry->functions.items,
              entry->stage & stages ? entry->functions.count : 0)
            if (*reached == function) return entry;
    return NULL;
}

static void judge_stage_rule(Module *m, const PendingEntryCheck *pending) {
    const StageRule *rule = &pending->rule;
    if (!(m->functions.items[pending->function].stages & ~rule->allowed)) return;
    if (findings_would_drop(m->findings, rule->rule)) return;
    const Entry *entry = entry_reaching(m, pending->function, ~rule->allowed);
    Instruction instruction = instruction_at(m, pending->offset);
    bool is_exclusion = count_set_bits(rule->allowed & STAGES_ALL) > 12;
    report(m, AT(&instruction, rule->rule, .vuid = rule->vuid_number),
           "%s %s %s shaders, but the %s entry point %s reaches it",
           rule->what ? rule->what : instruction_name(m, &instruction),
           is_exclusion ? "is not for" : "is only for",
           spell_stage_set(m->arena, is_exclusion ? ~rule->allowed : rule->allowed),
           enumerant_name(OPERAND_ExecutionModel, entry->model), entry_name(m, entry));
}

static void run_checks(Module *m, const Entry *entry, const Function *function) {
    for (uint32_t at = function->entry_checks; at; at = m->entry_checks.items[at - 1].next) {
        PendingEntryCheck *pending = &m->entry_checks.items[at - 1];
        if (!(pending->rule.allowed & entry->stage)) continue;
        Instruction instruction = instruction_at(m, pending->offset);
        if (!pending->check(m, entry, &instruction)) pending->rule.allowed = 0;
    }
}

void run_entry_checks(Module *m) {
    if (!m->entry_checks.count) return;
    ARRAY_EACH (const PendingEntryCheck, pending, m->entry_checks)
        if (!pending->check) judge_stage_rule(m, pending);
    ARRAY_EACH (const Entry, entry, m->entries)
        ARRAY_EACH (const uint32_t, function, entry->functions)
            run_checks(m, entry, &m->functions.items[*function]);
}
