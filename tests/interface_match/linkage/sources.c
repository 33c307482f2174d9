#include "tests/interface_match/linkage/sources.h"

StageList compile_sources(const Match *match, const char *const sources[SOURCE_CAPACITY], DebugInfo debug,
                          const VkSpecializationInfo *values) {
    StageList list = {0};
    while (list.count < SOURCE_CAPACITY && sources[list.count]) list.count++;
    for (uint32_t i = 0; i < list.count; i++) {
        int length = (int)strcspn(sources[i], " ");
        Code code = compile_glsl(arena_printf(test_arena(), "%.*s", length, sources[i]),
                                 sources[i] + length + 1, (GlslOptions){.debug = debug});
        list.stages[i] = test_stage(match, code, i + 1 == list.count ? values : NULL);
    }
    return list;
}

void expect_outcome(const Findings *findings, const char *expected, const char *says) {
    if (!EXPECT_FINDINGS(findings, expected)) return;
    uint32_t count = *expected != '\0';
    for (const char *c = expected; *c; c++) count += *c == ' ';
    if (findings->list.count != count)
        test_fail(__FILE__, __LINE__, "expected %u findings:\n%s", count, rendered(findings));
    if (says) CHECK_CONTAINS(rendered(findings), says);
}
