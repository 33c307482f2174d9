// Which kind of id each decoration applies to. The rules about BuiltIn are with the interface checks.
#include "decorations_rules.h"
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

static const char *const target_phrases[] = {
    [ANY_ID] = "an id",
    [NO_ID] = "a member of a struct",
    [NO_TYPE] = "a value, a variable or a member",
    [OBJECT] = "a value",
    [SPEC_SCALAR] = "a scalar specialization constant",
    [STRUCT_TYPE] = "a struct type",
    [STRIDED_TYPE] = "an array or pointer type",
    [DESCRIPTOR_ARRAY] = "an array type that holds descriptors",
    [VARIABLE] = "a variable",
    [MEMORY_OBJECT] = "a variable or a pointer parameter",
    [LINKABLE] = "a function or a global variable",
    [WRAPPING_OPERATION] = "an integer addition, subtraction, multiplication, negation or left shift",
    [FLOAT_CONVERSION] = "an OpFConvert",
    [ROUNDED_OPERATION] = "a conversion, a division or a square root",
    [FLOAT8_CONVERSION] = "a conversion to an 8-bit float",
};

typedef struct Placement {
    uint8_t target; // TargetKind
    bool is_for_members;
} Placement;

static Placement placement_of(const Module *m, uint32_t kind) {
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
static TargetKind strict_target_of(uint32_t kind) {
    switch (kind) {
    case SpvDecorationLinkageAttributes: return LINKABLE;
    case SpvDecorationNonUniform: return OBJECT;
    case SpvDecorationSaturatedToLargestFloat8NormalConversionEXT: return FLOAT8_CONVERSION;
    default: return ANY_ID;
    }
}

static inline bool is_of_kind(const Id *target, TargetKind kind) {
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

void note_stray_decoration(Module *m, const Decoration *decoration) {
    switch (decoration->kind) {
    case SpvDecorationBlock:
    case SpvDecorationBufferBlock:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
    case SpvDecorationOffset:
    case SpvDecorationBuiltIn:
    case SpvDecorationLocation:
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet: m->is_incomplete = true; break;
    default: break;
    }
}

const char *decorated_name(Module *m, const Decoration *decoration) {
    const char *name = id_name(m, decoration->target);
    if (decoration->member == ABSENT) return name;
    return arena_printf(m->arena, "%s of %s",
                        member_name(m, declared_type(m, decoration->target), decoration->member), name);
}

static COLD bool fail_target(Module *m, const Decoration *decoration, const Rule *rule, const char *wanted) {
    const Id *target = &m->ids[decoration->target];
    const char *found = "";
    if (decoration->member == ABSENT && target->type->kind & KIND_POINTER)
        found = arena_printf(m->arena, ", an %s of type `%s`", opcode_name(target->opcode),
                             type_name(m, target->type));
    else if (decoration->member == ABSENT)
        found = arena_printf(m->arena, ", an %s", opcode_name(target->opcode));
    report(m, AT_OFFSET(decoration->offset, rule), "%s is on %s%s, but belongs on %s",
           decoration_name(decoration->kind), decorated_name(m, decoration), found, wanted);
    return false;
}

static bool is_storage_resource(const Module *m, uint32_t id, bool is_read_only) {
    const Id *target = &m->ids[id];
    uint32_t storage_class = target->type->storage_class;
    const Variable *variable = global_variable(m, id);
    const Type *type = (variable ? variable->type : target->type->element)->innermost;
    if (target->opcode == SpvOpRawAccessChainNV || storage_class == SpvStorageClassTileAttachmentQCOM)
        return true;
    if (storage_class == SpvStorageClassStorageBuffer)
        return target->opcode != SpvOpVariable || is_block(type);
    if (target->opcode == SpvOpBufferPointerEXT) return !is_read_only;
    if (storage_class == SpvStorageClassUniform) return is_block(type);
    if (type->kind == KIND_IMAGE && type->words[OpTypeImage_Sampled] == 2) return true;
    if (storage_class == SpvStorageClassUniformConstant) return type->kind == KIND_TENSOR;
    return is_read_only && target->opcode != SpvOpFunctionParameter && m->version >= SPIRV_VERSION(1, 4) &&
           (storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate);
}

static bool check_access_qualifier(Module *m, const Decoration *decoration) {
    bool is_read_only = decoration->kind == SpvDecorationNonWritable;
    return is_storage_resource(m, decoration->target, is_read_only) ||
           fail_target(
               m, decoration, &rule_decoration_target,
               is_read_only
                   ? "a storage image, a tensor, a buffer or, from SPIR-V 1.4, a Private or Function variable"
                   : "a storage image, a tensor or a buffer");
}

static COLD bool fail_placement(Module *m, const Decoration *decoration, TargetKind wanted) {
    bool is_for_values = wanted == NO_TYPE || wanted == OBJECT || wanted >= WRAPPING_OPERATION;
    bool is_enforced = !spirv_val_overlooks_grouped(m, decoration) ||
                       spirv_val_checks_grouped_target(decoration, is_for_values);
    if (is_enforced) note_stray_decoration(m, decoration);
    return fail_target(m, decoration,
                       is_enforced ? &rule_decoration_target : &rule_decoration_target_by_specification,
                       target_phrases[wanted]);
}

static bool check_member_target(Module *m, const Decoration *decoration, Placement placement) {
    if (!placement.is_for_members) return fail_placement(m, decoration, placement.target);
    const Type *type = m->ids[decoration->target].declared;
    if (placement.target == NO_ID && decoration->kind != SpvDecorationOffsetIdEXT &&
        type->members[decoration->member].type->innermost->kind != KIND_MATRIX)
        fail_target(m, decoration, &rule_decoration_target_by_specification,
                    "a matrix or an array of matrices");
    return decoration->kind != SpvDecorationOffsetIdEXT || type->holds & HOLDS_DESCRIPTOR ||
           fail_target(m, decoration, &rule_decoration_target,
                       "a member of a struct that holds a descriptor");
}

bool check_decoration_target(Module *m, const Decoration *decoration) {
    uint32_t kind = decoration->kind;
    Placement placement = placement_of(m, kind);
    if (decoration->member != ABSENT) return check_member_target(m, decoration, placement);
    const Id *target = &m->ids[decoration->target];
    if (UNLIKELY(!is_of_kind(target, placement.target)))
        return fail_placement(m, decoration, placement.target);
    if (placement.target == ANY_ID && !is_of_kind(target, strict_target_of(kind)))
        fail_target(m, decoration, &rule_decoration_target_by_specification,
                    target_phrases[strict_target_of(kind)]);
    return (kind != SpvDecorationNonWritable && kind != SpvDecorationNonReadable) ||
           check_access_qualifier(m, decoration);
}
