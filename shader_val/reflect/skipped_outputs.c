// Each output, or member of an output block, is one bit, so one sweep of each function finds what all of its
// paths store. Where a path may be impossible, as around a loop, it is taken to store.
#include "shader_val/reflect/skipped_outputs.h"
#include "shader_val/module/pointer_tracing.h"
#include "shader_val/reflect/value_sources.h"

#include "shader_val/analysis/flow_graph.h"
#include "shader_val/module/constants.h"

// Outputs after these are not followed.
enum { MOST_BITS = 64 };

enum { MOST_BLOCKS_BACK = 32 };

// In the other stages, invocations share their outputs.
enum { STAGES_FOLLOWED = STAGE_VERTEX | STAGE_EVALUATION | STAGE_GEOMETRY | STAGE_FRAGMENT };

typedef struct Stored {
    uint64_t sometimes, at_return, at_emit;
} Stored;

typedef struct BlockEnd {
    uint64_t missed; // by some path; 0 until the block has been seen
    uint64_t stored; // by some path
    uint32_t header; // whose merge block it is
} BlockEnd;

typedef struct OutputFlow {
    Module *m;
    uint64_t *bits;        // by variable
    Stored *functions;     // by function
    uint32_t *first_calls; // the offset of one, by callee
    BlockEnd *ends;        // by block
    uint64_t position;
    ValueSources sources;
    uint32_t latest_stores[MOST_BITS]; // offsets, in the current function if its `sometimes` has the bit
    uint32_t first_stores[MOST_BITS];
} OutputFlow;

static bool assign_bits(OutputFlow *flow) {
    const Module *m = flow->m;
    uint32_t next = 0;
    ARRAY_EACH (const Variable, variable, m->variables) {
        const Type *type = variable->type;
        uint32_t count = type->kind == KIND_STRUCT ? type->count : 1;
        if (variable->storage_class != SpvStorageClassOutput || variable->initializer || !count ||
            next + count > MOST_BITS)
            continue;
        flow->bits[variable - m->variables.items] = UINT64_MAX >> (MOST_BITS - count) << next;
        for (uint32_t i = 0; i < count; i++, next++)
            if ((type->members ? type->members[i].qualifiers : variable->qualifiers).builtin ==
                SpvBuiltInPosition)
                flow->position |= (uint64_t)1 << next;
    }
    return next;
}

static uint64_t bits_of(const OutputFlow *flow, uint32_t pointer) {
    const Module *m = flow->m;
    if (m->ids[pointer].type->storage_class != SpvStorageClassOutput) return 0;
    const Variable *variable = root_variable(m, pointer);
    if (!variable) return 0;
    uint64_t all = flow->bits[variable - m->variables.items], member;
    if (variable->type->kind != KIND_STRUCT) return all;
    AccessPath path = access_path(m, pointer);
    bool picks_member = path.index_count && constant_value(m, path.indexes[0], &member);
    return picks_member ? (all & -all) << (member & 63) : all;
}

static uint64_t note_store(OutputFlow *flow, Stored *stored, uint64_t bits, const uint32_t *words) {
    stored->sometimes |= bits;
    for (uint64_t left = bits; left; left &= left - 1) {
        uint32_t bit = lowest_set_bit(left);
        flow->latest_stores[bit] = (uint32_t)(words - flow->m->words);
        if (!flow->first_stores[bit]) flow->first_stores[bit] = flow->latest_stores[bit];
    }
    return bits;
}

static uint64_t run_block(OutputFlow *flow, Stored *stored, const Block *block, uint64_t state) {
    const Module *m = flow->m;
    EACH_INSTRUCTION (words, m, block->offset, block->terminator_offset) {
        switch (opcode_of(words)) {
        case SpvOpStore:
        case SpvOpCopyMemory: {
            uint64_t bits = note_store(flow, stored, bits_of(flow, words[1]), words);
            // A branch that gives the vertex a constant position culls it.
            bool culls = bits & flow->position && block->predecessor_count == 1 &&
                         is_made_of_constants(&flow->sources, words[2]);
            state |= culls ? UINT64_MAX : bits;
            break;
        }
        case SpvOpFunctionCall: {
            const Stored *callee = &flow->functions[m->ids[words[OpFunctionCall_Function]].index];
            note_store(flow, stored, callee->sometimes, words);
            stored->at_emit &= state | callee->at_emit;
            state |= callee->at_return;
            for (uint32_t word = OpFunctionCall_Argument0; word < word_count_of(words); word++)
                state |= note_store(flow, stored, bits_of(flow, words[word]), words);
            break;
        }
        case SpvOpEmitVertex: stored->at_emit &= state; break;
        case SpvOpDemoteToHelperInvocation: state = UINT64_MAX; break;
        default: break;
        }
    }
    return state;
}

// A loop runs at least once, a switch without a default has all the cases that occur, and a pipeline that
// specializes a branch away does not need what it stores.
static bool is_taken_to_store(const Module *m, const Block *header) {
    const uint32_t *words = m->words + header->terminator_offset;
    return header->continue_target || m->ids[words[1]].flags & ID_CONSTANT ||
           (opcode_of(words) == SpvOpSwitch && words[2] == m->blocks.items[header->merge].label);
}

static uint64_t stored_since(const OutputFlow *flow, const Stored *stored, uint32_t offset, uint64_t among) {
    uint64_t bits = 0;
    for (uint64_t left = stored->sometimes & among; left; left &= left - 1)
        if (flow->latest_stores[lowest_set_bit(left)] > offset) bits |= left & -left;
    return bits;
}

// The condition of a second branch that stores an output may be the opposite of the first one's.
static uint64_t taken_as_stored(const OutputFlow *flow, const Stored *stored, uint32_t header) {
    const Block *block = &flow->m->blocks.items[header];
    return stored_since(flow, stored, block->terminator_offset,
                        is_taken_to_store(flow->m, block) ? UINT64_MAX : flow->ends[header].stored);
}

static Stored run_function(OutputFlow *flow, const Function *function) {
    const Module *m = flow->m;
    Stored stored = {0, UINT64_MAX, UINT64_MAX};
    for (uint32_t at = function->first_block; at < function->first_block + function->block_count; at++) {
        const Block *block = &m->blocks.items[at];
        BlockEnd *end = &flow->ends[at];
        if (!is_reachable(block)) continue;
        uint64_t state = at == function->first_block ? 0 : UINT64_MAX;
        EACH (const uint32_t, from, block->predecessor_count ? predecessors_of(m, block) : NULL,
              block->predecessor_count) {
            state &= ~flow->ends[*from].missed;
            end->stored |= flow->ends[*from].stored;
        }
        if (end->header) state |= taken_as_stored(flow, &stored, end->header);
        state = run_block(flow, &stored, block, state);
        end->missed = ~state;
        end->stored |= state;
        flow->ends[block->merge].header = at;
        if (block_returns(block)) stored.at_return &= state;
    }
    return stored;
}

OutputFlow *follow_outputs(Module *m) {
    bool has_branch = m->blocks.count > m->functions.count;
    if (!has_branch || !(m->entry_stages & STAGES_FOLLOWED) || m->is_damaged) return NULL;
    OutputFlow *flow = ARENA_NEW(m->arena, OutputFlow, 1);
    flow->m = flow->sources.m = m;
    flow->bits = ARENA_NEW(m->arena, uint64_t, m->variables.count);
    if (!assign_bits(flow)) return NULL;
    flow->functions = ARENA_NEW(m->arena, Stored, m->functions.count);
    flow->first_calls = ARENA_NEW(m->arena, uint32_t, m->functions.count);
    ARRAY_EACH (const Call, call, m->calls)
        if (!flow->first_calls[call->callee]) flow->first_calls[call->callee] = call->offset;
    flow->ends = ARENA_NEW(m->arena, BlockEnd, m->blocks.count);
    ARRAY_EACH (const uint32_t, index, m->callees_first)
        flow->functions[*index] = run_function(flow, &m->functions.items[*index]);
    return flow;
}

// The last block that starts before the offset.
static const Block *block_at(const Module *m, uint32_t offset) {
    uint32_t low = 1, high = m->blocks.count - 1;
    while (low < high) {
        uint32_t middle = high - (high - low) / 2;
        if (m->blocks.items[middle].offset <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return &m->blocks.items[low];
}

// What the branches on the way to an instruction read, up through the first call of each function.
static BlockMembers find_conditions(OutputFlow *flow, uint32_t offset) {
    const Module *m = flow->m;
    BlockMembers found = {0};
    const Block *block = block_at(m, offset);
    for (uint32_t left = MOST_BLOCKS_BACK; left; left--) {
        if (block->dominator) {
            block = &m->blocks.items[block->dominator];
            const uint32_t *branch = m->words + block->terminator_offset;
            if (block->successor_count > 1)
                add_uniform_sources(&flow->sources, branch[OpBranchConditional_Condition], &found);
        } else if (flow->first_calls[block->function]) {
            block = block_at(m, flow->first_calls[block->function]);
        } else {
            break;
        }
    }
    return found;
}

const SkippedOutput *skipped_output(Builder *builder, OutputFlow *flow, const Entry *entry, uint32_t index) {
    const Module *m = builder->m;
    if (!flow || !(entry->stage & STAGES_FOLLOWED)) return NULL;
    const Stored *stored = &flow->functions[entry->function - m->functions.items];
    uint64_t all = flow->bits[index];
    uint64_t skipped =
        all & stored->sometimes & ~(entry->stage == STAGE_GEOMETRY ? stored->at_emit : stored->at_return);
    if (!skipped) return NULL;
    uint32_t store = flow->first_stores[lowest_set_bit(skipped)];
    BlockMembers conditions = find_conditions(flow, store);
    SkippedOutput output = {
        .members = m->variables.items[index].type->members ? skipped >> lowest_set_bit(all) : UINT64_MAX,
        .store = reflect_origin(builder, store),
        .condition_block = conditions.block ? reflect_variable(builder, conditions.block->id) : NULL,
        .condition_members = conditions.members,
    };
    return ARENA_COPY(builder->keep, &output, 1);
}
