// Sizes a large module's arrays from one quick count. Doubling them would touch twice the memory, which costs
// more than the count once they no longer fit in the caches.
#include "shader_val/module/decoder.h"

enum { LEAST_COUNTED_WORDS = 1 << 16 };

#define RESERVE(array, wanted)                                                                               \
    ((array).items = arena_uninitialized(m->arena, ((array).capacity = (wanted) + 1) * sizeof *(array).items))

void reserve_arrays(Module *m) {
    if (m->word_count < LEAST_COUNTED_WORDS) return;
    uint32_t in_section[SECTION_UNKNOWN + 1] = {0}, functions = 0, globals = 0;
    for (uint32_t at = HEADER_WORDS; at < m->word_count && word_count_of(m->words + at);
         at += word_count_of(m->words + at)) {
        uint32_t opcode = opcode_of(m->words + at);
        in_section[opcode_info(opcode)->section]++;
        functions += opcode == SpvOpFunction;
        globals += opcode == SpvOpVariable && !functions;
    }
    RESERVE(m->decorations, in_section[SECTION_ANNOTATION]);
    RESERVE(m->entries, in_section[SECTION_ENTRY_POINT]);
    RESERVE(m->variables, globals);
    RESERVE(m->functions, functions);
    RESERVE(m->blocks, in_section[SECTION_TERMINATOR]);
    // Each edge is listed from both ends, and a merge instruction comes with one more.
    RESERVE(m->edges, 2 * (in_section[SECTION_TERMINATOR] + in_section[SECTION_MERGE]));
    RESERVE(m->decoder->forward_uses, in_section[SECTION_ANNOTATION] + in_section[SECTION_NAME] +
                                          in_section[SECTION_EXECUTION_MODE] +
                                          in_section[SECTION_ENTRY_POINT] + globals + functions);
}
