// Which instructions may make or take a logical pointer.
#include "memory_hooks.h"
#include "memory_rules.h"
#include "shader_val/checks/memory/pointers.h"

static COLD bool fail_variable_pointer(Module *m, const Instruction *instruction, uint32_t storage_class) {
    const char *needed =
        storage_class == SpvStorageClassStorageBuffer ? " without OpCapability VariablePointersStorageBuffer"
        : storage_class == SpvStorageClassWorkgroup   ? " without OpCapability VariablePointers"
                                                      : "";
    return report(m, AT(instruction, &rule_logical_pointer_use), "%s cannot work on a %s pointer%s",
                  opcode_name(instruction->opcode), storage_class_name(storage_class), needed);
}

bool check_variable_pointer(Module *m, const Instruction *instruction, const Type *pointer) {
    if (relaxes_pointers(m)) return true;
    if (!allows_variable_pointer(m, pointer->storage_class))
        return fail_variable_pointer(m, instruction, pointer->storage_class);
    return memory_state(m)->has_variable_pointers = true;
}

static bool check_pointer_argument(Module *m, const Instruction *instruction, uint32_t word) {
    const Id *argument = operand_id(m, instruction, word);
    uint32_t storage_class = argument->type->storage_class;
    if (allows_variable_pointer(m, storage_class)) return true;
    switch (storage_class) {
    case SpvStorageClassUniformConstant: return true;
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassAtomicCounter:
    case SpvStorageClassTileImageEXT:
    case SpvStorageClassTileAttachmentQCOM: break;
    default:
        return report(m, AT(instruction, &rule_pointer_argument),
                      "argument %u is a %s pointer, which cannot be passed%s",
                      word - OpFunctionCall_Argument0, storage_class_name(storage_class),
                      storage_class == SpvStorageClassStorageBuffer
                          ? " without OpCapability VariablePointersStorageBuffer"
                          : "");
    }
    return argument->opcode == SpvOpVariable || argument->opcode == SpvOpFunctionParameter ||
           argument->opcode == SpvOpUntypedVariableKHR ||
           report(m, AT(instruction, &rule_pointer_argument),
                  "argument %u comes from %s, but a %s pointer must be a whole variable or parameter",
                  word - OpFunctionCall_Argument0, opcode_name(argument->opcode),
                  storage_class_name(storage_class));
}

static bool check_call_pointers(Module *m, const Instruction *instruction) {
    for (uint32_t word = OpFunctionCall_Argument0; word < instruction->count; word++)
        if (operand_id(m, instruction, word)->flags & ID_LOGICAL_POINTER)
            check_pointer_argument(m, instruction, word);
    // The callee has answered for the type that it returns.
    return true;
}

static COLD bool fail_pointer_use(Module *m, const Instruction *instruction, const char *verb) {
    return report(m, AT(instruction, &rule_logical_pointer_use), "%s cannot %s a logical pointer",
                  opcode_name(instruction->opcode), verb);
}

bool check_takes_no_pointer(Module *m, const Instruction *instruction) {
    return relaxes_pointers(m) || !word_with_flag(m, instruction, ID_LOGICAL_POINTER) ||
           fail_pointer_use(m, instruction, "take");
}

// Relaxed rules leave only this: choosing between pointers takes a capability, whatever their storage class.
static bool check_relaxed_pointer_use(Module *m, const Instruction *instruction) {
    bool chooses = instruction->opcode == SpvOpSelect || instruction->opcode == SpvOpPhi;
    return !chooses || !(instruction->type->value_flags & ID_LOGICAL_POINTER) ||
           m->addressing_model != SpvAddressingModelLogical ||
           m->has_capability[CAP_VariablePointersStorageBuffer] ||
           fail_variable_pointer(m, instruction, instruction->type->storage_class);
}

bool check_logical_pointer_use(Module *m, const Instruction *instruction) {
    if (relaxes_pointers(m)) return check_relaxed_pointer_use(m, instruction);
    const Type *result = instruction->type;
    bool makes_pointer = result->value_flags & ID_LOGICAL_POINTER;
    switch (instruction->opcode) {
    case SpvOpConstantFunctionPointerINTEL: return true;
    case SpvOpFunctionCall: return check_call_pointers(m, instruction);

    case SpvOpSelect:
    case SpvOpPhi:
    case SpvOpFunction:
    case SpvOpConstantNull: return !makes_pointer || check_variable_pointer(m, instruction, result);
    case SpvOpCompositeConstruct:
    case SpvOpCompositeConstructReplicateEXT:
    case SpvOpCompositeInsert:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpBitcast:
    case SpvOpConvertPtrToU: break;
    // Any other instruction's signature says whether it takes a pointer.
    default:
        if (!makes_pointer) return true;
    }
    return fail_pointer_use(m, instruction, makes_pointer ? "make" : "take");
}

bool check_pointer_comparison(Module *m, const Instruction *instruction) {
    const Type *a = operand_type(m, instruction, OpPtrEqual_Operand1),
               *b = operand_type(m, instruction, OpPtrEqual_Operand2);
    bool are_typed = a->kind == KIND_TYPED_POINTER && b->kind == KIND_TYPED_POINTER;
    if (are_typed ? a != b : a->storage_class != b->storage_class)
        return report(m, AT(instruction, &rule_pointer_comparison), "`%s` cannot be compared with `%s`",
                      type_name(m, a), type_name(m, b));
    if (a->storage_class == SpvStorageClassPhysicalStorageBuffer)
        return report(m, AT(instruction, &rule_pointer_comparison),
                      "PhysicalStorageBuffer pointers cannot be compared; convert them to integers first");
    if (!(a->value_flags & ID_LOGICAL_POINTER)) return true;
    // Even under relaxed rules.
    if (m->addressing_model == SpvAddressingModelLogical && !allows_variable_pointer(m, a->storage_class))
        return fail_variable_pointer(m, instruction, a->storage_class);
    return check_variable_pointer(m, instruction, a);
}
