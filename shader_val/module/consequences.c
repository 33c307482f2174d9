// One garbled instruction breaks several rules of structure at once, and upsets the order of what follows.
#include "shader_val/module/decoder.h"
#include "structure_rules.h"

// By how well each tells what is wrong with an instruction. Those before GARBLING_CAUSES mean that it is
// garbled, which may cause those from FIRST_UPSET up to FIRST_REQUIREMENT elsewhere.
static const Rule *const causes[] = {
    &rule_unknown_token,
    &rule_operand_count,
    &rule_id_bound,
    &rule_id_redefined,
    &rule_outside_block,
    &rule_section_order,
    &rule_block_not_terminated,
    &rule_variable_position,
    &rule_phi_position,
    &rule_merge_position,
    &rule_not_a_type,
    &rule_id_undefined,
    &rule_id_used_before_definition,
    &rule_id_of_other_function,
    &rule_variable_not_pointer,
    &rule_unknown_instruction_set,
    &rule_literal_number,
    &rule_capability_not_declared,
    &rule_not_in_version,
    &rule_extension_not_declared,
};
enum { FIRST_UPSET = 3, GARBLING_CAUSES = 4, FIRST_REQUIREMENT = COUNT_OF(causes) - 3 };

// ABSENT for any other rule.
static uint32_t rank_of(const Finding *finding) {
    for (uint32_t rank = 0; rank < COUNT_OF(causes); rank++)
        if (finding->rule == causes[rank]) return rank;
    return ABSENT;
}

typedef struct BestRanks {
    WordMap by_offset; // counted from 1
    uint32_t of_all;
} BestRanks;

static bool is_consequence(const void *context, const Finding *finding) {
    const BestRanks *ranks = context;
    uint32_t rank = rank_of(finding),
             best = word_map_get(&ranks->by_offset, pair_key(1, finding->word_offset)) - 1;
    // An instruction that is otherwise sound may well lack several things.
    bool has_better = rank != ABSENT && rank > best && best < FIRST_REQUIREMENT;
    bool is_upset = ranks->of_all < GARBLING_CAUSES && rank > ranks->of_all && rank >= FIRST_UPSET &&
                    rank < FIRST_REQUIREMENT;
    return finding->severity == SEVERITY_ERROR && (has_better || is_upset);
}

void drop_consequent_errors(Findings *findings) {
    if (findings->error_count < 2) return;
    BestRanks ranks = {.of_all = ABSENT};
    ARRAY_EACH (const Finding *const, finding, findings->list) {
        uint32_t rank = rank_of(*finding);
        if (rank == ABSENT) continue;
        uint32_t *best = word_map_at(findings->arena, &ranks.by_offset, pair_key(1, (*finding)->word_offset));
        if (!*best || rank < *best) *best = rank + 1;
        ranks.of_all = MIN(ranks.of_all, rank);
    }
    findings_remove_if(findings, 0, is_consequence, &ranks);
}
