#include "tests/support/expect.h"

#include "base/render.h"

Findings *test_findings(void) {
    Findings *findings = ARENA_NEW(test_arena(), Findings, 1);
    findings->arena = test_arena();
    return findings;
}

const char *rendered(const Findings *findings) {
    Text text = {.arena = test_arena()};
    ARRAY_EACH (const Finding *const, finding, findings->list)
        render_finding(&text, *finding, &(RenderContext){0});
    return text_string(&text);
}

static bool is_item(const Finding *finding, const char *item, size_t length) {
    size_t name_length = strcspn(item, ": ");
    if (!rule_is_named(finding->rule, item, name_length)) return false;
    if (name_length == length) return true;
    size_t ending = length - name_length - 1;
    const char *vuid = finding->vuid ? finding->vuid : "";
    return strlen(vuid) >= ending &&
           strncmp(vuid + strlen(vuid) - ending, item + name_length + 1, ending) == 0;
}

bool expect_findings(const Findings *findings, const char *expected, const char *file, int line) {
    bool *is_expected = ARENA_NEW(test_arena(), bool, findings->list.count);
    bool passed = true;
    for (const char *item = expected; *item; item += strspn(item, " ")) {
        size_t length = strcspn(item, " ");
        bool found = false;
        for (uint32_t i = 0; i < findings->list.count; i++) {
            const Finding *finding = findings->list.items[i];
            if (!is_item(finding, item, length)) continue;
            found = is_expected[i] = true;
            test_note_fired(finding->rule->name, finding->vuid ? finding->vuid : finding->rule->own_id);
        }
        passed &= found;
        item += length;
    }
    for (uint32_t i = 0; i < findings->list.count; i++) passed &= is_expected[i];
    if (!passed)
        test_fail(file, line, "expected %s, got:\n%s", *expected ? expected : "no finding",
                  findings->list.count ? rendered(findings) : "no finding");
    return passed;
}
