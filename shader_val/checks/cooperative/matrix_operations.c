// Cooperative matrix types, and the products, conversions and reductions of such matrices.
#include "cooperative_hooks.h"
#include "cooperative_types_rules.h"
#include "shader_val/checks/cooperative/matrix_type.h"
#include "shader_val/checks/values/capabilities.h"
#include "shader_val/module/decorations.h"

enum {
    USE_A = SpvCooperativeMatrixUseMatrixAKHR,
    USE_B = SpvCooperativeMatrixUseMatrixBKHR,
    USE_ACCUMULATOR = SpvCooperativeMatrixUseMatrixAccumulatorKHR,
};

bool check_cooperative_matrix_type(Module *m, const Instruction *instruction) {
    const Type *type = declared_type(m, instruction->result);
    if (type->holds & HOLDS_BFLOAT16 &&
        !require_capability_for(m, instruction, type->element, CAP_BFloat16CooperativeMatrixKHR))
        return false;
    if (type->holds & HOLDS_FLOAT8 &&
        !require_capability_for(m, instruction, type->element, CAP_Float8CooperativeMatrixEXT))
        return false;
    return !m->is_vulkan ||
           require_constant(m, instruction, instruction->words[OpTypeCooperativeMatrixKHR_Scope],
                            (ConstantRule){.rule = &rule_cooperative_matrix_scope,
                                           .what = "the matrix's scope (2 is Workgroup, 3 Subgroup)",
                                           .least = SpvScopeWorkgroup,
                                           .most = SpvScopeSubgroup,
                                           .vuid_number = 12243});
}

bool check_use_is_known(Module *m, const Instruction *instruction) {
    return require_constant(m, instruction, instruction->words[OpTypeCooperativeMatrixKHR_Use],
                            (ConstantRule){.rule = &rule_cooperative_by_specification,
                                           .what = "the matrix's Use",
                                           .least = USE_A,
                                           .most = USE_ACCUMULATOR});
}

static const Type *first_workgroup_matrix(const Module *m) {
    ARRAY_EACH (Type *const, each, m->types) {
        const Type *type = *each;
        if (type->opcode == SpvOpTypeCooperativeMatrixKHR && !(m->ids[type->id].flags & ID_POISON) &&
            known_value(m, type->words[OpTypeCooperativeMatrixKHR_Scope]) == SpvScopeWorkgroup)
            return type;
    }
    return NULL;
}

static bool has_local_size(const Module *m, const Entry *entry) {
    ARRAY_EACH (const uint32_t, offset, entry->modes) {
        uint32_t mode = m->words[*offset + 2];
        if (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId) return true;
    }
    return false;
}

void check_workgroup_matrices(Module *m) {
    const Type *matrix = m->has_capability[CAP_CooperativeMatrixKHR] ? first_workgroup_matrix(m) : NULL;
    if (!matrix) return;
    uint32_t offset = m->ids[matrix->id].offset;
    // Vulkan asks for a size in any case.
    if (!m->is_vulkan && !m->is_incomplete && !m->workgroup_size)
        ARRAY_EACH (const Entry, entry, m->entries) {
            if (has_local_size(m, entry)) continue;
            report(m, AT_OFFSET(offset, &rule_cooperative_matrix_before_size),
                   "a matrix has Workgroup scope, but entry point %s has no workgroup size",
                   entry_name(m, entry));
            return;
        }
    ARRAY_EACH (const uint32_t, mode, m->execution_modes) {
        const uint32_t *words = m->words + *mode;
        EACH (const uint32_t, size, words + ModeLocalSizeId_XSize,
              words[OpExecutionMode_Mode] == SpvExecutionModeLocalSizeId ? 3 : 0) {
            if (m->ids[*size].offset < offset) continue;
            report(m, AT_OFFSET(offset, &rule_cooperative_matrix_before_size),
                   "a matrix of Workgroup scope is declared before %s, which gives the workgroup size",
                   id_name(m, *size));
            return;
        }
    }
}

static bool require_same(Module *m, const Instruction *instruction, uint32_t first, uint32_t second,
                         const char *what) {
    return require_equal_constants(m, instruction, first, second, &rule_cooperative_dimensions, what);
}

bool check_matrix_product_shapes(Module *m, const Instruction *instruction) {
    const uint32_t *a = operand_type(m, instruction, OpCooperativeMatrixMulAddKHR_A)->words,
                   *b = operand_type(m, instruction, OpCooperativeMatrixMulAddKHR_B)->words,
                   *c = operand_type(m, instruction, OpCooperativeMatrixMulAddKHR_C)->words,
                   *result = instruction->type->words;
    return require_same(m, instruction, a[OpTypeCooperativeMatrixKHR_Scope],
                        b[OpTypeCooperativeMatrixKHR_Scope], "the scopes of A and B") &&
           require_same(m, instruction, a[OpTypeCooperativeMatrixKHR_Scope],
                        c[OpTypeCooperativeMatrixKHR_Scope], "the scopes of A and C") &&
           require_same(m, instruction, c[OpTypeCooperativeMatrixKHR_Scope],
                        result[OpTypeCooperativeMatrixKHR_Scope], "the scopes of C and the result") &&
           require_same(m, instruction, a[OpTypeCooperativeMatrixKHR_Columns],
                        b[OpTypeCooperativeMatrixKHR_Rows], "the columns of A and the rows of B") &&
           require_same(m, instruction, a[OpTypeCooperativeMatrixKHR_Rows],
                        c[OpTypeCooperativeMatrixKHR_Rows], "the rows of A and C") &&
           require_same(m, instruction, b[OpTypeCooperativeMatrixKHR_Columns],
                        c[OpTypeCooperativeMatrixKHR_Columns], "the columns of B and C") &&
           require_same(m, instruction, c[OpTypeCooperativeMatrixKHR_Rows],
                        result[OpTypeCooperativeMatrixKHR_Rows], "the rows of C and the result") &&
           require_same(m, instruction, c[OpTypeCooperativeMatrixKHR_Columns],
                        result[OpTypeCooperativeMatrixKHR_Columns], "the columns of C and the result");
}

static bool require_use(Module *m, const Instruction *instruction, const Type *matrix, uint32_t use,
                        const char *what) {
    return require_constant(
        m, instruction, matrix->words[OpTypeCooperativeMatrixKHR_Use],
        (ConstantRule){.rule = &rule_cooperative_matrix_use, .what = what, .least = use, .most = use});
}

// For the uses that spirv-val does not look at.
static void note_use_range(Module *m, const Instruction *instruction, const Type *matrix, uint32_t least,
                           uint32_t most, const char *what) {
    require_constant(
        m, instruction, matrix->words[OpTypeCooperativeMatrixKHR_Use],
        (ConstantRule){
            .rule = &rule_cooperative_by_specification, .what = what, .least = least, .most = most});
}

bool check_matrix_product_uses(Module *m, const Instruction *instruction) {
    // In the order of their bits among the cooperative matrix operands.
    const Type *matrices[] = {operand_type(m, instruction, OpCooperativeMatrixMulAddKHR_A),
                              operand_type(m, instruction, OpCooperativeMatrixMulAddKHR_B),
                              operand_type(m, instruction, OpCooperativeMatrixMulAddKHR_C),
                              instruction->type};
    if (!require_use(m, instruction, matrices[0], USE_A, "the Use of A") ||
        !require_use(m, instruction, matrices[1], USE_B, "the Use of B") ||
        !require_use(m, instruction, matrices[2], USE_ACCUMULATOR, "the Use of C"))
        return false;
    note_use_range(m, instruction, instruction->type, USE_ACCUMULATOR, USE_ACCUMULATOR,
                   "the Use of the result");
    uint32_t mask = instruction->count > OpCooperativeMatrixMulAddKHR_CooperativeMatrixOperands
                        ? instruction->words[OpCooperativeMatrixMulAddKHR_CooperativeMatrixOperands]
                        : 0;
    for (uint32_t index = 0; index < COUNT_OF(matrices); index++)
        if (mask >> index & 1 && matrices[index]->kind == KIND_FLOAT_COOP_MATRIX)
            report(m, AT(instruction, &rule_cooperative_by_specification),
                   "%s is for integers, but the matrix holds `%s`",
                   enumerant_name(OPERAND_CooperativeMatrixOperands, 1u << index),
                   type_name(m, matrices[index]->element));
    return true;
}

bool check_matrix_use_conversion(Module *m, const Instruction *instruction) {
    const Type *result = instruction->type,
               *matrix = operand_type(m, instruction, OpCooperativeMatrixConvertNV_Matrix);
    bool transposes = instruction->opcode == SpvOpCooperativeMatrixTransposeNV;
    if (!require_same(m, instruction, result->words[OpTypeCooperativeMatrixKHR_Scope],
                      matrix->words[OpTypeCooperativeMatrixKHR_Scope],
                      "the scopes of the result and Matrix") ||
        !require_same(
            m, instruction, result->words[OpTypeCooperativeMatrixKHR_Rows],
            matrix->words[transposes ? OpTypeCooperativeMatrixKHR_Columns : OpTypeCooperativeMatrixKHR_Rows],
            transposes ? "the rows of the result and the columns of Matrix"
                       : "the rows of the result and Matrix") ||
        !require_same(
            m, instruction, result->words[OpTypeCooperativeMatrixKHR_Columns],
            matrix->words[transposes ? OpTypeCooperativeMatrixKHR_Rows : OpTypeCooperativeMatrixKHR_Columns],
            transposes ? "the columns of the result and the rows of Matrix"
                       : "the columns of the result and Matrix"))
        return false;
    if (transposes && !require_use(m, instruction, result, USE_B, "the Use of the result")) return false;
    if (transposes && known_value(m, matrix->words[OpTypeCooperativeMatrixKHR_Use]) == USE_A)
        return require_use(m, instruction, matrix, USE_ACCUMULATOR, "the Use of Matrix");
    if (!transposes) note_use_range(m, instruction, result, USE_A, USE_B, "the Use of the result");
    note_use_range(m, instruction, matrix, USE_ACCUMULATOR, USE_ACCUMULATOR, "the Use of Matrix");
    return true;
}

static bool require_half(Module *m, const Instruction *instruction, uint32_t word, const char *what) {
    uint32_t whole =
        known_value(m, operand_type(m, instruction, OpCooperativeMatrixReduceNV_Matrix)->words[word]);
    return whole == ABSENT || require_constant(m, instruction, instruction->type->words[word],
                                               (ConstantRule){.rule = &rule_cooperative_dimensions,
                                                              .what = what,
                                                              .least = whole / 2,
                                                              .most = whole / 2});
}

bool check_matrix_reduction(Module *m, const Instruction *instruction) {
    const Type *result = instruction->type,
               *matrix = operand_type(m, instruction, OpCooperativeMatrixReduceNV_Matrix);
    if (!require_same(m, instruction, result->words[OpTypeCooperativeMatrixKHR_Scope],
                      matrix->words[OpTypeCooperativeMatrixKHR_Scope],
                      "the scopes of the result and Matrix") ||
        !require_use(m, instruction, result, USE_ACCUMULATOR, "the Use of the result") ||
        !require_use(m, instruction, matrix, USE_ACCUMULATOR, "the Use of Matrix"))
        return false;
    switch (instruction->words[OpCooperativeMatrixReduceNV_Reduce]) {
    case SpvCooperativeMatrixReduceRowMask:
        return require_same(m, instruction, result->words[OpTypeCooperativeMatrixKHR_Rows],
                            matrix->words[OpTypeCooperativeMatrixKHR_Rows],
                            "the rows of the result and Matrix");
    case SpvCooperativeMatrixReduceColumnMask:
        return require_same(m, instruction, result->words[OpTypeCooperativeMatrixKHR_Columns],
                            matrix->words[OpTypeCooperativeMatrixKHR_Columns],
                            "the columns of the result and Matrix");
    case SpvCooperativeMatrixReduce2x2Mask:
        return require_half(m, instruction, OpTypeCooperativeMatrixKHR_Rows, "the result's row count") &&
               require_half(m, instruction, OpTypeCooperativeMatrixKHR_Columns, "the result's column count");
    default:
        return !(instruction->words[OpCooperativeMatrixReduceNV_Reduce] &
                 SpvCooperativeMatrixReduce2x2Mask) ||
               report(m, AT(instruction, &rule_cooperative_reduction),
                      "a 2x2 reduction cannot also be over rows or columns");
    }
}
