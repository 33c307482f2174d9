#include "shader_val/checks/synchronization/scopes.h"

#include "shader_val/analysis/entry_checks.h"
#include "shader_val/module/constants.h"
#include "synchronization_hooks.h"
#include "synchronization_rules.h"

enum {
    STAGES_WITH_WORKGROUP_SCOPE = STAGES_WORKGROUP | STAGE_CONTROL,
    STAGES_WITH_SUBGROUP_BARRIERS_ONLY =
        STAGES_ALL & ~(STAGES_WITH_WORKGROUP_SCOPE | STAGE_CALLABLE | STAGE_KERNEL),
};

static const char *scope_name(uint32_t scope) {
    return enumerant_name(OPERAND_Scope, scope);
}

bool read_ordering_operand(Module *m, const Instruction *instruction, uint32_t word, uint32_t *value) {
    const Id *id = operand_id(m, instruction, word);
    *value = ABSENT;
    if (!(id->type->kind & KIND_INT) || id->type->width != 32)
        return fail_operand_type(m, instruction, word, "a 32-bit integer scalar", NULL);
    uint64_t known;
    if (judged_value(m, instruction->words[word], &known)) {
        // All bits set is as wrong as its neighbour, and must not pass for unknown.
        *value = MIN((uint32_t)known, ABSENT - 1);
        return true;
    }
    if (!m->has_capability[CAP_Shader] ||
        (id->flags & ID_CONSTANT && m->has_capability[CAP_CooperativeMatrixNV]))
        return true;
    return report(m, AT(instruction, &rule_scope_not_constant),
                  "%s of %s comes from %s, but must be an OpConstant", operand_name(m, instruction, word),
                  instruction_name(m, instruction), opcode_name(id->opcode));
}

bool require_ordering_capability(Module *m, const Instruction *instruction, const char *what,
                                 Capability capability) {
    return m->has_capability[capability] ||
           report(m, AT(instruction, &rule_ordering_needs_capability),
                  "%s uses %s, which needs OpCapability %s", instruction_name(m, instruction), what,
                  capability_name(capability));
}

static bool read_scope(Module *m, const Instruction *instruction, uint32_t word, uint32_t *scope) {
    if (!read_ordering_operand(m, instruction, word, scope)) return false;
    return *scope == ABSENT || find_enumerant(OPERAND_Scope, *scope) ||
           report(m, AT(instruction, &rule_unknown_scope), "%s of %s is %u, which is no scope",
                  operand_name(m, instruction, word), instruction_name(m, instruction),
                  words_of(m, instruction->words[word])[OpConstant_Value]);
}

static bool is_subgroup_operation(uint32_t opcode) {
    return (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap) ||
           opcode == SpvOpGroupNonUniformRotateKHR;
}

static void restrict_workgroup_execution(Module *m, const Instruction *instruction) {
    uint32_t judged_already = 0;
    if (instruction->opcode == SpvOpControlBarrier) {
        judged_already = STAGES_WITH_SUBGROUP_BARRIERS_ONLY;
        // The other stages break the next rule, and are not named as allowed unless the module has them.
        uint32_t allowed = STAGES_WITH_WORKGROUP_SCOPE | (m->entry_stages & ~judged_already);
        restrict_to_stages(m, instruction,
                           (StageRule){.rule = &rule_scope_stage,
                                       .allowed = allowed,
                                       .vuid_number = 4682,
                                       .what = "a barrier for the workgroup"});
    }
    restrict_to_stages(m, instruction,
                       (StageRule){.rule = &rule_scope_stage,
                                   .allowed = STAGES_WITH_WORKGROUP_SCOPE | judged_already,
                                   .vuid_number = 4637,
                                   .what = "the Workgroup execution scope"});
}

bool check_execution_scope(Module *m, const Instruction *instruction, uint32_t word) {
    uint32_t scope;
    if (!read_scope(m, instruction, word, &scope)) return false;
    if (scope == SpvScopeSubgroup || scope == ABSENT) return true;
    bool is_for_subgroups = is_subgroup_operation(instruction->opcode);
    bool needs_subgroup = is_for_subgroups && m->options->vulkan > VULKAN_1_0;
    if (needs_subgroup || (scope != SpvScopeWorkgroup && (m->is_vulkan || is_for_subgroups)))
        return report(m, AT(instruction, &rule_execution_scope, .vuid = needs_subgroup ? 4642 : 4636),
                      "the execution scope of %s is %s, but must be %s", instruction_name(m, instruction),
                      scope_name(scope), needs_subgroup ? "Subgroup" : "Workgroup or Subgroup");
    if (m->is_vulkan) restrict_workgroup_execution(m, instruction);
    return true;
}

static bool check_vulkan_memory_scope(Module *m, const Instruction *instruction, uint32_t scope) {
    switch (scope) {
    case SpvScopeCrossDevice:
        return report(m, AT(instruction, &rule_memory_scope),
                      "the memory scope of %s is CrossDevice, but Vulkan's widest is Device",
                      instruction_name(m, instruction));
    case SpvScopeSubgroup:
        return m->options->vulkan > VULKAN_1_0 || m->has_capability[CAP_SubgroupBallotKHR] ||
               m->has_capability[CAP_SubgroupVoteKHR] || m->has_capability[CAP_GroupNonUniform] ||
               report(
                   m, AT(instruction, &rule_subgroup_memory_scope),
                   "the Subgroup memory scope of %s needs Vulkan 1.1, or OpCapability SubgroupBallotKHR or "
                   "SubgroupVoteKHR",
                   instruction_name(m, instruction));
    case SpvScopeShaderCallKHR:
        restrict_to_stages(m, instruction,
                           (StageRule){.rule = &rule_scope_stage,
                                       .allowed = STAGES_RAY,
                                       .vuid_number = 4640,
                                       .what = "the ShaderCallKHR memory scope"});
        return true;
    case SpvScopeWorkgroup:
        restrict_to_stages(m, instruction,
                           (StageRule){.rule = &rule_scope_stage,
                                       .allowed = STAGES_WITH_WORKGROUP_SCOPE,
                                       .vuid_number = 7321,
                                       .what = "the Workgroup memory scope"});
        if (m->memory_model == SpvMemoryModelGLSL450)
            restrict_to_stages(m, instruction,
                               (StageRule){.rule = &rule_scope_stage,
                                           .allowed = STAGES_ALL & ~STAGE_CONTROL,
                                           .vuid_number = 7320,
                                           .what = "the Workgroup memory scope of the GLSL450 memory model"});
        return true;
    default: return true;
    }
}

bool check_memory_scope(Module *m, const Instruction *instruction, uint32_t word) {
    uint32_t scope;
    if (!read_scope(m, instruction, word, &scope)) return false;
    if (scope == SpvScopeQueueFamily)
        return require_ordering_capability(m, instruction, "the QueueFamily scope", CAP_VulkanMemoryModel);
    if (scope == SpvScopeDevice && m->has_capability[CAP_VulkanMemoryModel])
        return require_ordering_capability(m, instruction, "the Device scope of the Vulkan memory model",
                                           CAP_VulkanMemoryModelDeviceScope);
    return !m->is_vulkan || check_vulkan_memory_scope(m, instruction, scope);
}

bool check_control_barrier(Module *m, const Instruction *instruction) {
    uint64_t scope;
    bool is_judged_by_scope = m->is_vulkan &&
                              judged_value(m, instruction->words[OpControlBarrier_Execution], &scope) &&
                              scope == SpvScopeWorkgroup;
    if (m->version < SPIRV_VERSION(1, 3) && !is_judged_by_scope)
        restrict_to_stages(m, instruction,
                           (StageRule){.rule = &rule_barrier_stage,
                                       .allowed = STAGES_WITH_WORKGROUP_SCOPE | STAGE_KERNEL,
                                       .what = "OpControlBarrier before SPIR-V 1.3"});
    check_execution_scope(m, instruction, OpControlBarrier_Execution);
    return check_memory_ordering(m, instruction, OpControlBarrier_Memory);
}

bool check_split_barrier(Module *m, const Instruction *instruction) {
    uint32_t scope;
    if (!read_scope(m, instruction, OpControlBarrierArriveINTEL_Execution, &scope)) return false;
    if (m->is_vulkan) {
        restrict_to_stages(m, instruction, (StageRule){&rule_split_barrier, STAGE_COMPUTE, 13552});
        if (scope != ABSENT && scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup)
            report(m, AT(instruction, &rule_split_barrier, .vuid = 13553),
                   "the execution scope of %s is %s, but must be Workgroup or Subgroup",
                   instruction_name(m, instruction), scope_name(scope));
    }
    return check_memory_ordering(m, instruction, OpControlBarrierArriveINTEL_Memory);
}

bool check_memory_barrier(Module *m, const Instruction *instruction) {
    return check_memory_ordering(m, instruction, OpMemoryBarrier_Memory);
}

bool check_clock(Module *m, const Instruction *instruction) {
    uint32_t scope;
    if (read_scope(m, instruction, OpReadClockKHR_Scope, &scope) && m->is_vulkan && scope != ABSENT &&
        scope != SpvScopeSubgroup && scope != SpvScopeDevice)
        report(m, AT(instruction, &rule_clock_scope),
               "the scope of OpReadClockKHR is %s, but must be Subgroup or Device", scope_name(scope));
    const Type *type = instruction->type;
    return (type->kind == KIND_UINT && type->width == 64) ||
           (type->kind == KIND_UINT_VECTOR && type->width == 32 && type->count == 2) ||
           fail_result_type(m, instruction, "a 64-bit unsigned integer, or a vector of two 32-bit ones",
                            NULL);
}

bool check_group_scope(Module *m, const Instruction *instruction) {
    uint64_t scope;
    if (!(operand_type(m, instruction, OpGroupAll_Execution)->kind & KIND_INT))
        return note_strict_operand_type(m, instruction, OpGroupAll_Execution, "an integer scalar", NULL);
    if (m->is_vulkan && judged_value(m, instruction->words[OpGroupAll_Execution], &scope) &&
        scope != SpvScopeSubgroup)
        report(m, AT(instruction, &rule_group_scope), "the execution scope of %s is %s, but must be Subgroup",
               instruction_name(m, instruction), scope_name(saturate(scope)));
    return true;
}
