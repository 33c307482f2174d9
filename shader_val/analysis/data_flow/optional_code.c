#include "shader_val/analysis/data_flow/optional_code.h"

#include "shader_val/analysis/flow_graph.h"
#include "shader_val/module/fold.h"

typedef struct Sweep {
    const Module *m;
    OptionalCode code;
    uint32_t block;
    uint32_t last_optional; // a block
} Sweep;

static bool is_specialized(const Sweep *sweep, uint32_t id) {
    return sweep->code.values[id] || sweep->m->ids[id].flags & ID_SPEC_CONSTANT;
}

static void pass_on(Sweep *sweep, uint32_t from, uint32_t to) {
    if (is_specialized(sweep, from) && !sweep->code.values[to]) sweep->code.values[to] = VALUE_SPECIALIZED;
}

// Only a flag or a count is set to tell later code what was done.
static void note_store(Sweep *sweep, uint32_t value, uint32_t holder) {
    pass_on(sweep, value, holder);
    if (sweep->code.blocks[sweep->block] && sweep->m->ids[value].type->kind & (KIND_BOOL | KIND_INT))
        sweep->code.values[holder] = VALUE_SPECIALIZED;
}

static void sweep_call(Sweep *sweep, const uint32_t *words) {
    const Module *m = sweep->m;
    const Function *callee = function_named(m, words[OpFunctionCall_Function]);
    uint32_t word = OpFunctionCall_Argument0;
    pass_on(sweep, callee->id, words[2]);
    EACH_INSTRUCTION (parameter, m, callee->offset, m->blocks.items[callee->first_block].offset)
        if (opcode_of(parameter) == SpvOpFunctionParameter && word < word_count_of(words))
            pass_on(sweep, m->ids[words[word++]].root, parameter[2]);
}

static void sweep_phi(Sweep *sweep, const uint32_t *words) {
    for (uint32_t word = OpPhi_Variable; word + 1 < word_count_of(words); word += 2) {
        pass_on(sweep, words[word], words[2]);
        if (sweep->code.blocks[sweep->m->ids[words[word + 1]].block])
            sweep->code.values[words[2]] = VALUE_CHOSEN;
    }
}

// A float that is compared with data is a threshold, which turns nothing off.
static bool is_fixed_float(const Sweep *sweep, uint32_t id) {
    return sweep->m->ids[id].flags & ID_CONSTANT || sweep->code.values[id] == VALUE_SPECIALIZED;
}

static void sweep_instruction(Sweep *sweep, const uint32_t *words) {
    const Module *m = sweep->m;
    uint32_t opcode = opcode_of(words), first = OpIAdd_Operand1, end = word_count_of(words);
    switch (opcode) {
    case SpvOpLoad: pass_on(sweep, m->ids[words[OpLoad_Pointer]].root, words[2]); return;
    case SpvOpStore: note_store(sweep, words[OpStore_Object], m->ids[words[OpStore_Pointer]].root); return;
    case SpvOpFunctionCall: sweep_call(sweep, words); return;
    case SpvOpPhi: sweep_phi(sweep, words); return;
    case SpvOpSelect:
        if (is_specialized(sweep, words[OpSelect_Condition])) sweep->code.values[words[2]] = VALUE_CHOSEN;
        break;
    case SpvOpExtInst:
        if (extended_set(m, words) != SET_GLSL || !(m->ids[words[2]].type->kind & KIND_INT)) return;
        first = OpExtInst_Operand1;
        break;
    case SpvOpCompositeConstruct:
        if (!(m->ids[words[2]].type->kind & KIND_BOOL_VECTOR)) return;
        break;
    case SpvOpBitcast:
    case SpvOpCopyObject: break;
    default:
        if (opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordGreaterThanEqual
                ? !is_fixed_float(sweep, words[first]) || !is_fixed_float(sweep, words[first + 1])
                : !fold_operand_count(opcode))
            return;
    }
    for (uint32_t word = first; word < end; word++) pass_on(sweep, words[word], words[2]);
}

// A way out of optional code makes all that it passes over optional too.
static void sweep_terminator(Sweep *sweep, const Function *function, const Block *block) {
    const Module *m = sweep->m;
    const uint32_t *words = m->words + block->terminator_offset;
    uint32_t opcode = opcode_of(words);
    if (opcode == SpvOpReturnValue) note_store(sweep, words[OpReturnValue_Value], function->id);
    bool decides = (opcode == SpvOpBranchConditional || opcode == SpvOpSwitch) &&
                   is_specialized(sweep, words[OpSwitch_Selector]);
    if (!decides && !sweep->code.blocks[sweep->block]) return;
    if (!block->successor_count) sweep->last_optional = ABSENT;
    EACH (const uint32_t, next, successors_of(m, block), block->successor_count)
        sweep->last_optional = MAX(sweep->last_optional, *next - 1);
}

static void sweep_function(Sweep *sweep, const Function *function) {
    const Module *m = sweep->m;
    sweep->last_optional = 0;
    for (uint32_t at = function->first_block; at < function->first_block + function->block_count; at++) {
        const Block *block = &m->blocks.items[sweep->block = at];
        if (!is_reachable(block)) continue;
        sweep->code.blocks[at] = at <= sweep->last_optional;
        EACH_INSTRUCTION (words, m, block->offset + 2, block->terminator_offset)
            sweep_instruction(sweep, words);
        sweep_terminator(sweep, function, block);
    }
}

OptionalCode find_optional_code(Module *m) {
    if (!m->spec_constants.count) return (OptionalCode){0};
    Sweep sweep = {.m = m,
                   .code = {.blocks = ARENA_NEW(m->arena, bool, m->blocks.count),
                            .values = ARENA_NEW(m->arena, uint8_t, m->bound)}};
    // Results go up to the callers, and then arguments go down.
    const WordArray *order = &m->callees_first;
    ARRAY_EACH (const uint32_t, index, *order) sweep_function(&sweep, &m->functions.items[*index]);
    for (uint32_t left = order->count - 1; left; left--)
        sweep_function(&sweep, &m->functions.items[order->items[left - 1]]);
    return sweep.code;
}
