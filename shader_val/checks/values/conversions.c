// Conversions between numbers, and between pointers and integers.
#include "shader_val/checks/values/microscaling.h"
#include "shader_val/checks/values/shapes.h"
#include "values_hooks.h"
#include "values_rules.h"

#include <inttypes.h>

bool check_conversion(Module *m, const Instruction *instruction) {
    const Type *from = operand_type(m, instruction, OpFConvert_FloatValue), *to = instruction->type;
    if (UNLIKELY((from->encoding & to->encoding) != ABSENT) && !check_microscaling_conversion(m, instruction))
        return false;
    return LIKELY(to->count && from->count == to->count) ||
           check_same_shape(m, instruction, OpFConvert_FloatValue,
                            m->has_capability[CAP_CooperativeMatrixConversionsNV]);
}

bool check_width_conversion(Module *m, const Instruction *instruction) {
    const Type *from = operand_type(m, instruction, OpFConvert_FloatValue), *to = instruction->type;
    if (!check_conversion(m, instruction)) return false;
    if (LIKELY(from->width != to->width) || from->encoding != to->encoding) return true;
    report(m,
           AT(instruction, &rule_conversion_changes_nothing,
              .help = from == to ? "use the operand itself" : "OpBitcast changes the signedness alone"),
           "%s from `%s` to `%s` does not change the width", instruction_name(m, instruction),
           type_name(m, from), type_name(m, to));
    return false;
}

static bool check_address_types(Module *m, const Instruction *instruction, const Type *pointer,
                                const Type *address) {
    // SPV_INTEL_masked_gather_scatter converts vectors component by component.
    if (m->has_capability[CAP_MaskedGatherScatterINTEL] && pointer->opcode == SpvOpTypeVector &&
        address->kind & KIND_VECTOR && pointer->count == address->count) {
        pointer = pointer->element;
        address = address->element;
    }
    bool is_pointer = pointer->kind & KIND_POINTER;
    if (instruction->opcode == SpvOpConvertUToPtr) {
        if (!is_pointer) return fail_result_type(m, instruction, "a pointer", NULL);
        return address->kind & KIND_INT ||
               fail_operand_type(m, instruction, OpConvertUToPtr_IntegerValue, "an integer scalar", NULL);
    }
    if (address->kind != KIND_UINT)
        return fail_result_type(m, instruction, "an unsigned integer scalar", NULL);
    return is_pointer || fail_operand_type(m, instruction, OpConvertPtrToU_Pointer, "a pointer", NULL);
}

bool check_pointer_conversion(Module *m, const Instruction *instruction) {
    const Type *operand = operand_type(m, instruction, OpConvertPtrToU_Pointer);
    bool gives_pointer = instruction->opcode == SpvOpConvertUToPtr;
    const Type *pointer = gives_pointer ? instruction->type : operand;
    const Type *address = gives_pointer ? operand : instruction->type;
    if (!check_address_types(m, instruction, pointer, address)) return false;
    if (m->addressing_model == SpvAddressingModelLogical)
        return report(m, AT(instruction, &rule_pointer_conversion),
                      "%s cannot be used with the Logical addressing model",
                      instruction_name(m, instruction));
    if (m->addressing_model != SpvAddressingModelPhysicalStorageBuffer64) return true;
    if (pointer->storage_class != SpvStorageClassPhysicalStorageBuffer)
        return report(m, AT(instruction, &rule_pointer_conversion),
                      "%s is for PhysicalStorageBuffer pointers, not for `%s`",
                      instruction_name(m, instruction), type_name(m, pointer));
    if (m->is_vulkan && address->width != 64)
        report(m, AT(instruction, &rule_pointer_conversion_width),
               "the address of %s is a `%s`, but must have 64 bits", instruction_name(m, instruction),
               type_name(m, address));
    return true;
}

static bool check_pointer_bitcast(Module *m, const Instruction *instruction) {
    const Type *from = operand_type(m, instruction, OpBitcast_Operand), *to = instruction->type;
    bool gives_pointer = to->kind & KIND_POINTER;
    const Type *other = gives_pointer ? from : to;
    if (other->kind & KIND_POINTER)
        return from->storage_class == to->storage_class ||
               note_strict_operand_type(m, instruction, OpBitcast_Operand,
                                        "a pointer into the storage class of the result", to);
    bool allows_vectors =
        m->version >= SPIRV_VERSION(1, 5) || m->has_extension[EXT_KHR_physical_storage_buffer];
    if (other->kind & KIND_INT || (allows_vectors && other->kind & KIND_INT_VECTOR && other->width == 32))
        return true;
    const char *wanted = allows_vectors ? "a pointer, an integer or a vector of 32-bit integers"
                                        : "a pointer or an integer scalar";
    return gives_pointer ? fail_operand_type(m, instruction, OpBitcast_Operand, wanted, NULL)
                         : fail_result_type(m, instruction, wanted, NULL);
}

static COLD bool check_matrix_bitcast(Module *m, const Instruction *instruction) {
    return check_same_shape(m, instruction, OpBitcast_Operand, false) &&
           (operand_type(m, instruction, OpBitcast_Operand)->width == instruction->type->width ||
            note_strict_operand_type(m, instruction, OpBitcast_Operand,
                                     "a matrix with the component width of the result", instruction->type));
}

bool check_bitcast(Module *m, const Instruction *instruction) {
    const Type *from = operand_type(m, instruction, OpBitcast_Operand), *to = instruction->type;
    uint32_t kinds = from->kind | to->kind;
    if (UNLIKELY(kinds & KIND_POINTER)) return check_pointer_bitcast(m, instruction);
    if (UNLIKELY(kinds & KIND_COOP_MATRIX)) return check_matrix_bitcast(m, instruction);
    uint64_t from_bits = (uint64_t)from->width * from->count, to_bits = (uint64_t)to->width * to->count;
    return LIKELY(from_bits == to_bits) || !from_bits || !to_bits ||
           report(m, AT(instruction, &rule_bitcast_size),
                  "OpBitcast turns the %" PRIu64 " bits of `%s` into the %" PRIu64 " of `%s`", from_bits,
                  type_name(m, from), to_bits, type_name(m, to));
}
