#include "interface_match/profile/checks.h"

#include "interface_match/device/checks.h"
#include "interface_match/profile/implied_layout.h"

// What a device decides comes from the profile, and the rest from the user.
static ValidatorOptions options_for(const Device *profile, const ValidatorOptions *given) {
    ValidatorOptions options = device_validator_options(profile);
    options.purpose = given->purpose;
    options.limits = given->limits;
    options.skip_block_layout = given->skip_block_layout;
    options.relax_struct_store = given->relax_struct_store;
    options.relax_logical_pointer = given->relax_logical_pointer;
    options.before_hlsl_legalization = given->before_hlsl_legalization;
    return options;
}

static void check_module(const Match *match, const void *subject) {
    const ValidatedModule *module = subject;
    const Device *device = match->device;
    ValidatorOptions options = device->profile_name ? options_for(device, module->options) : *module->options;
    validate_module(module->code, module->size, &options, match->findings, NULL);
    if (device->profile_name || !module->is_device_unknown)
        check_module_against_device(match, module->reflection);
}

void check_module_on_profiles(const Match *match, const ValidatedModule *module) {
    if (module->reflection) check_on_profiles(match, check_module, module);
}

static void check_stages(const Match *match, const void *subject) {
    ProgramInfo info = *(const ProgramInfo *)subject;
    StageInfo *stages = ARENA_COPY(match->arena, info.stages, info.stage_count);
    EACH (StageInfo, stage, stages, info.stage_count) stage->findings = NULL;
    info.stages = stages;
    bool implies_layout = info.is_device_unknown && !info.layout && match->device->profile_name;
    // Also on the unknown device, so that a profile is not blamed for flags that only a pipeline could give.
    info.is_device_unknown = false;
    const Program *program = check_program(match, &info, NULL);
    if (implies_layout) check_implied_layout(match, program);
}

void check_program_on_profiles(const Match *match, const ProgramInfo *info) {
    check_on_profiles(match, check_stages, info);
}

static void check_entry_points(const Match *match, const void *subject) {
    const Reflection *reflection = subject;
    SiblingStages siblings = {0};
    EACH (const EntryPoint, entry, reflection->entry_points, reflection->entry_point_count) {
        StageInfo stage = {.stage = {.kind = stage_of_model(entry->model),
                                     .reflection = reflection,
                                     .entry_name = entry->name}};
        if (!stage.stage.kind) continue;
        Match own = *match;
        own.kind = program_kind_of_stage(stage.stage.kind);
        resolve_sibling_stage(&own, &siblings, &stage.stage, entry);
        check_stages(&own,
                     &(ProgramInfo){
                         .stage_count = 1, .stages = &stage, .has_layout = true, .is_device_unknown = true});
    }
}

void check_entry_points_on_profiles(const Match *match, const Reflection *reflection) {
    if (reflection) check_on_profiles(match, check_entry_points, reflection);
}

static void check_set(const Match *match, const void *request) {
    check_set_layout(match, request);
}

void check_set_layout_on_profiles(const Match *match, const SetLayoutRequest *request) {
    check_on_profiles(match, check_set, request);
}

static void check_layout(const Match *match, const void *layout) {
    check_pipeline_layout(match, layout);
}

void check_pipeline_layout_on_profiles(const Match *match, const PipelineLayout *layout) {
    check_on_profiles(match, check_layout, layout);
}
