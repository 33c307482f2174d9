// Which kind of id each decoration applies to. The rules about BuiltIn are with the interface checks.
#pragma once

#include "shader_val/checks/decorations/decorations.h"

typedef enum TargetKind {
    ANY_ID,
    NO_ID,
    NO_TYPE,
    OBJECT,
    SPEC_SCALAR,
    STRUCT_TYPE,
    STRIDED_TYPE,
    DESCRIPTOR_ARRAY,
    VARIABLE,
    MEMORY_OBJECT,
    LINKABLE,
    WRAPPING_OPERATION,
    FLOAT_CONVERSION,
    ROUNDED_OPERATION,
    FLOAT8_CONVERSION,
} TargetKind;

typedef struct Placement {
    uint8_t target; // TargetKind
    bool is_for_members;
} Placement;

static ALWAYS_INLINE Placement placement_of(const Module *m, uint32_t kind) {
    switch (kind) {
    case SpvDecorationRelaxedPrecision: return (Placement){NO_TYPE, true};
    case SpvDecorationSpecId: return (Placement){SPEC_SCALAR};
    case SpvDecorationBlock:
    case SpvDecorationBufferBlock:
    case SpvDecorationGLSLShared:
    case SpvDecorationGLSLPacked:
    case SpvDecorationCPacked: return (Placement){STRUCT_TYPE};
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationMatrixStride:
    case SpvDecorationOffsetIdEXT: return (Placement){NO_ID, true};
    case SpvDecorationArrayStride: return (Placement){STRIDED_TYPE};
    case SpvDecorationArrayStrideIdEXT: return (Placement){DESCRIPTOR_ARRAY};
    case SpvDecorationNoPerspective:
    case SpvDecorationFlat:
    case SpvDecorationPatch:
    case SpvDecorationCentroid:
    case SpvDecorationSample:
    case SpvDecorationRestrict:
    case SpvDecorationVolatile:
    case SpvDecorationCoherent:
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
    case SpvDecorationStream:
    case SpvDecorationComponent:
    case SpvDecorationXfbBuffer:
    case SpvDecorationXfbStride:
    case SpvDecorationPerPrimitiveEXT: return (Placement){MEMORY_OBJECT, true};
    case SpvDecorationAliased:
    case SpvDecorationRestrictPointer:
    case SpvDecorationAliasedPointer: return (Placement){MEMORY_OBJECT};
    case SpvDecorationInvariant:
    case SpvDecorationLocation: return (Placement){VARIABLE, true};
    case SpvDecorationConstant:
    case SpvDecorationIndex:
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet:
    case SpvDecorationInputAttachmentIndex: return (Placement){VARIABLE};
    case SpvDecorationUniform:
    case SpvDecorationUniformId: return (Placement){OBJECT};
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap: return (Placement){WRAPPING_OPERATION};
    case SpvDecorationFPRoundingMode:
        if (m->has_capability[CAP_RoundedDivideSqrtINTEL]) return (Placement){ROUNDED_OPERATION};
        return (Placement){m->has_capability[CAP_Shader] ? FLOAT_CONVERSION : ANY_ID};
    case SpvDecorationSaturatedConversion:
    case SpvDecorationFuncParamAttr:
    case SpvDecorationFPFastMathMode:
    case SpvDecorationLinkageAttributes:
    case SpvDecorationNoContraction:
    case SpvDecorationAlignment:
    case SpvDecorationMaxByteOffset:
    case SpvDecorationAlignmentId:
    case SpvDecorationMaxByteOffsetId:
    case SpvDecorationNonUniform:
    case SpvDecorationCounterBuffer: return (Placement){ANY_ID};
    default: return (Placement){ANY_ID, true};
    }
}

// What the specification asks beyond that, and spirv-val does not.
static inline TargetKind strict_target_of(uint32_t kind) {
    switch (kind) {
    case SpvDecorationLinkageAttributes: return LINKABLE;
    case SpvDecorationNonUniform: return OBJECT;
    case SpvDecorationSaturatedToLargestFloat8NormalConversionEXT: return FLOAT8_CONVERSION;
    default: return ANY_ID;
    }
}

static ALWAYS_INLINE bool is_of_kind(const Id *target, TargetKind kind) {
    uint32_t opcode = target->opcode;
    const Type *declared = target->flags & ID_TYPE ? target->declared : &no_type;
    bool is_variable = opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR;
    switch (kind) {
    case ANY_ID: return true;
    case NO_ID: return false;
    case NO_TYPE: return declared == &no_type;
    case OBJECT: return target->type != &no_type && target->type->kind != KIND_VOID;
    case SPEC_SCALAR:
        return (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant) ||
               opcode == SpvOpSpecConstantDataKHR;
    case STRUCT_TYPE: return declared->kind == KIND_STRUCT;
    case STRIDED_TYPE:
        return declared->kind & (KIND_ARRAY | KIND_POINTER) || opcode == SpvOpTypeNodePayloadArrayAMDX;
    case DESCRIPTOR_ARRAY: return declared->kind & KIND_ARRAY && declared->holds & HOLDS_DESCRIPTOR;
    case VARIABLE: return is_variable;
    case MEMORY_OBJECT:
        return target->type->kind & KIND_POINTER &&
               (is_variable || opcode == SpvOpFunctionParameter || opcode == SpvOpRawAccessChainNV ||
                opcode == SpvOpBufferPointerEXT);
    case LINKABLE: return target->flags & (ID_FUNCTION | ID_GLOBAL_VARIABLE);
    case WRAPPING_OPERATION:
        return opcode == SpvOpIAdd || opcode == SpvOpISub || opcode == SpvOpIMul || opcode == SpvOpSNegate ||
               opcode == SpvOpShiftLeftLogical || opcode == SpvOpExtInst ||
               opcode == SpvOpExtInstWithForwardRefsKHR;
    case FLOAT_CONVERSION: return opcode == SpvOpFConvert;
    case ROUNDED_OPERATION:
        return (opcode >= SpvOpConvertFToU && opcode <= SpvOpFConvert) || opcode == SpvOpFDiv ||
               opcode == SpvOpExtInst;
    default:
        return target->type->holds & HOLDS_FLOAT8 &&
               (opcode == SpvOpFConvert || opcode == SpvOpConvertSToF || opcode == SpvOpConvertUToF);
    }
}

bool fail_placement(Module *m, const Decoration *decoration, TargetKind wanted);
void report_target_by_specification(Module *m, const Decoration *decoration, TargetKind wanted);
bool check_member_only_decoration(Module *m, const Decoration *decoration);
bool check_access_qualifier(Module *m, const Decoration *decoration);

// False after a report. A member's index has been checked.
static ALWAYS_INLINE bool check_decoration_target(Module *m, const Decoration *decoration, uint32_t kind) {
    Placement placement = placement_of(m, kind);
    const Id *target = &m->ids[decoration->target];
    bool is_on_member = decoration->member != ABSENT;
    if (UNLIKELY(is_on_member ? !placement.is_for_members : !is_of_kind(target, placement.target)))
        return fail_placement(m, decoration, placement.target);
    if (is_on_member) return placement.target != NO_ID || check_member_only_decoration(m, decoration);
    if (placement.target == ANY_ID && !is_of_kind(target, strict_target_of(kind)))
        report_target_by_specification(m, decoration, strict_target_of(kind));
    return (kind != SpvDecorationNonWritable && kind != SpvDecorationNonReadable) ||
           check_access_qualifier(m, decoration);
}
