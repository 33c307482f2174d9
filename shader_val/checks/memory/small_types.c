// Scalars of 8 and 16 bits that a module may only store, and the floats that cannot be computed with.
#include "memory_hooks.h"
#include "memory_rules.h"
#include "shader_val/checks/memory/pointers.h"

// The capability that lets the storage class hold that width, or CAP_COUNT if there is none.
static Capability storage_capability(uint32_t storage_class, uint32_t width, const Type *type) {
    bool is_8 = width == 8;
    if (storage_class == SpvStorageClassUniform && type &&
        without_array(type)->flags & QUALIFIER_BUFFER_BLOCK)
        storage_class = SpvStorageClassStorageBuffer;
    switch (storage_class) {
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassPhysicalStorageBuffer:
        return is_8 ? CAP_StorageBuffer8BitAccess : CAP_StorageBuffer16BitAccess;
    case SpvStorageClassUniform:
        return is_8 ? CAP_UniformAndStorageBuffer8BitAccess : CAP_UniformAndStorageBuffer16BitAccess;
    case SpvStorageClassPushConstant: return is_8 ? CAP_StoragePushConstant8 : CAP_StoragePushConstant16;
    case SpvStorageClassInput:
    case SpvStorageClassOutput: return is_8 ? CAP_COUNT : CAP_StorageInputOutput16;
    case SpvStorageClassWorkgroup:
        return is_8 ? CAP_WorkgroupMemoryExplicitLayout8BitAccessKHR
                    : CAP_WorkgroupMemoryExplicitLayout16BitAccessKHR;
    default: return CAP_COUNT;
    }
}

bool can_store_width(const Module *m, uint32_t storage_class, uint32_t width, const Type *type) {
    Capability capability = storage_capability(storage_class, width, type);
    return capability != CAP_COUNT && m->has_capability[capability];
}

void check_small_type_variable(Module *m, const Instruction *instruction, const Type *type) {
    static const struct {
        uint32_t holds, width;
        Capability full_use;
    } scalars[] = {{HOLDS_INT8, 8, CAP_Int8}, {HOLDS_INT16, 16, CAP_Int16}, {HOLDS_FLOAT16, 16, CAP_Float16}};
    uint32_t storage_class = instruction->type->storage_class;
    for (size_t i = 0; i < COUNT_OF(scalars) && type->value_flags & ID_STORAGE_ONLY; i++) {
        if (!(type->holds & scalars[i].holds) || m->has_capability[scalars[i].full_use] ||
            can_store_width(m, storage_class, scalars[i].width, type))
            continue;
        Capability storage = storage_capability(storage_class, scalars[i].width, type);
        report(m, AT(instruction, &rule_small_type_storage),
               "%s variable %s holds %u-bit scalars, which needs OpCapability %s",
               storage_class_name(storage_class), id_name(m, instruction->result), scalars[i].width,
               capability_name(storage != CAP_COUNT ? storage : scalars[i].full_use));
        return;
    }
}

bool check_sub_byte_storage(Module *m, const Instruction *instruction, const Type *type,
                            uint32_t storage_class) {
    return !(type->holds & HOLDS_SUB_BYTE_FLOAT) || storage_class == SpvStorageClassFunction ||
           storage_class == SpvStorageClassPrivate ||
           report(m, AT(instruction, &rule_type_in_storage_class, .vuid = NO_VUID),
                  "`%s` is in %s memory, but a float of less than a byte needs Function or Private memory",
                  type_name(m, type), storage_class_name(storage_class));
}

static bool is_conversion(uint32_t opcode) {
    return opcode >= SpvOpConvertFToU && opcode <= SpvOpBitcast;
}

static bool is_composite_instruction(uint32_t opcode) {
    return (opcode >= SpvOpVectorExtractDynamic && opcode <= SpvOpTranspose) || opcode == SpvOpCopyLogical ||
           opcode == SpvOpCompositeConstructReplicateEXT;
}

// The first operand with that flag, or 0.
static uint32_t flagged_operand(Module *m, const Instruction *instruction, uint32_t flag) {
    uint32_t word = word_with_flag(m, instruction, flag);
    return word ? instruction->words[word] : 0;
}

bool check_storage_only_use(Module *m, const Instruction *instruction) {
    uint32_t opcode = instruction->opcode, operand = flagged_operand(m, instruction, ID_STORAGE_ONLY);
    // Any other maker of such a value is reported where the value is used.
    if (!operand && !is_conversion(opcode) && !is_composite_instruction(opcode) && opcode != SpvOpUndef &&
        !(opcode_info(opcode)->flags & OPCODE_DECLARES_CONSTANT))
        return true;
    const Type *type = operand ? m->ids[operand].type : instruction->type;
    const char *needed = type->holds & HOLDS_INT8 && !m->has_capability[CAP_Int8]     ? "Int8"
                         : type->holds & HOLDS_INT16 && !m->has_capability[CAP_Int16] ? "Int16"
                                                                                      : "Float16";
    if (instruction->type->value_flags & ID_STORAGE_ONLY) poison_result(m, instruction);
    return report(m, AT(instruction, &rule_storage_only_type), "%s on `%s` needs OpCapability %s",
                  instruction_name(m, instruction), type_name(m, type), needed);
}

static bool computes(const Module *m, const Instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    if (opcode == SpvOpDot) return instruction->type->encoding != SpvFPEncodingBFloat16KHR;
    if (opcode == SpvOpExtInst) return !is_non_semantic_set(extended_set(m, instruction->words));
    return (opcode >= SpvOpFNegate && opcode <= SpvOpOuterProduct) ||
           (opcode >= SpvOpIsNan && opcode <= SpvOpUnordered) ||
           (opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordGreaterThanEqual) ||
           (opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse) ||
           (opcode >= SpvOpGroupNonUniformAllEqual && opcode <= SpvOpGroupNonUniformQuadSwap) ||
           (opcode >= SpvOpGroupIAdd && opcode <= SpvOpGroupSMax) || opcode == SpvOpImageWrite ||
           opcode == SpvOpFmaKHR || opcode == SpvOpGroupNonUniformRotateKHR ||
           opcode_info(opcode)->flags & OPCODE_IS_ATOMIC;
}

bool check_special_float_use(Module *m, const Instruction *instruction) {
    if (!computes(m, instruction)) return true;
    uint32_t operand = flagged_operand(m, instruction, ID_SPECIAL_FLOAT);
    const Type *type = operand ? m->ids[operand].type : instruction->type;
    return report(m, AT(instruction, &rule_special_float_use),
                  "%s cannot compute with %s; convert it to a wider float first",
                  instruction_name(m, instruction), type_name(m, type->scalar));
}
