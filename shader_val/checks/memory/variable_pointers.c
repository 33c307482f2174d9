// What variable pointers may point to. In a module that has one, facts about pointers flow along every way
// in which one pointer gets its value from another.
#include "memory_hooks.h"
#include "memory_rules.h"
#include "shader_val/checks/memory/pointers.h"

#define SEVERAL_ORIGINS ABSENT

// A pointer; a function, for what it returns; or, above the bound, the pointers that a variable holds.
typedef struct Node {
    uint32_t first_flow;
    uint32_t origin; // the variable that it points into; 0 if there is none yet
    bool is_variable, is_in_matrix;
    bool is_block_array; // as far as an untyped pointer can tell
    bool is_indexed;
} Node;

typedef struct Flow {
    uint32_t to, next;
} Flow;

typedef struct Graph {
    Module *m;
    Node *nodes;
    ARRAY(Flow) flows;
    WordArray pending;
} Graph;

static bool is_pointer(const Module *m, uint32_t id) {
    return (m->ids[id].flags & (ID_LOGICAL_POINTER | ID_POISON)) == ID_LOGICAL_POINTER;
}

static void add_flow(Graph *graph, uint32_t from, uint32_t to) {
    Arena *arena = graph->m->arena;
    if (!graph->nodes[from].first_flow) ARRAY_PUSH(arena, graph->pending, from);
    ARRAY_PUSH(arena, graph->flows, (Flow){to, graph->nodes[from].first_flow});
    graph->nodes[from].first_flow = graph->flows.count - 1;
}

static uint32_t contents_of(const Module *m, uint32_t pointer_id) {
    return m->bound + (is_pointer(m, pointer_id) ? m->ids[pointer_id].root : 0);
}

static bool is_stepping_chain(uint32_t opcode) {
    return opcode == SpvOpPtrAccessChain || opcode == SpvOpUntypedPtrAccessChainKHR;
}

static bool is_variable_pointer_source(uint32_t opcode) {
    return opcode == SpvOpSelect || opcode == SpvOpPhi || opcode == SpvOpFunctionCall ||
           opcode == SpvOpLoad || opcode == SpvOpConstantNull || is_stepping_chain(opcode);
}

// The chain has been checked, so its indexes fit.
static bool enters_matrix(const Module *m, const Instruction *chain, uint32_t base_word) {
    const Type *type = base_word == OpUntypedAccessChainKHR_Base
                           ? declared_type(m, chain->words[OpUntypedAccessChainKHR_BaseType])
                           : operand_type(m, chain, OpAccessChain_Base)->element;
    if (chain->opcode == SpvOpRawAccessChainNV) return false;
    for (uint32_t word = base_word + 1 + is_stepping_chain(chain->opcode);
         word < chain->count && type->kinds_held & KIND_MATRIX; word++) {
        if (type->kind == KIND_MATRIX) return true;
        const Id *index = operand_id(m, chain, word);
        uint32_t member = index->opcode == SpvOpConstant ? m->words[index->offset + OpConstant_Value] : 0;
        type = type->kind == KIND_STRUCT && member < type->count ? type->members[member].type : type->element;
    }
    return false;
}

static void add_call_flows(Graph *graph, const Instruction *call) {
    const Module *m = graph->m;
    const Function *callee = function_named(m, call->words[OpFunctionCall_Function]);
    if (!callee) return;
    add_flow(graph, callee->id, call->result);
    uint32_t word = OpFunctionCall_Argument0;
    EACH_INSTRUCTION (words, m, callee->offset, callee->end_offset) {
        if (word >= call->count || opcode_of(words) == SpvOpLabel) break;
        if (opcode_of(words) != SpvOpFunctionParameter || !is_readable_instruction(m, words - m->words))
            continue;
        if (is_pointer(m, call->words[word])) add_flow(graph, call->words[word], words[2]);
        word++;
    }
}

static void add_instruction(Graph *graph, const Instruction *instruction, uint32_t function_id) {
    const Module *m = graph->m;
    const uint32_t *words = instruction->words;
    uint32_t opcode = instruction->opcode, result = instruction->result;
    if (opcode == SpvOpFunctionCall) add_call_flows(graph, instruction);
    if (opcode == SpvOpReturnValue && is_pointer(m, words[1])) add_flow(graph, words[1], function_id);
    if (opcode == SpvOpStore && is_pointer(m, words[2])) add_flow(graph, words[2], contents_of(m, words[1]));
    if (!is_pointer(m, result)) return;
    Node *node = &graph->nodes[result];
    node->is_variable = is_variable_pointer_source(opcode);
    if (opcode_info(opcode)->flags & OPCODE_IS_ACCESS_CHAIN) {
        uint32_t base_word = access_chain_base_word(m, words);
        node->is_in_matrix = enters_matrix(m, instruction, base_word);
        node->is_indexed = instruction->count > base_word + 1 + is_stepping_chain(opcode);
        add_flow(graph, words[base_word], result);
        return;
    }
    switch (opcode) {
    case SpvOpVariable:
        if (instruction->count > OpVariable_Initializer)
            add_flow(graph, words[OpVariable_Initializer], contents_of(m, result));
        node->origin = result;
        break;
    case SpvOpUntypedVariableKHR:
        node->origin = result;
        node->is_block_array = instruction->count > OpUntypedVariableKHR_DataType &&
                               is_block_array(declared_type(m, words[OpUntypedVariableKHR_DataType]));
        break;
    case SpvOpCopyObject: add_flow(graph, words[OpCopyObject_Operand], result); break;
    case SpvOpLoad: add_flow(graph, contents_of(m, words[OpLoad_Pointer]), result); break;
    case SpvOpSelect:
    case SpvOpPhi:
        for (uint32_t word = RESULT_WORD + 1; word < instruction->count; word++)
            if (is_pointer(m, words[word])) add_flow(graph, words[word], result);
        break;
    default: break;
    }
}

// A node changes at most five times.
static void propagate(Graph *graph) {
    while (graph->pending.count) {
        Node from = graph->nodes[graph->pending.items[--graph->pending.count]];
        for (uint32_t at = from.first_flow; at; at = graph->flows.items[at].next) {
            Node *to = &graph->nodes[graph->flows.items[at].to], old = *to;
            to->is_variable |= from.is_variable;
            to->is_in_matrix |= from.is_in_matrix;
            to->is_block_array |= from.is_block_array && !to->is_indexed;
            if (from.origin && from.origin != to->origin)
                to->origin = to->origin ? SEVERAL_ORIGINS : from.origin;
            if (to->is_variable != old.is_variable || to->is_in_matrix != old.is_in_matrix ||
                to->is_block_array != old.is_block_array || to->origin != old.origin)
                ARRAY_PUSH(graph->m->arena, graph->pending, graph->flows.items[at].to);
        }
    }
}

static const char *target_fault(const Type *type) {
    if (is_block_array(type)) return "points to an array of blocks";
    return type->kinds_held & KIND_MATRIX ? "points to a matrix, or to something that holds one" : NULL;
}

static const char *source_fault(const Graph *graph, const Instruction *source) {
    const Node *node = &graph->nodes[source->result];
    const char *fault = target_fault(source->type->element);
    if (fault) return fault;
    if (node->is_block_array) return "can point to an array of blocks";
    if (node->is_in_matrix) return "can point into a matrix";
    bool chooses = source->opcode == SpvOpSelect || source->opcode == SpvOpPhi;
    if (chooses && node->origin == SEVERAL_ORIGINS && !graph->m->has_capability[CAP_VariablePointers])
        return "can point into several buffers, which needs OpCapability VariablePointers";
    return NULL;
}

// An untyped pointer has a target only where it is used. Returns the word of the pointer, or 0.
static uint32_t untyped_use(const Module *m, const Instruction *instruction, const Type **type) {
    uint32_t word = 0;
    if (instruction->opcode == SpvOpLoad) {
        *type = instruction->type;
        word = OpLoad_Pointer;
    } else if (instruction->opcode == SpvOpStore) {
        *type = operand_type(m, instruction, 2);
        word = OpStore_Pointer;
    } else if (opcode_info(instruction->opcode)->flags & OPCODE_IS_ACCESS_CHAIN) {
        *type = declared_type(m, instruction->words[OpUntypedAccessChainKHR_BaseType]);
        word = access_chain_base_word(m, instruction->words);
    }
    return word && operand_type(m, instruction, word)->kind == KIND_UNTYPED_POINTER ? word : 0;
}

static void judge_instruction(Graph *graph, const Instruction *instruction) {
    Module *m = graph->m;
    const Type *type = &no_type;
    const char *fault = NULL;
    uint32_t id = instruction->result, word = untyped_use(m, instruction, &type);
    if (is_pointer(m, id) && is_variable_pointer_source(instruction->opcode))
        fault = source_fault(graph, instruction);
    if (!fault && word) {
        if (!is_stepping_chain(instruction->opcode)) id = instruction->words[word];
        fault = target_fault(type);
    }
    if (instruction->opcode == SpvOpArrayLength || instruction->opcode == SpvOpUntypedArrayLengthKHR) {
        id = instruction->words[instruction->count - 2];
        fault = "cannot be given to OpArrayLength";
    }
    if (fault && graph->nodes[id].is_variable && is_pointer(m, id))
        report(m, AT(instruction, &rule_variable_pointer_target), "variable pointer %s %s", id_name(m, id),
               fault);
}

void check_variable_pointers(Module *m) {
    if (!m->memory || !m->memory->has_variable_pointers) return;
    Graph graph = {m, ARENA_NEW(m->arena, Node, 2 * (size_t)m->bound)};
    ARRAY_PUSH(m->arena, graph.flows, (Flow){0});
    WordArray offsets = {0};
    uint32_t function_id = 0;
    EACH_INSTRUCTION (words, m, m->types.items[0]->words - m->words, m->word_count) {
        Instruction instruction = instruction_at(m, (uint32_t)(words - m->words));
        if (!is_readable_instruction(m, offset_of(m, &instruction))) continue;
        if (instruction.opcode == SpvOpFunction) function_id = instruction.result;
        if (m->ids[instruction.result].flags & ID_POISON) continue;
        add_instruction(&graph, &instruction, function_id);
        ARRAY_PUSH(m->arena, offsets, offset_of(m, &instruction));
    }
    propagate(&graph);
    ARRAY_EACH (const uint32_t, offset, offsets) {
        Instruction instruction = instruction_at(m, *offset);
        judge_instruction(&graph, &instruction);
    }
}
