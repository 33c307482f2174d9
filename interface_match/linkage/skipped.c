#include "interface_match/linkage/skipped.h"

#include "interface_match/fault.h"
#include "skipped_rules.h"

static const char store_a_default[] = "this store is not on every path; store a default before the branch";

static bool is_same_block(const ShaderVariable *a, const ShaderVariable *b) {
    return a->storage_class == b->storage_class && a->set == b->set && a->binding == b->binding && b->type &&
           b->type->opcode == SpvOpTypeStruct;
}

static bool reads_at_offset(const VariableUse *use, uint32_t offset) {
    const ShaderType *block = use->variable->type;
    for (uint32_t i = 0; i < block->count.fixed; i++)
        if (block->members[i].qualifiers.offset == offset) return use_reads(use, i);
    return false;
}

bool reads_condition_of(const Stage *consumer, const SkippedOutput *skipped) {
    const ShaderVariable *block = skipped->condition_block;
    EACH (const VariableUse, use, block ? consumer->entry->uses : NULL, consumer->entry->use_count) {
        if (!is_same_block(block, use->variable)) continue;
        for (uint32_t i = 0; i < MIN(block->type->count.fixed, 64); i++)
            if (skipped->condition_members & part_bit(i) &&
                reads_at_offset(use, block->type->members[i].qualifiers.offset))
                return true;
    }
    return false;
}

void report_skipped_output(const Match *match, const Stage *stage, const Stage *next_stage,
                           const VariableUse *use, const char *output, const char *consumer) {
    report_fault(match,
                 FAULT(&rule_output_sometimes_unwritten, .stage = stage, .variable = use->variable,
                       .origin = use->skipped->store, .other_stage = next_stage, .help = store_a_default),
                 "%s is left unwritten on some path, but %s", output, consumer);
}

static void check_builtin(const Match *match, const Stage *stage, SpvBuiltIn builtin, const char *name,
                          uint32_t vuid_number) {
    BuiltinUse output = find_builtin(stage->entry, SpvStorageClassOutput, builtin);
    if (!output.use || !use_skips(output.use, output.member)) return;
    report_fault(match,
                 FAULT(&rule_depth_sometimes_unwritten, .vuid = vuid_number, .stage = stage,
                       .variable = output.use->variable, .origin = output.use->skipped->store,
                       .help = store_a_default),
                 "the fragment stage stores %s on some paths, but not on all", name);
}

void check_skipped_depth(const Match *match, const Stage *stage) {
    if (stage->kind != VK_SHADER_STAGE_FRAGMENT_BIT) return;
    bool is_object = match->kind == PROGRAM_SHADER_OBJECT;
    check_builtin(match, stage, SpvBuiltInFragDepth, "FragDepth", is_object ? 8459 : 6685);
    check_builtin(match, stage, SpvBuiltInFragStencilRefEXT, "FragStencilRefEXT", is_object ? 0 : 6686);
}
