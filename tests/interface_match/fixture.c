#include "tests/interface_match/fixture.h"

Match *test_match(ProgramKind kind) {
    Device *device = ARENA_RAW(test_arena(), Device, 1);
    *device = device_unlimited();
    Match match = {.arena = test_arena(), .findings = test_findings(), .device = device, .kind = kind};
    return ARENA_COPY(test_arena(), &match, 1);
}

Device *test_device(const Match *match) {
    return (Device *)match->device;
}

Stage test_stage(const Match *match, Code code, const VkSpecializationInfo *values) {
    const Reflection *reflection = reflect_code(code);
    if (!reflection || !CHECK(reflection->entry_point_count)) return (Stage){0};
    Stage stage = {
        .kind = stage_of_model(reflection->entry_points[0].model),
        .reflection = reflection,
        .entry_name = reflection->entry_points[0].name,
        .specialization_info = values,
    };
    resolve_stage(match, &stage);
    return stage;
}

Stage glsl_stage(const Match *match, const char *stage, const char *source) {
    return test_stage(match, compile_glsl(stage, source, (GlslOptions){0}), NULL);
}

Stage assembly_stage(const Match *match, const char *text) {
    return test_stage(match, assemble(text, SPIRV_VERSION(1, 6)), NULL);
}

const StageInfo *stage_infos(const Stage *stages, uint32_t count) {
    StageInfo *infos = ARENA_NEW(test_arena(), StageInfo, count);
    for (uint32_t i = 0; i < count; i++) infos[i].stage = stages[i];
    return infos;
}

const VkSpecializationInfo *test_spec_values(const uint32_t *values, uint32_t count) {
    VkSpecializationMapEntry *entries = ARENA_RAW(test_arena(), VkSpecializationMapEntry, count);
    for (uint32_t id = 0; id < count; id++)
        entries[id] = (VkSpecializationMapEntry){id, id * sizeof *values, sizeof *values};
    VkSpecializationInfo info = {count, entries, count * sizeof *values,
                                 ARENA_COPY(test_arena(), values, count)};
    return ARENA_COPY(test_arena(), &info, 1);
}
