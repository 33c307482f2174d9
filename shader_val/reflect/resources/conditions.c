// When each block runs. Loops are taken to end.
#include "shader_val/analysis/flow_graph.h"
#include "shader_val/reflect/resources/walk.h"

// Whether the only way out of the blocks from its immediate dominator up to this one leads here. A branch
// back to a loop's header takes in the blocks from there on.
bool follows_its_dominator(Walk *walk, uint32_t index) {
    const Module *m = walk->m;
    uint32_t first = m->blocks.items[index].dominator;
    if (!first || first > index) return false;
    for (uint32_t at = index; at-- > first;) {
        const Block *block = &m->blocks.items[at];
        if (--walk->steps_left < 0) return false;
        if (!is_reachable(block) || block->terminator == SpvOpUnreachable) continue;
        if (walk->blocks[at].may_end || !block->successor_count) return false;
        EACH (const uint32_t, successor, successors_of(m, block), block->successor_count) {
            if (*successor > index) return false;
            first = MIN(first, *successor);
        }
    }
    return true;
}

static uint32_t case_condition(Walk *walk, const Frame *frame, const uint32_t *words, uint32_t label) {
    uint32_t selector = term_of(walk, frame, words[OpSwitch_Selector]),
             stride = switch_stride(walk->m, words);
    if (selector == TERM_UNKNOWN || word_count_of(words) > TERM_SIZE_LIMIT) return TERM_UNKNOWN;
    uint32_t width = walk->terms.items[selector].width;
    // The default is taken unless a case leads elsewhere.
    bool is_default = words[OpSwitch_Default] == label;
    uint32_t any = TERM_FALSE;
    for (uint32_t word = OpSwitch_Target; word + stride <= word_count_of(words); word += stride) {
        if ((words[word + stride - 1] == label) == is_default) continue;
        uint64_t value = (stride > 2 ? (uint64_t)words[word + 1] << 32 : 0) | words[word];
        uint32_t literal = leaf_term(walk, SpvOpConstant, width, value);
        any = binary_term(walk, SpvOpLogicalOr, 1, any, binary_term(walk, SpvOpIEqual, 1, selector, literal));
    }
    return is_default ? unary_term(walk, SpvOpLogicalNot, 1, any) : any;
}

uint32_t edge_condition(Walk *walk, const Frame *frame, uint32_t from, uint32_t to) {
    const Module *m = walk->m;
    const Block *block = &m->blocks.items[from];
    const uint32_t *words = m->words + block->terminator_offset;
    uint32_t label = m->blocks.items[to].label, condition = TERM_TRUE;
    if (walk->blocks[from].may_end) {
        condition = TERM_UNKNOWN;
    } else if (block->successor_count > 1 && opcode_of(words) == SpvOpSwitch) {
        condition = case_condition(walk, frame, words, label);
    } else if (block->successor_count > 1) {
        condition = term_of(walk, frame, words[OpBranchConditional_Condition]);
        if (words[OpBranchConditional_TrueLabel] != label)
            condition = unary_term(walk, SpvOpLogicalNot, 1, condition);
    }
    return binary_term(walk, SpvOpLogicalAnd, 1, walk->blocks[from].runs, condition);
}

static uint32_t block_condition(Walk *walk, const Frame *frame, uint32_t index) {
    const Module *m = walk->m;
    const Block *block = &m->blocks.items[index];
    if (walk->blocks[index].is_certain) return walk->blocks[block->dominator].runs;
    uint32_t any = TERM_FALSE;
    EACH (const uint32_t, predecessor, predecessors_of(m, block), block->predecessor_count) {
        const Block *from = &m->blocks.items[*predecessor];
        if (!is_reachable(from) || dominates(block, from)) continue;
        uint32_t edge =
            *predecessor < index ? edge_condition(walk, frame, *predecessor, index) : TERM_UNKNOWN;
        any = binary_term(walk, SpvOpLogicalOr, 1, any, edge);
    }
    // If the term has grown too large, it is still false wherever the dominator's is.
    if (any != TERM_UNKNOWN || block->dominator > index) return any;
    return binary_term(walk, SpvOpLogicalAnd, 1, walk->blocks[block->dominator].runs, TERM_UNKNOWN);
}

void find_conditions(Walk *walk, Frame *frame, const Function *function, uint32_t entered) {
    FunctionNote *note = &walk->functions[function - walk->m->functions.items];
    uint32_t last = walk->sites.items[note->first_site + note->site_count - 1].block;
    walk->blocks[function->first_block].runs = (uint16_t)entered;
    walk->steps_left -= last - function->first_block;
    for (uint32_t index = function->first_block + 1; index <= last; index++) {
        if (!note->has_certain_blocks) walk->blocks[index].is_certain = follows_its_dominator(walk, index);
        frame->block = index;
        walk->blocks[index].runs = (uint16_t)block_condition(walk, frame, index);
    }
    note->has_certain_blocks = true;
}
