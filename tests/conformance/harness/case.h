// A case makes Vulkan calls under the layer, and says which messages they bring:
//
//     CASE(descriptors, missing_binding, "") {
//         Shader sum = GLSL(comp, "layout(binding = 0) buffer Sums { uint n; }; void main() { n = 1; }");
//         create_compute(vk, compute_info(stage_of(vk, sum), EMPTY_LAYOUT(vk)));
//         EXPECT_MESSAGES(vk, "descriptor-missing:07988");
//         EXPECT_WORDS(vk, "Sums");
//     }
#pragma once

#include "tests/conformance/harness/shaders.h"
#include "tests/support/test.h"

typedef void CaseFunction(Context *vk, const void *data);

// `needs` is as in ContextOptions; the case is skipped if the device lacks something. Cases that switch
// nothing off and set nothing share one device. Objects are destroyed afterwards, and a warning or an error
// that was not expected fails the case.
#define CASE(suite, name, needs)                                                                             \
    static CaseFunction suite##_##name;                                                                      \
    TEST_REGISTRATION {                                                                                      \
        case_register(#suite, #name, __FILE__, __LINE__, needs, suite##_##name, NULL);                       \
    }                                                                                                        \
    static void suite##_##name(Context *vk, __attribute__((unused)) const void *data)

// Among the needs of a case that must not follow what other cases did on a shared device.
#define OWN_DEVICE " -robustBufferAccess "

// For tables of cases: call it from a TEST_REGISTRATION block.
void case_register(const char *suite, const char *name, const char *file, int line, const char *needs,
                   CaseFunction *function, const void *data);

// Asserts the messages since the last such assertion. `expected` is as for EXPECT_FINDINGS: rule names, each
// with an optional colon and the end of its VUID, or a colon and the end of any id. Messages at info level
// may be there unlisted.
//
// With --khronos a case runs under Tenon and then under the Khronos layer, which must have no error or give
// one of the ids that Tenon gave.
#define EXPECT_MESSAGES(vk, expected) expect_messages(vk, expected, __FILE__, __LINE__)
// No warning or error, and the last creation succeeded.
#define EXPECT_CLEAN(vk) expect_clean(vk, __FILE__, __LINE__)
// One of the messages just asserted contains each of these strings. Not checked under the Khronos layer.
#define EXPECT_WORDS(vk, ...) expect_words(vk, LIST(const char *, __VA_ARGS__), __FILE__, __LINE__)

// Before the call that the Khronos layer answers otherwise, or crashes on; the reason comes from the
// specification. Under that layer the rest of the case is skipped with it.
#define KHRONOS_DIFFERS(reason)                                                                              \
    if (skips_known_difference(reason)) return

bool expect_messages(Context *vk, const char *expected, const char *file, int line);
bool expect_clean(Context *vk, const char *file, int line);
bool expect_words(Context *vk, uint32_t count, const char *const *words, const char *file, int line);
// Those that the last EXPECT_MESSAGES took.
MessageArray asserted_messages(void);
bool is_khronos_run(void);
bool skips_known_difference(const char *reason);
// The layer and the device that the command line chose, for a test that opens contexts of its own.
ContextOptions chosen_options(const char *needs);
