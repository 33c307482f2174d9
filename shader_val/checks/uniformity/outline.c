#include "shader_val/analysis/flow_graph.h"
#include "shader_val/checks/uniformity/divergence.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/decorations.h"

bool construct_contains(const Module *m, uint32_t header, uint32_t block) {
    const Block *head = &m->blocks.items[header], *inner = &m->blocks.items[block],
                *merge = &m->blocks.items[head->merge];
    if (head->function != inner->function || (block == header && !head->continue_target)) return false;
    return dominates(head, inner) && !(is_reachable(merge) && dominates(merge, inner));
}

// Whether only the invocation itself can change what the pointer leads to.
static bool is_own_memory(const Type *pointer) {
    return pointer->storage_class == SpvStorageClassFunction ||
           pointer->storage_class == SpvStorageClassPrivate;
}

static void add_exit(Module *m, Outline *outline, uint32_t header, Exit exit) {
    Nesting *nesting = &outline->nesting[header];
    if (!header) return;
    exit.next = nesting->exits;
    ARRAY_PUSH(m->arena, outline->exits, exit);
    nesting->exits = outline->exits.count;
    nesting->lowest_level = MIN(nesting->lowest_level, exit.level);
}

static void nest_block(const Module *m, Nesting *all, uint32_t at) {
    const Block *block = &m->blocks.items[at];
    Nesting *nesting = &all[at];
    if (nesting->merge_of)
        nesting->header = all[nesting->merge_of].header;
    else if (nesting->continue_of)
        nesting->header = nesting->continue_of;
    else
        nesting->header =
            m->blocks.items[block->dominator].merge ? block->dominator : all[block->dominator].header;
    nesting->loop = block->continue_target ? at : all[nesting->header].loop;
    nesting->depth = all[nesting->header].depth + (block->merge != 0);
    nesting->lowest_level = UINT32_MAX;
    if (block->merge) all[block->merge].merge_of = at;
    if (block->continue_target && block->continue_target != at) all[block->continue_target].continue_of = at;
}

static void find_exits(Module *m, Outline *outline, uint32_t at) {
    const Block *block = &m->blocks.items[at];
    const Nesting *all = outline->nesting;
    uint32_t inner = block->merge ? at : all[at].header, opcode = block->terminator;
    // Discarded invocations stay as helpers on most GPUs, so discarding is no exit.
    if (opcode == SpvOpReturn || opcode == SpvOpReturnValue) add_exit(m, outline, inner, (Exit){at, 0});
    EACH (const uint32_t, next, successors_of(m, block), block->successor_count) {
        const Nesting *target = &all[*next];
        if (target->continue_of)
            add_exit(m, outline, inner, (Exit){at, 2 * all[target->continue_of].depth + 1});
        else if (target->merge_of && (target->merge_of != inner || all[inner].loop == inner))
            add_exit(m, outline, inner, (Exit){at, 2 * all[target->merge_of].depth});
    }
    if (block->merge && all[at].lowest_level < 2 * all[at].depth)
        add_exit(m, outline, all[at].header, (Exit){at, all[at].lowest_level, .is_construct = true});
}

typedef ARRAY(Store) StoreArray;

static void note_store(Module *m, Outline *outline, StoreArray *stores, Store store) {
    const Id *pointer = &m->ids[m->words[store.offset + store.word]];
    if (!is_own_memory(pointer->type)) return;
    outline->first_stores[pointer->root + 2]++;
    ARRAY_PUSH(m->arena, *stores, store);
}

static void scan_block(Module *m, Outline *outline, StoreArray *stores, uint32_t at) {
    const Block *block = &m->blocks.items[at];
    EACH_INSTRUCTION (words, m, block->offset, block->terminator_offset) {
        uint32_t opcode = opcode_of(words), offset = (uint32_t)(words - m->words);
        if (opcode == SpvOpStore || opcode == SpvOpCopyMemory)
            note_store(m, outline, stores, (Store){offset, at, 1});
        if (opcode != SpvOpFunctionCall) continue;
        uint32_t *latest = &outline->latest_sites[m->ids[words[OpFunctionCall_Function]].index];
        ARRAY_PUSH(m->arena, outline->sites, (CallSite){offset, at, *latest});
        *latest = outline->sites.count;
        for (uint32_t word = OpFunctionCall_Argument0; word < word_count_of(words); word++)
            note_store(m, outline, stores, (Store){offset, at, word});
    }
}

static void index_stores_and_calls(Module *m, Outline *outline) {
    StoreArray stores = {0};
    // Counted two places up and filled from one place up, each entry ends as the start of its row.
    outline->first_stores = ARENA_NEW(m->arena, uint32_t, m->bound + 2);
    outline->latest_sites = ARENA_NEW(m->arena, uint32_t, m->functions.count);
    for (uint32_t at = 1; at < m->blocks.count; at++)
        if (is_reachable(&m->blocks.items[at])) scan_block(m, outline, &stores, at);
    for (uint32_t id = 2; id < m->bound + 2; id++) outline->first_stores[id] += outline->first_stores[id - 1];
    outline->stores = ARENA_RAW(m->arena, Store, stores.count);
    ARRAY_EACH (const Store, store, stores)
        outline->stores[outline->first_stores[m->ids[m->words[store->offset + store->word]].root + 1]++] =
            *store;
}

static void widen_workgroup(const Module *m, Outline *outline, const uint32_t *sizes, bool are_ids) {
    for (uint32_t axis = 0; axis < COUNT_OF(outline->workgroup_size); axis++) {
        uint64_t size = sizes[axis];
        if (are_ids && !constant_value(m, sizes[axis], &size)) size = UINT32_MAX;
        outline->workgroup_size[axis] = MAX(outline->workgroup_size[axis], saturate(size));
    }
}

static void measure_workgroup(const Module *m, Outline *outline) {
    static const uint32_t open[3] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    uint32_t builtin = m->ids[m->workgroup_size].flags & ID_CONSTANT ? m->workgroup_size : 0;
    if (m->entry_stages & ~STAGES_WORKGROUP) widen_workgroup(m, outline, open, false);
    if (builtin) {
        const uint32_t *words = words_of(m, builtin);
        bool has_sizes = word_count_of(words) == OpConstantComposite_Constituents + 3 &&
                         opcode_of(words) != SpvOpSpecConstantOp;
        widen_workgroup(m, outline, has_sizes ? words + OpConstantComposite_Constituents : open, has_sizes);
        return;
    }
    ARRAY_EACH (const uint32_t, offset, m->execution_modes) {
        const uint32_t *words = m->words + *offset;
        if (words[2] == SpvExecutionModeLocalSize || words[2] == SpvExecutionModeLocalSizeId)
            widen_workgroup(m, outline, words + ModeLocalSize_XSize,
                            words[OpExecutionMode_Mode] == SpvExecutionModeLocalSizeId);
    }
}

Outline outline_module(Module *m) {
    Outline outline = {ARENA_NEW(m->arena, Nesting, m->blocks.count)};
    for (uint32_t at = 1; at < m->blocks.count; at++)
        if (is_reachable(&m->blocks.items[at])) nest_block(m, outline.nesting, at);
    // Backwards, so that a construct has all of its exits when its header's turn comes.
    for (uint32_t at = m->blocks.count - 1; at; at--)
        if (is_reachable(&m->blocks.items[at])) find_exits(m, &outline, at);
    index_stores_and_calls(m, &outline);
    measure_workgroup(m, &outline);
    return outline;
}
