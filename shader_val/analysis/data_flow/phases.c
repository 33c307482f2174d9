// The barriers that all invocations pass once cut the code into phases. It takes no run to see that an array
// has no race in a phase where it is only read, or where each invocation keeps to one slot of its own.
#include "shader_val/analysis/data_flow/phases.h"

#include "base/word_map.h"

#include <spirv/unified1/spirv.h>

enum { ALL_AXES = 7, MOST_KEY_DEPTH = 3 };

#define MIXED_KEYS ABSENT

// What happens to one array in one phase.
typedef struct Phase {
    uint32_t key; // the term by which all accesses find the invocation's own slot, or MIXED_KEYS
    bool is_changed;
} Phase;

// A bit for each axis of the workgroup whose id can be told from the key.
static uint32_t axes_in_key(const ScalarCode *code, uint32_t key, uint32_t depth) {
    const Term *term = &code->terms[key];
    if (term->kind == TERM_BUILTIN)
        return term->detail == SpvBuiltInLocalInvocationIndex * 4 ? ALL_AXES
               : term->detail / 4 == SpvBuiltInLocalInvocationId  ? 1U << term->detail % 4
                                                                  : 0;
    if (depth == MOST_KEY_DEPTH) return 0;
    if (term->kind == TERM_KEY)
        return axes_in_key(code, term->operands[0], depth + 1) |
               axes_in_key(code, term->operands[1], depth + 1);
    bool is_offset = term->kind == TERM_FOLD && term->detail == SpvOpIAdd &&
                     code->terms[term->operands[1]].kind == TERM_CONSTANT;
    return is_offset ? axes_in_key(code, term->operands[0], depth + 1) : 0;
}

static bool is_own_slot(const ScalarCode *code, uint32_t key) {
    uint32_t axes = axes_in_key(code, key, 0);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const Term *size = &code->terms[code->workgroup_size[axis]];
        if (size->kind == TERM_CONSTANT && size->detail == 1) axes |= 1U << axis;
    }
    return axes == ALL_AXES && code->terms[key].traits & TRAIT_FIXED;
}

static bool are_equal_keys(const ScalarCode *code, uint32_t a, uint32_t b) {
    const Term *first = &code->terms[a], *second = &code->terms[b];
    return a == b ||
           (first->kind == TERM_BUILTIN && second->kind == TERM_BUILTIN && first->detail == second->detail);
}

typedef struct Phases {
    Arena *arena;
    const ScalarCode *code;
    WordMap indexes; // by place and phase, counted from 1
    ARRAY(Phase) list;
    uint32_t *of_terms; // of each access, in the list
    uint32_t barrier_count;
} Phases;

static void note_access(Phases *phases, uint32_t at) {
    const Term *term = &phases->code->terms[at];
    const Site *site = &phases->code->sites[term->detail];
    uint32_t *index =
        word_map_at(phases->arena, &phases->indexes, pair_key(site->place, phases->barrier_count + 1));
    if (!*index) {
        ARRAY_PUSH(
            phases->arena, phases->list,
            (Phase){.key = is_own_slot(phases->code, term->operands[0]) ? term->operands[0] : MIXED_KEYS});
        *index = phases->list.count;
    }
    Phase *phase = &phases->list.items[phases->of_terms[at] = *index - 1];
    if (phase->key != MIXED_KEYS && !are_equal_keys(phases->code, phase->key, term->operands[0]))
        phase->key = MIXED_KEYS;
    phase->is_changed |= site->action != ACTION_LOAD;
}

// All pass the first region, and each twin of a region that they pass.
static void find_phases(Phases *phases) {
    const ScalarCode *code = phases->code;
    bool *is_passed = ARENA_NEW(phases->arena, bool, code->region_count);
    for (uint32_t index = 1, loop_end = 0; index < code->region_count; index++) {
        const Region *region = &code->regions[index];
        loop_end = MAX(loop_end, region->loop_end);
        is_passed[index] = index == 1 || (index > loop_end && is_passed[region->twin]);
        for (uint32_t at = region->first_term; at < region[1].first_term; at++) {
            const Term *term = &code->terms[at];
            if (term->kind == TERM_SHARED) note_access(phases, at);
            phases->barrier_count +=
                term->kind == TERM_BARRIER && term->detail == SpvScopeWorkgroup && is_passed[index];
        }
    }
}

const bool *find_racing_accesses(Arena *arena, const ScalarCode *code) {
    Phases phases = {.arena = arena, .code = code, .of_terms = ARENA_RAW(arena, uint32_t, code->term_count)};
    find_phases(&phases);
    bool may_race = false;
    ARRAY_EACH (const Phase, phase, phases.list) may_race |= phase->is_changed && phase->key == MIXED_KEYS;
    if (!may_race) return NULL;
    bool *is_needed = ARENA_RAW(arena, bool, code->term_count);
    // A run also learns from the stores that cannot race which part of an array is in use.
    for (uint32_t at = 0; at < code->term_count; at++)
        if (code->terms[at].kind == TERM_SHARED)
            is_needed[at] = phases.list.items[phases.of_terms[at]].is_changed;
    return is_needed;
}
