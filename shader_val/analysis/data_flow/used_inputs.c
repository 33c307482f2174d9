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

Demands start_demands(Module *m, const Shape *shapes) {
    return (Demands){.m = m,
                     .shapes = shapes,
                     .scalars = ARENA_NEW(m->arena, uint64_t, m->bound),
                     .marks = ARENA_NEW(m->arena, uint32_t, m->blocks.count),
                     .earlier = ARENA_RAW(m->arena, uint64_t, m->bound),
                     .budget = step_budget(m)};
}

static uint64_t low_bits(uint32_t count) {
    return count >= MASK_BITS ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static uint32_t size_of_id(const Demands *demands, uint32_t id) {
    return scalar_count(demands->shapes, demands->m->ids[id].type);
}

// A pointer's own word is kept for what it points to.
static void demand(Demands *demands, uint32_t id, uint64_t scalars) {
    if (!(demands->m->ids[id].flags & (ID_LOGICAL_POINTER | ID_GLOBAL))) demands->scalars[id] |= scalars;
}

// Steps into a part. Returns its type, or &no_type if that is not followed. `index` is ABSENT if it is
// dynamic.
static const Type *step_into(const Demands *demands, Span *span, const Type *type, uint32_t index) {
    if (!(type->kind & (KIND_VECTOR | KIND_MATRIX | KIND_ARRAY | KIND_STRUCT))) return &no_type;
    if (demands->shapes[type->index].is_collapsed)
        return type->kind == KIND_STRUCT ? &no_type : type->element;
    if (index < type->count) {
        span->first += offset_of_part(demands->shapes, type, index);
        return type_of_part(type, index);
    }

    span->is_dynamic = true;
    return type->element;
}

static Span span_of(const Demands *demands, uint32_t pointer) {
    const Module *m = demands->m;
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
                             demands->entry->stage != STAGE_FRAGMENT;
            if (!constant_value(m, path.indexes[i], &index)) index = is_vertex ? 0 : ABSENT;
            type = step_into(demands, &span, type, saturate(index));
        }
    }
    uint32_t count = scalar_count(demands->shapes, type);
    if (span.first + count <= MASK_BITS) span.count = count;
    return span;
}

// What is wanted of inputs and of values only grows, so only variables need their changes noted.
static void set_demand(Demands *demands, uint32_t root, uint64_t scalars) {
    if (scalars == demands->scalars[root]) return;
    uint32_t storage_class = demands->m->ids[root].type->storage_class;
    if (storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate)
        ARRAY_PUSH(demands->m->arena, demands->changes,
                   (DemandChange){.replaced = demands->scalars[root], .root = root});
    demands->scalars[root] = scalars;
}

// A store at a dynamic index may hide any part.
static uint64_t take(Demands *demands, Span span) {
    if (span.is_dynamic) set_demand(demands, span.root, 0);
    if (!span.count) return 0;
    uint64_t taken = demands->scalars[span.root] >> span.first & low_bits(span.count);
    set_demand(demands, span.root, demands->scalars[span.root] & ~(taken << span.first));
    return taken;
}

static void give(Demands *demands, Span span, uint64_t scalars) {
    if (span.count && !span.is_dynamic)
        set_demand(demands, span.root,
                   demands->scalars[span.root] | (scalars & low_bits(span.count)) << span.first);
}

static void walk_load(Demands *demands, const uint32_t *words, uint64_t wanted) {
    const Module *m = demands->m;
    if (m->ids[words[OpLoad_Pointer]].type->storage_class == SpvStorageClassOutput) return;
    Span span = span_of(demands, words[OpLoad_Pointer]);
    uint64_t shifts = !span.is_dynamic   ? 1
                      : demands->choices ? chosen_shifts(demands->choices, (uint32_t)(words - m->words))
                                         : 0;
    for (; shifts; shifts &= shifts - 1) {
        Span part = {.root = span.root, .first = span.first + lowest_set_bit(shifts), .count = span.count};
        if (part.first + part.count <= MASK_BITS) give(demands, part, wanted);
    }
}

// What the next stage does with a varying is not known here.
static uint64_t stored_scalars(Demands *demands, uint32_t pointer) {
    uint32_t storage_class = demands->m->ids[pointer].type->storage_class;
    if (storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate)
        return take(demands, span_of(demands, pointer));
    const Variable *variable = root_variable(demands->m, pointer);
    bool is_varying = storage_class == SpvStorageClassOutput && demands->entry->stage != STAGE_FRAGMENT &&
                      variable && variable->qualifiers.builtin == ABSENT &&
                      !(variable->type->holds & HOLDS_BUILTIN);
    if (is_varying) return 0;
    Span span = span_of(demands, pointer);
    if (storage_class != SpvStorageClassOutput || !span.count || span.is_dynamic) return UINT64_MAX;
    // An output's word has the parts that are stored again later.
    uint64_t replaced = demands->scalars[span.root] >> span.first;
    if (span.root != pointer) give(demands, span, UINT64_MAX);
    return ~replaced;
}

static Span part_at(const Demands *demands, uint32_t composite, const uint32_t *indexes,
                    const uint32_t *end) {
    Span span = {.root = composite};
    const Type *type = demands->m->ids[composite].type;
    for (; indexes < end; indexes++) type = step_into(demands, &span, type, *indexes);
    uint32_t count = scalar_count(demands->shapes, type);
    if (span.first + count <= MASK_BITS) span.count = count;
    return span;
}

static void walk_shuffle(Demands *demands, const uint32_t *words, uint64_t wanted) {
    uint32_t left_count = demands->m->ids[words[OpVectorShuffle_Vector1]].type->count;
    for (uint32_t word = OpVectorShuffle_Components; word < word_count_of(words) && wanted;
         word++, wanted >>= 1) {
        uint32_t chosen = words[word], is_right = chosen >= left_count;
        if (is_right) chosen -= left_count;
        if (wanted & 1 && chosen < MASK_BITS)
            demand(demands, words[OpVectorShuffle_Vector1 + is_right], (uint64_t)1 << chosen);
    }
}

static void walk_construct(Demands *demands, const uint32_t *words, uint64_t wanted) {
    if (demands->shapes[demands->m->ids[words[2]].type->index].is_collapsed) return;
    for (uint32_t word = OpCompositeConstruct_Constituents; word < word_count_of(words) && wanted; word++) {
        uint32_t size = size_of_id(demands, words[word]);
        demand(demands, words[word], wanted & low_bits(size));
        wanted = size < MASK_BITS ? wanted >> size : 0;
    }
}

static void walk_operands(Demands *demands, const uint32_t *words, uint64_t wanted) {
    const Module *m = demands->m;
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
        if (m->ids[words[word]].flags & ID_LOGICAL_POINTER)
            give(demands, span_of(demands, words[word]), wanted);
    } else if (opcode == SpvOpPhi || opcode == SpvOpBitcast) {
        end = count;
        is_by_component = true;
    }
    for (; word < end; word++) {
        const Type *type = m->ids[words[word]].type;
        demand(demands, words[word],
               type->kind & KIND_SCALAR ? 1
               : is_by_component        ? wanted
               : type->kind & KIND_VECTOR && opcode != SpvOpExtInst
                   ? low_bits(needed_components(m, words, word))
                   : UINT64_MAX);
    }
}

static void walk_function(Demands *demands, const Function *function, uint64_t result);

// Moves the demands between a call's arguments and the callee's parameters.
static void pass_arguments(Demands *demands, const uint32_t *words, const Function *callee, bool is_inward) {
    const Module *m = demands->m;
    uint32_t word = OpFunctionCall_Argument0;
    EACH_INSTRUCTION (parameter, m, callee->offset, m->blocks.items[callee->first_block].offset) {
        if (opcode_of(parameter) != SpvOpFunctionParameter || word >= word_count_of(words)) continue;
        uint32_t argument = words[word++];
        bool is_pointer = m->ids[argument].flags & ID_LOGICAL_POINTER;
        if (is_inward)
            set_demand(demands, parameter[2], is_pointer ? take(demands, span_of(demands, argument)) : 0);
        else if (is_pointer)
            give(demands, span_of(demands, argument), demands->scalars[parameter[2]]);
        else
            demand(demands, argument, demands->scalars[parameter[2]]);
    }
    demands->budget -= word;
}

static void walk_call(Demands *demands, const uint32_t *words, uint64_t wanted) {
    const Function *callee = function_named(demands->m, words[OpFunctionCall_Function]);
    if (!callee->block_count || demands->depth == MOST_CALL_DEPTH) {
        demands->budget = 0;
        return;
    }
    pass_arguments(demands, words, callee, true);
    walk_function(demands, callee, wanted);
    pass_arguments(demands, words, callee, false);
}

static void walk_instruction(Demands *demands, const uint32_t *words, uint64_t result) {
    uint32_t opcode = opcode_of(words);
    const OpcodeInfo *info = opcode_info(opcode);
    uint64_t wanted = UINT64_MAX;
    if (info->first_operand == 3) {
        wanted = info->flags & (OPCODE_IS_ATOMIC | OPCODE_IS_ACCESS_CHAIN) ? 1 : demands->scalars[words[2]];
        demands->scalars[words[2]] = 0;
        if (!wanted && opcode != SpvOpFunctionCall) return;
        if (demands->optional.values && demands->optional.values[words[2]] == VALUE_CHOSEN) return;
    }
    const uint32_t *end = words + word_count_of(words);
    switch (opcode) {
    case SpvOpLoad: walk_load(demands, words, wanted); break;
    case SpvOpStore:
        demand(demands, words[OpStore_Object], stored_scalars(demands, words[OpStore_Pointer]));
        break;
    case SpvOpCopyMemory:
        give(demands, span_of(demands, words[OpCopyMemory_Source]),
             stored_scalars(demands, words[OpCopyMemory_Target]));
        break;
    case SpvOpCompositeExtract:
        give(demands,
             part_at(demands, words[OpCompositeExtract_Composite], words + OpCompositeExtract_Indexes, end),
             wanted);
        break;
    case SpvOpCompositeInsert: {
        Span part =
            part_at(demands, words[OpCompositeInsert_Composite], words + OpCompositeInsert_Indexes, end);
        if (!part.count) break;
        demand(demands, words[OpCompositeInsert_Object], wanted >> part.first & low_bits(part.count));
        demand(demands, part.root, wanted & ~(low_bits(part.count) << part.first));
        break;
    }
    case SpvOpVectorShuffle: walk_shuffle(demands, words, wanted); break;
    case SpvOpCompositeConstruct: walk_construct(demands, words, wanted); break;
    case SpvOpVectorExtractDynamic: demand(demands, words[OpVectorExtractDynamic_Index], 1); break;
    case SpvOpVectorInsertDynamic: break;
    case SpvOpFunctionCall: walk_call(demands, words, wanted); break;
    case SpvOpReturnValue: demand(demands, words[OpReturnValue_Value], result); break;
    case SpvOpBranchConditional:
    case SpvOpSwitch: demand(demands, words[OpSwitch_Selector], 1); break;
    default: walk_operands(demands, words, wanted);
    }
}

// Makes the variables' demands what they were at that mark, or with `adds` no less than that.
static void recall_demands(Demands *demands, uint32_t mark, bool adds) {
    uint32_t end = demands->changes.count;
    if ((demands->budget -= end - mark) <= 0) return;
    for (uint32_t at = end; at > mark; at--)
        demands->earlier[demands->changes.items[at - 1].root] = demands->changes.items[at - 1].replaced;
    for (uint32_t at = mark; at < end; at++) {
        uint32_t root = demands->changes.items[at].root;
        set_demand(demands, root, demands->earlier[root] | (adds ? demands->scalars[root] : 0));
    }
}

static void join_successors(Demands *demands, uint32_t at, uint32_t exit_mark) {
    const Module *m = demands->m;
    const Block *block = &m->blocks.items[at];
    EACH (const uint32_t, next, successors_of(m, block), block->successor_count)
        if (is_optional_block(&demands->optional, *next)) return;
    if (!block->successor_count) recall_demands(demands, exit_mark, false);
    bool adds = false;
    EACH (const uint32_t, next, successors_of(m, block), block->successor_count) {
        if (*next <= at) continue;
        if (demands->marks[*next] != demands->changes.count)
            recall_demands(demands, demands->marks[*next], adds);
        adds = true;
    }
}

static void hide_earlier_stores(Demands *demands, const Block *block) {
    EACH_INSTRUCTION (words, demands->m, block->offset, block->terminator_offset) {
        if (opcode_of(words) == SpvOpStore || opcode_of(words) == SpvOpCopyMemory)
            stored_scalars(demands, words[OpStore_Pointer]);
        if (opcode_of(words) == SpvOpFunctionCall)
            pass_arguments(demands, words, function_named(demands->m, words[OpFunctionCall_Function]), true);
        demands->budget--;
    }
}

static void walk_block(Demands *demands, const Block *block, uint64_t result) {
    Module *m = demands->m;
    uint32_t first = demands->offsets.count;
    EACH_INSTRUCTION (words, m, block->offset + 2,
                      block->merge_offset ? block->merge_offset : block->terminator_offset)
        ARRAY_PUSH(m->arena, demands->offsets, (uint32_t)(words - m->words));
    if (opcode_of(m->words + block->terminator_offset) != SpvOpBranch)
        ARRAY_PUSH(m->arena, demands->offsets, block->terminator_offset);
    demands->budget -= demands->offsets.count - first;
    while (demands->offsets.count > first && demands->budget > 0)
        walk_instruction(demands, m->words + demands->offsets.items[--demands->offsets.count], result);
    demands->offsets.count = first;
}

static void walk_function(Demands *demands, const Function *function, uint64_t result) {
    uint32_t exit_mark = demands->changes.count;
    demands->depth++;
    for (uint32_t at = function->first_block + function->block_count;
         at-- > function->first_block && demands->budget-- > 0;) {
        const Block *block = &demands->m->blocks.items[at];
        if (!is_reachable(block)) continue;
        if (is_optional_block(&demands->optional, at)) {
            hide_earlier_stores(demands, block);
        } else {
            join_successors(demands, at, exit_mark);
            walk_block(demands, block, result);
        }
        demands->marks[at] = demands->changes.count;
    }
    demands->depth--;
}

void find_used_inputs(Demands *demands, const Entry *entry, const WordMap *choices) {
    if (!demands->entry) demands->optional = find_optional_code(demands->m);
    demands->entry = entry;
    demands->choices = choices;
    demands->changes.count = 0;
    walk_function(demands, entry->function, 0);
}
