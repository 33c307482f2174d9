#include "tests/conformance/harness/comparison.h"

#include "tests/conformance/harness/case.h"
#include "tests/conformance/vulkan/features.h"

#include <stdio.h>

typedef struct Assertion {
    int line;
    const char *errors, *warnings; // ids, each followed by a space
} Assertion;

// A process compares one case.
static ARRAY(Assertion) under_tenon;
static bool has_begun;

static const char *ids_of(MessageArray messages, VkDebugUtilsMessageSeverityFlagBitsEXT severity) {
    Text ids = {.arena = test_arena()};
    ARRAY_EACH (Message, message, messages)
        if (message->severity == severity && !has_word(text_string(&ids), message->id))
            text_printf(&ids, "%s ", message->id);
    return text_string(&ids);
}

void remember_tenon_ids(MessageArray messages, int line) {
    ARRAY_PUSH(test_arena(), under_tenon,
               (Assertion){line, ids_of(messages, VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT),
                           ids_of(messages, VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT)});
}

void begin_khronos_run(void) {
    has_begun = true;
}

bool is_khronos_run(void) {
    return has_begun;
}

bool skips_known_difference(const char *reason) {
    if (!has_begun || test_option("known-differences")) return false;
    printf("compared: known difference: %s\n", reason);
    test_skip("the Khronos layer differs");
    return true;
}

static Assertion take_assertion(int line) {
    ARRAY_EACH (Assertion, assertion, under_tenon) {
        if (assertion->line != line) continue;
        assertion->line = 0;
        return *assertion;
    }
    return (Assertion){line, "", ""};
}

// That layer also reports the consequences of a fault, so one id in common is agreement.
bool agrees_with_tenon(MessageArray messages, int line) {
    Assertion tenon = take_assertion(line);
    const char *errors = ids_of(messages, VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT);
    if (!*errors) {
        if (*tenon.errors) printf("compared: only Tenon: %s\n", tenon.errors);
        return true;
    }
    bool agrees = false;
    ARRAY_EACH (Message, message, messages)
        agrees |= has_word(tenon.errors, message->id) || has_word(tenon.warnings, message->id);
    printf("compared: %s: Tenon %s%s| Khronos %s\n", agrees ? "same id" : "unexplained", tenon.errors,
           tenon.warnings, errors);
    return agrees;
}
