// Gives a module's arrays their room at once. A large module's are sized from one quick count: doubling them
// would touch twice the memory, which costs more than the count once they no longer fit in the caches.
#include "shader_val/module/decoder.h"

enum { LEAST_COUNTED_WORDS = 1 << 16 };

#define RESERVE(array, wanted)                                                                               \
    ((array).items = arena_uninitialized(m->arena, ((array).capacity = (wanted) + 1) * sizeof *(array).items))

// Enough for most modules. Room that stays unused is never touched.
static void reserve_by_size(Module *m) {
    uint32_t words = m->word_count;
    RESERVE(m->decorations, 24 + words / 32);
    RESERVE(m->entries, 1);
    RESERVE(m->variables, 15);
    RESERVE(m->functions, 7);
    RESERVE(m->blocks, 15 + words / 64);
    RESERVE(m->edges, 15 + words / 16);
    RESERVE(m->decoder->forward_uses, 48 + words / 16);
}

static void reserve_by_count(Module *m) {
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

void reserve_arrays(Module *m) {
    (m->word_count < LEAST_COUNTED_WORDS ? reserve_by_size : reserve_by_count)(m);
    RESERVE(m->types, 63);
    RESERVE(m->surveyed, m->word_count / 16);
    RESERVE(m->global_uses, 31);
    RESERVE(m->execution_modes, 3);
    RESERVE(m->callees_first, 7);
    RESERVE(m->decoder->seen_in_function, 63);
}
