// What every interface_match test starts from. All of it lives in the test's arena.
#pragma once

#include "interface_match/device/device.h"
#include "interface_match/program/check.h"
#include "tests/support/compile.h"
#include "tests/support/expect.h"

// With no findings yet, over its own copy of device_unlimited().
Match *test_match(ProgramKind kind);
// That copy, for a test to take features away from.
Device *test_device(const Match *match);

// The module's first entry point, resolved with `values`, which may be NULL. If the code is not valid, the
// test fails and the stage has no entry point.
Stage test_stage(const Match *match, Code code, const VkSpecializationInfo *values);
// See compile_glsl for `stage`.
Stage glsl_stage(const Match *match, const char *stage, const char *source);
// A whole SPIR-V 1.6 module.
Stage assembly_stage(const Match *match, const char *text);

// Resolved stages as check_program takes them.
const StageInfo *stage_infos(const Stage *stages, uint32_t count);

const VkSpecializationInfo *test_spec_values(const uint32_t *values, uint32_t count);
// 32-bit values for the constant ids 0, 1 and so on.
#define SPEC_VALUES(...)                                                                                     \
    test_spec_values((const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))
