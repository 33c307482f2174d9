// SPV_QCOM_cooperative_matrix_conversion: each invocation's array is a row or a column of a matrix.
#include "cooperative_hooks.h"
#include "cooperative_types_rules.h"
#include "shader_val/checks/cooperative/matrix_type.h"

// A row of A, or a column of B, has this size.
enum { FACTOR_LINE_BITS = 256 };

static bool is_half_or_float(const Type *type) {
    return type->kind == KIND_FLOAT && type->encoding == ABSENT && (type->width == 16 || type->width == 32);
}

static bool is_integer_of(const Type *type, uint32_t width) {
    return type->kind & KIND_INT && type->width == width;
}

bool check_castable_array(Module *m, const Instruction *instruction, uint32_t word) {
    const Type *type = word == 1 ? instruction->type : operand_type(m, instruction, word);
    if (type->kind == KIND_SIZED_ARRAY &&
        (is_half_or_float(type->element) || is_integer_of(type->element, 32)))
        return true;
    const char *wanted = "an array of 32-bit integers, or of 16- or 32-bit floats";
    return word == 1 ? fail_result_type(m, instruction, wanted, NULL)
                     : fail_operand_type(m, instruction, word, wanted, NULL);
}

bool check_sub_array_index(Module *m, const Instruction *instruction, uint32_t word) {
    static const char wanted[] = "a 32-bit integer scalar";
    const Type *type = operand_type(m, instruction, word);
    if (is_integer_of(type, 32)) return true;
    return spirv_val_takes_for_index(type) ? note_strict_operand_type(m, instruction, word, wanted, NULL)
                                           : fail_operand_type(m, instruction, word, wanted, NULL);
}

bool check_array_cast(Module *m, const Instruction *instruction) {
    const Type *result = instruction->type,
               *source = operand_type(m, instruction, OpBitCastArrayQCOM_SourceArray);
    if (!result->count || !source->count) validate_again_when_specialized(m);
    return !result->count || !source->count ||
           (uint64_t)result->count * result->element->width ==
               (uint64_t)source->count * source->element->width ||
           report(m, AT(instruction, &rule_cooperative_array_conversion), "`%s` and `%s` differ in size",
                  type_name(m, source), type_name(m, result));
}

static bool require_size(Module *m, const Instruction *instruction, uint32_t id, uint64_t size,
                         const char *what) {
    return require_constant(
        m, instruction, id,
        (ConstantRule){
            .rule = &rule_cooperative_array_conversion, .what = what, .least = size, .most = size});
}

bool check_matrix_array_conversion(Module *m, const Instruction *instruction) {
    bool makes_matrix = instruction->opcode == SpvOpCompositeConstructCoopMatQCOM;
    const Type *source = operand_type(m, instruction, OpCompositeConstructCoopMatQCOM_SourceArray);
    const Type *matrix = makes_matrix ? instruction->type : source,
               *array = makes_matrix ? source : instruction->type;
    if (!require_size(m, instruction, matrix->words[OpTypeCooperativeMatrixKHR_Scope], SpvScopeSubgroup,
                      "the matrix's scope (3 is Subgroup)"))
        return false;
    if (array->element != matrix->element &&
        !(array->element->kind == KIND_UINT && array->element->width == 32))
        return report(m, AT(instruction, &rule_cooperative_array_conversion),
                      "the array holds `%s`, but must hold the matrix's `%s` or 32-bit unsigned integers",
                      type_name(m, array->element), type_name(m, matrix->element));
    uint32_t use = known_value(m, matrix->words[OpTypeCooperativeMatrixKHR_Use]);
    if (use == ABSENT) return true;
    bool is_factor = use != SpvCooperativeMatrixUseMatrixAccumulatorKHR,
         is_by_columns = use == SpvCooperativeMatrixUseMatrixBKHR;
    uint32_t integer_width = is_factor ? 8 : 32;
    if (!is_half_or_float(matrix->element) && !is_integer_of(matrix->element, integer_width))
        return report(
            m, AT(instruction, &rule_cooperative_array_conversion),
            "the matrix holds `%s`, but one of its Use must hold %u-bit integers, or 16- or 32-bit floats",
            type_name(m, matrix->element), integer_width);
    uint32_t line_id =
        matrix->words[is_by_columns ? OpTypeCooperativeMatrixKHR_Rows : OpTypeCooperativeMatrixKHR_Columns];
    if (is_factor && !require_size(m, instruction, line_id, FACTOR_LINE_BITS / matrix->width,
                                   is_by_columns ? "the matrix's row count" : "the matrix's column count"))
        return false;
    uint64_t line = is_factor ? FACTOR_LINE_BITS / matrix->width : known_value(m, line_id);
    return line == ABSENT || require_size(m, instruction, array->words[OpTypeArray_Length],
                                          line * matrix->width / array->element->width, "the array's length");
}
