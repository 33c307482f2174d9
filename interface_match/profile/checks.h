// What would fail on each of match->device->profiles, but does not on the device itself. Each finding names
// the profiles that it fails. Without profiles, these do nothing.
#pragma once

#include "interface_match/device/device.h"
#include "interface_match/layout/checks.h"
#include "interface_match/program/check.h"

typedef void DeviceCheck(const Match *match, const void *subject);
void check_on_profiles(const Match *match, DeviceCheck *check, const void *subject);

typedef struct ValidatedModule {
    const void *code;
    size_t size;
    const ValidatorOptions *options;
    const Reflection *reflection; // may be NULL
    bool is_device_unknown;       // so it has not been checked against match->device
} ValidatedModule;

void check_module_on_profiles(const Match *match, const ValidatedModule *module);
// With neither a device nor a layout, the smallest layout that suits the stages is judged.
void check_program_on_profiles(const Match *match, const ProgramInfo *info);
// Each as a program of its own, with its default specialization.
void check_entry_points_on_profiles(const Match *match, const Reflection *reflection);
void check_set_layout_on_profiles(const Match *match, const SetLayoutRequest *request);
void check_pipeline_layout_on_profiles(const Match *match, const PipelineLayout *layout);
