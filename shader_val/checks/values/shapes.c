#include "shader_val/checks/values/shapes.h"

#include "shader_val/module/constants.h"
#include "values_rules.h"

static bool check_same_constant(Module *m, const Instruction *instruction, const Type *operand, uint32_t word,
                                const char *what) {
    return require_equal_constants(m, instruction, instruction->type->words[word], operand->words[word],
                                   &rule_cooperative_shape, what);
}

static bool may_be_accumulator(const Module *m, const Type *matrix) {
    uint64_t use;
    return !judged_value(m, matrix->words[OpTypeCooperativeMatrixKHR_Use], &use) ||
           use == SpvCooperativeMatrixUseMatrixAccumulatorKHR;
}

static bool check_matrix_shape(Module *m, const Instruction *instruction, uint32_t word,
                               bool may_change_use) {
    const Type *operand = operand_type(m, instruction, word);
    if (operand->opcode != instruction->type->opcode)
        return fail_operand_type(m, instruction, word, "a cooperative matrix like the result",
                                 instruction->type);
    if (!check_same_constant(m, instruction, operand, OpTypeCooperativeMatrixKHR_Scope,
                             "the scopes of the result and the operand") ||
        !check_same_constant(m, instruction, operand, OpTypeCooperativeMatrixKHR_Rows,
                             "the row counts of the result and the operand") ||
        !check_same_constant(m, instruction, operand, OpTypeCooperativeMatrixKHR_Columns,
                             "the column counts of the result and the operand"))
        return false;
    if (operand->opcode == SpvOpTypeCooperativeMatrixNV || (may_change_use && may_be_accumulator(m, operand)))
        return true;
    return check_same_constant(m, instruction, operand, OpTypeCooperativeMatrixKHR_Use,
                               "the uses of the result and the operand");
}

bool check_same_shape(Module *m, const Instruction *instruction, uint32_t word, bool may_change_use) {
    const Type *result = instruction->type, *operand = operand_type(m, instruction, word);
    if (result->kind & KIND_COOP_MATRIX) return check_matrix_shape(m, instruction, word, may_change_use);
    if (result->opcode == SpvOpTypeVectorIdEXT && operand->opcode == SpvOpTypeVectorIdEXT)
        return check_same_constant(m, instruction, operand, OpTypeVectorIdEXT_ComponentCount,
                                   "the component counts of the result and the operand");
    return (operand->kind & KIND_SCALARS && have_equal_count(m, instruction, operand, result)) ||
           fail_operand_type(m, instruction, word, "a value with as many components as the result", result);
}
