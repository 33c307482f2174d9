// What MaximallyReconvergesKHR asks of the functions that its entry point reaches.
#include "control_hooks.h"
#include "control_rules.h"
#include "shader_val/analysis/call_graph.h"
#include "shader_val/analysis/flow_graph.h"
#include "shader_val/checks/control/control.h"

static void mark_joins(const Module *m, const Block *block, bool *may_join) {
    may_join[block->merge] = may_join[block->continue_target] = true;
    if (block->terminator != SpvOpSwitch) return;
    EACH (const uint32_t, target, successors_of(m, block), block->successor_count) may_join[*target] = true;
}

static void check_function_joins(Module *m, const Function *function, bool *may_join) {
    EACH (const Block, block, &m->blocks.items[function->first_block], function->block_count)
        mark_joins(m, block, may_join);
    for (uint32_t at = function->first_block; at < function->first_block + function->block_count; at++) {
        const Block *block = &m->blocks.items[at];
        if (block->predecessor_count > 1 && !block->continue_target && !may_join[at])
            report(m, AT_OFFSET(block->offset, &rule_reconvergence),
                   "block %s has %u predecessors, but is not a place where invocations reconverge",
                   block_name(m, at), block->predecessor_count);
        bool is_conditional = block->terminator == SpvOpBranchConditional;
        if (is_conditional && block->successor_count == 1 && m->version < SPIRV_VERSION(1, 6))
            report(m, AT_OFFSET(block->terminator_offset, &rule_branch_labels_equal),
                   "both labels are %s, which maximal reconvergence does not allow",
                   block_name(m, *successors_of(m, block)));
    }
}

void check_reconvergence(Module *m) {
    if (!m->has_extension[EXT_KHR_maximal_reconvergence]) return;
    bool *may_join = ARENA_NEW(m->arena, bool, m->blocks.count),
         *is_checked = ARENA_NEW(m->arena, bool, m->functions.count);
    ARRAY_EACH (const Entry, entry, m->entries) {
        if (!entry_mode(m, entry, SpvExecutionModeMaximallyReconvergesKHR)) continue;
        ARRAY_EACH (const uint32_t, index, entry->functions) {
            if (!is_checked[*index] && m->functions.items[*index].is_structured)
                check_function_joins(m, &m->functions.items[*index], may_join);
            is_checked[*index] = true;
        }
    }
}
