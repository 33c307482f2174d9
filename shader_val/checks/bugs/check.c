// Looks for bugs in each entry point: at once where the module decides them, and otherwise in its pipelines.
#include "bugs_hooks.h"
#include "shader_val/analysis/data_flow/varying_runs.h"
#include "shader_val/checks/bugs/search.h"
#include "shader_val/module/report.h"

// What is undefined depends on much of the code, and where it accesses memory on little but over many
// invocations. So each has its own slice.
static const uint32_t slice_concerns[] = {CONCERN_UNDEFINED,
                                          CONCERN_RACES | CONCERN_INDEXES | CONCERN_ADDRESSES};

static void note_varyings(Module *m, const LoweredEntry *lowered, uint32_t concerns, PendingBugs *pending) {
    if (concerns & CONCERN_INPUT_ELEMENTS) find_chosen_elements(m, &lowered->code, &pending->choices);
    if (!(concerns & CONCERN_PARTIAL_OUTPUTS)) return;
    find_unstored_scalars(m, lowered);
    pending->outputs = ARENA_COPY(m->arena, lowered->outputs, lowered->output_count);
    pending->output_count = lowered->output_count;
}

static void check_entry(Module *m, Lowering *lowering, uint32_t concerns, const Entry *entry) {
    LoweredEntry lowered = lower_entry(lowering, entry, true);
    if (!lowered.code.term_count) return;
    PendingBugs *pending = m->pending_bugs ? &m->pending_bugs[entry - m->entries.items] : NULL;
    if (pending) note_varyings(m, &lowered, concerns, pending);
    EACH (const uint32_t, wanted, slice_concerns, COUNT_OF(slice_concerns)) {
        if (!(*wanted & concerns)) continue;
        ScalarCode slice = slice_code(m->arena, &lowered.code, *wanted & concerns);
        if (depends_on_skipped_call(&slice)) {
            lowered = lower_entry(lowering, entry, false);
            slice = slice_code(m->arena, &lowered.code, *wanted & concerns);
        }
        if (!slice.term_count) continue;
        if (pending && needs_of_code(&slice)) {
            describe_sites(lowering, &slice);
            pending->slices[pending->slice_count++] = slice;
            continue;
        }
        BugArray bugs = find_bugs(m->arena, &slice, &(PipelineFacts){0}, lowering);
        ARRAY_EACH (const Bug, bug, bugs)
            report(m,
                   AT_OFFSET(bug->offset, bug->rule, .once = true, .detail = bug->detail, .help = bug->help),
                   "%s", bug->message);
    }
}

void check_for_bugs(Module *m) {
    if (!can_search_for_bugs(m)) return;
    uint32_t concerns = survey_concerns(m);
    if (!concerns) return;
    Lowering *lowering = start_lowering(m, concerns);
    if (m->options->purpose == MODULE_FOR_PIPELINES)
        m->pending_bugs = ARENA_NEW(m->arena, PendingBugs, m->entries.count);
    ARRAY_EACH (const Entry, entry, m->entries) check_entry(m, lowering, concerns, entry);
    if (is_budget_spent(lowering))
        report(m, AT(NULL, &rule_bug_search_incomplete),
               "the module's calls and variables are too tangled to search all of it for uninitialised "
               "reads, races and indexes out of bounds");
}
