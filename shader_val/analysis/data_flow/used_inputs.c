// One walk backwards through the code, and through each call, from what has an effect to what it needs. No
// loop is repeated, and what specialization may turn off only hides earlier stores, so it may miss a use.
#include "shader_val/analysis/data_flow/used_inputs.h"

#include "shader_val/analysis/data_flow/varying_runs.h"
#include "shader_val/analysis/flow_graph.h"
#include "shader_val/analysis/step_budget.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/pointer_tracing.h"

enum { MOST_CALL_DEPTH = 32, MASK_BITS = 64 };

// The scalars that a pointer leads to if all dynamic indexes are 0. The count is 0 if they are not followed.
typedef struct Span {
    uint32_t root, first, count;
    bool is_dynamic;
} Span;

Liveness start_liveness(Module *m, const Shape *shapes) {
    return (Liveness){.m = m,
                      .shapes = shapes,
                      .scalars = ARENA_NEW(m->arena, uint64_t, m->bound),
                      .marks = ARENA_NEW(m->arena, uint32_t, m->blocks.count),
                      .earlier = ARENA_RAW(m->arena, uint64_t, m->bound),
                      .budget = step_budget(m)};
}

static uint64_t low_bits(uint32_t count) {
    return count >= MASK_BITS ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static uint32_t size_of_id(const Liveness *live, uint32_t id) {
    return scalar_count(live->shapes, live->m->ids[id].type);
}

// A pointer's own word is kept for what it points to.
static void mark_live(Liveness *live, uint32_t id, uint64_t scalars) {
    if (!(live->m->ids[id].flags & (ID_LOGICAL_POINTER | ID_GLOBAL))) live->scalars[id] |= scalars;
}

// Steps into a part. Returns its type, or &no_type if that is not followed. `index` is ABSENT if it is
// dynamic.
static const Type *step_into(const Liveness *live, Span *span, const Type *type, uint32_t index) {
    if (!(type->kind & (KIND_VECTOR | KIND_MATRIX | KIND_ARRAY | KIND_STRUCT))) return &no_type;
    if (live->shapes[type->index].is_collapsed) return type->kind == KIND_STRUCT ? &no_type : type->element;
    if (index < type->count) {
        span->first += offset_of_part(live->shapes, type, index);
        return type_of_part(type, index);
    }

    span->is_dynamic = true;
    return type->element;
}

static Span span_of(const Liveness *live, uint32_t pointer) {
    const Module *m = live->m;
    const Type *type = m->ids[pointer].type;
    Span span = {.root = m->ids[pointer].root};
    if (type->storage_class != SpvStorageClassFunction && type->storage_class != SpvStorageClassPrivate &&
        type->storage_class != SpvStorageClassInput && type->storage_class != SpvStorageClassOutput)
        return span;
    type = m->ids[span.root].type->element;
    if (span.root != pointer) {
        AccessPath path = access_path(m, pointer);
        if (!path.is_exact) return span;
        for (uint32_t i = 0; i < path.index_count; i++) {
            uint64_t index;
            // All vertices are stored alike.
            bool is_vertex = !i && m->ids[pointer].type->storage_class == SpvStorageClassInput &&
                             live->entry->stage != STAGE_FRAGMENT;
            if (!constant_value(m, path.indexes[i], &index)) index = is_vertex ? 0 : ABSENT;
            type = step_into(live, &span, type, saturate(index));
        }
    }
    uint32_t count = scalar_count(live->shapes, type);
    if (span.first + count <= MASK_BITS) span.count = count;
    return span;
}

// What is wanted of inputs and of values only grows, so only variables need their changes noted.
static void set_live(Liveness *live, uint32_t root, uint64_t scalars) {
    if (scalars == live->scalars[root]) return;
    uint32_t storage_class = live->m->ids[root].type->storage_class;
    if (storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate)
        ARRAY_PUSH(live->m->arena, live->changes,
                   (LiveChange){.replaced = live->scalars[root], .root = root});
    live->scalars[root] = scalars;
}

// A store at a dynamic index may hide any part.
static uint64_t take(Liveness *live, Span span) {
    if (span.is_dynamic) set_live(live, span.root, 0);
    if (!span.count) return 0;
    uint64_t taken = live->scalars[span.root] >> span.first & low_bits(span.count);
    set_live(live, span.root, live->scalars[span.root] & ~(taken << span.first));
    return taken;
}

static void give(Liveness *live, Span span, uint64_t scalars) {
    if (span.count && !span.is_dynamic)
        set_live(live, span.root, live->scalars[span.root] | (scalars & low_bits(span.count)) << span.first);
}

static void walk_load(Liveness *live, const uint32_t *words, uint64_t wanted) {
    const Module *m = live->m;
    if (m->ids[words[OpLoad_Pointer]].type->storage_class == SpvStorageClassOutput) return;
    Span span = span_of(live, words[OpLoad_Pointer]);
    uint64_t shifts = !span.is_dynamic ? 1
                      : live->choices  ? chosen_shifts(live->choices, (uint32_t)(words - m->words))
                                       : 0;
    for (; shifts; shifts &= shifts - 1) {
        Span part = {.root = span.root, .first = span.first + lowest_set_bit(shifts), .count = span.count};
        if (part.first + part.count <= MASK_BITS) give(live, part, wanted);
    }
}

// What the next stage does with a varying is not known here.
static uint64_t stored_scalars(Liveness *live, uint32_t pointer) {
    uint32_t storage_class = live->m->ids[pointer].type->storage_class;
    if (storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate)
        return take(live, span_of(live, pointer));
    const Variable *variable = root_variable(live->m, pointer);
    bool is_varying = storage_class == SpvStorageClassOutput && live->entry->stage != STAGE_FRAGMENT &&
                      variable && !is_builtin_variable(variable);
    if (is_varying) return 0;
    Span span = span_of(live, pointer);
    if (storage_class != SpvStorageClassOutput || !span.count || span.is_dynamic) return UINT64_MAX;
    // An output's word has the parts that are stored again later.
    uint64_t replaced = live->scalars[span.root] >> span.first;
    if (span.root != pointer) give(live, span, UINT64_MAX);
    return ~replaced;
}

static Span part_at(const Liveness *live, uint32_t composite, const uint32_t *indexes, const uint32_t *end) {
    Span span = {.root = composite};
    const Type *type = live->m->ids[composite].type;
    for (; indexes < end; indexes++) type = step_into(live, &span, type, *indexes);
    uint32_t count = scalar_count(live->shapes, type);
    if (span.first + count <= MASK_BITS) span.count = count;
    return span;
}

static void walk_shuffle(Liveness *live, const uint32_t *words, uint64_t wanted) {
    uint32_t left_count = live->m->ids[words[OpVectorShuffle_Vector1]].type->count;
    for (uint32_t word = OpVectorShuffle_Components; word < word_count_of(words) && wanted;
         word++, wanted >>= 1) {
        uint32_t chosen = words[word], is_right = chosen >= left_count;
        if (is_right) chosen -= left_count;
        if (wanted & 1 && chosen < MASK_BITS)
            mark_live(live, words[OpVectorShuffle_Vector1 + is_right], (uint64_t)1 << chosen);
    }
}

static void walk_construct(Liveness *live, const uint32_t *words, uint64_t wanted) {
    if (live->shapes[live->m->ids[words[2]].type->index].is_collapsed) return;
    for (uint32_t word = OpCompositeConstruct_Constituents; word < word_count_of(words) && wanted; word++) {
        uint32_t size = size_of_id(live, words[word]);
        mark_live(live, words[word], wanted & low_bits(size));
        wanted = size < MASK_BITS ? wanted >> size : 0;
    }
}

static void walk_operands(Liveness *live, const uint32_t *words, uint64_t wanted) {
    const Module *m = live->m;
    uint32_t opcode = opcode_of(words), count = word_count_of(words);
    const OpcodeInfo *info = opcode_info(opcode);
    uint32_t word = info->first_operand, end = MIN(count, info->id_end);
    bool is_by_component =
        works_by_component(opcode) || opcode == SpvOpCopyObject || opcode == SpvOpCopyLogical;
    if (opcode == SpvOpExtInst) {
        if (extended_set(m, words) != SET_GLSL) return;
        word = OpExtInst_Operand1;
        end = count;
        is_by_component = glsl_works_by_component(words[OpExtInst_Instruction]);
        if (m->ids[words[word]].flags & ID_LOGICAL_POINTER) give(live, span_of(live, words[word]), wanted);
    } else if (opcode == SpvOpPhi || opcode == SpvOpBitcast) {
        end = count;
        is_by_component = true;
    }
    for (; word < end; word++) {
        const Type *type = m->ids[words[word]].type;
        mark_live(live, words[word],
                  type->kind & KIND_SCALAR ? 1
                  : is_by_component        ? wanted
                  : type->kind & KIND_VECTOR && opcode != SpvOpExtInst
                      ? low_bits(needed_components(m, words, word))
                      : UINT64_MAX);
    }
}

static void walk_function(Liveness *live, const Function *function, uint64_t result);

// Moves what is live between a call's arguments and the callee's parameters.
static void pass_arguments(Liveness *live, const uint32_t *words, const Function *callee, bool is_inward) {
    const Module *m = live->m;
    uint32_t word = OpFunctionCall_Argument0;
    EACH_INSTRUCTION (parameter, m, callee->offset, m->blocks.items[callee->first_block].offset) {
        if (opcode_of(parameter) != SpvOpFunctionParameter || word >= word_count_of(words)) continue;
        uint32_t argument = words[word++];
        bool is_pointer = m->ids[argument].flags & ID_LOGICAL_POINTER;
        if (is_inward)
            set_live(live, parameter[2], is_pointer ? take(live, span_of(live, argument)) : 0);
        else if (is_pointer)
            give(live, span_of(live, argument), live->scalars[parameter[2]]);
        else
            mark_live(live, argument, live->scalars[parameter[2]]);
    }
    live->budget -= word;
}

static void walk_call(Liveness *live, const uint32_t *words, uint64_t wanted) {
    const Function *callee = function_named(live->m, words[OpFunctionCall_Function]);
    if (!callee->block_count || live->depth == MOST_CALL_DEPTH) {
        live->budget = 0;
        return;
    }
    pass_arguments(live, words, callee, true);
    walk_function(live, callee, wanted);
    pass_arguments(live, words, callee, false);
}

static void walk_instruction(Liveness *live, const uint32_t *words, uint64_t result) {
    uint32_t opcode = opcode_of(words);
    const OpcodeInfo *info = opcode_info(opcode);
    uint64_t wanted = UINT64_MAX;
    if (info->first_operand == 3) {
        wanted = info->flags & (OPCODE_IS_ATOMIC | OPCODE_IS_ACCESS_CHAIN) ? 1 : live->scalars[words[2]];
        live->scalars[words[2]] = 0;
        if (!wanted && opcode != SpvOpFunctionCall) return;
        if (live->optional.values && live->optional.values[words[2]] == VALUE_CHOSEN) return;
    }
    const uint32_t *end = words + word_count_of(words);
    switch (opcode) {
    case SpvOpLoad: walk_load(live, words, wanted); break;
    case SpvOpStore:
        mark_live(live, words[OpStore_Object], stored_scalars(live, words[OpStore_Pointer]));
        break;
    case SpvOpCopyMemory:
        give(live, span_of(live, words[OpCopyMemory_Source]),
             stored_scalars(live, words[OpCopyMemory_Target]));
        break;
    case SpvOpCompositeExtract:
        give(live,
             part_at(live, words[OpCompositeExtract_Composite], words + OpCompositeExtract_Indexes, end),
             wanted);
        break;
    case SpvOpCompositeInsert: {
        Span part = part_at(live, words[OpCompositeInsert_Composite], words + OpCompositeInsert_Indexes, end);
        if (!part.count) break;
        mark_live(live, words[OpCompositeInsert_Object], wanted >> part.first & low_bits(part.count));
        mark_live(live, part.root, wanted & ~(low_bits(part.count) << part.first));
        break;
    }
    case SpvOpVectorShuffle: walk_shuffle(live, words, wanted); break;
    case SpvOpCompositeConstruct: walk_construct(live, words, wanted); break;
    case SpvOpVectorExtractDynamic: mark_live(live, words[OpVectorExtractDynamic_Index], 1); break;
    case SpvOpVectorInsertDynamic: break;
    case SpvOpFunctionCall: walk_call(live, words, wanted); break;
    case SpvOpReturnValue: mark_live(live, words[OpReturnValue_Value], result); break;
    case SpvOpBranchConditional:
    case SpvOpSwitch: mark_live(live, words[OpSwitch_Selector], 1); break;
    default: walk_operands(live, words, wanted);
    }
}

// Makes what is live in variables what it was at that mark, or with `adds` no less than that.
static void recall_live(Liveness *live, uint32_t mark, bool adds) {
    uint32_t end = live->changes.count;
    if ((live->budget -= end - mark) <= 0) return;
    for (uint32_t at = end; at > mark; at--)
        live->earlier[live->changes.items[at - 1].root] = live->changes.items[at - 1].replaced;
    for (uint32_t at = mark; at < end; at++) {
        uint32_t root = live->changes.items[at].root;
        set_live(live, root, live->earlier[root] | (adds ? live->scalars[root] : 0));
    }
}

// What is used of a phi after its loop comes from the last round.
static void carry_phis(Liveness *live, const Block *header, uint32_t from) {
    EACH_INSTRUCTION (words, live->m, header->offset, header->terminator_offset) {
        live->budget--;
        if (opcode_of(words) != SpvOpPhi) continue;
        uint64_t wanted = live->scalars[words[2]];
        live->scalars[words[2]] = 0;
        for (uint32_t word = OpPhi_Variable; word + 1 < word_count_of(words); word += 2)
            if (words[word + 1] == from) mark_live(live, words[word], wanted);
    }
}

static void join_successors(Liveness *live, uint32_t at, uint32_t exit_mark) {
    const Module *m = live->m;
    const Block *block = &m->blocks.items[at];
    EACH (const uint32_t, next, successors_of(m, block), block->successor_count)
        if (is_optional_block(&live->optional, *next)) return;
    if (!block->successor_count) recall_live(live, exit_mark, false);
    bool adds = false;
    EACH (const uint32_t, next, successors_of(m, block), block->successor_count) {
        if (*next <= at) carry_phis(live, &m->blocks.items[*next], block->label);
        // A loop is taken to run at least once.
        if (*next <= at || live->ends_loop[*next]) continue;
        if (live->marks[*next] != live->changes.count) recall_live(live, live->marks[*next], adds);
        adds = true;
    }
}

static void hide_earlier_stores(Liveness *live, const Block *block) {
    EACH_INSTRUCTION (words, live->m, block->offset, block->terminator_offset) {
        if (opcode_of(words) == SpvOpStore || opcode_of(words) == SpvOpCopyMemory)
            stored_scalars(live, words[OpStore_Pointer]);
        if (opcode_of(words) == SpvOpFunctionCall)
            pass_arguments(live, words, function_named(live->m, words[OpFunctionCall_Function]), true);
        live->budget--;
    }
}

static void walk_block(Liveness *live, const Block *block, uint64_t result) {
    Module *m = live->m;
    uint32_t first = live->offsets.count;
    EACH_INSTRUCTION (words, m, block->offset + 2,
                      block->merge_offset ? block->merge_offset : block->terminator_offset)
        ARRAY_PUSH(m->arena, live->offsets, (uint32_t)(words - m->words));
    if (block->terminator != SpvOpBranch) ARRAY_PUSH(m->arena, live->offsets, block->terminator_offset);
    live->budget -= live->offsets.count - first;
    while (live->offsets.count > first && live->budget > 0)
        walk_instruction(live, m->words + live->offsets.items[--live->offsets.count], result);
    live->offsets.count = first;
}

static void walk_function(Liveness *live, const Function *function, uint64_t result) {
    uint32_t exit_mark = live->changes.count;
    live->depth++;
    for (uint32_t at = function->first_block + function->block_count;
         at-- > function->first_block && live->budget-- > 0;) {
        const Block *block = &live->m->blocks.items[at];
        if (!is_reachable(block)) continue;
        if (is_optional_block(&live->optional, at)) {
            hide_earlier_stores(live, block);
        } else {
            join_successors(live, at, exit_mark);
            walk_block(live, block, result);
        }
        live->marks[at] = live->changes.count;
    }
    live->depth--;
}

void find_used_inputs(Liveness *live, const Entry *entry, const WordMap *choices) {
    const Module *m = live->m;
    if (!live->entry) {
        live->optional = find_optional_code(live->m);
        live->ends_loop = ARENA_NEW(m->arena, bool, m->blocks.count);
        ARRAY_EACH (const Block, block, m->blocks)
            live->ends_loop[block->merge] |= block->continue_target != 0;
    }
    live->entry = entry;
    live->choices = choices;
    live->changes.count = 0;
    walk_function(live, entry->function, 0);
}
