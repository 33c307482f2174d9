// The sizes of matrix operands. The signatures have checked kinds and component types.
#include "extended_hooks.h"
#include "values_hooks.h"

static COLD bool check_unusual_size(Module *m, const Instruction *instruction, uint32_t word,
                                    uint32_t columns, uint32_t rows) {
    // A column's length may be specialized.
    if (!columns || !rows || !operand_type(m, instruction, word)->element->count) return true;
    return fail_operand_type(m, instruction, word,
                             arena_printf(m->arena, "a matrix of %u columns and %u rows", columns, rows),
                             NULL);
}

static inline bool require_size(Module *m, const Instruction *instruction, uint32_t word, uint32_t columns,
                                uint32_t rows) {
    const Type *matrix = operand_type(m, instruction, word);
    return LIKELY(matrix->count == columns && matrix->element->count == rows) ||
           check_unusual_size(m, instruction, word, columns, rows);
}

bool check_vector_times_matrix(Module *m, const Instruction *instruction) {
    const Type *matrix = operand_type(m, instruction, OpVectorTimesMatrix_Matrix), *column = matrix->element;
    if (!have_equal_count(m, instruction, instruction->type, matrix))
        return fail_result_type(m, instruction, "a vector with a component for each column of Matrix",
                                matrix);
    return have_equal_count(m, instruction, operand_type(m, instruction, OpVectorTimesMatrix_Vector),
                            column) ||
           fail_operand_type(m, instruction, OpVectorTimesMatrix_Vector,
                             "a vector as long as a column of Matrix", column);
}

bool check_matrix_times_vector(Module *m, const Instruction *instruction) {
    const Type *matrix = operand_type(m, instruction, OpMatrixTimesVector_Matrix);
    if (instruction->type != matrix->element)
        return fail_result_type(m, instruction, "the type of a column of Matrix", matrix->element);
    return have_equal_count(m, instruction, operand_type(m, instruction, OpMatrixTimesVector_Vector),
                            matrix) ||
           fail_operand_type(m, instruction, OpMatrixTimesVector_Vector,
                             "a vector with a component for each column of Matrix", matrix);
}

bool check_matrix_product(Module *m, const Instruction *instruction) {
    const Type *result = instruction->type;
    uint32_t inner = operand_type(m, instruction, OpMatrixTimesMatrix_LeftMatrix)->count;
    return require_size(m, instruction, OpMatrixTimesMatrix_LeftMatrix, inner, result->element->count) &&
           require_size(m, instruction, OpMatrixTimesMatrix_RightMatrix, result->count, inner);
}

bool check_transpose(Module *m, const Instruction *instruction) {
    return require_size(m, instruction, OpTranspose_Matrix, instruction->type->element->count,
                        instruction->type->count);
}

bool check_square_operand(Module *m, const Instruction *instruction, uint32_t word) {
    const Type *matrix = operand_type(m, instruction, word);
    return have_equal_count(m, instruction, matrix, matrix->element) ||
           fail_operand_type(m, instruction, word, "a square matrix", NULL);
}
