// Arithmetic and bit instructions, where a signature cannot say it all.
#include "shader_val/checks/values/shapes.h"
#include "values_hooks.h"
#include "values_rules.h"

// For instructions of one or two operands.
static inline bool has_only_result_type(const Module *m, const Instruction *instruction, uint32_t kinds) {
    const Type *type = instruction->type;
    return type->kind & kinds && operand_type(m, instruction, OpFAdd_Operand1) == type &&
           operand_type(m, instruction, instruction->count - 1) == type;
}

static bool has_shape_by_ids(const Type *type) {
    return type->kind & KIND_COOP_MATRIX || type->opcode == SpvOpTypeVectorIdEXT;
}

// The operand has the result's type, or one that specialization can make the same.
static COLD bool check_matches_result(Module *m, const Instruction *instruction, uint32_t word) {
    static const char wanted[] = "a value with the type of the result";
    const Type *result = instruction->type, *operand = operand_type(m, instruction, word);
    if (operand == result) return true;
    if (!has_shape_by_ids(result) || operand->opcode != result->opcode ||
        (operand->kind != result->kind && !spirv_val_overlooks_float_components(instruction)))
        return fail_operand_type(m, instruction, word, wanted, result);
    return check_same_shape(m, instruction, word, false) &&
           (operand->scalar == result->scalar ||
            note_strict_operand_type(m, instruction, word, wanted, result));
}

// Integer instructions ignore the signedness of their operands.
static bool check_integer_operand(Module *m, const Instruction *instruction, uint32_t word) {
    static const char wanted[] = "integers with the component width of the result";
    const Type *result = instruction->type, *operand = operand_type(m, instruction, word);
    bool is_integer = operand->kind & (KIND_INTS | KIND_INT_COOP_MATRIX);
    if (!is_integer && !spirv_val_overlooks_integer_components(result, operand))
        return fail_operand_type(m, instruction, word, wanted, result);
    if ((operand->count != result->count || !operand->count) &&
        !check_same_shape(m, instruction, word, false))
        return false;
    if (is_integer && operand->width == result->width) return true;
    return spirv_val_overlooks_integer_width(result) || operand->width == result->width
               ? note_strict_operand_type(m, instruction, word, wanted, result)
               : fail_operand_type(m, instruction, word, wanted, result);
}

static bool has_arithmetic_result(const Instruction *instruction, uint32_t kinds) {
    bool is_product = instruction->opcode == SpvOpFMul || instruction->opcode == SpvOpIMul;
    return instruction->type->kind & kinds &&
           !(is_product && instruction->type->opcode == SpvOpTypeCooperativeMatrixNV);
}

static COLD bool check_one_type_throughout(Module *m, const Instruction *instruction, uint32_t kinds,
                                           const char *wanted) {
    if (!has_arithmetic_result(instruction, kinds)) return fail_result_type(m, instruction, wanted, NULL);
    return check_matches_result(m, instruction, OpFAdd_Operand1) &&
           (instruction->count == OpFAdd_Operand2 || check_matches_result(m, instruction, OpFAdd_Operand2));
}

bool check_float_arithmetic(Module *m, const Instruction *instruction) {
    return LIKELY(has_only_result_type(m, instruction, KIND_FLOATS)) ||
           check_one_type_throughout(m, instruction, KIND_FLOATS | KIND_FLOAT_COOP_MATRIX,
                                     "a float scalar or vector");
}

bool check_unsigned_division(Module *m, const Instruction *instruction) {
    return LIKELY(has_only_result_type(m, instruction, KIND_UINTS)) ||
           check_one_type_throughout(m, instruction, KIND_UINTS | KIND_UINT_COOP_MATRIX,
                                     "an unsigned integer scalar or vector");
}

bool check_integer_arithmetic(Module *m, const Instruction *instruction) {
    if (LIKELY(has_only_result_type(m, instruction, KIND_INTS))) return true;
    if (!has_arithmetic_result(instruction, KIND_INTS | KIND_INT_COOP_MATRIX))
        return fail_result_type(m, instruction, "an integer scalar or vector", NULL);
    return check_integer_operand(m, instruction, OpIAdd_Operand1) &&
           (instruction->count == OpIAdd_Operand2 || check_integer_operand(m, instruction, OpIAdd_Operand2));
}

bool check_scaled_operand(Module *m, const Instruction *instruction) {
    return LIKELY(operand_type(m, instruction, OpVectorTimesScalar_Vector) == instruction->type) ||
           check_matches_result(m, instruction, OpVectorTimesScalar_Vector);
}

bool check_extended_arithmetic(Module *m, const Instruction *instruction) {
    const Type *pair = instruction->type;
    bool is_signed = instruction->opcode == SpvOpSMulExtended;
    if (pair->kind != KIND_STRUCT || pair->count != 2 || pair->members[0].type != pair->members[1].type ||
        !(pair->members[0].type->kind & (is_signed ? KIND_INTS : KIND_UINTS)))
        return fail_result_type(m, instruction,
                                is_signed ? "a struct of two members of one integer scalar or vector type"
                                          : "a struct of two members of one unsigned scalar or vector type",
                                NULL);
    const Type *half = pair->members[0].type;
    for (uint32_t word = OpIAddCarry_Operand1; word <= OpIAddCarry_Operand2; word++)
        if (operand_type(m, instruction, word) != half)
            return fail_operand_type(m, instruction, word, "a value with the type of the result's members",
                                     half);
    return true;
}

bool check_bit_operation_width(Module *m, const Instruction *instruction) {
    const Type *base = operand_type(m, instruction, OpBitFieldInsert_Base);
    if (LIKELY(base->width == 32) || !m->is_vulkan || m->options->allow_any_bitwise_width) return true;
    report(m,
           AT(instruction, &rule_bit_operation_width,
              .help = "convert to 32 bits first, or enable the maintenance9 feature "
                      "(--allow-vulkan-32-bit-bitwise)"),
           "Base of %s has type `%s`, but Vulkan asks for 32-bit integers", instruction_name(m, instruction),
           type_name(m, base));
    return false;
}
