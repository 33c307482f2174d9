#include "shader_val/analysis/entry_demands.h"

#include "shader_val/module/report.h"

void note_stage_rule(Module *m, const Instruction *instruction, StageRule rule) {
    ARRAY_PUSH(m->arena, m->entry_demands, (EntryDemand){rule, NULL, offset_of(m, instruction), m->function});
}

void require_of_entry_points(Module *m, const Instruction *instruction, uint32_t stages, EntryCheck *check) {
    if (!may_run_in(m, stages)) return;
    Function *function = current_function(m);
    for (uint32_t at = function->demands; at; at = m->entry_demands.items[at - 1].next) {
        const EntryDemand *earlier = &m->entry_demands.items[at - 1];
        if (earlier->check == check && opcode_of(m->words + earlier->offset) == instruction->opcode) return;
    }
    ARRAY_PUSH(
        m->arena, m->entry_demands,
        (EntryDemand){{.allowed = stages}, check, offset_of(m, instruction), m->function, function->demands});
    function->demands = m->entry_demands.count;
}

static const Entry *entry_reaching(const Module *m, uint32_t function, uint32_t stages) {
    ARRAY_EACH (const Entry, entry, m->entries)
        EACH (const uint32_t, reached, entry->functions.items,
              entry->stage & stages ? entry->functions.count : 0)
            if (*reached == function) return entry;
    return NULL;
}

static void judge_stage_rule(Module *m, const EntryDemand *demand) {
    const StageRule *rule = &demand->rule;
    if (!(m->functions.items[demand->function].stages & ~rule->allowed)) return;
    if (findings_would_drop(m->findings, rule->rule)) return;
    const Entry *entry = entry_reaching(m, demand->function, ~rule->allowed);
    Instruction instruction = instruction_at(m, demand->offset);
    bool is_exclusion = count_set_bits(rule->allowed & STAGES_ALL) > 12;
    report(m, AT(&instruction, rule->rule, .vuid = rule->vuid_number),
           "%s %s %s shaders, but the %s entry point %s reaches it",
           rule->what ? rule->what : instruction_name(m, &instruction),
           is_exclusion ? "is not for" : "is only for",
           spell_stage_set(m->arena, is_exclusion ? ~rule->allowed : rule->allowed),
           enumerant_name(OPERAND_ExecutionModel, entry->model), entry_name(m, entry));
}

static void run_checks(Module *m, const Entry *entry, const Function *function) {
    for (uint32_t at = function->demands; at; at = m->entry_demands.items[at - 1].next) {
        EntryDemand *demand = &m->entry_demands.items[at - 1];
        if (!(demand->rule.allowed & entry->stage)) continue;
        Instruction instruction = instruction_at(m, demand->offset);
        if (!demand->check(m, entry, &instruction)) demand->rule.allowed = 0;
    }
}

void judge_entry_demands(Module *m) {
    if (!m->entry_demands.count) return;
    ARRAY_EACH (const EntryDemand, demand, m->entry_demands)
        if (!demand->check) judge_stage_rule(m, demand);
    ARRAY_EACH (const Entry, entry, m->entries)
        ARRAY_EACH (const uint32_t, function, entry->functions)
            run_checks(m, entry, &m->functions.items[*function]);
}
