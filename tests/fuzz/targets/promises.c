// What holds for the findings of any input.
#include "base/render.h"
#include "tests/fuzz/targets/targets.h"

#include <stdio.h>
#include <stdlib.h>

void break_promise(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: false: %s\n", file, line, condition);
    abort();
}

bool ignores_errors(const void *filter, const Finding *finding) {
    (void)filter;
    return finding->severity == SEVERITY_ERROR;
}

Findings eager_findings(Arena *arena, Choices *choices) {
    uint32_t choice = choose_below(choices, 4);
    return (Findings){
        .arena = arena,
        .policy = {.strict = choice & 1, .enabled = "all", .ignores = choice & 2 ? ignores_errors : NULL}};
}

static bool is_harmless(const char *text, char allowed) {
    for (const char *at = text; at && *at; at++) {
        if ((unsigned char)*at >= ' ' || *at == allowed) continue;
        fprintf(stderr, "byte %td is a control character: %s\n", at - text, text);
        return false;
    }
    return true;
}

void inspect_findings(const Findings *findings) {
    PROMISE(findings->error_count <= FINDINGS_LIMIT);
    ARRAY_EACH (const Finding *const, item, findings->list) {
        const Finding *finding = *item;
        PROMISE(*finding->message && is_harmless(finding->message, 0) && is_harmless(finding->help, 0));
        Text text = {.arena = findings->arena};
        render_finding(&text, finding, &(RenderContext){0});
        render_finding_json(&text, finding);
        PROMISE(is_harmless(text.bytes, '\n'));
    }
}
