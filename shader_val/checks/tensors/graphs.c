// The data graphs of SPV_ARM_graph. A port is an input or an output.
#include "shader_val/checks/tensors/graphs.h"

#include "shader_val/module/constants.h"
#include "shader_val/module/disassemble.h"
#include "tensor_instructions_rules.h"
#include "tensors_hooks.h"

#include <inttypes.h>
#include <xxhash.h>

enum { INPUT_COUNT_WORD = 2, FIRST_PORT_WORD };
enum { USED_WHOLE = 1, USED_IN_PART };

typedef struct GraphState {
    WordMap constants;   // from a GraphConstantID, to the constant
    WordMap entry_names; // from their hashes
    WordMap end_offsets; // from the id of a graph that has ended
    // Of the graph that is being read.
    uint32_t id;
    const Type *type;
    WordMap used_ports; // from a port and 0 to USED_, and from a port and an element counted from 1
} GraphState;

static GraphState *graph_state(Module *m) {
    if (!m->graphs) m->graphs = ARENA_NEW(m->arena, GraphState, 1);
    return m->graphs;
}

static uint32_t port_count(const uint32_t *graph_type) {
    return word_count_of(graph_type) - FIRST_PORT_WORD;
}

static const Type *port_type(const Module *m, const uint32_t *graph_type, uint32_t port) {
    return declared_type(m, graph_type[FIRST_PORT_WORD + port]);
}

bool check_graph_type(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    if (port_count(words) <= words[INPUT_COUNT_WORD])
        return report(m, AT(instruction, &rule_graph_type),
                      "the graph has %u inputs and %u types, which leaves none for an output",
                      words[INPUT_COUNT_WORD], port_count(words));
    for (uint32_t port = 0; port < port_count(words); port++) {
        const Type *type = port_type(m, words, port);
        if ((type->kind & KIND_ARRAY ? type->element : type)->kind != KIND_TENSOR)
            return report(m, AT(instruction, &rule_graph_type),
                          "%s is not the type of a tensor or of an array of tensors",
                          id_name(m, words[FIRST_PORT_WORD + port]));
    }
    return true;
}

bool check_graph_constant(Module *m, const Instruction *instruction) {
    uint32_t *first = word_map_at(m->arena, &graph_state(m)->constants,
                                  pair_key(1, instruction->words[OpGraphConstantARM_GraphConstantID]));
    if (*first)
        return report(m, AT(instruction, &rule_graph_constant_repeated), "%s has GraphConstantID %u already",
                      id_name(m, *first), instruction->words[OpGraphConstantARM_GraphConstantID]);
    *first = instruction->result;
    return true;
}

bool check_graph_entry_point(Module *m, const Instruction *instruction) {
    if (operand_id(m, instruction, OpGraphEntryPointARM_Graph)->opcode != SpvOpGraphARM)
        return fail_operand_type(m, instruction, OpGraphEntryPointARM_Graph, "an OpGraphARM", NULL);
    const char *name = operand_string(instruction, 2);
    if ((*word_map_at(m->arena, &graph_state(m)->entry_names, XXH3_64bits(name, strlen(name)) | 1))++)
        report(m, AT(instruction, &rule_graph_entry_name_repeated), "another graph is named `%s` already",
               abridged(m->arena, name));
    const uint32_t *type = operand_type(m, instruction, OpGraphEntryPointARM_Graph)->words;
    uint32_t first = 2 + string_words(name);
    if (instruction->count - first != port_count(type))
        return report(m, AT(instruction, &rule_graph_entry_point),
                      "the entry point lists %u variables, but its graph has %u inputs and outputs",
                      instruction->count - first, port_count(type));
    for (uint32_t port = 0; port < port_count(type); port++) {
        uint32_t id = instruction->words[first + port];
        const Variable *variable = global_variable(m, id);
        if (!variable || variable->storage_class != SpvStorageClassUniformConstant)
            return report(m, AT(instruction, &rule_graph_entry_point), "%s is not a UniformConstant variable",
                          id_name(m, id));
        if (variable->type != port_type(m, type, port))
            return report(m, AT(instruction, &rule_graph_entry_point),
                          "%s holds `%s`, but the graph has `%s` in its place", id_name(m, id),
                          type_name(m, variable->type), type_name(m, port_type(m, type, port)));
    }
    return true;
}

bool enter_graph(Module *m, const Instruction *instruction) {
    graph_state(m)->type = instruction->type;
    m->graphs->id = instruction->result;
    m->graphs->used_ports = (WordMap){0};
    return true;
}

bool leave_graph(Module *m, const Instruction *instruction) {
    if (graph_state(m)->type)
        *word_map_at(m->arena, &m->graphs->end_offsets, m->graphs->id) = offset_of(m, instruction);
    m->graphs->type = NULL;
    return true;
}

bool is_defined_in_graph(Module *m, uint32_t id, uint32_t graph) {
    uint32_t offset = m->ids[id].offset, end = word_map_get(&graph_state(m)->end_offsets, graph);
    return offset > m->ids[graph].offset && (!end || offset < end);
}

// False if the port, or that element of it, is taken. `element` is 0 for the whole, and otherwise counted
// from 1.
static bool claim_port(Module *m, uint32_t port, uint32_t element) {
    WordMap *used = &m->graphs->used_ports;
    uint32_t *use = word_map_at(m->arena, used, pair_key(port + 1, 0));
    if (*use == USED_WHOLE || (*use && !element)) return false;
    *use = element ? USED_IN_PART : USED_WHOLE;
    return !element || !(*word_map_at(m->arena, used, pair_key(port + 1, element)))++;
}

bool check_graph_port(Module *m, const Instruction *instruction) {
    bool is_input = instruction->opcode == SpvOpGraphInputARM;
    uint32_t index_word = is_input ? OpGraphInputARM_InputIndex : OpGraphSetOutputARM_OutputIndex;
    for (uint32_t word = index_word; word < instruction->count; word++)
        if (!(operand_id(m, instruction, word)->flags & ID_CONSTANT))
            report(m,
                   AT(instruction, &rule_graph_index_not_constant, .vuid = is_input ? 9931 : 9932,
                      .is_strict = spirv_val_overlooks_outside_vulkan(m)),
                   "%s of %s must be a constant", operand_name(m, instruction, word),
                   opcode_name(instruction->opcode));
    uint64_t index, element = 0;
    if (!graph_state(m)->type || !judged_value(m, instruction->words[index_word], &index)) return true;
    const uint32_t *graph = m->graphs->type->words;
    const char *side = is_input ? "input" : "output";
    uint32_t inputs = graph[INPUT_COUNT_WORD], count = is_input ? inputs : port_count(graph) - inputs;
    if (index >= count)
        return report(m, AT(instruction, &rule_graph_interface),
                      "there is no %s %" PRId64 ": the graph has %u", side, (int64_t)index, count);
    uint32_t port = (uint32_t)index + (is_input ? 0 : inputs);
    const Type *wanted = port_type(m, graph, port),
               *given =
                   is_input ? instruction->type : operand_type(m, instruction, OpGraphSetOutputARM_Value);
    bool has_element = instruction->count > index_word + 1;
    bool is_known = !has_element || judged_value(m, instruction->words[index_word + 1], &element);
    if (has_element && (!(wanted->kind & KIND_ARRAY) || (wanted->count && element >= wanted->count)))
        return report(m, AT(instruction, &rule_graph_interface),
                      "%s %" PRIu64 " has type `%s`, which has no such element", side, index,
                      type_name(m, wanted));
    if (has_element) wanted = wanted->element;
    if (given != wanted)
        return report(m, AT(instruction, &rule_graph_interface),
                      "the graph declares `%s` for %s %" PRIu64 ", but this is `%s`", type_name(m, wanted),
                      side, index, type_name(m, given));
    return !is_known || claim_port(m, port, (uint32_t)element + has_element) ||
           report(m, AT(instruction, &rule_graph_interface), "%s %" PRIu64 " is %s twice", side, index,
                  is_input ? "read" : "set");
}

typedef enum GraphPart { OUTSIDE_GRAPH, AMONG_INPUTS, AMONG_OPERATIONS, AMONG_OUTPUTS } GraphPart;

// Moves on to the part that the instruction is in. Returns what is wrong with its place, or NULL.
static const char *advance(const Module *m, const uint32_t *words, GraphPart *part) {
    GraphPart before = *part;
    switch (opcode_of(words)) {
    case SpvOpGraphARM: *part = AMONG_INPUTS; // fall through
    case SpvOpGraphEntryPointARM: return before ? "cannot be inside a graph" : NULL;
    case SpvOpGraphInputARM: return before != AMONG_INPUTS ? "must follow OpGraphARM or another input" : NULL;
    case SpvOpGraphSetOutputARM: *part = AMONG_OUTPUTS; return before ? NULL : "must be inside a graph";
    case SpvOpGraphEndARM:
        *part = OUTSIDE_GRAPH;
        return before != AMONG_OUTPUTS ? "must follow an output" : NULL;
    case SpvOpExtInst:
        if (is_non_semantic_set(extended_set(m, words))) return NULL;
        break;
    case SpvOpCompositeExtract: break;
    default: return NULL;
    }
    *part = AMONG_OPERATIONS;
    return before == AMONG_INPUTS || before == AMONG_OPERATIONS
               ? NULL
               : "must be inside a graph, before its outputs";
}

void check_graph_order(Module *m) {
    if (!m->has_capability[CAP_GraphARM] || m->is_incomplete) return;
    GraphPart part = OUTSIDE_GRAPH;
    bool is_among_graphs = false, has_entry_point = false;
    EACH_INSTRUCTION (words, m, m->functions_offset, m->word_count) {
        uint32_t offset = (uint32_t)(words - m->words);
        is_among_graphs |= opcode_info(opcode_of(words))->section == SECTION_GRAPH;
        has_entry_point |= opcode_of(words) == SpvOpGraphEntryPointARM;
        if (!is_among_graphs) continue;
        if (!is_readable_instruction(m, offset)) return;
        const char *fault = advance(m, words, &part);
        if (!fault) continue;
        report(m, AT_OFFSET(offset, &rule_graph_order), "%s %s", opcode_name(opcode_of(words)), fault);
        return;
    }
    if (part)
        report(m, AT(NULL, &rule_graph_order), "the last graph has no OpGraphEndARM");
    else if (!has_entry_point)
        report(m, AT(NULL, &rule_graph_entry_point),
               "the module declares GraphARM, but has no OpGraphEntryPointARM");
}
