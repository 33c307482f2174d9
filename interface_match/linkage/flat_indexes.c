// Descriptor indexes that come from flat inputs, against what the stage before stores there.
#include "interface_match/linkage/linkage.h"
#include "interface_match/linkage/parts.h"

void report_flat_indexes(const Match *match, const Stage *fragment) {
    const Findings *findings = fragment->entry ? fragment->reflection->flat_index_findings : NULL;
    if (!findings) return;
    ARRAY_EACH (const Finding *const, finding, findings->list) {
        Finding draft = **finding;
        draft.stages = fragment->kind;
        draft.message = NULL;
        findings_add(match->findings, &draft, "%s", (*finding)->message);
    }
}

void check_flat_indexes(const StagePair *pair) {
    ARRAY_EACH (const InterfaceSlot, input, pair->inputs.slots) {
        if (!(input->use->access & ACCESS_INDEXES_DESCRIPTORS)) continue;
        const InterfaceSlot *output = slot_facing(&pair->outputs, input, input->component);
        if (output && output->use->access & ACCESS_UNIFORM_VALUE) continue;
        report_flat_indexes(pair->match, pair->inputs.stage);
        return;
    }
}
