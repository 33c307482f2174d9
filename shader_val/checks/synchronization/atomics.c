// Atomic instructions: what they work on, and where that may be.
#include "shader_val/checks/synchronization/scopes.h"
#include "shader_val/checks/values/capabilities.h"
#include "synchronization_hooks.h"
#include "synchronization_rules.h"

static bool is_atomic_storage(const Module *m, uint32_t storage_class) {
    switch (storage_class) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassImage:
    case SpvStorageClassTaskPayloadWorkgroupEXT: return true;
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassGeneric:
    case SpvStorageClassAtomicCounter: return !m->is_vulkan;
    case SpvStorageClassFunction: return !m->has_capability[CAP_Shader];
    default: return false;
    }
}

static void check_storage(Module *m, const Instruction *instruction, const Id *pointer) {
    uint32_t storage_class = pointer->type->storage_class;
    if (!is_atomic_storage(m, storage_class))
        report(m, AT(instruction, &rule_atomic_storage_class), "%s works on %s, but %s memory has no atomics",
               instruction_name(m, instruction), id_name(m, pointer->root),
               enumerant_name(OPERAND_StorageClass, storage_class));
    if (storage_class != SpvStorageClassUniform || !m->is_vulkan || instruction->opcode == SpvOpAtomicLoad)
        return;
    const Variable *variable = global_variable(m, pointer->root);
    if (variable && variable->type->innermost->flags & QUALIFIER_BLOCK)
        report(m, AT(instruction, &rule_atomic_on_uniform_buffer),
               "%s modifies %s, which is a uniform buffer", instruction_name(m, instruction),
               id_name(m, variable->id));
}

// CAP_COUNT if the type needs none.
static Capability capability_for(uint32_t opcode, const Type *type) {
    if (type->kind & KIND_VECTOR) return CAP_AtomicFloat16VectorNV;
    uint32_t width = type->width;
    if (type->kind & KIND_INT) return width == 64 ? CAP_Int64Atomics : CAP_COUNT;
    if (opcode == SpvOpAtomicFAddEXT)
        return width == 64   ? CAP_AtomicFloat64AddEXT
               : width == 32 ? CAP_AtomicFloat32AddEXT
                             : CAP_AtomicFloat16AddEXT;
    if (opcode != SpvOpAtomicFMinEXT && opcode != SpvOpAtomicFMaxEXT) return CAP_COUNT;
    return width == 64   ? CAP_AtomicFloat64MinMaxEXT
           : width == 32 ? CAP_AtomicFloat32MinMaxEXT
                         : CAP_AtomicFloat16MinMaxEXT;
}

// The type of the value in memory. NULL after a report.
static const Type *accessed_type(Module *m, const Instruction *instruction, uint32_t pointer_word) {
    const Type *pointer = operand_type(m, instruction, pointer_word), *type = instruction->type;
    bool is_typed = pointer->kind == KIND_TYPED_POINTER;
    if (instruction->opcode == SpvOpAtomicStore) {
        type = is_typed ? pointer->element : operand_type(m, instruction, OpAtomicStore_Value);
        if (type->kind & KIND_NUMBER) return type;
        if (is_typed)
            fail_operand_type(m, instruction, pointer_word, "a pointer to an integer or float scalar", NULL);
        else
            fail_operand_type(m, instruction, OpAtomicStore_Value, "an integer or float scalar", NULL);
    } else if (type->kind & KIND_VECTOR && !(type->kind == KIND_FLOAT_VECTOR && type->width == 16 &&
                                             (type->count == 2 || type->count == 4))) {
        fail_result_type(m, instruction, "a scalar, or a vector of two or four 16-bit floats", NULL);
    } else if (is_typed && pointer->element != type) {
        fail_operand_type(m, instruction, pointer_word, "a pointer to the type of the result", type);
    } else {
        return type;
    }
    return NULL;
}

static bool check_values(Module *m, const Instruction *instruction, uint32_t pointer_word) {
    const Type *type = accessed_type(m, instruction, pointer_word);
    if (!type) return false;
    bool compares = instruction->opcode == SpvOpAtomicCompareExchange ||
                    instruction->opcode == SpvOpAtomicCompareExchangeWeak;
    for (uint32_t word = pointer_word + 3 + compares; word < instruction->count; word++)
        if (operand_type(m, instruction, word) != type)
            return fail_operand_type(m, instruction, word, "a value with the type that Pointer points to",
                                     type);
    Capability capability = capability_for(instruction->opcode, type);
    return capability == CAP_COUNT || require_capability_for(m, instruction, type, capability);
}

bool check_atomic(Module *m, const Instruction *instruction) {
    uint32_t pointer_word =
        instruction->opcode == SpvOpAtomicStore ? OpAtomicStore_Pointer : OpAtomicLoad_Pointer;
    const Id *pointer = operand_id(m, instruction, pointer_word);
    if (!(pointer->type->kind & KIND_POINTER))
        fail_operand_type(m, instruction, pointer_word, "a pointer", NULL);
    else {
        check_values(m, instruction, pointer_word);
        check_storage(m, instruction, pointer);
    }
    return check_memory_ordering(m, instruction, pointer_word + 1);
}
