#include "interface_match/device/sole_entry_point.h"

#include "interface_match/device/checks.h"

static bool have_same_cause(const Finding *a, const Finding *b) {
    return a->rule == b->rule && a->vuid == b->vuid && a->word_offset == b->word_offset;
}

static Findings findings_with(const Match *match, Stage stage, Specialization specialization) {
    Findings findings = {.arena = match->findings->arena, .policy = match->findings->policy};
    Match own = *match;
    own.findings = &findings;
    stage.specialization = specialization;
    check_stage_against_device(&own, &stage);
    return findings;
}

void check_sole_entry_point(const Match *match, const Reflection *reflection,
                            const PreparedModule *prepared) {
    if (reflection->entry_point_count != 1 || !stage_of_model(reflection->entry_points->model)) return;
    // As the most lenient create info would have it.
    Stage stage = {
        .kind = stage_of_model(reflection->entry_points->model),
        .reflection = reflection,
        .entry = reflection->entry_points,
        .allows_varying_subgroup_size = true,
        .requires_full_subgroups = true,
        .pipeline_flags =
            VK_PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT | VK_PIPELINE_CREATE_RAY_TRACING_ALLOW_MOTION_BIT_NV,
    };
    Findings with_defaults = findings_with(match, stage, prepared->defaults);
    if (!with_defaults.list.count) return;
    // No constant matters to a finding that reads the same when they are all unknown.
    Findings with_unknowns = findings_with(match, stage, specialize_unknown(match->arena, reflection));
    ARRAY_EACH (const Finding *const, finding, with_defaults.list) {
        ARRAY_EACH (const Finding *const, other, with_unknowns.list) {
            if (!have_same_cause(*finding, *other) || strcmp((*finding)->message, (*other)->message) != 0)
                continue;
            findings_append(match->findings, *finding);
            break;
        }
    }
}

static bool is_reported(const void *reported, const Finding *finding) {
    ARRAY_EACH (const Finding *const, earlier, ((const Findings *)reported)->list)
        if (have_same_cause(*earlier, finding)) return true;
    return false;
}

bool drop_reported_findings(Findings *findings, uint32_t first, const Findings *reported) {
    uint32_t count = findings->list.count;
    findings_remove_if(findings, first, is_reported, reported);
    return findings->list.count != count;
}
