// One shader on a described device, which a test changes between checks.
#pragma once

#include "tests/interface_match/fixture.h"

typedef struct DeviceCase {
    Match *match;
    Device *device; // starts as device_unlimited()
    Stage stage;
} DeviceCase;

// SPIRV-Tools must accept the module, so that the device alone decides.
DeviceCase *code_case(Code code);
// `stage` is as for compile_glsl. `extensions` have spaces between, and no GL_ in front.
DeviceCase *glsl_case(const char *stage, const char *extensions, const char *format, ...) PRINTF_LIKE(3);
// `options` and the snippet are as in a .cases file.
DeviceCase *snippet_case(const char *options, const char *format, ...) PRINTF_LIKE(2);
DeviceCase *specialized(DeviceCase *test, const VkSpecializationInfo *values);

// Of the module and the stage together.
const Findings *case_findings(DeviceCase *test);

#define EXPECT_CASE(test, expected) EXPECT_FINDINGS(case_findings(test), expected)
// The device's member passes with the value `legal`, which it keeps, and fails with `illegal`.
#define EXPECT_EDGE(test, member, legal, illegal, expected)                                                  \
    expect_edge(test, offsetof(Device, member), sizeof((Device *)0)->member,                                 \
                &(__typeof__(((Device *)0)->member)){legal}, &(__typeof__(((Device *)0)->member)){illegal},  \
                expected, __FILE__, __LINE__)
#define EXPECT_LIMIT(test, member, least, expected) EXPECT_EDGE(test, member, least, (least)-1, expected)
#define EXPECT_NEED(test, member, expected) EXPECT_EDGE(test, member, true, false, expected)
// The same, if the module's capability needs the feature too.
#define EXPECT_CAPABILITY_NEED(test, member, expected)                                                       \
    EXPECT_NEED(test, member, "capability-not-enabled:08740 " expected)

void expect_edge(DeviceCase *test, size_t offset, size_t size, const void *legal, const void *illegal,
                 const char *expected, const char *file, int line);

// Such as "some-rule:06429".
const char *cited(const char *rule, uint32_t vuid);
// The shader breaks this VUID unless it is created with 64-bit indexing.
void expect_wide_index(DeviceCase *test, uint32_t vuid);
