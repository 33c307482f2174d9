// One shader on a described device, which a test changes between checks.
#pragma once

#include "tests/interface_match/fixture.h"

typedef struct Trial {
    Match *match;
    Device *device; // starts as device_unlimited()
    Stage stage;
} Trial;

// SPIRV-Tools must accept the module, so that the device alone decides.
Trial *code_trial(Code code);
// `stage` is as for compile_glsl. `extensions` have spaces between, and no GL_ in front.
Trial *glsl_trial(const char *stage, const char *extensions, const char *format, ...) PRINTF_LIKE(3);
// `options` and the snippet are as in a .cases file.
Trial *snippet_trial(const char *options, const char *format, ...) PRINTF_LIKE(2);
Trial *specialized(Trial *trial, const VkSpecializationInfo *values);

// Of the module and the stage together.
const Findings *trial_findings(Trial *trial);

#define EXPECT_TRIAL(trial, expected) EXPECT_FINDINGS(trial_findings(trial), expected)
// The device's member passes with the value `legal`, which it keeps, and fails with `illegal`.
#define EXPECT_EDGE(trial, member, legal, illegal, expected)                                                 \
    expect_edge(trial, offsetof(Device, member), sizeof((Device *)0)->member,                                \
                &(__typeof__(((Device *)0)->member)){legal}, &(__typeof__(((Device *)0)->member)){illegal},  \
                expected, __FILE__, __LINE__)
#define EXPECT_LIMIT(trial, member, least, expected) EXPECT_EDGE(trial, member, least, (least)-1, expected)
#define EXPECT_NEED(trial, member, expected) EXPECT_EDGE(trial, member, true, false, expected)
// The same, if the module's capability needs the feature too.
#define EXPECT_CAPABILITY_NEED(trial, member, expected)                                                      \
    EXPECT_NEED(trial, member, "capability-not-enabled:08740 " expected)

void expect_edge(Trial *trial, size_t offset, size_t size, const void *legal, const void *illegal,
                 const char *expected, const char *file, int line);

// Such as "some-rule:06429".
const char *cited(const char *rule, uint32_t vuid);
// The shader breaks this VUID unless it is created with 64-bit indexing.
void expect_wide_index(Trial *trial, uint32_t vuid);
