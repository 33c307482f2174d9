#include "shader_val/checks/uniformity/descriptor_trails.h"

#include "shader_val/module/decorations.h"
#include "shader_val/module/pointer_tracing.h"

bool is_descriptor_array(const Variable *variable) {
    return variable && variable->binding != ABSENT && variable->type->kind & KIND_ARRAY &&
           variable->type->count != 1;
}

bool is_marked_nonuniform(const Module *m, uint32_t id) {
    return find_decoration(m, id, SpvDecorationNonUniform);
}

static bool is_passed_descriptor(const Module *m, uint32_t id) {
    const Id *record = &m->ids[id];
    uint32_t storage_class = record->type->storage_class;
    return (record->opcode == SpvOpFunctionParameter || record->opcode == SpvOpFunctionCall) &&
           (storage_class == ABSENT || storage_class == SpvStorageClassUniformConstant ||
            storage_class == SpvStorageClassStorageBuffer);
}

static void trace_one(DescriptorTrails *trails, Use use, uint32_t id, bool has_crossed) {
    const Module *m = trails->m;
    uint32_t end = id;
    EACH_TRAIL_STEP (step, m, id) end = step;
    bool crosses = is_passed_descriptor(m, end);
    if (!crosses && !is_descriptor_array(global_variable(m, end))) return;
    AccessPath path = access_path(m, id);
    if (!path.is_exact) return;
    if (path.index_count) use.index = path.indexes[0];
    use.array = end;
    use.is_marked = use.index && is_marked_nonuniform(m, use.index);
    EACH_TRAIL_STEP (step, m, id) use.is_marked |= (crosses || step != end) && is_marked_nonuniform(m, step);
    // No compiler carries the mark over a call, and drivers inline it, so the user has done what can be done.
    if (use.is_marked && (crosses || has_crossed)) return;
    if (!crosses) {
        if (use.index && !(m->ids[use.index].flags & ID_GLOBAL)) ARRAY_PUSH(m->arena, trails->uses, use);
    } else if (!(*word_map_at(m->arena, &trails->crossed, end))++) {
        ARRAY_PUSH(m->arena, trails->crossings, use);
    }
}

static void trace_both(DescriptorTrails *trails, Use use, uint32_t id, bool has_crossed) {
    trace_one(trails, use, id, has_crossed);
    if (trails->m->ids[id].opcode == SpvOpSampledImage && !is_marked_nonuniform(trails->m, id))
        trace_one(trails, use, words_of(trails->m, id)[OpSampledImage_Sampler], has_crossed);
}

void trace_descriptor(DescriptorTrails *trails, Use use, uint32_t id) {
    trace_both(trails, use, id, false);
}

static void trace_results(DescriptorTrails *trails, Use use) {
    const Module *m = trails->m;
    const Function *callee = function_named(m, words_of(m, use.array)[OpFunctionCall_Function]);
    if ((*word_map_at(m->arena, &trails->crossed, callee->id))++) return;
    EACH (const Block, block, m->blocks.items + callee->first_block, callee->block_count) {
        const uint32_t *words = m->words + block->terminator_offset;
        if (opcode_of(words) == SpvOpReturnValue && is_reachable(block))
            trace_both(trails, use, words[OpReturnValue_Value], true);
    }
}

// Lists of the calls of each function.
typedef struct Callers {
    uint32_t *latest; // by function, in Module.calls, counted from 1
    uint32_t *next;   // by call
} Callers;

static Callers index_callers(const Module *m) {
    Callers callers = {.latest = ARENA_NEW(m->arena, uint32_t, m->functions.count),
                       .next = ARENA_RAW(m->arena, uint32_t, m->calls.count)};
    for (uint32_t i = 0; i < m->calls.count; i++) {
        const Call *call = &m->calls.items[i];
        if (opcode_of(m->words + call->offset) != SpvOpFunctionCall ||
            !m->functions.items[call->caller].stages)
            continue;
        callers.next[i] = callers.latest[call->callee];
        callers.latest[call->callee] = i + 1;
    }
    return callers;
}

static void trace_arguments(DescriptorTrails *trails, const Callers *callers, Use use) {
    const Module *m = trails->m;
    uint32_t function = m->blocks.items[m->ids[use.array].block].function, word = OpFunctionCall_Argument0;
    EACH_INSTRUCTION (words, m, m->functions.items[function].offset, m->ids[use.array].offset)
        word += opcode_of(words) == SpvOpFunctionParameter;
    for (uint32_t at = callers->latest[function]; at; at = callers->next[at - 1]) {
        const Call *call = &m->calls.items[at - 1];
        const uint32_t *words = m->words + call->offset;
        const Block *block = &m->blocks.items[m->ids[words[2]].block];
        bool takes_turns =
            block->predecessor_count == 1 && word_map_get(&trails->functions_taking_turns, call->caller);
        if (word < word_count_of(words) && is_reachable(block) && !takes_turns)
            trace_both(trails, use, words[word], true);
    }
}

void trace_across_calls(DescriptorTrails *trails) {
    if (!trails->crossings.count) return;
    Callers callers = index_callers(trails->m);
    for (uint32_t i = 0; i < trails->crossings.count; i++) {
        Use use = trails->crossings.items[i];
        if (trails->m->ids[use.array].opcode == SpvOpFunctionCall)
            trace_results(trails, use);
        else
            trace_arguments(trails, &callers, use);
    }
}
