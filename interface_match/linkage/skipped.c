#include "interface_match/linkage/skipped.h"

#include "skipped_rules.h"

static Finding *at_store(Finding *finding, const Stage *stage, const VariableUse *use) {
    finding->stages = stage->kind;
    finding->help = "this store is not on every path; store a default before the branch";
    return finding_locate(finding, use->skipped->store);
}

Finding *report_skipped_output(const Match *match, const Stage *stage, const VariableUse *use,
                               const char *output, const char *consumer) {
    return at_store(findings_add(match->findings, &rule_output_sometimes_unwritten,
                                 "%s is left unwritten on some path, but %s", output, consumer),
                    stage, use);
}

static void check_builtin(const Match *match, const Stage *stage, SpvBuiltIn builtin, const char *name,
                          uint32_t vuid_number) {
    BuiltinUse output = find_builtin(stage->entry, SpvStorageClassOutput, builtin);
    if (!output.use || !use_skips(output.use, output.member)) return;
    Finding *finding = findings_add(match->findings, &rule_depth_sometimes_unwritten,
                                    "the fragment stage stores %s on some paths, but not on all", name);
    finding_cite(at_store(finding, stage, output.use), vuid_number);
}

void check_skipped_depth(const Match *match, const Stage *stage) {
    if (stage->kind != VK_SHADER_STAGE_FRAGMENT_BIT) return;
    bool is_object = match->route == ROUTE_SHADER_OBJECT;
    check_builtin(match, stage, SpvBuiltInFragDepth, "FragDepth", is_object ? 8459 : 6685);
    check_builtin(match, stage, SpvBuiltInFragStencilRefEXT, "FragStencilRefEXT", is_object ? 0 : 6686);
}
