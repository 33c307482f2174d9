// The operands of subgroup operations that a signature cannot describe.
#include "shader_val/module/constants.h"
#include "synchronization_hooks.h"
#include "synchronization_rules.h"

enum { OPERATION_WORD = 4, LANE_WORD = 5, CLUSTER_WORD = 6 };

static const char *operation_name(const Instruction *instruction) {
    return enumerant_name(OPERAND_GroupOperation, instruction->words[OPERATION_WORD]);
}

bool check_broadcast_source(Module *m, const Instruction *instruction) {
    return m->version >= SPIRV_VERSION(1, 5) || require_const_operand(m, instruction, LANE_WORD);
}

bool check_quad_direction(Module *m, const Instruction *instruction) {
    return require_constant(m, instruction, instruction->words[LANE_WORD],
                            (ConstantRule){&rule_quad_direction, "the direction of the swap", 0, 2});
}

static bool check_cluster_size(Module *m, const Instruction *instruction, const Rule *rule) {
    return require_constant(m, instruction, instruction->words[CLUSTER_WORD],
                            (ConstantRule){rule, "the cluster size", 1, UINT64_MAX, true});
}

bool check_rotation(Module *m, const Instruction *instruction) {
    return instruction->count <= CLUSTER_WORD || check_cluster_size(m, instruction, &rule_cluster_size);
}

bool check_ballot_bit_count(Module *m, const Instruction *instruction) {
    return !m->is_vulkan || instruction->words[OPERATION_WORD] <= SpvGroupOperationExclusiveScan ||
           report(m, AT(instruction, &rule_group_operation),
                  "the bits of a ballot are counted by Reduce, InclusiveScan or ExclusiveScan, not by %s",
                  operation_name(instruction));
}

bool check_reduction(Module *m, const Instruction *instruction) {
    uint32_t operation = instruction->words[OPERATION_WORD];
    bool is_partitioned = operation > SpvGroupOperationClusteredReduce;
    if (instruction->count <= CLUSTER_WORD)
        return operation < SpvGroupOperationClusteredReduce ||
               report(m, AT(instruction, &rule_group_operation, .vuid = NO_VUID), "%s with %s lacks its %s",
                      instruction_name(m, instruction), operation_name(instruction),
                      is_partitioned ? "ballot" : "cluster size");
    const Type *type = operand_type(m, instruction, CLUSTER_WORD);
    if (is_partitioned)
        return (type->kind & KIND_INT_VECTOR && type->count == 4) ||
               fail_operand_type(m, instruction, CLUSTER_WORD, "a ballot: a vector of four integers", NULL);
    if (type->kind != KIND_UINT)
        return fail_operand_type(m, instruction, CLUSTER_WORD, "an unsigned integer scalar", NULL);
    return require_const_operand(m, instruction, CLUSTER_WORD) &&
           (operation != SpvGroupOperationClusteredReduce ||
            check_cluster_size(m, instruction, &rule_reduction_cluster_size));
}
