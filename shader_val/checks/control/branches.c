// Terminators and merge instructions, each on its own.
#include "control_hooks.h"
#include "control_rules.h"
#include "shader_val/analysis/entry_checks.h"
#include "shader_val/analysis/flow_graph.h"

#include <inttypes.h>

bool check_discard(Module *m, const Instruction *instruction) {
    restrict_to_stages(m, instruction, (StageRule){&rule_terminator_stage, STAGE_FRAGMENT});
    return true;
}

bool check_hit_terminator(Module *m, const Instruction *instruction) {
    restrict_to_stages(m, instruction, (StageRule){&rule_terminator_stage, STAGE_ANY_HIT});
    return true;
}

bool check_conditional_branch(Module *m, const Instruction *instruction) {
    uint32_t weights = instruction->count - OpBranchConditional_BranchWeights;
    if (weights && weights != 2)
        return report(m, AT(instruction, &rule_branch_weights),
                      "the branch has %u weight%s, but must have two or none", weights, plural(weights));
    if (instruction->words[OpBranchConditional_TrueLabel] ==
            instruction->words[OpBranchConditional_FalseLabel] &&
        m->version >= SPIRV_VERSION(1, 6))
        return report(m, AT(instruction, &rule_branch_labels_equal),
                      "both labels are %s, which SPIR-V 1.6 does not allow",
                      id_name(m, instruction->words[OpBranchConditional_TrueLabel]));
    return true;
}

bool check_weight_sum(Module *m, const Instruction *instruction) {
    if (LIKELY(instruction->count != OpBranchConditional_BranchWeights + 2)) return true;
    const uint32_t *weights = &instruction->words[OpBranchConditional_BranchWeights];
    uint64_t sum = (uint64_t)weights[0] + weights[1];
    if (!sum || sum > UINT32_MAX)
        report(m, AT(instruction, &rule_branch_weight_sum),
               "the branch's weights add up to %" PRIu64 ", but their sum must be from 1 to %u", sum,
               UINT32_MAX);
    return true;
}

static uint64_t case_literal(const uint32_t *words, uint32_t stride) {
    return stride > 2 ? pair_key(words[1], words[0]) : words[0];
}

static COLD void find_repeated_case(Module *m, const Instruction *instruction, uint32_t stride) {
    WordMap seen = {0};
    bool has_zero = false; // no key of a map
    for (uint32_t word = OpSwitch_Target; word < instruction->count; word += stride) {
        uint64_t literal = case_literal(instruction->words + word, stride);
        if (literal ? (*word_map_at(m->arena, &seen, literal))++ : has_zero) {
            report(m, AT(instruction, &rule_switch_case_repeated), "the switch has two cases for %" PRIu64,
                   literal);
            return;
        }
        has_zero |= !literal;
    }
}

bool check_switch(Module *m, const Instruction *instruction) {
    uint32_t stride = switch_stride(m, instruction->words),
             cases = (instruction->count - OpSwitch_Target) / stride;
    if (cases > m->options->limits.switch_branches)
        return report(m, AT(instruction, &rule_switch_too_large),
                      "the switch has %u cases, above the limit of %u", cases,
                      m->options->limits.switch_branches);
    for (uint32_t word = OpSwitch_Target + stride; word < instruction->count; word += stride) {
        if (case_literal(instruction->words + word - stride, stride) <
            case_literal(instruction->words + word, stride))
            continue;
        find_repeated_case(m, instruction, stride);
        break;
    }
    return true;
}

bool check_loop_merge(Module *m, const Instruction *instruction) {
    uint32_t control = instruction->words[OpLoopMerge_LoopControl];
    uint32_t unrolling =
        control & (SpvLoopControlUnrollMask | SpvLoopControlPeelCountMask | SpvLoopControlPartialCountMask);
    if (unrolling && control & SpvLoopControlDontUnrollMask)
        return report(m, AT(instruction, &rule_loop_control), "the loop has both DontUnroll and %s",
                      enumerant_name(OPERAND_LoopControl, unrolling & -unrolling));
    if (control & SpvLoopControlMultipleWaitQueuesQCOMMask && !m->has_capability[CAP_MultipleWaitQueuesQCOM])
        report(m, AT(instruction, &rule_loop_control, .is_strict = true),
               "MultipleWaitQueuesQCOM needs the capability of that name");
    uint32_t before_multiple = SpvLoopControlDependencyLengthMask | SpvLoopControlMinIterationsMask |
                               SpvLoopControlMaxIterationsMask;
    if (control & SpvLoopControlIterationMultipleMask &&
        !instruction->words[OpLoopMerge_LoopControl + 1 + count_set_bits(control & before_multiple)])
        return report(m, AT(instruction, &rule_loop_control), "the loop's IterationMultiple is 0");
    return true;
}
