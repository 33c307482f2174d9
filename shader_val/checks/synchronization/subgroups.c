// The operands of subgroup operations that a signature cannot describe.
#include "shader_val/module/constants.h"
#include "synchronization_hooks.h"
#include "synchronization_rules.h"

static const char *operation_name(const Instruction *instruction) {
    return enumerant_name(OPERAND_GroupOperation, instruction->words[OpGroupNonUniformIAdd_Operation]);
}

bool check_broadcast_source(Module *m, const Instruction *instruction) {
    return m->version >= SPIRV_VERSION(1, 5) ||
           require_const_operand(m, instruction, OpGroupNonUniformQuadBroadcast_Index);
}

bool check_quad_direction(Module *m, const Instruction *instruction) {
    return require_constant(
        m, instruction, instruction->words[OpGroupNonUniformQuadSwap_Direction],
        (ConstantRule){
            .rule = &rule_quad_direction, .what = "the direction of the swap", .least = 0, .most = 2});
}

static bool check_cluster_size(Module *m, const Instruction *instruction, const Rule *rule) {
    return require_constant(
        m, instruction, instruction->words[OpGroupNonUniformIAdd_ClusterSize],
        (ConstantRule){
            .rule = rule, .what = "the cluster size", .least = 1, .most = UINT64_MAX, .power_of_two = true});
}

bool check_rotation(Module *m, const Instruction *instruction) {
    return instruction->count <= OpGroupNonUniformIAdd_ClusterSize ||
           check_cluster_size(m, instruction, &rule_cluster_size);
}

bool check_ballot_bit_count(Module *m, const Instruction *instruction) {
    return !m->is_vulkan ||
           instruction->words[OpGroupNonUniformIAdd_Operation] <= SpvGroupOperationExclusiveScan ||
           report(m, AT(instruction, &rule_group_operation),
                  "the bits of a ballot are counted by Reduce, InclusiveScan or ExclusiveScan, not by %s",
                  operation_name(instruction));
}

bool check_reduction(Module *m, const Instruction *instruction) {
    uint32_t operation = instruction->words[OpGroupNonUniformIAdd_Operation];
    bool is_partitioned = operation > SpvGroupOperationClusteredReduce;
    if (instruction->count <= OpGroupNonUniformIAdd_ClusterSize)
        return operation < SpvGroupOperationClusteredReduce ||
               report(m, AT(instruction, &rule_group_operation, .vuid = NO_VUID), "%s with %s lacks its %s",
                      instruction_name(m, instruction), operation_name(instruction),
                      is_partitioned ? "ballot" : "cluster size");
    const Type *type = operand_type(m, instruction, OpGroupNonUniformIAdd_ClusterSize);
    if (is_partitioned)
        return (type->kind & KIND_INT_VECTOR && type->count == 4) ||
               fail_operand_type(m, instruction, OpGroupNonUniformIAdd_ClusterSize,
                                 "a ballot: a vector of four integers", NULL);
    if (type->kind != KIND_UINT)
        return fail_operand_type(m, instruction, OpGroupNonUniformIAdd_ClusterSize,
                                 "an unsigned integer scalar", NULL);
    return require_const_operand(m, instruction, OpGroupNonUniformIAdd_ClusterSize) &&
           (operation != SpvGroupOperationClusteredReduce ||
            check_cluster_size(m, instruction, &rule_reduction_cluster_size));
}
