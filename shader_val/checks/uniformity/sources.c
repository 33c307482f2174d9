// Where divergence starts, and what ends it.
#include "shader_val/checks/uniformity/divergence.h"
#include "shader_val/module/constants.h"

static bool varies_along(const Tracer *tracer, uint32_t axis) {
    const uint32_t *size = tracer->outline->workgroup_size;
    return axis < 3 ? size[axis] != 1 : size[0] != 1 || size[1] != 1 || size[2] != 1;
}

static bool is_divergent_builtin(const Tracer *tracer, uint32_t builtin, uint32_t part) {
    switch (builtin) {
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInGlobalInvocationId: return varies_along(tracer, part);
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInInvocationId: return varies_along(tracer, WHOLE);
    case SpvBuiltInSubgroupId: return tracer->group == GROUP_WORKGROUP && varies_along(tracer, WHOLE);
    case SpvBuiltInFragCoord:
    case SpvBuiltInPointCoord:
    case SpvBuiltInHelperInvocation:
    case SpvBuiltInSampleMask:
    case SpvBuiltInBaryCoordKHR:
    case SpvBuiltInBaryCoordNoPerspKHR: return true;
    // The same for a primitive, a patch or a ray.
    case SpvBuiltInVertexIndex:
    case SpvBuiltInInstanceIndex:
    case SpvBuiltInInstanceId:
    case SpvBuiltInPrimitiveId:
    case SpvBuiltInFrontFacing:
    case SpvBuiltInSampleId:
    case SpvBuiltInLayer:
    case SpvBuiltInTessCoord:
    case SpvBuiltInLaunchIdKHR:
    case SpvBuiltInInstanceCustomIndexKHR:
    case SpvBuiltInRayGeometryIndexKHR:
    case SpvBuiltInHitKindKHR: return tracer->group == GROUP_SUBGROUP;
    default: return false;
    }
}

bool is_divergent_variable(const Tracer *tracer, const Variable *variable, uint32_t part) {
    switch (variable->storage_class) {
    case SpvStorageClassInput: break;
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassShaderRecordBufferKHR: return true;
    default: return false;
    }
    if (variable->qualifiers.builtin != ABSENT)
        return is_divergent_builtin(tracer, variable->qualifiers.builtin, part);
    if (tracer->trusts_flat_inputs && mark_flat_input(tracer->m, variable)) return false;
    uint32_t flags = variable->qualifiers.flags;
    if (variable->type->kind == KIND_STRUCT && part < variable->type->count)
        flags |= variable->type->members[part].qualifiers.flags;
    // The invocations of a patch share their inputs.
    return tracer->group == GROUP_SUBGROUP ||
           (tracer->group == GROUP_QUAD &&
            !(flags & (QUALIFIER_FLAT | QUALIFIER_PER_PRIMITIVE | QUALIFIER_PER_VERTEX)));
}

// Dividing an invocation's id by the workgroup's width gives the same for all of it. Any divisor may be a
// width that is specialized.
static bool divides_by_workgroup(const Tracer *tracer, const Instruction *instruction) {
    uint64_t divisor, width = tracer->outline->workgroup_size[0];
    if (!constant_value(tracer->m, instruction->words[OpUDiv_Operand2], &divisor) || width < 2) return false;
    if (instruction->opcode != SpvOpUDiv && instruction->opcode != SpvOpSDiv)
        divisor = (uint64_t)1 << (divisor & 63);
    return width == UINT32_MAX ? tracer->group == GROUP_WORKGROUP : divisor % width == 0;
}

static Spread spread_of_group_operation(const Tracer *tracer, const Instruction *instruction) {
    // Whatever a subgroup agrees on, the subgroups of a workgroup need not.
    Spread agreed = tracer->group == GROUP_WORKGROUP ? SPREAD_AS_OPERANDS : SPREAD_NEVER;
    uint32_t opcode = instruction->opcode;
    if (opcode == SpvOpGroupNonUniformBallotBitCount ||
        (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor))
        return instruction->words[OpGroupNonUniformIAdd_Operation] == SpvGroupOperationReduce ? agreed
                                                                                              : SPREAD_ALWAYS;
    if (opcode == SpvOpGroupNonUniformElect) return SPREAD_ALWAYS;
    if (opcode == SpvOpGroupNonUniformQuadBroadcast && tracer->group == GROUP_QUAD) return SPREAD_NEVER;
    return opcode <= SpvOpGroupNonUniformBallot ? agreed : SPREAD_AS_OPERANDS;
}

Spread spread_of(const Tracer *tracer, const Instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    if (!varies_along(tracer, WHOLE)) return SPREAD_NEVER;
    if (opcode_info(opcode)->flags & OPCODE_IS_ATOMIC)
        return opcode == SpvOpAtomicLoad ? SPREAD_AS_OPERANDS : SPREAD_ALWAYS;
    if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap)
        return spread_of_group_operation(tracer, instruction);
    switch (opcode) {
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return divides_by_workgroup(tracer, instruction) ? SPREAD_NEVER : SPREAD_AS_OPERANDS;
    case SpvOpSubgroupBallotKHR:
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpSubgroupAllKHR:
    case SpvOpSubgroupAnyKHR:
    case SpvOpSubgroupAllEqualKHR:
    case SpvOpSubgroupReadInvocationKHR:
    case SpvOpGroupNonUniformQuadAllKHR:
    case SpvOpGroupNonUniformQuadAnyKHR:
        return tracer->group == GROUP_WORKGROUP ? SPREAD_AS_OPERANDS : SPREAD_NEVER;
    case SpvOpIsHelperInvocationEXT: return SPREAD_ALWAYS;
    default: break;
    }
    // Each invocation has its own ray.
    bool has_operand = opcode_info(opcode)->id_end > OpRayQueryProceedKHR_RayQuery &&
                       instruction->count > OpRayQueryProceedKHR_RayQuery;
    bool asks_ray =
        has_operand && operand_type(tracer->m, instruction, OpRayQueryProceedKHR_RayQuery)->element->kind &
                           (KIND_RAY_QUERY | KIND_HIT_OBJECT);
    return asks_ray ? SPREAD_ALWAYS : SPREAD_AS_OPERANDS;
}
