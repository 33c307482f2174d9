// NonSemantic.Graph.DebugInfo: the names of a data graph's parts in the format that it was made from.
#include "shader_val/checks/debug_info/origins.h"
#include "shader_val/checks/tensors/graphs.h"
#include "tensors_hooks.h"

bool check_described_graph(Module *m, const Instruction *instruction, uint32_t word) {
    return operand_id(m, instruction, word)->opcode == SpvOpGraphARM ||
           fail_operand_origin(m, instruction, word, "an OpGraphARM");
}

bool check_described_operation(Module *m, const Instruction *instruction) {
    enum { GRAPH = GRAPH_DEBUG_INFO_DebugOperation_DebugGraph };
    const uint32_t *graph = words_of(m, instruction->words[GRAPH]);
    if (!is_extended_result(operand_id(m, instruction, GRAPH)) ||
        extended_set(m, graph) != SET_GRAPH_DEBUG_INFO ||
        graph[OpExtInst_Instruction] != GRAPH_DEBUG_INFO_DebugGraph)
        return fail_operand_origin(m, instruction, GRAPH, "a DebugGraph");
    for (uint32_t word = GRAPH_DEBUG_INFO_DebugOperation_Instructions; word < instruction->count; word++)
        if (!is_defined_in_graph(m, instruction->words[word], graph[GRAPH_DEBUG_INFO_DebugGraph_Graph]))
            return fail_operand_origin(m, instruction, word, "an instruction of that graph");
    return true;
}

static bool has_only_tensors(const Type *type) {
    if (type->kind & KIND_ARRAY) return type->element->kind == KIND_TENSOR;
    if (type->kind != KIND_STRUCT) return false;
    EACH (const Member, member, type->members, type->count)
        if (member->type->kind != KIND_TENSOR) return false;
    return true;
}

bool check_described_tensor(Module *m, const Instruction *instruction) {
    enum { TENSOR = GRAPH_DEBUG_INFO_DebugTensor_Tensor };
    const Type *type = operand_type(m, instruction, TENSOR);
    if (instruction->count > GRAPH_DEBUG_INFO_DebugTensor_Index)
        return has_only_tensors(type) ||
               fail_operand_origin(m, instruction, TENSOR, "a composite of tensors, as there is an Index");
    return type->kind == KIND_TENSOR ||
           fail_operand_origin(m, instruction, TENSOR, "a tensor, as there is no Index");
}
