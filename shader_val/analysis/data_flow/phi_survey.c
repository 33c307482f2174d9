// A value that is undefined on some ways to a phi is reported only if it is used whatever later branches do.
#include "shader_val/analysis/data_flow/survey.h"

enum { MOST_BLOCKS_BACK = 16 };

static bool lies_in_later_branch(const Module *m, uint32_t user, uint32_t join) {
    const Block *blocks = m->blocks.items;
    for (uint32_t at = user, steps = 0; at > join && steps < MOST_BLOCKS_BACK;
         at = blocks[at].dominator, steps++) {
        const Block *header = &blocks[blocks[at].dominator];
        if (header->merge != at && is_unknown_branch(m, header)) return true;
    }
    return false;
}

// A literal may pass for an id, which only costs time.
static bool has_one_sided_operand(const Module *m, const bool *is_one_sided, const uint32_t *words,
                                  uint32_t block) {
    EACH (const uint32_t, word, words + 1, word_count_of(words) - 1)
        if (*word < m->bound && is_one_sided[*word] && !lies_in_later_branch(m, block, m->ids[*word].block))
            return true;
    return false;
}

bool uses_one_sided_phi(Module *m) {
    bool *is_one_sided = ARENA_NEW(m->arena, bool, m->bound);
    ARRAY_EACH (const uint32_t, id, m->one_sided_phis) is_one_sided[*id] = true;
    for (uint32_t at = 1; at < m->blocks.count; at++) {
        const Block *block = &m->blocks.items[at];
        EACH_INSTRUCTION (words, m, block->offset + 2, block->terminator_offset + 1) {
            // After a second join, nothing is said of it.
            bool joins =
                opcode_of(words) == SpvOpPhi && !block->continue_target && block->predecessor_count > 1;
            if (!joins && has_one_sided_operand(m, is_one_sided, words, at)) return true;
        }
    }
    return false;
}
