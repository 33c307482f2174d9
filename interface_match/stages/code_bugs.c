#include "interface_match/stages/code_bugs.h"

#include "interface_match/device/checks.h"
#include "interface_match/fault.h"
#include "interface_match/passed_checks.h"
#include "shader_val/checks/bugs/bugs.h"

static uint32_t count_descriptors(const void *layout, uint32_t set, uint32_t number) {
    const LayoutBinding *binding = find_binding(layout, set, number);
    return binding ? binding->count : ABSENT;
}

void check_code_bugs(const Match *match, const Stage *stage, const PipelineLayout *layout,
                     const Device *device) {
    if (!stage->entry || !stage->entry->slice_count) return;
    uint64_t key = joined_keys(key_with_value(stage->key, PASS_OF_CODE_BUGS), layout ? layout->key : 1);
    if (has_passed(match, key)) return;
    Arena *arena = match->findings->arena;
    const Reflection *reflection = stage->reflection;
    WordMap specialized = {0};
    for (uint32_t i = 1; i < reflection->constant_count; i++)
        if (reflection->constants[i].spec_id != ABSENT &&
            stage->specialization.values[i] != reflection->constants[i].value)
            *word_map_at(arena, &specialized, (uint64_t)reflection->constants[i].spec_id + 1) = i;
    SubgroupSizes sizes = device ? subgroup_sizes_of(device, stage) : (SubgroupSizes){0};
    PipelineFacts facts = {.specialized = specialized.count ? &specialized : NULL,
                           .values = stage->specialization.values,
                           .least_subgroup_size = sizes.least,
                           .most_subgroup_size = sizes.most,
                           .count_descriptors = count_descriptors,
                           .layout = layout};
    EACH (const ScalarCode, slice, stage->entry->slices, stage->entry->slice_count) {
        BugArray bugs = find_bugs(arena, slice, &facts, NULL);
        ARRAY_EACH (const Bug, bug, bugs)
            report_fault(match,
                         FAULT(bug->rule, .stage = stage, .detail = bug->detail, .help = bug->help,
                               .origin = {.word_offset = bug->offset,
                                          .source = bug->source.file ? &bug->source : NULL}),
                         "%s", bug->message);
    }
    note_pass(match, key);
}
