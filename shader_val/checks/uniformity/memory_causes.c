// What a load depends on: the stores that can reach it. Memory that invocations share gives them all the same
// value for the same address.
#include "shader_val/checks/uniformity/divergence.h"
#include "shader_val/module/constants.h"

// The part of its variable that a pointer leads into.
typedef struct Place {
    uint32_t part, index_count;
} Place;

static Place place_of(Tracer *tracer, uint32_t pointer) {
    const Module *m = tracer->m;
    Place place = {WHOLE};
    for (; m->ids[pointer].root != pointer; tracer->budget--) {
        const uint32_t *words = words_of(m, pointer);
        uint32_t base = access_chain_base_word(m, words), count = word_count_of(words) - base - 1;
        uint64_t index;
        if (count)
            place.part = base == OpAccessChain_Base && constant_value(m, words[OpAccessChain_Indexes], &index)
                             ? (uint32_t)MIN(index, WHOLE)
                             : WHOLE;
        place.index_count += count;
        pointer = words[base];
    }
    return place;
}

static uint32_t narrowed(Place place, uint32_t part) {
    return place.index_count ? place.part : part;
}

// Returns whether the store replaces all that was there.
static bool depend_on_store(Tracer *tracer, uint32_t index, uint32_t part, uint32_t user, uint32_t context) {
    const Store *store = &tracer->outline->stores[index];
    const uint32_t *words = tracer->m->words + store->offset;
    Place place = place_of(tracer, words[store->word]);
    tracer->budget--;
    if (place.part != WHOLE && part != WHOLE && place.part != part) return false;
    bool is_call = opcode_of(words) == SpvOpFunctionCall;
    depend_on(tracer, (Node){.kind = NODE_STORE,
                             .part = (uint8_t)(place.index_count ? WHOLE : part),
                             .item = index,
                             .block = store->block,
                             .context = context});
    if (!is_call) depend_on_guards(tracer, store->block, user, context);
    return !is_call &&
           (!place.index_count || (place.index_count == 1 && place.part == part && part != WHOLE));
}

// The first of the stores from `low` to `high` that comes after that offset.
static uint32_t first_store_after(const Outline *outline, uint32_t low, uint32_t high, uint32_t offset) {
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (outline->stores[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// A later store reaches the load by a back edge, unless `barrier`, the block of a store that replaces all, is
// in that loop too.
static void depend_on_later_stores(Tracer *tracer, uint32_t first, uint32_t end, uint32_t part,
                                   uint32_t barrier) {
    const Module *m = tracer->m;
    const Node *node = &tracer->current;
    const Nesting *nesting = tracer->outline->nesting;
    uint32_t outermost = 0;
    for (uint32_t loop = nesting[node->block].loop; loop && !construct_contains(m, loop, barrier);
         loop = nesting[nesting[loop].header].loop) {
        outermost = loop;
        tracer->budget--;
    }
    for (uint32_t at = first; outermost && at < end && tracer->budget-- > 0; at++) {
        if (construct_contains(m, outermost, tracer->outline->stores[at].block))
            depend_on_store(tracer, at, part, node->block, node->context);
        else if (tracer->outline->stores[at].block >= m->blocks.items[outermost].merge)
            return;
    }
}

void add_contents_causes(Tracer *tracer) {
    const Module *m = tracer->m;
    const Node *node = &tracer->current;
    const Outline *outline = tracer->outline;
    uint32_t pointer = m->words[node->item], root = m->ids[pointer].root,
             part = narrowed(place_of(tracer, pointer), node->part);
    const Variable *variable = global_variable(m, root);
    if (variable && is_divergent_variable(tracer, variable, part)) mark_source(tracer);
    const Block *user = &m->blocks.items[node->block];
    const Function *function = &m->functions.items[user->function];
    uint32_t low = outline->first_stores[root], high = outline->first_stores[root + 1];
    uint32_t first = first_store_after(outline, low, high, function->offset),
             end = first_store_after(outline, first, high, function->end_offset);
    uint32_t next = first_store_after(outline, first, end, node->item), barrier = 0;
    for (uint32_t at = next; at > first && !barrier && tracer->budget > 0; at--) {
        const Store *store = &outline->stores[at - 1];
        // A call reads its argument before it writes it.
        if (store->offset + word_count_of(m->words + store->offset) > node->item) continue;
        if (depend_on_store(tracer, at - 1, part, node->block, node->context) &&
            dominates(&m->blocks.items[store->block], user))
            barrier = store->block;
    }
    depend_on_later_stores(tracer, next, end, part, barrier);
    if (barrier) return;
    if (m->ids[root].opcode == SpvOpFunctionParameter) depend_on_argument(tracer, root, NODE_CONTENTS, part);
    for (uint32_t at = low; at < high && tracer->budget > 0; at++) {
        if (at == first) at = end;
        if (at < high &&
            m->functions.items[m->blocks.items[outline->stores[at].block].function].stages & function->stages)
            depend_on_store(tracer, at, part, 0, 0);
    }
}

static void add_callee_stores(Tracer *tracer, const Store *store) {
    const Module *m = tracer->m;
    const Function *callee = function_named(m, m->words[store->offset + OpFunctionCall_Function]);
    uint32_t word = OpFunctionCall_Argument0;
    EACH_INSTRUCTION (words, m, callee->offset,
                      callee->block_count ? m->blocks.items[callee->first_block].offset : 0) {
        tracer->budget--;
        if (opcode_of(words) != SpvOpFunctionParameter || word++ != store->word) continue;
        uint32_t first = tracer->outline->first_stores[words[2]],
                 end = tracer->outline->first_stores[words[2] + 1];
        for (uint32_t at = first; at < end && tracer->budget > 0; at++)
            depend_on_store(tracer, at, tracer->current.part, 0,
                            enter_call(tracer, store->offset, store->block));
    }
}

void add_store_causes(Tracer *tracer) {
    const Node *node = &tracer->current;
    const Store *store = &tracer->outline->stores[node->item];
    const uint32_t *words = tracer->m->words + store->offset;
    if (opcode_of(words) == SpvOpFunctionCall) {
        add_callee_stores(tracer, store);
        return;
    }
    depend_on_value(tracer, words[1], WHOLE, store->block);
    depend_on_value(tracer, words[2], node->part, store->block);
    if (opcode_of(words) == SpvOpCopyMemory)
        depend_on(tracer, (Node){.kind = NODE_CONTENTS,
                                 .part = node->part,
                                 .item = store->offset + 2,
                                 .block = store->block,
                                 .context = node->context});
}
