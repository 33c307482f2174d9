// The term that a local or private variable holds where it is read, if at most two stores decide that.
#include "shader_val/analysis/flow_graph.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/pointer_tracing.h"
#include "shader_val/reflect/resources/walk.h"

static bool always_precedes(const Module *m, Site earlier, Site later) {
    return earlier.offset < later.offset &&
           dominates(&m->blocks.items[earlier.block], &m->blocks.items[later.block]);
}

static uint32_t object_of(const Module *m, Site store) {
    return m->words[store.offset + OpStore_Object];
}

static Site call_site(const Module *m, const Frame *frame) {
    return (Site){(uint32_t)(frame->call - m->words), m->ids[frame->call[2]].block};
}

// As after `i = a; if (c) i = b;`, or after an `if` and an `else` that both store.
static uint32_t joined_term(Walk *walk, const Frame *frame, Site first, Site second, Part part) {
    const Module *m = walk->m;
    uint32_t join = sole_successor(m, &m->blocks.items[second.block]);
    const Block *block = &m->blocks.items[join];
    bool is_else = block->predecessor_count == 2 && sole_successor(m, &m->blocks.items[first.block]) == join;
    if (first.block >= second.block || (block->dominator != first.block && !is_else)) return TERM_UNKNOWN;
    uint32_t condition = edge_condition(walk, frame, second.block, join);
    if (condition == TERM_UNKNOWN || walk->terms.items[condition].dependences & DEPENDS_ON_ITERATION)
        return TERM_UNKNOWN;
    uint32_t if_true = part_term(walk, frame, object_of(m, second), part);
    uint32_t if_false = part_term(walk, frame, object_of(m, first), part);
    uint32_t width = MAX(walk->terms.items[if_true].width, walk->terms.items[if_false].width);
    return operation_term(walk, SpvOpSelect, width, condition, if_true, if_false);
}

static uint32_t twice_stored_term(Walk *walk, const Frame *frame, uint32_t id, Site reader, Part part) {
    const Module *m = walk->m;
    const IdNote *note = &walk->ids[id];
    Site first = walk->stores.items[note->first_store], second = walk->stores.items[note->second_store];
    if (always_precedes(m, first, second) && always_precedes(m, second, reader))
        return part_term(walk, frame, object_of(m, second), part);
    if (reader.block == first.block && first.offset < reader.offset)
        return part_term(walk, frame, object_of(m, first), part);
    uint32_t next = sole_successor(m, &m->blocks.items[second.block]);
    if (!next || !dominates(&m->blocks.items[next], &m->blocks.items[reader.block])) return TERM_UNKNOWN;
    if (next > second.block) return joined_term(walk, frame, first, second, part);
    if (part.count || reader.block == second.block || !always_precedes(m, first, reader)) return TERM_UNKNOWN;
    return counter_term(walk, frame,
                        (Counter){.id = id,
                                  .first = object_of(m, first),
                                  .start = first.block,
                                  .next = object_of(m, second),
                                  .latch = second.block});
}

static uint32_t variable_term(Walk *walk, const Frame *frame, uint32_t id, Site reader, Part part) {
    const Module *m = walk->m;
    const IdNote *note = &walk->ids[id];
    const uint32_t *variable = words_of(m, id);
    if (note->second_store == WRITTEN_OFTEN) return TERM_UNKNOWN;
    if (!note->first_store)
        return word_count_of(variable) > OpVariable_Initializer
                   ? part_term(walk, frame, variable[OpVariable_Initializer], part)
                   : TERM_UNKNOWN;
    if (note->second_store)
        return m->ids[id].flags & ID_GLOBAL ? TERM_UNKNOWN : twice_stored_term(walk, frame, id, reader, part);
    // A private variable may be stored by a caller.
    Site store = walk->stores.items[note->first_store];
    while (m->blocks.items[store.block].function != m->blocks.items[reader.block].function) {
        if (!frame->caller) return TERM_UNKNOWN;
        reader = call_site(m, frame);
        frame = frame->caller;
    }
    return always_precedes(m, store, reader) ? part_term(walk, frame, object_of(m, store), part)
                                             : TERM_UNKNOWN;
}

uint32_t stored_term(Walk *walk, const Frame *frame, uint32_t pointer, Site reader, Part part) {
    const Module *m = walk->m;
    for (;;) {
        uint32_t root = m->ids[pointer].root;
        if (root != pointer) {
            AccessPath path = access_path(m, pointer);
            if (!path.is_exact) return TERM_UNKNOWN;
            for (uint64_t index; path.index_count;)
                if (!constant_value(m, path.indexes[--path.index_count], &index) ||
                    !add_outer_index(&part, index))
                    return TERM_UNKNOWN;
        }
        if (m->ids[root].opcode == SpvOpVariable) return variable_term(walk, frame, root, reader, part);
        const IdNote *note = &walk->ids[root];
        if (m->ids[root].opcode != SpvOpFunctionParameter || note->first_store || note->second_store)
            return TERM_UNKNOWN;
        pointer = argument_of(walk, frame, root);
        // The callee could store to a private variable under its own name.
        if (!pointer || m->ids[pointer].type->storage_class != SpvStorageClassFunction) return TERM_UNKNOWN;
        reader = call_site(m, frame);
        frame = frame->caller;
    }
}
